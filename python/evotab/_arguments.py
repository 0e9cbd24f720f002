"""From the text of an `arg-` setting to the value that CPython is given."""

import ast
import codecs
import importlib
import inspect
import io
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ._settings import letters
from ._task_file import joined, key_in

WORDS = {"on": True, "true": True, "off": False, "false": False}
TABLES = (".csv", ".tsv", ".npy")


def arguments_in(settings: str) -> tuple[dict[str, str], str]:
    """The text of each argument by its name as it was typed, and the other settings."""
    found: dict[str, str] = {}
    others = []
    for part in settings.split("&"):
        key, sign, text = map(str.strip, part.partition("="))
        if not sign or not key_in(key).startswith("arg-"):
            others.append(part)
        elif found.setdefault(key[4:], text) != text:
            raise ValueError(f"{key} is given twice, as {found[key[4:]]} and as {text}.")
    return found, joined(*others)


def data_frame(contents: bytes) -> Any:
    """Spreadsheets save with semicolons, decimal commas and older encodings too."""
    import pandas as pd

    is_wide = contents.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = contents.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeError:
        text = contents.decode("cp1252")
    separator = max(",;\t", key=text.partition("\n")[0].count)
    decimal = "," if separator == ";" and re.search(r"\d,\d", text) else "."
    return pd.read_csv(io.StringIO(text), sep=separator, decimal=decimal)


def table_at(name: str, folder: Path | None) -> Any:
    path = folder / name if folder and not Path(name).exists() else Path(name)
    try:
        return np.load(path) if path.suffix.lower() == ".npy" else data_frame(path.read_bytes())
    except (OSError, ValueError, EOFError, ImportError) as error:
        raise ValueError(f"Cannot read the table {name}: {error}.") from None


def numbers_in(text: str) -> list[int | float] | None:
    with suppress(ValueError):
        parts = text.lower().split("x")
        return [int(it) if re.fullmatch(r"[-+]?\d+", it) else float(it) for it in parts]
    return None


def as_spelled_by(owner: Any, word: str) -> str:
    """A link has lost its letter case, so `hard` stands for the `"Hard"` in the file."""
    with suppress(OSError, TypeError, KeyError):
        quoted = re.split("[\"']", inspect.getsource(sys.modules[owner.__module__]))
        alike = {it for it in quoted if it[:1].isalnum() and letters(it) == letters(word)}
        if len(alike) == 1:
            return alike.pop()
    return word


def made_by(call: str, owner: Any) -> Any:
    """The call may name NumPy, pandas and the classes of the module that defines `owner`."""
    names = vars(sys.modules[owner.__module__])
    known = {name: it for name, it in names.items() if isinstance(it, type)} | {"np": np}
    try:
        if re.search(r"\bpd\.", call):
            known["pd"] = importlib.import_module("pandas")
        return eval(call, known)
    except Exception as error:
        raise ValueError(f"Cannot work out {call}. {type(error).__name__}: {error}") from error


def value_of(text: str, usual: Any, owner: Any, folder: Path | None) -> Any:
    """`usual` is the default or the annotation, and `owner` takes the argument.

    A table that is not in the working directory is looked for in `folder`.
    """
    kind = usual if isinstance(usual, type) else type(usual)
    if text.lower() == "none":
        return None
    if issubclass(kind, os.PathLike):
        return Path(text.strip("\"'"))
    if kind is not str:
        if text.lower() in WORDS:
            return WORDS[text.lower()]
        if text.lower() == "empty":
            return {}
        if numbers := numbers_in(text):
            if kind is np.ndarray:
                return np.array(numbers) + np.zeros(1, getattr(usual, "dtype", int))
            if len(numbers) > 1 or kind in (tuple, list):
                return numbers if kind is list else tuple(numbers)
            (number,) = numbers
            is_whole = kind is int and float(number).is_integer()
            return float(number) if kind is float else int(number) if is_whole else number
    if text.startswith(tuple("\"'[({")):
        try:
            value = ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError, RecursionError):
            raise ValueError(f"{text} is no Python literal, such as [1, 2] or 'word'.") from None
        return np.array(value) if kind is np.ndarray else value
    if kind is not str and re.fullmatch(r"[\w.]+\(.*\)", text):
        # Only settings beside a file's path are known to be typed, and not taken from a link.
        if not folder:
            raise ValueError(f"A setting cannot make {text}. Give that value in env_kwargs.")
        return made_by(text, owner)
    if kind is not str and text.lower().endswith(TABLES):
        return table_at(text, folder)
    return as_spelled_by(owner, text)
