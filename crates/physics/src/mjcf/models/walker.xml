<mujoco model="Walker">
  <!-- Two legs under a torso. The figures are Gymnasium's Walker2d-v5. -->
  <option timestep="0.002" integrator="RK4"/>
  <default>
    <motor ctrlrange="-1 1" gear="100"/>
    <default class="limb">
      <geom type="capsule" size="0.05" friction="0.9 0.1 0.1" conaffinity="0"/>
      <joint axis="0 -1 0" armature="0.01" damping="0.1" range="-150 0"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 2 1" friction="0.7 0.1 0.1"/>
    <body name="torso" pos="0 0 1.25">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="height" type="slide" axis="0 0 1" ref="1.25"/>
      <joint name="pitch" axis="0 1 0"/>
      <geom class="limb" fromto="0 0 -0.2  0 0 0.2"/>
      <body name="right_thigh" pos="0 0 -0.2" childclass="limb">
        <joint name="right_hip"/>
        <geom fromto="0 0 0  0 0 -0.45"/>
        <body name="right_shin" pos="0 0 -0.45">
          <joint name="right_knee"/>
          <geom fromto="0 0 0  0 0 -0.5" size="0.04"/>
          <body name="right_foot" pos="0 0 -0.5">
            <joint name="right_ankle" range="-45 45"/>
            <geom fromto="0 0 0  0.2 0 0" size="0.06" friction="1.9 0.1 0.1"/>
          </body>
        </body>
      </body>
      <body name="left_thigh" pos="0 0 -0.2" childclass="limb">
        <joint name="left_hip"/>
        <geom fromto="0 0 0  0 0 -0.45"/>
        <body name="left_shin" pos="0 0 -0.45">
          <joint name="left_knee"/>
          <geom fromto="0 0 0  0 0 -0.5" size="0.04"/>
          <body name="left_foot" pos="0 0 -0.5">
            <joint name="left_ankle" range="-45 45"/>
            <geom fromto="0 0 0  0.2 0 0" size="0.06" friction="1.9 0.1 0.1"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="right_hip"/>
    <motor joint="right_knee"/>
    <motor joint="right_ankle"/>
    <motor joint="left_hip"/>
    <motor joint="left_knee"/>
    <motor joint="left_ankle"/>
  </actuator>
</mujoco>
