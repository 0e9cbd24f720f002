"""`gym.make`, and those of Gymnasium's wrappers that keep nothing from one episode to the next."""

import _core
import _task
import gymnasium as gym
import numpy as np
from _core import Any
from gymnasium import spaces
from gymnasium.envs import classic_control

_CLASSIC = {
    "CartPole-v0": ("CartPoleEnv", 200),
    "CartPole-v1": ("CartPoleEnv", 500),
    "Pendulum-v1": ("PendulumEnv", 200),
    "MountainCar-v0": ("MountainCarEnv", 200),
    "MountainCarContinuous-v0": ("Continuous_MountainCarEnv", 999),
    "Acrobot-v1": ("AcrobotEnv", 500),
}


def make(
    id: Any, max_episode_steps: Any = None, disable_env_checker: Any = None, **given: Any
) -> Any:
    if _core.is_poison(id):
        return id
    found = _task.registered(id.split(":")[-1])
    if found is None and id in _CLASSIC:
        found = getattr(classic_control, _CLASSIC[id][0]), _CLASSIC[id][1], ()
    if found is None:
        return _core.refuse(
            f"{id} is neither one of the classic tasks nor registered by the project. To wrap "
            "another built-in task, write a gym.Wrapper that takes env, and choose it with base."
        )
    shown = {"render_mode": None} if "render_mode" in given else {}
    env, limit = found[0](**{**dict(found[2]), **given, **shown}), max_episode_steps or found[1]
    # Gymnasium's own two layers show in what `env.env` is.
    env = OrderEnforcing(PassiveEnvChecker(env))
    return env if limit in (None, -1) else TimeLimit(env, limit)


class TimeLimit(gym._TimeLimit):
    def __init__(self, env: Any, max_episode_steps: Any) -> None:
        super().__init__(env, max_episode_steps)
        self._max_episode_steps = max_episode_steps


class RecordEpisodeStatistics(gym.Wrapper):
    """It only watches, as do the other names for it."""

    def __init__(self, env: Any, *given: Any, **named: Any) -> None:
        self.env = env


RecordVideo = OrderEnforcing = PassiveEnvChecker = Monitor = RecordEpisodeStatistics
HumanRendering = RenderCollection = RecordEpisodeStatistics


class DummyVecEnv:
    """A function that makes the task may return it, and evotab then takes its first environment."""

    def __init__(self, env_fns: Any, start_method: Any = None) -> None:
        self._first = env_fns[0]

    def __call__(self) -> Any:
        return self._first()


SubprocVecEnv = DummyVecEnv


def _flat(space: Any, x: Any) -> Any:
    if isinstance(space, spaces.Dict):
        return np.concatenate([_flat(own, x[key]) for key, own in space.items()])
    if isinstance(space, spaces.Tuple):
        return np.concatenate([_flat(own, x[at]) for at, own in enumerate(space.spaces)])
    if isinstance(space, (spaces.Box, spaces.MultiBinary)):
        return np.array(x, space.dtype).flatten()
    counts = np.ravel(space.n if isinstance(space, spaces.Discrete) else space.nvec)
    chosen = np.ravel(x - space.start)
    return np.concatenate([1 * (np.arange(it) == chosen[at]) for at, it in enumerate(counts)])


def _flat_bound(space: Any, side: Any) -> Any:
    if isinstance(space, (spaces.Dict, spaces.Tuple)):
        parts = space.values() if isinstance(space, spaces.Dict) else space
        return np.concatenate([_flat_bound(own, side) for own in parts])
    if isinstance(space, spaces.Box):
        return np.ravel(space.high if side else space.low)
    return np.full_like(_flat(space, space.start), side)


class FlattenObservation(gym.ObservationWrapper):
    def __init__(self, env: Any) -> None:
        low, high = [_flat_bound(env.observation_space, side) for side in (0, 1)]
        self.env, self.observation_space = env, spaces.Box(low, high, dtype=low.dtype)

    def observation(self, observation: Any) -> Any:
        return _flat(self.env.observation_space, observation)


class FrameStackObservation(gym.Wrapper):
    def __init__(self, env: Any, stack_size: Any, *, padding_type: Any = "reset") -> None:
        own = env.observation_space
        if not isinstance(own, spaces.Box) or padding_type not in ("reset", "zero"):
            _core.error("Frames are stacked only from a Box, with the padding reset or zero.")
        shape = (stack_size, *own.shape)
        self.env, self.stack_size, self.padding_type = env, stack_size, padding_type
        self.observation_space = spaces.Box(own.low, own.high, shape, own.dtype)

    def _pushed(self, earlier: Any, observation: Any) -> Any:
        self._frames = np.array([*earlier, observation], self.observation_space.dtype)
        return self._frames.copy()

    def reset(self, **options: Any) -> Any:
        first, info = gym._reset(self.env, options)
        padding = first if self.padding_type == "reset" else np.zeros_like(first)
        return self._pushed([padding] * (self.stack_size - 1), first), info

    def step(self, action: Any) -> Any:
        observation, *rest = self.env.step(action)
        return self._pushed(self._frames[1:], observation), *rest


def FrameStack(env: Any, num_stack: Any) -> Any:
    return FrameStackObservation(env, num_stack)


class TransformObservation(gym.ObservationWrapper):
    def __init__(self, env: Any, func: Any, observation_space: Any = None) -> None:
        self.env, self.observation = env, func
        self.observation_space = (
            env.observation_space if observation_space is None else observation_space
        )


class TransformAction(gym.ActionWrapper):
    def __init__(self, env: Any, func: Any, action_space: Any) -> None:
        self.env, self.action = env, func
        self.action_space = env.action_space if action_space is None else action_space


class TransformReward(gym.RewardWrapper):
    def __init__(self, env: Any, func: Any) -> None:
        self.env, self.reward = env, func


def ClipReward(env: Any, min_reward: Any = None, max_reward: Any = None) -> Any:
    return TransformReward(env, lambda reward: np.clip(reward, min_reward, max_reward))


def ClipAction(env: Any) -> Any:
    own = env.action_space
    unbounded = spaces.Box(-np.inf, np.inf, own.shape, own.dtype)
    return TransformAction(env, lambda action: np.clip(action, own.low, own.high), unbounded)


def RescaleAction(env: Any, min_action: Any, max_action: Any) -> Any:
    own = env.action_space
    new = spaces.Box(min_action, max_action, own.shape, own.dtype)
    slope = (new.high - new.low) / (own.high - own.low)
    offset = new.low - slope * own.low
    return TransformAction(env, lambda action: (action - offset) / slope, new)
