"""Importing the file or the notebook that the user has named."""

import ast
import importlib
import importlib.util
import json
import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count, takewhile
from pathlib import Path
from types import ModuleType

from . import _native
from ._task_file import MODELS


def defines_a_step(cell: str) -> bool:
    return bool(re.search(r"^\s+def _?step\(|^class \w+\(.*(Env|Wrapper)\w*\)", cell, re.MULTILINE))


def notebook_source(path: Path) -> str:
    """Its cells as far as the last environment, since those after it usually train for hours."""
    try:
        cells = json.loads(path.read_text("utf-8-sig"))["cells"]
        texts = ["".join(it["source"]) for it in cells if it["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is not a Jupyter notebook: {error!r}.") from None
    while texts and not defines_a_step(texts[-1]):
        texts.pop()
    return "\n\n".join(map(without_magics, texts)) + "\n"


def without_magics(cell: str) -> str:
    try:
        ast.parse(cell)
    except SyntaxError:
        if re.match(r"\s*%%(?!time|capture|writefile)", cell):
            return ""
        return re.sub(r"^([ \t]*)[!%].*", r"\1pass", cell, flags=re.MULTILINE)
    return cell


def packages_round(path: Path) -> list[Path]:
    """From the outermost in."""
    return list(takewhile(lambda it: (it / "__init__.py").is_file(), path.parents))[::-1]


def is_from(module: ModuleType, path: Path) -> bool:
    return Path(getattr(module, "__file__", None) or "").resolve() == path


def free_name(wanted: str, path: Path) -> str:
    """A file such as `random.py` must not take the place of another module."""
    names = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
    own = (it for it in names if it not in sys.stdlib_module_names)
    return next(it for it in own if it not in sys.modules or is_from(sys.modules[it], path))


@contextmanager
def as_a_script(path: Path) -> Iterator[None]:
    """A file that parses its command line must not see ours."""
    ours, sys.argv = sys.argv, [str(path)]
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [it.lineno for it in frames if it.filename == str(path)]
        place = f" at line {lines[-1]}" if lines else ""
        cause = f"{type(error).__name__}: {error}"
        raise ValueError(f"CPython cannot import {path.name}{place}. {cause}") from error
    finally:
        sys.argv = ours


@cache
def executed(path: Path, source: str) -> ModuleType:
    """A file that has been edited since is run again, and any other only once."""
    packages = packages_round(path)
    for folder in [path.parent, *(it.parent for it in packages[:1])]:
        if str(folder) not in sys.path:
            sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    package = ".".join(it.name for it in packages)
    name = ".".join(filter(None, [package, re.sub(r"\W", "_", path.stem)]))
    was_imported = name in sys.modules
    with as_a_script(path):
        if package:
            parent = importlib.import_module(package)
            if not is_from(parent, path.with_name("__init__.py")):
                raise ImportError(f"Another package is already called {package}.")
            if path.stem == "__init__":
                return parent
            # The package has just imported the file, and has perhaps registered its class.
            if not was_imported and name in sys.modules and is_from(sys.modules[name], path):
                return sys.modules[name]
        module = ModuleType(free_name(name, path))
        module.__file__, module.__package__ = str(path), package
        # A snapshot reads the functions' source from here, and a notebook has no such file.
        linecache.cache[str(path)] = len(source), None, source.splitlines(True), str(path)
        sys.modules[module.__name__] = module
        try:
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))  # noqa: S102
        except BaseException:
            del sys.modules[module.__name__]
            raise
    return module


def source_of(path: Path) -> str:
    if path.suffix.lower() in MODELS:
        return _native.task_beside(path)
    if path.suffix.lower() == ".ipynb":
        return notebook_source(path)
    try:
        return importlib.util.decode_source(path.read_bytes())
    except (OSError, SyntaxError, UnicodeError) as error:
        raise ValueError(f"Cannot read {path}: {error}.") from None
