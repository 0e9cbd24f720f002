<mujoco model="Arm">
  <!-- The implicit integrator keeps the servos stable at a long time step. -->
  <option timestep="0.01" integrator="implicitfast"/>
  <default>
    <!-- Nothing has to be touched, so the geoms make no contacts. -->
    <geom type="capsule" contype="0" conaffinity="0"/>
    <joint axis="0 1 0" armature="0.2"/>
    <velocity kv="40" ctrlrange="-4 4"/>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="1 1 1"/>
    <geom name="base" type="cylinder" pos="0 0 0.05" size="0.09 0.05"/>
    <body name="turret" pos="0 0 0.1">
      <joint name="turret" axis="0 0 1" range="-150 150"/>
      <geom fromto="0 0 0  0 0 0.15" size="0.045" mass="0.5"/>
      <!-- The links are drawn bent, because a straight arm cannot move its tip along itself. -->
      <body name="upper_arm" pos="0 0 0.15">
        <joint name="shoulder" range="-60 80"/>
        <geom fromto="0 0 0  0.15 0 0.3" size="0.03" mass="0.3"/>
        <body name="forearm" pos="0.15 0 0.3">
          <joint name="elbow" range="-75 65"/>
          <geom fromto="0 0 0  0.3 0 -0.15" size="0.022" mass="0.15"/>
          <site name="tip" pos="0.3 0 -0.15" size="0.025"/>
        </body>
      </body>
    </body>
    <!-- A mocap body has no physics, and stays wherever the task puts it. -->
    <body name="target" mocap="true" pos="0.4 0.2 0.3">
      <geom type="sphere" size="0.03" rgba="0.2 0.7 0.3 0.6"/>
    </body>
  </worldbody>
  <actuator>
    <velocity name="turret" joint="turret"/>
    <velocity name="shoulder" joint="shoulder"/>
    <velocity name="elbow" joint="elbow"/>
  </actuator>
</mujoco>
