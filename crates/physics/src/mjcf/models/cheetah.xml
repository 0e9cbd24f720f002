<mujoco model="Half cheetah">
  <!-- A back leg and a front leg, on springs. The figures are Gymnasium's HalfCheetah-v5. -->
  <compiler angle="radian" settotalmass="14"/>
  <option timestep="0.01"/>
  <default>
    <geom type="capsule" size="0.046" friction="0.4 0.1 0.1" solimp="0 0.8 0.01" conaffinity="0"/>
    <joint axis="0 1 0"/>
    <motor ctrlrange="-1 1"/>
    <default class="spring">
      <joint armature="0.1" solimplimit="0 0.8 0.03"/>
    </default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="40 2 1" conaffinity="1"/>
    <body name="torso" pos="0 0 0.7">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="height" type="slide" axis="0 0 1"/>
      <joint name="pitch"/>
      <geom fromto="-0.5 0 0  0.5 0 0"/>
      <geom fromto="0.4853507 0 0.003276  0.7146493 0 0.196724"/>
      <body name="back_thigh" pos="-0.5 0 0">
        <joint name="back_hip" class="spring" range="-0.52 1.05" stiffness="240" damping="6"/>
        <geom fromto="0.0112806 0 -0.0153097  0.1887194 0 -0.2446903"/>
        <body name="back_shin" pos="0.16 0 -0.25">
          <joint name="back_knee" class="spring" range="-0.785 0.785" stiffness="180" damping="4.5"/>
          <geom fromto="-0.0055391 0 -0.0035148  -0.2744609 0 -0.1364852"/>
          <body name="back_foot" pos="-0.28 0 -0.14">
            <joint name="back_ankle" class="spring" range="-0.4 0.785" stiffness="120" damping="3"/>
            <geom fromto="0.0049272 0 -0.0064055  0.0550728 0 -0.1875945"/>
          </body>
        </body>
      </body>
      <body name="front_thigh" pos="0.5 0 0">
        <joint name="front_hip" class="spring" range="-1 0.7" stiffness="180" damping="4.5"/>
        <geom fromto="-0.0039149 0 -0.00458  -0.1360851 0 -0.23542"/>
        <body name="front_shin" pos="-0.14 0 -0.24">
          <joint name="front_knee" class="spring" range="-1.2 0.87" stiffness="120" damping="3"/>
          <geom fromto="0.0051479 0 -0.0025144  0.1248521 0 -0.1774856"/>
          <body name="front_foot" pos="0.13 0 -0.18">
            <joint name="front_ankle" class="spring" range="-0.5 0.5" stiffness="60" damping="1.5"/>
            <geom fromto="0.005475 0 -0.0122265  0.084525 0 -0.1277735"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="back_hip" gear="120"/>
    <motor joint="back_knee" gear="90"/>
    <motor joint="back_ankle" gear="60"/>
    <motor joint="front_hip" gear="120"/>
    <motor joint="front_knee" gear="60"/>
    <motor joint="front_ankle" gear="30"/>
  </actuator>
</mujoco>
