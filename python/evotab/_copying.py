"""A copy of a live environment that is the same task.

`copy.deepcopy` alone would leave closures pointing at the original, and would make an `EzPickle`
again from its arguments, without what was changed since.
"""

import copy
from collections import deque
from contextlib import suppress
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ._literals import kinds_of


def parts_of(root: Any) -> dict[int, Any]:
    """Its mutable objects and its functions, by their ids."""
    found, waiting = {}, [root]
    while waiting:
        value = waiting.pop()
        if id(value) in found or isinstance(value, type | ModuleType):
            continue
        if isinstance(value, dict | list | tuple | deque):
            waiting += value.values() if isinstance(value, dict) else value
        elif type(value).__name__ == "partial":
            waiting += [value.func, *value.args, *value.keywords.values()]
        elif type(value).__dictoffset__:
            waiting += vars(value).values()
        elif not isinstance(value, np.ndarray | set):
            continue
        found[id(value)] = value
    return found


def copy_of(env: Any) -> Any:
    parts = parts_of(env)
    remade = [it for it in parts.values() if "EzPickle" in kinds_of(it)]
    memo: dict[int, Any] = {id(it): copy.deepcopy(it) for it in remade}
    cells: dict[int, tuple[CellType, Any]] = {}
    variables: list[tuple[dict[str, Any], str]] = []

    def rebound(cell: CellType) -> CellType:
        with suppress(ValueError):
            if id(cell.cell_contents) in parts:
                return cells.setdefault(id(cell), (CellType(), cell.cell_contents))[0]
        return cell

    for old in parts.values():
        if isinstance(old, FunctionType):
            names = [it for it in old.__code__.co_names if id(old.__globals__.get(it)) in parts]
            space = dict(old.__globals__) if names else old.__globals__
            variables += [(space, name) for name in names]
            closure = tuple(map(rebound, old.__closure__ or ()))
            new = FunctionType(old.__code__, space, old.__name__, old.__defaults__, closure)
            new.__kwdefaults__ = old.__kwdefaults__
            vars(new).update(vars(old))
            memo[id(old)] = new
    made = copy.deepcopy(env, memo)
    for old in remade:
        for name, value in vars(old).items():
            # What cannot be copied, such as a Box2D world, stays as the constructor has made it.
            with suppress(Exception):
                vars(memo[id(old)])[name] = copy.deepcopy(value, trial := dict(memo))
                memo = trial
    for cell, value in cells.values():
        cell.cell_contents = copy.deepcopy(value, memo)
    for space, name in variables:
        space[name] = copy.deepcopy(space[name], memo)
    for old in parts.values():
        if isinstance(old, FunctionType) and old.__defaults__:
            memo[id(old)].__defaults__ = tuple(memo.get(id(it), it) for it in old.__defaults__)
    return made
