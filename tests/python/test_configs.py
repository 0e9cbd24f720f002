"""A config's numbers are swept and varied like arguments, and nothing derived from them goes stale."""

import unittest
import warnings
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace

import evotab
import gymnasium as gym
import numpy as np
from gymnasium import spaces

SHORT = {"algo": "es", "population": 2, "episodes": 1, "test": 2, "validation": 1, "horizon": 1}
BRIEF = SHORT | {"iterations": 1}
STUDY = SHORT | {"seeds": 1, "budget": 1}
GRID = {"test_perturb": "none", "test_episodes": 1}


@dataclass
class Config:
    stored: float = 2.0
    doubled: float = 100.0


@dataclass
class Derived(Config):
    tripled: float = field(init=False)

    def __post_init__(self):
        self.tripled = 3 * self.stored


class Pays(gym.Env):
    """Its one step pays twice `stored`, by two ways, and twice `doubled`."""

    action_space = spaces.Box(-1, 1, (1,))
    observation_space = spaces.Box(-9, 9, (1,))

    def __init__(self, cfg=None):
        self.cfg = cfg or Config()
        self.copy, self.twice = self.cfg.stored, 2 * self.cfg.doubled

    def reset(self, seed=None, options=None):
        return np.ones(1), {}

    def step(self, action):
        return np.ones(1), self.pay(), True, False, {}

    def pay(self):
        return self.cfg.stored + self.copy + self.twice


class Tripled(Pays):
    def pay(self):
        return self.cfg.tripled


RATES = {"gain": 1.0}


class Both(Pays):
    def __init__(self, rates=RATES):
        self.rates = rates

    def pay(self):
        return self.rates["gain"] + RATES["gain"]


def grid_of(study):
    """The returns at half, once and one and a half times the first parameter."""
    cells = [it[0] for it in study.arms[0]["cells"][-121:]]
    return [round(cells[5 * 11 + at], 3) for at in (0, 5, 10)]


class Configs(unittest.TestCase):
    def setUp(self):
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", evotab.EvotabWarning)

    def test_a_field_is_set_however_its_config_gets_there(self):
        cfg = SimpleNamespace(stored=2.0, doubled=100.0)
        for task, given, wanted in [
            (Pays, {"env_kwargs": {"cfg": cfg}}, 12),
            (lambda: Pays(cfg), {}, 12),
            (partial(Pays, cfg), {"slow": True}, 12),
            (lambda: Pays(), {}, 12),
            (Tripled, {"env_kwargs": {"cfg": Derived()}}, 15),
        ]:
            with self.subTest(task=task):
                run = evotab.train(task, arg_stored=5, arg_doubled=1, **given, **BRIEF)
                self.assertEqual(run.mean_return, wanted)
        self.assertEqual((cfg.stored, Config().stored), (2, 2))

    def test_a_link_can_change_only_what_nothing_was_derived_from(self):
        link = evotab.train(lambda: Pays(Config()), arg_stored=5, arg_doubled=1, **BRIEF).link
        typed = "&".join(it for it in link.split("&") if not it.startswith(("v=", "fp=")))
        self.assertEqual(evotab.train(typed.replace("stored=5", "stored=7")).mean_return, 16)
        self.assertRaisesRegex(ValueError, "arg-doubled", evotab.train, typed + "&arg-doubled=3")

    def test_a_sweep_makes_the_environment_again_for_each_value(self):
        arms, given = [{"arg_doubled": 1}, {"arg_doubled": 3}], {"cfg": Config()}
        for slow in (False, True):
            study = evotab.compare(Pays, *arms, env_kwargs=given, slow=slow, **STUDY)
            found = {it["label"]: it["median"]["value"] for it in study.arms}
            self.assertEqual(found, {"doubled=1": 6, "doubled=3": 10})

    def test_robustness_varies_a_field_compiled_or_not(self):
        given = {"env_kwargs": {"cfg": Config()}}
        compiled = evotab.robustness(Pays, **given, **STUDY, **GRID)
        self.assertEqual((grid_of(compiled), bool(compiled.link)), ([202, 204, 206], True))
        with self.assertWarnsRegex(evotab.SlowPathWarning, "doubled cannot be varied"):
            run = evotab.train(Pays, vary="doubled", **given, **BRIEF)
        self.assertEqual(grid_of(run.robustness(**GRID)), [104, 204, 304])

    def test_the_slow_path_is_tested_under_misread_observations(self):
        class Follows(Pays):
            def step(self, action):
                return np.ones(1), float(action[0]), True, False, {}

        tests = {"grid": False, "test_episodes": 4, "test_levels": 2, "test_strength": 1}
        study = evotab.robustness(Follows, slow=True, filter=False, init="lecun", **STUDY, **tests)
        plain, *cells = study.arms[0]["cells"]
        tested = [it[0] for it in cells if it and it[0] is not None]
        self.assertEqual(len(tested), 4)
        self.assertNotEqual(tested[2], plain[0])

    def test_what_would_leave_a_value_stale_is_refused(self):
        changed = Derived()
        changed.tripled = 0.0
        for words, task, settings in [
            ("already made", Pays(), {"arg_stored": 1}),
            ("already made", Pays(), {"vary": "stored"}),
            ("global variable", Both, {"arg_gain": 2}),
            ("__post_init__", partial(Tripled, changed), {"arg_stored": 1}),
            ("It has cfg, stored, doubled", Pays, {"arg_storred": 1}),
            ("during an episode", partial(Pays, Config()), {"perturb": "dynamics", "slow": True}),
        ]:
            self.assertRaisesRegex(ValueError, words, evotab.train, task, **settings)
