"""NumPy's random generators, new and old. They draw through Python's random module."""

import math
import random as _random

import _core
import numpy as np
from _core import Any


def _sized(draw: Any, size: Any, *parameters: Any) -> Any:
    if size is not None:
        shape = np.zeros(size)
        return np._each(lambda _, *own: draw(*own), shape, *parameters)
    if any([hasattr(own, "__len__") for own in parameters]):
        return np._each(draw, *parameters)
    return _core.python(draw(*parameters))


def _typed(drawn: Any, dtype: Any) -> Any:
    return drawn if dtype is None else np.array([drawn], dtype)[0]


class Generator:
    def __init__(self, seed: Any = None) -> None:
        source: Any = _random.Random()
        source._family, self._source = type(self).__name__, source
        source.seed(seed)

    def _unlike_numpy(self) -> Any:
        """Its source, for a draw that NumPy makes in another way."""
        self._source._lose_track()
        return self._source

    def _at_once(self, kind: Any, size: Any, count: Any = 1) -> Any:
        """A seeded array, which is often long. Without one, each number is drawn on its own."""
        if size is None or not self._source._is_exact():
            return None
        shape = np.zeros(size)
        drawn = self._source._several(kind, count, shape.size)
        return None if drawn is None else np.reshape(drawn, shape.shape)

    def _source_of(self, dtype: Any, *usual: Any) -> Any:
        return (
            self._source if dtype is None or np.dtype(dtype).name in usual else self._unlike_numpy()
        )

    def seed(self, seed: Any = None) -> None:
        self._source.seed(seed)

    def _poisson(self, mean: Any) -> Any:
        count = 0
        self._unlike_numpy()
        if mean > 30:
            # The chance of none would be too small for `f32`, so arrivals are counted.
            time = self._source.expovariate(1)
            while time < mean:
                count, time = count + 1, time + self._source.expovariate(1)
            return count
        left, chance = self._source.random(), math.exp(-mean)
        while left >= chance and (count < mean or chance > 1e-9):
            left, count = left - chance, count + 1
            chance = chance * mean / count
        return count

    def _binomial(self, trials: Any, chance: Any) -> Any:
        count = 0
        self._unlike_numpy()
        for _ in range(int(trials)):
            count += int(self._source.random() < chance)
        return count

    def _laplace(self, centre: Any, scale: Any) -> Any:
        return centre + scale * (self._unlike_numpy().expovariate(1) - self._source.expovariate(1))

    def random(self, size: Any = None, dtype: Any = None) -> Any:
        source, drawn = self._source_of(dtype, "float64"), self._at_once("uniform", size)
        return _typed(_sized(source.random, size) if drawn is None else drawn, dtype)

    def rand(self, *shape: Any) -> Any:
        return self.random(shape or None)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        drawn = self._at_once("uniform", size)
        if drawn is None:
            return _sized(self._source.uniform, size, low, high)
        return low + (np.array(high, float) - low) * drawn

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        drawn = self._at_once("normal", size)
        return (
            _sized(self._source.gauss, size, loc, scale) if drawn is None else loc + drawn * scale
        )

    def standard_normal(self, size: Any = None, dtype: Any = None) -> Any:
        self._source_of(dtype, "float64")
        return _typed(self.normal(size=size), dtype)

    def randn(self, *shape: Any) -> Any:
        return self.normal(size=shape or None)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = None) -> Any:
        """Unlike `integers`, it gives one of Python's numbers for the dtype `int`."""
        return self._whole(low, high, size, None if size is None and dtype is int else dtype)

    def _whole(self, low: Any, high: Any, size: Any, dtype: Any) -> Any:
        low, high = (0, low) if high is None else (low, high)
        source = self._source_of(dtype, "int64", "int32")
        is_plain = np.shape(low) == np.shape(high) == () and source._is_exact()
        drawn = self._at_once("below", size, int(high) - int(low)) if is_plain else None
        if drawn is not None:
            return _typed(int(low) + drawn, dtype)
        drawn = _sized(lambda low, high: source.randrange(int(low), int(high)), size, low, high)
        return _typed(drawn, dtype)

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = int, endpoint: Any = False
    ) -> Any:
        low, high = (0, low) if high is None else (low, high)
        return self._whole(low, np.add(high, int(endpoint)), size, dtype)

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        return _sized(self._poisson, size, lam)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return _sized(self._binomial, size, n, p)

    def geometric(self, p: Any, size: Any = None) -> Any:
        return _sized(
            lambda p: 1 + math.floor(self._unlike_numpy().expovariate(1) / -np.log(1 - p)), size, p
        )

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        source = self._source if isinstance(self, RandomState) else self._unlike_numpy()
        return _sized(lambda scale: scale * source.expovariate(1), size, scale)

    def lognormal(self, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
        return _sized(
            lambda mean, sigma: math.exp(self._source.gauss(mean, sigma)), size, mean, sigma
        )

    def laplace(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return _sized(self._laplace, size, loc, scale)

    def triangular(self, left: Any, mode: Any, right: Any, size: Any = None) -> Any:
        left, mode, right = [np.multiply(it, 1.0) for it in (left, mode, right)]
        if np.any((mode < left) | (right < mode) | (left == right)):
            raise ValueError("the mode must lie between left and right")
        return _sized(self._unlike_numpy().triangular, size, left, right, mode)

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        return _sized(self._source.gammavariate, size, shape, scale)

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        return _sized(self._source.betavariate, size, a, b)

    def dirichlet(self, alpha: Any) -> Any:
        drawn = self.gamma(alpha)
        return drawn / drawn.sum()

    def multivariate_normal(self, mean: Any, cov: Any) -> Any:
        self._unlike_numpy()
        return mean + np.linalg._cholesky_factor(cov) @ self.normal(size=len(mean))

    def choice(self, a: Any, size: Any = None, replace: Any = True, p: Any = None) -> Any:
        count = len(a) if hasattr(a, "__len__") else a
        wanted = 1 if size is None else np.zeros(size).size
        if p is None and replace:
            places = [self._source._below(count) for _ in range(wanted)]
        elif p is None:
            is_shuffle = isinstance(self, RandomState) and self._source._is_exact()
            source = self._source
            places = (
                source._shuffled(count)[:wanted] if is_shuffle else source._distinct(count, wanted)
            )
        else:
            if not replace:
                self._unlike_numpy()
            places, weights = [], np.array(p, float)
            for _ in range(wanted):
                places.append(self._source._weighted(weights))
                if not replace:
                    weights[places[-1]] = 0.0
        # One real number among the items makes them all real.
        items = np.array(a) if hasattr(a, "__len__") and _core.is_known(count) else a
        drawn = np.array([items[place] if hasattr(a, "__len__") else place for place in places])
        return drawn[0] if size is None else drawn.reshape(np.zeros(size).shape + drawn.shape[1:])

    def permutation(self, x: Any) -> Any:
        items = np.array(x) if hasattr(x, "__len__") else np.arange(x)
        return np.array([items[place] for place in self._source._shuffled(len(items))])

    def shuffle(self, x: Any) -> None:
        self._source.shuffle(x)

    random_sample = random


class RandomState(Generator):
    pass


def default_rng(seed: Any = None) -> Any:
    is_made = not _core.is_poison(seed) and isinstance(seed, Generator)
    return seed if is_made else Generator(seed)


_SHARED = RandomState()
_lose_track = _SHARED._unlike_numpy
seed, random, random_sample, rand = _SHARED.seed, _SHARED.random, _SHARED.random, _SHARED.rand
uniform, normal, randn, randint = _SHARED.uniform, _SHARED.normal, _SHARED.randn, _SHARED.randint
standard_normal, poisson, binomial = _SHARED.standard_normal, _SHARED.poisson, _SHARED.binomial
geometric, exponential, lognormal = _SHARED.geometric, _SHARED.exponential, _SHARED.lognormal
laplace, triangular, gamma, beta = _SHARED.laplace, _SHARED.triangular, _SHARED.gamma, _SHARED.beta
dirichlet, multivariate_normal = _SHARED.dirichlet, _SHARED.multivariate_normal
choice, permutation, shuffle = _SHARED.choice, _SHARED.permutation, _SHARED.shuffle
