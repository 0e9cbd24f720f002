"""Parts of copy, functools and itertools, and numba's decorators, which change no result."""

import _core
from _core import Any

_HOOKS = ("__deepcopy__", "__reduce__", "__getstate__", "__setstate__")


def _copied(value: Any, inner: Any) -> Any:
    if _core.is_instance(value, tuple):
        return tuple([inner(item) for item in value])
    if any([hasattr(value, name) for name in _HOOKS]):
        return _core.refuse("A class that says how it is copied is not supported.")
    if _core.is_instance(value, list) or isinstance(value, (set, frozenset)):
        made: Any = value.copy()
        _core.refill(made, [inner(item) for item in _core.items(value)])
    elif isinstance(value, dict):
        made = value.copy()
        made.update({key: inner(value[key]) for key in value})
    elif type(value).__name__ == "ndarray":
        made = _core.boxed(_core.cast(None, value, value))
    elif (
        hasattr(value, "__dict__")
        and not isinstance(value, type)
        and not hasattr(value, "_members")
    ):
        made = _core.new_object(type(value))
        vars(made).update(_copied(vars(value), inner))
    else:
        made = value
    return made


def copy(x: Any) -> Any:
    if not _core.is_poison(x) and not isinstance(x, type) and hasattr(x, "__copy__"):
        return x.__copy__()
    return _copied(x, lambda item: item)


def deepcopy(x: Any) -> Any:
    """What is held twice is copied once."""
    done: Any = []

    def inner(item: Any) -> Any:
        if _core.is_poison(item) or isinstance(item, (int, float, str)):
            return item
        if isinstance(item, tuple):
            return _copied(item, inner)
        for original, made in done:
            if _core.is_object(original, item):
                return made
        # MuJoCo's model and data refer to themselves, and even their plain copy is a deep one.
        is_struct = "_Struct" in [it.__name__ for it in _core.mro(type(item))]
        made = item.__copy__() if is_struct else _copied(item, inner)
        done.append((item, made))
        return made

    return inner(x)


def partial(function: Any, /, *first: Any, **named: Any) -> Any:
    return lambda *args, **kwargs: function(*first, *args, **{**named, **kwargs})


def reduce(function: Any, items: Any, start: Any = ..., /) -> Any:
    own = tuple(items) if _core.is_object(start, ...) else (start, *items)
    if not own:
        raise TypeError("reduce is given nothing")
    result, *rest = own
    for item in rest:
        result = function(result, item)
    return result


def wraps(original: Any) -> Any:
    return lambda function: function


def njit(function: Any = None, **options: Any) -> Any:
    return function if callable(function) else lambda function: function


jit = njit


def _require_natural(*counts: Any) -> None:
    if any([count is not None and count < 0 for count in counts]):
        raise ValueError("a count cannot be negative")


def product(*sources: Any, repeat: Any = 1) -> Any:
    _require_natural(repeat)
    tuples: Any = [()]
    for source in sources * repeat:
        tuples = [(*first, item) for first in tuples for item in source]
    return iter(tuples)


def chain(*sources: Any) -> Any:
    return (item for source in sources for item in source)


def combinations(iterable: Any, r: Any) -> Any:
    _require_natural(r)
    own = tuple(iterable)
    if r == 0:
        return iter([()])
    return iter(
        [
            (item, *rest)
            for at, item in enumerate(own)
            for rest in combinations(own[at + 1 :], r - 1)
        ]
    )


def permutations(iterable: Any, r: Any = None) -> Any:
    own = tuple(iterable)
    places = product(range(len(own)), repeat=len(own) if r is None else r)
    return iter([tuple([own[at] for at in it]) for it in places if len(set(it)) == len(it)])


class cycle:
    def __init__(self, items: Any, /) -> None:
        self._items, self._place = tuple(items), 0

    def _endless(self) -> Any:
        place, self._place = self._place, (self._place + 1) % len(self._items)
        return self._items[place]


def pairwise(items: Any, /) -> Any:
    own = tuple(items)
    return zip(own, own[1:])  # noqa: RUF007


def islice(items: Any, /, *bounds: Any) -> Any:
    _require_natural(*bounds)
    return (item for item in tuple(items)[slice(*bounds)])
