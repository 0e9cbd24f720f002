"""A vector of environments on the slow path, each with its own object and its own luck."""

import copy
import random
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._episodes import close, optional_method, reset, seed_globals, step
from ._fields import Field
from ._interface import Interface
from ._recipe import Recipe
from ._words import EndlessEpisode

RESET, STEP, BEHAVIOUR = range(3)
# A request to reset has this for each lane: its seed, and the factors of the two varied fields.
START = np.dtype([("seed", np.uint32), ("factors", np.float32, 2)])
# The slow path adds this much to each step of an environment, in any process.
OWN_SECONDS = 9e-6
PROBE_STEPS, PROBE_SECONDS = 100, 0.1


def behaviour_of(env: Any) -> dict[str, tuple[Any, ...]]:
    """Each value of its `behaviour()`, followed by its range if that is given."""
    method = optional_method(env, "behaviour", "behavior")
    found = method and method()
    if found is None:
        return {}
    if not isinstance(found, dict):
        found = {f"behaviour[{at}]": value for at, value in enumerate(np.ravel(found))}
    return {str(name): it if isinstance(it, tuple) else (it,) for name, it in found.items()}


def spaces_of(env: Any) -> list[Any]:
    inner = getattr(env, "unwrapped", env)
    names = ("action_space", "observation_space")
    return [getattr(it, name) for it in (env, inner) for name in names if hasattr(it, name)]


def has_been_sampled(space: Any) -> bool:
    parts = getattr(space, "spaces", ())
    parts = parts.values() if isinstance(parts, dict) else parts
    return vars(space).get("_np_random") is not None or any(map(has_been_sampled, parts))


def generators_of(thing: Any, depth: int = 3) -> Iterator[Any]:
    """Those that it holds, also in its helpers and under its wrappers."""
    for name, value in getattr(thing, "__dict__", {}).items():
        if isinstance(value, np.random.Generator | np.random.RandomState | random.Random):
            yield from [value] * (name != "_np_random")
        elif depth and not isinstance(value, type(np) | type) and not callable(value):
            yield from generators_of(value, depth - (name != "env"))


@dataclass(frozen=True)
class Habits:
    """Where an environment takes its luck from. Only what it does has to be paid for."""

    steps_with_random: bool
    fixes_numpys_seed: bool
    ignores_its_seed: bool
    samples_spaces: bool
    behaviour: dict[str, tuple[Any, ...]]
    step_seconds: float


def habits_of(env: Any) -> Habits:
    """It plays the start of a random episode, and disturbs the global generators."""
    space, inner = copy.deepcopy(env.action_space), getattr(env, "unwrapped", env)
    space.seed(0)
    actions, draws = [space.sample() for _ in range(PROBE_STEPS)], []
    seed_globals(0)
    reset(env, 0)
    before, count, start = random.getstate(), 0, time.perf_counter()
    for action in actions:
        count += 1
        if any(step(env, action)[2:]) or time.perf_counter() > start + PROBE_SECONDS:
            break
    seconds, behaviour = (time.perf_counter() - start) / count, behaviour_of(env)
    steps_with_random, generator = random.getstate() != before, vars(inner).get("_np_random")
    for seed in (1, 2):
        seed_globals(seed)
        reset(env, seed)
        draws.append(np.random.random())
    return Habits(
        steps_with_random,
        fixes_numpys_seed=draws[0] == draws[1],
        ignores_its_seed=generator is not None and vars(inner).get("_np_random") is generator,
        samples_spaces=any(map(has_been_sampled, spaces_of(env))),
        behaviour=behaviour,
        step_seconds=seconds,
    )


class Lane:
    def __init__(self, env: Any, habits: Habits) -> None:
        self.env, self.steps, self._habits = env, 0, habits
        self._generators = list(generators_of(env))
        self._numpys, self._pythons = np.random.MT19937(0), random.getstate()

    def start(self, seed: int) -> Any:
        """An episode's seed decides every generator, so it does not matter which lane plays it."""
        np.random.set_bit_generator(self._numpys)
        seed_globals(seed)
        others = [*self._generators, *spaces_of(self.env) * self._habits.samples_spaces]
        for place, other in enumerate(others, 1):
            own = (seed + place * 0x9E3779B1) % 2**32
            if isinstance(other, np.random.Generator):
                other.bit_generator.state = type(other.bit_generator)(own).state
            else:
                other.seed(own)
        if self._habits.ignores_its_seed:
            self.env.unwrapped.np_random = np.random.default_rng(seed)
        self.steps, observation = 0, reset(self.env, seed)
        if self._habits.steps_with_random:
            self._pythons = random.getstate()
        return observation

    def step(self, action: Any) -> tuple[Any, Any, Any, Any]:
        self.steps += 1
        # A change of generator drops a spare normal number, which would alter a fixed sequence.
        if not self._habits.fixes_numpys_seed:
            np.random.set_bit_generator(self._numpys)
        if not self._habits.steps_with_random:
            return step(self.env, action)
        random.setstate(self._pythons)
        result = step(self.env, action)
        self._pythons = random.getstate()
        return result


def rollout_checksum(env: Any, habits: Habits, interface: Interface) -> int:
    """Of the start of a random episode, to a few digits, since the last may vary by machine."""
    lane, space = Lane(env, habits), copy.deepcopy(env.action_space)
    space.seed(0)
    first = lane.start(0)
    try:
        (row,), _ = interface.rows(first)
    except ValueError:
        raise ValueError(
            "The observation that reset returns does not fit observation_space."
        ) from None
    numbers = [*row]
    for _ in range(PROBE_STEPS):
        observation, reward, *flags = lane.step(space.sample())
        numbers += [interface.rows(observation)[0].sum(), np.asarray(reward).item()]
        if any(flags):
            break
    return zlib.crc32(" ".join(f"{it:.3g}" for it in numbers).encode())


@dataclass
class Plan:
    """All that a vector needs to know."""

    recipe: Recipe
    varied: list[Field]
    makes_new_objects: bool
    habits: Habits
    interface: Interface
    size: int
    chooses: bool
    ceiling: int | None = None
    """An episode that reaches this many steps raises `EndlessEpisode`."""


class Lanes:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._lanes: dict[int, Lane] = {}
        self._factors: dict[int, bytes] = {}

    def answer(self, request: bytes) -> bytes:
        """A request has its kind, a count of lanes and their numbers as single bytes, and then
        a start or an action for each lane. The answer has a row of `float32` for each."""
        kind, count = request[:2]
        numbers, given = request[2 : 2 + count], request[2 + count :]
        if kind == STEP:
            return self._step(numbers, np.frombuffer(given, np.float32).reshape(count, -1))
        if kind == RESET:
            return self._reset(numbers, np.frombuffer(given, START))
        found = (behaviour_of(self._lanes[number].env) for number in numbers)
        rows = [[own[name][0] for name in self._plan.habits.behaviour] for own in found]
        return bytes(np.array(rows, np.float32))

    def _reset(self, numbers: bytes, starts: Any) -> bytes:
        plan, rows = self._plan, np.empty((len(numbers), self._plan.size), np.float32)
        for number, (seed, factors), row in zip(numbers, starts.tolist(), rows, strict=True):
            is_other = plan.makes_new_objects or self._factors.get(number) != bytes(factors)
            if is_other and number in self._lanes:
                close(self._lanes.pop(number).env)
            if number not in self._lanes:
                # The shortest digits of a `float32` are the factor that was meant, such as 0.7.
                make = plan.recipe.scaled(plan.varied, [float(str(it)) for it in factors])
                self._lanes[number], self._factors[number] = (
                    Lane(make(), plan.habits),
                    bytes(factors),
                )
            plan.interface.write(self._lanes[number].start(seed), row)
        return bytes(rows)

    def _step(self, numbers: bytes, outputs: Any) -> bytes:
        plan, rows = self._plan, np.empty((len(numbers), self._plan.size + 3), np.float32)
        interface, results = plan.interface, []
        actions = interface.actions(outputs.copy(), plan.chooses)
        for number, action, row in zip(numbers, actions, rows[:, :-3], strict=True):
            lane = self._lanes[number]
            observation, reward, terminated, truncated = lane.step(interface.alone(action))
            interface.write(observation, row)
            reward = reward.item() if type(reward) is np.ndarray else reward
            results.append((reward, bool(terminated), bool(truncated)))
            if lane.steps == plan.ceiling:
                raise EndlessEpisode
        rows[:, -3:] = results
        return bytes(rows)

    def close(self) -> None:
        while self._lanes:
            close(self._lanes.popitem()[1].env)
