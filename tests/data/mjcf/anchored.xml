<!-- An arm on a fixed base, with its own order of Euler angles and no mass from geoms. -->
<mujoco model="anchored">
  <compiler eulerseq="zYx" inertiafromgeom="false"/>
  <worldbody>
    <body name="base" pos="0 0 2" euler="15 25 35">
      <geom type="box" size="0.1 0.1 0.1"/>
      <body name="upper" pos="0 0 0.1" euler="-40 10 70">
        <joint name="yaw" damping="0.2"/>
        <joint name="pitch" axis="0 1 0" pos="0 0 0.1" ref="-30" stiffness="2"/>
        <inertial pos="0.2 0 0" mass="2" diaginertia="0.01 0.04 0.045" quat="1 0.2 0.3 0"/>
        <body name="elbow" pos="0.4 0 0">
          <joint name="elbow" axis="1 1 1"/>
          <body name="lower" pos="0.1 0 0" euler="5 50 -20">
            <inertial pos="0.1 0 0" mass="1" diaginertia="0.005 0.02 0.022" zaxis="1 2 3"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <general joint="elbow" gainprm="4" dyntype="none" gaintype="fixed" biastype="none"/>
  </actuator>
</mujoco>
