"""Ask and tell, for an objective of one's own."""

from typing import Any

import numpy as np

from . import _native
from ._settings import spec_of


class Optimizer:
    """Maximises any function of a vector, with a method that follows reward alone.

    >>> optimizer = evotab.Optimizer(np.zeros(4), algo="cma-es", sigma=0.5, seed=1)
    >>> while not optimizer.converged:
    ...     optimizer.tell([-np.sum((x - 1) ** 2) for x in optimizer.ask()])
    """

    def __init__(self, start: Any, spec: str = "", /, **settings: Any) -> None:
        self._native = _native.Optimizer(spec_of(spec, settings), self._vector("start", start))

    @staticmethod
    def _vector(name: str, values: Any) -> Any:
        array = np.asarray(values, np.float64)
        if array.ndim != 1:
            raise ValueError(f"{name} must have one dimension, not the shape {array.shape}.")
        return array.tolist()

    def ask(self) -> Any:
        """A row for each candidate, and last the current solution. Until `tell`, the same ones."""
        return np.array(self._native.ask())

    def tell(self, scores: Any) -> None:
        """One for each row, in order. Higher is better, and one that is not finite ranks last."""
        self._native.tell(self._vector("scores", scores))

    @property
    def current(self) -> Any:
        """The method's present solution. It wanders off again when CMA-ES restarts."""
        return np.array(self._native.state()[0])

    @property
    def best(self) -> Any:
        """The vector with the highest score so far; before any, the start."""
        return np.array(self._native.state()[1])

    @property
    def best_score(self) -> float | None:
        return self._native.state()[2]

    @property
    def converged(self) -> bool:
        return self._native.state()[3]
