<mujoco model="Hopper">
  <!-- One leg under a torso. The figures are Gymnasium's Hopper-v5. -->
  <option timestep="0.002" integrator="RK4"/>
  <default>
    <geom margin="0.001" solimp="0.8 0.8 0.01"/>
    <motor ctrlrange="-1 1" gear="200"/>
    <default class="limb">
      <geom type="capsule" size="0.05" friction="0.9" condim="1"/>
      <joint axis="0 -1 0" armature="1" damping="1" range="-150 0"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="20 2 1"/>
    <body name="torso" pos="0 0 1.25">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="height" type="slide" axis="0 0 1" ref="1.25"/>
      <joint name="pitch" axis="0 1 0"/>
      <geom class="limb" fromto="0 0 -0.2  0 0 0.2"/>
      <body name="thigh" pos="0 0 -0.2" childclass="limb">
        <joint name="hip"/>
        <geom fromto="0 0 0  0 0 -0.45"/>
        <body name="shin" pos="0 0 -0.45">
          <joint name="knee"/>
          <geom fromto="0 0 0  0 0 -0.5" size="0.04"/>
          <body name="foot" pos="0 0 -0.5">
            <joint name="ankle" range="-45 45"/>
            <geom fromto="-0.13 0 0  0.26 0 0" size="0.06" friction="2"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="hip"/>
    <motor joint="knee"/>
    <motor joint="ankle"/>
  </actuator>
</mujoco>
