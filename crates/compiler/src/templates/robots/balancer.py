"""A robot on two wheels, which keeps its balance and stays near its start."""

from pathlib import Path
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np
from gymnasium.envs.mujoco import MujocoEnv


class Balancer(MujocoEnv):
    def __init__(
        self, torque: float = 1.0, start_lean: float = 0.15, start_spin: float = 0.5
    ) -> None:
        space = gym.spaces.Box(-np.inf, np.inf, (13,), np.float64)
        super().__init__(str(Path(__file__).parent / "balancer.xml"), 2, space)
        self.action_space = gym.spaces.Box(-1, 1, (2,))
        self.torque, self.start_lean, self.start_spin = torque, start_lean, start_spin

    def reset_model(self) -> np.ndarray:
        qpos, qvel = self.init_qpos.copy(), self.init_qvel.copy()
        lean, spin = self.np_random.uniform(-1, 1, 2)
        mujoco.mju_axisAngle2Quat(qpos[3:7], np.array([0.0, 1.0, 0.0]), self.start_lean * lean)
        qvel[4] = self.start_spin * spin
        self.set_state(qpos, qvel)
        return self.observe()

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        self.do_simulation(self.torque * np.clip(action, -1, 1), self.frame_skip)
        observation = self.observe()
        distance, up, spin = np.linalg.norm(self.data.qpos[:2]), observation[2:5], observation[8:11]
        # The reward is never negative, since a fall would otherwise be a way to stop losing.
        reward = 1 / (1 + 3 * distance + 0.1 * np.sum(spin**2))
        lost = up[2] < 0.7 or distance > 2
        return observation, reward, bool(lost), False, {"distance": distance}

    def observe(self) -> np.ndarray:
        to_body = self.data.body("chassis").xmat.reshape(3, 3).T
        to_start = to_body @ (self.init_qpos[:3] - self.data.qpos[:3])
        return np.concatenate(
            [
                to_start[:2],
                to_body[:, 2],
                to_body @ self.data.qvel[:3],
                # MuJoCo already keeps a free joint's spin in the body's frame.
                self.data.qvel[3:6],
                # The wheels' angles are left out, because a wheel is the same at every angle.
                0.1 * self.data.qvel[6:],
            ]
        )


gym.register("Balancer-v0", Balancer, max_episode_steps=300, reward_threshold=255)
