"""From whatever `train` is given as a task to a spec: built in, compiled, or on the slow path."""

import copy
import importlib.util
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._check import Difference, Unchecked, check
from ._settings import spec_of
from ._source import NoSource, Source, is_users, literal
from ._words import DifferenceWarning, SlowPathWarning, warn

if TYPE_CHECKING:
    from ._slow import SlowTask

FILES = (".py", ".xml", ".mjcf")


def registration(task: Any) -> Any:
    """Gymnasium's entry for an id or a class, if it is installed and has one."""
    if not importlib.util.find_spec("gymnasium"):
        return None
    import gymnasium as gym

    if isinstance(task, str):
        return gym.registry.get(task)
    names = (task, f"{task.__module__}:{task.__name__}")
    return next((it for it in reversed(gym.registry.values()) if it.entry_point in names), None)


def class_of(entry: Any) -> Any:
    from gymnasium.envs.registration import load_env_creator

    point = entry.entry_point
    return load_env_creator(point) if isinstance(point, str) else point


@dataclass
class Task:
    given: Any
    base: str | None = None
    env_kwargs: Mapping[str, Any] = field(default_factory=dict)
    reward_threshold: float | None = None
    is_slow: bool = False
    source: Source | None = None
    why_slow: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.given, os.PathLike):
            self.given = os.fspath(self.given)
        given = self.given
        self._entry: Any = None
        self._class: Any = None
        if isinstance(given, str):
            is_ours = "=" in given or given.lower().endswith(FILES) or _native.is_task(given)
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
        if self.is_slow:
            self.why_slow = ""
        elif self._class:
            self._compile()
        self.is_slow |= bool(self.why_slow)

    def _own_settings(self) -> dict[str, Any]:
        arguments = {f"arg-{name}": value for name, value in self.env_kwargs.items()}
        return arguments | ({"base": self.base} if self.base else {})

    def _compile(self) -> None:
        if not isinstance(self._class, type) or not is_users(self._class):
            self.why_slow = "It belongs to an installed package."
            return
        try:
            source = Source(self._class)
            source.text += self._registering()
            refusal = _native.refusal(source.text, self._compiled_settings(""))
        except (NoSource, ValueError) as error:
            self.why_slow = str(error) or "One of its arguments is no plain value."
            return
        self.source, self.why_slow = (None, source.quoting(refusal)) if refusal else (source, "")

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

    def _compiled_settings(self, settings: str) -> str:
        return spec_of(settings, self._own_settings() | {"class": self._class.__name__})

    def _maker(self) -> Callable[..., Any]:
        return partial(
            self._class, **{**(self._entry.kwargs if self._entry else {}), **self.env_kwargs}
        )

    def spec(self, settings: str) -> _native.Spec:
        """For a task that is not slow."""
        if self.source:
            return _native.Spec.with_source(self.source.text, self._compiled_settings(settings))
        if "=" in self.given:
            return _native.Spec(
                spec_of("&".join(filter(None, [self.given, settings])), self._own_settings())
            )
        return _native.Spec(spec_of(settings, {"env": self.given} | self._own_settings()))

    def check(self, settings: str) -> str | None:
        """Says how a compiled class compares with itself in CPython, and warns unless they agree."""
        if not self.source:
            return None
        spec = self.spec("")
        try:
            if re.search(r"(^|&)arg-", settings):
                raise Unchecked("its arguments were not given as env_kwargs")
            return check(spec, self.source, self._maker(), self.base)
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
