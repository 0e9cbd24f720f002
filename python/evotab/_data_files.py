"""A snapshot's data: large arrays and pandas' tables, as files of a project and the code that reads them."""

import base64
import csv
import io
from typing import Any

import numpy as np

from ._literals import DTYPES, literal

# In base 64, this many fill nearly all of the project's text that the core takes.
MOST_BYTES = 46_000_000


def is_plain_text(text: Any) -> bool:
    """Whether the compiler reads it back from a CSV file as the same text."""
    if type(text) is not str or text != text.strip() or not text.isprintable():
        return False
    is_word = text.lower() in ("", "na", "n/a", "nan", "null", "none", "true", "false", "inf")
    return (
        not is_word
        and text[0] not in "<#"
        and bool(text.strip("0123456789.,+-eE ") or text.count("-") > 1)
    )


class DataFiles:
    """Each method gives an expression, or None for what cannot be compiled."""

    def __init__(self) -> None:
        self.files: list[tuple[str, str]] = []
        self._bytes_left = MOST_BYTES

    def _path(self, ending: str, text: str) -> str:
        self.files.append((f"data_{len(self.files) + 1}.{ending}", text))
        return repr(self.files[-1][0])

    def array(self, array: Any, options: str = "") -> str | None:
        if array.dtype.name not in DTYPES or array.nbytes > self._bytes_left:
            return None
        self._bytes_left -= array.nbytes
        np.save(saved := io.BytesIO(), array)
        path = self._path("npy", base64.b64encode(saved.getbuffer()).decode())
        return f"numpy.load({path}{options})"

    def _column(self, column: Any) -> str | None:
        """Read-only data is left out of a link unless it is read."""
        values = np.asarray(column)
        if values.dtype.kind == "M" or getattr(column.dtype, "tz", None):
            local = getattr(column, "dt", column).tz_localize(None)
            seconds = (np.asarray(local) - np.datetime64(0, "s")) / np.timedelta64(1, "s")
            return (own := self._column(seconds)) and f'pandas.to_datetime({own}, unit="s")'
        if values.dtype.kind != "O":
            return self.array(values, ', "r"')
        if not len(values) or not all(map(is_plain_text, values)):
            return None
        csv.writer(lines := io.StringIO(), lineterminator="\n").writerows((0, it) for it in values)
        return f"pandas.read_csv({self._path('csv', lines.getvalue())}, header=None)[1].values"

    def table(self, table: Any, lacking: str) -> str | None:
        """`lacking` stands for a column or an index that cannot be compiled."""
        kind = type(table).__name__
        if kind == "Timestamp":
            return f"pandas.Timestamp({table.isoformat()!r})"
        if kind not in ("DataFrame", "Series"):
            return None
        frame = table.to_frame(0) if kind == "Series" else table
        names = list(map(literal, frame.columns.tolist()))
        if not frame.columns.is_unique or None in names:
            return None
        columns = (
            f"{key}: {self._column(it) or lacking}"
            for key, (_, it) in zip(names, frame.items(), strict=True)
        )
        labels = frame.index
        is_counted = type(labels).__name__ == "RangeIndex" and labels.step == 1
        index = (
            f"numpy.arange({labels.start}, {labels.stop})" if is_counted else self._column(labels)
        )
        index = "None" if is_counted and not labels.start else index or lacking
        return f"pandas.DataFrame({{{', '.join(columns)}}}, {index}){'[0]' * (kind == 'Series')}"
