"""A project is trained as CPython has built it, and CPython has the last word on the result."""

import base64
import collections
import enum
import functools
import multiprocessing
import pickle
import random
import re
import subprocess
import sys
import threading
import typing
import unittest
import warnings
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import evotab
import gymnasium as gym
import numpy as np
import pandas as pd
from battery import config
from battery.env import make_env, write_prices
from evotab import _compiled
from gymnasium import spaces, wrappers

BRIEF = {"algo": "es", "iterations": 2, "population": 4, "episodes": 1, "test": 4, "validation": 2}


class Pays(gym.Env):
    """Each of its 10 steps pays what `pay` gives."""

    action_space = spaces.Box(-1, 1, (1,))
    observation_space = spaces.Box(-99, 99, (1,))

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.t = 0
        return np.zeros(1), {}

    def step(self, action):
        self.t += 1
        return np.array([self.t]), self.pay(), False, self.t >= 10, {}


def paying(pay, **attributes):
    env = type("Own", (Pays,), {"pay": pay})()
    vars(env).update(attributes)
    return env


class Settings:
    bonus = 1


SETTINGS = Settings()
SETTINGS.bonus = 100
WALLS = set()
for place in range(3):
    WALLS.add((place, 2 * place))


class Changed(Pays):
    LIMIT = 1

    def pay(self):
        return SETTINGS.bonus + self.LIMIT + ((self.t, 4) in WALLS)


Changed.LIMIT = 1000


class Walled(Pays):
    def __init__(self, walls=(), name="Ab"):
        self.walls, self.name = walls, name

    def pay(self):
        return self.walls[1][0] + (self.name == "aB")


class Mode(enum.Enum):
    EASY = 1
    HARD = 5


class Point(typing.NamedTuple):
    x: float
    y: float = 2.0

    def total(self):
        return self.x + self.y


class Counter:
    __slots__ = ("__count",)

    def __init__(self):
        self.__count = 7

    @property
    def count(self):
        return self.__count


def doubled(function):
    @functools.wraps(function)
    def wrapper(*given):
        return 2 * function(*given)

    return wrapper


class Decorated(Changed):
    @doubled
    def pay(self):
        return super().pay()


class Climb(gym.Env):
    """Only a good policy reaches the top, and only after 40 steps."""

    action_space = spaces.Box(-1, 1, (1,))
    observation_space = spaces.Box(-99, 99, (1,))

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.height, self.t = self.np_random.uniform(0, 1), 0
        return np.array([self.height]), {}

    def step(self, action):
        self.height, self.t = self.height + action[0], self.t + 1
        reward = action[0] + (self.height - 40) / 4 if self.height > 40 else action[0]
        return np.array([self.height]), reward, False, self.t >= 60, {}


def source_in(data):
    word = re.search(rb"source=([a-v0-9]+)", data)[1]
    return zlib.decompress(base64.b32hexdecode(word.upper() + b"=" * (-len(word) % 8)), -15)


def trained(task):
    return evotab.train(task, **BRIEF)


class Projects(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", evotab.EvotabWarning)
        self.folder = Path(self.enterContext(TemporaryDirectory()))

    def assert_compiled(self, task, wanted, **settings):
        run = evotab.train(task, **BRIEF, **settings)
        self.assertIsNotNone(run.link)
        self.assertAlmostEqual(run.mean_return, wanted, places=2)
        self.assertAlmostEqual(run.real_return, wanted, places=2)
        self.assertTrue(run.confirmed)
        return run

    def test_values_are_those_of_the_present(self):
        self.assert_compiled(Changed, 11_001)
        self.assert_compiled(Decorated, 22_002)
        self.assert_compiled(Walled, 40, env_kwargs={"walls": [(1, 2), (3, 4)], "name": "aB"})
        changed = Walled([(1, 2), (3, 4)])
        changed.walls[1] = (8, 8)
        self.assert_compiled(changed, 80)

    def test_every_kind_of_value_is_frozen_as_it_is(self):
        shared, gain = [1.0], 3
        counts = collections.defaultdict(lambda: 4, a=1)
        for wanted, pay, attributes in [
            (50, lambda it: it.mode.value * (it.mode is Mode.HARD), {"mode": Mode.HARD}),
            (30, lambda it: it.point.total(), {"point": Point(1.0)}),
            (70, lambda it: it.counter.count, {"counter": Counter()}),
            (10, lambda it: it.a is it.b["own"][0], {"a": shared, "b": {"own": [shared]}}),
            (60, lambda it, factor=2: factor * gain, {}),
            (90, lambda it: it.f(2), {"f": functools.partial(lambda a, b: a**b, 3)}),
            (30, lambda it: it.f(), {"f": Point(1.0).total}),
            (10, lambda it: it.counts["a"], {"counts": counts}),
            (20, lambda it: it.last[-1], {"last": collections.deque([1, 2], 2)}),
            (10, lambda it: it.tenth != 0.1 + np.float64(0), {"tenth": np.float32(0.1)}),
            (40, lambda it: getattr(it, "a" + "b"), {"ab": 4}),
            (10, lambda it: 1, {"file": sys.stdout}),
        ]:
            with self.subTest(attributes=list(attributes)):
                self.assert_compiled(functools.partial(paying, pay, **attributes), wanted)

    def test_a_live_object_is_copied_with_its_closures_and_its_changes(self):
        class Remade(Pays, gym.utils.EzPickle):
            def __init__(self):
                gym.utils.EzPickle.__init__(self)
                self.goal, self.pay = 1, lambda: self.goal * self.t

        inner = Remade()
        inner.goal = 2
        env = wrappers.TransformReward(inner, lambda reward: reward + inner.t)
        self.assert_compiled(env, 165)
        self.assertEqual(evotab.train(env, slow=True, **BRIEF).mean_return, 165)

    def test_what_cannot_be_frozen_takes_the_slow_path(self):
        class Lookup:
            def __getattr__(self, name):
                return {"gain": 2}[name]

        for words, make in [
            ("KeyError", lambda: paying(lambda it: it.cfg.gain, cfg=Lookup())),
            ("make one object", lambda: paying(lambda it: it.goal, goal=np.random.rand())),
        ]:
            warnings.filterwarnings("ignore", "Two new objects")
            with self.assertWarnsRegex(evotab.SlowPathWarning, words):
                self.assertIsNone(trained(make).link)

    def test_a_table_is_read_as_pandas_reads_it(self):
        table = pd.DataFrame({"name": list("abcdefghijklm"), "a": range(13), "b": 0.5})
        for pay in [
            lambda it: it.table.iloc[it.t]["a"] + it.table.iloc[it.t, 2] + it.table.iloc[-1].a,
            lambda it: it.table.loc[it.t, "a"] + it.table.at[it.t, "b"] + it.table.a[it.t],
            lambda it: it.table.loc[it.t - 1 : it.t + 1, "a"].values.sum() + it.table["a"].max(),
            lambda it: it.table["a"].iloc[it.t - 1 : it.t + 1].mean() + it.table.shape[1],
            lambda it: (it.table.index.values[it.t], it.table.b[it.t])[1],
            lambda it: it.table[["a", "b"]].iloc[it.t : it.t + 2].to_numpy()[1].sum(),
        ]:
            wanted = sum(pay(paying(pay, table=table, t=t)) for t in range(1, 11))
            with self.subTest(line=pay.__code__.co_firstlineno):
                self.assert_compiled(paying(pay, table=table), wanted)
        with self.assertWarnsRegex(evotab.SlowPathWarning, "Use iloc"):
            run = trained(paying(lambda it: it.table.a[it.t], table=table[::-1]))
        self.assertEqual(run.mean_return, 55)

    def test_dates_texts_and_large_arrays_are_frozen_and_unread_columns_are_left_out(self):
        hours = pd.date_range("2024-03-30 20:00", periods=2000, freq="h", tz="Europe/Oslo")
        table = pd.DataFrame({"kind": ["peak", "calm"] * 1000, "salary": np.arange(2000.0)}, hours)
        grid = np.arange(300_000.0).reshape(-1, 3)

        def pay(it):
            is_peak = it.table["kind"].iloc[it.t] == "peak"
            return it.table.index[it.t].hour * is_peak + it.grid[9000 * it.t, 1]

        wanted = sum(pay(paying(pay, table=table, grid=grid, t=t)) for t in range(1, 11))
        run = trained(paying(pay, table=table, grid=grid))
        self.assertEqual((run.mean_return, run.confirmed), (wanted, True))
        run.save(file := self.folder / "run.evotab")
        self.assertEqual(source_in(file.read_bytes()).count(b"\x1cdata_"), 3)

    def test_a_map_of_letters_is_frozen(self):
        for dtype in (object, "<U1"):
            plan = np.array([list("#.#"), list("..G")], dtype)
            self.assert_compiled(paying(lambda it: it.plan[it.t % 2, 2] == "G", plan=plan), 5)

    def test_a_project_with_its_data_and_wrappers_is_compiled_and_its_file_verifies(self):
        write_prices(prices := self.folder / "prices.csv", hours=2 * 8760)
        cfg = config.Config(upload_token="terces"[::-1])
        cfg.capacity = 20.0
        with patch.object(config, "DEGRADATION", 0.02):
            run = evotab.train(lambda: make_env(prices, cfg), iterations=30, seed=1, test=200)
        self.assertTrue(run.confirmed, run.verdict)
        self.assertIn("agrees", run.check)
        run.save(file := self.folder / "run.evotab")
        source = source_in(file.read_bytes())
        self.assertIn(b"0.02\n", source)
        for private in (b"secret", b"7654321", bytes(self.folder)):
            self.assertNotIn(private, source)
        command = [sys.executable, "-m", "evotab", "verify", file]
        self.assertEqual(subprocess.run(command, capture_output=True, check=False).returncode, 0)

    def test_gymnasiums_own_tasks_and_wrappers_are_compiled_from_their_source(self):
        pendulum = wrappers.ClipAction(gym.make("Pendulum-v1"))
        for env in [gym.make("CartPole-v1"), wrappers.FrameStackObservation(pendulum, 2)]:
            run = trained(env)
            self.assertIn("agrees", run.check)
            self.assertTrue(run.confirmed)
        self.assertIn("the target is 475", trained(lambda: gym.make("CartPole-v1")).verdict)

    def test_the_first_check_takes_any_way_to_draw_and_to_reset(self):
        class Old(Pays):
            def reset(self):
                self.t, self.start = 0, self.action_space.sample()[0]
                self.is_even = np.random.randint(4) in {0, 2}
                return np.zeros(1)

            def step(self, action):
                self.t += 1
                return np.zeros(1), self.start + self.is_even + random.random(), self.t >= 3, {}

        self.assertIn("agrees", trained(Old).check)
        self.assertEqual(evotab.train(Old, slow=True, **BRIEF).iterations, 2)

    def test_a_difference_in_the_first_steps_leads_to_the_slow_path(self):
        def viewing():
            env = paying(lambda it: (it.part.__setitem__(0, it.t), it.whole[0])[1])
            env.whole = np.zeros(2)
            env.part = env.whole[:1]
            return env

        with self.assertWarnsRegex(evotab.SlowPathWarning, "at step 0, the reward is 1 in CPython"):
            self.assertEqual(trained(viewing).mean_return, 55)

    def test_cpython_catches_a_miscompilation_that_shows_only_late_in_a_good_episode(self):
        settings = {"algo": "cma-es", "iterations": 15, "test": 50, "reward_threshold": 60}
        run = evotab.train(Climb, **settings)
        self.assertEqual((run.solved, run.confirmed), (True, True))
        of_class = _compiled._native.Spec.of_class

        class Miscompiling:
            project_text = _compiled._native.project_text

            class Spec:
                @staticmethod
                def of_class(text, settings):
                    return of_class(text.replace(") / 4", ") / 3.5"), settings)

        with (
            patch.object(_compiled, "_native", Miscompiling),
            self.assertWarnsRegex(evotab.DifferenceWarning, "slow=True"),
        ):
            run = evotab.train(Climb, **settings)
        self.assertIn("agrees", run.check)
        self.assertEqual((run.solved, run.confirmed), (False, False))
        self.assertRegex(run.verdict, "^Not confirmed. In CPython the best policy averages")

    def test_the_checks_leave_the_global_generators_alone(self):
        for slow in (False, True):
            np.random.seed(3)
            random.seed(3)
            evotab.train(paying(lambda _: np.random.rand() + random.random()), slow=slow, **BRIEF)
            found = np.random.rand(), random.random()
            self.assertEqual(found, (np.random.RandomState(3).rand(), random.Random(3).random()))

    def test_a_run_says_so_if_it_is_pickled_without_its_environment(self):
        lock = threading.Lock()
        run = evotab.train(lambda: paying(lambda _: 1 + lock.locked()), slow=True, **BRIEF)
        with self.assertWarnsRegex(evotab.EvotabWarning, "pickled without its environment"):
            copy = pickle.loads(pickle.dumps(run))
        self.assertRaisesRegex(ValueError, "without its environment", copy.resume, 3)
        copy.save(file := self.folder / "run.evotab")
        self.assertEqual(evotab.load(file, lambda: paying(lambda _: 1)).mean_return, 10)

    def test_messages_have_the_users_names_and_lines(self):
        self.assertIn(
            b"A policy for Changed,", evotab.train(Changed(), **BRIEF).policy.export("py")
        )
        big = np.arange(3).astype(object)
        for env, words in [
            (
                paying(lambda it: it.big[0], big=big),
                r"warning\. (The attribute big: )?An array of 3",
            ),
            (paying(lambda _: zlib.crc32(b"") + config.DEGRADATION), r" \+ config\.DEGRADATION`"),
        ]:
            with self.assertWarnsRegex(evotab.SlowPathWarning, words):
                evotab.train(env, **BRIEF)

    def test_an_exception_in_training_is_quoted_with_its_own_line(self):
        class Edge(Pays):
            def step(self, action):
                self.t += action[0]
                if self.t > 19:
                    raise ValueError("over the edge")
                return np.ones(1), action[0], False, False, {}

        with self.assertWarnsRegex(evotab.EvotabWarning, r"`raise ValueError\('over the edge'\)`"):
            run = evotab.train(Edge(), horizon=20, iterations=40, seed=1, test=4, validation=2)
        self.assertNotRegex(run.verdict, r"ine \d")

    def test_a_run_crosses_processes_and_goes_on(self):
        with multiprocessing.get_context("fork").Pool(2) as pool:
            runs = pool.map(trained, ["CartPole-v1", Climb])
        runs.append(pickle.loads(pickle.dumps(evotab.train(lambda: Climb(), slow=True, **BRIEF))))
        for run, task, slow in zip(
            runs, ["CartPole-v1", Climb, Climb], [False, False, True], strict=True
        ):
            self.assertEqual(len(run.history["iteration"]), 2)
            whole = evotab.train(task, slow=slow, **BRIEF | {"iterations": 4})
            self.assertEqual(run.resume(4).fingerprint, whole.fingerprint)
            self.assertEqual(run.confirmed, whole.confirmed)


if __name__ == "__main__":
    unittest.main()
