"""A class as one file, with all that it uses from its script, its modules or a notebook's cells."""

import ast
import importlib
import inspect
import linecache
import math
import symtable
import sys
import sysconfig
import textwrap
from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

# What the compiler knows goes by its public name, whichever private module defines it.
PUBLIC = (
    "math random numpy numpy.random numpy.linalg gymnasium gymnasium.spaces gymnasium.utils "
    "collections dataclasses enum abc typing copy functools itertools"
)
LARGEST_ARRAY = 20_000


class NoSource(Exception):
    """Why a class cannot be written out."""


def is_users(thing: Any) -> bool:
    module = sys.modules.get(thing.__module__)
    path = getattr(module, "__file__", None)
    if path is None:
        return thing.__module__ not in sys.stdlib_module_names
    installed = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    return not path.startswith(installed) and "site-packages" not in path


def functions_of(cls: type) -> Iterator[FunctionType]:
    for member in vars(cls).values():
        own = inspect.unwrap(getattr(member, "fget", None) or getattr(member, "__func__", member))
        if isinstance(own, FunctionType) and own.__qualname__.startswith(cls.__qualname__):
            yield own


def texts_of(namespace: Mapping[str, Any]) -> Iterator[str]:
    """A module's file, or else a notebook's cells, the latest first."""
    if path := namespace.get("__file__"):
        yield "".join(linecache.getlines(path))
        return
    for entry in reversed(list(linecache.cache.values())):
        # Only an entry without a time of change is no file.
        if len(entry) == 4 and entry[1] is None:
            yield "".join(entry[2])


def parsed(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError:
        return ast.Module([], [])


def segment(text: str, node: ast.stmt) -> str:
    first = min(it.lineno for it in [node, *getattr(node, "decorator_list", [])])
    return textwrap.dedent("\n".join(text.split("\n")[first - 1 : node.end_lineno]))


def class_text(cls: type, namespace: Mapping[str, Any]) -> str | None:
    """`inspect` finds no class in a notebook, but a method knows its cell and its line."""
    codes = [it.__code__ for it in functions_of(cls)]
    places = [("".join(linecache.getlines(it.co_filename)), it.co_firstlineno) for it in codes]
    for text, line in [*places, *((text, 0) for text in texts_of(namespace))]:
        for node in reversed(list(ast.walk(parsed(text)))):
            if not isinstance(node, ast.ClassDef) or node.name != cls.__name__:
                continue
            if line == 0 or node.lineno <= line <= (node.end_lineno or 0):
                return segment(text, node)
    return None


def assignment_text(name: str, namespace: Mapping[str, Any]) -> str | None:
    for text in texts_of(namespace):
        for node in reversed(parsed(text).body):
            if isinstance(node, ast.Assign | ast.AnnAssign):
                names = (it for it in ast.walk(node) if isinstance(it, ast.Name))
                if any(it.id == name and isinstance(it.ctx, ast.Store) for it in names):
                    return segment(text, node)
    return None


def literal(value: Any) -> str:
    """Its present value, which a later cell may have changed."""
    if isinstance(value, np.ndarray) and value.size <= LARGEST_ARRAY:
        return f"numpy.array({literal(value.tolist())}, dtype=numpy.{value.dtype.name.replace('bool', 'bool_')})"
    if isinstance(value, np.generic):
        return literal(value.item())
    if type(value) is float and not math.isfinite(value):
        return f'float("{value}")'
    if type(value) in (type(None), bool, int, float, str):
        return repr(value)
    if type(value) is dict:
        return (
            "{" + "".join(f"{literal(key)}: {literal(own)}, " for key, own in value.items()) + "}"
        )
    if type(value) in (list, tuple):
        items = "".join(f"{literal(item)}, " for item in value)
        return f"[{items}]" if type(value) is list else f"({items})"
    raise NoSource


def import_line(name: str, value: Any) -> str | None:
    if isinstance(value, ModuleType):
        return f"import {value.__name__}" + ("" if name == value.__name__ else f" as {name}")
    own = getattr(value, "__name__", None) or getattr(value, "_name", None) or name
    for module in [*PUBLIC.split(), getattr(value, "__module__", None)]:
        with suppress(ImportError, AttributeError):
            is_library = module in PUBLIC.split() or not is_users(value)
            if is_library and getattr(importlib.import_module(module or "builtins"), own) is value:
                return f"from {module} import {own}" + ("" if name == own else f" as {name}")
    return None


def global_names(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (
        it.get_name() for it in table.get_symbols() if it.is_global() and it.is_referenced()
    )
    for child in table.get_children():
        yield from global_names(child)


def namespace_of(thing: Any) -> Mapping[str, Any]:
    functions = list(functions_of(thing)) if isinstance(thing, type) else [inspect.unwrap(thing)]
    closures = [inspect.getclosurevars(it).nonlocals for it in functions]
    module = sys.modules.get(thing.__module__)
    spaces = [*closures, *(it.__globals__ for it in functions), vars(module) if module else {}]
    return ChainMap(*map(dict, spaces))


class Source:
    def __init__(self, cls: type) -> None:
        self._values: dict[str, Any] = {}
        self._imports: list[str] = []
        self._definitions: list[str] = []
        self.inlined: set[str] = set()
        """The names that it gives their present values."""
        self.modules: list[ModuleType] = []
        """Those that its parts come from."""
        self._define(cls.__name__, cls, {})
        self.text = "\n".join(sorted(set(self._imports))) + "\n\n" + "\n\n".join(self._definitions)

    def _define(self, name: str, value: Any, namespace: Mapping[str, Any]) -> None:
        if name in self._values:
            if self._values[name] is not value:
                raise NoSource(f"Two different things that it uses are called {name}.")
            return
        self._values[name] = value
        with suppress(NoSource):
            text = f"{name} = {literal(value)}"
            self.inlined.add(name)
            self._imports += ["import numpy"] * ("numpy." in text)
            return self._definitions.append(text)
        if line := import_line(name, value):
            return self._imports.append(line)
        found = None
        if isinstance(value, type | FunctionType) and value.__name__ != "<lambda>":
            if value.__name__ != name:
                self._define(value.__name__, value, namespace)
                return self._definitions.append(f"{name} = {value.__name__}")
            namespace = namespace_of(value)
            self.modules += filter(None, [sys.modules.get(value.__module__)])
            with suppress(OSError):
                found = (
                    class_text(value, namespace)
                    if isinstance(value, type)
                    else textwrap.dedent(inspect.getsource(value))
                )
        found = found or assignment_text(name, namespace)
        if not found or not parsed(found).body:
            raise NoSource(f"The source of {name} cannot be found.")
        for used in global_names(symtable.symtable(found, name, "exec")):
            if used in namespace and not used.startswith("__"):
                self._define(used, namespace[used], namespace)
        self._definitions.append(found)
