"""Compare the library's robot classes with Gymnasium's, both in CPython and on the real MuJoCo."""

import inspect
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import load_env_creator

ROOT = Path(__file__).parents[2]
ROBOTS = "Hopper Walker2d HalfCheetah Swimmer Reacher InvertedPendulum InvertedDoublePendulum"
ROBOTS += " Ant Humanoid HumanoidStandup"
EPISODES, STEPS = 3, 40
# Each value is narrow enough to change an episode of random actions.
UNUSUAL = {
    "frame_skip": 3,
    "main_body": "aux_1",
    "healthy_state_range": (-2.0, 2.0),
    "healthy_angle_range": (-0.05, 0.03),
    "contact_force_range": (-0.3, 5.0),
    "contact_cost_range": (0.001, 0.01),
    "impact_cost_range": (0.001, 0.01),
    "render_mode": "human",
}
# Only pickling reads these, and a compiled task is never pickled.
PICKLED = {"_ezpickle_args", "_ezpickle_kwargs"}


def assert_same(ours, real, where):
    assert type(ours) is type(real), f"{where}: {type(ours)} is not {type(real)}"
    if isinstance(real, dict):
        assert list(ours) == list(real), f"{where}: {list(ours)} is not {list(real)}"
        for key in real:
            assert_same(ours[key], real[key], f"{where}, {key}")
    elif isinstance(real, list | tuple):
        assert_same(dict(enumerate(ours)), dict(enumerate(real)), where)
    elif isinstance(real, np.ndarray | np.floating):
        # NumPy may add up the humanoid's centre of mass in another order.
        np.testing.assert_allclose(ours, real, 1e-12, 1e-12, err_msg=where, strict=True)
    else:
        assert ours == real, f"{where}: {ours} is not {real}"


def members(robot):
    found = {name: inspect.getattr_static(robot, name) for name in dir(robot)}
    return {name: it for name, it in found.items() if not name.startswith("__")}


def parameters(function):
    return [
        (it.name, it.kind, it.default) for it in inspect.signature(function).parameters.values()
    ]


def watched(robot, calls):
    """Overrides every method and property, as a user may, to record which of them calls which."""
    callers = []

    def watch(name, function):
        def override(self, *arguments, **options):
            # A generator shows how it was used by its numbers, so its accesses need not agree.
            if name != "np_random":
                calls.append((*callers, name))
            callers.append(name)
            result = None if name == "render" else function(self, *arguments, **options)
            callers.pop()
            return result

        return override

    overrides = {}
    for name, member in members(robot).items():
        if isinstance(member, property):
            overrides[name] = property(watch(name, member.fget), member.fset)
        elif inspect.isfunction(member):
            overrides[name] = watch(name, member)
    return type(robot.__name__, (robot,), overrides)


def variations(real):
    """Gives the defaults, each argument changed alone, and all of them changed together."""
    changed = {"render_mode": UNUSUAL["render_mode"]}
    for name, _, default in parameters(real):
        if name in UNUSUAL:
            changed[name] = UNUSUAL[name]
        elif isinstance(default, bool):
            changed[name] = not default
        elif isinstance(default, int | float):
            changed[name] = 1.7 * default
        elif name == "healthy_z_range":
            changed[name] = (default[0] + 0.35, default[1] - 0.1)
    return [{}, *({name: value} for name, value in changed.items()), changed]


def check_interface(ours, real):
    assert_same(parameters(ours), parameters(real), real.__name__)
    assert_same(ours.metadata, real.metadata, real.__name__)
    assert_same(list(members(ours)), list(members(real)), real.__name__)
    for name, member in members(real).items():
        assert type(members(ours)[name]) is type(member), name
        if inspect.isfunction(member):
            assert_same(parameters(getattr(ours, name)), parameters(member), name)


def check_episodes(ours, real, arguments):
    where = f"{real.__name__} with {arguments}"
    our_calls, real_calls = [], []
    our_env, real_env = (
        watched(ours, our_calls)(**arguments),
        watched(real, real_calls)(**arguments),
    )
    real_env.action_space.seed(0)
    for seed in range(EPISODES):
        assert_same(our_env.reset(seed=seed), real_env.reset(seed=seed), where)
        # The steps go on after a fall, so that the rewards of an unhealthy robot are compared too.
        for _ in range(STEPS):
            action = 1.2 * real_env.action_space.sample()
            assert_same(our_env.step(action), real_env.step(action), where)
        assert our_env.np_random.random() == real_env.np_random.random(), where
    assert_same(our_calls, real_calls, where)
    assert set(vars(our_env)) == set(vars(real_env)) - PICKLED, where
    for name in set(vars(our_env)) - {"model", "data", "mujoco_renderer", "_np_random"}:
        assert_same(vars(our_env)[name], vars(real_env)[name], f"{where}, {name}")


sys.modules["_core"] = SimpleNamespace(Any=Any)
library = runpy.run_path(str(ROOT / "crates/compiler/src/library/gym_robots.py"))
checks = []
for robot in ROBOTS.split():
    pair = library[f"{robot}Env"], load_env_creator(gymnasium.spec(f"{robot}-v5").entry_point)
    checks += [(check_interface, pair)]
    checks += [(check_episodes, (*pair, arguments)) for arguments in variations(pair[1])]
for check, subjects in checks:
    check(*subjects)
print(f"{len(checks)} passed, 0 failed")
