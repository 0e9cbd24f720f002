"""A drone with two rotors, seen from the side."""

import math
from typing import Any

import gymnasium as gym
import numpy as np

ARM, GRAVITY = 0.25, 9.81


class Drone(gym.Env):
    def __init__(self, mass: float = 1.0, thrust: float = 9.0, wind: float = 0.3) -> None:
        self.mass, self.thrust, self.wind, self.dt = mass, thrust, wind, 0.025
        self.action_space = gym.spaces.Box(0, 1, (2,))
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (6,))

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, ...]:
        super().reset(seed=seed)
        self.x, self.y = self.np_random.uniform([-2, -1], [2, 1])
        self.vx = self.vy = self.tilt = self.spin = self.left = self.right = 0.0
        return self.observe(), {}

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        self.left, self.right = action
        lift = self.thrust * (self.left + self.right)
        gust = self.np_random.normal(0, self.wind)
        inertia = 1.5 * self.mass * ARM**2
        self.vx += (gust - lift * math.sin(self.tilt)) / self.mass * self.dt
        self.vy += (lift * math.cos(self.tilt) / self.mass - GRAVITY) * self.dt
        self.spin += self.thrust * (self.right - self.left) * ARM / inertia * self.dt
        self.x += self.vx * self.dt
        self.y += self.vy * self.dt
        self.tilt += self.spin * self.dt
        distance = math.hypot(self.x, self.y)
        reward = 1 / (1 + distance) - 0.003 * self.spin**2
        return self.observe(), reward, distance > 4 or abs(self.tilt) > 1.5, False, {}

    def observe(self) -> np.ndarray:
        return np.array([self.x, self.y, self.vx, self.vy, self.tilt, self.spin], dtype=np.float32)

    # The last two methods are evotab's own, and Gymnasium ignores them.
    def behaviour(self) -> dict[str, Any]:
        return {"final x": (self.x, -4, 4), "final y": (self.y, -4, 4)}

    def draw(self) -> list[dict[str, Any]]:
        def point(across: float, up: float) -> tuple[float, float]:
            cos, sin = math.cos(self.tilt), math.sin(self.tilt)
            return self.x + across * cos - up * sin, self.y + across * sin + up * cos

        shapes: list[dict[str, Any]] = [
            {"view": (-2.6, -1.6, 2.6, 1.6)},
            {"circle": (0, 0), "radius": 0.16, "paint": "goal"},
            {"circle": (0, 0), "radius": 0.13, "paint": "paper"},
        ]
        for side, power in ((-ARM, self.left), (ARM, self.right)):
            wash = [
                point(side - 0.07, -0.05),
                point(side + 0.07, -0.05),
                point(side, -0.05 - 0.4 * power),
            ]
            shapes += [
                {"polygon": wash, "paint": "force"},
                {"line": [point(side, 0), point(side, 0.09)], "width": 0.04},
                {
                    "line": [point(side - 0.14, 0.1), point(side + 0.14, 0.1)],
                    "width": 0.025,
                    "paint": "support",
                },
            ]
        return [
            *shapes,
            {"line": [point(-ARM, 0), point(ARM, 0)], "width": 0.06},
            {"circle": point(0, 0), "radius": 0.075},
        ]


gym.register("Drone-v0", Drone, max_episode_steps=200, reward_threshold=165)
