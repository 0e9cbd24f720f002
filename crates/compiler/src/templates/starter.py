"""Any Gymnasium environment can go here. Change this one, or paste, drop or open your own."""

from typing import Any

import gymnasium as gym
import numpy as np


class Parking(gym.Env):
    """Bring a cart to rest at 0."""

    # Each argument becomes a setting, which a comparison can sweep.
    def __init__(self, mass: float = 1.0, drag: float = 0.2) -> None:
        self.mass, self.drag, self.dt = mass, drag, 0.05
        self.action_space = gym.spaces.Box(-1, 1, (1,))
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (2,))

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, ...]:
        super().reset(seed=seed)
        self.position, self.speed, self.steps = self.np_random.uniform(-2, 2), 0.0, 0
        return self.observe(), {}

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        force = 2 * action[0] - self.drag * self.speed
        self.speed += force / self.mass * self.dt
        self.position += self.speed * self.dt
        self.steps += 1
        reward = -abs(self.position) - 0.1 * action[0] ** 2
        return self.observe(), reward, False, self.steps >= 100, {}

    def observe(self) -> np.ndarray:
        return np.array([self.position, self.speed], dtype=np.float32)


gym.register("Parking-v0", Parking, reward_threshold=-25)
