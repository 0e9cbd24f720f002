"""The core's CSV as columns."""

import csv
import io
from typing import Any

import numpy as np


def column_of(cells: tuple[str, ...]) -> Any:
    for kind in (np.int64, np.float64):
        try:
            return np.array([cell or "nan" for cell in cells]).astype(kind)
        except (ValueError, OverflowError):
            continue
    return np.array(cells, object)


def columns_of(text: str) -> dict[str, Any]:
    """As `pandas.DataFrame` takes them. An empty cell of numbers is NaN."""
    columns = zip(*csv.reader(io.StringIO(text)), strict=True)
    return {cells[0]: column_of(cells[1:]) for cells in columns}
