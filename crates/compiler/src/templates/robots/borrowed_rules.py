"""A first task for a robot: the observation, the reward and the endings of one of Gymnasium's."""

from pathlib import Path

import gymnasium as gym
from gymnasium.envs.mujoco.ant_v5 import AntEnv

MODEL = str(Path(__file__).parent / "robot.xml")


class RobotTask(AntEnv):
    """Override a method here, such as `_get_rew` or `_get_obs`, to change the task."""


gym.register("RobotTask-v0", RobotTask, max_episode_steps=1000, kwargs={"xml_file": MODEL})
