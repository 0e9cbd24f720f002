"""Between an environment's own observations and actions, and the core's rows of numbers."""

import ast
from typing import Any

import numpy as np

Array = Any


class Interface:
    """`about` and `spaces` are the fields `python` and `spaces` of a policy.json.

    Without the first, observations and actions are flat already.
    """

    def __init__(
        self, about: dict[str, Any] | None, size: int, spaces: dict[str, Any] | None
    ) -> None:
        whole: list[dict[str, Any]] = [{"path": [], "one_hot": None}]
        parts: list[dict[str, Any]] = about["observation"] if about else whole
        self._parts = [
            ([ast.literal_eval(key) for key in it["path"]], it["one_hot"]) for it in parts
        ]
        self._form = about["action"] if about else None
        self._size = size
        self._is_plain = self._parts == [([], None)]
        spaces = spaces or {}
        self._shapes = [tuple(it) for it in spaces.get("shapes", [])]
        self._dtype = spaces.get("dtype")
        self._bounds = np.transpose(spaces["bounds"]) if "bounds" in spaces else None

    def rows(self, observation: Any) -> tuple[Array, bool]:
        """A row for each observation, and whether a batch was given."""
        blocks, shapes, leads_with_one = [], [], True
        for path, one_hot in self._parts:
            part = observation
            for key in path:
                part = part[key]
            part = np.asarray(part)
            shapes.append(part.shape)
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
        # Only the space tells one observation of the shape (1, n) from a batch of one.
        is_batch_of_one = leads_with_one or shapes == [(1, *it) for it in self._shapes]
        return rows.astype(np.float32), count > 1 or (is_batch_of_one and shapes != self._shapes)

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
            if kind == "wholes":
                rows, is_whole = np.rint(rows), True
            if self._bounds is not None:
                rows = np.clip(rows, *self._bounds)
            rows = rows.reshape(len(rows), *shape)
        elif form == "number" or (form is None and is_whole):
            rows = rows[:, 0]
        return rows.astype(self._dtype or (np.int64 if is_whole else np.float32), copy=False)

    def alone(self, action: Array) -> Any:
        """One of those, as `step` takes it."""
        return tuple(action.tolist()) if self._form == "tuple" else action
