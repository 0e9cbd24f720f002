"""Plays a few episodes in CPython beside the compiled ones, with the same actions and luck."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _native
from ._interface import Interface
from ._lockstep import Draws, EndlessDraws
from ._source import Source

EPISODES = 4
# The core's numbers have 7 digits, and in a chaotic task that shows after long enough.
STEPS = 25
TOLERANCE = 2e-3


class Difference(Exception):
    pass


class Unchecked(Exception):
    """Why there is nothing to compare with."""


def make_base(name: str) -> tuple[Any, Callable[[list[float]], None]]:
    """Gymnasium's own task, and what gives it the state that ours has."""
    import gymnasium as gym

    try:
        inner = gym.make(name).unwrapped
    except gym.error.Error as error:
        raise Unchecked(f"Gymnasium cannot make {name} here ({error})") from error
    wanted: list[float] = []

    def put() -> Any:
        if hasattr(inner, "set_state"):
            count, speeds = inner.model.nq, inner.model.nv
            inner.set_state(np.array(wanted[:count]), np.array(wanted[count : count + speeds]))
        else:
            inner.state = np.array(wanted[: len(inner.state)])
        observe = getattr(inner, "_get_obs", None) or getattr(inner, "_get_ob", None)
        return observe() if observe else np.float32(inner.state)

    class Base(gym.Wrapper):
        def reset(self, **options: Any) -> Any:
            info = self.env.reset(**options)[1]
            return put(), info

    def follow(state: list[float]) -> None:
        is_under_way, wanted[:] = bool(wanted), state
        if is_under_way and getattr(inner, "state", True) is not None:
            put()

    return Base(inner), follow


def require_same(what: str, ours: float, theirs: float, scale: float = 1.0) -> None:
    if not abs(ours - theirs) <= TOLERANCE * max(scale, abs(ours)):
        raise Difference(f"{what} is {theirs:.6g} in CPython, and {ours:.6g} compiled")


def compare(played: dict[str, Any], env: Any, draws: Draws, follow: Callable[..., None]) -> int:
    """Gives the number of steps that agreed."""
    interface, count = Interface(played["interface"], len(played["names"])), 0
    for number, episode in enumerate(played["episodes"], 1):
        steps = episode["steps"]
        if not steps:
            continue
        follow(steps[0]["state"])
        draws.set(episode["draws"])
        observation = env.reset(seed=number)
        has_info = isinstance(observation, tuple) and isinstance(observation[-1], dict)
        observation = observation[0] if has_info else observation
        is_whole = not hasattr(env.action_space, "low")
        for index, step in enumerate(steps):
            place = f"In episode {number}, at step {index},"
            (row,), _ = interface.rows(observation)
            for name, ours, theirs in zip(played["names"], step["observation"], row, strict=True):
                require_same(f"{place} the observation {name}", ours, theirs)
            follow(step["state"])
            draws.set(step["draws"])
            action = interface.alone(interface.actions([step["action"]], is_whole)[0])
            observation, reward, *flags, _ = env.step(action)
            require_same(f"{place} the reward", step["reward"], np.asarray(reward).item())
            if any(flags) != step["ends"] and not step["is_last"]:
                raise Difference(
                    f"{place} it ends only {'in CPython' if any(flags) else 'compiled'}"
                )
            count += 1
    return count


def check(spec: _native.Spec, source: Source, make: Callable[..., Any], base: str | None) -> str:
    """Says that they agree, or raises `Difference` or `Unchecked`. The spec is used up."""
    played = json.loads(spec.lockstep_episodes(EPISODES, STEPS))
    inner, follow = make_base(base) if base else (None, lambda _: None)
    draws = Draws()
    try:
        with draws.in_force(source.modules):
            count = compare(played, make(inner) if base else make(), draws, follow)
    except EndlessDraws:
        raise Unchecked("it draws again until it gets another number") from None
    if count == 0:
        raise Unchecked("no compiled step was finite")
    return f"Compiled, it agrees with CPython on all {count} steps of {EPISODES} random episodes."
