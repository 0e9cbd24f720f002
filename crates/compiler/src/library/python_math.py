"""Python's math module, and the formulas that it shares with NumPy."""

import _core
from _core import Any

pi = 3.141592653589793
tau = 2 * pi
e = 2.718281828459045
inf = float("inf")
nan = float("nan")

# The formulas take NumPy's float64, in arrays too, and so never raise. Where single precision has
# a formula of its own, that is part of its fingerprints.
_of = _core.apply


def _tan(x: Any) -> Any:
    return _of("sin", x) / _of("cos", x)


def _other_side(x: Any) -> Any:
    return _of("sqrt", (1 - x) * (1 + x))


def _asin(x: Any) -> Any:
    return _of("arctan2", x, _other_side(x))


def _acos(x: Any) -> Any:
    return _of("arctan2", _other_side(x), x)


def _cosh(x: Any) -> Any:
    return (_of("exp", x) + _of("exp", -x)) / 2


def _sinh(x: Any) -> Any:
    return _of("tanh", x) * _cosh(x)


def _expm1(x: Any) -> Any:
    grown = _of("exp", x)
    if not _core.is_double():
        return _of("where", _of("abs", x) < 0.01, x + x * x * (0.5 + x / 6), grown - 1)
    # Kahan's way: the logarithm undoes the rounding of the power.
    near = _of("where", grown == 1, x, (grown - 1) * x / _of("log", grown))
    return _of("where", _of("abs", x) < 1, near, grown - 1)


def _log1p(x: Any) -> Any:
    plain = _of("log", 1 + x)
    if not _core.is_double():
        return _of("where", _of("abs", x) < 0.01, x - x * x * (0.5 - x / 3), plain)
    near = _of("where", 1 + x == 1, x, plain * x / (1 + x - 1))
    return _of("where", _of("abs", x) < 1, near, plain)


def _exact_log(x: Any, base: Any) -> Any:
    plain = _of("log", x) / _of("log", base)
    whole = _of("rint", plain)
    # A power of the base must give a whole number, since it is often rounded down or up.
    return _of("where", base**whole == x, whole, plain)


def _copysign(size: Any, signed: Any) -> Any:
    # Only its reciprocal shows the sign of a zero.
    return _of("where", signed + 1.0 / signed < 0, -_of("abs", size), _of("abs", size))


def _fmod(x: Any, y: Any) -> Any:
    return _copysign(_of("abs", x) % _of("abs", y), x)


def _hypot(*sides: Any) -> Any:
    squares = sum([side * side for side in sides])
    if not _core.is_double():
        return _of("sqrt", squares)
    # A power of two, which rounds nothing, keeps the squares within range.
    scale = _of("where", squares > 1e300, 2.0**-600, _of("where", squares < 1e-300, 2.0**600, 1.0))
    length = _of("sqrt", sum([(side * scale) ** 2 for side in sides])) / scale
    for side in sides:
        length = _of("where", _of("abs", side) == inf, inf, length)
    return length


def _real(x: Any) -> Any:
    """Unlike `float`, it takes no text."""
    return _core.python(x, "float64")


def _by(formula: Any, *numbers: Any) -> Any:
    return _real(formula(*[_core.cast("float64", _real(number)) for number in numbers]))


def _unless(result: Any, is_outside: Any) -> Any:
    return _core.unless(_real(result), is_outside, "ValueError", "math domain error")


def _of_angle(result: Any, angle: Any) -> Any:
    # A handler is not tried, since a branch at each sine would make most tries too hard to follow.
    message = "The angle is infinite, for which Python raises ValueError."
    return _core.unless(_real(result), _core.is_infinite(angle), None, message)


def _unless_huge(result: Any, x: Any, limit: Any) -> Any:
    overflows = (x > limit) & (x < inf)
    return _core.unless(_real(result), overflows, "OverflowError", "math range error")


def sqrt(x: Any, /) -> Any:
    return _unless(_of("sqrt", _real(x)), _real(x) < 0)


def sin(x: Any, /) -> Any:
    return _of_angle(_of("sin", _real(x)), x)


def cos(x: Any, /) -> Any:
    return _of_angle(_of("cos", _real(x)), x)


def tan(x: Any, /) -> Any:
    return _of_angle(_by(_tan, x), x)


def asin(x: Any, /) -> Any:
    return _unless(_by(_asin, x), fabs(x) > 1)


def acos(x: Any, /) -> Any:
    return _unless(_by(_acos, x), fabs(x) > 1)


def atan(x: Any, /) -> Any:
    return atan2(x, 1.0)


def atan2(y: Any, x: Any, /) -> Any:
    return _real(_of("arctan2", +_core.python(y), +_core.python(x)))


def sinh(x: Any, /) -> Any:
    return _unless_huge(_by(_sinh, x), fabs(x), 709.782712893384)


def cosh(x: Any, /) -> Any:
    return _unless_huge(_by(_cosh, x), fabs(x), 709.782712893384)


def tanh(x: Any, /) -> Any:
    return _real(_of("tanh", _real(x)))


def exp(x: Any, /) -> Any:
    return _unless_huge(_of("exp", _real(x)), _real(x), 709.782712893384)


def expm1(x: Any, /) -> Any:
    return _unless_huge(_by(_expm1, x), _real(x), 709.782712893384)


def log(x: Any, base: Any = ..., /) -> Any:
    return _unless(_of("log", _real(x)), _real(x) <= 0) if base is ... else log(x) / log(base)


def log1p(x: Any, /) -> Any:
    return _unless(_by(_log1p, x), _real(x) <= -1)


def log2(x: Any, /) -> Any:
    return _unless(_by(_exact_log, x, 2.0), _real(x) <= 0)


def log10(x: Any, /) -> Any:
    return _unless(_by(_exact_log, x, 10.0), _real(x) <= 0)


def erf(x: Any, /) -> Any:
    return _real(_of("erf", _real(x)))


def pow(x: Any, y: Any, /) -> Any:
    x, y = _real(x), _real(y)
    is_root = (-inf < x) & (x < 0) & (_of("floor", y) < y)
    is_pole = (x == 0) & (-inf < y) & (y < 0)
    result = _unless(_of("power", x, y), is_root | is_pole)
    overflows = _core.is_infinite(result) & isfinite(x) & isfinite(y)
    return _core.unless(result, overflows, "OverflowError", "math range error")


def fabs(x: Any, /) -> Any:
    return _real(_of("abs", _real(x)))


def floor(x: Any, /) -> Any:
    return _core.python(_of("floor", _core.python(x)), "whole")


def ceil(x: Any, /) -> Any:
    return -floor(-_core.python(x))


def trunc(x: Any, /) -> Any:
    if _core.is_numpy(x) and not isinstance(x, float):
        raise TypeError("of NumPy's numbers, trunc takes only float64")
    return _core.python(x, "int64")


def fmod(x: Any, y: Any, /) -> Any:
    is_outside = (_core.is_infinite(x) | (_real(y) == 0)) & (not isnan(x)) & (not isnan(y))
    return _unless(_by(_fmod, x, y), is_outside)


def copysign(x: Any, y: Any, /) -> Any:
    if _core.dtype(_core.python(y)) == "float64":
        return _by(_copysign, x, y)
    return _real(_of("where", _real(y) < 0, -fabs(x), fabs(x)))


def hypot(*coordinates: Any) -> Any:
    return _by(_hypot, *coordinates)


def dist(p: Any, q: Any, /) -> Any:
    return hypot(*[_real(x) - _real(y) for x, y in zip(p, q, strict=True)])


def radians(x: Any, /) -> Any:
    return _real(x) * (pi / 180)


def degrees(x: Any, /) -> Any:
    return _real(x) * (180 / pi)


def isnan(x: Any, /) -> Any:
    return not _real(x) <= _real(x)


def isinf(x: Any, /) -> Any:
    return fabs(x) == inf


def isfinite(x: Any, /) -> Any:
    return fabs(x) < inf


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    a, b, rel_tol, abs_tol = _real(a), _real(b), _real(rel_tol), _real(abs_tol)
    is_near = (fabs(a - b) <= rel_tol * max(fabs(a), fabs(b))) | (fabs(a - b) <= abs_tol)
    is_close = (a == b) | is_near & isfinite(a) & isfinite(b)
    is_negative = (rel_tol < 0) | (abs_tol < 0)
    return _core.unless(is_close, is_negative, "ValueError", "tolerances must be non-negative")


def _sum_and_error(a: Any, b: Any) -> Any:
    """Knuth's two-sum."""
    total = a + b
    share = total - a
    return total, (a - (total - share)) + (b - share)


def fsum(seq: Any, /) -> Any:
    total, lost, lost_twice, has_nan = 0.0, 0.0, 0.0, False
    for item in _core.items(seq):
        total, error = _sum_and_error(total, _real(item))
        lost, error = _sum_and_error(lost, error)
        lost_twice, has_nan = lost_twice + error, has_nan | isnan(item)
    if not _core.is_double():
        return total
    exact = _real(_of("where", isfinite(total), total + lost + lost_twice, total))
    return _core.unless(exact, isnan(total) & (not has_nan), "ValueError", "-inf + inf in fsum")


def prod(iterable: Any, /, *, start: Any = 1) -> Any:
    for item in _core.items(iterable):
        start = start * item
    return start


def factorial(n: Any, /) -> Any:
    product = prod(range(1, _core.python(n) + 1))
    return _core.unless(product, n < 0, "ValueError", "a factorial needs a number of at least 0")
