import logging

import gymnasium as gym
import numpy as np
import pandas as pd

from . import config, physics


def write_prices(path, hours):
    at, noise = np.arange(hours), np.random.default_rng(0).normal(size=(3, hours))
    day = np.sin(2 * np.pi * at / 24)
    table = {
        "time": pd.date_range("2024-01-01", periods=hours, freq="h"),
        "price": (0.3 + 0.2 * day + 0.03 * noise[0]).round(4),
        "load": (1.5 + 0.3 * noise[1]).round(3),
        "solar": np.maximum(0, -2 * day + 0.2 * noise[2]).round(3),
        "meter": 7_654_321 + at % 2,
    }
    pd.DataFrame(table).to_csv(path, index=False)


class Battery(gym.Env):
    def __init__(self, path, cfg):
        self.data, self.cfg = pd.read_csv(path, parse_dates=["time"]), cfg
        self.cell, self.log = physics.Cell(cfg), logging.getLogger("battery")
        self.action_space = gym.spaces.Box(0, 2, (1,))
        parts = {"charge": (1,), "market": (2,)}
        self.observation_space = gym.spaces.Dict(
            {name: gym.spaces.Box(-99, 99, shape) for name, shape in parts.items()}
        )

    def _observe(self):
        market = self.data.loc[self.t, ["price", "load"]].to_numpy(dtype=np.float32)
        return {"market": market, "charge": np.float32([self.cell.charge])}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.t = int(self.np_random.integers(len(self.data) - self.cfg.hours - 1))
        self.cell.charge = 0.0
        return self._observe(), {}

    def step(self, action):
        row = self.data.iloc[self.t]
        drawn = self.cell.exchange(action[0] - 1)
        cost = row["price"] * (row.load - self.data["solar"].iloc[self.t] + drawn)
        self.log.debug("hour %s costs %s", self.t, cost)
        self.t += 1
        return self._observe(), -cost - config.DEGRADATION * abs(drawn), False, False, {}


def make_env(path, cfg):
    env = gym.wrappers.TimeLimit(Battery(path, cfg), cfg.hours)
    env = gym.wrappers.FlattenObservation(gym.wrappers.RescaleAction(env, -1, 1))
    return gym.wrappers.FrameStackObservation(env, 3)
