"""Compile exported C headers, and compare their actions with evotab's own."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

OWN = """
import gymnasium as gym, numpy as np
from gymnasium.spaces import *
class Task(gym.Env):
    action_space, observation_space = {}, Box(-1, 1, (3,))
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        return self.np_random.uniform(-1, 1, 3), {{}}
    def step(self, action):
        return self.reset()[0], np.sum(action), False, False, {{}}
"""
SUBJECTS = [
    "env=CartPole&policy=linear&filter=on",
    "env=Acrobot&policy=mlp&hidden=8x8x8&bias=none",
    "env=Pendulum&squash=tanh",
    "env=Pendulum&policy=mlp&hidden=9x4&activation=relu",
    "env=Hopper&squash=clip&filter=on",
    "env=Point&policy=toeplitz&hidden=5x3",
    "env=LQR&horizon=3",
    "env=Tag",
    "env=Spread",
    "env=Climbing",
    "env=BeautyContest",
    "MultiDiscrete([2, 3], start=[-1, 5])",
    "MultiBinary(3)",
    "Box(np.array([0.5, -3]), np.array([2, 1]))",
    "Box(-4, 9, (2,), int)",
]
PROGRAM = """
#include "policy.h"
#include "policy.h"
#include <stdio.h>
int main(void) {
    float observation[EVOTAB_OBSERVATIONS], action[EVOTAB_ACTIONS];
    for (;;) {
        for (int i = 0; i < EVOTAB_OBSERVATIONS; i++)
            if (scanf("%f", &observation[i]) != 1) return 0;
        evotab_act(observation, action);
        for (int i = 0; i < EVOTAB_ACTIONS; i++) printf("%.9g ", action[i]);
    }
}
"""
COMPILERS = ["gcc -std=c99 -pedantic", "g++ -x c++"]


def output(*words, **options):
    return subprocess.check_output(list(map(str, words)), text=True, **options)


def check(subject, folder):
    if not subject.startswith("env="):
        (folder / "task.py").write_text(OWN.format(subject))
    spec = subject if subject.startswith("env=") else f"env={folder / 'task.py'}&horizon=30"
    settings = "algo=es&init=lecun&iterations=5&population=8&test=1"
    output(sys.argv[1], "train", f"{spec}&{settings}", "--out", folder)
    output(sys.argv[1], "export", folder, "--out", folder / "policy.h")
    lines = output(sys.argv[1], "rollout", folder, "--episodes", 3).splitlines()
    steps = [json.loads(line) for line in lines]
    given = " ".join(str(number) for step in steps for number in step["obs"])
    wanted = np.ravel([step["action"] for step in steps])
    (folder / "main.c").write_text(PROGRAM)
    for compiler in COMPILERS:
        output(*f"{compiler} -O2 -Wall -Wextra -Werror main.c -o main -lm".split(), cwd=folder)
        found = np.array(output(folder / "main", input=given).split(), float)
        np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-5)
    kind = json.loads((folder / "policy.json").read_text())["action"]["kind"]
    print(f"{subject}: {kind}, within {np.abs(found - wanted).max():.1e}")
    return kind


kinds = set()
for subject in SUBJECTS:
    with tempfile.TemporaryDirectory() as scratch:
        kinds.add(check(subject, Path(scratch)))
assert kinds == {"argmax", "tanh", "clip", "identity", "softmax", "choices"}, kinds
