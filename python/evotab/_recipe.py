"""How CPython makes an environment, and how it makes one in which a field has another value.

A field is never changed in a finished object, since `__init__` may have derived other values from it.
"""

import copy
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Any, Self

from ._copying import copy_of, parts_of
from ._episodes import close, own_luck
from ._fields import (
    Field,
    field_named,
    fields_of,
    is_dataclass,
    members_of,
    parameters_of,
    with_field,
)
from ._snapshot import Snapshot, is_users


@contextmanager
def overriding(cls: Any, name: str, value: Any) -> Iterator[None]:
    """Every object of this dataclass that is made meanwhile gets this value."""
    usual = cls.__init__

    @wraps(usual)
    def init(*given: Any, **named: Any) -> None:
        bound = inspect.signature(usual).bind_partial(*given, **named)
        bound.arguments[name] = value
        usual(*bound.args, **bound.kwargs)

    cls.__init__ = init
    try:
        yield
    finally:
        cls.__init__ = usual


@dataclass(frozen=True)
class Recipe:
    """Calling it gives a new environment."""

    call: "partial[Any]"
    """The class or the function, with its arguments."""
    entry: Any = None
    """Gymnasium's, if `gym.make` is to add the registered wrappers."""
    base: str | None = None
    overrides: tuple[tuple[Field, Any], ...] = ()
    """The values for the dataclasses that the environment makes itself."""
    copied: tuple[str, ...] = ()
    """The arguments of which each environment gets its own copy, since it may change them."""

    def __call__(self) -> Any:
        own = {key: it for key, it in self.call.keywords.items() if key in self.copied}
        return replace(self, call=partial(self.call, **copy.deepcopy(own)))._made()

    def _made(self) -> Any:
        with ExitStack() as stack:
            # The innermost has the last word, and that is to be the latest.
            for field, value in reversed(self.overrides):
                stack.enter_context(overriding(field.made_by, field.name, value))
            if not self.base and not self.entry:
                return self.call()
            import gymnasium as gym

            if self.base:
                return self.call(gym.make(self.base))
            entry = replace(self.entry, entry_point=self.call.func)
            return gym.make(entry, disable_env_checker=True, **self.own_arguments())

    def own_arguments(self) -> dict[str, Any]:
        """Those that are not the registered ones, which Gymnasium copies for each environment."""
        registered = self.entry.kwargs if self.entry else {}
        given = self.call.keywords.items()
        return {key: it for key, it in given if key not in registered or registered[key] is not it}

    def fields(self) -> list[Field]:
        """Those that it is handed. A wrapper's first argument is its base."""
        return [] if self.call.func is copy_of else fields_of(self.call)[bool(self.base) :]

    def _own_fields(self) -> list[Field]:
        """Those of the dataclasses that it makes itself, once each."""
        with own_luck():
            first, second = self(), self()
        close(first)
        close(second)
        shared = parts_of(second)
        own = [it for key, it in parts_of(first).items() if key not in shared and is_dataclass(it)]
        kinds = list(map(type, own))
        single = [it for it in own if kinds.count(type(it)) == 1 and is_users(type(it))]
        return [
            Field((type(it).__name__, name), value, made_by=type(it))
            for it in single
            for name, value in members_of(it).items()
        ]

    def field(self, key: str) -> Field:
        """The one that a setting means by this name."""
        if self.call.func is copy_of:
            raise ValueError(
                f"{key} cannot be changed in an environment that is already made, since __init__ "
                "may have derived other values from it. Pass its class with env_kwargs, or a "
                "function that makes it."
            )
        handed = self.fields()
        if found := field_named(key, handed):
            if self.reaches_the_original(found):
                raise ValueError(
                    f"{key} cannot be changed: the environment's code also reads its config "
                    "through a global variable. Let it use only the one that it is handed."
                )
            return found
        if any(it.kind is it.VAR_KEYWORD for it in parameters_of(self.call)):
            return Field((key.replace("-", "_"),), None)
        own = [] if self.missing() else self._own_fields()
        if found := field_named(key, own):
            return found
        names = ", ".join(dict.fromkeys(it.name for it in [*handed, *own]))
        raise ValueError(
            f"{key} is neither an argument of this environment nor a field of a config that it is "
            "handed or of a dataclass that it makes." + f" It has {names}." * bool(names)
        )

    def missing(self) -> list[str]:
        """The arguments that have neither a default nor a value."""
        own = parameters_of(self.call)[len(self.call.args) + bool(self.base) :]
        plain = (it for it in own if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD))
        return [
            it.name for it in plain if it.default is it.empty and it.name not in self.call.keywords
        ]

    def reaches_the_original(self, field: Field) -> bool:
        """Whether some code would still read the config that a changed copy is to replace."""
        if not field.configs:
            return False
        snapshot = Snapshot(constructs=True)
        snapshot.name_of(self.changed({field: field.value}).call.func)
        snapshot.text()
        return any(it is config for it in snapshot.variables for config in field.configs)

    def changed(self, values: Mapping[Field, Any]) -> Self:
        call, overrides = self.call, list(self.overrides)
        for field, value in values.items():
            if field.made_by:
                overrides.append((field, value))
            else:
                call = with_field(call, field.path, value)
        return replace(self, call=call, overrides=tuple(overrides))

    def usual_varied(self) -> Iterator[Field]:
        """What robustness may vary unasked. A whole number is too often a size."""
        for field in self.fields():
            if field.can_be_scaled() and isinstance(field.value, float):
                # A config that cannot be copied or read is only left out.
                with suppress(Exception):
                    yield from [] if self.reaches_the_original(field) else [field]

    def scaled(self, fields: list[Field], factors: list[float]) -> Callable[[], Any]:
        pairs = zip(fields, factors, strict=False)
        return self.changed({it: it.value * factor for it, factor in pairs if factor != 1})
