"""Plays a run's exported policy in real Gymnasium.

Usage: play_in_gymnasium.py TASK FOLDER. Prints the mean return and its standard error, as JSON.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import onnxruntime
from tasks import id_of

EPISODES = 50


def play(env: Any, session: Any, seed: int) -> float:
    obs, _ = env.reset(seed=seed)
    total, is_over = 0.0, False
    while not is_over:
        action = session.run(["action"], {"obs": np.array([obs], np.float32)})[0][0]
        obs, reward, terminated, truncated, _ = env.step(action)
        total, is_over = total + float(reward), terminated or truncated
    return total


if __name__ == "__main__":
    task = gymnasium.make(id_of(sys.argv[1]))
    policy = onnxruntime.InferenceSession(Path(sys.argv[2], "policy.onnx"))
    returns = np.array([play(task, policy, seed) for seed in range(EPISODES)])
    print(json.dumps({"mean": returns.mean(), "error": returns.std(ddof=1) / np.sqrt(EPISODES)}))
