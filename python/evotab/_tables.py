"""The core's tables as columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np


def column_of(cells: Sequence[str | float | None]) -> Any:
    if any(isinstance(cell, str) for cell in cells):
        return np.array(cells, object)
    numbers = np.array(cells, np.float64)
    is_whole = (numbers == numbers.round()) & (abs(numbers) < 2**53)
    return numbers.astype(np.int64) if is_whole.all() else numbers


def columns_of(table: dict[str, Any]) -> dict[str, Any]:
    """As `pandas.DataFrame` takes them. A missing number is NaN."""
    names, rows = table["columns"], table["rows"]
    return {name: column_of([row[at] for row in rows]) for at, name in enumerate(names)}
