<mujoco model="Quadrotor">
  <option timestep="0.01" integrator="Euler"/>
  <default>
    <!-- An episode ends before the drone meets the floor, so the geoms make no contacts. -->
    <geom contype="0" conaffinity="0"/>
    <motor ctrlrange="0 8"/>
    <default class="rotor">
      <geom type="cylinder" size="0.08 0.005" mass="0.08"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="4 4 1"/>
    <body name="target" pos="0 0 2">
      <geom type="sphere" size="0.05" rgba="0.2 0.7 0.3 0.6"/>
    </body>
    <body name="drone" pos="0 0 2">
      <freejoint name="drone"/>
      <geom type="box" size="0.08 0.06 0.025" mass="0.56"/>
      <geom type="capsule" fromto="0.15 0.15 0  -0.15 -0.15 0" size="0.012" mass="0.06"/>
      <geom type="capsule" fromto="0.15 -0.15 0  -0.15 0.15 0" size="0.012" mass="0.06"/>
      <geom class="rotor" pos="0.15 0.15 0.02"/>
      <geom class="rotor" pos="0.15 -0.15 0.02"/>
      <geom class="rotor" pos="-0.15 0.15 0.02"/>
      <geom class="rotor" pos="-0.15 -0.15 0.02"/>
      <site name="front_left" pos="0.15 0.15 0.02"/>
      <site name="front_right" pos="0.15 -0.15 0.02"/>
      <site name="back_left" pos="-0.15 0.15 0.02"/>
      <site name="back_right" pos="-0.15 -0.15 0.02"/>
      <site name="centre"/>
    </body>
  </worldbody>
  <actuator>
    <!-- A rotor lifts and also twists the drone. Neighbours twist opposite ways, and so cancel. -->
    <motor name="front_left" site="front_left" gear="0 0 1  0 0 0.04"/>
    <motor name="front_right" site="front_right" gear="0 0 1  0 0 -0.04"/>
    <motor name="back_left" site="back_left" gear="0 0 1  0 0 -0.04"/>
    <motor name="back_right" site="back_right" gear="0 0 1  0 0 0.04"/>
  </actuator>
  <sensor>
    <gyro name="gyro" site="centre"/>
  </sensor>
</mujoco>
