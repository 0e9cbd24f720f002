"""NumPy's functions of each element."""

import builtins
import math

import _core
import numpy as np
from _core import Any

_of = _core.apply
_REALS = ("float32", "float64")


def _each(function: Any, *operands: Any) -> Any:
    """Without axes, it gives a scalar."""
    sizes = np.shape(builtins.sum([np.zeros(np.shape(operand)) for operand in operands]))
    columns = [_core.flat(np.full(sizes, operand)) for operand in operands]
    results = [function(*items) for items in zip(*columns)]
    return _core.array(np.reshape(results, sizes))


def vectorize(pyfunc: Any) -> Any:
    def vectorized(*operands: Any) -> Any:
        results: Any = []

        def of_items(*items: Any) -> Any:
            results.append(pyfunc(*[item.item() for item in items]))
            return 0

        sizes = np.shape(_each(of_items, *operands))
        if _core.is_poison(sizes):
            return sizes
        if not results:
            raise ValueError("a vectorized function needs at least one element")
        # The first result decides the dtype of all, and NumPy finds it from its own scalars.
        scalars = [np.ravel(operand)[0] for operand in operands]
        dtypes = {_core.dtype(it) for it in scalars}
        if set(_REALS) <= dtypes:
            return _core.refuse("It does not take float32 beside float64. Use .astype(float).")
        first = results[0] if dtypes <= {"float64", "int64"} else pyfunc(*scalars)
        if _core.is_unsure(first) or np.ndim(first):
            return _core.refuse("A vectorized function must give one float. Put float() round it.")
        return np.reshape(np.array(results, _core.dtype(first)), sizes)

    return vectorized


def _as(x: Any, dtype: Any) -> Any:
    """A function that is given a dtype casts its operands to that first."""
    if dtype is None:
        return x
    if np._dtype(dtype) not in _REALS:
        return _core.refuse("Its dtype must be float32 or float64.")
    return _core.array(x, np._dtype(dtype), x)


def _of_one(name: Any) -> Any:
    return lambda x, /, *, dtype=None: _of(name, _as(x, dtype))


def _of_two(name: Any) -> Any:
    return lambda x1, x2, /, *, dtype=None: _of(name, _as(x1, dtype), _as(x2, dtype))


def _comparing(holds: Any) -> Any:
    return lambda x1, x2, /: holds(*_operands(x1, x2))


def _operands(*both: Any) -> Any:
    """One of Python's numbers stays so beside one of NumPy's, since that decides the dtype."""
    own = [it if np.isscalar(it) else np._array(it) for it in both]
    return (
        own if builtins.any([_core.is_numpy(it) for it in own]) else [np._array(it) for it in own]
    )


def _real_dtype(x: Any) -> Any:
    """That of a mean: float32 stays, and all else becomes float64."""
    return "float32" if _core.dtype(x) == "float32" else "float64"


def _real_of_one(formula: Any) -> Any:
    """The formula is worked out in float64, and its result gets the dtype that NumPy gives."""

    def _function(x: Any, /, *, dtype: Any = None) -> Any:
        own = _of("real", _as(x, dtype))
        return _core.cast(_core.dtype(own), formula(_core.cast("float64", own, own)), own)

    return _function


def _real_of_two(formula: Any) -> Any:
    def _function(x1: Any, x2: Any, /) -> Any:
        both = _of("real", x1, x2), _of("real", x2, x1)
        result = formula(*[_core.cast("float64", own) for own in both])
        return _core.cast(_core.dtype(both[0]), result, both[0])

    return _function


def _cbrt(x: Any) -> Any:
    root = sign(x) * abs(x) ** (1 / 3)
    if not _core.is_double():
        return root
    # A step of Newton's makes up for the rounding of a third.
    return _of("where", isfinite(x) & (x != 0), root - (root - x / (root * root)) / 3, x)


def _heaviside(x: Any, at_zero: Any) -> Any:
    return _of("where", x == 0, at_zero, _of("where", isnan(x), x, 1.0 * (x > 0)))


sqrt, exp, log = _of_one("sqrt"), _of_one("exp"), _of_one("log")
sin, cos, tanh = _of_one("sin"), _of_one("cos"), _of_one("tanh")
floor, abs = _of_one("floor"), _of_one("abs")
add, subtract, multiply = _of_two("add"), _of_two("subtract"), _of_two("multiply")
floor_divide, mod, power = _of_two("floor_divide"), _of_two("mod"), _of_two("power")
minimum, maximum, arctan2 = _of_two("minimum"), _of_two("maximum"), _of_two("arctan2")

_math: Any = math
tan, sinh, cosh = _real_of_one(_math._tan), _real_of_one(_math._sinh), _real_of_one(_math._cosh)
arcsin, arccos = _real_of_one(_math._asin), _real_of_one(_math._acos)
arctan = _real_of_one(lambda x: arctan2(x, 1.0))
arctanh = _real_of_one(lambda x: (_math._log1p(x) - _math._log1p(-x)) / 2)
log1p, expm1 = _real_of_one(_math._log1p), _real_of_one(_math._expm1)
log2 = _real_of_one(lambda x: _math._exact_log(x, 2.0))
log10 = _real_of_one(lambda x: _math._exact_log(x, 10.0))
exp2, cbrt = _real_of_one(lambda x: 2.0**x), _real_of_one(_cbrt)
fabs, rint = _real_of_one(abs), _real_of_one(_of_one("rint"))
radians = _real_of_one(lambda x: x * (math.pi / 180))
degrees = _real_of_one(lambda x: x * (180 / math.pi))
hypot, heaviside = _real_of_two(_math._hypot), _real_of_two(_heaviside)

less, less_equal = _comparing(lambda a, b: a < b), _comparing(lambda a, b: a <= b)
greater, greater_equal = _comparing(lambda a, b: a > b), _comparing(lambda a, b: a >= b)
equal, not_equal = _comparing(lambda a, b: a == b), _comparing(lambda a, b: a != b)

atan2, atan, asin, acos = arctan2, arctan, arcsin, arccos
absolute, remainder, deg2rad, rad2deg = abs, mod, radians, degrees


def copysign(x1: Any, x2: Any, /) -> Any:
    # A whole number has no negative zero.
    is_real = _core.dtype(np._array(x2)) in _REALS
    return _real_of_two(lambda a, b: _math._copysign(a, b if is_real else b + 0.5))(x1, x2)


def fmod(x1: Any, x2: Any, /) -> Any:
    own = mod(x1, x2)
    if _core.dtype(own) in _REALS:
        return _real_of_two(_math._fmod)(x1, x2)
    sizes = [abs(_core.cast("int64", np._array(it))) for it in (x1, x2)]
    return _core.cast(_core.dtype(own), _of("where", np._array(x1) < 0, -1, 1) * mod(*sizes))


def square(x: Any, /) -> Any:
    own = np._array(x)
    return power(own, own) * own if _core.dtype(own) == "bool" else own * own


def _put(out: Any, result: Any) -> Any:
    if not isinstance(out, np.ndarray):
        return _core.refuse("out must be an array.", out)
    out[...] = _core.castable(result, _core.dtype(out))
    return out


def divide(x1: Any, x2: Any, /, out: Any = None, *, where: Any = ...) -> Any:
    quotient = _of("divide", x1, x2)
    if out is None:
        return quotient if where is ... else _core.refuse("where needs out too.")
    return _put(out, quotient if where is ... else _of("where", where, quotient, out))


def negative(x: Any, /) -> Any:
    return -np._array(x)


def invert(x: Any, /) -> Any:
    return ~np._array(x)


def ceil(x: Any, /) -> Any:
    own = np._array(x)
    if _core.dtype(own) not in _REALS:
        return floor(own)
    return -floor(-own) if _core.is_double() else 0 - floor(-own)


def trunc(x: Any, /) -> Any:
    return _of("where", np._array(x) < 0, ceil(x), floor(x))


def round(a: Any, decimals: Any = 0) -> Any:
    own = np._array(a)
    name = _core.dtype(own)
    if name == "bool":
        return _core.refuse("It takes numbers, and no truth values. Use .astype(float).")
    if decimals == 0 or (name not in _REALS and decimals > 0):
        return _of("rint", own)
    rounded = builtins._scaled_and_rounded(own, int(decimals))  # type: ignore[attr-defined]
    return rounded if name in _REALS else _core.cast(name, _of("rint", rounded), own)


around = round


def sign(x: Any, /) -> Any:
    own = np._array(x)
    if _core.dtype(own) == "bool":
        raise TypeError("NumPy's truth values have no sign")
    signs = _core.cast(_core.dtype(own), 1 * (own > 0) - 1 * (own < 0), own)
    return _of("where", isnan(own), own, signs)


def _within(bound: Any, own: Any, pick: Any) -> Any:
    """An integer of Python's that bounds nothing need not fit the dtype."""
    dtype = _core.dtype(own)
    if dtype in (*_REALS, "int64", "bool", "object") or type(bound) is not int:
        return bound
    limit = np.iinfo(dtype).min if pick is builtins.max else np.iinfo(dtype).max
    return pick(bound, limit) if isinstance(limit, int) else bound


def _clipped(a: Any, low: Any, high: Any, out: Any) -> Any:
    own = np._array(a)
    # All three are promoted at once, so the sizes of NumPy's own numbers count first.
    for bound in (low, high):
        own = _of("where", True, own, bound) if _core.is_numpy(bound) else own
    if low is None and high is None:
        own = +own
    own = own if low is None else maximum(own, _within(low, own, builtins.max))
    own = own if high is None else minimum(own, _within(high, own, builtins.min))
    return own if out is None else _put(out, own)


def clip(
    a: Any, a_min: Any = ..., a_max: Any = ..., out: Any = None, *, min: Any = None, max: Any = None
) -> Any:
    missing = [_core.is_object(bound, ...) for bound in (a_min, a_max)]
    if builtins.all(missing):
        return _clipped(a, min, max, out)
    if builtins.any(missing) or min is not None or max is not None:
        raise TypeError("clip takes both a_min and a_max, or else min and max")
    return _clipped(a, a_min, a_max, out)


def where(condition: Any, /, *both: Any) -> Any:
    if len(both) not in (0, 2):
        raise ValueError("where takes both x and y, or neither")
    return _core.boxed(_of("where", condition, *both)) if both else nonzero(condition)


def argwhere(a: Any) -> Any:
    sizes = np.shape(a)
    if not sizes:
        return _core.refuse("It takes an array with at least one axis.")
    rows = [np.unravel_index(at, sizes) for at, own in enumerate(_core.flat(a)) if own]
    if _core.is_known(len(rows)):
        return np.reshape(np.array(rows, np.int64), (len(rows), len(sizes)))
    return np._Rows(rows, 2)


def nonzero(a: Any) -> Any:
    own = np._array(a)
    if not own.shape:
        raise ValueError("nonzero takes an array with at least one axis")
    places = np.unravel_index(np.reshape(np.arange(own.size), own.shape), own.shape)
    return tuple([axis[own != 0] for axis in places])


def flatnonzero(a: Any) -> Any:
    return nonzero(np.ravel(a))[0]


def _truths(x: Any) -> Any:
    return _core.array(x, "bool", x)


def logical_and(x1: Any, x2: Any, /) -> Any:
    return _truths(x1) & _truths(x2)


def logical_or(x1: Any, x2: Any, /) -> Any:
    return _truths(x1) | _truths(x2)


def logical_xor(x1: Any, x2: Any, /) -> Any:
    return _truths(x1) != _truths(x2)


def logical_not(x: Any, /) -> Any:
    return ~_truths(x)


def isnan(x: Any, /) -> Any:
    own = np._array(x)
    return own != own  # noqa: PLR0124


def isinf(x: Any, /) -> Any:
    return abs(x) == np.inf


def isfinite(x: Any, /) -> Any:
    return abs(x) < np.inf


def nan_to_num(
    x: Any, copy: Any = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    own = np.array(x, copy=copy)
    if _core.dtype(own) in _REALS:
        largest = np.finfo(own.dtype).max if _core.is_double() else 3.4e38
        high, low = largest if posinf is None else posinf, -largest if neginf is None else neginf
        bounded = _of("where", isinf(own), _of("where", own > 0, high, low), own)
        own[...] = _of("where", isnan(own), nan, bounded)
    return own if own.shape else own[()]


def isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: Any = False) -> Any:
    a, b = [it if np.isscalar(it) else np._array(it) for it in (a, b)]
    b = b * 1.0
    is_near = abs(subtract(a, b)) <= atol + rtol * _core.like(abs(b), b)
    is_close = is_near & isfinite(b) | (a == b)
    return is_close | isnan(a) & isnan(b) if equal_nan else is_close


def allclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: Any = False) -> Any:
    return bool(np.all(isclose(a, b, rtol, atol, equal_nan)))


def array_equal(a1: Any, a2: Any) -> Any:
    if a1 is None or a2 is None:
        return a1 is a2
    first, second = np._array(a1), np._array(a2)
    return np.shape(first) == np.shape(second) and builtins.all(_core.flat(first == second))
