"""Benchmark peers: Stable-Baselines3's PPO or sb3-contrib's ARS on a robot, until it runs.

Usage: run_with_sb3.py ppo|ars TASK TARGET SEED SECONDS. It works on one core.

The settings are those of RL Baselines3 Zoo for the tasks' third versions.
"""

import sys
from typing import Any

import numpy as np
import torch
from racing import race
from sb3_contrib import ARS
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

JUDGED_EPISODES = 4

PPO_KEYS = (
    "batch_size gamma learning_rate ent_coef clip_range n_epochs gae_lambda max_grad_norm vf_coef"
)
PPO_TUNED = {
    "Hopper-v5": (32, 0.999, 9.80828e-5, 2.29519e-3, 0.2, 5, 0.99, 0.7, 0.835671),
    "HalfCheetah-v5": (64, 0.98, 2.0633e-5, 4.01762e-4, 0.1, 20, 0.92, 0.8, 0.58096),
    "Walker2d-v5": (32, 0.99, 5.05041e-5, 5.85045e-4, 0.1, 20, 0.95, 1, 0.871923),
}
ARS_KEYS = "learning_rate delta_std n_delta n_top alive_bonus_offset"
ARS_TUNED = {
    "Swimmer-v5": (0.02, 0.01, 1, 1, 0),
    "Hopper-v5": (0.01, 0.025, 8, 4, -1),
    "HalfCheetah-v5": (0.02, 0.03, 32, 4, 0),
    "Walker2d-v5": (0.03, 0.025, 40, 30, -1),
}


def ppo(task: str, worlds: Any, seed: int) -> Any:
    settings: dict[str, Any] = {"gamma": 0.9999}
    if task in PPO_TUNED:
        settings = dict(zip(PPO_KEYS.split(), PPO_TUNED[task], strict=True))
        network = {"log_std_init": -2, "ortho_init": False, "net_arch": [256, 256]}
        settings |= {"n_steps": 512, "policy_kwargs": network | {"activation_fn": torch.nn.ReLU}}
    scaled = VecNormalize(worlds, gamma=settings["gamma"])
    return PPO("MlpPolicy", scaled, seed=seed, device="cpu", **settings)


def ars(task: str, worlds: Any, seed: int) -> Any:
    settings: dict[str, Any] = dict(zip(ARS_KEYS.split(), ARS_TUNED[task], strict=True))
    if task != "Swimmer-v5":
        worlds = VecNormalize(worlds, norm_reward=False)
    return ARS("LinearPolicy", worlds, seed=seed, device="cpu", **settings)


def mean_return(model: Any, task: str, seed: int) -> float:
    worlds, scaling = make_vec_env(task, JUDGED_EPISODES, seed), model.get_vec_normalize_env()
    obs: Any = worlds.reset()
    alive, total = np.ones(JUDGED_EPISODES, dtype=bool), 0.0
    while alive.any():
        seen = scaling.normalize_obs(obs) if scaling else obs
        obs, rewards, ended, _ = worlds.step(model.predict(seen, deterministic=True)[0])
        total, alive = total + float(rewards[alive].sum()), alive & ~ended
    return total / JUDGED_EPISODES


def main() -> None:
    # Networks this small are slower on more threads.
    torch.set_num_threads(1)
    peer, task, target, seed, seconds = sys.argv[1:]
    model = {"ppo": ppo, "ars": ars}[peer](task, make_vec_env(task, seed=int(seed)), int(seed))

    def update() -> int:
        # Asking for one more step gives one whole update.
        return int(model.learn(1, reset_num_timesteps=False).num_timesteps)

    race(update, lambda: mean_return(model, task, 1000), float(target), float(seconds))


if __name__ == "__main__":
    main()
