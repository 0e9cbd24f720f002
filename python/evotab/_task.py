"""From whatever `train` is given as a task to a spec: built in, compiled, or on the slow path."""

import importlib.util
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._arguments import TABLES, arguments_in, value_of
from ._check import Difference, Unchecked, check
from ._compiled import Compiled, from_class, frozen, frozen_with, is_only_stored
from ._copying import copy_of
from ._episodes import close, own_luck
from ._fields import Field
from ._lanes import OWN_SECONDS, habits_of
from ._project import is_wrapper, round_its_task, task_in
from ._recipe import Recipe
from ._robots import noting_models
from ._settings import Vectors, spec_of
from ._snapshot import is_users
from ._spaces import spaces_for_exports
from ._task_file import ENDINGS, MODELS, file_in, is_readable, joined, needs_cpython, take
from ._words import DifferenceWarning, SlowPathWarning, warn

if TYPE_CHECKING:
    from ._slow import SlowTask

# The last cannot be trained, and its reader says what to do.
FILES = (*ENDINGS, ".txt")
# Each field that is tried costs the making of an environment.
MOST_TRIED = 8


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


def fits_a_setting(value: Any) -> bool:
    plain = bool | int | float | np.number | np.bool_
    if isinstance(value, list | tuple | np.ndarray):
        return all(isinstance(it, plain) for it in value)
    if isinstance(value, str):
        # A setting would take such a name for the table in that file.
        return bool(re.fullmatch(r"[\w.-]+", value)) and not value.lower().endswith(TABLES)
    return isinstance(value, plain | None)


def class_of(entry: Any) -> Any:
    from gymnasium.envs.registration import load_env_creator

    point = entry.entry_point
    return load_env_creator(point) if isinstance(point, str) else point


def made_by_gymnasium(name: str, /, **arguments: Any) -> Any:
    import gymnasium as gym

    return gym.make(name, disable_env_checker=True, **arguments)


def what_shapes_a_task(settings: str) -> tuple[tuple[str, str], ...]:
    """Runs that agree in these have the same task."""
    arguments, others = arguments_in(settings)
    return (*arguments.items(), *_native.compiler_settings(others))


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
    is_to_be_varied: bool = False
    """Whether robustness will be tested, also if `vary` names nothing."""
    compiled: Compiled | None = None
    check: str | None = None
    """How the first steps of the compiled task compared with CPython's."""
    why_slow: str = ""

    def __post_init__(self) -> None:
        self._is_file = is_file(self.given)
        if self._is_file:
            self.given = os.fspath(self.given)
        self._typed = ""
        self._folder: Path | None = None
        self._entry: Any = None
        self._class: Any = None
        self._import_if_needed()
        if is_wrapper(self.given) and self.base and os.fspath(self.base).lower().endswith(MODELS):
            entry = task_in(os.fspath(self.base), None, "none", None, False, False)
            robot = Recipe(partial(entry.entry_point), entry)
            self.given, self.base = round_its_task(self.given, robot), None
        others = arguments_in(joined(self._typed, self.settings))[1]
        _native.refuse_idle_keys(others)
        given = self.given
        if isinstance(given, str):
            is_built_in = _native.is_task(given) and not self.is_slow
            is_ours = "=" in given or self._is_file or is_built_in
            self._entry = None if is_ours else registration(given)
        elif isinstance(given, type):
            self._entry, self._class = registration(given), given
        elif type(given).__name__ == "EnvSpec":
            self._entry = given
        elif not callable(given) and not hasattr(given, "step"):
            raise TypeError(
                f"A task is a name, a file, a link, a class or an environment, not {given!r}."
            )
        self._class = self._class or (self._entry and class_of(self._entry))
        if is_wrapper(self._class) and not self.base:
            raise ValueError(
                f'{self._class.__name__} is a wrapper, and needs a base such as "Hopper-v5".'
            )
        self.is_in_python = bool(self._class) or not isinstance(given, str) or self.is_slow
        self._refuse_idle_options()
        if self.is_in_python:
            self._read_fields()
            self.compiler_settings = dict(
                _native.compiler_settings(self.run_settings(self.settings))
            )
            if not self.is_slow:
                self._compile()
                self.is_slow = not self.compiled

    def _import_if_needed(self) -> None:
        """Only a path that the user gave gets here. The source in a link is never imported."""
        if not isinstance(self.given, str):
            return
        found = (self.given, "") if self._is_file else file_in(self.given)
        if not found or not found[0].lower().endswith(ENDINGS):
            return
        path, typed = found
        settings = joined(typed, self.settings)
        if not is_readable(path):
            _native.Spec("", path=path)
        is_plain = all(map(fits_a_setting, self.env_kwargs.values()))
        if is_plain and not self.is_slow and not needs_cpython(path, self._with_keywords(settings)):
            return
        name, maker, id, base, horizon = (
            take(settings, it)[0] for it in ("class", "maker", "id", "base", "horizon")
        )
        self.base = self.base or base
        if self.base and path.lower().endswith(MODELS):
            raise ValueError(
                f"On the slow path a model takes no base. `evotab task {path} --base {self.base}` "
                "prints its task as a Python file, which you can train instead."
            )
        self.given = task_in(path, name, maker or "auto", id, bool(self.base), bool(horizon))
        self._is_file, self._typed, self._folder = False, typed, Path(path).parent

    def _with_keywords(self, settings: str) -> str:
        own = {f"arg-{name}": value for name, value in self.env_kwargs.items()}
        return spec_of(settings, own | ({"base": self.base} if self.base else {}))

    def _refuse_idle_options(self) -> None:
        is_made = not isinstance(self.given, str) and not callable(self.given) and not self._entry
        if self.env_kwargs and is_made:
            raise ValueError(
                "env_kwargs has no effect on an environment that is already made. Pass its class, "
                "or make it with those arguments."
            )
        if self.base and self.is_in_python and not is_wrapper(self._class):
            raise ValueError(
                "base has no effect here: it is the task that a wrapper class goes round."
            )
        if self.reward_threshold is not None and not self.is_in_python:
            raise ValueError(
                "reward_threshold has no effect on a built-in task, a file or a link. A file states "
                "its target in gym.register, and a comparison takes threshold."
            )

    def _plain_recipe(self) -> Recipe:
        given, entry = self.given, self._entry
        if self._class:
            arguments = {**(entry.kwargs if entry else {}), **self.env_kwargs}
            return Recipe(partial(self._class, **arguments), entry, self.base)
        if isinstance(given, str):
            return Recipe(partial(made_by_gymnasium, given, **self.env_kwargs))
        return Recipe(
            partial(given, **self.env_kwargs) if callable(given) else partial(copy_of, given)
        )

    def _read_fields(self) -> None:
        """CPython is given the `arg-` settings, so that it makes the very task that is trained."""
        self.recipe, settings = self._plain_recipe(), joined(self._typed, self.settings)
        arguments = arguments_in(settings)[0]
        for key, text in arguments.items():
            own = self.recipe.field(key)
            value = value_of(text, own.value, self.recipe.call.func, self._folder)
            self.recipe = self.recipe.changed({own: value})
            if isinstance(value, list | dict | set | tuple):
                self.recipe = replace(self.recipe, copied=(*self.recipe.copied, own.path[0]))
        if self._folder and (missing := self.recipe.missing()):
            key = missing[0].replace("_", "-")
            raise ValueError(f"{missing[0]} has no default. Give it one, or set arg-{key}.")
        self._set = [it for it in map(self.recipe.field, arguments) if it.can_be_scaled()]
        vary = take(settings, "vary")[0] or "auto"
        names = [] if vary == "auto" else [it.removeprefix("arg-") for it in vary.split(".") if it]
        self._varied = list(map(self.recipe.field, names))
        if len(names) > 2:
            raise ValueError("vary takes one or two names, joined by a dot.")
        if fixed := [it.name for it in self._varied if not it.can_be_scaled()]:
            raise ValueError(f"{fixed[0]} cannot be varied, since it is 0 or is not a number.")
        perturbed, parameters = (take(settings, it)[0] for it in ("perturb", "parameters"))
        self.is_to_be_varied |= perturbed == "dynamics" or parameters == "shown"

    def run_settings(self, settings: str) -> str:
        """With those that were typed beside a file's name, and without those that CPython has used."""
        if not self.is_in_python:
            return settings
        settings = arguments_in(joined(self._typed, settings))[1]
        for key in ["vary", *["class", "maker", "id", "base", "key-order"] * bool(self._folder)]:
            settings = take(settings, key)[1]
        if take(settings, "parameters")[0] == "hidden":
            settings = take(settings, "parameters")[1]
        # CPython has its own precision, and the slow path itself sees to new objects.
        for key in ["precision", "new-object"] * self.is_slow:
            settings = take(settings, key)[1]
        return settings

    def makes_new_objects(self) -> bool:
        return take(joined(self._typed, self.settings), "new-object")[0] == "on"

    def _compile(self) -> None:
        """Takes the first way that compiles and agrees with CPython."""
        entry, settings = self._entry, "&".join(map("=".join, self.compiler_settings.items()))
        is_plain = isinstance(self._class, type) and is_users(self._class)
        is_plain &= not self.recipe.overrides and all(len(it.path) == 1 for it in self._varied)
        # A robot's `__init__` finds its model by a path that means something only on this machine.
        is_plain &= all(it.__name__ != "MujocoEnv" for it in getattr(self._class, "__mro__", []))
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
        registered = entry.kwargs if entry else {}
        facts = {
            "max_episode_steps": entry and entry.max_episode_steps,
            "reward_threshold": self._target(entry),
            "kwargs": registered or None,
        }
        given, varied = self.recipe.own_arguments(), self._varied
        compiled = self._attempt(
            partial(from_class, self._class, given, varied, self.base, facts, settings)
        )
        if compiled:
            # Gymnasium may be unable to make the base, and the checks tell the user of any failure.
            with suppress(Exception), own_luck():
                compiled.spaces = spaces_for_exports(env := self.recipe())
                close(env)
        return compiled

    def _frozen(self, settings: str) -> Compiled | None:
        from ._slow import registration_of, require_environment

        with own_luck(), noting_models():
            env = require_environment(self.recipe())
        facts = {"reward_threshold": self._target(registration_of(env))}
        usual = self.recipe.usual_varied() if self.is_to_be_varied and not self._varied else []
        tried = [*self._varied, *self._set, *islice(usual, MOST_TRIED)]
        free = {it.path: it for it in tried if is_only_stored(self.recipe, it)}
        compiled = None
        if derived := [it.name for it in self._varied if it.path not in free]:
            self.why_slow = (
                f"Compiled, {derived[0]} cannot be varied, since making the environment computes "
                "with it. It can be if __init__ only stores it."
            )
        elif free:
            fields = list(free.values())
            compiled = self._attempt(
                partial(frozen_with, self.recipe, fields, self._varied, facts, settings)
            )
        if not compiled and not self._varied:
            compiled = self._attempt(partial(frozen, env, facts, settings))
        # Only what cannot be compiled can hold a simulator open.
        if not compiled:
            close(env)
        return compiled

    def _objection_to(self, compiled: Compiled, settings: str) -> str:
        """Why the slow path is the better one, if it is."""
        spec, name = compiled.spec(settings), compiled.name
        # Whoever asks for a built-in base or for the compiler's settings wants the task compiled.
        may_go_slow = not self.base and not self.compiler_settings
        if may_go_slow and self._is_slower(spec):
            return "Compiled, it would be slower, since every episode takes all of its branches."
        if not self.checks:
            return ""
        try:
            make = self.recipe if compiled.is_frozen else self.recipe.call
            self.check = check(spec, compiled, make, self.base, self.compiler_settings)
        except Difference as found:
            self.check = f"Compiled, {name} differs from itself in CPython. {found}."
            if may_go_slow:
                advice = " If __init__ draws at random, make one object and pass that."
                return self.check + advice * (self.recipe.call.func is not copy_of)
            warn(f"{self.check} slow=True trains it as it is.", DifferenceWarning)
        except Unchecked as why:
            self.check = f"The first steps of {name} could not be checked against CPython: {why}."
            if self.base:
                warn(self.check)
        return ""

    def _is_slower(self, spec: _native.Spec) -> bool:
        if spec.step_seconds() < OWN_SECONDS:
            return False
        with own_luck():
            return spec.step_seconds() > habits_of(self.recipe()).step_seconds + OWN_SECONDS

    def spec(self, settings: str) -> _native.Spec:
        """For a task that is not slow."""
        if self.compiled:
            return self.compiled.spec(self.run_settings(settings))
        if awkward := [key for key, it in self.env_kwargs.items() if not fits_a_setting(it)]:
            raise ValueError(f"A link cannot hold the value of the argument {awkward[0]}.")
        settings = self._with_keywords(settings)
        if self._is_file:
            spec = _native.Spec(settings, path=self.given)
        elif "=" in self.given:
            spec = _native.Spec(joined(self.given, settings))
        else:
            spec = _native.Spec(spec_of(settings, {"env": self.given}))
        for note in spec.notes:
            warn(note)
        return spec

    def slow(self, vectors: Vectors, threads: int, mark: str = "") -> "SlowTask":
        """Warns that it is, unless that was asked for. `mark` tells the tasks of a study apart."""
        if not importlib.util.find_spec("gymnasium"):
            raise ValueError(f"This task needs Gymnasium, which is not installed. {self.why_slow}")
        from ._slow import SlowTask

        varied: list[Field] = self._varied or list(islice(self.recipe.usual_varied(), 2))
        target, is_anew = self.reward_threshold, self.makes_new_objects()
        task = SlowTask(self.recipe, vectors, threads, target, varied, is_anew, mark)
        if self.why_slow:
            warn(
                "This is the slow path: Python steps the environment, which is far slower than a "
                "compiled one, and the run has no link. With slow=True there is no such warning. "
                + self.why_slow,
                SlowPathWarning,
            )
        return task
