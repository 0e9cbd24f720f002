"""A live MuJoCo environment is compiled with its model, and the real MuJoCo confirms its policy."""

import re
import runpy
import unittest
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import evotab
import gymnasium as gym
import mujoco
import numpy as np
from gymnasium.envs.mujoco.hopper_v5 import HopperEnv

MANUAL = (Path(__file__).parents[2] / "docs" / "own-robots.md").read_text()
MODEL, TASK = (re.search(f"```{it}\n(.*?)```", MANUAL, re.DOTALL)[1] for it in ("xml", "python"))
BRIEF = {"algo": "ars", "iterations": 3, "population": 8, "test": 20, "validation": 2, "seed": 1}


class Plain(gym.Env):
    """It keeps views of the data, and changes the model after loading it."""

    action_space = gym.spaces.Box(-1, 1, (2,))
    observation_space = gym.spaces.Box(-np.inf, np.inf, (6,), np.float64)

    def __init__(self, gravity=3.0):
        self.model = mujoco.MjModel.from_xml_string(MODEL.replace("0.005", "0.01"))
        self.model.opt.gravity[0] = gravity
        self.data = mujoco.MjData(self.model)
        self.spin, self.top = self.data.qvel[:], self.data.site("top")

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        mujoco.mj_resetData(self.model, self.data)
        self.spin[:] = self.np_random.uniform(-1, 1, 3)
        return np.zeros(6), {}

    def step(self, action):
        self.data.ctrl[:] = action
        mujoco.mj_step(self.model, self.data, nstep=3)
        seen = np.concatenate([self.spin, self.top.xpos])
        return seen, float(self.top.xpos[0]), False, self.data.time > 0.5, {}


class Heavy(HopperEnv):
    def __init__(self):
        super().__init__()
        self.model.body("foot").mass *= 3


class Doubled(gym.RewardWrapper):
    def reward(self, reward):
        return 2 * reward


class Robots(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        (self.folder / "pole.xml").write_text(MODEL)
        (self.folder / "pole.py").write_text(TASK)
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("ignore")

    def assert_compiled(self, task, **settings):
        run = evotab.train(task, **BRIEF | settings)
        self.assertIn("agrees with MuJoCo", run.check)
        self.assertTrue(run.link and run.confirmed, run.verdict)
        return run

    def test_the_manuals_class_is_compiled_and_its_link_names_no_folder(self):
        pole = runpy.run_path(self.folder / "pole.py")["Pole"]
        del gym.registry["Pole-v0"]
        for task in (pole, pole()):
            run = self.assert_compiled(task, horizon=50)
            self.assertNotIn(self.folder.name, run._compiled.text)

    def test_views_and_changes_to_the_model_are_kept(self):
        self.assert_compiled(Plain)
        self.assert_compiled(Plain, env_kwargs={"gravity": -9.0})

    def test_gymnasiums_own_robots_are_read_from_the_installed_package(self):
        self.assert_compiled(Heavy, horizon=100)
        self.assert_compiled(gym.make("Reacher-v5"))
        self.assert_compiled(gym.make("Ant-v5", reset_noise_scale=0.01), horizon=20)

    def test_a_wrapper_takes_a_model_as_its_base(self):
        self.assert_compiled(Doubled, base=str(self.folder / "pole.xml"))

    def test_a_refused_model_is_trained_in_mujoco(self):
        path = self.folder / "springy.xml"
        path.write_text(MODEL.replace('damping="0.1"', 'springdamper="0.5 1"'))
        with self.assertWarnsRegex(evotab.SlowPathWarning, "springy.xml, line 5: .*springdamper"):
            run = evotab.train(path, **BRIEF, horizon=10, vectorization_mode="sync")
        self.assertIsNone(run.link)


if __name__ == "__main__":
    unittest.main()
