<mujoco model="Inverted pendulum">
  <!-- The figures are Gymnasium's InvertedPendulum-v5. -->
  <option timestep="0.02" integrator="RK4"/>
  <default>
    <geom type="capsule" contype="0" friction="1 0.1 0.1"/>
    <joint damping="1"/>
  </default>
  <worldbody>
    <body name="cart">
      <joint name="position" type="slide" axis="1 0 0" range="-1 1"/>
      <geom fromto="-0.1 0 0  0.1 0 0" size="0.1"/>
      <body name="pole">
        <joint name="angle" axis="0 1 0" range="-90 90"/>
        <geom fromto="0 0 0  0.001 0 0.6" size="0.049"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor name="push" joint="position" gear="100" ctrlrange="-3 3"/>
  </actuator>
</mujoco>
