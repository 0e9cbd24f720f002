<mujoco model="Humanoid">
  <!-- A figure on its feet. The numbers are Gymnasium's Humanoid-v5. -->
  <option timestep="0.003" integrator="RK4"/>
  <default>
    <geom type="capsule" size="0.06" condim="1" margin="0.001"/>
    <joint damping="1"/>
    <motor ctrlrange="-0.4 0.4"/>
    <default class="stiff">
      <joint armature="0.01" damping="5" stiffness="10"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="20 20 1" condim="3" friction="1 0.1 0.1"/>
    <body name="torso" pos="0 0 1.4">
      <joint name="torso" type="free" damping="0"/>
      <geom fromto="0 -0.07 0  0 0.07 0" size="0.07"/>
      <geom type="sphere" pos="0 0 0.19" size="0.09"/>
      <geom fromto="-0.01 -0.06 -0.12  -0.01 0.06 -0.12"/>
      <body name="waist" pos="-0.01 0 -0.26" quat="1 0 -0.002 0">
        <joint class="stiff" name="abdomen_z" pos="0 0 0.065" axis="0 0 1" range="-45 45" armature="0.02" stiffness="20"/>
        <joint class="stiff" name="abdomen_y" pos="0 0 0.065" axis="0 1 0" range="-75 30" armature="0.02"/>
        <geom fromto="0 -0.06 0  0 0.06 0"/>
        <body name="pelvis" pos="0 0 -0.165" quat="1 0 -0.002 0">
          <joint class="stiff" name="abdomen_x" pos="0 0 0.1" axis="1 0 0" range="-35 35" armature="0.02"/>
          <geom fromto="-0.02 -0.07 0  -0.02 0.07 0" size="0.09"/>
          <body name="right_thigh" pos="0 -0.1 -0.04">
            <joint class="stiff" name="right_hip_x" axis="1 0 0" range="-25 5"/>
            <joint class="stiff" name="right_hip_z" axis="0 0 1" range="-60 35"/>
            <joint class="stiff" name="right_hip_y" axis="0 1 0" range="-110 20" stiffness="20" armature="0.008"/>
            <geom fromto="0 0 0  0 0.01 -0.34"/>
            <body name="right_shin" pos="0 0.01 -0.403">
              <joint name="right_knee" pos="0 0 0.02" axis="0 -1 0" range="-160 -2" armature="0.006"/>
              <geom fromto="0 0 0  0 0 -0.3" size="0.049"/>
              <body name="right_foot" pos="0 0 -0.45">
                <geom type="sphere" pos="0 0 0.1" size="0.075"/>
              </body>
            </body>
          </body>
          <body name="left_thigh" pos="0 0.1 -0.04">
            <joint class="stiff" name="left_hip_x" axis="-1 0 0" range="-25 5"/>
            <joint class="stiff" name="left_hip_z" axis="0 0 -1" range="-60 35"/>
            <joint class="stiff" name="left_hip_y" axis="0 1 0" range="-110 20" stiffness="20"/>
            <geom fromto="0 0 0  0 -0.01 -0.34"/>
            <body name="left_shin" pos="0 -0.01 -0.403">
              <joint name="left_knee" pos="0 0 0.02" axis="0 -1 0" range="-160 -2" armature="0.006" stiffness="1"/>
              <geom fromto="0 0 0  0 0 -0.3" size="0.049"/>
              <body name="left_foot" pos="0 0 -0.45">
                <geom type="sphere" pos="0 0 0.1" size="0.075"/>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_upper_arm" pos="0 -0.17 0.06">
        <joint name="right_shoulder_1" axis="2 1 1" range="-85 60" armature="0.0068" stiffness="1"/>
        <joint name="right_shoulder_2" axis="0 -1 1" range="-85 60" armature="0.0051" stiffness="1"/>
        <geom fromto="0 0 0  0.16 -0.16 -0.16" size="0.04"/>
        <body name="right_forearm" pos="0.18 -0.18 -0.18">
          <joint name="right_elbow" axis="0 -1 1" range="-90 50" armature="0.0028"/>
          <geom fromto="0.01 0.01 0.01  0.17 0.17 0.17" size="0.031"/>
          <geom type="sphere" pos="0.18 0.18 0.18" size="0.04"/>
        </body>
      </body>
      <body name="left_upper_arm" pos="0 0.17 0.06">
        <joint name="left_shoulder_1" axis="2 -1 1" range="-60 85" armature="0.0068" stiffness="1"/>
        <joint name="left_shoulder_2" axis="0 1 1" range="-60 85" armature="0.0051" stiffness="1"/>
        <geom fromto="0 0 0  0.16 0.16 -0.16" size="0.04"/>
        <body name="left_forearm" pos="0.18 0.18 -0.18">
          <joint name="left_elbow" axis="0 -1 -1" range="-90 50" armature="0.0028"/>
          <geom fromto="0.01 -0.01 0.01  0.17 -0.17 0.17" size="0.031"/>
          <geom type="sphere" pos="0.18 -0.18 0.18" size="0.04"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="abdomen_y" gear="100"/>
    <motor joint="abdomen_z" gear="100"/>
    <motor joint="abdomen_x" gear="100"/>
    <motor joint="right_hip_x" gear="100"/>
    <motor joint="right_hip_z" gear="100"/>
    <motor joint="right_hip_y" gear="300"/>
    <motor joint="right_knee" gear="200"/>
    <motor joint="left_hip_x" gear="100"/>
    <motor joint="left_hip_z" gear="100"/>
    <motor joint="left_hip_y" gear="300"/>
    <motor joint="left_knee" gear="200"/>
    <motor joint="right_shoulder_1" gear="25"/>
    <motor joint="right_shoulder_2" gear="25"/>
    <motor joint="right_elbow" gear="25"/>
    <motor joint="left_shoulder_1" gear="25"/>
    <motor joint="left_shoulder_2" gear="25"/>
    <motor joint="left_elbow" gear="25"/>
  </actuator>
</mujoco>
