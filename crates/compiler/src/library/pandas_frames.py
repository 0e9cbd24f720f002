"""pandas' tables: their columns, their rows, and how they are read from a file."""

import _core
import _data
import _task
import numpy as np
from _core import Any
from pandas import _dates, _series
from pandas._series import _column, _labelled, _Labels, _lacking, _Operand

Series, Index, to_datetime = _series.Series, _series.Index, _dates._to_datetime
Timestamp, DatetimeIndex = _dates.Timestamp, _dates.DatetimeIndex


def _key(columns: Any, name: Any, origin: Any) -> Any:
    """A name finds its column in any letter case, since files are saved in many ways."""
    if name in columns:
        return name
    plain = name.strip().lower() if isinstance(name, str) else name
    alike = [it for it in columns if isinstance(it, str) and it.lower() == plain]
    if len(alike) == 1:
        return alike[0]
    known = ", ".join([str(it) for it in columns][:20])
    return _core.unsupported(f"{origin} has no column {name}. Its columns are {known}.")


def _is_column(columns: Any, attribute: Any) -> Any:
    """pandas' own attributes go before a column of the same name."""
    if attribute in ("size", "empty", "T", "dtypes", "axes", "attrs", "flags"):
        return False
    return attribute in columns or attribute in [it.lower() for it in columns if type(it) is str]


def _is_several(key: Any) -> Any:
    return isinstance(key, (list, np.ndarray))


def _picked(columns: Any, key: Any, is_by_label: Any, origin: Any) -> Any:
    """Gives one name, or a list of them."""
    names = list(columns)
    if not is_by_label:
        return [names[at] for at in key] if _is_several(key) else names[key]
    if not isinstance(key, slice):
        return (
            [_key(columns, it, origin) for it in key]
            if _is_several(key)
            else _key(columns, key, origin)
        )
    start, stop = [it if it is None else names.index(it) for it in (key.start, key.stop)]
    return names[start : stop if stop is None else stop + 1 : key.step]


class _Names(list):  # type: ignore[type-arg]
    """A table's `columns`."""

    values = property(lambda self: self)

    def tolist(self) -> Any:
        return list(self)

    to_list, get_loc = tolist, list.index

    def drop(self, names: Any) -> Any:
        return _Names([it for it in self if it not in (names if _is_several(names) else [names])])

    def __eq__(self, other: Any) -> Any:
        return _core.refuse("Put list() round the names of the columns.")

    __add__ = __eq__


class Row(_Operand):
    """A Series whose labels are a table's names. Each value is read only when it is needed."""

    _passes_for = Series

    def __init__(self, columns: Any, place: Any, origin: Any) -> None:
        self._columns, self._place, self._origin = columns, place, origin

    def _value(self, name: Any) -> Any:
        own = self._columns[name]
        return own if self._place is None else own._values[self._place]

    def _cell(self, name: Any) -> Any:
        """Alone, a date is a Timestamp, which an array could not hold."""
        own = self._columns[name]
        return own if self._place is None else own._item(self._place)

    def to_dict(self) -> Any:
        return {name: self._cell(name) for name in self._columns}

    def _located(self, key: Any, is_by_label: Any) -> Any:
        found = _picked(self._columns, key, is_by_label, self._origin)
        if not _is_several(found):
            return self._cell(found)
        return Row({name: self._columns[name] for name in found}, self._place, self._origin)

    def __getitem__(self, key: Any) -> Any:
        is_counted = isinstance(key, (int, np.integer)) and 0 not in self._columns
        return self._located(key, not is_counted and not isinstance(key, slice))

    def __getattr__(self, name: Any) -> Any:
        return self[name] if _is_column(self._columns, name) else _lacking(self, name)

    def get(self, key: Any, default: Any = None) -> Any:
        return self._cell(key) if key in self._columns else default

    def __contains__(self, key: Any) -> Any:
        return key in self._columns

    def __len__(self) -> Any:
        return len(self._columns)

    def __iter__(self) -> Any:
        return self.tolist()

    index = property(lambda self: _Names(self._columns))
    shape = property(lambda self: (len(self),))

    def tolist(self) -> Any:
        return self._as_array().tolist()

    to_list = tolist

    def _as_array(self) -> Any:
        return np.array([self._value(name) for name in self._columns])

    def _for_reduction(self, skips_gaps: Any = True) -> Any:
        own = self._as_array()
        return _core.unless(own, np.isnan(own), None, "A row with empty cells cannot be summed up.")

    def _relabelled(self, result: Any, *operands: Any) -> Any:
        return Row(dict(zip(self._columns, result)), None, self._origin)

    def _each(self, function: Any) -> Any:
        return Row({it: function(it, self._value(it)) for it in self._columns}, None, self._origin)

    def _combined(self, other: Any, function: Any) -> Any:
        others = _by_name(self._columns, other)
        return self._each(lambda name, value: function(value, others[name]))

    def astype(self, dtype: Any) -> Any:
        return self._each(lambda _, value: np.array(value, dtype)[()])

    def copy(self) -> Any:
        return Row(self._columns, self._place, self._origin)

    def drop(self, labels: Any) -> Any:
        return self[list(self.index.drop(labels))]

    def sum(self) -> Any:
        return np.sum(self)

    def mean(self) -> Any:
        return np.mean(self)

    def min(self) -> Any:
        return np.min(self)

    def max(self) -> Any:
        return np.max(self)

    def any(self) -> Any:
        return np.any(self)


def _by_name(columns: Any, other: Any) -> Any:
    """Gives what goes with each column in an operation."""
    if isinstance(other, (Row, DataFrame)):
        if list(other._columns) != list(columns):
            return _core.refuse("Both sides must have the same columns, in the same order.")
        return {name: other[name] for name in columns}
    if isinstance(other, _Operand):
        return _core.refuse("A table does not go with one column. Use .values on both.")
    if np.ndim(other):
        return {name: np.asarray(other)[..., at] for at, name in enumerate(columns)}
    return {name: other for name in columns}


def _of_columns(method: Any) -> Any:
    def function(self: Any, *given: Any, inplace: Any = False, **named: Any) -> Any:
        changed = self._each(lambda _, it: getattr(it, method)(*given, **named))
        return self._outcome(changed, inplace)

    return function


def _over_columns(method: Any) -> Any:
    def function(self: Any, axis: Any = 0, **named: Any) -> Any:
        if axis != 0:
            return _core.refuse("It takes only axis=0. Use .values for another.")
        found = {name: getattr(it, method)(**named) for name, it in self._columns.items()}
        return Row(found, None, self._origin)

    return function


def _labels_of(index: Any) -> Any:
    if _core.is_poison(index):
        return _Labels(None)
    if isinstance(index, (Index, Series)):
        return index._labels if isinstance(index, Index) else _labelled(index, index.name)
    values = _data.settled(index)
    return (
        _Labels(None)
        if _core.is_object(values, None)
        else _labelled(_column(values, None, None), None)
    )


class DataFrame(_Operand):
    _columns: Any

    def __new__(
        cls, data: Any = None, index: Any = None, columns: Any = None, **others: Any
    ) -> Any:
        if _task.era() or others or not isinstance(data, (dict, np.ndarray)):
            return _core.unsupported(
                "A DataFrame is made of a dictionary or an array, before reset."
            )
        if isinstance(data, np.ndarray):
            table = np.reshape(data, (len(data), -1))
            names = range(table.shape[1]) if columns is None else columns
            data = {name: table[:, at] for at, name in enumerate(names)}
        elif columns is not None:
            data = {name: data[name] for name in columns}
        made = _frame(
            {}, _Labels(0) if _core.is_object(index, None) else _labels_of(index), "The table"
        )
        for name in data:
            made[name] = data[name]
        return made

    def __init__(self, *given: Any, **named: Any) -> None:
        pass

    def _each(self, function: Any) -> Any:
        columns = {name: function(name, it) for name, it in self._columns.items()}
        return _frame(columns, self._labels, self._origin)

    def _rows(self, key: Any, labels: Any) -> Any:
        columns = {name: it._part(key, labels) for name, it in self._columns.items()}
        return _frame(columns, labels, self._origin)

    def __len__(self) -> Any:
        known = [it for it in self._columns.values() if not _core.is_poison(it)]
        return len(known[0]) if known else _core.refuse("The table has no columns.")

    def __iter__(self) -> Any:
        return tuple(self._columns)

    def __contains__(self, name: Any) -> Any:
        return name in self._columns

    def __fspath__(self) -> Any:
        return self._path

    def __getattr__(self, name: Any) -> Any:
        return self[name] if _is_column(self._columns, name) else _lacking(self, name)

    def __setattr__(self, name: Any, value: Any) -> Any:
        if name == "columns":
            if len(value) != len(self._columns):
                raise ValueError("the number of names is not that of the columns")
            self._outcome(self._named(list(value), self._columns.values()), True)
        elif name == "index":
            vars(self).update(vars(self._rows(slice(None), _labels_of(value))))
        elif name in self._columns:
            self[name] = value
        else:
            vars(self)[name] = value

    columns = property(
        lambda self: _Names(self._columns), lambda self, it: self.__setattr__("columns", it)
    )
    index = property(
        lambda self: self._labels.index(len(self)), lambda self, it: self.__setattr__("index", it)
    )
    shape, ndim = property(lambda self: (len(self), len(self._columns))), 2

    def _is_filled(self) -> Any:
        return not all([_core.is_poison(it) for it in self._columns.values()])

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return self._located(key, False)
        is_mask = isinstance(key, Series) or (_core.is_numpy(key) and _core.dtype(key) == "bool")
        return self._located(key, True) if is_mask else self._with_columns(key, True)

    def _with_columns(self, key: Any, is_by_label: Any) -> Any:
        found = _picked(self._columns, key, is_by_label, self._origin)
        if not _is_several(found):
            # A column that is taken out can be changed without its table, as in pandas 3.
            return self._columns[found].copy()
        return self._named(found, [self._columns[name] for name in found])

    def _named(self, names: Any, columns: Any) -> Any:
        made = dict(zip(names, columns))
        if len(made) < len(names):
            return _core.refuse("Two columns cannot have one name.")
        return _frame(made, self._labels, self._origin)

    def _located(self, key: Any, is_by_label: Any) -> Any:
        if isinstance(key, tuple):
            return self._with_columns(key[1], is_by_label)._located(key[0], is_by_label)
        place = self._labels.place(key) if is_by_label else key
        if isinstance(place, slice) or np.ndim(place):
            return self._rows(place, self._labels.part(place, len(self)))
        return Row(self._columns, place, self._origin)

    def _fitted(self, name: Any, value: Any) -> Any:
        if _core.is_poison(value):
            return value
        if isinstance(value, _dates.DatetimeIndex):
            return value._labels.column._part(slice(None), self._labels)
        if isinstance(value, Series):
            fits = value._labels == self._labels and (
                not self._is_filled() or len(value) == len(self)
            )
            return (
                value._part(slice(None), self._labels)
                if fits
                else _core.refuse(_series._MISALIGNED)
            )
        own = np.asarray(value)
        if own.ndim == 0:
            own = np.where(_data.counting((len(self),)) >= 0, own, own)
        own = own[:, 0] if own.shape[1:] == (1,) else own
        if own.ndim != 1 or (self._is_filled() and len(own) != len(self)):
            return _core.refuse("These values do not fit the table's rows.")
        settled = None if _task.era() else _data.settled(own)
        return _column(np.array(own if settled is None else settled), self._labels, name)

    def __setitem__(self, key: Any, value: Any) -> Any:
        if not _is_several(key):
            new = {key: value}
        elif isinstance(value, DataFrame):
            new = dict(zip(key, value._columns.values()))
        else:
            new = _by_name(key, value)
        # Rows that were taken earlier keep the dictionary that they had.
        self._columns = {**self._columns, **{name: self._fitted(name, new[name]) for name in new}}

    def __delitem__(self, name: Any) -> Any:
        self.drop(columns=name, inplace=True)

    def _put(self, key: Any, is_by_label: Any, value: Any) -> Any:
        if _task.era() or not isinstance(key, tuple) or not is_by_label or _is_several(key[1]):
            return _core.refuse("Only loc[rows, name] can be set, and only before reset.", self)
        if isinstance(key[0], slice) and _core.bounds(key[0]) == (None, None, None):
            return self.__setitem__(key[1], value)
        values = self[key[1]]._values
        place = self._labels.place(key[0])
        if isinstance(value, Series):
            if not isinstance(key[0], Series) or _core.dtype(place) != "bool":
                return _core.refuse("A column can be put only in rows that a mask picks.", self)
            if value._labels == self._labels and len(value) == len(self):
                return self.__setitem__(key[1], np.where(place, value._values, values))
            if not np.array_equal(value.index.values, self.index.values[place]):
                return _core.refuse(_series._MISALIGNED, self)
            spread = value._values[np.cumsum(place) - 1] if len(value) else values
            return self.__setitem__(key[1], np.where(place, spread, values))
        values = np.array(values, np._common(values, np.ravel(value) if np.ndim(value) else value))
        values[place] = value
        return self.__setitem__(key[1], values)

    def _as_array(self) -> Any:
        columns = [it._values for it in self._columns.values()]
        if all([_core.is_data(it) for it in columns]):
            dtype = np._common(*columns)
            return np._side_by_side(columns, "float64" if dtype == "object" else dtype)
        return np.stack(columns, 1)

    def _relabelled(self, result: Any, *operands: Any) -> Any:
        columns = _by_name(self._columns, result)
        return self._each(lambda name, it: it._with(columns[name]))

    def _for_reduction(self, skips_gaps: Any = True) -> Any:
        return _core.refuse("Put .values after a table that NumPy is to sum up.")

    def _combined(self, other: Any, function: Any) -> Any:
        others = _by_name(self._columns, other)
        return self._each(lambda name, it: it._combined(others[name], function))

    abs, clip, round, copy = [_of_columns(it) for it in ("abs", "clip", "round", "copy")]
    ffill, bfill, shift, diff = [_of_columns(it) for it in ("ffill", "bfill", "shift", "diff")]
    isna, notna, pct_change = [_of_columns(it) for it in ("isna", "notna", "pct_change")]
    sum, mean, min, max = [_over_columns(it) for it in ("sum", "mean", "min", "max")]
    var, std, median, any = [_over_columns(it) for it in ("var", "std", "median", "any")]
    isnull, notnull, replace = isna, notna, _of_columns("replace")

    def astype(self, dtype: Any) -> Any:
        own = dtype if isinstance(dtype, dict) else dict.fromkeys(self._columns, dtype)
        return self._each(lambda name, it: it.astype(own[name]) if name in own else it)

    def fillna(self, value: Any, *, inplace: Any = False) -> Any:
        own = value if isinstance(value, dict) else _by_name(self._columns, value)
        filled = self._each(lambda name, it: it.fillna(own[name]) if name in own else it)
        return self._outcome(filled, inplace)

    def dropna(self, *, subset: Any = None, inplace: Any = False) -> Any:
        names = self if subset is None else subset if _is_several(subset) else [subset]
        masks = [self[name].notna() for name in names if not self[name]._is_complete]
        for mask in masks[1:]:
            masks[0] = masks[0] & mask
        return self._outcome(self[masks[0]] if masks else self.copy(), inplace)

    def drop(
        self,
        labels: Any = None,
        *,
        axis: Any = 0,
        columns: Any = None,
        errors: Any = "raise",
        inplace: Any = False,
    ) -> Any:
        if columns is None and axis not in (1, "columns"):
            return self._outcome(_core.refuse("Only columns can be dropped. Use iloc."), inplace)
        gone = labels if columns is None else columns
        gone = [
            it for it in (gone if _is_several(gone) else [gone]) if errors == "raise" or it in self
        ]
        kept = self.columns.drop(_picked(self._columns, gone, True, self._origin))
        return self._outcome(self[list(kept)], inplace)

    def rename(self, *, columns: Any, inplace: Any = False) -> Any:
        named = columns if callable(columns) else lambda name: columns.get(name, name)
        renamed = self._named([named(name) for name in self], self._columns.values())
        return self._outcome(renamed, inplace)

    def reset_index(self, *, drop: Any = False, inplace: Any = False) -> Any:
        made, name = self._rows(slice(None), _Labels(0)), self._labels.name or "index"
        if not drop:
            first = self._index_column()._part(slice(None), made._labels)
            made = made._named([name, *made], [first, *made._columns.values()])
        return self._outcome(made, inplace)

    def set_index(self, keys: Any, *, inplace: Any = False) -> Any:
        labels = _labelled(self[keys], keys)
        return self._outcome(self.drop(columns=keys)._rows(slice(None), labels), inplace)

    def _sorted_by(self, columns: Any, ascending: Any, ignore_index: Any) -> Any:
        """Equal rows keep their order, which pandas promises only with kind="stable"."""
        order = _data.counting((len(self),))
        for column, rises in reversed(list(zip(columns, np.full(len(columns), ascending)))):
            order = order[np.argsort((column._ranks() * (1 if rises else -1))[order])]
        return self._rows(
            order, _Labels(0) if ignore_index else self._labels.part(order, len(self))
        )

    def sort_values(
        self, by: Any, *, ascending: Any = True, ignore_index: Any = False, inplace: Any = False
    ) -> Any:
        columns = [self[name] for name in (by if _is_several(by) else [by])]
        return self._outcome(self._sorted_by(columns, ascending, ignore_index), inplace)

    def sort_index(self, *, inplace: Any = False) -> Any:
        return self._outcome(self._sorted_by([self._index_column()], True, False), inplace)

    def _index_column(self) -> Any:
        own = self._labels.column
        return _column(self.index.values, None, None) if own is None else own

    head, tail = Series.head, Series.tail


def _frame(columns: Any, labels: Any, origin: Any) -> Any:
    made = _core.new_object(DataFrame)
    vars(made).update(_columns=columns, _labels=labels, _origin=origin)
    return made


def to_numeric(arg: Any, errors: Any = "raise") -> Any:
    return arg * 1


def isna(obj: Any) -> Any:
    return obj.isna() if isinstance(obj, _Operand) else obj is None or np.isnan(obj)


def notna(obj: Any) -> Any:
    return obj.notna() if isinstance(obj, _Operand) else obj is not None and ~np.isnan(obj)


def _unique(names: Any) -> Any:
    found: Any = []
    for at, name in enumerate(names):
        earlier = names[:at].count(name)
        found.append(f"Unnamed: {at}" if name == "" else f"{name}.{earlier}" if earlier else name)
    return found


def read_csv(
    filepath_or_buffer: Any,
    sep: Any = ",",
    *,
    delimiter: Any = None,
    header: Any = "infer",
    names: Any = None,
    index_col: Any = None,
    usecols: Any = None,
    dtype: Any = None,
    engine: Any = None,
    skipinitialspace: Any = False,
    skiprows: Any = 0,
    nrows: Any = None,
    parse_dates: Any = None,
    thousands: Any = None,
    decimal: Any = None,
    comment: Any = None,
    encoding: Any = None,
    low_memory: Any = True,
    float_precision: Any = None,
) -> Any:
    separator = delimiter or sep or ","
    if len(separator) > 1 and separator not in ("\\s+", "\\t"):
        return _core.refuse("The separator must be one character, or \\s+.")
    header = (0 if names is None else None) if header == "infer" else header
    decimal = decimal or {",": ".", ".": ","}.get(thousands)
    separator = {"\\s+": None, "\\t": "\t"}.get(separator, separator)
    found = _data.table(filepath_or_buffer, separator, skiprows or 0, header, comment, decimal)
    if _core.is_poison(found):
        return found
    path, own, columns, empty_row, is_overhanging = found
    if is_overhanging and index_col is not False:
        return _core.refuse(
            f"The rows of {path} end in a separator, and its names do not, so pandas would shift "
            "the names by one column. Give read_csv index_col=False."
        )
    if empty_row is not None:
        _series._EMPTY_ROWS.append(f"Line {empty_row} of {path}")
    labels = _Labels(0)
    if names is not None and len(names) != len(columns):
        return _core.refuse(f"{path} has {len(columns)} columns, and names has {len(names)}.")
    names = names or (range(len(columns)) if own is None else _unique(own))
    made = {name: _column(it[:nrows], labels, name) for name, it in zip(names, columns)}

    def named(key: Any) -> Any:
        return _picked(made, key, isinstance(key, str), path)

    if usecols is not None:
        used = [named(it) for it in usecols]
        made = {name: it for name, it in made.items() if name in used}
    for key in parse_dates if isinstance(parse_dates, list) else ():
        made[named(key)] = to_datetime(made[named(key)])
    table = _frame(made, labels, path)
    if index_col is not None and index_col is not False:
        if parse_dates is True and _core.dtype(table[named(index_col)]._values) == "object":
            table[named(index_col)] = to_datetime(table[named(index_col)])
        table = table.set_index(named(index_col))
    return table if dtype is None else table.astype(dtype)
