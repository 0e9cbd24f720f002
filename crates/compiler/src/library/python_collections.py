"""Python's collections module."""

import _core
from _core import Any


class OrderedDict(dict):  # type: ignore[type-arg]
    def __eq__(self, other: Any) -> Any:
        is_same = dict.__eq__(self, other)
        return is_same and (not isinstance(other, OrderedDict) or tuple(self) == tuple(other))


class deque(list):  # type: ignore[type-arg]
    _is_no = list

    def __new__(cls, iterable: Any = (), maxlen: Any = None) -> Any:
        made = _core.new_list(cls, maxlen)
        _core.refill(made, tuple(iterable))
        return made

    def _holding(self, items: Any) -> Any:
        return deque(items, self.maxlen)

    @property
    def maxlen(self) -> Any:
        return _core.limit(self)

    def popleft(self) -> Any:
        return self.pop(0)

    def insert(self, index: Any, item: Any, /) -> None:
        if len(self) == self.maxlen:
            raise IndexError("the deque is already at its maximum size")
        list.insert(self, index, item)

    def appendleft(self, item: Any, /) -> None:
        if len(self) == self.maxlen:
            self.pop()
        list.insert(self, 0, item)

    def rotate(self, n: Any = 1, /) -> None:
        own = _core.items(self)
        if own:
            _core.refill(self, own[-n % len(own) :] + own[: -n % len(own)])


def defaultdict(factory: Any = None, pairs: Any = (), /, **named: Any) -> Any:
    class defaultdict(dict):  # type: ignore[type-arg]
        def __missing__(self, key: Any) -> Any:
            if factory is None:
                return _core.lacks_key(key)
            self[key] = factory()
            return self[key]

    return defaultdict(pairs, **named)


def _by_name(names: Any, args: Any, kwargs: Any) -> Any:
    if len(args) > len(names) or any([name not in names[len(args) :] for name in kwargs]):
        raise TypeError("the arguments do not fit the fields")
    return {**dict(zip(names, args)), **kwargs}


class _Record:
    _fields: Any = ()
    _field_defaults: Any = None
    _passes_for = tuple

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        given = {**(self._field_defaults or {}), **_by_name(self._fields, args, kwargs)}
        for name in self._fields:
            if name not in given:
                raise TypeError("a field is given no value")
            setattr(self, name, given[name])

    def __iter__(self) -> Any:
        return tuple([getattr(self, name) for name in self._fields])

    __key__ = __iter__

    def __len__(self) -> Any:
        return len(self._fields)

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, tuple) and tuple(self) == tuple(other)

    def _asdict(self) -> Any:
        return dict(zip(self._fields, self))

    def _replace(self, /, **changes: Any) -> Any:
        return type(self)(**{**self._asdict(), **changes})


def namedtuple(typename: Any, field_names: Any) -> Any:
    if isinstance(field_names, str):
        field_names = " ".join(field_names.split(",")).split()

    class namedtuple(_Record):
        _fields = tuple(field_names)

    return namedtuple


class Queue:
    """With one thread, a call that would wait would wait for ever."""

    def __init__(self, maxsize: Any = 0) -> None:
        self.maxsize, self.queue = maxsize, deque()

    def qsize(self) -> Any:
        return len(self.queue)

    def empty(self) -> Any:
        return len(self.queue) == 0

    def full(self) -> Any:
        return 0 < self.maxsize <= len(self.queue)

    def put(self, item: Any) -> None:
        if self.full():
            raise RuntimeError("put would wait for ever on a full queue")
        self.queue.append(item)

    def get(self) -> Any:
        return self.queue.popleft()
