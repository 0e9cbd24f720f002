"""Paths, as far as a file needs them to find its data. The rest of os and pathlib stays foreign."""

import pathlib.Path as _foreign  # type: ignore[import-not-found]

import _core
import _data
from _core import Any

sep, pardir = "/", ".."


def fspath(path: Any) -> Any:
    return path.__fspath__() if hasattr(path, "__fspath__") else path


def getcwd() -> Any:
    return "."


def join(path: Any, /, *parts: Any) -> Any:
    whole = fspath(path)
    for part in [fspath(it) for it in parts]:
        whole = part if whole == "" or part[:1] == "/" else whole + "/" * (whole[-1] != "/") + part
    return whole


def normpath(path: Any) -> Any:
    parts: Any = []
    for part in fspath(path).split("/"):
        if part == ".." and parts and parts[-1] not in ("..", "", "project"):
            parts.pop()
        elif part not in (".", "") or (not parts and part == ""):
            parts.append(part)
    return "/".join(parts) or "."


abspath = realpath = normpath


def dirname(path: Any) -> Any:
    own = fspath(path)
    return own + "/.." if own == "/project" else "/".join(own.split("/")[:-1])


def basename(path: Any) -> Any:
    return fspath(path).split("/")[-1]


def exists(path: Any) -> Any:
    """Of all other files, the compiler cannot tell."""
    return _data.exists(path)


isfile = exists


class Path:
    def __init__(self, first: Any = ".", *parts: Any) -> None:
        self._text = join(first, *parts)

    def __getattr__(self, name: Any) -> Any:
        return _core.missing() if name[0] == "_" else getattr(_foreign, name)

    def __fspath__(self) -> Any:
        return self._text

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, Path) and self._text == other._text

    def joinpath(self, *parts: Any) -> Any:
        return Path(self, *parts)

    __truediv__ = joinpath

    def resolve(self) -> Any:
        return Path(normpath(self))

    absolute, exists, is_file = resolve, exists, exists

    @property
    def parent(self) -> Any:
        return Path(dirname(self) or ".")

    @property
    def parents(self) -> Any:
        found = [self.parent]
        for _ in range(5):
            found.append(found[-1].parent)
        return found

    @property
    def name(self) -> Any:
        return basename(self)

    def with_name(self, name: Any) -> Any:
        return self.parent / name
