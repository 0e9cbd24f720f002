<mujoco model="Inverted double pendulum">
  <!-- The figures are Gymnasium's InvertedDoublePendulum-v5. -->
  <option timestep="0.01" integrator="RK4" gravity="0.00001 0 -9.81"/>
  <default>
    <geom type="capsule" fromto="0 0 0  0 0 0.6" size="0.045" contype="0"/>
    <joint axis="0 1 0" damping="0.05"/>
  </default>
  <worldbody>
    <body name="cart">
      <joint name="position" type="slide" axis="1 0 0" range="-1 1" margin="0.01"/>
      <geom fromto="-0.1 0 0  0.1 0 0" size="0.1"/>
      <body name="lower_pole">
        <joint name="lower_angle"/>
        <geom/>
        <body name="upper_pole" pos="0 0 0.6">
          <joint name="upper_angle"/>
          <geom/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor name="push" joint="position" gear="500" ctrlrange="-1 1"/>
  </actuator>
</mujoco>
