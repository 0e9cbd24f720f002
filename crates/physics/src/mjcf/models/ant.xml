<mujoco model="Ant">
  <!-- A ball on four legs. The figures, and the legs' names, are Gymnasium's Ant-v5. -->
  <option timestep="0.01" integrator="RK4"/>
  <default>
    <geom type="capsule" size="0.08" density="5" friction="1 0.5 0.5" margin="0.01" conaffinity="0"/>
    <joint armature="1" damping="1"/>
    <motor ctrlrange="-1 1" gear="150"/>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 40 1" conaffinity="1"/>
    <body name="torso" pos="0 0 0.75">
      <joint name="torso" type="free" armature="0" damping="0"/>
      <geom type="sphere" size="0.25"/>
      <body name="front_left_hip">
        <geom fromto="0 0 0  0.2 0.2 0"/>
        <body name="front_left_thigh" pos="0.2 0.2 0">
          <joint name="front_left_hip" axis="0 0 1" range="-30 30"/>
          <geom fromto="0 0 0  0.2 0.2 0"/>
          <body name="front_left_foot" pos="0.2 0.2 0">
            <joint name="front_left_ankle" axis="-1 1 0" range="30 70"/>
            <geom fromto="0 0 0  0.4 0.4 0"/>
          </body>
        </body>
      </body>
      <body name="front_right_hip">
        <geom fromto="0 0 0  -0.2 0.2 0"/>
        <body name="front_right_thigh" pos="-0.2 0.2 0">
          <joint name="front_right_hip" axis="0 0 1" range="-30 30"/>
          <geom fromto="0 0 0  -0.2 0.2 0"/>
          <body name="front_right_foot" pos="-0.2 0.2 0">
            <joint name="front_right_ankle" axis="1 1 0" range="-70 -30"/>
            <geom fromto="0 0 0  -0.4 0.4 0"/>
          </body>
        </body>
      </body>
      <body name="back_left_hip">
        <geom fromto="0 0 0  -0.2 -0.2 0"/>
        <body name="back_left_thigh" pos="-0.2 -0.2 0">
          <joint name="back_left_hip" axis="0 0 1" range="-30 30"/>
          <geom fromto="0 0 0  -0.2 -0.2 0"/>
          <body name="back_left_foot" pos="-0.2 -0.2 0">
            <joint name="back_left_ankle" axis="-1 1 0" range="-70 -30"/>
            <geom fromto="0 0 0  -0.4 -0.4 0"/>
          </body>
        </body>
      </body>
      <body name="back_right_hip">
        <geom fromto="0 0 0  0.2 -0.2 0"/>
        <body name="back_right_thigh" pos="0.2 -0.2 0">
          <joint name="back_right_hip" axis="0 0 1" range="-30 30"/>
          <geom fromto="0 0 0  0.2 -0.2 0"/>
          <body name="back_right_foot" pos="0.2 -0.2 0">
            <joint name="back_right_ankle" axis="1 1 0" range="30 70"/>
            <geom fromto="0 0 0  0.4 -0.4 0"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="back_right_hip"/>
    <motor joint="back_right_ankle"/>
    <motor joint="front_left_hip"/>
    <motor joint="front_left_ankle"/>
    <motor joint="front_right_hip"/>
    <motor joint="front_right_ankle"/>
    <motor joint="back_left_hip"/>
    <motor joint="back_left_ankle"/>
  </actuator>
</mujoco>
