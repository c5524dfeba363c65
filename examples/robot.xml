<!-- A small bounder in the x-z plane. Front and back are mirror images, so it runs either way. -->
<mujoco model="bounder">
  <option timestep="0.005"/>
  <default>
    <geom type="capsule" conaffinity="0"/>
    <motor ctrlrange="-1 1"/>
    <default class="leg">
      <joint range="-50 50" stiffness="25" damping="0.8" armature="0.03"/>
      <geom size="0.025"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="50 50 1" conaffinity="1"/>
    <body name="trunk" pos="0 0 0.37">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="z" type="slide" axis="0 0 1"/>
      <joint name="pitch" axis="0 1 0"/>
      <geom fromto="-0.3 0 0 0.3 0 0" size="0.06" mass="4"/>
      <body name="front_thigh" pos="0.3 0 0" childclass="leg">
        <joint name="front_hip" axis="0 1 0"/>
        <geom fromto="0 0 0 -0.1 0 -0.16"/>
        <body name="front_shin" pos="-0.1 0 -0.16">
          <joint name="front_knee" axis="0 1 0"/>
          <geom fromto="0 0 0 0.12 0 -0.17"/>
        </body>
      </body>
      <body name="back_thigh" pos="-0.3 0 0" childclass="leg">
        <joint name="back_hip" axis="0 -1 0"/>
        <geom fromto="0 0 0 0.1 0 -0.16"/>
        <body name="back_shin" pos="0.1 0 -0.16">
          <joint name="back_knee" axis="0 -1 0"/>
          <geom fromto="0 0 0 -0.12 0 -0.17"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="front_hip" gear="15"/>
    <motor joint="front_knee" gear="10"/>
    <motor joint="back_hip" gear="15"/>
    <motor joint="back_knee" gear="10"/>
  </actuator>
</mujoco>
