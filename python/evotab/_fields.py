"""What a setting can change of an environment: its arguments, and the fields of its configs."""

import copy
import dataclasses
import inspect
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from types import CellType, FunctionType
from typing import Any

import numpy as np

from ._settings import letters

DEEPEST = 4


@dataclass(frozen=True, eq=False)
class Field:
    path: tuple[str, ...]
    """The name of an argument or a variable, and then those of the fields that lead to this one."""
    value: Any
    """An argument that has none yet has its annotation here."""
    configs: tuple[Any, ...] = ()
    """Those that the path goes through."""
    made_by: type | None = None
    """Its dataclass, if the environment makes that itself."""

    @property
    def name(self) -> str:
        return self.path[-1]

    def can_be_scaled(self) -> bool:
        is_number = isinstance(self.value, int | float | np.integer | np.floating)
        return is_number and not isinstance(self.value, bool) and 0 < abs(self.value) < np.inf


def is_dataclass(thing: Any) -> bool:
    return dataclasses.is_dataclass(type(thing))


def members_of(config: Any) -> dict[str, Any]:
    """Empty for anything but a dataclass, a namespace and a dict."""
    if is_dataclass(config):
        return {it.name: getattr(config, it.name) for it in dataclasses.fields(config) if it.init}
    if type(config).__name__ in ("SimpleNamespace", "Namespace"):
        return dict(vars(config))
    own = config.items() if isinstance(config, dict) else ()
    return {key: it for key, it in own if isinstance(key, str)}


def parameters_of(call: "partial[Any]") -> list[inspect.Parameter]:
    with suppress(ValueError, TypeError):
        return list(inspect.signature(call.func).parameters.values())
    return []


def arguments_of(call: "partial[Any]") -> dict[str, Any]:
    found = {}
    for it in parameters_of(call):
        if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD):
            usual = {"str": str, "int": int, "float": float}.get(str(it.annotation), it.annotation)
            found[it.name] = usual if it.default is it.empty else it.default
    return found | dict(zip(found, call.args, strict=False)) | call.keywords


def variables_of(function: Any) -> dict[str, Any]:
    """The configs that a function such as `lambda: make_env(cfg)` takes from outside."""
    if not isinstance(function, FunctionType):
        return {}
    code = function.__code__
    found = {it: function.__globals__[it] for it in code.co_names if it in function.__globals__}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            found[name] = cell.cell_contents
    return {name: it for name, it in found.items() if members_of(it)}


def fields_in(members: dict[str, Any], outer: Field | None = None) -> Iterator[Field]:
    for name, value in members.items():
        own = Field((name,), value)
        if outer:
            own = Field((*outer.path, name), value, (*outer.configs, outer.value))
        yield own
        if len(own.path) < DEEPEST:
            yield from fields_in(members_of(value), own)


def fields_of(call: "partial[Any]") -> list[Field]:
    return list(fields_in(variables_of(call.func) | arguments_of(call)))


def with_member(config: Any, path: tuple[str, ...], value: Any) -> Any:
    """A copy, so that the user's own config stays as it is."""
    if not path:
        return value
    name, members = path[0], members_of(config)
    value = with_member(members[name], path[1:], value)
    if hasattr(config, "__post_init__"):
        again = dataclasses.replace(config)
        if repr(again) != repr(config) or repr(vars_of(again)) != repr(vars_of(config)):
            raise ValueError(
                f"{name} cannot be changed: making this {type(config).__name__} again from its "
                "fields gives another one, so what __post_init__ derives from it is not known."
            )
        return dataclasses.replace(config, **{name: value})
    config = copy.copy(config)
    if isinstance(config, dict):
        config[name] = value
    else:
        object.__setattr__(config, name, value)
    return config


def vars_of(config: Any) -> dict[str, Any]:
    return getattr(config, "__dict__", {})


def with_variable(old: Any, name: str, value: Any) -> FunctionType:
    code, space = old.__code__, old.__globals__
    cells = zip(code.co_freevars, old.__closure__ or (), strict=True)
    closure = tuple(CellType(value) if own == name else cell for own, cell in cells)
    space = space if name in code.co_freevars else {**space, name: value}
    new = FunctionType(code, space, old.__name__, old.__defaults__, closure)
    new.__kwdefaults__ = old.__kwdefaults__
    vars(new).update(vars(old))
    return new


def with_field(call: "partial[Any]", path: tuple[str, ...], value: Any) -> "partial[Any]":
    name, arguments, variables = path[0], arguments_of(call), variables_of(call.func)
    value = with_member((variables | arguments).get(name), path[1:], value)
    if name in variables and name not in arguments:
        return partial(with_variable(call.func, name, value), *call.args, **call.keywords)
    positions = list(arguments)[: len(call.args)]
    if name not in positions:
        return partial(call, **{name: value})
    given = list(call.args)
    given[positions.index(name)] = value
    return partial(call.func, *given, **call.keywords)


def field_named(key: str, fields: list[Field]) -> Field | None:
    """A field goes by the end of its path, so `cfg-mass` and `mass` may both name `cfg.mass`."""
    alike = [it for it in fields if len(it.path) == 1 and letters(it.name) == letters(key[:-1])]
    if len(alike) > 1 and key[-1] in "123456789"[: len(alike)]:
        return alike[int(key[-1]) - 1]
    ends = [
        it
        for it in fields
        if letters(key) in {letters("".join(it.path[at:])) for at in range(len(it.path))}
    ]
    whole = [it for it in ends if letters("".join(it.path)) == letters(key)]
    exact = [it for it in whole if "_".join(it.path) == key.replace("-", "_")]
    found = exact or whole or ends
    if len(found) > 1:
        names = " or ".join("-".join(it.path) for it in found)
        raise ValueError(f"{key} is ambiguous. Write {names}.")
    return found[0] if found else None
