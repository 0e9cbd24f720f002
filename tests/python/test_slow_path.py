"""On the slow path, the task that is trained is the one that the user wrote."""

import json
import multiprocessing
import os
import random
import signal
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import evotab
import gymnasium as gym
import numpy as np
from gymnasium import spaces

ONCE = {"slow": True, "algo": "random", "population": 1, "episodes": 1, "iterations": 1}
ONCE |= {"validation": 1, "test": 1, "num_envs": 1}
SHORT = {"slow": True, "iterations": 3, "test": 9, "validation": 2}


class Shift(gym.Env):
    """It pays 1 for each step, until `terminated` or `truncated` says that it is over."""

    action_space = spaces.Box(-1, 1, (1,))
    observation_space = spaces.Box(-1, 1, (1,))

    def __init__(self, terminated=lambda *_: False, truncated=lambda *_: False):
        self.ends = terminated, truncated

    def reset(self, seed=None, options=None):
        self.count = 0
        return np.ones(1), {}

    def step(self, action):
        self.count += 1
        return np.ones(1), 1.0, *(ends(self.count, action) for ends in self.ends), {}


class Door(Shift):
    """Leaving pays more than staying, which is worth it only if the rewards would have gone on."""

    action_space = spaces.Discrete(2)

    def step(self, action):
        observation, _, *rest = super().step(action)
        return observation, 1.5 if action else 1.0, *rest


class Slider(Shift):
    observation_space = spaces.Dict({"place": spaces.Box(-9, 9), "goal": spaces.Discrete(2)})

    def reset(self, seed=None, options=None):
        return self.observation_space.sample(), {}

    def step(self, action):
        return self.observation_space.sample(), float(action[0]), False, True, {}


class Lottery(Shift):
    def step(self, action):
        return np.ones(1), np.random.uniform(), True, False, {}


class Gusts(Shift):
    """It takes its luck from every place but the one that it should."""

    observation_space = spaces.Box(-99, 99, (1,))

    def __init__(self):
        self.own = np.random.default_rng(0)

    def reset(self, seed=None, options=None):
        self.place, self.count = self.action_space.sample()[0] + random.random(), 0
        return np.array([self.place]), {}

    def step(self, action):
        luck = np.random.randn() + random.random() + self.own.normal() + self.np_random.normal()
        self.place, self.count = self.place + action[0] + luck / 10, self.count + 1
        return np.array([self.place]), -abs(self.place), self.count > 3 + abs(luck), False, {}

    def behaviour(self):
        return {"steps": (self.count, 0, 12), "side": (np.sign(self.place), -1, 1)}


class SlowPath(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", evotab.EvotabWarning)

    def test_an_episode_lasts_as_long_as_the_environment_says(self):
        for steps, env in [
            (100_000, Shift(truncated=lambda count, _: count >= 100_000)),
            (1500, Shift(terminated=lambda count, _: count >= 1500)),
            (12_000, gym.wrappers.TimeLimit(Shift(), 12_000)),
        ]:
            run = evotab.train(env, **ONCE)
            self.assertEqual((run.mean_return, run.cut_episodes), (steps, 0))

    def test_only_an_environment_without_a_limit_gets_ours_and_the_verdict_says_so(self):
        run = evotab.train(Shift, **ONCE)
        self.assertEqual((run.mean_return, run.cut_episodes), (1000, 1))
        self.assertIn("1,000", run.verdict)
        run = evotab.train(Shift, horizon=7, **ONCE)
        self.assertEqual((run.mean_return, run.cut_episodes), (7, 0))

    def test_so_does_one_that_only_a_good_policy_keeps_going(self):
        env = Shift(terminated=lambda _, action: abs(action[0]) > 0.9)
        with self.assertWarnsRegex(evotab.EvotabWarning, "starts again with horizon=1000"):
            run = evotab.train(env, **ONCE, sigma=0.01)
        self.assertEqual((run.mean_return, run.cut_episodes), (1000, 1))

    def test_ctrl_c_is_not_lost_when_training_would_start_again(self):
        def terminated(count, action):
            if count == 50_000:
                signal.raise_signal(signal.SIGINT)
            return abs(action[0]) > 0.9

        with self.assertRaises(KeyboardInterrupt):
            evotab.train(Shift(terminated), **ONCE, sigma=0.01, threads=1)

    def test_ppo_bootstraps_after_a_truncation_and_not_after_a_termination(self):
        settings = "algo=ppo&critic=4&n-steps=64&batch-size=32&n-epochs=4&lr=0.05&gae=0"
        settings += "&filter=off&validation=1&test=1&horizon=30&iterations=25"
        settings += "&normalize-advantage=off&ent-coef=0.1"
        terminating, truncating = (
            evotab.train(Door(**{flag: lambda _, action: action == 1}), settings, slow=True)
            for flag in ("terminated", "truncated")
        )
        self.assertGreater(terminating.history["return"][-1], 15)
        self.assertLess(truncating.history["return"][-1], 2)

    def test_a_dict_is_named_and_ordered_as_gymnasium_flattens_it(self):
        policy = evotab.train(Slider, **ONCE, init="glorot").policy
        file = json.loads(policy.export("json"))
        self.assertEqual(file["observation"], ["goal[0]", "goal[1]", "place[0]"])
        del file["python"]
        flat = evotab.Policy(json.dumps(file))
        for goal in (0, 1):
            seen = {"place": np.float32([0.25]), "goal": goal}
            np.testing.assert_array_equal(
                flat.predict(spaces.flatten(Slider.observation_space, seen))[0],
                policy.predict(seen)[0],
            )

    def test_a_wrapped_task_has_not_the_target_of_its_base(self):
        def generous():
            return gym.wrappers.TransformReward(gym.make("CartPole-v1"), lambda _: 100.0)

        self.assertFalse(evotab.train(generous, **ONCE).solved)
        self.assertIn("475", evotab.train(gym.make("CartPole-v1"), **ONCE).verdict)

    def test_lanes_share_neither_an_object_nor_their_luck_and_leave_no_process(self):
        one, lanes = Lottery(), ONCE | {"num_envs": 4, "episodes": 4, "algo": "trpo", "batch": 4}
        del lanes["population"]
        self.assertRaisesRegex(ValueError, "same environment", evotab.train, lambda: one, **lanes)
        run = evotab.train(Lottery, vectorization_mode="async", **lanes)
        self.assertGreater(run.history["population_std"][0], 0)
        self.assertEqual(multiprocessing.active_children(), [])
        self.assertEqual(run.resume(2).iterations, 2)

    def test_an_episodes_luck_is_the_same_in_any_lane_and_process(self):
        ways = [{"threads": 1}, {"threads": 2}, {"threads": 3, "num_envs": 1}]
        runs = [evotab.train(Gusts, **SHORT, **way, vectorization_mode="async") for way in ways]
        runs.append(evotab.train(Gusts, **SHORT, vectorization_mode="sync"))
        self.assertEqual(len({(run.fingerprint, run.mean_return) for run in runs}), 1)

    def test_a_sequence_from_a_fixed_seed_is_numpys_own(self):
        class Fixed(Shift):
            def reset(self, seed=None, options=None):
                np.random.seed(5)
                return super().reset()

            def step(self, action):
                self.count += 1
                return np.ones(1), np.random.randn(), self.count == 5, False, {}

        run = evotab.train(Fixed, **SHORT)
        self.assertAlmostEqual(run.mean_return, np.random.RandomState(5).randn(5).sum(), places=5)

    def test_behaviour_gives_the_axes_of_the_map(self):
        class Hidden(Shift):
            def step(self, action):
                self.last = action[0]
                return np.ones(1), 0.0, True, False, {}

            def behaviour(self):
                return {"push": (self.last, -1, 1), "pull": (-self.last, -1, 1)}

        run = evotab.train(
            lambda: gym.wrappers.TimeLimit(Hidden(), 5),
            algo="map-elites",
            cells=4,
            sigma=1,
            **SHORT,
        )
        self.assertEqual(run.history["coverage"][-1], 4 / 16)

    def test_a_large_observation_has_a_default(self):
        class Wide(Shift):
            observation_space = spaces.Box(-1, 1, (1200,))

            def reset(self, seed=None, options=None):
                return np.ones(1200), {}

            def step(self, action):
                return np.ones(1200), action[0], True, False, {}

        self.assertEqual(evotab.train(Wide, **SHORT).iterations, SHORT["iterations"])

    def test_a_run_that_is_killed_goes_on_from_its_checkpoint_to_the_same_end(self):
        file = Path(self.enterContext(TemporaryDirectory())) / "run.evotab"
        save = evotab.Run.save

        def save_and_die(run, path):
            save(run, path)
            if evotab.load(path, Gusts, threads=1).iterations >= 2:
                os.kill(os.getpid(), signal.SIGKILL)

        def doomed(settings):
            with patch("evotab._run.CHECKPOINT_SECONDS", 0):
                evotab.Run.save = save_and_die
                evotab.train(Gusts, checkpoint=file, **settings)

        for more in [{"population": 200}, {"algo": "ppo", "n_steps": 1500, "n_epochs": 1}]:
            settings = {"slow": True, "iterations": 8, "test": 9, "validation": 2, **more}
            file.unlink(missing_ok=True)
            child = multiprocessing.get_context("fork").Process(target=doomed, args=[settings])
            child.start()
            child.join()
            self.assertEqual(child.exitcode, -signal.SIGKILL)
            whole, stopped = evotab.train(Gusts, **settings), evotab.load(file, Gusts)
            self.assertLess(stopped.iterations, 8)
            for run in (stopped.resume(), evotab.train(Gusts, checkpoint=file, **settings)):
                self.assertEqual((run.fingerprint, run.verdict), (whole.fingerprint, whole.verdict))
        self.assertRaisesRegex(ValueError, r"evotab.load\(path, task\)", evotab.load, file)
        self.assertRaisesRegex(ValueError, "another environment", evotab.load, file, Lottery)
        with self.assertRaisesRegex(ValueError, "differs in seed"):
            evotab.train(Gusts, checkpoint=file, seed=9, **settings)

    def test_methods_are_compared(self):
        settings = {"slow": True, "seeds": 3, "budget": 900, "test": 4, "validation": 2}
        study = evotab.compare(
            Gusts, "es", "cma-es", checkpoints=2, vectorization_mode="async", **settings
        )
        alone = evotab.compare(Gusts, "es", "cma-es", checkpoints=2, threads=1, **settings)
        self.assertEqual(len(study.tables["checkpoints"]["score"]), 12)
        self.assertEqual((study.link, study.fingerprint), (None, alone.fingerprint))
        usual = evotab.compare(Gusts, "es", "ars", seeds=1, checkpoints=1, **SHORT)
        self.assertEqual(usual.tables["checkpoints"]["iteration"][0], SHORT["iterations"])
        self.assertNotIn("evotab verify", study.files["report.md"])
        self.assertEqual(multiprocessing.active_children(), [])

    def test_an_environment_may_lean_on_a_thread_or_an_open_file(self):
        folder = Path(self.enterContext(TemporaryDirectory()))
        np.savez(folder / "ends.npz", last=np.full(999, 3))
        pool, data = (
            self.enterContext(ThreadPoolExecutor(1)),
            self.enterContext(np.load(folder / "ends.npz")),
        )
        for last in (lambda: pool.submit(int, 3).result(), lambda: data["last"][0]):
            run = evotab.train(
                lambda last=last: Shift(lambda count, _: count == last()), threads=2, **SHORT
            )
            self.assertEqual(run.mean_return, 3)

    def test_a_checkpoint_of_another_task_of_the_same_class_is_refused(self):
        file = Path(self.enterContext(TemporaryDirectory())) / "run.evotab"
        evotab.train(Shift(lambda count, _: count == 3), checkpoint=file, **SHORT)
        with self.assertRaisesRegex(ValueError, "another environment"):
            evotab.train(Shift(lambda count, _: count == 4), checkpoint=file, **SHORT)

    def test_what_goes_wrong_in_a_worker_is_raised_with_its_place(self):
        parent = os.getpid()

        def failing(failure):
            env = Shift(terminated=lambda *_: os.getpid() == parent or failure())
            evotab.train(env, vectorization_mode="async", **SHORT)

        with self.assertRaises(ZeroDivisionError) as caught:
            failing(lambda: 1 / 0)
        self.assertIn("in step", str(caught.exception.__cause__))
        self.assertRaisesRegex(RuntimeError, "exit code 3", failing, lambda: os._exit(3))
        self.assertEqual(multiprocessing.active_children(), [])


if __name__ == "__main__":
    unittest.main()
