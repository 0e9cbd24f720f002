"""MuJoCo's live model and data as source for the compiler: the model's files, and what has changed since."""

import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike, fspath
from typing import Any

import numpy as np

from . import _native
from ._copying import parts_of
from ._literals import array_text, literal

# Gymnasium's `MujocoEnv` reads these attributes, and a snapshot does not look into its code.
READ_BY_BASE = "model data frame_skip reset_model _get_reset_info _step_mujoco_simulation"
STATE = "time qpos qvel act ctrl mocap_pos mocap_quat qfrc_applied xfrc_applied eq_active"
LOOKS = re.compile(r"(cam|light|mat|tex)_.*|.*_(rgba|matid|group)|paths|.*_pathadr")
NO_SOURCE = (
    "The file of this MjModel is not known. Pass the environment's class, and load the model with "
    "from_xml_path or from_xml_string"
)
# A model does not remember its file, so these are the paths and the texts that were last loaded.
LOADED: deque[str] = deque(maxlen=8)


@contextmanager
def noting_models() -> Iterator[None]:
    cls = getattr(sys.modules.get("mujoco"), "MjModel", None)
    usual = {name: vars(cls)[name] for name in ("from_xml_path", "from_xml_string") if cls}

    def noting(load: Any) -> Any:
        def own(*given: Any, **named: Any) -> Any:
            LOADED.extend(it for it in (*given, *named.values()) if isinstance(it, str))
            return load(*given, **named)

        return staticmethod(own)

    for name, load in usual.items():
        setattr(cls, name, noting(load.__func__))
    try:
        yield
    finally:
        for name, load in usual.items():
            setattr(cls, name, load)


def is_mujocos(value: Any, name: str = "") -> bool:
    kind = type(value)
    return kind.__module__.startswith("mujoco.") and kind.__name__.endswith(name)


def held_by(env: Any) -> list[Any]:
    """The values of its attributes, and of its class's attributes and globals."""
    cls = type(getattr(env, "unwrapped", env))
    owners = [*parts_of(env).values(), cls, sys.modules.get(cls.__module__)]
    return [it for owner in owners for it in getattr(owner, "__dict__", {}).values()]


def arrays_of(owner: Any) -> dict[str, Any]:
    named = ((name, getattr(owner, name, None)) for name in dir(owner) if name[0] != "_")
    return {name: it for name, it in named if isinstance(it, np.ndarray | float | int)}


def changes(target: str, own: Any, fresh: Any, names: list[str] | None = None) -> list[str]:
    """The assignments that turn the fresh object into this one."""
    usual, lines = arrays_of(fresh), []
    for name, value in arrays_of(own).items():
        is_wanted = name in names if names else not LOOKS.fullmatch(name)
        if is_wanted and not np.array_equal(value, usual[name], equal_nan=True):
            text = literal(value) or array_text(value, value.size)
            lines.append(f"{target}.{name} = {text}")
    return lines


class Robot:
    """What a snapshot knows of MuJoCo's objects."""

    def __init__(self) -> None:
        self.files: list[tuple[str, str]] = []
        self._sources: list[str] = []
        self._named: list[tuple[str, Any]] = []

    def objects_in(self, env: Any) -> list[Any]:
        """Its models and then its data, which a snapshot names first so that it knows their views."""
        if "mujoco" not in sys.modules:
            return []
        held = held_by(env)
        texts = (fspath(it) for it in held if isinstance(it, str | PathLike))
        own = [it for it in texts if it.lower().endswith((".xml", ".mjcf")) or "<mujoco" in it]
        self._sources = list(dict.fromkeys([*own, *reversed(LOADED)]))
        return [it for name in ("MjModel", "MjData") for it in held if is_mujocos(it, name)]

    def _model_lines(self, target: str, model: Any) -> list[str] | None:
        cls, found = type(model), []
        for source in self._sources:
            is_text = "<mujoco" in source
            with suppress(ValueError):
                fresh = (cls.from_xml_string if is_text else cls.from_xml_path)(source)
                if (fresh.names, fresh.nq, fresh.ngeom) == (model.names, model.nq, model.ngeom):
                    lines = changes(target, model, fresh)
                    found.append((lines + changes(f"{target}.opt", model.opt, fresh.opt), source))
                    if not found[-1][0]:
                        break
        if not found:
            return None
        lines, source = min(found, key=lambda it: len(it[0]))
        path, text = ("robot.xml", source) if "<mujoco" in source else (source, None)
        files = _native.model_files(path, text)
        if self.files not in ([], files):
            raise ValueError("A task may load only one model.")
        self.files = files
        return [f"{target} = mujoco.MjModel.from_xml_path({self.files[0][0]!r})", *lines]

    def _owner(self, kind: str) -> str | None:
        return next((name for name, it in self._named if is_mujocos(it, kind)), None)

    def lines(self, target: str, value: Any) -> list[str] | None:
        """For one of MuJoCo's objects. They need `mujoco`. None if the compiler has no such thing."""
        kind, model = type(value).__name__, self._owner("MjModel")
        if kind == "MjModel" and (lines := self._model_lines(target, value)):
            self._named.append((target, value))
            return lines
        if kind == "MjData" and model:
            self._named.append((target, value))
            lines = changes(target, value, type(value)(value.model), STATE.split())
            forward = [f"mujoco.mj_forward({model}, {target})"] * bool(value.xmat[1:].any())
            return [f"{target} = mujoco.MjData({model})", *lines, *forward]
        view = re.fullmatch("_(MjModel|MjData)(\\w+)Views", kind)
        if view and (owner := self._owner(view[1])):
            return [f"{target} = {owner}.{view[2].lower()}({value.id})"]
        return [f"{target} = {int(value)}"] if kind.startswith("mjt") else None

    def view_text(self, array: Any) -> str | None:
        """For an array that shows a part of the model or the data, and so changes with it."""
        owners = self._named if array.base is not None and array.size else []
        for owner, value in owners:
            for name, whole in arrays_of(value).items():
                if not isinstance(whole, np.ndarray) or not np.may_share_memory(array, whole):
                    continue
                first = (array.ctypes.data - whole.ctypes.data) // whole.itemsize
                if not array.flags.c_contiguous and array.ndim > 1:
                    raise ValueError(
                        f"A stored view of {name} is not compiled. Index it where it is used."
                    )
                step = 1 if array.flags.c_contiguous else array.strides[0] // whole.itemsize
                part = f"[{first}::{step}][:{array.size}]"
                return f"{owner}.{name}.reshape(-1){part}.reshape({array.shape})"
        return None
