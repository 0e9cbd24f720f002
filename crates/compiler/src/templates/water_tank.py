"""A pump fills one tank, which drains into a second, whose level must be held."""

import math
from typing import Any

import gymnasium as gym
import numpy as np


class WaterTank(gym.Env):
    def __init__(self, pump: float = 0.6, outlet: float = 0.3, noise: float = 0.005) -> None:
        self.pump, self.outlet, self.noise, self.dt = pump, outlet, noise, 0.1
        self.action_space = gym.spaces.Box(0, 1, (1,))
        self.observation_space = gym.spaces.Box(-0.1, 1.1, (3,))

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, ...]:
        super().reset(seed=seed)
        self.upper, self.lower, self.wanted = self.np_random.uniform(0.15, 0.75, 3)
        self.flow = 0.0
        return self.observe(), {}

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        self.flow = action[0]
        # Torricelli: water leaves as fast as the root of its depth.
        between, out = self.outlet * math.sqrt(self.upper), self.outlet * math.sqrt(self.lower)
        self.upper = min(max(self.upper + (self.pump * self.flow - between) * self.dt, 0), 1)
        self.lower = min(max(self.lower + (between - out) * self.dt, 0), 1)
        return self.observe(), 1 - 4 * abs(self.lower - self.wanted), False, False, {}

    def observe(self) -> np.ndarray:
        upper, lower = self.np_random.normal([self.upper, self.lower], self.noise)
        return np.array([upper, lower, self.wanted], dtype=np.float32)

    # The last two methods are evotab's own, and Gymnasium ignores them.
    def behaviour(self) -> dict[str, Any]:
        return {"upper level": (self.upper, 0, 1), "lower level": (self.lower, 0, 1)}

    def draw(self) -> list[dict[str, Any]]:
        def stream(x: float, top: float, bottom: float, flow: float) -> dict[str, Any]:
            side = 0.05 * flow
            return {
                "polygon": [
                    (x - side, top),
                    (x + side, top),
                    (x + side, bottom),
                    (x - side, bottom),
                ],
                "paint": "far",
            }

        def tank(x: float, y: float, level: float) -> list[dict[str, Any]]:
            return [
                {
                    "polygon": [(x, y), (x + 1, y), (x + 1, y + level), (x, y + level)],
                    "paint": "far",
                },
                {"line": [(x, y + level), (x + 1, y + level)], "width": 0.025},
                {
                    "line": [(x, y + 1), (x, y), (x + 1, y), (x + 1, y + 1)],
                    "width": 0.035,
                    "paint": "support",
                },
            ]

        return [
            {"view": (-0.7, -0.4, 2.5, 2.5)},
            {"line": [(-0.5, 2.35), (0.25, 2.35), (0.25, 2.28)], "width": 0.1, "paint": "support"},
            stream(0.25, 2.24, 1.15 + self.upper, self.flow),
            stream(0.88, 1.15, self.lower, math.sqrt(self.upper) / 2),
            stream(1.58, 0, -0.4, math.sqrt(self.lower) / 2),
            *tank(0, 1.15, self.upper),
            *tank(0.7, 0, self.lower),
            {"line": [(1.76, self.wanted), (1.92, self.wanted)], "width": 0.035, "paint": "goal"},
            {"text": "wanted", "at": (2.2, self.wanted), "paint": "goal"},
        ]


gym.register("WaterTank-v0", WaterTank, max_episode_steps=150, reward_threshold=130)
