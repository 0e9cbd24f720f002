"""Python's random module, through which NumPy's generators draw too.

Numbers come from evotab's streams, unless a fixed seed makes them the same in every episode. Then
they are Python's own, or else the compiler objects to them.
"""

import math

import _core
import _task
from _core import Any


class Random:
    _family = "Random"

    def __init__(self, x: Any = None) -> None:
        self.seed(x)

    def seed(self, a: Any = None, version: Any = 2) -> None:
        self._seeded_in = _task.era() if _task.is_fixed_seed(a) else None
        self._position = _task.seeded(self._family, a)

    def _is_exact(self) -> Any:
        return _task.is_exact(self._seeded_in, self._position)

    def _lose_track(self) -> None:
        """For a draw that Python makes in another way, and so for all that follow it."""
        if self._is_exact():
            self._position = None

    def _several(self, kind: Any, count: Any, many: Any) -> Any:
        if not self._is_exact():
            return None
        drawn, self._position = _task.exactly(self._position, kind, count, many) or (None, None)
        return drawn

    def _exactly(self, kind: Any, count: Any = 1) -> Any:
        drawn = self._several(kind, count, 1)
        return None if drawn is None else drawn[0]

    def random(self) -> Any:
        drawn = self._exactly("uniform")
        return _task.uniform(self._seeded_in) if drawn is None else drawn

    def _normal(self) -> Any:
        drawn = self._exactly("normal")
        return _task.normal(self._seeded_in) if drawn is None else drawn

    def _below(self, count: Any) -> Any:
        if count <= 0:
            raise ValueError("there is nothing to choose from")
        drawn = self._exactly("below", count)
        return min(math.floor(self.random() * count), count - 1) if drawn is None else drawn

    def _weighted(self, weights: Any) -> Any:
        level, total, place = self.random() * sum(weights), 0.0, 0
        for weight in _core.items(weights):
            total = total + weight
            place = place + int(total <= level)
        return min(place, len(weights) - 1)

    def _shuffled(self, count: Any) -> Any:
        if not (self._is_exact() and _core.is_known(count)):
            return self._distinct(count, count)
        places = list(range(count))
        for last in range(count - 1, 0, -1):
            other = self._exactly("place", last + 1)
            places[last], places[other] = places[other], places[last]
        return places

    def _distinct(self, count: Any, wanted: Any) -> Any:
        """Each draw is a rank among what the earlier ones left."""
        self._lose_track()
        ranks = [self._below(count - taken) for taken in range(wanted)]
        places = []
        for taken, place in enumerate(ranks):
            for earlier in ranks[:taken][::-1]:
                place = place + (place >= earlier)
            places.append(place)
        return places

    def uniform(self, a: Any, b: Any) -> Any:
        return a + (b - a) * self.random()

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> Any:
        if stop is None:
            return self._below(start)
        return int(start) + step * self._below(-((start - stop) // step))

    def randint(self, a: Any, b: Any) -> Any:
        return int(a) + self._below(b - a + 1)

    def choice(self, seq: Any) -> Any:
        return seq[self._below(len(seq))]

    def choices(self, population: Any, weights: Any = None, k: Any = 1) -> Any:
        if weights is None and self._is_exact():
            return [population[math.floor(self.random() * len(population))] for _ in range(k)]
        if weights is None:
            return [self.choice(population) for _ in range(k)]
        return [population[self._weighted(weights)] for _ in range(k)]

    def sample(self, population: Any, k: Any) -> Any:
        return [population[place] for place in self._distinct(len(population), k)]

    def shuffle(self, x: Any) -> None:
        x[:] = [x[place] for place in self._shuffled(len(x))]

    def gauss(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        return mu + sigma * self._normal()

    def normalvariate(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        self._lose_track()
        return self.gauss(mu, sigma)

    def expovariate(self, lambd: Any = 1.0) -> Any:
        return -math.log(1.0 - self.random()) / lambd

    def triangular(self, low: Any = 0.0, high: Any = 1.0, mode: Any = None) -> Any:
        peak, share = 0.5 if mode is None else (mode - low) / (high - low), self.random()
        if share < peak:
            return low + (high - low) * math.sqrt(share * peak)
        return high - (high - low) * math.sqrt((1 - share) * (1 - peak))

    def gammavariate(self, alpha: Any, beta: Any) -> Any:
        """Marsaglia and Tsang (2000)."""
        self._lose_track()
        boost = (1.0 - self.random()) ** (1 / alpha) if alpha < 1 else 1.0
        centre = alpha + (alpha < 1) - 1 / 3
        while True:
            noise = self._normal()
            cube = (1 + noise / math.sqrt(9 * centre)) ** 3
            bound = noise * noise / 2 + centre * (1 - cube + _core.apply("log", cube))
            if cube > 0 and math.log(1.0 - self.random()) < bound:
                return centre * cube * boost * beta

    def betavariate(self, alpha: Any, beta: Any) -> Any:
        first = self.gammavariate(alpha, 1.0)
        return first / (first + self.gammavariate(beta, 1.0))


_SHARED = Random()
_lose_track = _SHARED._lose_track
seed, random, uniform, gauss = _SHARED.seed, _SHARED.random, _SHARED.uniform, _SHARED.gauss
randrange, randint, choice = _SHARED.randrange, _SHARED.randint, _SHARED.choice
choices, sample, shuffle = _SHARED.choices, _SHARED.sample, _SHARED.shuffle
normalvariate, expovariate, triangular = (
    _SHARED.normalvariate,
    _SHARED.expovariate,
    _SHARED.triangular,
)
gammavariate, betavariate = _SHARED.gammavariate, _SHARED.betavariate
