<mujoco model="Reacher">
  <!-- An arm on a table, seen from above. The figures are Gymnasium's Reacher-v5. -->
  <compiler angle="radian"/>
  <option timestep="0.01" integrator="RK4"/>
  <default>
    <geom size="0.01" contype="0"/>
    <joint axis="0 0 1" armature="1" damping="1"/>
    <motor ctrlrange="-1 1" gear="200"/>
  </default>
  <worldbody>
    <body name="upper_arm">
      <joint name="shoulder"/>
      <geom type="capsule" fromto="0 0 0  0.1 0 0"/>
      <body name="forearm" pos="0.1 0 0">
        <joint name="elbow" range="-3 3"/>
        <geom type="capsule" fromto="0 0 0  0.1 0 0"/>
        <geom name="fingertip" pos="0.11 0 0"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="shoulder"/>
    <motor joint="elbow"/>
  </actuator>
</mujoco>
