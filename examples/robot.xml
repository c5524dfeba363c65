<!-- A small crawler with four sprawling legs. Front and back are mirror images, so it runs either way. -->
<mujoco model="crawler">
  <option timestep="0.005"/>
  <default>
    <geom conaffinity="0"/>
    <motor ctrlrange="-1 1" gear="6"/>
    <default class="leg">
      <joint range="-45 45" stiffness="5" damping="0.15" armature="0.01"/>
      <geom type="capsule" size="0.02"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="50 50 1" conaffinity="1"/>
    <body name="trunk" pos="0 0 0.2">
      <freejoint/>
      <geom type="box" size="0.26 0.11 0.035" mass="3"/>
      <body name="front_left_thigh" pos="0.22 0.12 0" childclass="leg">
        <joint name="front_left_hip" axis="0 0 -1"/>
        <geom fromto="0 0 0 0.04 0.14 0.03"/>
        <body name="front_left_shin" pos="0.04 0.14 0.03">
          <joint name="front_left_knee" axis="1 0 0"/>
          <geom fromto="0 0 0 0.02 0.12 -0.2"/>
        </body>
      </body>
      <body name="front_right_thigh" pos="0.22 -0.12 0" childclass="leg">
        <joint name="front_right_hip" axis="0 0 1"/>
        <geom fromto="0 0 0 0.04 -0.14 0.03"/>
        <body name="front_right_shin" pos="0.04 -0.14 0.03">
          <joint name="front_right_knee" axis="-1 0 0"/>
          <geom fromto="0 0 0 0.02 -0.12 -0.2"/>
        </body>
      </body>
      <body name="back_left_thigh" pos="-0.22 0.12 0" childclass="leg">
        <joint name="back_left_hip" axis="0 0 -1"/>
        <geom fromto="0 0 0 -0.04 0.14 0.03"/>
        <body name="back_left_shin" pos="-0.04 0.14 0.03">
          <joint name="back_left_knee" axis="1 0 0"/>
          <geom fromto="0 0 0 -0.02 0.12 -0.2"/>
        </body>
      </body>
      <body name="back_right_thigh" pos="-0.22 -0.12 0" childclass="leg">
        <joint name="back_right_hip" axis="0 0 1"/>
        <geom fromto="0 0 0 -0.04 -0.14 0.03"/>
        <body name="back_right_shin" pos="-0.04 -0.14 0.03">
          <joint name="back_right_knee" axis="-1 0 0"/>
          <geom fromto="0 0 0 -0.02 -0.12 -0.2"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="front_left_hip"/>
    <motor joint="front_left_knee"/>
    <motor joint="front_right_hip"/>
    <motor joint="front_right_knee"/>
    <motor joint="back_left_hip"/>
    <motor joint="back_left_knee"/>
    <motor joint="back_right_hip"/>
    <motor joint="back_right_knee"/>
  </actuator>
</mujoco>
