"""A first task for a robot on an endless slide: go along that slide."""

from pathlib import Path
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np
from gymnasium.envs.mujoco import MujocoEnv

FRAME_SKIP = 5
ROOT = 1
SLIDE = 0


class RobotTask(MujocoEnv):
    def __init__(self, effort_cost: float = 0.05, start_noise: float = 0.05) -> None:
        super().__init__(str(Path(__file__).parent / "robot.xml"), FRAME_SKIP, None)
        if self.model.nu == 0:
            raise ValueError(
                "The model has no motor for a policy to use. Add one under <actuator>."
            )
        self.effort_cost, self.start_noise = effort_cost, start_noise
        # The scene may hold loose objects, whose joints are not the robot's.
        trees = self.model.body_rootid[self.model.jnt_bodyid]
        self.joints = np.flatnonzero(trees == self.model.body_rootid[ROOT])
        # MuJoCo gives a range of 0 to 0 to an actuator that has none.
        low, high = self.model.actuator_ctrlrange.T
        self.low, self.high = np.where(low < high, low, -1), np.where(low < high, high, 1)
        self.go_to_start()
        self.neutral = np.clip(self.data.ctrl, self.low, self.high)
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
        before = self.data.joint(SLIDE).qpos[0]
        self.do_simulation(self.neutral + room * action, self.frame_skip)
        speed = (self.data.joint(SLIDE).qpos[0] - before) / self.dt
        reward = speed - self.effort_cost * np.mean(action**2)
        return self.observe(), reward, False, False, {"speed": speed}

    def observe(self) -> np.ndarray:
        others = [self.joint_state(joint) for joint in self.joints if joint != SLIDE]
        # The place on the slide is left out, since all places are alike.
        return np.concatenate([self.data.joint(SLIDE).qvel, *others, self.data.act])

    def joint_state(self, joint: int) -> np.ndarray:
        qpos, qvel = self.data.joint(joint).qpos, self.data.joint(joint).qvel
        hinge = self.model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_HINGE
        if hinge and not self.model.jnt_limited[joint]:
            # The angle of a hinge without limits, such as a wheel's, could grow without bound.
            return np.concatenate([np.sin(qpos), np.cos(qpos), qvel])
        return np.concatenate([qpos, qvel])


gym.register("RobotTask-v0", RobotTask, max_episode_steps=1000)
