"""A robot on four legs, which walks and turns at the rates that it is told."""

from pathlib import Path
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np
from gymnasium.envs.mujoco import MujocoEnv


class Quadruped(MujocoEnv):
    def __init__(
        self,
        top_speed: float = 0.9,
        top_yaw_rate: float = 0.8,
        swing: float = 0.4,
        strides_per_second: float = 2.5,
        mass_spread: float = 0.2,
        friction_spread: float = 0.3,
    ) -> None:
        space = gym.spaces.Box(-np.inf, np.inf, (37,), np.float64)
        super().__init__(str(Path(__file__).parent / "quadruped.xml"), 2, space)
        self.action_space = gym.spaces.Box(-1, 1, (12,))
        self.top_speed, self.top_yaw_rate = top_speed, top_yaw_rate
        self.swing, self.strides_per_second = swing, strides_per_second
        self.mass_spread, self.friction_spread = mass_spread, friction_spread
        self.torso, self.floor = self.model.body("torso").id, self.model.geom("floor").id
        # A reset does not restore the model, so each episode varies these stored values.
        self.mass = self.model.body_mass[self.torso]
        self.friction = self.model.geom_friction[self.floor, 0]
        self.home = self.model.key("home").ctrl.copy()

    def reset_model(self) -> np.ndarray:
        heavier = 1 + self.mass_spread * self.np_random.uniform(-1, 1)
        rougher = 1 + self.friction_spread * self.np_random.uniform(-1, 1)
        self.model.body_mass[self.torso] = heavier * self.mass
        self.model.geom_friction[self.floor, 0] = rougher * self.friction
        mujoco.mj_resetDataKeyframe(self.model, self.data, self.model.key("home").id)
        self.data.qpos[7:] += self.np_random.uniform(-0.05, 0.05, 12)
        mujoco.mj_forward(self.model, self.data)
        # The speed is never zero, so that standing still is never the right answer.
        self.speed = self.top_speed * self.np_random.uniform(0.3, 1)
        self.yaw_rate = self.top_yaw_rate * self.np_random.uniform(-1, 1)
        self.phase = 0.0
        return self.observe()

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        # The servos' targets are measured from the home pose, so an action of zero stands.
        self.do_simulation(self.home + self.swing * np.clip(action, -1, 1), self.frame_skip)
        self.phase += 2 * np.pi * self.strides_per_second * self.dt
        observation = self.observe()
        up, velocity, spin = observation[0:3], observation[3:6], observation[6:9]
        speed_error = (velocity[0] - self.speed) ** 2 + velocity[1] ** 2
        yaw_error = (spin[2] - self.yaw_rate) ** 2
        # Both errors share one fraction, so a full reward needs both commands to be obeyed.
        reward = 1 / (1 + 10 * speed_error + 4 * yaw_error)
        fell = up[2] < 0.7 or self.data.qpos[2] < 0.15
        return observation, reward, bool(fell), False, {}

    def observe(self) -> np.ndarray:
        to_body = self.data.body("torso").xmat.reshape(3, 3).T
        return np.concatenate(
            [
                to_body[:, 2],
                to_body @ self.data.qvel[:3],
                # MuJoCo already keeps a free joint's spin in the body's frame.
                self.data.qvel[3:6],
                self.data.qpos[7:] - self.home,
                0.1 * self.data.qvel[6:],
                # The phase gives a rhythm to a policy that has no memory.
                [self.speed, self.yaw_rate, np.sin(self.phase), np.cos(self.phase)],
            ]
        )


gym.register("Quadruped-v0", Quadruped, max_episode_steps=400, reward_threshold=280)
