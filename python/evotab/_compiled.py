"""A user's environment as a task that the core has compiled, and the original that it stands for."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._episodes import close, optional_method, own_luck, reset_keywords
from ._fields import Field
from ._recipe import Recipe
from ._sealed import Sealed
from ._settings import letters, spec_of
from ._snapshot import Snapshot
from ._spaces import spaces_for_exports

# A link would take these for other values than texts.
NO_WORDS = ("on", "off", "true", "false", "none", "empty", "inf", "nan")


@dataclass
class Compiled:
    name: str
    """Of the class in the text."""
    text: str
    arguments: Mapping[str, Any]
    """Its settings that come from its arguments, `vary` and `base`."""
    is_frozen: bool
    snapshot: Snapshot
    spaces: dict[str, Any] | None = None
    """What its exports need to know of the spaces that CPython has made."""

    @property
    def is_robot(self) -> bool:
        return bool(re.search(r"^(import|from) mujoco\b", self.text, re.MULTILINE))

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


def registering(snapshot: Snapshot, name: str, facts: Mapping[str, Any]) -> str:
    known = "".join(
        f", {key}={snapshot.name_of(it)}" for key, it in facts.items() if it is not None
    )
    return f'gymnasium.register("{name}-v0", entry_point={name}{known})' if known else ""


def varying(names: Sequence[str]) -> dict[str, str]:
    return {"vary": ".".join(it.replace("_", "-").strip("-") for it in names)} if names else {}


def trimmed(whole: Compiled, settings: str) -> Compiled:
    """Present values may be secrets that no source shows, so not even a saved run gets the rest."""
    others = [*whole.snapshot.data.files, *whole.snapshot.robot.files]
    whole.text = _native.project_text([("task.py", whole.text), *others])
    try:
        reached, unused = whole.spec(settings).reached()
    except ValueError as refusal:
        raise ValueError(whole.snapshot.explained(str(refusal))) from None
    unused = list(map(letters, unused))
    whole.arguments = {key: it for key, it in whole.arguments.items() if letters(key) not in unused}
    whole.text = reached
    return whole


def from_class(
    cls: type,
    given: Mapping[str, Any],
    varied: list[Field],
    base: str | None,
    facts: Mapping[str, Any],
    settings: str,
) -> Compiled:
    """The compiler runs its `__init__`, so a link can change or vary the arguments."""
    if awkward := [name for name, value in given.items() if not fits_a_link(value)]:
        raise ValueError(f"A link cannot hold the value of the argument {awkward[0]}.")
    snapshot = Snapshot(constructs=True)
    name = snapshot.name_of(cls)
    ending = registering(snapshot, name, facts)
    arguments = {f"arg-{key}": it for key, it in given.items()} | ({"base": base} if base else {})
    arguments |= varying([it.name for it in varied])
    return trimmed(Compiled(name, snapshot.text() + ending, arguments, False, snapshot), settings)


def constructor(snapshot: Snapshot, numbers: Sequence[Sealed]) -> tuple[list[str], list[str]]:
    """Some functions, and an `__init__` that puts its arguments where these numbers were."""
    if not numbers:
        return [], []
    functions, value = [], snapshot.claim("given")
    own = ", ".join(f"{it.name}: {type(it.value).__name__}" for it in numbers)
    init = [f"    def __init__(self, {own}):", "        pass"]
    for target, number in snapshot.sealed:
        # Inside `__init__`, an argument might hide the variable that the place belongs to.
        name = snapshot.claim(f"set_{number.name}")
        functions += [f"def {name}({value}):", f"    {target} = {value}"]
        init.append(f"        {name}({number.name})")
    return functions, init


def frozen(
    env: Any,
    facts: Mapping[str, Any],
    settings: str,
    numbers: Sequence[Sealed] = (),
    varied: Sequence[str] = (),
) -> Compiled:
    """The object as CPython has made it, with its wrappers. Its sealed numbers become arguments."""
    snapshot, inner = Snapshot(constructs=False), getattr(env, "unwrapped", env)
    # Charts and verdicts show this class's name, so it takes that before the user's own class can.
    name = snapshot.claim(type(inner).__name__)
    for part in snapshot.robot.objects_in(env):
        snapshot.name_of(part, type(part).__name__[2:].lower())
    own = snapshot.name_of(env, "env")
    keywords = ", ".join(f"{key}={key}" for key in reset_keywords(env))
    shown = {key: getattr(env, key) for key in ("action_space", "observation_space")}
    shown |= {
        key: it for key in ("dt", "tau") if isinstance(it := getattr(inner, key, None), float)
    }
    lines = [f"    {key} = {snapshot.name_of(it, key)}" for key, it in shown.items()]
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
    lines.append(registering(snapshot, name, facts))
    start = snapshot.text()
    functions, init = constructor(snapshot, numbers)
    text = start + "\n".join([*functions, f"class {name}(gymnasium.Env):", *init, *lines])
    arguments = {f"arg-{it.name}": it.value for it in numbers} | varying(varied)
    return trimmed(
        Compiled(name, text, arguments, True, snapshot, spaces_for_exports(env)), settings
    )


@contextmanager
def made_with(recipe: Recipe, sealed: Mapping[Field, Sealed]) -> Iterator[Any]:
    """It raises if making the environment does more with these numbers than store them."""
    with own_luck():
        try:
            env = recipe.changed(sealed)()
            if used := [it.name for it in sealed.values() if it.was_used]:
                raise ValueError(f"Making the environment computes with {used[0]}.")
            yield env
        finally:
            # Its `__init__` may have left a sealed number in a global, which a real one replaces.
            close(recipe())


def is_only_stored(recipe: Recipe, field: Field) -> bool:
    try:
        with made_with(recipe, {field: Sealed(field.name, field.value)}) as env:
            close(env)
    except Exception:  # noqa: BLE001 (a library may raise anything for what is no number)
        return False
    return True


def frozen_with(
    recipe: Recipe,
    fields: list[Field],
    varied: list[Field],
    facts: Mapping[str, Any],
    settings: str,
) -> Compiled:
    """A frozen object that takes these fields as its arguments."""
    ends = [letters(it.name) for it in fields]
    names = {
        it.path: re.sub(r"\W", "_", it.name if ends.count(end) == 1 else "_".join(it.path))
        for it, end in zip(fields, ends, strict=True)
    }
    sealed = {it: Sealed(names[it.path], it.value) for it in fields}
    with made_with(recipe, sealed) as env:
        return frozen(
            env, facts, settings, list(sealed.values()), [names[it.path] for it in varied]
        )


def namespaces_of(env: Any) -> list[Any]:
    """The dictionaries and the classes that hold what its code can reach."""
    snapshot = Snapshot(constructs=False)
    snapshot.name_of(env)
    snapshot.text()
    return [*snapshot.namespaces, vars(getattr(env, "unwrapped", env))]
