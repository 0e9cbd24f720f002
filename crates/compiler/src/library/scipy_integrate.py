"""SciPy's solvers of initial value problems, on one method with an adaptive step.

The method is that of Dormand and Prince (1980), with Shampine's (1986) polynomial between its
steps. The steps are sized as in Hairer, Nørsett and Wanner (1993), section II.4, and so as in
SciPy's RK45. For SciPy's other methods, it works to a hundredth of their tolerance.
"""

import _core
import numpy as np
from _core import Any

_NODES = (1 / 5, 3 / 10, 4 / 5, 8 / 9, 1.0, 1.0)
_WEIGHTS = (
    (1 / 5,),
    (3 / 40, 9 / 40),
    (44 / 45, -56 / 15, 32 / 9),
    (19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729),
    (9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656),
    (35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84),
)
_ERROR = (-71 / 57600, 0, 71 / 16695, -71 / 1920, 17253 / 339200, -22 / 525, 1 / 40)
# The weight of each slope in the polynomial's fourth power. Its ends decide the other powers.
_QUARTIC = (
    *(-12715105075 / 11282082432, 0, 87487479700 / 32700410799, -10690763975 / 1880347072),
    *(701980252875 / 199316789632, -1453857185 / 822651844, 69997945 / 29380423),
)
_METHODS = ("RK45", "RK23", "DOP853", "Radau", "BDF", "LSODA")
_MOST_POINTS = 128
_ONLY_ENDS = (
    "Only the first and the last point of this solution can be read. "
    f"Give solve_ivp t_eval, or give odeint at most {_MOST_POINTS} times."
)


def _weighted(weights: Any, slopes: Any) -> Any:
    return sum([weight * slope for weight, slope in zip(weights, slopes) if weight])


def _size(vector: Any) -> Any:
    return np.sqrt(np.sum(vector * vector)) / len(vector) ** 0.5


def _first_step(slope_at: Any, start: Any, y: Any, slope: Any, span: Any, scale: Any) -> Any:
    level, speed = _size(y / scale), _size(slope / scale)
    trial = min(1e-6 if level < 1e-5 or speed < 1e-5 else 0.01 * level / speed, span)
    bend = _size((slope_at(start + trial, y + trial * slope) - slope) / scale) / trial
    most = max(speed, bend)
    return min(100 * trial, max(1e-6, trial * 1e-3) if most <= 1e-15 else (0.01 / most) ** 0.2)


def _between(share: Any, y: Any, new: Any, step: Any, slopes: Any) -> Any:
    rise = new - y
    bow = step * slopes[0] - rise
    rest = rise - step * slopes[6] - bow + (1 - share) * step * _weighted(_QUARTIC, slopes)
    return y + share * (rise + (1 - share) * (bow + share * rest))


def _solved(function: Any, span: Any, y0: Any, times: Any, accuracy: Any) -> Any:
    """Gives the state at the end of the span, and at each of the times."""
    (t, end), (rtol, atol, longest, step) = [np.float64(it) for it in span], accuracy
    y, atol = np.array(y0, np.float64).flatten(), np.asarray(atol)
    # With seven digits, a finer tolerance would only make the steps shrink for ever.
    rtol = max(rtol, 2.3e-14 if _core.is_double() else 1e-6)
    t = _core.unless(t, end < t, None, "The times must rise, since evotab solves only forwards.")

    def slope_at(time: Any, state: Any) -> Any:
        return np.array(function(time, state.copy()), np.float64).flatten()

    slope, found, was_rejected = slope_at(t, y), [y for _ in times], False
    if step is None:
        step = _first_step(slope_at, t, y, slope, end - t, atol + np.abs(y) * rtol)
    while t < end:
        later = min(t + min(step, longest), end)
        step, slopes = later - t, [slope]
        for node, weights in zip(_NODES, _WEIGHTS):
            new = y + step * _weighted(weights, slopes)
            slopes.append(slope_at(t + node * step, new))
        scale = atol + np.maximum(np.abs(y), np.abs(new)) * rtol
        error = _size(step * _weighted(_ERROR, slopes) / scale)
        is_good, factor = error < 1, 0.9 * error**-0.2
        if not step > 0:
            raise ArithmeticError("the solver's step has shrunk to nothing")
        for at, time in enumerate(times):
            inside = _between((time - t) / step, y, new, step, slopes)
            found[at] = np.where(is_good & (t < time) & (time <= later), inside, found[at])
        y, slope = np.where(is_good, new, y), np.where(is_good, slopes[6], slope)
        t = later if is_good else t
        step *= min(1 if was_rejected else 10, factor) if is_good else max(0.2, factor)
        was_rejected = not is_good
    return y, found


class _Ends:
    """An array with an axis of as many points as the solver took steps."""

    def __init__(self, ends: Any, axis: Any) -> None:
        self._ends, self._axis = ends, axis

    def __getitem__(self, index: Any) -> Any:
        parts = index if isinstance(index, tuple) else (index,)
        if len(parts) <= self._axis and parts[0] is not ...:
            rows = self._ends[index]
            return _Ends(rows, rows.ndim - 1)
        point = parts[-1 if self._axis else 0]
        is_end = _core.is_known(point) and point in (0, -1)
        return self._ends[index] if is_end else _core.unsupported(_ONLY_ENDS)

    def _as_array(self) -> Any:
        return _core.unsupported(_ONLY_ENDS)

    def __len__(self) -> Any:
        return len(self._ends) if self._axis else self._as_array()

    def __iter__(self) -> Any:
        return [self[at] for at in range(len(self._ends))] if self._axis else self._as_array()

    __eq__ = __add__ = __mul__ = lambda self, other: self._as_array()

    @property
    def T(self) -> Any:
        return _Ends(self._ends.T, self._ends.ndim - 1 - self._axis)


class _Solution:
    success, status = True, 0

    def __init__(self, t: Any, y: Any) -> None:
        self.t, self.y = t, y

    def __getitem__(self, key: Any) -> Any:
        return getattr(self, key)


def solve_ivp(
    fun: Any,
    t_span: Any,
    y0: Any,
    method: Any = "RK45",
    t_eval: Any = None,
    dense_output: Any = False,
    *,
    args: Any = None,
    rtol: Any = 1e-3,
    atol: Any = 1e-6,
    max_step: Any = np.inf,
    first_step: Any = None,
    jac: Any = None,
) -> Any:
    if method not in _METHODS:
        return _core.refuse(f"The method must be one of {', '.join(_METHODS)}.")
    share, times = 1 if method == "RK45" else 0.01, () if t_eval is None else tuple(t_eval)
    accuracy = share * rtol, share * np.asarray(atol), max_step, first_step
    last, found = _solved(lambda t, y: fun(t, y, *(args or ())), t_span, y0, times, accuracy)
    if t_eval is not None:
        return _Solution(np.array(t_eval), np.stack(found, 1))
    return _Solution(
        _Ends(np.array(t_span, float), 0), _Ends(np.stack([1.0 * np.ravel(y0), last], 1), 1)
    )


def odeint(
    func: Any,
    y0: Any,
    t: Any,
    args: Any = (),
    Dfun: Any = None,
    *,
    rtol: Any = None,
    atol: Any = None,
    hmax: Any = 0.0,
    mxstep: Any = 0,
    tfirst: Any = False,
) -> Any:
    def function(time: Any, y: Any) -> Any:
        return func(time, y, *args) if tfirst else func(y, time, *args)

    rtol, atol = [1.49012e-8 if it is None else it for it in (rtol, atol)]
    accuracy = rtol, atol, hmax or np.inf, None
    is_fine = len(t) > _MOST_POINTS
    last, found = _solved(
        function, (t[0], t[-1]), y0, (t[0],) if is_fine else tuple(t)[:-1], accuracy
    )
    return _Ends(np.stack([*found, last]), 0) if is_fine else np.stack([*found, last])
