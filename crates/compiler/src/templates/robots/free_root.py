"""A first task for a robot that moves freely: go along x, and stay upright."""

from pathlib import Path
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np
from gymnasium.envs.mujoco import MujocoEnv

FRAME_SKIP = 5
ROOT = 1


class RobotTask(MujocoEnv):
    def __init__(
        self, upright_bonus: float = 0.5, effort_cost: float = 0.05, start_noise: float = 0.05
    ) -> None:
        super().__init__(str(Path(__file__).parent / "robot.xml"), FRAME_SKIP, None)
        if self.model.nu == 0:
            raise ValueError(
                "The model has no motor for a policy to use. Add one under <actuator>."
            )
        self.upright_bonus, self.effort_cost = upright_bonus, effort_cost
        self.start_noise = start_noise
        # The scene may hold loose objects, whose joints are not the robot's.
        trees = self.model.body_rootid[self.model.jnt_bodyid]
        self.joints = np.flatnonzero(trees == self.model.body_rootid[ROOT])
        # MuJoCo gives a range of 0 to 0 to an actuator that has none.
        low, high = self.model.actuator_ctrlrange.T
        self.low, self.high = np.where(low < high, low, -1), np.where(low < high, high, 1)
        self.go_to_start()
        self.neutral = np.clip(self.data.ctrl, self.low, self.high)
        # A model's own z axis need not point up, so the starting pose says what is upright.
        self.start_up = self.data.body(ROOT).xmat[6:].copy()
        self.action_space = gym.spaces.Box(-1, 1, (self.model.nu,))
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, self.observe().shape, np.float64)

    def go_to_start(self) -> None:
        if self.model.nkey > 0:
            mujoco.mj_resetDataKeyframe(self.model, self.data, 0)
        else:
            mujoco.mj_resetData(self.model, self.data)
        mujoco.mj_forward(self.model, self.data)

    def reset_model(self) -> np.ndarray:
        self.go_to_start()
        # Only velocities are disturbed, since a disturbed pose could start inside the floor.
        noise = self.start_noise * self.np_random.uniform(-1, 1, self.model.nv)
        self.set_state(self.data.qpos, self.data.qvel + noise)
        return self.observe()

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        action = np.clip(action, -1, 1)
        # Each side has its own scale, so that zero keeps the starting control in any range.
        room = np.where(action > 0, self.high - self.neutral, self.neutral - self.low)
        before = self.data.joint(self.joints[0]).qpos[0]
        self.do_simulation(self.neutral + room * action, self.frame_skip)
        speed = (self.data.joint(self.joints[0]).qpos[0] - before) / self.dt
        # This is the cosine of the tilt, so the episode ends beyond 60 degrees.
        upright = self.data.body(ROOT).xmat[6:] @ self.start_up
        reward = speed + self.upright_bonus * upright - self.effort_cost * np.mean(action**2)
        return self.observe(), reward, bool(upright < 0.5), False, {"speed": speed}

    def observe(self) -> np.ndarray:
        root = self.data.joint(self.joints[0])
        to_body = self.data.body(ROOT).xmat.reshape(3, 3).T
        return np.concatenate(
            [
                # The floor is the same everywhere, so only the height and the directions matter.
                root.qpos[2:3],
                to_body[:, 0],
                to_body[:, 2],
                to_body @ root.qvel[:3],
                # MuJoCo already keeps a free joint's spin in the body's frame.
                root.qvel[3:],
                *[self.joint_state(joint) for joint in self.joints[1:]],
                self.data.act,
            ]
        )

    def joint_state(self, joint: int) -> np.ndarray:
        qpos, qvel = self.data.joint(joint).qpos, self.data.joint(joint).qvel
        hinge = self.model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_HINGE
        if hinge and not self.model.jnt_limited[joint]:
            # The angle of a hinge without limits, such as a wheel's, could grow without bound.
            return np.concatenate([np.sin(qpos), np.cos(qpos), qvel])
        return np.concatenate([qpos, qvel])


gym.register("RobotTask-v0", RobotTask, max_episode_steps=1000)
