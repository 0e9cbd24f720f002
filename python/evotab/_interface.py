"""Between an environment's own observations and actions, and the core's rows of numbers."""

import ast
from typing import Any

import numpy as np

Array = Any


class Interface:
    """`about` is the field `python` of a policy.json; without one, both are flat already."""

    def __init__(self, about: dict[str, Any] | None, size: int) -> None:
        whole: list[dict[str, Any]] = [{"path": [], "one_hot": None}]
        parts: list[dict[str, Any]] = about["observation"] if about else whole
        self._parts = [
            ([ast.literal_eval(key) for key in it["path"]], it["one_hot"]) for it in parts
        ]
        self._form = about["action"] if about else None
        self._size = size
        self._is_plain = self._parts == [([], None)]

    def rows(self, observation: Any) -> tuple[Array, bool]:
        """A row for each observation, and whether a batch was given."""
        blocks, leads_with_one = [], True
        for path, one_hot in self._parts:
            part = observation
            for key in path:
                part = part[key]
            part = np.asarray(part)
            leads_with_one &= part.ndim > (0 if one_hot else 1) and len(part) == 1
            blocks.append(
                part[..., None] == one_hot[0] + np.arange(one_hot[1]) if one_hot else part
            )
        given = sum(block.size for block in blocks)
        count, extra = divmod(given, self._size)
        if extra or not count or (count > 1 and any(it.shape[:1] != (count,) for it in blocks)):
            raise ValueError(
                f"The observation has {given} numbers, and this policy takes {self._size}."
            )
        rows = np.concatenate([block.reshape(count, -1) for block in blocks], axis=1)
        return rows.astype(np.float32), count > 1 or leads_with_one

    def write(self, observation: Any, row: Array) -> None:
        """Puts one observation in its row."""
        if self._is_plain and type(observation) is np.ndarray and observation.shape == row.shape:
            row[:] = observation
        else:
            (row[:],) = self.rows(observation)[0]

    def actions(self, rows: Array, is_whole: bool) -> Array:
        """A batch of them. `is_whole` is for choices."""
        rows, form = np.asarray(rows, np.float32), self._form
        if isinstance(form, dict):
            ((kind, shape),) = form.items()
            rows = rows.reshape(len(rows), *shape)
            return np.rint(rows).astype(np.int64) if is_whole or kind == "wholes" else rows
        if form == "number" or (form is None and is_whole):
            rows = rows[:, 0]
        return rows.astype(np.int64) if is_whole else rows

    def alone(self, action: Array) -> Any:
        """One of those, as `step` takes it."""
        return tuple(action.tolist()) if self._form == "tuple" else action
