"""NumPy's linear algebra, for small matrices."""

import builtins

import _core
import numpy as np
from _core import Any

LinAlgError = builtins._LinAlgError  # type: ignore[attr-defined]


_NOT_SQUARE = "It takes one square matrix."


def _real(a: Any) -> Any:
    own = np._array(a)
    return _core.cast(np._real_dtype(own), own)


def _is_square(a: Any) -> Any:
    return np.ndim(a) == 2 and np.shape(a)[0] == np.shape(a)[1] > 0


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Any:
    own = _real(x)
    if ord is not None and (own.ndim if axis is None else 1) != (2 if ord == "fro" else 1):
        return _core.refuse("ord takes a vector or an axis. A matrix has only Frobenius's norm.")
    if ord in (None, 2, "fro"):
        return np.sqrt(np.sum(own * own, axis, keepdims=keepdims))
    if ord not in (1, np.inf) or own.size == 0:
        return _core.refuse("ord must be 1, 2 or inf, and the array must not be empty.")
    return (np.sum if ord == 1 else np.max)(np.abs(own), axis, keepdims=keepdims)


def _triangular(matrix: Any) -> Any:
    """By Gauss's elimination with partial pivoting. Gives the rows and the determinant."""
    rows, determinant = list(_core.cast("float64", matrix)), 1.0
    for at in range(len(rows)):
        for other in range(at + 1, len(rows)):
            swaps = abs(rows[other][at]) > abs(rows[at][at])
            own, lower = rows[at], rows[other]
            rows[at], rows[other] = np.where(swaps, lower, own), np.where(swaps, own, lower)
            determinant = np.where(swaps, -determinant, determinant)
        pivot = rows[at][at]
        determinant = determinant * pivot
        for other in range(at + 1, len(rows)):
            rows[other] = (
                rows[other] - np.where(pivot == 0, 0.0, rows[other][at] / pivot) * rows[at]
            )
    return rows, determinant


def det(a: Any) -> Any:
    if not _is_square(a):
        return _core.refuse(_NOT_SQUARE)
    return _core.cast(_core.dtype(_real(a)), _triangular(np.asarray(a))[1])


def solve(a: Any, b: Any) -> Any:
    if not _is_square(a) or np.ndim(b) not in (1, 2):
        return _core.refuse(_NOT_SQUARE)
    size, (rows, _) = len(a), _triangular(np.column_stack((a, b)))
    solution: Any = []
    for at in range(size)[::-1]:
        rest = rows[at][size:]
        for later, known in enumerate(solution):
            rest = rest - rows[at][at + 1 + later] * known
        solution.insert(0, rest / rows[at][at])
    is_singular = builtins.any([rows[at][at] == 0 for at in range(size)])
    found = _core.cast(np._common(_real(a), _real(b)), np.reshape(solution, np.shape(b)))
    return _core.unless(found, is_singular, "_LinAlgError", "the matrix is singular")


def inv(a: Any) -> Any:
    if not _is_square(a):
        return _core.refuse(_NOT_SQUARE)
    return solve(a, np.eye(len(a), dtype=_real(a).dtype))


def _cholesky_factor(a: Any) -> Any:
    """It also takes a matrix that is only semidefinite."""
    own = np.asarray(a)
    factor = np.zeros(own.shape)
    for row in range(len(own)):
        for column in range(row + 1):
            rest = own[row, column] - np.dot(factor[row], factor[column])
            pivot = factor[column, column]
            factor[row, column] = (
                np.sqrt(rest) if row == column else np.where(pivot == 0, 0.0, rest / pivot)
            )
    return factor


def cholesky(a: Any, /) -> Any:
    if not _is_square(a):
        return _core.refuse(_NOT_SQUARE)
    factor = _core.cast(_core.dtype(_real(a)), _cholesky_factor(a))
    is_definite = np.all(np.diag(factor) > 0) | np.any(np.isnan(np.tril(a)))
    return _core.unless(factor, ~is_definite, "_LinAlgError", "the matrix is not positive definite")


def matrix_power(a: Any, n: Any) -> Any:
    if not _is_square(a):
        return _core.refuse(_NOT_SQUARE)
    own = _real(a) if n < 0 else np.asarray(a)
    result = own if n else np.eye(len(own), dtype=own.dtype)
    for _ in range(abs(n) - 1):
        result = result @ own
    return inv(result) if n < 0 else result
