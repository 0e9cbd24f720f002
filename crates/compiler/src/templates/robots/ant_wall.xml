<mujoco model="Ant and wall">
  <!-- evotab has ant.xml built in. MuJoCo itself needs a copy of it beside this file. -->
  <include file="ant.xml"/>
  <!-- The ant's own integrator, RK4, would do four times the work in each step. -->
  <option integrator="implicitfast"/>
  <default>
    <default class="wall">
      <!-- The ant's geoms have no conaffinity, so a wall needs one to stop them. -->
      <geom type="box" contype="0" conaffinity="1" rgba="0.6 0.6 0.65 1"/>
    </default>
  </default>
  <worldbody>
    <!-- The side walls keep the ant from sliding along the far wall and out of the trap. -->
    <geom class="wall" name="far_wall" pos="5.2 0 0.75" size="0.2 2.4 0.75"/>
    <geom class="wall" name="left_wall" pos="4 2.2 0.75" size="1 0.2 0.75"/>
    <geom class="wall" name="right_wall" pos="4 -2.2 0.75" size="1 0.2 0.75"/>
  </worldbody>
</mujoco>
