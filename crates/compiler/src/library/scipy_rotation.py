"""SciPy's `Rotation`, for one rotation at a time. It holds a unit quaternion in MuJoCo's order."""

import math as _math

import _core
import numpy as _np
from _core import Any as _Any
from mujoco import _math as _mju

_AXES = {"x": 0, "y": 1, "z": 2}


def _one(values: _Any, shape: _Any) -> _Any:
    if _np.shape(values) != shape:
        return _core.unsupported("A Rotation holds one rotation here, and not a stack of them.")
    return _np.array(values, float)


def _result(function: _Any, size: _Any, *given: _Any) -> _Any:
    result = _np.zeros(size)
    function(result, *given)
    return result


def _wrapped(angle: _Any) -> _Any:
    return angle + 2 * _math.pi * (int(angle < -_math.pi) - int(angle > _math.pi))


class Rotation:
    def __init__(self, quat: _Any, scalar_first: _Any = False) -> None:
        own = _one(quat, (4,))
        self._quat = (own if scalar_first else _np.roll(own, 1)) / _np.linalg.norm(own)

    @staticmethod
    def from_quat(quat: _Any, *, scalar_first: _Any = False) -> _Any:
        return Rotation(quat, scalar_first)

    @staticmethod
    def identity() -> _Any:
        return Rotation([0, 0, 0, 1])

    @staticmethod
    def from_matrix(matrix: _Any) -> _Any:
        return Rotation(_result(_mju.mju_mat2Quat, 4, _one(matrix, (3, 3)).ravel()), True)

    @staticmethod
    def from_rotvec(rotvec: _Any, degrees: _Any = False) -> _Any:
        axis = _one(rotvec, (3,))
        angle = _mju.mju_normalize(axis) * (_math.pi / 180 if degrees else 1)
        return Rotation(_result(_mju.mju_axisAngle2Quat, 4, axis, angle), True)

    @staticmethod
    def from_euler(seq: _Any, angles: _Any, degrees: _Any = False) -> _Any:
        own = _one(_np.atleast_1d(angles), (len(seq),)) * (_math.pi / 180 if degrees else 1)
        # SciPy's small letters are fixed axes, and MuJoCo's are turning ones.
        letters = seq.upper() if seq == seq.lower() else seq.lower()
        return Rotation(_result(_mju.mju_euler2Quat, 4, own, letters), True)

    def as_quat(self, canonical: _Any = False, *, scalar_first: _Any = False) -> _Any:
        own = self._quat * (-1.0 if canonical and self._quat[0] < 0 else 1.0)
        return own if scalar_first else _np.roll(own, -1)

    def as_matrix(self) -> _Any:
        return _result(_mju.mju_quat2Mat, 9, self._quat).reshape(3, 3)

    def as_rotvec(self, degrees: _Any = False) -> _Any:
        return _result(_mju.mju_quat2Vel, 3, self._quat, _math.pi / 180 if degrees else 1)

    def as_euler(self, seq: _Any, degrees: _Any = False) -> _Any:
        """The direct method of Bernardes and Viollet (2022)."""
        is_fixed = seq == seq.lower()
        i, j, k = [_AXES[it] for it in seq.lower()][:: 1 if is_fixed else -1]
        is_proper, k = i == k, 3 - i - j
        sign, w, q = (i - j) * (j - k) * (k - i) // 2, self._quat[0], self._quat[1:]
        a, b, c, d = w, q[i], q[j], sign * q[k]
        if not is_proper:
            a, b, c, d = a - c, b + d, c + a, d - b
        middle = 2 * _math.atan2(_math.hypot(c, d), _math.hypot(a, b))
        mean, half = _math.atan2(b, a), _math.atan2(d, c)
        if not is_fixed:
            half = -half
        first, last = mean - half, mean + half
        # In gimbal lock only one combination of the two is known, and the last angle is taken as 0.
        if middle <= 1e-7 or middle >= _math.pi - 1e-7:
            first, last = 2 * mean if middle <= 1e-7 else -2 * half, 0.0
        if not is_proper:
            first, last = (first, sign * last) if is_fixed else (sign * first, last)
            middle -= _math.pi / 2
        angles = _np.array([_wrapped(first), middle, _wrapped(last)])
        return _np.degrees(angles) if degrees else angles

    def magnitude(self) -> _Any:
        return _np.linalg.norm(self.as_rotvec())

    def inv(self) -> _Any:
        return Rotation(_result(_mju.mju_negQuat, 4, self._quat), True)

    def apply(self, vectors: _Any, inverse: _Any = False) -> _Any:
        return _np.asarray(vectors) @ (self.as_matrix() if inverse else self.as_matrix().T)

    def __mul__(self, other: _Any) -> _Any:
        return Rotation(_result(_mju.mju_mulQuat, 4, self._quat, other._quat), True)
