"""From whatever `train` is given as a task to a spec: built in, compiled, or on the slow path."""

import copy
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
from ._settings import spec_of
from ._source import NoSource, Source, is_users, literal
from ._unread import without_unread_entries
from ._words import DifferenceWarning, SlowPathWarning, warn

if TYPE_CHECKING:
    from ._slow import SlowTask

# The last two cannot be trained, and their reader says what to do.
FILES = (".py", ".xml", ".mjcf", ".ipynb", ".txt")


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


def letters(key: str) -> str:
    """All that tells one argument's key from another's."""
    return re.sub("[-_]", "", key).lower()


def is_nested(value: Any) -> bool:
    kinds = list | tuple | np.ndarray
    return isinstance(value, kinds) and any(isinstance(it, kinds) for it in value)


def class_of(entry: Any) -> Any:
    from gymnasium.envs.registration import load_env_creator

    point = entry.entry_point
    return load_env_creator(point) if isinstance(point, str) else point


@dataclass
class Task:
    given: Any
    settings: str = ""
    """The run's, some of which decide whether a class can be compiled."""
    base: str | None = None
    env_kwargs: Mapping[str, Any] = field(default_factory=dict)
    reward_threshold: float | None = None
    is_slow: bool = False
    source: Source | None = None
    text: str = ""
    """What a class is compiled from."""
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
        elif callable(given) or hasattr(given, "step"):
            self.why_slow = "Only a class can be compiled, and this is an object or a function."
        else:
            raise TypeError(
                f"A task is a name, a file, a link, a class or an environment, not {given!r}."
            )
        is_wrapper = any(it.__name__ == "Wrapper" for it in getattr(self._class, "__mro__", []))
        if is_wrapper and not self.base:
            raise ValueError(
                f'{self._class.__name__} is a wrapper, and needs a base such as "Hopper-v5".'
            )
        self._arguments = dict(self.env_kwargs)
        if self.is_slow:
            self.why_slow = ""
        elif self._class:
            self._compile()
        self.is_slow |= bool(self.why_slow)
        self._refuse_idle_options(is_wrapper)

    def _refuse_idle_options(self, is_wrapper: bool) -> None:
        if self.env_kwargs and not isinstance(self.given, str) and not callable(self.given):
            raise ValueError(
                "env_kwargs has no effect on an environment that is already made. Pass its class, "
                "or make it with those arguments."
            )
        if self.base and self.is_slow and not is_wrapper:
            raise ValueError(
                "base has no effect here: it is the task that a wrapper class goes round."
            )
        if self.reward_threshold is not None and not self.is_slow and not self.source:
            raise ValueError(
                "reward_threshold has no effect on a built-in task, a file or a link. A file states "
                "its target in gym.register, and a comparison takes threshold."
            )

    def _own_settings(self) -> dict[str, Any]:
        if nested := [name for name, value in self._arguments.items() if is_nested(value)]:
            raise ValueError(
                f"The argument {nested[0]} is nested, and a link holds only flat lists."
            )
        arguments = {f"arg-{name}": value for name, value in self._arguments.items()}
        return arguments | ({"base": self.base} if self.base else {})

    def _compile(self) -> None:
        if not isinstance(self._class, type) or not is_users(self._class):
            self.why_slow = "It belongs to an installed package."
        elif self._entry and self._entry.additional_wrappers:
            self.why_slow = "It is registered with additional wrappers."
        else:
            try:
                source = Source(self._class)
                self._keep_what_is_reached(source)
                self.source = source
            except (NoSource, ValueError) as error:
                self.why_slow = str(error) or "One of its arguments is no plain value."

    def _keep_what_is_reached(self, source: Source) -> None:
        """Present values may be secrets that no source shows, so not even a saved run gets the rest."""
        self.text = source.text + self._registering()
        reached, unused = self._compiled(self._compiler_settings()).reached()
        for name in self.env_kwargs:
            if letters(f"arg-{name}") in map(letters, unused):
                del self._arguments[name]
        self.text = without_unread_entries(reached, source.inlined)

    def _registering(self) -> str:
        entry = self._entry
        known = {
            "max_episode_steps": entry and entry.max_episode_steps,
            "reward_threshold": entry and entry.reward_threshold,
            "kwargs": (entry and entry.kwargs) or None,
        }
        if self.reward_threshold is not None:
            known["reward_threshold"] = self.reward_threshold
        facts = "".join(f", {name}={literal(it)}" for name, it in known.items() if it is not None)
        name = self._class.__name__
        line = f'\n\nimport gymnasium, numpy\ngymnasium.register("{name}-v0", entry_point={name}{facts})'
        return line if facts else ""

    def _compiler_settings(self) -> str:
        return "&".join(map("=".join, _native.compiler_settings(self.settings)))

    def _compiled(self, settings: str) -> _native.Spec:
        own = self._own_settings() | {"class": self._class.__name__}
        return _native.Spec.of_class(self.text, spec_of(settings, own))

    def _maker(self) -> Callable[..., Any]:
        return partial(
            self._class, **{**(self._entry.kwargs if self._entry else {}), **self.env_kwargs}
        )

    def spec(self) -> _native.Spec:
        """For a task that is not slow."""
        if self.source:
            return self._compiled(self.settings)
        settings = spec_of(self.settings, self._own_settings())
        if self._is_file:
            spec = _native.Spec(settings, path=self.given)
        elif "=" in self.given:
            spec = _native.Spec("&".join(filter(None, [self.given, settings])))
        else:
            spec = _native.Spec(spec_of(settings, {"env": self.given}))
        for note in spec.notes:
            warn(note)
        return spec

    def check(self) -> str | None:
        """Says how a compiled class compares with itself in CPython, and warns unless they agree."""
        if not self.source:
            return None
        settings = dict(_native.compiler_settings(self.settings))
        spec = self._compiled(self._compiler_settings())
        try:
            if any(key.startswith("arg-") for key in settings):
                raise Unchecked("its arguments were not given as env_kwargs")
            return check(spec, self.source, self._maker(), self.base, settings)
        except Difference as found:
            words = f"Compiled, {self._class.__name__} differs from itself in CPython. {found}."
            warn(f"{words} slow=True trains it as it is.", DifferenceWarning)
        except Unchecked as why:
            words = f"{self._class.__name__} could not be checked against CPython: {why}."
            warn(words)
        return words

    def slow(self, count: int, in_processes: bool) -> "SlowTask":
        """Warns that it is, unless that was asked for."""
        if not importlib.util.find_spec("gymnasium"):
            raise ValueError(f"This task needs Gymnasium, which is not installed. {self.why_slow}")
        import gymnasium as gym

        from ._slow import SlowTask

        given, base = self.given, self.base
        make: Callable[[], Any]
        if isinstance(given, type) and base:
            wrap = self._maker()

            def make() -> Any:
                return wrap(gym.make(base))
        elif isinstance(given, str) or (isinstance(given, type) and self._entry):
            name = self._entry or given
            make = partial(gym.make, name, disable_env_checker=True, **self.env_kwargs)
        elif callable(given):
            make = partial(given, **self.env_kwargs)
        else:
            make = partial(copy.deepcopy, given)
        task = SlowTask(make, count, in_processes, self.reward_threshold)
        if self.why_slow:
            warn(
                "This is the slow path: Python steps the environment, which is far slower than a "
                f"compiled one, and the run has no link. {self.why_slow}",
                SlowPathWarning,
            )
        return task
