<mujoco model="Balancer">
  <option timestep="0.01" integrator="implicitfast"/>
  <default>
    <!-- Only the floor has a conaffinity, so the robot's parts pass through each other. -->
    <geom conaffinity="0"/>
    <motor ctrlrange="-3 3"/>
    <default class="wheel">
      <joint axis="0 1 0" armature="0.005" damping="0.01"/>
      <geom type="cylinder" size="0.1 0.015" zaxis="0 1 0" mass="0.3"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="4 4 1" conaffinity="1"/>
    <!-- The chassis has its origin on the axle, so that leaning leaves the wheels on the floor. -->
    <body name="chassis" pos="0 0 0.1">
      <freejoint name="chassis"/>
      <!-- An episode ends before the box meets the floor, so it needs no contacts. -->
      <geom type="box" pos="0 0 0.25" size="0.04 0.12 0.27" mass="2" contype="0"/>
      <body name="left_wheel" pos="0 0.15 0" childclass="wheel">
        <joint name="left_wheel"/>
        <geom/>
      </body>
      <body name="right_wheel" pos="0 -0.15 0" childclass="wheel">
        <joint name="right_wheel"/>
        <geom/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor name="left_wheel" joint="left_wheel"/>
    <motor name="right_wheel" joint="right_wheel"/>
  </actuator>
</mujoco>
