"""A wrapper round MountainCarContinuous-v0, whose own reward comes only at the flag."""

import math
from typing import Any

import gymnasium as gym


class PayForEnergy(gym.Wrapper):
    """Pays for the change in a potential, after Ng, Harada and Russell (1999)."""

    def __init__(self, env: gym.Env, weight: float = 20000.0) -> None:
        super().__init__(env)
        self.weight = weight

    def energy(self) -> Any:
        position, velocity = self.env.unwrapped.state
        return 0.0025 / 3 * math.sin(3 * position) + velocity**2 / 2

    def step(self, action: Any) -> tuple[Any, ...]:
        before = self.energy()
        observation, reward, terminated, truncated, info = self.env.step(action)
        reward += self.weight * (self.energy() - before)
        return observation, reward, terminated, truncated, info
