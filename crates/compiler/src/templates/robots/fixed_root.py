"""A first task for a robot on a fixed base: bring its last body to a target."""

from pathlib import Path
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np
from gymnasium.envs.mujoco import MujocoEnv

FRAME_SKIP = 5
ROOT = 1
TIP = 1


class RobotTask(MujocoEnv):
    def __init__(
        self, spread: float = 0.5, effort_cost: float = 0.05, start_noise: float = 0.05
    ) -> None:
        super().__init__(str(Path(__file__).parent / "robot.xml"), FRAME_SKIP, None)
        if self.model.nu == 0:
            raise ValueError(
                "The model has no motor for a policy to use. Add one under <actuator>."
            )
        self.spread, self.effort_cost, self.start_noise = spread, effort_cost, start_noise
        # The scene may hold loose objects, whose joints are not the robot's.
        trees = self.model.body_rootid[self.model.jnt_bodyid]
        self.joints = np.flatnonzero(trees == self.model.body_rootid[ROOT])
        # MuJoCo gives a range of 0 to 0 to an actuator that has none.
        low, high = self.model.actuator_ctrlrange.T
        self.low, self.high = np.where(low < high, low, -1), np.where(low < high, high, 1)
        self.go_to_start()
        self.neutral = np.clip(self.data.ctrl, self.low, self.high)
        self.start, self.target = self.data.qpos.copy(), self.tip()
        self.lowest = min(self.data.body(ROOT).xpos[2], self.target[2]) - 0.001
        self.size = self.length()
        self.action_space = gym.spaces.Box(-1, 1, (self.model.nu,))
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, self.observe().shape, np.float64)

    def go_to_start(self) -> None:
        if self.model.nkey > 0:
            mujoco.mj_resetDataKeyframe(self.model, self.data, 0)
        else:
            mujoco.mj_resetData(self.model, self.data)
        mujoco.mj_forward(self.model, self.data)

    def reset_model(self) -> np.ndarray:
        # The target is the tip's place in some pose, so the joints can reach it. A target below
        # both the base and the tip's start may be under the floor, so it is drawn again.
        for _ in range(10):
            self.set_state(self.random_pose(), self.init_qvel)
            self.target = self.tip()
            if self.target[2] >= self.lowest:
                break
        self.go_to_start()
        # Only velocities are disturbed, since a disturbed pose could start inside the floor.
        noise = self.start_noise * self.np_random.uniform(-1, 1, self.model.nv)
        self.set_state(self.data.qpos, self.data.qvel + noise)
        return self.observe()

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        action = np.clip(action, -1, 1)
        # Each side has its own scale, so that zero keeps the starting control in any range.
        room = np.where(action > 0, self.high - self.neutral, self.neutral - self.low)
        self.do_simulation(self.neutral + room * action, self.frame_skip)
        distance = np.linalg.norm(self.target - self.tip())
        # The distance is measured against the robot, so that a finger scores as a crane does.
        reward = np.exp(-4 * distance / self.size) - self.effort_cost * np.mean(action**2)
        return self.observe(), reward, False, False, {"distance": distance}

    def tip(self) -> np.ndarray:
        # A body's origin is often on its joint and does not move with it, but its centre does.
        body = self.data.body(TIP)
        return np.array(body.xipos if self.model.body_mass[TIP] > 0 else body.xpos)

    def length(self) -> Any:
        length, body = np.linalg.norm(self.tip() - self.data.body(TIP).xpos), TIP
        while body > ROOT:
            length += np.linalg.norm(self.model.body_pos[body])
            body = self.model.body_parentid[body]
        # A robot that only slides may have links of no length.
        return length if length > 0 else 1.0

    def random_pose(self) -> np.ndarray:
        qpos = self.start.copy()
        for joint in self.joints:
            kind, at = self.model.jnt_type[joint], self.model.jnt_qposadr[joint]
            low, high = self.model.jnt_range[joint]
            if not self.model.jnt_limited[joint]:
                span = self.size if kind == mujoco.mjtJoint.mjJNT_SLIDE else np.pi
                low, high = qpos[at] - span, qpos[at] + span
            if kind == mujoco.mjtJoint.mjJNT_BALL:
                axis = self.np_random.normal(size=3)
                angle = self.spread * self.np_random.uniform(0, min(high, np.pi))
                mujoco.mju_axisAngle2Quat(qpos[at : at + 4], axis / np.linalg.norm(axis), angle)
            else:
                # The pose stays near the start, because far poses often pass through something.
                qpos[at] += self.spread * (self.np_random.uniform(low, high) - qpos[at])
        return qpos

    def observe(self) -> np.ndarray:
        to_target = (self.target - self.tip()) / self.size
        joints = [self.joint_state(joint) for joint in self.joints]
        return np.concatenate([to_target, *joints, self.data.act])

    def joint_state(self, joint: int) -> np.ndarray:
        qpos, qvel = self.data.joint(joint).qpos, self.data.joint(joint).qvel
        hinge = self.model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_HINGE
        if hinge and not self.model.jnt_limited[joint]:
            # The angle of a hinge without limits, such as a wheel's, could grow without bound.
            return np.concatenate([np.sin(qpos), np.cos(qpos), qvel])
        return np.concatenate([qpos, qvel])


gym.register("RobotTask-v0", RobotTask, max_episode_steps=200)
