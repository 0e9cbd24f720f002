"""NumPy's sums, statistics, sorting and products."""

import builtins
import math

import _core
import _data
import numpy as np
from _core import Any

_of = _core.apply
_builtins: Any = builtins


class _Labelled:
    """A table or a column. NumPy leaves their sums to pandas, which skips missing numbers."""


def _is_labelled(a: Any) -> Any:
    return not _core.is_poison(a) and _core.is_instance(a, _Labelled)


def _unlabelled(a: Any, skips_gaps: Any = False) -> Any:
    return a._for_reduction(skips_gaps) if _is_labelled(a) else a


def _of_data(name: Any, a: Any, axis: Any, keepdims: Any = False) -> Any:
    """Works on all elements at once, since data may have millions."""
    rows = np.ravel(a) if axis is None else np.moveaxis(a, axis, -1)
    if name == "mean":
        result = _data.along_rows("sum", _core.cast(np._real_dtype(a), rows)) / rows.shape[-1]
    elif name in ("any", "all"):
        result = _data.along_rows("max" if name == "any" else "min", rows != 0)
    else:
        result = _data.along_rows(name, rows)
    if np.ndim(result) == rows.ndim:
        return np.moveaxis(result, -1, axis or 0)
    if keepdims:
        return np.reshape(result, (1,) * a.ndim) if axis is None else np.expand_dims(result, axis)
    return result


def _values(a: Any) -> Any:
    """Flat, also if the episode decides how many they are."""
    if isinstance(a, np._Masked):
        return a._items()
    is_listed = _core.is_instance(a, _builtins._Sequence) or isinstance(a, np._Selection)
    if not is_listed or _core.is_known(len(a)):
        return _core.flat(np._array(a))
    for item in _core.items(a):
        if hasattr(item, "__len__"):
            return _core.flat(np._array(a))
    return _core.items(a)


def _along(function: Any, a: Any, axis: Any, keepdims: Any = False) -> Any:
    """The function takes items and their dtype, and gives a number or a list."""
    if axis is None:
        items = _values(a)
        result = _core.array(function(items, _core.dtype(a if _core.is_numpy(a) else items)))
        return np.reshape(result, (1,) * np.ndim(a)) if keepdims else result

    def of_fixed(own: Any) -> Any:
        if not np.ndim(own):
            return _core.refuse("A single number has no axis.")
        moved = np.moveaxis(own, axis, -1)
        outer, dtype = moved.shape[:-1], _core.dtype(moved)
        rows = np.reshape(moved, (math.prod(outer), moved.shape[-1]))
        # A row of zeros shows the shape and the dtype of a result that is empty.
        stand_ins = rows if len(rows) else np.zeros((1, moved.shape[-1]), dtype)
        result = _core.array([function(_core.flat(row), dtype) for row in stand_ins])
        result = np.reshape(result[: len(rows)], outer + result.shape[1:])
        if result.ndim == moved.ndim:
            result = np.moveaxis(result, -1, axis)
        elif keepdims:
            result = np.expand_dims(result, axis)
        return _core.array(result)

    return (
        of_fixed(a) if _core.is_numpy(a) or np.isscalar(a) else _core.for_each_length(a, of_fixed)
    )


def _reducing(function: Any, neutral: Any = None, name: Any = None) -> Any:
    """With an item that changes nothing, a mask's elements need not be gathered."""

    def _function(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
        a = _unlabelled(a, name in ("sum", "mean", "min", "max", "any", "all"))
        if name is not None and _core.is_data(a):
            return _of_data(name, a, axis, keepdims)
        is_spread = neutral is not None and axis is None and not keepdims
        if is_spread and isinstance(a, np._Masked) and not a._is_run:
            a = _of("where", a._spread(), a._whole, neutral)
        return _along(function, a, axis, keepdims)

    return _function


def _extreme(items: Any, pick: Any) -> Any:
    if len(items) == 0:
        raise ValueError("an empty array has no minimum or maximum")
    best = items[0]
    for item in items[1:]:
        best = pick(best, item)
    return best


def _wide(value: Any, dtype: Any) -> Any:
    """In the dtype that NumPy adds and multiplies such items in."""
    return _core.cast({"f": dtype, "u": "uint64"}.get(dtype[0], "int64"), value)


def _pairwise(items: Any) -> Any:
    """In NumPy's order, which decides the last digit."""
    count = len(items)
    if count > 128:
        return _pairwise(items[: count // 16 * 8]) + _pairwise(items[count // 16 * 8 :])
    parts = [builtins.sum(items[first : count // 8 * 8 : 8]) for first in range(8)]
    halves = [parts[at] + parts[at + 1] + (parts[at + 2] + parts[at + 3]) for at in (0, 4)]
    return builtins.sum(items[count // 8 * 8 :], halves[0] + halves[1])


def _total(items: Any, dtype: Any) -> Any:
    if _core.is_double() and _core.is_known(len(items)) and len(items) >= 8 and dtype[0] == "f":
        return _pairwise(items)
    return builtins.sum(items, _wide(0, dtype))


def _mean(items: Any, dtype: Any) -> Any:
    return _of("divide", _total(items, dtype), len(items))


def _first_place(items: Any, passes: Any) -> Any:
    """That of the first NaN, if there is one."""
    if len(items) == 0:
        raise ValueError("an empty array has no minimum or maximum")
    best, place, at = items[0], 0, 0
    for item in items:
        if passes(item, best) | (item != item) & (best == best):  # noqa: PLR0124
            best, place = item, at
        at += 1
    return place


def _running(a: Any, axis: Any, start: Any, join: Any) -> Any:
    def of_items(items: Any, dtype: Any) -> Any:
        results = [_wide(start, dtype)]
        for item in items:
            results.append(join(results[-1], item))
        return _core.array(results)[1:]

    return _along(of_items, a, axis)


def _precedes(a: Any, b: Any) -> Any:
    """A NaN comes last."""
    return (a < b) | (b != b) & (a == a)  # noqa: PLR0124


def _sorted(items: Any) -> Any:
    return _builtins._sorted(items, lambda item: item, _precedes)


def _of_sorted(items: Any, dtype: Any, function: Any) -> Any:
    """NaN if any item is, or if there is none."""
    real = "float32" if dtype == "float32" else "float64"
    if len(items) == 0:
        return _core.cast(real, np.nan)
    if _core.is_data(items):
        ordered = _data.along_rows("sort", _core.cast(real, items))
    else:
        ordered = _sorted([_core.cast(real, item) for item in items])
    return _of("where", np.isnan(ordered[-1]), ordered[-1], function(ordered))


def _median(items: Any, dtype: Any) -> Any:
    middle = (len(items) - 1) // 2, len(items) // 2
    return _of_sorted(items, dtype, lambda own: (own[middle[0]] + own[middle[1]]) / 2)


def _by_rank(function: Any, a: Any, axis: Any, keepdims: Any = False) -> Any:
    a = _unlabelled(a)
    if _core.is_data(a) and axis is None and not keepdims:
        return _core.array(function(np.ravel(a), _core.dtype(a)))
    return _along(function, a, axis, keepdims)


def quantile(a: Any, q: Any, axis: Any = None) -> Any:
    if np.ndim(q):
        return _core.refuse("It takes one quantile at a time.")
    if not 0 <= _core.nominal(q) <= 1:
        raise ValueError("a quantile lies between 0 and 1, and a percentile between 0 and 100")

    def between(ordered: Any) -> Any:
        place = float(q) * (len(ordered) - 1)
        low, high = ordered[math.floor(place)], ordered[math.ceil(place)]
        share = _core.like(place % 1, q)
        if not _core.is_double():
            return low + (high - low) * share
        # NumPy measures from the nearer of two neighbours, which shows when one is infinite.
        high = ordered[builtins.min(math.floor(place) + 1, len(ordered) - 1)]
        return low + (high - low) * share if share < 0.5 else high - (high - low) * (1 - share)

    def of_items(items: Any, dtype: Any) -> Any:
        if dtype == "bool":
            return _core.refuse("It takes numbers, and no truth values. Use .astype(float).")
        if len(items) == 0:
            raise IndexError("an empty array has no quantile")
        return _of_sorted(items, dtype, between)

    return _by_rank(of_items, a, axis)


def percentile(a: Any, q: Any, axis: Any = None) -> Any:
    return quantile(a, q if np.ndim(q) else q / 100, axis)


sum, mean = _reducing(_total, 0, "sum"), _reducing(_mean, None, "mean")
prod = _reducing(lambda items, dtype: math.prod(items, start=_wide(1, dtype)), 1)
min = _reducing(lambda items, _: _extreme(items, np.minimum), None, "min")
max = _reducing(lambda items, _: _extreme(items, np.maximum), None, "max")
any = _reducing(lambda items, _: builtins.any(items), False, "any")
all = _reducing(lambda items, _: builtins.all(items), True, "all")
argmin = _reducing(
    lambda items, _: _first_place(items, lambda item, best: item < best), None, "argmin"
)
argmax = _reducing(
    lambda items, _: _first_place(items, lambda item, best: item > best), None, "argmax"
)
ptp = _reducing(lambda items, _: _extreme(items, np.maximum) - _extreme(items, np.minimum))
count_nonzero = _reducing(lambda items, _: _total([item != 0 for item in items], "bool"), 0)
amin, amax = min, max


def median(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    found = _by_rank(_median, a, axis, keepdims)
    return _core.boxed(found) if keepdims else found


def cumsum(a: Any, axis: Any = None) -> Any:
    if _is_labelled(a):
        return a.cumsum()
    return _of_data("cumsum", a, axis) if _core.is_data(a) else _running(a, axis, 0, np.add)


def cumprod(a: Any, axis: Any = None) -> Any:
    return a.cumprod() if _is_labelled(a) else _running(a, axis, 1, np.multiply)


def var(a: Any, axis: Any = None, *, ddof: Any = 0, keepdims: Any = False) -> Any:
    a = _unlabelled(a, True)
    if _core.is_data(a):
        total = sum((a - mean(a, axis, keepdims=True)) ** 2, axis, keepdims=keepdims)
        return total / builtins.max(a.size // np.size(total) - ddof, 0)

    def of_items(items: Any, dtype: Any) -> Any:
        centre = _mean(items, dtype)
        total = _total(tuple([(item - centre) ** 2 for item in items]), _core.dtype(centre))
        return _core.cast(
            _core.dtype(centre), _of("divide", total, builtins.max(len(items) - ddof, 0))
        )

    return _along(of_items, a, axis, keepdims)


def std(a: Any, axis: Any = None, *, ddof: Any = 0, keepdims: Any = False) -> Any:
    return np.sqrt(var(a, axis, ddof=ddof, keepdims=keepdims))


def average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    if weights is None:
        return mean(_unlabelled(a), axis)
    own, shares = np._array(a), np._array(weights)
    if shares.shape != own.shape:
        if axis is None or shares.ndim != 1 or len(shares) != own.shape[axis]:
            raise ValueError("the weights do not fit the array")
        shares = np.moveaxis(np.array(shares, ndmin=own.ndim), -1, axis)
    shares = _core.cast(np._common(shares, _core.cast(np._real_dtype(own), 0)), shares)
    total = sum(shares, axis)
    mean_value = sum(own * shares, axis) / total
    return _core.unless(mean_value, total == 0, "ZeroDivisionError", "the weights sum to zero")


def sort(a: Any, axis: Any = -1) -> Any:
    if _core.is_data(a):
        return _of_data("sort", a, axis)
    return _along(lambda items, dtype: _core.cast(dtype, _core.array(_sorted(items))), a, axis)


def argsort(a: Any, axis: Any = -1, kind: Any = None) -> Any:
    """Equal items keep their order, which NumPy promises only if `kind` is stable."""
    if kind not in (None, "stable", "quicksort", "mergesort", "heapsort"):
        raise ValueError("there is no such kind of sorting")
    if _core.is_data(a):
        return _of_data("argsort", a, axis)

    def of_items(items: Any, _: Any) -> Any:
        places = _builtins._sorted(range(len(items)), lambda at: items[at], _precedes)
        return _core.array(places, "int64")

    return _along(of_items, a, axis)


def diff(a: Any, n: Any = 1, axis: Any = -1) -> Any:
    if n < 0:
        raise ValueError("the order cannot be negative")
    for _ in range(n):
        rows = np.moveaxis(a, axis, 0)
        gaps = rows[1:] != rows[:-1] if _core.dtype(rows) == "bool" else rows[1:] - rows[:-1]
        a = np.moveaxis(gaps, 0, axis).copy()
    return a


def _unless_unsorted(result: Any, knots: Any) -> Any:
    is_sorted = all(knots[:-1] <= knots[1:])
    return _core.unless(result, ~is_sorted, None, "The array to search in must be in rising order.")


def searchsorted(a: Any, v: Any, side: Any = "left") -> Any:
    knots, wanted = np.asarray(a), np.asarray(v)[..., None]
    if side not in ("left", "right") or knots.ndim != 1:
        raise ValueError("it takes a vector, and left or right as the side")
    is_passed = _precedes(knots, wanted) if side == "left" else ~_precedes(wanted, knots)
    return _unless_unsorted(sum(is_passed, -1), knots)


def digitize(x: Any, bins: Any, right: Any = False) -> Any:
    return searchsorted(bins, x, "left" if right else "right")


def interp(x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None) -> Any:
    knots, values = np.array(xp, np.float64), np.array(fp, np.float64)
    if knots.shape != values.shape or knots.ndim != 1 or len(knots) < 2:
        return _core.refuse("It takes two vectors of one length, which is at least 2.")

    def at(own: Any) -> Any:
        piece = sum(knots[1:-1] <= own)
        slope = (values[piece + 1] - values[piece]) / (knots[piece + 1] - knots[piece])
        inside = values[piece] + slope * (own - knots[piece])
        # Beside an infinite value, NumPy tries from the other end, and then takes a level piece.
        if not _core.is_known(sum(values)) or not np.isfinite(_core.nominal(sum(values))):
            backwards = values[piece + 1] + slope * (own - knots[piece + 1])
            inside = _of("where", np.isnan(inside), backwards, inside)
            is_level = (values[piece] == values[piece + 1]) & ~np.isnan(own)
            inside = _of("where", np.isnan(inside) & is_level, values[piece], inside)
        inside = _of("where", own == knots[piece], values[piece], inside)
        inside = _of("where", own >= knots[-1], values[-1], inside)
        inside = _of("where", own > knots[-1], values[-1] if right is None else right, inside)
        return _of("where", own < knots[0], values[0] if left is None else left, inside)

    return _unless_unsorted(np._each(at, x), knots)


def convolve(a: Any, v: Any, mode: Any = "full") -> Any:
    signal, kernel = np.atleast_1d(a), np.flip(np.atleast_1d(v))
    short, long = sorted((len(signal), len(kernel)))
    if signal.ndim != 1 or kernel.ndim != 1 or short == 0 or mode not in ("full", "same", "valid"):
        raise ValueError("it takes two vectors that are not empty, and full, same or valid")

    def overlap(end: Any) -> Any:
        part = signal[builtins.max(end - len(kernel), 0) : end]
        return dot(part, kernel[builtins.max(len(kernel) - end, 0) :][: len(part)])

    first = {"full": 0, "same": (short - 1) // 2, "valid": short - 1}[mode]
    count = long if mode == "same" else long + short - 1 - 2 * first
    return np.array([overlap(first + at + 1) for at in range(count)])


def polyval(p: Any, x: Any) -> Any:
    own = np._array(x)
    result = np.zeros_like(own)
    for coefficient in np.asarray(p):
        result = result * own + coefficient
    return result


def _is_empty_list(a: Any) -> Any:
    return not _core.is_numpy(a) and np.size(a) == 0


def dot(a: Any, b: Any) -> Any:
    left, right = np._array(a), np._array(b)
    if not left.shape or not right.shape:
        product, factor = left * right, right if left.shape else left
        message = "Whether 0 times an infinity is 0 here depends on NumPy's BLAS. Write * for dot."
        return _core.unless(product, (factor == 0) & np.isnan(product), None, message)
    if left.ndim > 2 or right.ndim > 2 or builtins.any([_is_empty_list(it) for it in (a, b)]):
        return _core.refuse("A product takes vectors and matrices, and no empty list.")
    if left.shape[-1] != len(right):
        raise ValueError("the shapes of a product do not fit")
    terms = left * right if right.ndim == 1 else left[..., None] * right
    return _core.cast(_core.dtype(terms), sum(terms, -right.ndim))


def matmul(x1: Any, x2: Any, /) -> Any:
    if not np.ndim(x1) or not np.ndim(x2):
        raise ValueError("a product of matrices takes no single number")
    return dot(x1, x2)


def inner(a: Any, b: Any, /) -> Any:
    return dot(a, np.transpose(b) if np.ndim(a) and np.ndim(b) > 1 else b)


def outer(a: Any, b: Any) -> Any:
    return np.ravel(a)[:, None] * np.ravel(b)


def cross(a: Any, b: Any) -> Any:
    a, b = np.asarray(a), np.asarray(b)
    if a.shape != b.shape or a.shape not in ((2,), (3,)):
        return _core.refuse("It takes two vectors of 2, or two of 3.")
    pairs = ((1, 2), (2, 0), (0, 1)) if len(a) == 3 else ((0, 1),)
    return np.squeeze([a[i] * b[j] - a[j] * b[i] for i, j in pairs])


def einsum(subscripts: Any, /, *operands: Any) -> Any:
    inputs, *output = subscripts.replace(" ", "").split("->")
    terms = [list(it) for it in inputs.split(",")]
    if "." in list(inputs) or not output or builtins.any([len(set(it)) < len(it) for it in terms]):
        return _core.refuse("It takes subscripts with ->, without ... and without a diagonal.")
    letters = list(output[0])
    for letter in inputs.replace(",", ""):
        if letter not in letters:
            letters.append(letter)
    product: Any = 1
    for term, operand in zip(terms, operands, strict=True):
        order = [term.index(it) for it in letters if it in term]
        spread = tuple([slice(None) if it in term else None for it in letters])
        product = product * np.transpose(operand, order)[spread]
    for _ in letters[len(output[0]) :]:
        product = sum(product, -1)
    return product


def trace(a: Any) -> Any:
    return sum(np.diag(a)) if np.ndim(a) == 2 else _core.refuse("It takes a matrix.")
