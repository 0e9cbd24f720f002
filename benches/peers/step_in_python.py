"""Benchmark peers: environments stepped with random actions, and no policy or learning.

Usage: step_in_python.py envpool|gymnasium|async TASK SECONDS. Prints the steps a second.
Each has two cores. For `async`, TASK is a module of Gymnasium's and a class, joined by a colon.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import gymnasium
import numpy as np
from tasks import id_of

CORES = 2
BATCH = 64


def timed(envs: Any, space: Any, count: int, seconds: float) -> float:
    """Steps a second. The actions are drawn beforehand."""
    actions = np.random.default_rng(0).uniform(space.low, space.high, (256, count, *space.shape))
    actions = actions.astype(space.dtype)
    envs.reset()
    rounds, began = 0, time.perf_counter()
    while time.perf_counter() - began < seconds:
        envs.step(actions[rounds % len(actions)])
        rounds += 1
    return rounds * count / (time.perf_counter() - began)


def with_envpool(task: str, seconds: float) -> float:
    import envpool

    envs = envpool.make(task, env_type="gymnasium", num_envs=BATCH, num_threads=CORES)
    return timed(envs, envs.action_space, BATCH, seconds)


def in_one_process(task: str, seconds: float) -> float:
    envs = gymnasium.make_vec(id_of(task), 8, vectorization_mode="sync")
    return timed(envs, envs.single_action_space, 8, seconds)


def with_gymnasium(task: str, seconds: float) -> float:
    """Processes that never wait for each other are the quickest that Gymnasium can be."""
    with ProcessPoolExecutor(CORES) as pool:
        return sum(pool.map(in_one_process, [task] * CORES, [seconds] * CORES))


def with_async(entry: str, seconds: float) -> float:
    """The best of several numbers of processes."""
    gymnasium.register("Bare-v0", entry, max_episode_steps=200)
    rates = []
    for count in [CORES, 4 * CORES, 16 * CORES]:
        envs = gymnasium.make_vec("Bare-v0", count, vectorization_mode="async")
        rates.append(timed(envs, envs.single_action_space, count, seconds / 3))
        envs.close()
    return max(rates)


if __name__ == "__main__":
    peers = {"envpool": with_envpool, "gymnasium": with_gymnasium, "async": with_async}
    print(peers[sys.argv[1]](sys.argv[2], float(sys.argv[3])))
