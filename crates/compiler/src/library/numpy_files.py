"""NumPy's functions that read the project's files."""

import builtins
import math

import _core
import _data
import numpy as np
from _core import Any

# A smaller array is an ordinary one, so that a map from a file can be changed in an episode.
_MOST_ORDINARY = 4096


def _handed_over(array: Any) -> Any:
    return _data.ordinary(array) if array.size <= _MOST_ORDINARY else array


def _side_by_side(columns: Any, dtype: Any) -> Any:
    name = np._dtype(dtype)
    whole = _data.joined([_core.cast(name, it) for it in columns], name)
    return np.reshape(whole, (len(columns), -1)).T


def _chosen(columns: Any, usecols: Any, max_rows: Any) -> Any:
    places = range(len(columns)) if usecols is None else np._shape(usecols)
    return [columns[at][:max_rows] for at in places]


def _table(columns: Any, dtype: Any, unpack: Any, ndmin: Any) -> Any:
    table = _side_by_side(columns, dtype)
    table = table if ndmin == 2 else np.array(np.squeeze(table), copy=None, ndmin=ndmin)
    return _handed_over(table.T if unpack else table)


def loadtxt(
    fname: Any,
    dtype: Any = float,
    comments: Any = "#",
    delimiter: Any = None,
    *,
    skiprows: Any = 0,
    usecols: Any = None,
    unpack: Any = False,
    ndmin: Any = 0,
    encoding: Any = None,
    max_rows: Any = None,
) -> Any:
    found = _data.table(fname, delimiter, skiprows, None, comments, None)
    if _core.is_poison(found):
        return found
    columns = _chosen(found[2], usecols, max_rows)
    for column in columns:
        if _data.has_gaps(column):
            return _core.refuse(f"{found[0]} has empty cells. Fill them, or use genfromtxt.")
    return _table(columns, dtype, unpack, ndmin)


def genfromtxt(
    fname: Any,
    dtype: Any = float,
    comments: Any = "#",
    delimiter: Any = None,
    skip_header: Any = 0,
    skip_footer: Any = 0,
    *,
    filling_values: Any = math.nan,
    usecols: Any = None,
    names: Any = None,
    unpack: Any = False,
    max_rows: Any = None,
    encoding: Any = None,
) -> Any:
    found = _data.table(fname, delimiter, skip_header, 0, comments, None)
    if _core.is_poison(found):
        return found
    is_named = names is True or builtins.all([not _data.is_number(it) for it in found[1]])
    if names not in (None, True) or (dtype is None and not names):
        return _core.refuse("It takes names=True, or else a dtype of numbers.")
    if names and builtins.any([_data.is_number(it) for it in found[1]]):
        return _core.refuse(f"The names in {found[0]} must be on a line that is no comment.")
    if found[3] is not None and not np.isnan(filling_values):
        return _core.refuse(
            f"Line {found[3]} of {found[0]} has no values. Delete it, or fill it in."
        )
    if not is_named:
        found = _data.table(fname, delimiter, skip_header, None, comments, None)

    def numbers(column: Any) -> Any:
        """NumPy reads a name, and each cell of a column of texts, as a missing number."""
        own = 1.0 * column
        if _core.dtype(column) == "object" and not builtins.any(
            [_data.is_number(it) for it in _data.texts(column)]
        ):
            own = np.nan * _data.gaps(column)
        own = _data.joined([[np.nan], own], "float64") if is_named and not names else own
        return np.where(np.isnan(own), filling_values, own)[: -skip_footer or None]

    columns = [numbers(it) for it in _chosen(found[2], usecols, None)]
    columns = [it[:max_rows] for it in columns]
    if not names:
        return _table(columns, dtype, unpack, 0)
    keys = found[1] if usecols is None else [found[1][at] for at in np._shape(usecols)]
    return _Records({key.replace(" ", "_"): it for key, it in zip(keys, columns)}, found[0])


class _Saved:
    """The arrays of an .npz file."""

    _is_file = True

    def __init__(self, arrays: Any, path: Any) -> None:
        self._arrays, self._path, self.files = arrays, path, list(arrays)

    def __getitem__(self, key: Any) -> Any:
        if key not in self._arrays:
            return _core.refuse(f"{self._path} has no {key}. It has {', '.join(self.files)}.")
        return _handed_over(self._arrays[key])

    def __iter__(self) -> Any:
        return tuple(self.files)

    def keys(self) -> Any:
        return self._arrays.keys()

    def close(self) -> None:
        pass


class _Records:
    """An array whose columns have names."""

    def __init__(self, columns: Any, path: Any) -> None:
        self._columns, self._path = columns, path

    def __len__(self) -> Any:
        return len(next(iter(self._columns.values())))

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return _Records({name: it[key] for name, it in self._columns.items()}, self._path)
        if key not in self._columns:
            known = ", ".join(self._columns)
            return _core.refuse(f"{self._path} has no column {key}. It has {known}.")
        return self._columns[key]


def load(file: Any, mmap_mode: Any = None, allow_pickle: Any = False) -> Any:
    found = _data.arrays(file)
    if _core.is_poison(found):
        return found
    if found[0][0] != "":
        return _Saved(dict(found), str(file))
    return found[0][1] if mmap_mode == "r" else _handed_over(found[0][1])
