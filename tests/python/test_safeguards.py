"""The package leaks nothing, loses nothing, and ignores nothing that it is told."""

import base64
import multiprocessing
import re
import resource
import shutil
import signal
import unittest
import warnings
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import evotab
import gymnasium as gym
import numpy as np

ROOT = Path(__file__).parents[2]
BRIEF = {"algo": "es", "iterations": 2, "population": 4, "episodes": 1, "test": 2, "validation": 2}
# Like a value from the environment, it is in no source.
SECRET = "terces"[::-1] + "7"
CONFIG = {"gain": 0.125, "upload": {"token": SECRET}, "limits": {"steps": 5, "key": SECRET}}


class Seeded(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Box(-1, 1, (1,))
        self.observation_space = gym.spaces.Box(-9, 9, (1,))
        generator = np.random.default_rng(3)
        self.prices = generator.normal(size=5)[generator.permutation(5)]

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.t = 0
        return self.np_random.uniform(-1, 1, 1), {}

    def step(self, action):
        self.t += 1
        return np.zeros(1), self.prices[self.t - 1] + action[0], False, self.t >= 5, {}


class Private(gym.Env):
    def __init__(self, password=None, pull=1.0):
        self.action_space = gym.spaces.Box(-1, 1, (1,))
        self.observation_space = gym.spaces.Box(-9, 9, (1,))
        self.password, self.pull = password, pull

    def reset(self, seed=None, options=None):
        self.place, self.count = 1.0, 0
        return np.array([self.place]), {}

    def step(self, action):
        self.place += CONFIG["gain"] * self.pull * action[0]
        self.count += 1
        is_over = self.count >= CONFIG["limits"]["steps"]
        return np.array([self.place]), -abs(self.place), False, is_over, {}

    def close(self):
        print(SECRET, self.password, CONFIG["upload"])


class Counting(Private):
    def __init__(self):
        super().__init__()
        self.episodes = 0

    def reset(self, seed=None, options=None):
        self.episodes += 1
        self.place, self.count = float(self.episodes), 0
        return np.array([self.place]), {}

    def close(self):
        pass


def unpacked(data):
    """The bytes, and every source that is packed in them."""
    words = re.findall(rb"source=([a-v0-9]+)", data)
    packed = (base64.b32hexdecode(it.upper() + b"=" * (-len(it) % 8)) for it in words)
    return b"".join([data, *(zlib.decompress(it, -15) for it in packed)])


def threads():
    return len(list(Path("/proc/self/task").iterdir()))


class Safeguards(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", evotab.EvotabWarning)
        self.folder = Path(self.enterContext(TemporaryDirectory()))

    def test_a_value_that_training_does_not_reach_is_in_no_link_and_no_file(self):
        arguments = {"password": SECRET, "pull": 2.0}
        gym.register("Private-v0", entry_point=Private, kwargs=arguments)
        self.addCleanup(gym.registry.pop, "Private-v0")
        run = evotab.train(Private, env_kwargs=arguments, **BRIEF)
        run.save(self.folder / "run.evotab")
        study = evotab.compare(Private, "es", "ars", seeds=2, budget=20, test=1, validation=1)
        for data in [run.link.encode(), (self.folder / "run.evotab").read_bytes()]:
            self.assertIn(b"0.125", unpacked(data))
            self.assertNotIn(SECRET.encode(), unpacked(data))
        exports = [run.policy.export(it) for it in ["json", "npy", "onnx", "py", "h"]]
        for data in [*exports, study.link.encode(), *map(str.encode, study.files.values())]:
            self.assertNotIn(SECRET.encode(), unpacked(data))
        self.assertIn("agrees", run.check)
        self.assertTrue(evotab.train(run.link).verified)

    def test_a_failed_save_leaves_the_earlier_file(self):
        run, path = evotab.train("CartPole", **BRIEF), self.folder / "run.evotab"
        run.save(path)
        earlier, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
        self.addCleanup(
            signal.signal, signal.SIGXFSZ, signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        )
        run.resume(3)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
        try:
            self.assertRaisesRegex(OSError, "run.evotab", run.save, path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        self.assertEqual((path.read_bytes(), list(self.folder.iterdir())), (earlier, [path]))

    def test_saving_replaces_a_users_file_only_with_force(self):
        run = evotab.train("CartPole", **BRIEF)
        study = evotab.compare("CartPole", "es", "ars", seeds=2, budget=1, test=1, horizon=3)
        for save, given, path in [
            (run.save, self.folder / "notes", self.folder / "notes"),
            (run.policy.save, self.folder / "heater.py", self.folder / "heater.py"),
            (study.save, self.folder, self.folder / "report.md"),
        ]:
            path.write_text("# Mine")
            self.assertRaisesRegex(FileExistsError, "force=True", save, given)
            self.assertEqual(path.read_text(), "# Mine")
            save(given, force=True)
            self.assertNotEqual(path.read_bytes(), b"# Mine")
            save(given)

    @unittest.skipUnless(Path("/proc/self/task").is_dir(), "it counts threads as Linux lists them")
    def test_finished_runs_keep_no_threads(self):
        before = threads()
        runs = [evotab.train("CartPole", threads=4, seed=seed, **BRIEF) for seed in range(5)]
        # Linux lists a thread for a moment after it was joined.
        self.assertLessEqual(threads(), before + 4, runs)

    def test_a_forked_process_goes_on_with_a_run_whose_threads_it_lacks(self):
        run = evotab.train("Pendulum", threads=2, **BRIEF)
        # A run that an exception has stopped still has its threads.
        run._native.set_iterations(10_000)
        run._native.advance(None)
        further = run._native.advance(None)["iteration"] + 2
        child = multiprocessing.get_context("fork").Process(target=run.resume, args=[further])
        child.start()
        self.addCleanup(child.kill)
        child.join(120)
        self.assertEqual(child.exitcode, 0)

    def test_what_would_have_no_effect_is_refused(self):
        for words, task, settings in [
            ("Use iterations", "CartPole", {"budget": 20_000}),
            ("reward_threshold", "env=CartPole&target=100", {}),
            ("Use iterations", Private, {"budget": 20_000}),
            ("already made", Private(), {"env_kwargs": {"pull": 2.0}}),
            ("wrapper class", Private(), {"base": "CartPole-v1"}),
            ("no effect on a built-in", "CartPole", {"reward_threshold": 100}),
        ]:
            self.assertRaisesRegex(ValueError, words, evotab.train, task, **settings)
        self.assertRaisesRegex(ValueError, "threshold", evotab.compare, "CartPole", "es", target=9)

    def test_a_class_with_several_registrations_is_trained_by_its_id(self):
        for steps in (2, 3):
            gym.register(f"Private-v{steps}", entry_point=Private, max_episode_steps=steps)
            self.addCleanup(gym.registry.pop, f"Private-v{steps}")
        self.assertRaisesRegex(ValueError, "Private-v2, Private-v3", evotab.train, Private)
        self.assertIn("&horizon=2&", evotab.train("Private-v2", **BRIEF).link)

    def test_state_between_episodes_takes_the_slow_path_unless_each_has_a_new_object(self):
        with self.assertWarnsRegex(evotab.SlowPathWarning, "episodes"):
            self.assertIsNone(evotab.train(Counting, **BRIEF).link)
        self.assertIn("agrees", evotab.train(Counting, new_object=True, **BRIEF).check)

    def test_data_from_a_fixed_seed_is_checked_against_numpys_own(self):
        self.assertIn("agrees", evotab.train(Seeded, **BRIEF).check)

    def test_a_path_may_hold_any_character(self):
        folder = self.folder / "env=a&lr=0.1#2?"
        folder.mkdir()
        for original, base in [
            ("crates/physics/src/mjcf/models/hopper.xml", "Hopper-v5"),
            ("crates/compiler/src/templates/ball_beam.py", None),
        ]:
            path, settings = shutil.copy(ROOT / original, folder), BRIEF | {"base": base}
            link = evotab.train(ROOT / original, **settings).link
            for given in (str(path), Path(path)):
                self.assertEqual(evotab.train(given, **settings).link, link)
        self.assertRaisesRegex(ValueError, "x=1.py", evotab.train, self.folder / "x=1.py")


if __name__ == "__main__":
    unittest.main()
