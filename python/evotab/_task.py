"""From whatever `train` is given as a task to a spec: built in, compiled, or on the slow path."""

import importlib.util
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._check import Difference, Unchecked, check
from ._compiled import Compiled, from_class, frozen
from ._copying import copy_of
from ._episodes import own_luck
from ._lanes import close, habits_of
from ._settings import Vectors, spec_of
from ._snapshot import is_users
from ._words import DifferenceWarning, SlowPathWarning, warn

if TYPE_CHECKING:
    from ._slow import SlowTask

# The last two cannot be trained, and their reader says what to do.
FILES = (".py", ".xml", ".mjcf", ".ipynb", ".txt")
# What the slow path adds to each step of an environment.
OVERHEAD_SECONDS = 3e-6


def registration(task: Any) -> Any:
    """Gymnasium's entry for an id or a class, if it is installed and has one."""
    if not importlib.util.find_spec("gymnasium"):
        return None
    import gymnasium as gym

    if isinstance(task, str):
        return gym.registry.get(task)
    names = (task, f"{task.__module__}:{task.__name__}")
    entries = [it for it in gym.registry.values() if it.entry_point in names]
    facts = ("kwargs", "max_episode_steps", "reward_threshold", "additional_wrappers")
    if len({repr([getattr(it, fact) for fact in facts]) for it in entries}) > 1:
        raise ValueError(
            f"{task.__name__} is registered as several tasks: {', '.join(it.id for it in entries)}. "
            "Pass the id of the one to train in place of the class."
        )
    return entries[-1] if entries else None


def is_file(given: Any) -> bool:
    """A spec may end in a file's name too, and a path may hold a `=`."""
    if not isinstance(given, str):
        return isinstance(given, os.PathLike)
    if not given.lower().endswith(FILES):
        return False
    # `Path.is_file` would raise for a text as long as a link.
    exists = os.path.isfile(given)  # noqa: PTH113
    return exists or not re.search(r"(^|[&#?])\s*env\s*=", given, re.IGNORECASE)


def is_nested(value: Any) -> bool:
    kinds = list | tuple | np.ndarray
    return isinstance(value, kinds) and any(isinstance(it, kinds) for it in value)


def class_of(entry: Any) -> Any:
    from gymnasium.envs.registration import load_env_creator

    point = entry.entry_point
    return load_env_creator(point) if isinstance(point, str) else point


def wrapped(wrap: Callable[[Any], Any], base: str) -> Any:
    import gymnasium as gym

    return wrap(gym.make(base))


def made_by_gymnasium(entry: Any, arguments: Mapping[str, Any]) -> Any:
    import gymnasium as gym

    return gym.make(entry, disable_env_checker=True, **arguments)


@dataclass
class Task:
    given: Any
    settings: str = ""
    """The run's, some of which decide whether a class can be compiled."""
    base: str | None = None
    env_kwargs: Mapping[str, Any] = field(default_factory=dict)
    reward_threshold: float | None = None
    is_slow: bool = False
    checks: bool = True
    compiled: Compiled | None = None
    check: str | None = None
    """How the first steps of the compiled task compared with CPython's."""
    why_slow: str = ""

    def __post_init__(self) -> None:
        _native.refuse_idle_keys(self.settings)
        self._is_file = is_file(self.given)
        if self._is_file:
            self.given = os.fspath(self.given)
        given = self.given
        self._entry: Any = None
        self._class: Any = None
        if isinstance(given, str):
            is_ours = "=" in given or self._is_file or _native.is_task(given)
            self._entry = None if is_ours else registration(given)
            self._class = self._entry and class_of(self._entry)
        elif isinstance(given, type):
            self._entry, self._class = registration(given), given
        elif not callable(given) and not hasattr(given, "step"):
            raise TypeError(
                f"A task is a name, a file, a link, a class or an environment, not {given!r}."
            )
        is_wrapper = any(it.__name__ == "Wrapper" for it in getattr(self._class, "__mro__", []))
        if is_wrapper and not self.base:
            raise ValueError(
                f'{self._class.__name__} is a wrapper, and needs a base such as "Hopper-v5".'
            )
        is_in_python = bool(self._class) or not isinstance(given, str)
        self._refuse_idle_options(is_in_python, is_wrapper)
        self.compiler_settings = dict(_native.compiler_settings(self.settings))
        if is_in_python and not self.is_slow:
            self._compile()
            self.is_slow = not self.compiled

    def _refuse_idle_options(self, is_in_python: bool, is_wrapper: bool) -> None:
        if self.env_kwargs and not isinstance(self.given, str) and not callable(self.given):
            raise ValueError(
                "env_kwargs has no effect on an environment that is already made. Pass its class, "
                "or make it with those arguments."
            )
        if self.base and (is_in_python or self.is_slow) and not is_wrapper:
            raise ValueError(
                "base has no effect here: it is the task that a wrapper class goes round."
            )
        if self.reward_threshold is not None and not self.is_slow and not is_in_python:
            raise ValueError(
                "reward_threshold has no effect on a built-in task, a file or a link. A file states "
                "its target in gym.register, and a comparison takes threshold."
            )

    def maker(self) -> Callable[[], Any]:
        """What makes a new environment in CPython, as the user would."""
        given = self.given
        if isinstance(given, type) and self.base:
            return partial(wrapped, self._constructor(), self.base)
        if isinstance(given, str) or self._entry:
            return partial(made_by_gymnasium, self._entry or given, self.env_kwargs)
        return partial(given, **self.env_kwargs) if callable(given) else partial(copy_of, given)

    def _constructor(self) -> Callable[..., Any]:
        registered = self._entry.kwargs if self._entry else {}
        return partial(self._class, **{**registered, **self.env_kwargs})

    def _compile(self) -> None:
        """Takes the first way that compiles and agrees with CPython."""
        entry, settings = self._entry, "&".join(map("=".join, self.compiler_settings.items()))
        is_plain = isinstance(self._class, type) and is_users(self._class)
        ways = [self._from_class] * (is_plain and not (entry and entry.additional_wrappers))
        for way in ways if self.base else [*ways, self._frozen]:
            if compiled := way(settings):
                self.why_slow = self._objection_to(compiled, settings)
                self.compiled = None if self.why_slow else compiled
            if self.compiled:
                return
        self.why_slow = self.why_slow or "The wrapper belongs to an installed package."

    def _target(self, registered: Any) -> float | None:
        own = self.reward_threshold
        return getattr(registered, "reward_threshold", None) if own is None else own

    def _attempt(self, compile: Callable[[], Compiled]) -> Compiled | None:
        try:
            return compile()
        except ValueError as refusal:
            self.why_slow = str(refusal)
        except Exception as error:  # noqa: BLE001 (an object may do anything when it is looked at)
            self.why_slow = f"Its objects could not be copied for the compiler: {error!r}."
        return None

    def _from_class(self, settings: str) -> Compiled | None:
        entry = self._entry
        facts = {
            "max_episode_steps": entry and entry.max_episode_steps,
            "reward_threshold": self._target(entry),
            "kwargs": (entry and entry.kwargs) or None,
        }
        return self._attempt(
            partial(from_class, self._class, self.env_kwargs, self.base, facts, settings)
        )

    def _frozen(self, settings: str) -> Compiled | None:
        from ._slow import registration_of, require_environment

        with own_luck():
            env = require_environment(self.maker()())
        facts = {"reward_threshold": self._target(registration_of(env))}
        compiled = self._attempt(partial(frozen, env, facts, settings))
        # Only what cannot be compiled can hold a simulator open.
        if not compiled:
            close(env)
        return compiled

    def can_be_remade(self) -> bool:
        """Whether CPython can make the very task that is trained."""
        return not any(key.startswith("arg-") for key in self.compiler_settings)

    def _objection_to(self, compiled: Compiled, settings: str) -> str:
        """Why the slow path is the better one, if it is."""
        spec, name = compiled.spec(settings), compiled.name.removeprefix("Frozen")
        # The slow path has neither a built-in base nor the compiler's settings.
        may_go_slow = not self.base and not self.compiler_settings
        if may_go_slow and self._is_slower(spec):
            return "Compiled, it would be slower, since every episode takes all of its branches."
        if not self.checks:
            return ""
        try:
            if not self.can_be_remade():
                raise Unchecked("its arguments were not given as env_kwargs")
            make = self.maker() if compiled.is_frozen else self._constructor()
            self.check = check(spec, compiled, make, self.base, self.compiler_settings)
        except Difference as found:
            self.check = f"Compiled, {name} differs from itself in CPython. {found}."
            if may_go_slow:
                is_remade = isinstance(self.given, str) or callable(self.given)
                advice = " If __init__ draws at random, make one object and pass that."
                return self.check + advice * is_remade
            warn(f"{self.check} slow=True trains it as it is.", DifferenceWarning)
        except Unchecked as why:
            self.check = f"The first steps of {name} could not be checked against CPython: {why}."
            if self.base or not self.can_be_remade():
                warn(self.check)
        return ""

    def _is_slower(self, spec: _native.Spec) -> bool:
        if spec.step_seconds() < OVERHEAD_SECONDS:
            return False
        with own_luck():
            return spec.step_seconds() > habits_of(self.maker()()).step_seconds + OVERHEAD_SECONDS

    def spec(self, settings: str) -> _native.Spec:
        """For a task that is not slow."""
        if self.compiled:
            return self.compiled.spec(settings)
        if awkward := [key for key, it in self.env_kwargs.items() if is_nested(it)]:
            raise ValueError(
                f"The argument {awkward[0]} is nested, and a link holds only flat lists."
            )
        own = {f"arg-{name}": value for name, value in self.env_kwargs.items()}
        settings = spec_of(settings, own | ({"base": self.base} if self.base else {}))
        if self._is_file:
            spec = _native.Spec(settings, path=self.given)
        elif "=" in self.given:
            spec = _native.Spec("&".join(filter(None, [self.given, settings])))
        else:
            spec = _native.Spec(spec_of(settings, {"env": self.given}))
        for note in spec.notes:
            warn(note)
        return spec

    def slow(self, vectors: Vectors, threads: int) -> "SlowTask":
        """Warns that it is, unless that was asked for."""
        if not importlib.util.find_spec("gymnasium"):
            raise ValueError(f"This task needs Gymnasium, which is not installed. {self.why_slow}")
        from ._slow import SlowTask

        task = SlowTask(self.maker(), vectors, threads, self.reward_threshold)
        if self.why_slow:
            warn(
                "This is the slow path: Python steps the environment, which is far slower than a "
                "compiled one, and the run has no link. With slow=True there is no such warning. "
                + self.why_slow,
                SlowPathWarning,
            )
        return task
