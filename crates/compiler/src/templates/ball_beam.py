"""A ball rolls on a beam, which a motor tilts."""

import math
from typing import Any

import gymnasium as gym
import numpy as np

REACH, RADIUS, STEEPEST = 1.0, 0.07, 0.4


class BallBeam(gym.Env):
    def __init__(self, gravity: float = 9.81, motor: float = 1.5, drag: float = 0.05) -> None:
        self.gravity, self.motor, self.drag, self.dt = gravity, motor, drag, 0.025
        self.action_space = gym.spaces.Box(-1, 1, (1,))
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (4,))

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, ...]:
        super().reset(seed=seed)
        self.place, self.mark = self.np_random.uniform(-0.7, 0.7, 2)
        self.speed = self.tilt = 0.0
        return self.observe(), {}

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        spin = self.motor * action[0]
        self.tilt = min(max(self.tilt + spin * self.dt, -STEEPEST), STEEPEST)
        # A solid ball that rolls takes 5/7 of the pull along the beam.
        pull = 5 / 7 * (self.place * spin**2 - self.gravity * math.sin(self.tilt))
        self.speed += (pull - self.drag * self.speed) * self.dt
        self.place += self.speed * self.dt
        reward = 1 - abs(self.place - self.mark) - 0.05 * action[0] ** 2
        return self.observe(), reward, abs(self.place) > REACH, False, {}

    def observe(self) -> np.ndarray:
        return np.array([self.place, self.speed, self.tilt, self.mark], dtype=np.float32)

    # The last two methods are evotab's own, and Gymnasium ignores them.
    def behaviour(self) -> dict[str, Any]:
        return {"final place": (self.place, -REACH, REACH), "final speed": (self.speed, -3, 3)}

    def draw(self) -> list[dict[str, Any]]:
        along = np.array([math.cos(self.tilt), math.sin(self.tilt)])
        up = np.array([-along[1], along[0]])
        mark = self.mark * along - 0.03 * up
        return [
            {"view": (-1.15, -0.6, 1.15, 0.6)},
            {"line": [(-0.5, -0.45), (0.5, -0.45)], "width": 0.02, "paint": "ground"},
            {"polygon": [(0, 0), (-0.14, -0.45), (0.14, -0.45)], "paint": "ground"},
            {"line": [-REACH * along, REACH * along], "width": 0.035, "paint": "support"},
            {
                "polygon": [mark, mark - 0.1 * up + 0.05 * along, mark - 0.1 * up - 0.05 * along],
                "paint": "goal",
            },
            {"circle": (0, 0), "radius": 0.012, "paint": "joint"},
            {"circle": self.place * along + (RADIUS + 0.017) * up, "radius": RADIUS},
        ]


gym.register("BallBeam-v0", BallBeam, max_episode_steps=200, reward_threshold=178)
