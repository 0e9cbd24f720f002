<mujoco model="Swimmer">
  <!-- Three links in a thick fluid, seen from above. The figures are Gymnasium's Swimmer-v5. -->
  <option timestep="0.01" integrator="RK4" density="4000" viscosity="0.1"/>
  <default>
    <geom type="capsule" size="0.1" contype="0" conaffinity="0"/>
    <joint axis="0 0 1" armature="0.1"/>
    <motor ctrlrange="-1 1" gear="150"/>
  </default>
  <worldbody>
    <body name="torso">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="y" type="slide" axis="0 1 0"/>
      <joint name="heading"/>
      <geom fromto="0.5 0 0  1.5 0 0"/>
      <body name="middle" pos="0.5 0 0">
        <joint name="neck" range="-100 100"/>
        <geom fromto="0 0 0  -1 0 0"/>
        <body name="tail" pos="-1 0 0">
          <joint name="tail" range="-100 100"/>
          <geom fromto="0 0 0  -1 0 0"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="neck"/>
    <motor joint="tail"/>
  </actuator>
</mujoco>
