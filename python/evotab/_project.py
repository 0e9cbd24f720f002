"""The task in a file that CPython has imported."""

import inspect
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ._importing import executed, source_of
from ._recipe import Recipe
from ._settings import letters
from ._snapshot import is_users
from ._words import warn

# A function that puts only these round its environment makes the same task as the class does.
HARMLESS = {
    "TimeLimit",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "Monitor",
    "HumanRendering",
    "RenderCollection",
}
MAKERS_NAME = (
    "(?i)(?!.*(test|eval|check|render|video|demo|play))_*(make|create|build|get|load).*env"
)


def is_wrapper(cls: Any) -> bool:
    return any(it.__name__ == "Wrapper" for it in getattr(cls, "__mro__", []))


def entries_of(module: ModuleType, path: Path) -> list[Any]:
    """Gymnasium's entries for the module's classes. Each is made to point at the class itself."""
    found = []
    for entry in getattr(sys.modules.get("gymnasium"), "registry", {}).values():
        owner, _, name = str(entry.entry_point).partition(":")
        # The file may have been given another name than the one that it expects.
        if owner in ("__main__", path.stem, module.__name__) and name in vars(module):
            entry.entry_point = vars(module)[name]
        point = entry.entry_point
        is_named = isinstance(point, str) and name in vars(module)
        point = getattr(sys.modules.get(owner), name, None) if is_named else point
        if callable(point) and any(point is it for it in vars(module).values()):
            entry.entry_point = point
            found.append(entry)
    return found


def classes_in(module: ModuleType) -> list[type]:
    """Its own environments and wrappers, or else those that it imports from its project."""
    classes = dict.fromkeys(it for it in vars(module).values() if isinstance(it, type))
    tasks = [it for it in classes if hasattr(it, "step") and hasattr(it, "reset") and is_users(it)]
    if any(it.__name__ == "Env" for cls in tasks if not is_wrapper(cls) for it in cls.__mro__):
        tasks = [cls for cls in tasks if any(it.__name__ == "Env" for it in cls.__mro__)]
    own = [it for it in tasks if it.__module__ == module.__name__]
    return own if any(not is_wrapper(it) for it in own) else tasks


def choices(classes: list[type]) -> str:
    return ", ".join(f"class={it.__name__}" for it in classes)


def only_one(classes: list[type], entries: list[Any]) -> type:
    registered = [it for it in classes if any(entry.entry_point is it for entry in entries)]
    last = [it for it in classes if not any(it in other.__mro__[1:] for other in classes)]
    for fitting in (classes, registered):
        if len(fitting) == 1:
            return fitting[0]
    if len(last) == 1:
        warn(f"{last[0].__name__} is trained. The file has {choices(classes)}.")
        return last[0]
    if classes:
        raise ValueError(f"The file has several tasks. Choose one of {choices(classes)}.")
    raise ValueError(
        "The file has no class with a reset and a step, such as a subclass of gymnasium.Env. If a "
        "function makes the environment, name that, as in maker=make_env."
    )


def named(module: ModuleType, name: str) -> Any:
    makers: dict[str, Any] = {
        key: it for key, it in vars(module).items() if isinstance(it, FunctionType)
    }
    makers |= {it.__name__: it for it in classes_in(module)}
    alike = [it for key, it in makers.items() if letters(key) == letters(name)]
    if name in makers or alike:
        return makers.get(name) or alike[-1]
    others = classes_in(module)
    way_on = f" Choose one of {choices(others)}." * bool(others)
    raise ValueError(f"The file has no environment that goes by {name}.{way_on}")


def round_its_task(wrapper: Any, make: Callable[[], Any]) -> Callable[..., Any]:
    """A function with the wrapper's own arguments."""

    def wrapped(**arguments: Any) -> Any:
        return wrapper(make(), **arguments)

    own = list(inspect.signature(wrapper).parameters.values())[1:]
    vars(wrapped)["__signature__"] = inspect.Signature(own)
    return wrapped


def registered_id(cls: Any, entries: list[Any], wanted: str | None) -> str | None:
    own = [it for it in entries if it.entry_point is cls]
    ids = ", ".join(f"id={it.id}" for it in own)
    facts = ("kwargs", "max_episode_steps", "reward_threshold", "additional_wrappers")
    if wanted in (None, "auto", "first"):
        if wanted != "first" and len({repr([getattr(it, key) for key in facts]) for it in own}) > 1:
            raise ValueError(f"The file registers several tasks. Choose one of {ids}.")
        return str(own[0].id) if own else None
    for entry in own:
        if letters(entry.id) == letters(str(wanted)):
            return str(entry.id)
    raise ValueError(f"The file does not register the id {wanted}." + f" It has {ids}." * bool(ids))


def makers_in(module: ModuleType) -> list[str]:
    """Its functions such as `make_env`, which need no argument and put wrappers round an environment."""

    def names_in(code: CodeType) -> set[str]:
        inner = (names_in(it) for it in code.co_consts if isinstance(it, CodeType))
        return set(code.co_names).union(*inner)

    def wraps(function: FunctionType) -> bool:
        names, own = names_in(function.__code__), inspect.signature(function).parameters
        library = vars(sys.modules.get("gymnasium.wrappers", module)) if "wrappers" in names else {}
        called = (function.__globals__.get(it, library.get(it)) for it in names - HARMLESS)
        is_ready = "env" not in own and all(it.default is not it.empty for it in own.values())
        return is_ready and names.isdisjoint(("step", "learn")) and any(map(is_wrapper, called))

    functions = ((key, it) for key, it in vars(module).items() if isinstance(it, FunctionType))
    return [key for key, it in functions if re.match(MAKERS_NAME, key) and wraps(it)]


def task_in(
    file: str, name: str | None, maker: str, id: str | None, has_base: bool, has_horizon: bool
) -> Any:
    """A class, a function or Gymnasium's entry. `name`, `maker` and `id` are the settings that choose it."""
    path = Path(file).resolve()
    module = executed(path, source := source_of(path))
    classes, entries = classes_in(module), entries_of(module, path)
    wrappers = [it for it in classes if is_wrapper(it)]
    plain = [it for it in classes if not is_wrapper(it)]
    by_id = [it.entry_point for it in entries if id and letters(it.id) == letters(id)]
    makers = makers_in(module) if maker == "auto" else [maker] * (maker != "none")
    if name in (None, "auto") and makers and not has_base:
        if len(makers) > 1:
            ways = ", ".join(f"maker={it}" for it in [*makers, "none"])
            raise ValueError(
                f"Several functions of the file make an environment. Choose one of {ways}."
            )
        return named(module, makers[0])
    if name not in (None, "auto"):
        chosen = named(module, str(name))
    elif by_id:
        chosen = by_id[0]
    else:
        chosen = only_one(wrappers if wrappers and (has_base or not plain) else plain, entries)
        if wrappers and not is_wrapper(chosen):
            warn(
                "The environment is trained without the file's wrapper. To train it inside that, "
                f"set {choices(wrappers)}."
            )
    goes_round = is_wrapper(chosen) and not has_base and plain
    inner = only_one(plain, entries) if goes_round else chosen
    found = registered_id(inner, entries, id)
    entry = next((it for it in entries if it.id == found), None)
    sets_limit = re.search(r"max_episode_steps\s*=|TimeLimit\(", source)
    if sets_limit and isinstance(inner, type) and not entry and not has_horizon:
        warn(
            f"{path.name} mentions a time limit, but importing it registers none, so "
            f"{inner.__name__} is trained without that. Set horizon, or name the function that "
            "makes the whole environment, as in maker=make_env."
        )
    if goes_round:
        return round_its_task(
            chosen, Recipe(partial(inner, **(entry.kwargs if entry else {})), entry)
        )
    return entry or chosen
