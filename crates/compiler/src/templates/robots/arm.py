"""An arm with three joints, which brings its tip to a target."""

from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.envs.mujoco import MujocoEnv


class Arm(MujocoEnv):
    def __init__(
        self, joint_speed: float = 2.0, tolerance: float = 0.2, effort_cost: float = 0.02
    ) -> None:
        space = gym.spaces.Box(-np.inf, np.inf, (9,), np.float64)
        super().__init__(str(Path(__file__).parent / "arm.xml"), 2, space)
        self.action_space = gym.spaces.Box(-1, 1, (3,))
        self.joint_speed, self.tolerance, self.effort_cost = joint_speed, tolerance, effort_cost

    def reset_model(self) -> np.ndarray:
        # These bounds keep every target within the arm's reach.
        bearing, radius, height = self.np_random.uniform([-1.5, 0.3, 0.1], [1.5, 0.55, 0.55])
        self.data.mocap_pos[0] = [radius * np.cos(bearing), radius * np.sin(bearing), height]
        self.set_state(self.init_qpos + self.np_random.uniform(-0.3, 0.3, 3), self.init_qvel)
        return self.observe()

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        # The servos are given speeds, so an action of zero brakes the arm.
        action = np.clip(action, -1, 1)
        self.do_simulation(self.joint_speed * action, self.frame_skip)
        distance = np.linalg.norm(self.to_target())
        reward = np.exp(-distance / self.tolerance) - self.effort_cost * np.mean(action**2)
        return self.observe(), reward, False, False, {"distance": distance}

    def to_target(self) -> np.ndarray:
        return self.data.mocap_pos[0] - self.data.site("tip").xpos

    def observe(self) -> np.ndarray:
        # In the turret's frame, the same error needs the same action at every bearing.
        to_turret = self.data.body("turret").xmat.reshape(3, 3).T
        return np.concatenate([to_turret @ self.to_target(), self.data.qpos, self.data.qvel])


gym.register("Arm-v0", Arm, max_episode_steps=200, reward_threshold=170)
