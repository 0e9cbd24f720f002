"""An ant that is paid for speed along x, with a trap of three walls in its way.

The reward leads into the trap, so this is a task for novelty search. It follows the deceptive
tasks of Conti et al. (2018) and Parker-Holder et al. (2020), with sizes and a reward of our own.
"""

from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.envs.mujoco import MujocoEnv


class AntWall(MujocoEnv):
    def __init__(
        self,
        strength: float = 0.4,
        speed_reward: float = 0.5,
        effort_cost: float = 0.02,
        start_noise: float = 0.1,
    ) -> None:
        space = gym.spaces.Box(-np.inf, np.inf, (31,), np.float64)
        super().__init__(str(Path(__file__).parent / "ant_wall.xml"), 5, space)
        self.speed_reward, self.effort_cost = speed_reward, effort_cost
        self.strength, self.start_noise = strength, start_noise

    def reset_model(self) -> np.ndarray:
        qpos = self.init_qpos.copy()
        # The model's ankles start outside their ranges, and the limits would kick the ant about.
        middle = np.mean(self.model.jnt_range[1:], axis=1)
        qpos[7:] = middle + self.start_noise * self.np_random.uniform(-1, 1, 8)
        self.set_state(qpos, self.init_qvel)
        return self.observe()

    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        action, before = np.clip(action, -1, 1), self.data.qpos[0]
        # At full strength, random actions soon throw the ant on its back.
        self.do_simulation(self.strength * action, self.frame_skip)
        speed = (self.data.qpos[0] - before) / self.dt
        # Staying alive earns nothing, so a return can only come from distance.
        reward = self.speed_reward * speed - self.effort_cost * np.mean(action**2)
        overturned = self.data.body("torso").xmat[8] < 0
        # The ceiling is lower than the walls, so that a jump over them does not count.
        jumped = self.data.qpos[2] > 1.4
        return self.observe(), reward, bool(overturned or jumped), False, {}

    def observe(self) -> np.ndarray:
        to_body = self.data.body("torso").xmat.reshape(3, 3).T
        return np.concatenate(
            [
                # The ant cannot see the walls, so it needs its place and its heading.
                0.1 * self.data.qpos[:2],
                to_body[:, 0],
                to_body[:, 2],
                self.data.qpos[2:3],
                to_body @ self.data.qvel[:3],
                self.data.qvel[3:6],
                self.data.qpos[7:],
                0.1 * self.data.qvel[6:],
            ]
        )

    # This method is evotab's own, and Gymnasium ignores it.
    def behaviour(self) -> dict[str, Any]:
        return {"final x": (self.data.qpos[0], -20, 20), "final y": (self.data.qpos[1], -20, 20)}


# A metre along x earns 10, and the far wall is 5 metres away, so the trap holds a return under 50.
gym.register("AntWall-v0", AntWall, max_episode_steps=400, reward_threshold=75)
