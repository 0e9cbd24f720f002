"""A first task for a robot: the observation, the reward and the endings of one of Gymnasium's."""

from pathlib import Path
from typing import Any

import gymnasium as gym
from gymnasium.envs.mujoco.ant_v5 import AntEnv


class RobotTask(AntEnv):
    def __init__(self, **arguments: Any) -> None:
        super().__init__(str(Path(__file__).parent / "robot.xml"), **arguments)


gym.register("RobotTask-v0", RobotTask, max_episode_steps=1000)
