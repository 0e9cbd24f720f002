"""The parts of an array whose size the episode decides."""

import builtins

import _core
import numpy as np
from _core import Any


class _Selection:
    """Rows whose number the episode decides, as a mask leaves them."""

    _passes_for = np.ndarray

    def __init__(self, rows: Any, ndim: Any) -> None:
        self._rows, self.ndim = tuple(rows), ndim

    def __getattr__(self, name: Any) -> Any:
        return np._method(self, name)

    def __iter__(self) -> Any:
        return self._rows

    def __len__(self) -> Any:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        found = self._rows[index]
        return _Selection(found, self.ndim) if isinstance(index, slice) else found

    def __eq__(self, other: Any) -> Any:
        return _core.refuse("An array whose length the episode decides cannot be compared.")

    def __bool__(self) -> Any:
        return _core.refuse("An array has no truth value. Test its len, any or all.")

    @property
    def size(self) -> Any:
        return builtins.sum([np.size(row) for row in self._rows])

    def tolist(self) -> Any:
        return [row.tolist() for row in self._rows]

    def clip(self, *bounds: Any, **named: Any) -> Any:
        return np.array(self).clip(*bounds, **named)

    def copy(self) -> Any:
        return np.array(self)


class _Masked(_Selection):
    """`a[mask]`. It keeps the whole of `a`, so that `a[mask] += 1` needs no list."""

    _is_run = False

    def __init__(self, whole: Any, mask: Any) -> None:
        self._whole, self._mask = whole, mask

    @property
    def _rows(self) -> Any:  # type: ignore[override]
        rows = self._whole.reshape((-1, *self._whole.shape[self._mask.ndim :]))
        return tuple([row for row, is_in in zip(rows, np.ravel(self._mask)) if is_in])

    @property
    def ndim(self) -> Any:
        return 1 + self._whole.ndim - self._mask.ndim

    def _spread(self) -> Any:
        spare = (1,) * (self._whole.ndim - self._mask.ndim)
        return np.full(self._whole.shape, np.reshape(self._mask, self._mask.shape + spare))

    def _items(self) -> Any:
        if self._is_run:
            return self._rows
        return tuple(
            [own for own, is_in in zip(np.ravel(self._whole), np.ravel(self._spread())) if is_in]
        )

    @property
    def size(self) -> Any:
        return len(self._items())

    def _of(self, whole: Any) -> Any:
        return _Masked(whole, self._mask)

    def _beside(self, other: Any) -> Any:
        if isinstance(other, _Masked) and type(other) is type(self):
            is_same = np.array_equal(self._mask, other._mask)
            if _core.is_known(is_same) and is_same:
                return other._whole
        if isinstance(other, _Selection) or np.ndim(other):
            return _core.refuse(
                "Elements whose number the episode decides go only with one number. Use np.where."
            )
        return other

    def _operator(function: Any) -> Any:
        return lambda self, other: self._of(function(self._whole, self._beside(other)))

    __add__ = __radd__ = _operator(lambda a, b: a + b)
    __mul__ = __rmul__ = _operator(lambda a, b: a * b)
    __sub__, __rsub__ = _operator(lambda a, b: a - b), _operator(lambda a, b: b - a)
    __truediv__, __pow__ = _operator(lambda a, b: a / b), _operator(lambda a, b: a**b)
    __eq__, __ne__ = _operator(lambda a, b: a == b), _operator(lambda a, b: a != b)
    __lt__, __le__ = _operator(lambda a, b: a < b), _operator(lambda a, b: a <= b)
    __gt__, __ge__ = _operator(lambda a, b: a > b), _operator(lambda a, b: a >= b)

    def __neg__(self) -> Any:
        return self * -1

    def _take(self, result: Any) -> None:
        self._whole = _core.cast(_core.dtype(self._whole), result._whole)

    def _in_place(name: Any) -> Any:
        def change(self: Any, other: Any) -> Any:
            result = getattr(self, name)(other)
            if not _core.is_unsure(other):
                _core.castable(result._whole, _core.dtype(self._whole))
            self._take(result)
            return self

        return change

    __iadd__, __isub__ = _in_place("__add__"), _in_place("__sub__")
    __imul__, __ipow__ = _in_place("__mul__"), _in_place("__pow__")
    __itruediv__ = _in_place("__truediv__")


class _Window(_Masked):
    """`a[low:high]`, with ends that the episode decides. It is a view, so it reads `a` late."""

    def __init__(self, whole: Any, parts: Any) -> None:
        self._whole, self._parts = whole, parts
        self._slices = [part for part in parts if isinstance(part, slice)]
        self._is_run = len(self._slices) == 1 and len(parts) == whole.ndim

    @property
    def ndim(self) -> Any:
        return len(self._slices) + self._whole.ndim - len(self._parts)

    @property
    def _mask(self) -> Any:
        mask = np.bool_(True)
        for part, count in zip(self._parts, self._whole.shape):
            places = np.arange(count)
            if isinstance(part, slice):
                start, stop, _ = _core.bounds(part)
                low, high = start or 0, count if stop is None else stop
                own = (low + count * (low < 0) <= places) & (places < high + count * (high < 0))
            else:
                own = places == places[part]
            mask = np.expand_dims(mask, -1) & own
        return mask

    @property
    def _rows(self) -> Any:  # type: ignore[override]
        if builtins.any([_core.bounds(it) != (None, None, None) for it in self._slices[1:]]):
            return _core.refuse(
                "The episode decides this block's shape, so it can only be summed, tested or filled."
            )
        across = [slice(None) if isinstance(part, slice) else part for part in self._parts]
        return _core.items(self._whole[tuple(across)])[self._slices[0]]

    def _of(self, whole: Any) -> Any:
        return _Window(whole, self._parts)

    def _take(self, result: Any) -> None:
        self._whole[self._parts] = result


class _Rows(_Selection):
    def __iter__(self) -> Any:
        return [np.array(row) for row in self._rows]

    def __getitem__(self, index: Any) -> Any:
        found = self._rows[index]
        return _Rows(found, 2) if isinstance(index, slice) else np.array(found)
