"""Gymnasium's spaces."""

from collections import OrderedDict

import _core
import numpy as np
from _core import Any

_REALS = ("float32", "float64")


def _can_cast(x: Any, dtype: Any) -> Any:
    return np._common(x, np.zeros(1, dtype)) == np.dtype(dtype).name


class Space:
    shape: Any = None
    dtype: Any = np.dtype(np.int64)
    np_random = np.random.default_rng()

    def seed(self, seed: Any = None) -> Any:
        self.np_random = np.random.default_rng(seed)
        # Gymnasium's spaces sample in other ways than these.
        self.np_random._unlike_numpy()
        return [seed]

    def __contains__(self: Any, x: Any) -> Any:
        return self.contains(x)


class Box(Space):
    def __init__(
        self, low: Any, high: Any, shape: Any = None, dtype: Any = np.float32, seed: Any = None
    ) -> None:
        dtype = np.float32 if _core.is_object(dtype, np.float16) else dtype
        self.shape = tuple(shape) if shape is not None else np.shape(low) or np.shape(high) or (1,)
        self.low, self.high = np.full(self.shape, low, dtype), np.full(self.shape, high, dtype)
        self.dtype = self.low.dtype
        self.seed(seed)

    def contains(self, x: Any) -> Any:
        if not isinstance(x, np.ndarray):
            x = np.array(x, self.dtype)
        elif not _can_cast(x, self.dtype):
            return False
        return np.shape(x) == self.shape and bool(np.all((x >= self.low) & (x <= self.high)))

    def sample(self) -> Any:
        if _core.dtype(self.low) not in _REALS:
            return self.np_random.integers(self.low, self.high, dtype=self.dtype, endpoint=True)
        return np._each(self._draw, self.low, self.high).astype(self.dtype)

    def _draw(self, low: Any, high: Any) -> Any:
        has_low, has_high = _core.nominal(low) > -np.inf, _core.nominal(high) < np.inf
        if has_low and has_high:
            return self.np_random.uniform(low, high)
        if has_low or has_high:
            return (
                low + self.np_random.exponential()
                if has_low
                else high - self.np_random.exponential()
            )
        return self.np_random.normal()


class Discrete(Space):
    shape = ()

    def __init__(self, n: Any, seed: Any = None, start: Any = 0) -> None:
        self.n, self.start = np.int64(n), np.int64(start)
        self.seed(seed)

    def contains(self, x: Any) -> Any:
        is_whole = np.shape(x) == () and _core.dtype(x) not in _REALS
        return is_whole and bool(self.start <= x < self.start + self.n)

    def sample(self) -> Any:
        return self.start + self.np_random.integers(self.n)


class MultiDiscrete(Space):
    def __init__(self, nvec: Any, dtype: Any = None, seed: Any = None, start: Any = 0) -> None:
        self.nvec = np.array(nvec, np.int64)
        self.shape = self.nvec.shape
        self.start = np.full(self.shape, 0 if start is None else start, np.int64)
        self.seed(seed)

    def contains(self, x: Any) -> Any:
        if np.shape(x) != self.shape or not _can_cast(np.array(x), self.dtype):
            return False
        return bool(np.all((x >= self.start) & (x < self.start + self.nvec)))

    def sample(self) -> Any:
        return self.start + self.np_random.integers(self.nvec)


class MultiBinary(MultiDiscrete):
    def __init__(self, n: Any, seed: Any = None) -> None:
        super().__init__(np.full(n, 2), seed=seed)
        self.n, self.dtype = n, np.dtype(np.int8)

    def contains(self, x: Any) -> Any:
        given = np.array(x)
        return given.shape == self.shape and bool(np.all((given == 0) | (given == 1)))


class Tuple(Space):
    def __init__(self, spaces: Any, seed: Any = None) -> None:
        self.spaces = tuple(spaces)

    def __iter__(self) -> Any:
        return self.spaces

    def __getitem__(self, key: Any) -> Any:
        return self.spaces[key]

    def contains(self, x: Any) -> Any:
        return all([space.contains(part) for space, part in zip(self.spaces, x)])

    def sample(self) -> Any:
        return tuple([space.sample() for space in self.spaces])


class Dict(Space):
    def __init__(self, spaces: Any = None, seed: Any = None, **named: Any) -> None:
        if isinstance(spaces, dict) and not isinstance(spaces, OrderedDict):
            # Gymnasium sorts the keys of a plain dictionary, unless they cannot be compared.
            keys = list(spaces)
            if len({isinstance(key, str) for key in keys}) == 1:
                spaces = {key: spaces[key] for key in sorted(keys)}
        self.spaces = dict(spaces or (), **named)

    def __iter__(self) -> Any:
        return tuple(self.spaces)

    def __len__(self) -> Any:
        return len(self.spaces)

    def __setitem__(self, key: Any, space: Any) -> None:
        self.spaces[key] = space

    def keys(self) -> Any:
        return self.spaces.keys()

    def values(self) -> Any:
        return self.spaces.values()

    def items(self) -> Any:
        return self.spaces.items()

    def __getitem__(self, key: Any) -> Any:
        return self.spaces[key]

    def contains(self, x: Any) -> Any:
        return len(x) == len(self) and all(
            [key in x and space.contains(x[key]) for key, space in self.spaces.items()]
        )

    def sample(self) -> Any:
        return {key: space.sample() for key, space in self.spaces.items()}
