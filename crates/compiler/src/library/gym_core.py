"""Gymnasium's classes of environment and wrapper, and its utilities. Gym's are the same."""

import _core
import _task
import numpy as np
from _core import Any
from gymnasium import spaces

Space = spaces.Space


def register(
    id: Any,
    entry_point: Any = None,
    reward_threshold: Any = None,
    nondeterministic: Any = False,
    max_episode_steps: Any = None,
    order_enforce: Any = True,
    disable_env_checker: Any = False,
    additional_wrappers: Any = (),
    vector_entry_point: Any = None,
    kwargs: Any = None,
    **of_old_gym: Any,
) -> None:
    limit = max_episode_steps or of_old_gym.get("timestep_limit")
    pairs = kwargs if _core.is_poison(kwargs) else tuple((kwargs or {}).items())
    _task.register(id, entry_point, limit, reward_threshold, pairs, additional_wrappers or None)


def np_random(seed: Any = None) -> Any:
    return np.random.default_rng(seed), seed


def maybe_parse_reset_bounds(options: Any, default_low: Any, default_high: Any) -> Any:
    return (options or {}).get("low", default_low), (options or {}).get("high", default_high)


class EzPickle:
    pass


class RecordConstructorArgs:
    pass


class Env:
    metadata: Any = {"render_modes": []}
    render_mode = spec = np_random_seed = None
    reward_range = (-np.inf, np.inf)
    np_random = _np_random = np.random.default_rng()

    @classmethod
    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    @property
    def unwrapped(self) -> Any:
        return self

    def get_wrapper_attr(self, name: Any) -> Any:
        return getattr(self, name)

    def reset(self, seed: Any = None, options: Any = None, return_info: Any = False) -> Any:
        if seed is not None:
            self.np_random.seed(seed)

    def seed(self, seed: Any = None) -> Any:
        return [seed]

    def render(self, *args: Any, **kwargs: Any) -> None:
        pass

    close = render


GoalEnv = Env
_CLASSIC = (
    "CartPoleEnv",
    "PendulumEnv",
    "MountainCarEnv",
    "Continuous_MountainCarEnv",
    "AcrobotEnv",
)


def __getattr__(name: Any) -> Any:
    if name not in _CLASSIC:
        return _core.missing()
    from gymnasium.envs.classic_control import _tasks

    return getattr(_tasks, name)


class Wrapper(Env):
    def __init__(self, env: Any) -> None:
        self.env = env

    def __getattr__(self, name: Any) -> Any:
        if name == "env" or name.startswith("_"):
            return _core.missing()
        return _core.attribute(self.env, name, _core.missing())

    @property
    def unwrapped(self) -> Any:
        return self.env.unwrapped

    @property
    def spec(self) -> Any:  # type: ignore[override]
        return self.env.spec

    def reset(self, **options: Any) -> Any:  # type: ignore[override]
        return _reset(self.env, options)

    def step(self, action: Any) -> Any:
        return self.env.step(action)


def _reset(env: Any, options: Any) -> Any:
    taken = _core.parameters(env.reset)
    return env.reset(**{key: options[key] for key in options if key in taken or "**" in taken})


def _has_info(result: Any) -> Any:
    if _core.is_poison(result) or not isinstance(result, (tuple, list)) or len(result) != 2:
        return False
    return _core.is_poison(result[1]) or result[1] is None or isinstance(result[1], dict)


class ObservationWrapper(Wrapper):
    def reset(self: Any, **options: Any) -> Any:  # type: ignore[override]
        result = _reset(self.env, options)
        if _has_info(result):
            return self.observation(result[0]), result[1]
        return self.observation(result)

    def step(self: Any, action: Any) -> Any:
        observation, *rest = self.env.step(action)
        return self.observation(observation), *rest


class RewardWrapper(Wrapper):
    def step(self: Any, action: Any) -> Any:
        observation, reward, *rest = self.env.step(action)
        return observation, self.reward(reward), *rest


class ActionWrapper(Wrapper):
    def step(self: Any, action: Any) -> Any:
        return self.env.step(self.action(action))


class _TimeLimit(Wrapper):
    def __init__(self, env: Any, limit: Any) -> None:
        self.env, self._limit = env, limit

    def reset(self, **options: Any) -> Any:  # type: ignore[override]
        self._elapsed_steps = 0
        return _reset(self.env, options)

    def step(self, action: Any) -> Any:
        *first, last_flag, info = self.env.step(action)
        self._elapsed_steps += 1
        return *first, last_flag or self._elapsed_steps >= self._limit, info
