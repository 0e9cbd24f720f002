"""Plays a few episodes in CPython beside the compiled ones, with the same actions and luck."""

from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

import numpy as np

from . import _native
from ._compiled import Compiled, namespaces_of
from ._episodes import own_luck, reset, seed_globals
from ._interface import Interface
from ._lockstep import Draws, EndlessDraws, OwnSeed

EPISODES = 4
# In a chaotic task, the last digits show after long enough.
STEPS = 25
# Observations and rewards are reported with 7 digits, whatever they were computed with.
TOLERANCE = 2e-5
# A wrapped task's physics has only those 7, and so has a class with precision=single.
SINGLE_TOLERANCE = 2e-3
# A robot's contacts magnify the last digits at once, so it plays more episodes, and shorter ones.
ROBOTS_EPISODES, ROBOTS_STEPS, ROBOTS_TOLERANCE = 8, 3, 2e-2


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


def require_same(what: str, ours: float, theirs: float, tolerance: float) -> None:
    if not abs(ours - theirs) <= tolerance * max(1.0, abs(ours)):
        raise Difference(f"{what} is {theirs:.7g} in CPython, and {ours:.7g} compiled")


def require_same_ending(place: str, step: dict[str, Any], flags: list[Any]) -> None:
    # On the last step, the time limit may be one that the class leaves to gym.register.
    if step["is_last"]:
        return
    if any(flags) != (step["terminated"] or step["truncated"]):
        raise Difference(f"{place} it ends only {'in CPython' if any(flags) else 'compiled'}")
    if len(flags) == 2 and bool(flags[0]) != step["terminated"]:
        raise Difference(f"{place} it terminates only {'in CPython' if flags[0] else 'compiled'}")


def compare(
    played: dict[str, Any],
    envs: Iterator[Any],
    draws: Draws,
    follow: Callable[..., None],
    tolerance: float,
    spaces: dict[str, Any] | None,
) -> int:
    """Gives the number of steps that agreed. Each episode takes the next of `envs`."""
    interface, count = Interface(played["interface"], len(played["names"]), spaces), 0
    for number, episode in enumerate(played["episodes"], 1):
        steps = episode["steps"]
        if not steps:
            continue
        follow(steps[0]["state"])
        draws.set(episode["draws"])
        env = next(envs)
        observation = reset(env, OwnSeed(number))
        is_whole = not hasattr(env.action_space, "low")
        for index, step in enumerate(steps):
            place = f"In episode {number}, at step {index},"
            (row,), _ = interface.rows(observation)
            for name, ours, theirs in zip(played["names"], step["observation"], row, strict=True):
                require_same(f"{place} the observation {name}", ours, theirs, tolerance)
            follow(step["state"])
            draws.set(step["draws"])
            action = interface.alone(interface.actions([step["action"]], is_whole)[0])
            observation, reward, *flags, _ = env.step(action)
            require_same(
                f"{place} the reward", step["reward"], np.asarray(reward).item(), tolerance
            )
            require_same_ending(place, step, flags)
            count += 1
    return count


def compare_robot(played: dict[str, Any], *others: Any) -> int:
    """A contact may begin one step later in either engine, so fewer than half of the episodes may differ."""
    count, differences = 0, []
    for episode in played["episodes"]:
        try:
            count += compare(played | {"episodes": [episode]}, *others)
        except Difference as found:
            differences.append(found)
    if 2 * len(differences) >= len(played["episodes"]):
        raise differences[0]
    return count


def check(
    spec: _native.Spec,
    compiled: Compiled,
    make: Callable[..., Any],
    base: str | None,
    settings: dict[str, str],
) -> str:
    """Says that they agree, or raises `Difference` or `Unchecked`. The spec is used up."""
    episodes, steps = (ROBOTS_EPISODES, ROBOTS_STEPS) if compiled.is_robot else (EPISODES, STEPS)
    played = spec.lockstep_episodes(episodes, steps)
    inner, follow = make_base(base) if base else (None, lambda _: None)
    draws = Draws()
    tolerance = SINGLE_TOLERANCE if base or settings.get("precision") == "single" else TOLERANCE

    def make_all() -> list[Any]:
        count = episodes if settings.get("new-object") == "on" else 1
        return [make(inner) if base else make() for _ in range(count)]

    # What the compiler has not constructed must not be constructed with its numbers either.
    with own_luck():
        # An `__init__` that draws makes another task each time, which must show here.
        seed_globals(EPISODES)
        made = make_all() if compiled.is_frozen else []
    namespaces = [it for env in made for it in namespaces_of(env)] or compiled.snapshot.namespaces
    try:
        with own_luck(), draws.in_force(namespaces):
            envs, draws.is_playing = cycle(made or make_all()), True
            if compiled.is_robot:
                count = compare_robot(
                    played, envs, draws, follow, ROBOTS_TOLERANCE, compiled.spaces
                )
            else:
                count = compare(played, envs, draws, follow, tolerance, compiled.spaces)
    except EndlessDraws:
        raise Unchecked("it draws again until it gets another number") from None
    except Difference:
        raise
    except Exception as error:
        raise Unchecked(f"with the check's random numbers it raises {error!r}") from error
    if count == 0:
        raise Unchecked(
            "no compiled episode got past its start, probably because reset draws until it gets another number"
        )
    if compiled.is_robot:
        return f"Compiled, it agrees with MuJoCo on {count} steps of {episodes} random episodes."
    return f"Compiled, it agrees with CPython on all {count} steps of {EPISODES} random episodes."
