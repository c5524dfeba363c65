<!-- A free body in degrees: classes, every spelling of an orientation, and mass from geoms. -->
<mujoco model="floating">
  <option timestep="0.004" gravity="0.3 -0.2 -9"/>
  <default>
    <joint armature="0.02" damping="0.3" range="-70 80"/>
    <geom size="0.05 0.12 0.03" density="700"/>
    <motor ctrlrange="-0.8 0.6" gear="12"/>
    <default class="limb">
      <default class="springy">
        <joint stiffness="9" springref="15" axis="1 2 0"/>
      </default>
      <joint damping="0.7" axis="0 1 0"/>
      <geom type="capsule" size="0.04"/>
    </default>
    <default class="tilted">
      <geom type="box" euler="10 20 30" mass="0.4"/>
      <general gainprm="-2.5" forcerange="-1 0.5"/>
    </default>
    <default class="servo">
      <position kp="50" gear="3" ctrlrange="-0.3 0.3"/>
    </default>
  </default>
  <worldbody>
    <geom type="plane" size="5 5 1"/>
    <body name="trunk" pos="0.1 0.2 3" quat="2 0.2 -0.4 0.6">
      <freejoint name="root"/>
      <geom type="box" size="0.2" axisangle="1 1 0 25"/>
      <geom pos="0.2 0 0.1"/>
      <geom size="0.3" group="6"/>
      <geom type="cylinder" contype="0" conaffinity="0" mass="0"/>
      <site name="middle"/>
      <body name="arm" pos="0.2 0.1 0" euler="20 -35 50" childclass="limb">
        <joint name="shoulder" pos="0.02 0 0.03" ref="20"/>
        <body name="hand" pos="0 0.1 -0.3" xyaxes="1 1 0 -1 2 1">
          <joint name="wrist" class="springy"/>
          <geom class="tilted" quat="1 1 0 0" density="5"/>
          <geom type="box" fromto="0 0 0 0.1 0.2 -0.05"/>
        </body>
        <joint name="twist" class="main" pos="0 0.05 0" limited="false"/>
        <geom fromto="0 0 0 0 0.1 -0.3"/>
      </body>
      <body name="bracket" pos="-0.2 0 0" zaxis="-1 0.5 0.2">
        <geom class="tilted" zaxis="0 0 -1"/>
        <body name="piston" pos="0 0 0.1" axisangle="0 3 1 -40">
          <joint name="stroke" type="slide" axis="0 1 3" range="-0.2 0.3" ref="0.1"
                 stiffness="40" springref="-0.05"/>
          <inertial pos="0.01 0.02 0.03" mass="0.8" fullinertia="0.02 0.03 0.04 0.002 -0.004 0.003"/>
          <geom/>
          <body name="tip" pos="0 0 0.2">
            <joint name="spin"/>
            <inertial pos="0 0.05 0" mass="0.3" diaginertia="0.002 0.003 0.004" euler="30 0 60"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="wrist" gear="2 0 0 0 0 0"/>
    <motor joint="shoulder" forcerange="-0.4 2"/>
    <general joint="stroke" class="tilted"/>
  </actuator>
  <actuator>
    <motor jointinparent="twist" ctrllimited="false"/>
    <motor joint="shoulder" class="servo"/>
  </actuator>
  <sensor><gyro site="middle"/></sensor>
  <keyframe><key name="rest"/></keyframe>
  <custom><numeric name="answer" data="42"/></custom>
</mujoco>
