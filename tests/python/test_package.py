"""The installed wheel, as its users call it."""

import base64
import dataclasses
import gzip
import io
import json
import os
import pickle
import random
import re
import signal
import subprocess
import sys
import threading
import traceback
import unittest
import urllib.request
import warnings
from contextlib import chdir, redirect_stdout
from math import sin
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import Mock, patch

import evotab
import gymnasium as gym
import nbclient
import nbformat
import numpy as np
import pandas as pd
from evotab import _native
from gymnasium import spaces

ROOT = Path(__file__).parents[2]
BRIEF = {"iterations": 3, "population": 8, "test": 4, "validation": 2}
WEIGHTS = np.array([1.0, 0.5])
NOISE = np.random.default_rng(0)


@dataclasses.dataclass
class Physics:
    drag: float = 0.1


PHYSICS = Physics(drag=0.2)


def cost(state):
    return float(WEIGHTS @ state**2)


class Slide(gym.Env):
    def __init__(self, push=1.0):
        self.push = push
        self.action_space = spaces.Box(-1, 1, (1,))
        self.observation_space = spaces.Box(-9, 9, (2,))

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.state, self.count = self.np_random.uniform(-1, 1, 2), 0
        return self.state.copy(), {}

    def gust(self):
        return 0.0

    def step(self, action):
        place, speed = self.state
        speed += 0.1 * (self.push * action[0] - PHYSICS.drag * speed - sin(place) + self.gust())
        self.state, self.count = np.array([place + 0.1 * speed, speed]), self.count + 1
        return self.state.copy(), -cost(self.state), False, self.count >= 20, {}


class Gusty(Slide):
    def gust(self):
        gust = NOISE.normal() + random.random() + np.random.randint(3)
        return gust + self.np_random.choice([1, 2]) if self.state[0] > 0 else gust


class Choices(gym.Env):
    action_space = spaces.MultiDiscrete([2, 3], start=[0, 5])
    observation_space = spaces.Dict(cell=spaces.Discrete(3), at=spaces.Box(-1, 1, (2, 2)))

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        return self.draw_next(), {}

    def draw_next(self):
        self.cell = self.np_random.integers(3)
        return {"cell": self.cell, "at": self.np_random.uniform(-1, 1, (2, 2))}

    def step(self, action):
        reward = float(action[1] == 5 + self.cell)
        return self.draw_next(), reward, False, False, {}


class Calm(gym.Wrapper):
    def step(self, action):
        observation, reward, *rest = self.env.step(action)
        return observation, reward - abs(observation[1]), *rest


class Opaque(Slide):
    def gust(self):
        return json.loads("0.0")


class Broken(Opaque):
    def gust(self):
        return super().gust() / (self.count < 7)


def command(*words):
    program = Path(sys.executable).with_name("evotab")
    return subprocess.run([program, *words], capture_output=True, text=True, check=False)


class Package(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", evotab.EvotabWarning)
        self.folder = Path(self.enterContext(TemporaryDirectory()))

    def test_the_golden_links_of_the_tab_are_verified(self):
        for link in (ROOT / "tests/fixtures/golden_links.txt").read_text().split()[:3]:
            run = evotab.train(link)
            self.assertEqual((run.link, run.verified), (link, True))

    def test_keywords_a_spec_and_the_command_give_one_run(self):
        spec = "algo=dvd&lambda=0.3&hidden=4x4&policy=mlp&filter=off&lr-decay=1e-05&seed=2"
        keywords = {"lambda_": 0.3, "hidden": (4, 4), "filter": False, "lr_decay": 1e-5}
        run = evotab.train("pendulum", algo="dvd", policy="mlp", seed=2, **keywords, **BRIEF)
        self.assertEqual(evotab.train("Pendulum-v1", spec, threads=1, **BRIEF).link, run.link)
        self.assertEqual(command("verify", run.link).returncode, 0)
        self.assertEqual(command("train", "env=Nothing").returncode, 2)
        as_module = subprocess.check_output(
            [sys.executable, "-m", "evotab", "--version"], text=True
        )
        self.assertRegex(as_module, r"^evotab \d")
        self.assertEqual(list(pd.DataFrame(run.history).iteration), [1, 2, 3])

    def test_bad_input_names_its_cause(self):
        for error, words, task, settings in [
            (ValueError, "Did you mean sigma", "CartPole", {"sigmma": 1}),
            (ValueError, "CartPole-v1", "CartPol", {}),
            (ValueError, "none.xml", "none.xml", {}),
            (ValueError, "has one of &", "CartPole", {"algo": "es&seed=2"}),
            (ValueError, "threads must be", "CartPole", {"threads": 0}),
            (ValueError, "needs a base", Calm, {}),
            (TypeError, "A task is", 3, {}),
        ]:
            self.assertRaisesRegex(error, words, evotab.train, task, **settings)

    def test_a_robots_file_trains_and_the_run_is_saved_loaded_and_resumed(self):
        model = ROOT / "crates/physics/src/mjcf/models/hopper.xml"
        run = evotab.train(model, base="Hopper-v5", **BRIEF)
        run.save(self.folder / "run.evotab")
        longer = evotab.train(model, base="Hopper-v5", **{**BRIEF, "iterations": 5})
        self.assertEqual(evotab.load(self.folder).resume(5).link, longer.link)
        run.policy.save(self.folder / "policy.json")
        for policy in [
            evotab.load(self.folder / "policy.json"),
            pickle.loads(pickle.dumps(run.policy)),
        ]:
            np.testing.assert_array_equal(
                policy.predict(np.ones(11))[0], run.policy.predict([1] * 11)[0]
            )

    def test_predict_takes_one_observation_or_a_batch(self):
        for task, env in [
            ("CartPole", gym.make("CartPole-v1")),
            (Slide, Slide()),
            (Choices, Choices()),
        ]:
            policy = evotab.train(task, horizon=10, **BRIEF).policy
            self.assertIn(policy.predict(env.reset(seed=0)[0])[0], env.action_space)
            for count in (1, 4):
                batch = gym.vector.utils.batch_space(env.observation_space, count).sample()
                actions, state = policy.predict(batch, state=None, episode_start=np.ones(count))
                self.assertIn(actions, gym.vector.utils.batch_space(env.action_space, count))
                self.assertIsNone(state)
        self.assertRaisesRegex(ValueError, "takes 7", policy.predict, {"cell": 0, "at": [1]})

    def test_a_class_is_compiled_with_what_it_uses_and_agrees_with_cpython(self):
        for task, options in [
            (Gusty, {"env_kwargs": {"push": 2.5}}),
            *(
                (Calm, {"base": base})
                for base in [
                    "Pendulum-v1",
                    "CartPole-v1",
                    "Acrobot-v1",
                    "MountainCar-v0",
                    "Hopper-v5",
                ]
            ),
        ]:
            with self.subTest(task=task, **options):
                run = evotab.train(task, algo="es", **options, **BRIEF)
                self.assertRegex(run.check, r"agrees with CPython on all \d\d+ steps")
                self.assertTrue(evotab.train(run.link).verified)

    def test_the_slow_path_says_so_and_takes_every_kind_of_method(self):
        for algo in ["es", "cma-es", "ga", "dvd", "nsra-es", "ns-ga", "map-elites", "cma-mae"]:
            with self.assertWarnsRegex(evotab.SlowPathWarning, "no link.*`.*json"):
                run = evotab.train(Opaque, algo=algo, horizon=20, **{**BRIEF, "population": 12})
            self.assertIsNone(run.link)
            self.assertEqual(len(json.loads(run.policy.export("json"))["observation"]), 2)
            self.assertRegex(run.verdict, "a random policy averages -")
        self.assertRaisesRegex(ValueError, "no link", run.open)
        evotab.train(Slide, algo="ppo", slow=True, iterations=1, n_steps=64, test=2, horizon=20)

    def test_the_slow_path_learns_and_its_vector_changes_nothing(self):
        settings = {"slow": True, "seed": 1, "horizon": 10, "iterations": 12, "test": 20}
        run = evotab.train(Choices, **settings)
        self.assertGreater(run.mean_return, 8)
        other = evotab.train(Choices(), num_envs=3, vectorization_mode="async", **settings)
        self.assertEqual(other.fingerprint, run.fingerprint)
        observation, _ = Choices().reset(seed=0)
        self.assertEqual(run.policy.predict(observation)[0][1], 5 + observation["cell"])

    def test_an_exception_in_step_comes_with_its_traceback(self):
        try:
            evotab.train(Broken, slow=True, **BRIEF)
        except ZeroDivisionError as error:
            names = [frame.name for frame in traceback.extract_tb(error.__traceback__)]
        self.assertEqual(names[-2:], ["step", "gust"])

    def test_other_threads_run_meanwhile_and_ctrl_c_keeps_the_run(self):
        settings = {"population": 8, "test": 2, "validation": 2}
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        with self.assertWarnsRegex(evotab.EvotabWarning, "Interrupted"):
            run = evotab.train("Pendulum", iterations=10_000_000, **settings)
        self.assertTrue(run.interrupted)
        further = run.iterations + 2
        whole = evotab.train("Pendulum", iterations=further, **settings)
        self.assertEqual(run.resume(further).link, whole.link)

    def test_a_comparison_is_the_commands(self):
        arms = ["es", {"algo": "ars", "sigma": 0.2, "label": "Mine & co"}]
        found = evotab.compare(Slide, *arms, seeds=3, budget=4000, test=4, title="A test")
        self.assertEqual(set(pd.DataFrame(found.tables["checkpoints"]).label), {"es", "Mine & co"})
        self.assertIn("# A test", found.files["report.md"])
        self.assertEqual(command("verify", found.link).returncode, 0)
        self.assertTrue(evotab.compare(found.link, title="Another").verified)

    def test_a_studys_tables_keep_text_as_text_and_numbers_as_numbers(self):
        arms = [{"sigma": 0.1, "label": "=1"}, {"sigma": 0.2, "label": "2"}]
        found = evotab.compare("CartPole", *arms, algo="es", seeds=2, budget=100, test=2)
        table = found.tables["checkpoints"]
        self.assertEqual((set(table["label"]), set(table["sigma"])), ({"=1", "2"}, {0.1, 0.2}))
        self.assertEqual(table["seed"].dtype, np.int64)

    def test_a_files_path_may_hold_what_a_spec_cannot(self):
        path = self.folder / "a&b=c #1?.xml"
        path.write_bytes((ROOT / "crates/physics/src/mjcf/models/hopper.xml").read_bytes())
        with self.assertWarnsRegex(evotab.EvotabWarning, "reward of HalfCheetah-v5"):
            self.assertIn("&model=", evotab.train(path, horizon=5, **BRIEF).link)

    def test_an_optimizer_finds_a_maximum(self):
        optimizer = evotab.Optimizer(np.zeros(3), algo="cma-es", sigma=0.5, seed=1)
        while not optimizer.converged:
            optimizer.tell(-np.sum((optimizer.ask() - [1, 2, 3]) ** 2, axis=1))
        np.testing.assert_allclose(optimizer.best, [1, 2, 3], atol=1e-3)
        self.assertRaisesRegex(ValueError, "needs an ask", optimizer.tell, [1])

    def test_the_page_is_served_with_the_headers_for_threads(self):
        address = evotab.train("CartPole", **BRIEF).open(browser=False)
        self.assertRegex(address, r"^http://127.0.0.1:\d+/#v=\d&.*&weights=")
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
            self.assertEqual(page.headers["Cross-Origin-Embedder-Policy"], "require-corp")
            self.assertIn(b'id="stage"', page.read())

    def test_a_remote_notebook_gets_the_page_as_a_file(self):
        run, colab = evotab.train("CartPole", **BRIEF), Mock()
        modules = {"google.colab": colab, "google.colab.files": colab.files}
        with chdir(self.folder), patch.dict(sys.modules, modules), redirect_stdout(io.StringIO()):
            path = Path(run.open())
        colab.files.download.assert_called_once_with(path.name)
        held = json.loads(re.search(r'id="evotab-export">(.*?)</script>', path.read_text())[1])
        self.assertRegex(held["link"], rf"weights=.*{run.fingerprint}|{run.fingerprint}.*weights=")
        wanted = re.findall(
            r'^  "(.+)",$', (ROOT / "www/standalone/export.js").read_text(), re.MULTILINE
        )
        self.assertCountEqual(held["files"], wanted)
        self.assertEqual(gzip.decompress(base64.b64decode(held["files"][wanted[-1]]))[:4], b"\0asm")
        self.assertTrue(_native.may_replace(path, path.read_bytes()))

    def test_the_notebook_goes_from_a_class_to_a_plot_and_a_link(self):
        notebook = nbformat.read(ROOT / "examples/notebook.ipynb", 4)
        nbclient.NotebookClient(notebook, resources={"metadata": {"path": self.folder}}).execute()
        outputs = [it for cell in notebook.cells for it in cell.get("outputs", [])]
        shown = [it.get("data", {}) for it in outputs]
        self.assertRegex(
            "".join(it.get("text/html", "") for it in shown), "(?s)<b>Solved.*<svg.*agrees"
        )
        self.assertEqual(sum("image/png" in it for it in shown), 2)
        self.assertEqual(command("verify", outputs[-1].text.strip()).returncode, 0)


if __name__ == "__main__":
    unittest.main()
