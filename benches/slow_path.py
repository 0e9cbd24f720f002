"""Times whole calls of the installed package beside their rivals, and prints one JSON value.

Usage: slow_path.py ars|battery ROUNDS. The two sides take turns, and each has all cores.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import evotab
import gymnasium as gym
import numpy as np
from evotab._native import cores

STEP_SECONDS = 100e-6
EPISODE_STEPS = 200
# This is the slow path's default.
ITERATIONS = 100


class Dear(gym.Env):
    """A point that is steered to zero, and whose step keeps its core busy."""

    def __init__(self) -> None:
        self.observation_space = gym.spaces.Box(-9, 9, (8,))
        self.action_space = gym.spaces.Box(-1, 1, (2,))

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        super().reset(seed=seed)
        self.place = self.np_random.uniform(-1, 1, 8).astype(np.float32)
        return self.place.copy(), {}

    def step(self, action: Any) -> Any:
        due = time.thread_time() + STEP_SECONDS
        self.place[:2] += 0.02 * action
        result: Any = self.place.copy(), -float(self.place @ self.place), False, False, {}
        while time.thread_time() < due:
            pass
        return result


def make_dear() -> Any:
    return gym.wrappers.TimeLimit(Dear(), EPISODE_STEPS)


def rate_of(train: Callable[[], int]) -> float:
    """`train` gives its training steps. All else that it does counts only as time."""
    started = time.perf_counter()
    return train() / (time.perf_counter() - started)


def steps_of(task: Any, **settings: Any) -> int:
    run = evotab.train(task, seed=1, progress=False, **settings)
    if (run.link is None) != settings["slow"]:
        raise RuntimeError("The task was not compiled.")
    return run.steps


def steps_of_ars(steps: int) -> int:
    import torch
    from sb3_contrib import ARS
    from sb3_contrib.common.vec_env import AsyncEval
    from stable_baselines3.common.env_util import make_vec_env

    # Networks this small are slower on more threads.
    torch.set_num_threads(1)
    worlds = partial(make_vec_env, make_dear)
    model = ARS("LinearPolicy", worlds(), seed=1, device="cpu")
    # Forked workers start at once, as ours do, where the default would import PyTorch in each.
    workers = AsyncEval([worlds] * cores(), model.policy, start_method="fork")
    return int(model.learn(steps, async_eval=workers).num_timesteps)


def ars(rounds: int) -> list[list[float]]:
    ours = partial(steps_of, make_dear, slow=True, iterations=ITERATIONS)
    # These keep the imports of both sides out of the rounds, and give ARS as many steps as we take.
    steps, _ = ITERATIONS * ours(iterations=1, test=1, validation=1), steps_of_ars(1)
    return [[rate_of(ours), rate_of(partial(steps_of_ars, steps))] for _ in range(rounds)]


def battery(rounds: int) -> list[list[float]]:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "python"))
    project, config = import_module("battery.env"), import_module("battery.config")
    with TemporaryDirectory() as folder:
        project.write_prices(prices := Path(folder) / "prices.csv", hours=2 * 8760)
        ours = partial(steps_of, partial(project.make_env, prices, config.Config()))
        compiled = partial(ours, slow=False)
        slow = partial(ours, slow=True, iterations=ITERATIONS)
        return [[rate_of(compiled), rate_of(slow)] for _ in range(rounds)]


if __name__ == "__main__":
    print(json.dumps({"ars": ars, "battery": battery}[sys.argv[1]](int(sys.argv[2]))))
