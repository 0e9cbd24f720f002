"""A file that the user names is trained even if the compiler refuses it, and a link's never is run."""

import io
import json
import runpy
import subprocess
import sys
import unittest
import warnings
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import evotab
import numpy as np
from evotab._command import train_in_cpython

BRIEF = "algo=es&iterations=2&population=4&episodes=1&test=4&validation=2"
# The compiler lacks `zlib`, so it refuses any file whose `pay` goes through one of these.
MADE, STEPPED = "self.one", "zlib.adler32(b'')"
TASK = """
import zlib
import gymnasium as gym
import numpy as np
{start}

class Pays(gym.Env):
    action_space = gym.spaces.Box(-1, 1, (1,))
    observation_space = gym.spaces.Box(-99, 99, (1,))

    def __init__(self{parameters}):
        self.one, self.value = zlib.adler32(b''), {value}

    def reset(self, seed=None, options=None):
        self.t = 0
        return np.zeros(1), {{}}

    def step(self, action):
        self.t += 1
        return np.array([self.t]), {one} * self.value, False, self.t >= 10, {{}}
{end}
"""


def source(value="3", one=MADE, parameters="", start="", end=""):
    return TASK.format(value=value, one=one, parameters=parameters, start=start, end=end)


def command(*words):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as errors:
        return train_in_cpython(list(words)), out.getvalue(), errors.getvalue()


def program(*words):
    words = [sys.executable, "-m", "evotab", *words]
    return subprocess.run(words, capture_output=True, text=True, check=False)


class Files(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", evotab.EvotabWarning)
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        self.enterContext(chdir(self.folder))
        self.enterContext(patch.object(sys, "path", list(sys.path)))

    def test_the_command_trains_a_refused_file_into_a_folder_that_exports(self):
        Path("task.py").write_text(source(one=STEPPED, start="print('hello')"))
        done = program("train", f"env=task.py&{BRIEF}&precision=single", "--out", "out", "--json")
        self.assertEqual((done.returncode, json.loads(done.stdout)["return"]), (0, 30), done.stderr)
        self.assertRegex(done.stderr, r"warning: This is the slow path.*--slow.*zlib\.adler32")
        names = {"run.evotab", "policy.json", "policy.onnx", "history.csv", "curve.svg"}
        self.assertEqual({it.name for it in Path("out").iterdir()}, names)
        self.assertEqual(program("export", "out", "--out", "policy.py").stderr, "")
        wanted = evotab.load("out/policy.json").predict(np.ones(1))[0]
        np.testing.assert_allclose(runpy.run_path("policy.py")["act"]([1]), wanted, atol=1e-5)

    def test_a_folder_goes_on_with_its_run_and_keeps_other_work(self):
        Path("task.py").write_text(source())
        spec, longer = (f"env=task.py&{BRIEF}".replace("ions=2", f"ions={it}") for it in (2, 3))
        self.assertEqual(command(spec, "--out", "out")[0], 0)
        resumed, whole = command(longer, "--out", "out", "--json"), command(longer, "--json")
        self.assertEqual(json.loads(resumed[1])["link"], json.loads(whole[1])["link"])
        self.assertTrue(json.loads(whole[1])["confirmed"])
        for other, words in [("seed=2", "holds another run's files"), ("sigmma=1", "mean sigma")]:
            status, _, said = command(
                f"{spec}&{other}", "--out", "out", *["--force"] * ("mm" in other)
            )
            self.assertEqual((status, words in said), (2, True), said)
        self.assertEqual(evotab.load("out").iterations, 3)
        Path("out/history.csv").write_text("mine")
        self.assertIn("history.csv exists", command(spec, "--out", "out")[2])
        self.assertEqual(command(f"{spec}&seed=2", "--out", "out", "--force")[0], 0)

    def test_arguments_may_be_words_literals_and_tables(self):
        Path("prices.csv").write_text("hour;price\n0;1,5\n1;2,5\n")
        np.save("gains.npy", [4.0, 7.0])
        parameters = ", df, gains, config, plan, flag=False, sizes=[1], mode='Easy', path='a', no=1"
        value = "float(df.price.sum() + gains[1] + config['A'] + (plan[0][1] == 'b') + flag"
        value += " + sizes.pop() + (mode == 'Hard') + (path == 'prices.csv') + (no is None))"
        Path("task.py").write_text(source(value, parameters=parameters))
        settings = 'arg-df=prices.csv&arg-gains=gains.npy&arg-config={"A": 20}&arg-plan=[["a","b"]]'
        settings += "&arg-flag=on&arg-sizes=1x100&arg-mode=hard&arg-path=prices.csv&arg-no=none"
        spec = f"env=task.py&{BRIEF}&{settings}"
        self.assertEqual(evotab.train(spec, slow=True).mean_return, 10 * (4 + 7 + 20 + 100 + 5))
        made = spec.replace("gains.npy", "np.arange(7, 9)")
        self.assertEqual(evotab.train(made, slow=True).mean_return, 10 * (4 + 8 + 20 + 100 + 5))
        for good, bad, words in [
            ("gains.npy", "Lost(2)", "Cannot work out Lost"),
            ("df=prices", "df=lost", "Cannot read the table lost.csv"),
            ('"A": 20}', '"A": 20', "no Python literal"),
            ("arg-no", "arg-yes", "yes is neither an argument"),
            ("arg-gains=gains.npy", "", "gains has no default"),
        ]:
            self.assertRaisesRegex(ValueError, words, evotab.train, spec.replace(good, bad))

    def test_a_module_of_a_package_is_imported_with_its_neighbours_and_its_registration(self):
        Path("thesis/envs").mkdir(parents=True)
        entry = "'thesis.envs.task:Pays', max_episode_steps=4, kwargs={'gain': 2}"
        Path("thesis/__init__.py").write_text(
            f"import gymnasium\ngymnasium.register('Own-v0', {entry})"
        )
        Path("thesis/envs/__init__.py").touch()
        Path("thesis/rates.py").write_text("RATE = 5")
        start, end = "from ..rates import RATE", "class Other(Pays):\n    pass"
        Path("thesis/envs/task.py").write_text(source("RATE * gain", MADE, ", gain=1", start, end))
        self.addCleanup(lambda: sys.modules["gymnasium"].registry.pop("Own-v0"))
        self.assertEqual(evotab.train("thesis/envs/task.py", BRIEF).real_return, 40)
        self.assertEqual(evotab.train("thesis/envs/task.py", BRIEF, class_="other").real_return, 50)
        arms = [{"arg_gain": gain} for gain in (1, 3)]
        study = evotab.compare(
            "thesis/envs/task.py", *arms, seeds=1, budget=1, test=2, validation=2
        )
        self.assertEqual([it["median"]["value"] for it in study.arms], [20, 60])

    def test_an_edit_counts_and_a_notebook_runs_only_as_far_as_its_environment(self):
        for value in (1, 2):
            Path("random.py").write_text(source(value))
            self.assertEqual(evotab.train("random.py", BRIEF).real_return, 10 * value)
        texts = ["!pip install gymnasium\nRATE = 6", source("RATE"), "raise SystemExit"]
        cells = [{"cell_type": "code", "source": it.splitlines(True)} for it in texts]
        Path("task.ipynb").write_text(json.dumps({"cells": cells}))
        self.assertEqual(evotab.train("task.ipynb", BRIEF).mean_return, 60)

    def test_what_cpython_cannot_train_either_is_refused_with_its_cause(self):
        for text, words in [
            (source(start="import lost"), "cannot import task.py at line 5. ModuleNotFoundError"),
            ("x = 1", "no class with a reset and a step"),
            (source(end="class A(Pays): pass\nclass B(Pays): pass"), "Choose one of class=Pays"),
        ]:
            Path("task.py").write_text(text)
            status, _, said = command("env=task.py")
            self.assertEqual((status, words in said), (2, True), said)

    def test_only_a_typed_path_is_ever_run_and_only_if_the_compiler_refuses_it(self):
        marking = "\nif __name__ != '__main__':\n    open('ran', 'w').close()"
        Path("refused.py").write_text(source(end=marking))
        for link in (
            "v=1&env=refused.py",
            "env=refused.py&fp=0",
            "http://localhost/#&env=refused.py",
        ):
            self.assertRaises(ValueError, evotab.train, link)
        plain = source(one="1").replace("zlib.adler32(b'')", "1")
        Path("plain.py").write_text(plain.replace("import zlib", "import lost"))
        run = evotab.train("plain.py", BRIEF)
        run.save("run.evotab")
        self.assertEqual(evotab.train(run.link).fingerprint, evotab.load("run.evotab").fingerprint)
        self.assertRaisesRegex(ValueError, "mean sigma", evotab.train, "plain.py", sigmma=1)
        self.assertFalse(Path("ran").exists())

    def test_a_command_that_needs_no_cpython_does_not_import_numpy(self):
        Path("plain.py").write_text(source(one="1").replace("zlib.adler32(b'')", "1"))
        words = [
            sys.executable,
            "-X",
            "importtime",
            "-m",
            "evotab",
            "train",
            f"env=plain.py&{BRIEF}",
        ]
        done = subprocess.run(words, capture_output=True, text=True, check=True)
        self.assertIn("&source=", done.stdout)
        self.assertNotIn("numpy", done.stderr)
