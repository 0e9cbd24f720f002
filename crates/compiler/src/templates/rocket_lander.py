"""A rocket lands on a pad, with an engine that it throttles and swivels."""

import math
from typing import Any

import gymnasium as gym
import numpy as np

PAD = 1.0


class RocketLander(gym.Env):
    def __init__(self, gravity: float = 3.7, engine: float = 9.0, fuel_cost: float = 0.1) -> None:
        self.gravity, self.engine, self.fuel_cost, self.dt = gravity, engine, fuel_cost, 0.05
        self.action_space = gym.spaces.Box(np.float32([0, -0.3]), np.float32([1, 0.3]))
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (6,))

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, ...]:
        super().reset(seed=seed)
        self.x, self.vx, self.tilt = self.np_random.uniform([-4, -1, -0.2], [4, 1, 0.2])
        self.height, self.vy, self.spin = 9.0, -2.0, 0.0
        self.throttle = self.swivel = 0.0
        return self.observe(), {}

    def astray(self) -> Any:
        speed = math.hypot(self.vx, self.vy)
        return 4 * math.hypot(self.x, self.height) + 6 * speed + 20 * abs(self.tilt)

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        before = self.astray()
        self.throttle, self.swivel = action
        push = self.engine * self.throttle
        self.vx -= push * math.sin(self.tilt + self.swivel) * self.dt
        self.vy += (push * math.cos(self.tilt + self.swivel) - self.gravity) * self.dt
        self.spin -= 1.5 * push * math.sin(self.swivel) * self.dt
        self.x += self.vx * self.dt
        self.height += self.vy * self.dt
        self.tilt += self.spin * self.dt
        reward = before - self.astray() - self.fuel_cost * self.throttle
        is_down = self.height <= 0
        if (
            is_down
            and abs(self.x) < PAD
            and math.hypot(self.vx, self.vy) < 1
            and abs(self.tilt) < 0.2
        ):
            reward += 100
        is_lost = abs(self.x) > 9 or self.height > 13 or abs(self.tilt) > 1.5
        return self.observe(), reward, is_down or is_lost, False, {}

    def observe(self) -> np.ndarray:
        seen = [self.x, self.height, self.vx, self.vy, self.tilt, self.spin]
        return np.array(seen, dtype=np.float32)

    # The last two methods are evotab's own, and Gymnasium ignores them.
    def behaviour(self) -> dict[str, Any]:
        return {"final x": (self.x, -9, 9), "final sink rate": (-self.vy, -4, 9)}

    def draw(self) -> list[dict[str, Any]]:
        def outline(*points: tuple[float, float]) -> list[tuple[float, float]]:
            cos, sin = math.cos(self.tilt), math.sin(self.tilt)
            return [
                (self.x + x * cos - y * sin, self.height + x * sin + y * cos) for x, y in points
            ]

        flame = 1.8 * self.throttle
        tip = (flame * math.sin(self.swivel), 0.35 - flame * math.cos(self.swivel))
        return [
            {"view": (-7, -0.9, 7, 11.3)},
            {"polygon": [(-40, 0), (40, 0), (40, -9), (-40, -9)], "paint": "ground"},
            {"line": [(-PAD, -0.08), (PAD, -0.08)], "width": 0.2, "paint": "goal"},
            {"polygon": outline((-0.16, 0.35), (0.16, 0.35), tip), "paint": "force"},
            {"line": outline((-0.5, 0), (0, 0.8), (0.5, 0)), "width": 0.07, "paint": "support"},
            {"polygon": outline((-0.22, 0.35), (0.22, 0.35), (0.22, 1.6), (0, 2.1), (-0.22, 1.6))},
        ]


gym.register("RocketLander-v0", RocketLander, max_episode_steps=250, reward_threshold=125)
