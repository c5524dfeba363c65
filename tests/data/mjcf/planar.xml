<!-- A body in the x-z plane, in radians, with a total mass and with sections in an odd order. -->
<mujoco model="planar">
  <actuator>
    <motor joint="hip" gear="30" ctrllimited="true" ctrlrange="-1 1"/>
    <motor joint="shank" gear="-50"/>
  </actuator>
  <worldbody>
    <body name="trunk" pos="0 0 3">
      <joint name="x" type="slide" axis="1 0 0" class="loose"/>
      <joint name="z" type="slide" axis="0 0 1" ref="3" class="loose"/>
      <joint name="pitch" pos="0.1 0 0" class="loose"/>
      <inertial pos="0 0 0" mass="100" diaginertia="1 1 1"/>
      <geom type="capsule" size="0.06 0.3" euler="0 1.4 0"/>
      <geom size="0.2" group="3"/>
      <body name="thigh" pos="-0.2 0.1 0" axisangle="0 1 0 0.4">
        <joint name="hip" axis="0 -1 0" limited="true" range="-1 1.2" springref="0.3"/>
        <geom type="box" size="0.04 0.03 0.15" pos="0 0 -0.15"/>
        <body name="shank" pos="0 0 -0.3">
          <joint name="shank" type="slide" axis="0.2 0 1" limited="true" range="-0.1 0.1"/>
          <inertial pos="0 0 -0.1" mass="0.5" diaginertia="0.004 0.004 0.001"/>
          <geom size="0.04" pos="0 0 -0.2" density="0"/>
        </body>
      </body>
    </body>
  </worldbody>
  <worldbody>
    <geom type="plane" size="5 5 1"/>
  </worldbody>
  <default>
    <joint axis="0 1 0" stiffness="200" damping="5" armature="0.1"/>
    <default class="loose">
      <joint stiffness="0" damping="0" armature="0"/>
    </default>
  </default>
  <compiler angle="radian" autolimits="false" coordinate="local"/>
  <compiler inertiafromgeom="true" inertiagrouprange="0 2" settotalmass="9"/>
  <option timestep="0.01"/>
</mujoco>
