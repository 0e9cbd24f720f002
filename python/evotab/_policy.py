"""A trained policy."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from . import _native
from ._files import save
from ._interface import Interface


class Policy:
    """A trained policy with its observation filter. `evotab.load` reads one."""

    def __init__(self, text: str | _native.Policy) -> None:
        """`text` is that of a policy.json."""
        self._native = _native.Policy(text) if isinstance(text, str) else text
        interface, size, self._chooses, spaces = self._native.spaces()
        self._interface = Interface(interface, size, spaces)
        self._row = np.empty(size, np.float32)

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = True,
    ) -> tuple[Any, Any]:
        """The action, or a batch of them, and the state, as in Stable-Baselines3.

        A policy has no memory and no noise, so the last three arguments change nothing.
        """
        rows, is_batch = self._interface.rows(observation)
        actions = self._interface.actions(self._native.act(rows.tolist()), self._chooses)
        return actions if is_batch else self._interface.alone(actions[0]), state

    def _act(self, observation: Any) -> Any:
        """For what is known to be one observation."""
        self._interface.write(observation, self._row)
        actions = self._interface.actions(self._native.act([self._row.tolist()]), self._chooses)
        return self._interface.alone(actions[0])

    def export(self, format: str) -> bytes:
        """The bytes of a file: json, npy, onnx, py, or h for C."""
        return self._native.export(format)

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """In the format that the path's extension names.

        It replaces an earlier export in that format, and any other file only with `force`.
        """
        save({Path(path): self.export(Path(path).suffix[1:].lower())}, force)

    def __reduce__(self) -> tuple[type["Policy"], tuple[str]]:
        return Policy, (self.export("json").decode(),)
