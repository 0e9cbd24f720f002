"""What is compiled in place of pandas' tables: their columns as arrays, and the ways to read them.

A snapshot takes these classes' source as it takes the user's, so they keep to the compiler's
subset. Whatever they lack raises while it is compiled, which leads to the slow path.
"""

from typing import Any

import numpy as np


def stand_in_for_pandas(value: Any) -> "DataFrame | Series | None":
    kind = type(value).__name__
    if kind not in ("DataFrame", "Series"):
        return None
    is_counted = value.index.tolist() == list(range(len(value)))
    if kind == "Series":
        return Series(value.to_numpy(), is_counted, not value.hasnans)
    if not value.columns.is_unique or value.columns.nlevels > 1:
        return None
    columns = {name: value[name].to_numpy() for name in value.columns.tolist()}
    table = DataFrame(columns, len(value), is_counted, not value.isna().any(axis=None))
    # These stay pandas' own, so code that training does not need may still read them.
    vars(table).update(index=value.index, columns=value.columns)
    return table


def place_of(label: Any, is_counted: bool) -> Any:
    """Only an index that counts from 0 is kept. A slice of labels includes its end."""
    if not is_counted:
        raise KeyError("only the labels 0, 1, 2 and so on are compiled, so use iloc")
    if isinstance(label, slice):
        start = None if label.start is None else place_of(label.start, True)
        return slice(start, None if label.stop is None else label.stop + 1, label.step)
    if label < 0:
        raise KeyError("no row has a negative label")
    return label


class Indexer:
    def __init__(self, read: Any) -> None:
        self._read = read

    def __getitem__(self, key: Any) -> Any:
        return self._read(key)


class Indexed:
    """A subclass reads by place and by label, and gets the four indexers from that."""

    @property
    def iloc(self: Any) -> Indexer:
        return Indexer(self._by_place)

    @property
    def loc(self: Any) -> Indexer:
        return Indexer(self._by_label)

    iat, at = iloc, loc


class Series(Indexed):
    def __init__(self, values: Any, is_counted: bool, is_complete: bool) -> None:
        self.values, self._is_counted, self._is_complete = values, is_counted, is_complete

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Any:
        return self.values

    def __getitem__(self, key: Any) -> Any:
        return self._by_place(key) if isinstance(key, slice) else self._by_label(key)

    def _by_place(self, key: Any) -> Any:
        found = self.values[key]
        return Series(found, False, self._is_complete) if isinstance(key, slice) else found

    def _by_label(self, key: Any) -> Any:
        return self._by_place(place_of(key, self._is_counted))

    def to_numpy(self, dtype: Any = None) -> Any:
        return np.array(self.values, dtype)

    def _complete(self) -> Any:
        if not self._is_complete:
            raise ValueError("pandas skips missing numbers here, which is not compiled")
        return self.values

    def sum(self) -> Any:
        return np.sum(self._complete())

    def mean(self) -> Any:
        return np.mean(self._complete())

    def min(self) -> Any:
        return np.min(self._complete())

    def max(self) -> Any:
        return np.max(self._complete())


class Row:
    def __init__(self, columns: Any, place: Any) -> None:
        self._columns, self._place = columns, place

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, list):
            return Row({name: self._columns[name] for name in key}, self._place)
        return self._columns[key][self._place]

    def __getattr__(self, name: str) -> Any:
        return self._columns[name][self._place]

    @property
    def values(self) -> Any:
        return self.to_numpy()

    def to_numpy(self, dtype: Any = None) -> Any:
        return np.array([own[self._place] for own in self._columns.values()], dtype)


class DataFrame(Indexed):
    def __init__(self, columns: Any, length: int, is_counted: bool, is_complete: bool) -> None:
        self._columns, self._length = columns, length
        self._is_counted, self._is_complete = is_counted, is_complete

    def __len__(self) -> int:
        return self._length

    @property
    def shape(self) -> tuple[int, int]:
        return self._length, len(self._columns)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return self._rows(key)
        if isinstance(key, list):
            columns = {name: self._columns[name] for name in key}
            return DataFrame(columns, self._length, self._is_counted, self._is_complete)
        return Series(self._columns[key], self._is_counted, self._is_complete)

    def __getattr__(self, name: str) -> Any:
        return self[name]

    def _rows(self, key: Any) -> Any:
        if not isinstance(key, slice):
            return Row(self._columns, key)
        columns = {name: own[key] for name, own in self._columns.items()}
        return DataFrame(columns, len(next(iter(columns.values()))), False, self._is_complete)

    def _cells(self, rows: Any, names: Any) -> Any:
        return self[names]._rows(rows) if isinstance(names, list) else self[names]._by_place(rows)

    def _by_place(self, key: Any) -> Any:
        if not isinstance(key, tuple):
            return self._rows(key)
        names = list(self._columns)
        chosen = [names[at] for at in key[1]] if isinstance(key[1], list) else names[key[1]]
        return self._cells(key[0], chosen)

    def _by_label(self, key: Any) -> Any:
        if not isinstance(key, tuple):
            return self._rows(place_of(key, self._is_counted))
        return self._cells(place_of(key[0], self._is_counted), key[1])

    @property
    def values(self) -> Any:
        return self.to_numpy()

    def to_numpy(self, dtype: Any = None) -> Any:
        return np.array(np.stack(list(self._columns.values()), axis=1), dtype)
