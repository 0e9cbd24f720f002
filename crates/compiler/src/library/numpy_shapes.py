"""NumPy's functions that reshape, join and pick from arrays."""

import builtins
import math

import _core
import _data
import numpy as np
from _core import Any


def _view_of(a: Any, view: Any) -> Any:
    """One of NumPy's scalars stays a scalar."""
    return view[()] if _core.is_instance(a, np.generic) and not view.shape else view


def reshape(a: Any, /, shape: Any) -> Any:
    own, sizes = np.asarray(a), np._shape(shape)
    known = math.prod([size for size in sizes if size != -1])
    if -1 in sizes and (known == 0 or sizes.count(-1) > 1):
        raise ValueError("the size of an axis cannot be worked out")
    sizes = tuple([own.size // known if size == -1 else size for size in sizes])
    return _view_of(a, _core.reshape(own, sizes))


def ravel(a: Any) -> Any:
    own = np.asarray(a)
    return _core.reshape(own if _core.is_contiguous(own) else own.copy(), (own.size,))


def squeeze(a: Any, axis: Any = None) -> Any:
    sizes = np.shape(a)
    ones = [at for at, size in enumerate(sizes) if size == 1]
    gone = ones if axis is None else np._axes(axis, len(sizes) or 1)
    if sizes and builtins.any([at not in ones for at in gone]):
        raise ValueError("only an axis of size 1 can be squeezed out")
    return reshape(a, [size for at, size in enumerate(sizes) if at not in gone])


def expand_dims(a: Any, axis: Any) -> Any:
    count = np.ndim(a) + len(np._shape(axis))
    new = np._axes(axis, count)
    return np.asarray(a)[tuple([None if at in new else slice(None) for at in range(count)])]


def atleast_1d(a: Any, /) -> Any:
    return np.array(a, copy=None, ndmin=1)


def atleast_2d(a: Any, /) -> Any:
    return np.array(a, copy=None, ndmin=2)


def transpose(a: Any, axes: Any = None) -> Any:
    own = np.asarray(a)
    order = range(own.ndim)[::-1] if axes is None else np._axes(axes, own.ndim)
    return _view_of(a, _core.transpose(own, order))


def moveaxis(a: Any, source: Any, destination: Any) -> Any:
    own = np.asarray(a)
    order = list(range(own.ndim))
    order.insert(np._axis(destination, own.ndim), order.pop(np._axis(source, own.ndim)))
    return _core.transpose(own, tuple(order))


def _rows(a: Any, axis: Any) -> Any:
    return ravel(a) if axis is None else moveaxis(a, axis, 0)


def _from_rows(rows: Any, axis: Any) -> Any:
    return moveaxis(rows, 0, axis).copy() if axis else rows


def _are_much_data(parts: Any) -> Any:
    if not builtins.any([_core.is_data(part) for part in parts]):
        return False
    is_large = builtins.sum([np.size(part) for part in parts]) > 4096
    return is_large and builtins.all([_data.settled(part) is not None for part in parts])


def concatenate(arrays: Any, /, axis: Any = 0, *, dtype: Any = None) -> Any:
    if len(arrays) == 0:
        raise ValueError("there is no array to join")
    parts = [_rows(part, axis) for part in arrays]
    inner, name = parts[0].shape[1:], np._dtype(dtype) or np._common(*parts)
    if builtins.any([part.shape[1:] != inner for part in parts]):
        raise ValueError("the arrays differ in shape on another axis than the one that joins them")
    if _are_much_data(parts):
        whole = _data.joined([_core.cast(name, part) for part in parts], name)
        return _from_rows(reshape(whole, (-1, *inner)), axis)
    rows = [row for part in parts for row in _core.items(_core.castable(part, name))]
    joined = _core.array(rows, np._dtype(dtype))
    return _from_rows(_core.cast(name, reshape(joined, (len(joined), *inner))), axis)


def stack(arrays: Any, axis: Any = 0) -> Any:
    if len(arrays) == 0:
        raise ValueError("there is no array to stack")
    parts = [np._array(part) for part in arrays]
    if _core.is_known(len(parts)) and _are_much_data(parts):
        return concatenate([expand_dims(part, axis) for part in parts], axis)
    return _from_rows(_core.array(parts), +axis)


def hstack(tup: Any, *, dtype: Any = None) -> Any:
    parts = [atleast_1d(part) for part in tup]
    return concatenate(parts, int(bool(parts) and parts[0].ndim > 1), dtype=dtype)


def vstack(tup: Any) -> Any:
    return concatenate([atleast_2d(part) for part in tup])


def column_stack(tup: Any) -> Any:
    return concatenate([part if np.ndim(part) > 1 else atleast_2d(part).T for part in tup], 1)


def append(arr: Any, values: Any, axis: Any = None) -> Any:
    return concatenate((arr, values), axis)


def insert(arr: Any, obj: Any, values: Any) -> Any:
    own = ravel(arr)
    if np.ndim(obj) or np.ndim(values) > 1:
        return _core.refuse("It takes one place, and a number or a vector to put there.")
    if not -len(own) <= obj <= len(own):
        raise IndexError("the place is out of bounds")
    return concatenate((own[:obj], ravel(_core.cast(_core.dtype(own), values)), own[obj:]))


def delete(arr: Any, obj: Any, axis: Any = None) -> Any:
    rows = _rows(arr, axis)
    gone = tuple(ravel(np.arange(len(rows))[list(obj) if isinstance(obj, tuple) else obj]))
    return _from_rows(rows[[at for at in range(len(rows)) if at not in gone]], axis)


def split(ary: Any, indices_or_sections: Any) -> Any:
    own, cuts = np.asarray(ary), indices_or_sections
    if not np.ndim(cuts):
        if own is not ary:
            return _core.refuse("Only an array can be split into equal parts.")
        if cuts <= 0 or len(own) % cuts:
            raise ValueError("the array cannot be split into so many equal parts")
        cuts = [at * (len(own) // cuts) for at in range(1, cuts)]
    return [own[start:stop] for start, stop in zip((0, *cuts), (*cuts, len(own)))]


def tile(A: Any, reps: Any) -> Any:
    if np.any(np.asarray(reps) < 0):
        return _core.refuse("A count cannot be negative.")
    times = np.zeros(reps, bool).shape
    own = np.array(A, ndmin=len(times))
    for axis, count in zip(range(-len(times), 0), times):
        own = concatenate([own] * count, axis) if count else take(own, (), axis)
    return own


def repeat(a: Any, repeats: Any, axis: Any = None) -> Any:
    rows = _rows(atleast_1d(a), axis)
    counts = np.full(len(rows), repeats)
    if np.any(counts < 0):
        raise ValueError("a count cannot be negative")
    return _from_rows(rows[[at for at, count in enumerate(counts) for _ in range(count)]], axis)


def roll(a: Any, shift: Any, axis: Any = None) -> Any:
    if np.size(shift) != 1:
        return _core.refuse("It takes one shift. Roll once for each axis.")
    rows = _rows(a, axis)
    rolled = rows[(np.arange(len(rows)) - int(ravel(shift)[0])) % len(rows)]
    return reshape(rolled, np.shape(a)) if axis is None else _from_rows(rolled, axis)


def flip(m: Any, axis: Any = None) -> Any:
    own = np.asarray(m)
    turned = range(own.ndim) if axis is None else np._axes(axis, own.ndim)
    return own[tuple([slice(None, None, -1 if at in turned else 1) for at in range(own.ndim)])]


def flipud(m: Any) -> Any:
    return flip(m, 0)


def fliplr(m: Any) -> Any:
    return flip(m, 1)


def swapaxes(a: Any, axis1: Any, axis2: Any) -> Any:
    order = list(range(np.ndim(a)))
    order[axis1], order[axis2] = order[axis2], order[axis1]
    return transpose(a, order)


def rot90(m: Any, k: Any = 1) -> Any:
    own = np.asarray(m)
    if own.ndim < 2:
        raise ValueError("only an array with two axes or more can be turned")
    for turn in range(3):
        own = swapaxes(fliplr(own), 0, 1) if turn < k % 4 else own
    return own


def pad(array: Any, pad_width: Any, mode: Any = "constant", *, constant_values: Any = None) -> Any:
    if mode not in ("constant", "edge", "wrap"):
        return _core.refuse("mode must be constant, edge or wrap.")
    own = np.array(array)
    if own.size == 0:
        return _core.refuse("It takes an array that is not empty.")
    widths = np.full((own.ndim, 2), pad_width)
    if np.any(widths < 0) or (mode != "constant" and constant_values is not None):
        raise ValueError("a width cannot be negative, and only a constant mode takes values")
    values = np.full((own.ndim, 2), 0 if constant_values is None else constant_values)
    for axis, ((before, after), (first, last)) in enumerate(zip(widths, values)):
        count = own.shape[axis]
        places = np.arange(-before, count + after)
        own = take(own, places % count if mode == "wrap" else np.clip(places, 0, count - 1), axis)
        if mode == "constant":
            rows = moveaxis(own, axis, 0)
            rows[:before], rows[before + count :] = first, last
    return own


def take(a: Any, indices: Any, axis: Any = None) -> Any:
    own, places = ravel(a) if axis is None else atleast_1d(a), np._array(indices)
    places = places + 0 if _core.dtype(places) == "bool" else places
    return _core.array(own[(slice(None),) * np._axis(axis or 0, own.ndim) + (places,)])


def _is_list(nested: Any) -> Any:
    return not _core.is_poison(nested) and isinstance(nested, list)


def _depth(nested: Any) -> Any:
    if not _is_list(nested):
        return 0
    depths = [_depth(part) for part in nested]
    if len(set(depths)) != 1:
        raise ValueError("the lists of blocks must not be empty, and must be equally deep")
    return 1 + depths[0]


def _most_axes(nested: Any) -> Any:
    return max([_most_axes(it) for it in nested]) if _is_list(nested) else np.ndim(nested)


def block(arrays: Any) -> Any:
    count = max(_depth(arrays), _most_axes(arrays))

    def joined(nested: Any) -> Any:
        if _is_list(nested):
            return concatenate([joined(part) for part in nested], -_depth(nested))
        if isinstance(nested, tuple):
            raise TypeError("blocks are arranged in lists, and not in tuples")
        return np.array(nested, ndmin=count)

    return joined(arrays)


class _Joiner:
    def __getitem__(self, index: Any) -> Any:
        parts = index if isinstance(index, tuple) else (index,)
        if builtins.any([_core.is_instance(it, slice) or isinstance(it, str) for it in parts]):
            return _core.refuse("np.r_ takes only numbers and arrays. Use np.arange.")
        name = np._common(*[part if np.isscalar(part) else np._array(part) for part in parts])
        return concatenate([_core.cast(name, atleast_1d(part)) for part in parts])


r_ = _Joiner()


def _triangle(m: Any, is_kept: Any) -> Any:
    own = np.asarray(m)
    if own.ndim < 2:
        return _core.refuse("It takes a matrix.")
    rows, columns = own.shape[-2:]
    return np.where(is_kept(np.arange(columns) - np.arange(rows)[:, None]), own, own.dtype.type())


def triu(m: Any, k: Any = 0) -> Any:
    return _triangle(m, lambda diagonal: diagonal >= k)


def tril(m: Any, k: Any = 0) -> Any:
    return _triangle(m, lambda diagonal: diagonal <= k)


def isin(element: Any, test_elements: Any) -> Any:
    own = np._array(element)
    found = np.zeros(own.shape, bool)
    for other in np._values(test_elements):
        found |= own == np._array(other)
    return found


def unravel_index(indices: Any, shape: Any) -> Any:
    own, sizes = _core.cast("int64", _core.castable(np._array(indices), "int64")), np._shape(shape)
    own = _core.unless(
        own, (own < 0) | (own >= math.prod(sizes)), "ValueError", "the index is out of bounds"
    )
    return tuple([own // math.prod(sizes[at + 1 :]) % size for at, size in enumerate(sizes)])
