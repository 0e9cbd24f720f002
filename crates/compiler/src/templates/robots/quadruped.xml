<mujoco model="Quadruped">
  <compiler angle="radian"/>
  <!-- The implicit integrator keeps the servos stable at a long time step. -->
  <option timestep="0.01" integrator="implicitfast"/>
  <default>
    <!-- Only the floor has a conaffinity, so the robot's parts pass through each other. -->
    <geom conaffinity="0"/>
    <joint axis="0 1 0" armature="0.02" damping="0.1"/>
    <position kp="30" kv="1.5" ctrlrange="-2.6 2.6"/>
    <default class="roll">
      <joint axis="1 0 0" range="-0.7 0.7"/>
    </default>
    <default class="hip">
      <joint range="-0.5 1.9"/>
    </default>
    <default class="knee">
      <joint range="-2.6 -0.3"/>
    </default>
    <default class="thigh">
      <!-- A thigh needs no contacts, since the shin or the torso meets the floor first. -->
      <geom type="capsule" fromto="0 0 0  0 0 -0.18" size="0.025" mass="0.4" contype="0"/>
    </default>
    <default class="shin">
      <geom type="capsule" fromto="0 0 0  0 0 -0.18" size="0.02" mass="0.15"/>
    </default>
  </default>
  <worldbody>
    <!-- Without the priority, a contact would take the larger of its two geoms' frictions. -->
    <geom name="floor" type="plane" size="20 20 1" conaffinity="1" priority="1" friction="0.8"/>
    <body name="torso" pos="0 0 0.38">
      <freejoint name="torso"/>
      <geom name="torso" type="box" size="0.24 0.1 0.04" mass="5"/>
      <body name="front_left_thigh" pos="0.2 0.12 0">
        <joint class="roll" name="front_left_roll"/>
        <joint class="hip" name="front_left_hip"/>
        <geom class="thigh"/>
        <body name="front_left_shin" pos="0 0 -0.18">
          <joint class="knee" name="front_left_knee"/>
          <geom class="shin"/>
        </body>
      </body>
      <body name="front_right_thigh" pos="0.2 -0.12 0">
        <joint class="roll" name="front_right_roll"/>
        <joint class="hip" name="front_right_hip"/>
        <geom class="thigh"/>
        <body name="front_right_shin" pos="0 0 -0.18">
          <joint class="knee" name="front_right_knee"/>
          <geom class="shin"/>
        </body>
      </body>
      <body name="back_left_thigh" pos="-0.2 0.12 0">
        <joint class="roll" name="back_left_roll"/>
        <joint class="hip" name="back_left_hip"/>
        <geom class="thigh"/>
        <body name="back_left_shin" pos="0 0 -0.18">
          <joint class="knee" name="back_left_knee"/>
          <geom class="shin"/>
        </body>
      </body>
      <body name="back_right_thigh" pos="-0.2 -0.12 0">
        <joint class="roll" name="back_right_roll"/>
        <joint class="hip" name="back_right_hip"/>
        <geom class="thigh"/>
        <body name="back_right_shin" pos="0 0 -0.18">
          <joint class="knee" name="back_right_knee"/>
          <geom class="shin"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position name="front_left_roll" joint="front_left_roll"/>
    <position name="front_left_hip" joint="front_left_hip"/>
    <position name="front_left_knee" joint="front_left_knee"/>
    <position name="front_right_roll" joint="front_right_roll"/>
    <position name="front_right_hip" joint="front_right_hip"/>
    <position name="front_right_knee" joint="front_right_knee"/>
    <position name="back_left_roll" joint="back_left_roll"/>
    <position name="back_left_hip" joint="back_left_hip"/>
    <position name="back_left_knee" joint="back_left_knee"/>
    <position name="back_right_roll" joint="back_right_roll"/>
    <position name="back_right_hip" joint="back_right_hip"/>
    <position name="back_right_knee" joint="back_right_knee"/>
  </actuator>
  <keyframe>
    <key name="home"
         qpos="0 0 0.296  1 0 0 0  0 0.7 -1.4  0 0.7 -1.4  0 0.7 -1.4  0 0.7 -1.4"
         ctrl="0 0.7 -1.4  0 0.7 -1.4  0 0.7 -1.4  0 0.7 -1.4"/>
  </keyframe>
</mujoco>
