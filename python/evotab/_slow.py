"""The slow path: an environment that Python steps, through Gymnasium's vector API."""

import json
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces

from . import _native
from ._interface import Interface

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
        name = " ".join(key.strip('"') for key in path) or "obs"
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

    def __init__(self, env: Any, interface: Interface, size: int) -> None:
        super().__init__(env)
        self.observation_space = spaces.Box(-np.inf, np.inf, (size,))
        self.is_live = True
        self._interface, self._nothing = interface, np.zeros(size, np.float32)

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        # The vector's own reset, after an episode's end, comes without a seed.
        if seed is None:
            return self._nothing, {}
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
            if self._envs is None:
                self._envs = self._task.make_vector()
                self._envs.reset()
            mask = np.array([seed is not None for seed in seeds])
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
            return np.column_stack([observations, rewards, terminated | truncated])

        return self._guarded(advance)


class SlowTask:
    def __init__(
        self, make: Callable[[], Any], count: int, in_processes: bool, target: float | None
    ) -> None:
        self.failure: BaseException | None = None
        self._make, self._count, self._in_processes = make, count, in_processes
        self._vectors: list[Any] = []
        env = make()
        if not hasattr(env, "observation_space") or not hasattr(env, "action_space"):
            raise TypeError(f"{env!r} is no environment: it lacks its spaces.")
        parts, quantities = describe_observations(env.observation_space)
        actions, form = describe_actions(env.action_space)
        registered = getattr(env, "spec", None)
        self.horizon: int | None = registered and registered.max_episode_steps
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
        env.close()

    def spec(self, settings: str) -> _native.Spec:
        if self.horizon and "horizon=" not in settings:
            settings += f"&horizon={self.horizon}"
        return _native.Spec.outside(json.dumps(self._description), lambda: Lanes(self), settings)

    def make_vector(self) -> Any:
        make, interface, size = self._make, self.interface, self._size
        kind = gym.vector.AsyncVectorEnv if self._in_processes else gym.vector.SyncVectorEnv
        self._vectors.append(kind([lambda: Row(make(), interface, size)] * self._count))
        return self._vectors[-1]

    def close(self) -> None:
        for vector in self._vectors:
            vector.close(terminate=True)
