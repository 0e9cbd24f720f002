"""A drone with four rotors, which flies to a point and hovers there."""

from pathlib import Path
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np
from gymnasium.envs.mujoco import MujocoEnv

GRAVITY = 9.81


class Quadrotor(MujocoEnv):
    def __init__(
        self, thrust_range: float = 0.5, start_offset: float = 0.8, start_tilt: float = 0.3
    ) -> None:
        space = gym.spaces.Box(-np.inf, np.inf, (12,), np.float64)
        super().__init__(str(Path(__file__).parent / "quadrotor.xml"), 2, space)
        self.action_space = gym.spaces.Box(-1, 1, (4,))
        self.thrust_range = thrust_range
        self.start_offset, self.start_tilt = start_offset, start_tilt
        self.hover = self.model.body("drone").mass[0] * GRAVITY / 4

    def reset_model(self) -> np.ndarray:
        qpos = self.init_qpos.copy()
        qpos[:3] += self.start_offset * self.np_random.uniform(-1, 1, 3)
        bearing, tilt = self.np_random.uniform([-np.pi, 0], [np.pi, 1])
        axis = np.array([np.cos(bearing), np.sin(bearing), 0])
        mujoco.mju_axisAngle2Quat(qpos[3:], axis, self.start_tilt * tilt)
        self.set_state(qpos, self.np_random.uniform(-0.3, 0.3, 6))
        return self.observe()

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        # Thrust is measured from what carries the weight, so an action of zero hovers when level.
        thrust = self.hover * (1 + self.thrust_range * np.clip(action, -1, 1))
        self.do_simulation(thrust, self.frame_skip)
        observation = self.observe()
        distance, up, spin = np.linalg.norm(observation[0:3]), observation[3:6], observation[9:12]
        # The reward is never negative, since a crash would otherwise be a way to stop losing.
        reward = 1 / (1 + 2 * distance + 0.05 * np.sum(spin**2))
        lost = distance > 3 or up[2] < 0 or self.data.qpos[2] < 0.2
        return observation, reward, bool(lost), False, {"distance": distance}

    def observe(self) -> np.ndarray:
        to_body = self.data.body("drone").xmat.reshape(3, 3).T
        return np.concatenate(
            [
                to_body @ (self.data.body("target").xpos - self.data.qpos[:3]),
                to_body[:, 2],
                to_body @ self.data.qvel[:3],
                self.data.sensor("gyro").data,
            ]
        )


gym.register("Quadrotor-v0", Quadrotor, max_episode_steps=300, reward_threshold=230)
