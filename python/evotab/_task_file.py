"""A file that the user has named as the task, and whether the compiler takes it as it is.

The command asks this before it starts, so nothing here may import NumPy.
"""

from importlib.util import find_spec
from pathlib import Path

from . import _native

MODELS = (".xml", ".mjcf")
ENDINGS = (".py", ".ipynb", *MODELS)
# Beside the arguments, these decide whether a file compiles.
COMPILERS_KEYS = (
    "base",
    "class",
    "maker",
    "id",
    "precision",
    "new-object",
    "key-order",
    "vary",
    "horizon",
)


def key_in(part: str) -> str:
    return part.split("=")[0].strip().lower().replace("_", "-")


def joined(*settings: str) -> str:
    return "&".join(filter(None, settings))


def take(settings: str, key: str) -> tuple[str | None, str]:
    """The value of this key as it was typed, and the other settings."""
    parts = settings.split("&")
    values = {it.split("=", 1)[1].strip() for it in parts if "=" in it and key_in(it) == key}
    if len(values) > 1:
        raise ValueError(f"{key} is given twice, as {' and as '.join(sorted(values))}.")
    others = (it for it in parts if "=" not in it or key_in(it) != key)
    return next(iter(values), None), joined(*others)


def file_in(spec: str) -> tuple[str, str] | None:
    """The file that a typed spec names, and its other settings. A link names no file."""
    parts = spec.split("&")
    keys = list(map(key_in, parts))
    has_address = any("://" in it for it in parts if not key_in(it).startswith("arg-"))
    if has_address or keys.count("env") != 1 or not {"v", "fp", "source"}.isdisjoint(keys):
        return None
    path, others = take(spec, "env")
    return (path, others) if path and path.lower().endswith(ENDINGS) else None


def is_readable(path: str) -> bool:
    """CPython cannot read a file that is missing or is UTF-16, and the compiler says why better."""
    try:
        return Path(path).is_file() and b"\0" not in Path(path).read_bytes()
    except OSError:
        return False


def compiles(path: str, settings: str) -> bool:
    try:
        _native.Spec(settings, path=path)
    except ValueError:
        return False
    return True


def loads_in_mujoco(path: str) -> bool:
    if not find_spec("mujoco"):
        return False
    import mujoco

    try:
        mujoco.MjModel.from_xml_path(path)
    except ValueError:
        return False
    return True


def needs_cpython(path: str, settings: str) -> bool:
    """Whether the compiler refuses the file itself, and not just a setting of the method."""
    if not is_readable(path) or compiles(path, settings):
        return False
    if path.lower().endswith(MODELS) and (take(settings, "base")[0] or not loads_in_mujoco(path)):
        return False
    keys = ((it, key_in(it)) for it in settings.split("&"))
    own = (it for it, key in keys if key in COMPILERS_KEYS or key.startswith("arg-"))
    return not compiles(path, joined(*own))
