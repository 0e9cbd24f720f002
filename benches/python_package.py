"""Measures the installed package, and prints one JSON value."""

import json
import sys
import time
import warnings

import evotab
import gymnasium as gym


def speed(spec: str) -> object:
    started = time.perf_counter()
    run = evotab.train(spec, threads=2)
    return {"rate": run.steps / (time.perf_counter() - started), "fingerprint": run.fingerprint}


def lander(seed: str) -> object:
    from stable_baselines3.common.evaluation import evaluate_policy

    warnings.simplefilter("ignore")
    started = time.perf_counter()
    run = evotab.train("LunarLander-v3", seed=int(seed), iterations=60, threads=1, slow=True)
    seconds = time.perf_counter() - started
    judged, _ = evaluate_policy(run.policy, gym.make("LunarLander-v3"), n_eval_episodes=100)
    return {"seconds": seconds, "steps": run.steps, "own": run.mean_return, "judged": judged}


print(json.dumps({"speed": speed, "lander": lander}[sys.argv[1]](sys.argv[2])))
