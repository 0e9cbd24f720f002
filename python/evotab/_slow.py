"""The slow path: an environment that Python steps, through Gymnasium's vector API."""

import json
import random
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces

from . import _native
from ._horizon import CEILING, Horizon, horizon_of
from ._interface import Interface
from ._words import EndlessEpisode

# Gymnasium's environments give bounds near this for none.
UNBOUNDED = 1e30


def leaves(space: Any, path: list[str]) -> Iterator[tuple[list[str], Any]]:
    if isinstance(space, spaces.Dict):
        for key, own in space.spaces.items():
            yield from leaves(own, [*path, json.dumps(key)])
    elif isinstance(space, spaces.Tuple):
        for index, own in enumerate(space.spaces):
            yield from leaves(own, [*path, str(index)])
    elif isinstance(
        space, spaces.Box | spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary
    ):
        yield path, space
    else:
        raise TypeError(f"An observation must be made of numbers, and {space} is not.")


def bounds_of(space: Any) -> list[list[float] | None]:
    pairs = zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True)
    return [[low, high] if -UNBOUNDED < low <= high < UNBOUNDED else None for low, high in pairs]


def describe_observations(space: Any) -> tuple[list[Any], list[Any]]:
    parts, quantities = [], []
    for path, leaf in leaves(space, []):
        one_hot = [int(leaf.start), int(leaf.n)] if isinstance(leaf, spaces.Discrete) else None
        count = one_hot[1] if one_hot else int(np.prod(leaf.shape))
        ranges = bounds_of(leaf) if isinstance(leaf, spaces.Box) else [None] * count
        name = " ".join(str(json.loads(key)) for key in path) or "obs"
        parts.append({"path": path, "one_hot": one_hot})
        quantities += [
            {"name": f"{name}[{index}]", "range": own if own and own[0] < own[1] else None}
            for index, own in enumerate(ranges)
        ]
    return parts, quantities


def describe_actions(space: Any) -> tuple[dict[str, Any], Any]:
    """What the policy gives, and the form in which `step` takes it."""
    if isinstance(space, spaces.Discrete):
        choice = [int(space.start), int(space.n)]
        return {"Choices": [choice]} if space.start else {"Discrete": choice[1]}, "number"
    if isinstance(space, spaces.MultiDiscrete):
        choices = np.stack([space.start.ravel(), space.nvec.ravel()], axis=1).tolist()
        return {"Choices": choices}, {"array": space.shape}
    if isinstance(space, spaces.MultiBinary):
        return {"Choices": [[0, 2]] * int(np.prod(space.shape))}, {"array": space.shape}
    if isinstance(space, spaces.Box):
        bounds = bounds_of(space)
        form = {"array" if np.issubdtype(space.dtype, np.floating) else "wholes": space.shape}
        if all(bounds):
            return {"Box": bounds}, form
        if (space.low <= -UNBOUNDED).all() and (space.high >= UNBOUNDED).all():
            return {"Unbounded": len(bounds)}, form
    raise ValueError(
        "action_space must be a Discrete, a MultiDiscrete, a MultiBinary, or a Box with all of "
        f"its bounds or none, not {space}."
    )


class Row(gym.Wrapper):
    """Gives flat observations, and rests while its lane has no episode."""

    def __init__(self, env: Any, interface: Interface, size: int, has_process: bool) -> None:
        super().__init__(env)
        self._has_process = has_process
        self.observation_space = spaces.Box(-np.inf, np.inf, (size,))
        self.is_live = True
        self._interface, self._nothing = interface, np.zeros(size, np.float32)

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        # The vector's own reset, after an episode's end, comes without a seed.
        if seed is None:
            return self._nothing, {}
        if self._has_process:
            # Forked processes start with the same global generators, and would share their luck.
            random.seed(seed)
            np.random.seed(seed)
        return self._interface.rows(self.env.reset(seed=seed)[0])[0][0], {}

    def step(self, action: Any) -> Any:
        if not self.is_live:
            return self._nothing, 0.0, False, False, {}
        observation, reward, terminated, truncated, _ = self.env.step(action)
        return self._interface.rows(observation)[0][0], reward, terminated, truncated, {}


class Lanes:
    """What the core calls. The core cannot pass an exception on, so the task keeps it."""

    def __init__(self, task: "SlowTask") -> None:
        self._task = task
        self._envs: Any = None
        self._live: list[bool] = []
        self._steps = np.zeros(task.count, int)

    def _guarded(self, action: Callable[[], Any]) -> Any:
        if self._task.failure:
            return None
        try:
            return np.asarray(action(), np.float32).ravel().tolist()
        except BaseException as error:  # noqa: BLE001 (`Run` raises it again)
            self._task.failure = error
            return None

    def reset(self, seeds: list[int | None]) -> Any:
        def start() -> Any:
            if self._envs is None or self._envs.closed:
                self._envs, self._live = self._task.make_vector(), []
                self._envs.reset()
            mask = np.array([seed is not None for seed in seeds])
            self._steps[mask] = 0
            return self._envs.reset(seed=seeds, options={"reset_mask": mask})[0]

        return self._guarded(start)

    def step(self, actions: list[float], live: list[bool]) -> Any:
        def advance() -> Any:
            if live != self._live:
                self._envs.set_attr("is_live", live)
                self._live = live
            rows = np.reshape(actions, (len(live), -1))
            formed = self._task.interface.actions(rows, self._task.chooses)
            observations, rewards, terminated, truncated, _ = self._envs.step(formed)
            self._steps += live
            if self._task.watches and self._steps.max() >= CEILING.steps:
                raise EndlessEpisode
            return np.column_stack([observations, rewards, terminated, truncated])

        return self._guarded(advance)


def registration_of(env: Any) -> Any:
    """Gymnasium's entry for it, unless wrappers have since made another task of it."""
    own: Any = getattr(env, "spec", None)
    entry = own and gym.registry.get(own.id)
    is_as_registered = entry and len(own.additional_wrappers) == len(entry.additional_wrappers)
    return own if is_as_registered else None


class SlowTask:
    def __init__(
        self, make: Callable[[], Any], count: int, in_processes: bool, target: float | None
    ) -> None:
        self.failure: BaseException | None = None
        self.watches = False
        """Whether an episode that reaches the ceiling raises `EndlessEpisode`."""
        self._make, self.count, self._in_processes = make, count, in_processes
        self._vectors: list[Any] = []
        with closing(self._checked(make())) as env:
            parts, quantities = describe_observations(env.observation_space)
            actions, form = describe_actions(env.action_space)
            registered = registration_of(env)
        self.chooses = "Discrete" in actions or "Choices" in actions
        self._size = len(quantities)
        self.interface = Interface({"observation": parts, "action": form}, self._size)
        self._description = {
            "name": registered.id if registered else type(env).__name__,
            "lanes": count,
            "observations": quantities,
            "actions": actions,
            "interface": {"observation": parts, "action": form},
            "target": registered and registered.reward_threshold if target is None else target,
        }

    @staticmethod
    def _checked(env: Any) -> Any:
        if not hasattr(env, "observation_space") or not hasattr(env, "action_space"):
            raise TypeError(f"{env!r} is no environment: it lacks its spaces.")
        return env

    def find_horizon(self, progress: bool | None) -> Horizon:
        with closing(self._make()) as env:
            return horizon_of(env, progress)

    def spec(self, settings: str, horizon: Horizon | None) -> _native.Spec:
        """For a new run. Without a horizon, it has that of the settings."""
        self.close()
        self.failure, self.watches = None, horizon == CEILING
        about = self._description | {"horizon_is_imposed": bool(horizon and horizon.is_imposed)}
        settings += f"&horizon={horizon.steps}" if horizon else ""
        return _native.Spec.outside(about, lambda: Lanes(self), settings)

    def make_vector(self) -> Any:
        make, about = self._make, (self.interface, self._size, self._in_processes)
        kind = gym.vector.AsyncVectorEnv if self._in_processes else gym.vector.SyncVectorEnv
        vector = kind([lambda: Row(make(), *about)] * self.count)
        self._vectors.append(vector)
        if not self._in_processes and len({id(it.unwrapped) for it in vector.envs}) < self.count:
            raise ValueError(
                "The function gives the same environment each time, so episodes would disturb "
                "each other. Let it make a new one, or pass the environment itself to be copied."
            )
        return vector

    def close(self) -> None:
        """Ends the environments and their processes. Training on makes new ones."""
        while self._vectors:
            self._vectors.pop().close(terminate=True)
