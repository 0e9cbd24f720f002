"""One column of a table, and the labels of its rows."""

import _core
import _data
import _task
import numpy as np
from _core import Any

_BY_PLACE = "Only labels that count up one by one are supported. Use iloc, or reset_index."
_MISALIGNED = "These rows have other labels than those beside them. Use .values on both."


# Each names a row that a table had amid its others, with nothing in it.
_EMPTY_ROWS: Any = []


def _unless_rows_were_empty(result: Any) -> Any:
    """Such a row is passed over, so code that fills gaps may have meant it to stay."""
    if not _EMPTY_ROWS:
        return result
    return _core.refuse(
        f"{_EMPTY_ROWS[0]} has no values, and this would fill it. Delete it, or fill it in."
    )


def _lacking(owner: Any, name: Any) -> Any:
    """All other methods of pandas change nothing, unless they are given inplace."""
    if name[0] == "_" or name in ("insert", "pop", "update"):
        return _core.missing()
    what = (
        "is no column, and is not supported"
        if hasattr(type(owner), "columns")
        else "is not supported"
    )
    return _core.unsupported(f"{type(owner).__name__}.{name} {what}.")


class _Label:
    """A label that is no count. It finds its row again, and a date has its attributes."""

    def __init__(self, labels: Any, place: Any) -> None:
        self._labels, self._place = labels, place

    def __getattr__(self, name: Any) -> Any:
        column = self._labels.column
        if name[0] == "_":
            return _core.missing()
        return self.__eq__(name) if column is None else getattr(column._item(self._place), name)

    def __eq__(self, other: Any) -> Any:
        return _core.unsupported("Nothing can be worked out from such a label. Make it a column.")


class _Labels:
    """They count from `first`, or else are in the `column`. With neither, they are not known."""

    def __init__(self, first: Any, column: Any = None, name: Any = None) -> None:
        self.first, self.column, self.name = first, column, name

    def index(self, count: Any) -> Any:
        return getattr(self.column, "_index_class", Index)(self, count)

    def __eq__(self, other: Any) -> Any:
        return self is other or (self.first is not None and _core.equal(self.first, other.first))

    def part(self, key: Any, count: Any) -> Any:
        if isinstance(key, slice) and key.step is None and self.first is not None:
            start = key.start or 0
            return _Labels(self.first + max(start + count * (start < 0), 0), None, self.name)
        column = self.column
        if self.first is not None and not _task.era():
            column = _column(self.first + _data.counting((count,)), None, self.name)
        return _Labels(None) if column is None else _labelled(column._part(key, None), self.name)

    def place(self, label: Any) -> Any:
        """A slice of labels includes its end."""
        if isinstance(label, _Label) and label._labels is self and self.column is not None:
            ordered = np.sort(self.column._ranks())
            is_unique = len(ordered) < 2 or np.all(ordered[1:] != ordered[:-1])
            return label._place if is_unique else _core.refuse("Several rows have one label.")
        if isinstance(label, slice):
            if label.start is None and label.stop is None:
                return label
            if self.first is None or label.step is not None:
                return _core.refuse(_BY_PLACE)
            start = None if label.start is None else label.start - self.first
            stop = None if label.stop is None else label.stop - self.first + 1
            return slice(_within(start), _within(stop), label.step)
        if isinstance(label, Series):
            return label._values if label._labels == self else _core.refuse(_MISALIGNED)
        if np.ndim(label) and _core.dtype(np.asarray(label)) == "bool":
            return label
        if self.first is None:
            return _core.refuse(_BY_PLACE)
        place = (np.asarray(label) if np.ndim(label) else label) - self.first
        return _core.unless(place, place < 0, "KeyError", "no row has this label")


def _within(end: Any) -> Any:
    """An end before the first label is no count from the back."""
    if end is None or _core.is_known(end):
        return end and max(end, 0)
    return _core.unless(end, end < 0, None, "This slice starts before the first row. Use iloc.")


def _labelled(column: Any, name: Any) -> Any:
    if _core.is_poison(column):
        return _Labels(None, None, name)
    values = column._values
    if _core.is_data(values) and _core.dtype(values) == "int64" and len(values) > 1:
        steps = values[1:] - values[:-1]
        if steps.min() == steps.max() == 1:
            return _Labels(int(values[0]), None, name)
    return _Labels(None, column, name)


class Index(np._Labelled):
    def __init__(self, labels: Any, count: Any) -> None:
        self._labels, self._count = labels, count

    def __getattr__(self, name: Any) -> Any:
        return _lacking(self, name)

    def __len__(self) -> Any:
        return self._count

    def __eq__(self, other: Any) -> Any:
        return self._as_array() == other

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return self._as_array()[key]
        place = key + self._count * (key < 0)
        place = _core.unless(place, place >= self._count, "IndexError", "there is no such row")
        first = self._labels.first
        return _Label(self._labels, place) if first is None else first + place

    def _as_array(self) -> Any:
        if self._labels.first is not None:
            return self._labels.first + _data.counting((self._count,))
        return (
            _core.refuse(_BY_PLACE) if self._labels.column is None else self._labels.column._values
        )

    values = property(_as_array)

    def min(self) -> Any:
        return self._as_array().min()

    def max(self) -> Any:
        return self._as_array().max()


class _Indexer:
    def __init__(self, owner: Any, is_by_label: Any) -> None:
        self._owner, self._is_by_label = owner, is_by_label

    def __getitem__(self, key: Any) -> Any:
        return self._owner._located(key, self._is_by_label)

    def __setitem__(self, key: Any, value: Any) -> Any:
        return self._owner._put(key, self._is_by_label, value)


def _operator(function: Any) -> Any:
    return lambda self, other: self._combined(other, function)


def _dividing(function: Any) -> Any:
    why = "pandas divides by zero in its own way, which is not supported."
    return _operator(lambda a, b: _core.unless(function(a, b), b == 0, None, why))


def _in_place(name: Any) -> Any:
    def change(self: Any, other: Any) -> Any:
        self._outcome(getattr(self, name)(other), True)
        return self

    return change


class _Operand(np._Labelled):
    """What a column, a row and a table have in common."""

    def __getattr__(self, name: Any) -> Any:
        return _lacking(self, name)

    def __bool__(self) -> Any:
        raise ValueError("a table or a column has no truth value")

    iloc = iat = property(lambda self: _Indexer(self, False))
    loc = at = property(lambda self: _Indexer(self, True))
    values = property(lambda self: self._as_array())
    empty = property(lambda self: len(self) == 0)

    def to_numpy(self, dtype: Any = None, copy: Any = False) -> Any:
        return np.array(self.values, dtype) if copy or dtype else self.values

    def _put(self, key: Any, is_by_label: Any, value: Any) -> Any:
        return _core.refuse("Only a table's whole columns can be set.", self)

    def _outcome(self, result: Any, inplace: Any) -> Any:
        if not inplace:
            return result
        if _core.is_poison(result):
            return _core.refuse("This cannot be done in place.", self)
        vars(self).update(vars(result))
        return None

    __add__ = __radd__ = _operator(lambda a, b: a + b)
    __mul__ = __rmul__ = _operator(lambda a, b: a * b)
    __sub__, __rsub__ = _operator(lambda a, b: a - b), _operator(lambda a, b: b - a)
    __truediv__, __rtruediv__ = _operator(lambda a, b: a / b), _operator(lambda a, b: b / a)
    __floordiv__, __mod__ = _dividing(lambda a, b: a // b), _dividing(lambda a, b: a % b)
    __pow__ = _operator(lambda a, b: a**b)
    __and__, __or__ = _operator(lambda a, b: a & b), _operator(lambda a, b: a | b)
    __eq__, __ne__ = _operator(lambda a, b: a == b), _operator(lambda a, b: a != b)
    __lt__, __le__ = _operator(lambda a, b: a < b), _operator(lambda a, b: a <= b)
    __gt__, __ge__ = _operator(lambda a, b: a > b), _operator(lambda a, b: a >= b)

    __iadd__, __isub__ = _in_place("__add__"), _in_place("__sub__")
    __imul__, __itruediv__ = _in_place("__mul__"), _in_place("__truediv__")
    __ifloordiv__, __imod__ = _in_place("__floordiv__"), _in_place("__mod__")
    __ipow__, __iand__, __ior__ = _in_place("__pow__"), _in_place("__and__"), _in_place("__or__")

    def __neg__(self) -> Any:
        return self._combined(0, lambda a, _: -a)


class Series(_Operand):
    def __init__(
        self, data: Any = None, index: Any = None, dtype: Any = None, name: Any = None
    ) -> None:
        is_plain = isinstance(data, (list, np.ndarray)) and (
            index is None or isinstance(index, Index)
        )
        why = "A Series takes a list or an array, and no other labels."
        values = np.array(data, dtype) if is_plain else _core.unsupported(why)
        self._take(values, index._labels if isinstance(index, Index) else _Labels(0), name)

    def _take(self, values: Any, labels: Any, name: Any, is_complete: Any = False) -> Any:
        self._values, self._labels, self.name = values, labels, name
        self._is_complete = not _data.has_gaps(values) if _core.is_data(values) else is_complete
        return self

    def _with(self, values: Any) -> Any:
        return _column(values, self._labels, self.name)

    def _part(self, key: Any, labels: Any) -> Any:
        return _column(self._values[key], labels, self.name, self._is_complete)

    def _item(self, place: Any) -> Any:
        return self._values[place]

    def _ranks(self) -> Any:
        return _data.ranks(self._values)

    def _as_array(self) -> Any:
        return self._values

    def _for_reduction(self, skips_gaps: Any = True) -> Any:
        if self._is_complete:
            return self._values
        if not skips_gaps:
            why = "This column has empty cells. Use dropna or fillna first."
            return _core.unless(self._values, self.isna()._values, None, why)
        return _data.settled(self._values[~_data.gaps(self._values)])

    def _relabelled(self, result: Any, *operands: Any) -> Any:
        """One of NumPy's functions of each element gives a Series if it is given one."""
        is_aligned = not any([_core.is_poison(self._beside(it)) for it in operands])
        return self._with(result) if is_aligned else _core.refuse(_MISALIGNED)

    def __len__(self) -> Any:
        return len(self._values)

    def __iter__(self) -> Any:
        return self.tolist()

    def __contains__(self, label: Any) -> Any:
        return label in self.index.values

    def __getitem__(self, key: Any) -> Any:
        return self._located(key, not isinstance(key, slice))

    def _located(self, key: Any, is_by_label: Any) -> Any:
        place = self._labels.place(key) if is_by_label else key
        if isinstance(place, slice) or np.ndim(place):
            return self._part(place, self._labels.part(place, len(self)))
        return self._item(place)

    index = property(lambda self: self._labels.index(len(self)))
    shape = property(lambda self: (len(self),))
    size, ndim = property(len), 1
    dtype = property(lambda self: self._values.dtype)

    def tolist(self) -> Any:
        is_text = _core.is_data(self._values) and _core.dtype(self._values) == "object"
        return list(self._values) if is_text else self._values.tolist()

    to_list = tolist

    def item(self) -> Any:
        return self._values.item()

    def _beside(self, other: Any) -> Any:
        if not isinstance(other, Series):
            return other
        fits = other._labels == self._labels and _core.equal(len(other), len(self))
        return other._values if fits else _core.refuse(_MISALIGNED)

    def _combined(self, other: Any, function: Any) -> Any:
        if isinstance(other, str):
            # A text falls on one of the column's own, or between two of them.
            texts = _data.texts(self._values)
            rank = len([it for it in texts if it < other]) - 0.5 * (other not in texts)
            is_test = isinstance(function(1.0, 1.0), bool)
            found = self._with(function(self._ranks(), rank))
            return found if is_test else _core.refuse("A column of texts can only be compared.")
        if isinstance(other, _Operand) and not isinstance(other, Series):
            return _core.refuse("A column goes with a number, an array or another column.")
        return self._with(function(self._values, self._beside(other)))

    def __invert__(self) -> Any:
        return self._with(~self._values)

    def abs(self) -> Any:
        return self._with(np.abs(self._values))

    __abs__ = abs

    def copy(self, deep: Any = True) -> Any:
        made = _core.new_object(type(self))
        vars(made).update(vars(self))
        return made

    def astype(self, dtype: Any) -> Any:
        return self._with(self._values.astype(dtype))

    def clip(self, lower: Any = None, upper: Any = None) -> Any:
        values = self._values
        for bound, passes in ((lower, np.less), (upper, np.greater)):
            if isinstance(bound, (list, tuple, np.ndarray)):
                return _core.refuse("A bound must be a number or a column.")
            if bound is not None:
                values = np.where(passes(values, self._beside(bound)), self._beside(bound), values)
        return self._with(values)

    def round(self, decimals: Any = 0) -> Any:
        return self._with(np.round(self._values, decimals))

    def isna(self) -> Any:
        own = self._values
        return self._with(_data.gaps(own) if _core.is_data(own) else np.isnan(own))

    def notna(self) -> Any:
        return ~self.isna()

    isnull, notnull = isna, notna

    def fillna(self, value: Any) -> Any:
        return _unless_rows_were_empty(self._filled(value))

    def _filled(self, value: Any) -> Any:
        if self._is_complete:
            return self.copy()
        return self._with(np.where(self.isna(), self._beside(value), self._values))

    def replace(self, to_replace: Any, value: Any) -> Any:
        """A column of texts has no numbers to replace."""
        olds, made = to_replace if isinstance(to_replace, list) else [to_replace], self.copy()
        if not all([isinstance(it, (int, float)) for it in (*olds, value)]):
            return _core.refuse("It replaces only numbers, by one number.")
        for old in olds if self._has_numbers() else ():
            is_old = self.isna().values if old != old else self._values == old  # noqa: PLR0124
            made = made._with(np.where(is_old, value, made._values)) if np.any(is_old) else made
        return made

    def _has_numbers(self) -> Any:
        return not _core.is_poison(self._values) and _core.dtype(self._values) != "object"

    def ffill(self) -> Any:
        if self._is_complete or _EMPTY_ROWS:
            return _unless_rows_were_empty(self.copy())
        present = self.notna().values
        filled = _data.joined([[np.nan], self._values[present]], _core.dtype(self._values))
        return self._with(filled[np.cumsum(present)])

    def bfill(self) -> Any:
        return self._with(self._with(self._values[::-1]).ffill()._values[::-1])

    def dropna(self) -> Any:
        return self.copy() if self._is_complete else self[self.notna()]

    def reset_index(self, *, drop: Any) -> Any:
        return self._part(slice(None), _Labels(0)) if drop else _core.refuse("It takes drop=True.")

    def head(self, n: Any = 5) -> Any:
        return self[:n]

    def tail(self, n: Any = 5) -> Any:
        return self[-n if n else len(self) :]

    def shift(self, periods: Any = 1) -> Any:
        own, gap = self._values * 1.0, [np.nan] * min(max(periods, -periods), len(self))
        parts = [gap, own[: len(own) - len(gap)]] if periods > 0 else [own[len(gap) :], gap]
        if not _core.is_data(own):
            return self._with(np.concatenate(parts).astype(own.dtype))
        return self._with(_data.joined(parts, _core.dtype(own)) if periods else self._values)

    def diff(self, periods: Any = 1) -> Any:
        return self - self.shift(periods)

    def pct_change(self, periods: Any = 1) -> Any:
        return self / self.shift(periods) - 1

    def cumsum(self) -> Any:
        sums = np.cumsum(self._filled(0)._values)
        return self._with(sums if self._is_complete else np.where(self.isna(), np.nan, sums))

    def rolling(self, window: Any, min_periods: Any = None) -> Any:
        return _Rolling(self, window, window if min_periods is None else min_periods)

    def count(self) -> Any:
        return len(self) if self._is_complete else np.sum(self.notna()._values)

    def _reduced(self, function: Any, neutral: Any) -> Any:
        if self._is_complete:
            return function(self._values)
        return np.where(self.count() > 0, function(self._filled(neutral)._values), np.nan)[()]

    def sum(self) -> Any:
        return np.sum(self._values if self._is_complete else self._filled(0)._values)

    def mean(self) -> Any:
        return np.mean(self._values) if self._is_complete else self.sum() / self.count()

    def min(self) -> Any:
        return self._reduced(np.min, np.inf)

    def max(self) -> Any:
        return self._reduced(np.max, -np.inf)

    def var(self, *, ddof: Any = 1) -> Any:
        if self._is_complete:
            return np.var(self._values, ddof=ddof)
        return ((self - self.mean()) ** 2).sum() / np.maximum(self.count() - ddof, 0)

    def std(self, *, ddof: Any = 1) -> Any:
        return np.sqrt(self.var(ddof=ddof))

    def median(self) -> Any:
        return np.median(self._for_reduction())

    def quantile(self, q: Any = 0.5) -> Any:
        return np.quantile(self._for_reduction(), q)

    def any(self) -> Any:
        return np.any(self)

    def all(self) -> Any:
        return np.all(self)


def _column(values: Any, labels: Any, name: Any, is_complete: Any = False) -> Any:
    return _core.new_object(Series)._take(values, labels, name, is_complete)


class _Rolling:
    def __init__(self, column: Any, width: Any, fewest: Any) -> None:
        padded = _data.joined([[np.nan] * (width - 1), column._values], "float64")
        self._column, self._padded, self._width = column, padded, width
        self._count = self._over(np.sum, ~np.isnan(padded), False)
        self._is_enough = self._count >= max(fewest, 1)

    def _over(self, function: Any, values: Any, neutral: Any) -> Any:
        windows = _data.windows(np.where(np.isnan(self._padded), neutral, values), self._width)
        return function(windows, 1)

    def _result(self, values: Any) -> Any:
        return self._column._with(np.where(self._is_enough, values, np.nan))

    def sum(self) -> Any:
        return self._result(self._over(np.sum, self._padded, 0.0))

    def mean(self) -> Any:
        return self.sum() / self._count

    def min(self) -> Any:
        return self._result(self._over(np.min, self._padded, np.inf))

    def max(self) -> Any:
        return self._result(self._over(np.max, self._padded, -np.inf))

    def std(self) -> Any:
        squares = (_data.windows(self._padded, self._width) - self.mean()._values[:, None]) ** 2
        total = np.sum(np.where(np.isnan(squares), 0.0, squares), 1)
        return self._result(np.sqrt(total / (self._count - 1)))
