"""A user's environment as a task that the core has compiled, and the original that it stands for."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._episodes import optional_method, reset_keywords
from ._settings import spec_of
from ._snapshot import Snapshot

# A link would take these for other values than texts.
NO_WORDS = ("on", "off", "true", "false", "none", "empty", "inf", "nan")


@dataclass
class Compiled:
    name: str
    """Of the class in the text."""
    text: str
    arguments: Mapping[str, Any]
    """Its settings that come from `env_kwargs` and `base`."""
    is_frozen: bool
    namespaces: list[Any]

    def spec(self, settings: str) -> _native.Spec:
        return _native.Spec.of_class(
            self.text, spec_of(settings, {**self.arguments, "class": self.name})
        )


def fits_a_link(value: Any) -> bool:
    if isinstance(value, str):
        return bool(re.fullmatch("[a-z][a-z0-9]*", value)) and value not in NO_WORDS
    is_listed = isinstance(value, list | tuple) and len(value) > 1
    numbers = value if is_listed else [value]
    return value is None or all(isinstance(it, int | float | np.number) for it in numbers)


def letters(key: str) -> str:
    """All that tells one argument's key from another's."""
    return re.sub("[-_]", "", key).lower()


def registering(snapshot: Snapshot, name: str, facts: Mapping[str, Any]) -> str:
    known = "".join(
        f", {key}={snapshot.name_of(it)}" for key, it in facts.items() if it is not None
    )
    return f'gymnasium.register("{name}-v0", entry_point={name}{known})' if known else ""


def trimmed(whole: Compiled, snapshot: Snapshot, settings: str) -> Compiled:
    """Present values may be secrets that no source shows, so not even a saved run gets the rest."""
    try:
        reached, unused = whole.spec(settings).reached()
    except ValueError as refusal:
        raise ValueError(snapshot.explained(str(refusal))) from None
    unused = list(map(letters, unused))
    whole.arguments = {key: it for key, it in whole.arguments.items() if letters(key) not in unused}
    whole.text = reached
    return whole


def from_class(
    cls: type, given: Mapping[str, Any], base: str | None, facts: Mapping[str, Any], settings: str
) -> Compiled:
    """The compiler runs its `__init__`, so a link can change or vary the arguments."""
    if awkward := [name for name, value in given.items() if not fits_a_link(value)]:
        raise ValueError(f"A link cannot hold the value of the argument {awkward[0]}.")
    snapshot = Snapshot(constructs=True)
    name = snapshot.name_of(cls)
    text = snapshot.text(registering(snapshot, name, facts))
    arguments = {f"arg-{key}": it for key, it in given.items()} | ({"base": base} if base else {})
    return trimmed(Compiled(name, text, arguments, False, snapshot.namespaces), snapshot, settings)


def frozen(env: Any, facts: Mapping[str, Any], settings: str) -> Compiled:
    """The object as CPython has made it, with its wrappers."""
    snapshot, inner = Snapshot(constructs=False), getattr(env, "unwrapped", env)
    own, name = snapshot.name_of(env, "env"), snapshot.claim(f"Frozen{type(inner).__name__}")
    keywords = ", ".join(f"{key}={key}" for key in reset_keywords(env))
    lines = [f"class {name}(gymnasium.Env):"]
    shown = {key: getattr(env, key) for key in ("action_space", "observation_space")}
    shown |= {
        key: it for key in ("dt", "tau") if isinstance(it := getattr(inner, key, None), float)
    }
    lines += [f"    {key} = {snapshot.name_of(it, key)}" for key, it in shown.items()]
    lines += [
        "    def reset(self, seed=None, options=None):",
        f"        return {own}.reset({keywords})",
    ]
    lines += ["    def step(self, action):", f"        return {own}.step(action)"]
    for names in (("behaviour", "behavior"), ("draw",)):
        method: Callable[[], Any] | Any = optional_method(env, *names)
        if owner := getattr(method, "__self__", None):
            call = f"{snapshot.name_of(owner, 'inner')}.{method.__name__}()"
            lines += [f"    def {names[0]}(self):", f"        return {call}"]
    text = snapshot.text("\n".join([*lines, registering(snapshot, name, facts)]))
    return trimmed(Compiled(name, text, {}, True, snapshot.namespaces), snapshot, settings)


def namespaces_of(env: Any) -> list[Any]:
    """The dictionaries and the classes that hold what its code can reach."""
    snapshot = Snapshot(constructs=False)
    snapshot.name_of(env)
    snapshot.text()
    return [*snapshot.namespaces, vars(getattr(env, "unwrapped", env))]
