"""A policy takes its environment's observations, and gives actions that their space contains."""

import json
import shutil
import subprocess
import unittest
import warnings
from tempfile import TemporaryDirectory

import evotab
import gymnasium as gym
import numpy as np
import onnxruntime
from gymnasium import spaces

BRIEF = {"algo": "es", "iterations": 1, "population": 2, "episodes": 1, "test": 1, "validation": 1}


class Row(gym.Env):
    observation_space = spaces.Box(-9, 9, (1, 2))

    def __init__(self, space, is_strict=False):
        self.action_space, self.is_strict = space, is_strict

    def reset(self, seed=None, options=None):
        return np.ones((1, 2), np.float32), {}

    def step(self, action):
        if self.is_strict and action not in self.action_space:
            raise ValueError(action)
        return np.ones((1, 2), np.float32), 1.0, True, False, {}


def with_bias(policy, bias):
    file = json.loads(policy.export("json"))
    last = file["layers"][-1]
    last["bias"] = [bias * (1 + at) for at in range(len(last["bias"]))]
    return evotab.Policy(json.dumps(file))


class Spaces(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", evotab.EvotabWarning)

    def test_every_export_gives_actions_of_the_space(self):
        seen = np.ones((1, 2), np.float32)
        for space, lowest, highest in [
            (spaces.Box(-0.1, 0.3, (2, 1), np.float64), [[-0.1]] * 2, [[0.3]] * 2),
            (spaces.Box(-2, 5, (2,), np.int32), [-2, -2], [5, 5]),
            (spaces.Discrete(3, start=-1), -1, 1),
            (spaces.MultiDiscrete([2, 3], np.int8), [0, 0], [1, 2]),
        ]:
            for slow in (False, True):
                clips = {"squash": "clip"} if isinstance(space, spaces.Box) else {}
                trained = evotab.train(
                    Row(space, slow), slow=slow, horizon=1, **clips, **BRIEF
                ).policy
                for bias, wanted in [(-99, lowest), (99, highest)]:
                    policy, names = with_bias(trained, bias), {}
                    exec(policy.export("py"), names)  # noqa: S102
                    session = onnxruntime.InferenceSession(policy.export("onnx"))
                    (from_onnx,) = session.run(None, {"obs": seen})[0]
                    (of_batch,) = policy.predict(seen[None])[0]
                    for action in (
                        policy.predict(seen)[0],
                        of_batch,
                        names["act"](seen),
                        from_onnx,
                    ):
                        with self.subTest(space=space, slow=slow, action=action):
                            self.assertIn(action, space)
                            self.assertEqual(np.shape(action), space.shape)
                            np.testing.assert_allclose(action, wanted, rtol=1e-6)

    @unittest.skipUnless(shutil.which("cc"), "It needs a C compiler.")
    def test_the_slow_path_takes_what_reset_returns(self):
        class Loose(Row):
            def __init__(self, declared):
                super().__init__(spaces.Discrete(2))
                self.observation_space = declared

            def reset(self):
                return np.ones((1, 2)), []

        for declared in (spaces.Discrete(9), spaces.Box(-9, 9, (5,))):
            run = evotab.train(lambda it=declared: Loose(it), slow=True, threads=1, **BRIEF)
            self.assertEqual(run.mean_return, 1)
            self.assertIn(run.policy.predict(np.ones((1, 2)))[0], (0, 1))

    def test_a_header_keeps_within_bounds_that_a_float_cannot_hold(self):
        env, folder = (
            Row(spaces.Box(-0.3, 0.1, (1,), np.float64)),
            self.enterContext(TemporaryDirectory()),
        )
        policy = evotab.train(env, horizon=1, squash="clip", **BRIEF).policy
        main = b"""#include <stdio.h>
            int main(void) { float obs[2] = {1, 1}, a[1]; evotab_act(obs, a); printf("%.17g", *a); }"""
        words = ["cc", "-x", "c", "-", "-o", f"{folder}/act", "-lm"]
        subprocess.run(words, input=with_bias(policy, 99).export("h") + main, check=True)
        found = float(subprocess.check_output(f"{folder}/act"))
        self.assertEqual(found, float(np.nextafter(np.float32(0.1), np.float32(0))))

    def test_ppo_takes_a_large_observation_with_its_default_policy(self):
        class Wide(Row):
            observation_space = spaces.Box(-9, 9, (4000,))

            def reset(self, seed=None, options=None):
                return np.ones(4000, np.float32), {}

            def step(self, action):
                return np.ones(4000, np.float32), float(action), True, False, {}

        brief = {"slow": True, "iterations": 1, "test": 1, "validation": 1}
        run = evotab.train(Wide(spaces.Discrete(2)), algo="ppo", n_steps=64, n_epochs=1, **brief)
        self.assertEqual(
            np.shape(json.loads(run.policy.export("json"))["layers"][0]["weights"]), (32, 4000)
        )
        with self.assertRaisesRegex(ValueError, "at most 200 observations.*Use ppo"):
            evotab.train(Wide(spaces.Discrete(2)), algo="trpo", **brief)
