"""MuJoCo's functions for quaternions and vectors. Each writes its result into its first argument."""

import math as _math

import numpy as _np
from _core import Any as _Any


def mju_negQuat(res: _Any, quat: _Any) -> None:
    res[:] = [quat[0], -quat[1], -quat[2], -quat[3]]


def mju_mulQuat(res: _Any, quat1: _Any, quat2: _Any) -> None:
    (w, x, y, z), (a, b, c, d) = quat1, quat2
    res[:] = [
        w * a - x * b - y * c - z * d,
        w * b + x * a + y * d - z * c,
        w * c - x * d + y * a + z * b,
        w * d + x * c - y * b + z * a,
    ]


def mju_quat2Mat(res: _Any, quat: _Any) -> None:
    w, x, y, z = quat
    res[:3] = [w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)]
    res[3:6] = [2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)]
    res[6:] = [2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z]


def mju_mat2Quat(quat: _Any, mat: _Any) -> None:
    xx, xy, xz, yx, yy, yz, zx, zy, zz = mat
    if xx + yy + zz > 0:
        quat[:] = [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy]
    elif xx > yy and xx > zz:
        quat[:] = [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx]
    elif yy > zz:
        quat[:] = [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy]
    else:
        quat[:] = [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz]
    mju_normalize4(quat)


def mju_rotVecQuat(res: _Any, vec: _Any, quat: _Any) -> None:
    axis = _np.array(quat[1:])
    res[:] = _np.array(vec) + 2 * _np.cross(axis, quat[0] * _np.array(vec) + _np.cross(axis, vec))


def mju_axisAngle2Quat(res: _Any, axis: _Any, angle: _Any) -> None:
    res[0], res[1:] = _math.cos(angle / 2), _math.sin(angle / 2) * _np.array(axis)


def mju_normalize(res: _Any) -> _Any:
    length = float(_np.linalg.norm(res))
    res[:] = res / max(length, 1e-15) if length >= 1e-15 else _np.eye(len(res))[0]
    return length


mju_normalize3 = mju_normalize4 = mju_normalize


def mju_quat2Vel(res: _Any, quat: _Any, dt: _Any) -> None:
    axis = _np.array(quat[1:], float)
    angle = 2 * _math.atan2(mju_normalize(axis), quat[0])
    res[:] = axis * ((angle - 2 * _math.pi if angle > _math.pi else angle) / dt)


def mju_subQuat(res: _Any, qa: _Any, qb: _Any) -> None:
    between = _np.zeros(4)
    mju_negQuat(between, qb)
    mju_mulQuat(between, between, qa)
    mju_quat2Vel(res, between, 1)


def mju_quatIntegrate(quat: _Any, vel: _Any, scale: _Any) -> None:
    axis, turn = _np.array(vel, float), _np.zeros(4)
    mju_axisAngle2Quat(turn, axis, scale * mju_normalize(axis))
    mju_normalize(quat)
    mju_mulQuat(quat, quat, turn)


def mju_euler2Quat(quat: _Any, euler: _Any, seq: _Any) -> None:
    whole, turn = _np.array([1.0, 0, 0, 0]), _np.zeros(4)
    for letter, angle in zip(seq, euler):
        mju_axisAngle2Quat(turn, _np.eye(3)[{"x": 0, "y": 1, "z": 2}[letter.lower()]], angle)
        # A small letter's axis has turned with the rotations before it.
        mju_mulQuat(whole, *((whole, turn) if letter == letter.lower() else (turn, whole)))
    quat[:] = whole
