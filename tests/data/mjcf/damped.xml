<!-- A free joint that inherits armature and damping, and a mesh that is only for looks. -->
<mujoco model="damped">
  <default><joint armature="0.3" damping="0.8" range="-10 10"/></default>
  <asset><mesh name="shell" vertex="0 0 0  1 0 0  0 1 0  0 0 1"/></asset>
  <worldbody>
    <body name="brick" pos="0 0 3" euler="10 20 30">
      <joint type="free"/>
      <inertial pos="0.05 -0.02 0.1" mass="3" diaginertia="0.1 0.2 0.25" xyaxes="0 1 1 1 0 0"/>
      <geom type="mesh" mesh="shell" contype="0" conaffinity="0"/>
    </body>
  </worldbody>
</mujoco>
