"""Gives CPython the compiled environment's random numbers, for the length of a check."""

import builtins
import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np

from . import _native

MOST_DRAWS = 100_000


class EndlessDraws(Exception):
    """A loop draws until it gets another number, and in a check all of a step's are the same."""


class OwnSeed(int):
    """The seed that the check gives to `reset`. Training gives none, so this one fixes nothing."""


def _masked(generator: np.random.Generator, count: int) -> int:
    """A whole number below the count, as the generator's shuffle draws it."""
    mask = (1 << (count - 1).bit_length()) - 1
    while (drawn := int(generator.integers(2**32, dtype=np.uint32)) & mask) >= count:
        pass
    return drawn


# The real classes, taken before a check replaces them.
_REAL: dict[str, Any] = {
    "Random": random.Random,
    "RandomState": np.random.RandomState,
    "Generator": np.random.default_rng,
}


def _seeded(family: str, seed: Any) -> dict[str, Callable[[int], Any]] | None:
    """The real generator's draws of each kind, since the compiler repeats those of a fixed seed."""
    if not isinstance(seed, int | np.integer) or isinstance(seed, OwnSeed):
        return None
    real = _REAL[family](int(seed))
    whole = getattr(real, {"Random": "randrange", "RandomState": "randint"}.get(family, "integers"))
    return {
        "uniform": lambda _: real.random(),
        "normal": lambda _: real.gauss(0, 1) if family == "Random" else real.standard_normal(),
        "below": whole,
        "place": partial(_masked, real) if family == "Generator" else whole,
    }


def _each(draw: Callable[..., Any], *parts: Any) -> Any:
    every = np.broadcast(*parts, 0)
    return np.array([draw(*own[:-1]) for own in every]).reshape(every.shape)[()]


class Draws:
    """The compiler's own `random` and `numpy.random`, on one uniform and one normal number."""

    def __init__(self) -> None:
        self.set([0.5, 0.0])
        self.is_playing = False
        task = SimpleNamespace(
            uniform=lambda _: self._draw(0),
            normal=lambda _: self._draw(1),
            era=lambda: self.is_playing,
            is_fixed_seed=lambda seed: seed is not None and not isinstance(seed, OwnSeed),
            seeded=_seeded,
            is_exact=lambda era, real: era == self.is_playing and real is not None,
            exactly=lambda real, kind, count, many: (
                [real[kind](count) for _ in range(many)],
                real,
            ),
        )
        core = SimpleNamespace(
            Any=Any,
            is_known=lambda _: True,
            is_poison=lambda _: False,
            items=list,
            python=lambda value: value,
            apply=lambda _, value: math.log(value) if value > 0 else -math.inf,
        )
        python = self._module(_native.PYTHON_RANDOM, {"_core": core, "_task": task, "math": math})
        numpy = SimpleNamespace(**vars(np), _each=_each)
        modules = {"_core": core, "math": math, "random": python, "numpy": numpy}
        self._stand_ins = {random: python, np.random: self._module(_native.NUMPY_RANDOM, modules)}

    @staticmethod
    def _module(text: str, modules: dict[str, Any]) -> ModuleType:
        module = ModuleType("lockstep")
        # NumPy imports parts of itself on first use, through the caller's `__import__`.
        own = {"__import__": lambda name, *rest: modules.get(name) or __import__(name, *rest)}
        vars(module)["__builtins__"] = {**vars(builtins), **own}
        exec(text, vars(module))  # noqa: S102 (it is evotab's own library)
        return module

    def set(self, numbers: Sequence[float]) -> None:
        self._numbers, self._count = numbers, 0

    def _draw(self, kind: int) -> float:
        self._count += 1
        if self._count > MOST_DRAWS:
            raise EndlessDraws
        return self._numbers[kind]

    @contextmanager
    def in_force(self, namespaces: Sequence[Any]) -> Iterator[None]:
        """These dictionaries and classes may hold generators, or functions that were imported by name."""
        from gymnasium import Space
        from gymnasium.utils import seeding

        generator = self._stand_ins[np.random].Generator()
        changes: list[tuple[Any, Any, Any]] = [
            (real, name, own)
            for real, stand_in in self._stand_ins.items()
            for name, own in vars(stand_in).items()
            if callable(own) and not name.startswith("_") and hasattr(real, name)
        ]
        swaps = {id(getattr(real, name)): own for real, name, own in changes}
        for space in {id(it): it for it in namespaces}.values():
            for name, value in (space if isinstance(space, dict) else vars(space)).items():
                if isinstance(value, np.random.Generator | np.random.RandomState):
                    changes.append((space, name, generator))
                elif isinstance(value, random.Random):
                    changes.append((space, name, self._stand_ins[random].Random()))
                elif id(value) in swaps:
                    changes.append((space, name, swaps[id(value)]))
        changes.append((seeding, "np_random", lambda seed=None: (type(generator)(seed), 0)))
        with ExitStack() as stack:
            for space, name, own in changes:
                if isinstance(space, dict):
                    stack.callback(space.__setitem__, name, space[name])
                    space[name] = own
                else:
                    stack.enter_context(patch.object(space, name, own))
            stack.enter_context(patch.object(Space, "np_random", generator))
            yield
