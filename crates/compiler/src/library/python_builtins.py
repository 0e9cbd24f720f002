"""Python's built-in types and functions. Indexing, `len` and `in` are the tracer's own."""

import _core
from _core import Any


class object:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass


def _blank(cls: Any) -> Any:
    return _core.new_object(cls)


class type:
    def __new__(cls, value: Any) -> Any:
        return _core.type(value)


class NoneType:
    pass


class function:
    pass


NotImplemented = object()
_MISSING = object()
_REALS = ("float32", "float64")


class BaseException:
    pass


class Exception(BaseException):
    pass


class ArithmeticError(Exception):
    pass


class ZeroDivisionError(ArithmeticError):
    pass


class OverflowError(ArithmeticError):
    pass


class LookupError(Exception):
    pass


class IndexError(LookupError):
    pass


class KeyError(LookupError):
    pass


class RuntimeError(Exception):
    pass


class NotImplementedError(RuntimeError):
    pass


class NameError(Exception):
    pass


class UnboundLocalError(NameError):
    pass


class AssertionError(Exception):
    pass


class AttributeError(Exception):
    pass


class OSError(Exception):
    pass


class FileNotFoundError(OSError):
    pass


class ImportError(Exception):
    pass


class StopIteration(Exception):
    pass


class TypeError(Exception):
    pass


class ValueError(Exception):
    pass


class _LinAlgError(ValueError):
    pass


class property:
    def __init__(self, fget: Any = None, fset: Any = None) -> None:
        self.fget, self.fset = fget, fset

    def __get__(self, instance: Any, owner: Any) -> Any:
        return self if instance is None else self.fget(instance)

    def __set__(self, instance: Any, value: Any) -> None:
        self.fset(instance, value)

    def setter(self, fset: Any) -> Any:
        return property(self.fget, fset)


class staticmethod:
    def __init__(self, wrapped: Any) -> None:
        self._wrapped = wrapped

    def __get__(self, instance: Any, owner: Any) -> Any:
        return self._wrapped


class classmethod(staticmethod):
    def __get__(self, instance: Any, owner: Any) -> Any:
        return _core.method(self._wrapped, owner)


class _Number:
    # `hasattr` knows of these attributes, which the real type has and the library lacks.
    _lacks: Any = ("real", "imag", "conjugate", "__float__", "__int__", "__add__", "__mul__")

    def __getattr__(self, name: Any) -> Any:
        # What is NumPy's on some path has NumPy's methods.
        if name == "item" or _core.is_unsure(self):
            return _core.attribute(_core.array(self), name, _core.missing())
        return _core.missing()

    def _indexed(self, index: Any) -> Any:
        raise TypeError("a number has no items")

    def is_integer(self: Any) -> Any:
        return self % 1 == 0


class int(_Number):
    def __new__(cls, value: Any = 0, /) -> Any:
        if _core.is_instance(value, str):
            return _core.text(value, "int")
        return _core.python(value, "int64")


class bool(int):
    def __new__(cls, value: Any = False, /) -> Any:
        return not not value  # noqa: SIM208


class float(_Number):
    def __new__(cls, value: Any = 0.0, /) -> Any:
        if _core.is_instance(value, str):
            return _core.text(value, "float")
        return _core.python(value, "float64")


class slice:
    def __new__(cls, *bounds: Any) -> Any:
        if len(bounds) not in (1, 2, 3):
            raise TypeError("slice takes one to three bounds")
        return _core.slice(None, bounds[0]) if len(bounds) == 1 else _core.slice(*bounds)


class str:
    _lacks = ("count", "encode", "find", "index", "isdigit", "__contains__")

    def __new__(cls, object: Any = "") -> Any:
        is_path = not _core.is_poison(object) and hasattr(object, "__fspath__")
        return object.__fspath__() if is_path else _core.spelled(object)

    def __getitem__(self, index: Any) -> Any:
        return "".join(_core.items(self)[index])

    def __mul__(self, times: Any) -> Any:
        return "".join([self] * times)

    __rmul__ = __mul__

    def __mod__(self, values: Any) -> Any:
        given, (first, *others) = _one_or_several(values), self.split("%")
        if len(given) != len(others) or not all([it[:1] in ("s", "d") for it in others]):
            return _core.text(self, "format")
        return first + "".join([str(value) + after[1:] for value, after in zip(given, others)])

    def format(self, /, *given: Any, **named: Any) -> Any:
        first, *others = pieces = self.split("{}")
        if len(given) < len(others) or any(["{" in it or "}" in it for it in pieces]):
            return _core.text(self, "format")
        return first + "".join([str(value) + after for value, after in zip(given, others)])

    def join(self, parts: Any, /) -> Any:
        text: Any = ""
        gap: Any = ""
        for part in parts:
            text, gap = text + gap + part, self
        return text

    def lower(self) -> Any:
        return _core.text(self, "lower")

    def upper(self) -> Any:
        return _core.text(self, "upper")

    def replace(self, old: Any, new: Any, /) -> Any:
        return _core.text(self, "replace", (old, new))

    def strip(self) -> Any:
        return _core.text(self, "strip")

    def split(self, sep: Any = None) -> Any:
        return _core.text(self, "split", sep)

    def startswith(self: Any, prefix: Any, /) -> Any:
        beginnings = [self[:end] for end in range(len(self) + 1)]
        return any([part in beginnings for part in _one_or_several(prefix)])

    def endswith(self: Any, suffix: Any, /) -> Any:
        endings = [self[start:] for start in range(len(self) + 1)]
        return any([part in endings for part in _one_or_several(suffix)])


def _one_or_several(given: Any) -> Any:
    return given if _core.is_instance(given, tuple) else (given,)


def _in_order(items: Any) -> Any:
    if _core.is_instance(items, _Set):
        items._going_through()
    return _core.items(items)


def _one_by_one(items: Any) -> Any:
    """For what gives each item a place, so that their order shows."""
    is_set = not _core.is_poison(items) and _core.is_instance(items, _Set)
    if is_set and _core.capacity(items) > 1 and not items._is_in_order() and _core.is_strict_here():
        return _core.refuse("Python's order of a set is not known here. Use sorted(…) of it.")
    return _in_order(items)


class _Sequence:
    _lacks = ("__contains__", "__reversed__")

    def _holding(self, items: Any) -> Any:
        return type(self)(items)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self._holding(_core.joined(self, other))

    def __mul__(self, times: Any) -> Any:
        return self._holding([item for _ in range(times) for item in _core.items(self)])

    __rmul__ = __mul__

    def __eq__(self: Any, other: Any) -> Any:
        if type(self) is not type(other):
            return NotImplemented
        return len(self) == len(other) and all([_core.equal(a, b) for a, b in zip(self, other)])

    def _ordered(self: Any, other: Any, holds: Any) -> Any:
        if not isinstance(other, type(self)):
            return NotImplemented
        for a, b in zip(self, other):
            if not _core.equal(a, b):
                return holds(a, b)
        return holds(len(self), len(other))

    def __lt__(self, other: Any) -> Any:
        return self._ordered(other, lambda a, b: a < b)

    def __le__(self, other: Any) -> Any:
        return self._ordered(other, lambda a, b: a <= b)

    def count(self: Any, wanted: Any, /) -> Any:
        return sum([_core.equal(item, wanted) for item in self])

    def index(self: Any, wanted: Any, /) -> Any:
        place = 0
        for item in _core.items(self):
            if _core.equal(item, wanted):
                return place
            place += 1
        raise ValueError("the item is not in the list")


class tuple(_Sequence):
    def __new__(cls, items: Any = (), /) -> Any:
        return _in_order(items)


class range:
    def __new__(cls, *bounds: Any) -> Any:
        return _core.range(bounds)


def _filled(container: Any, items: Any) -> Any:
    outcome = _core.refill(container, items)
    return container if outcome is None else outcome


class list(_Sequence):
    def __new__(cls, items: Any = (), /) -> Any:
        return _filled(_core.new_list(cls), _in_order(items))

    def __iadd__(self, items: Any) -> Any:
        if _core.is_numpy(items):
            return items + self
        return _filled(self, _core.joined(self, _in_order(items)))

    def __imul__(self, times: Any) -> Any:
        return _filled(self, self * times)

    def __setitem__(self, index: Any, items: Any) -> Any:
        start, stop, step = _core.bounds(index)
        if step is not None:
            return _core.refuse("A slice with a step cannot be assigned to in a list.")
        own = _core.items(self)
        before = own[: start or 0] if start else ()
        after = () if stop is None else own[stop:][max(0, len(before) - len(own[:stop])) :]
        return _filled(self, before + tuple(items) + after)

    def __delitem__(self: Any, index: Any) -> Any:
        return self.__setitem__(index, ()) if isinstance(index, slice) else self.pop(index)

    def append(self, item: Any, /) -> None:
        _core.append(self, item)

    def extend(self, items: Any, /) -> None:
        _core.refill(self, _core.joined(self, _in_order(items)))

    def clear(self) -> None:
        _core.refill(self, ())

    def copy(self) -> Any:
        return _filled(_core.new_list(type(self), _core.limit(self)), self)

    def insert(self, index: Any, item: Any, /) -> None:
        own = _core.items(self)
        _core.refill(self, _core.joined((*own[:index], item) if index else (item,), own[index:]))

    def pop(self, index: Any = -1, /) -> Any:
        own = _core.items(self)
        if len(own) == 0:
            raise IndexError("pop from an empty list")
        if _core.is_known(index) and index in (0, -1):
            rest = own[:-1] if index else own[1:]
        else:
            place = index + len(own) * (index < 0)
            if not 0 <= place < len(own):
                raise IndexError("pop index out of range")
            rest = [item for at, item in enumerate(own) if at != place]
        _core.refill(self, rest)
        return own[index]

    def remove(self, item: Any, /) -> None:
        self.pop(self.index(item))

    def reverse(self) -> None:
        _core.refill(self, _core.items(self)[::-1])

    def sort(self, *, key: Any = None, reverse: Any = False) -> None:
        _core.refill(self, sorted(self, key=key, reverse=reverse))


class generator(list):
    _is_iterator = _is_opaque_to_numpy = True
    _is_no = list


class _Settled(generator):
    """An iterator whose items need no working out."""

    _is_settled = True


class _Set:
    _is_opaque_to_numpy = True
    _lacks = ("isdisjoint", "issuperset", "symmetric_difference", "__contains__")

    def __new__(cls, items: Any = (), /) -> Any:
        made = _core.new_list(cls)
        made._take(items)
        return _filled(made, made._by_hash() or _core.items(made)) if _core.is_double() else made

    def _by_hash(self: Any) -> Any:
        """Python's order, if it follows from the members: small integers are their own places."""
        size = len(self)
        if not _core.is_known(size):
            return None
        for item in _core.items(self):
            if not _core.is_known(item) or type(item) is not int:
                return None
        order = tuple([at for at in range(max(8, size + 1)) if at in self])
        return order if _core.is_known(len(order)) and len(order) == size else None

    def _take(self: Any, items: Any) -> None:
        for item in _core.items(items):
            if item not in self:
                _core.append(self, item)

    def _holding(self, items: Any) -> Any:
        return _filled(_core.new_list(type(self)), items)

    def _is_in_order(self) -> Any:
        return self._by_hash() == _core.items(self)

    def _going_through(self) -> None:
        if not self._is_in_order():
            _core.warn("A set is gone through in the order it was filled, which is not Python's.")

    def union(self, *others: Any) -> Any:
        items = _core.items(self)
        for other in others:
            items = _core.joined(items, other)
        return type(self)(items)

    def _those(self, others: Any, are_kept: Any) -> Any:
        kept = _core.items(self)
        for other in [_core.items(it) for it in others]:
            kept = [item for item in kept if (item in other if are_kept else item not in other)]
        return self._holding(kept)

    def intersection(self, *others: Any) -> Any:
        return self._those(others, True)

    def difference(self, *others: Any) -> Any:
        return self._those(others, False)

    def issubset(self, other: Any, /) -> Any:
        others = _core.items(other)
        return all([item in others for item in _core.items(self)])

    def _operator(method: Any) -> Any:
        return lambda self, other: method(self, other) if _is_set(other) else NotImplemented

    __or__, __and__ = _operator(union), _operator(intersection)
    __sub__, __le__ = _operator(difference), _operator(issubset)

    def __eq__(self: Any, other: Any) -> Any:
        return _is_set(other) and len(self) == len(other) and self.issubset(other)

    def copy(self) -> Any:
        return self._holding(self)


def _is_set(value: Any) -> Any:
    return isinstance(value, (_Set, _Keys))


class frozenset(_Set):
    pass


class set(_Set):
    union, intersection, difference = _Set.union, _Set.intersection, _Set.difference
    issubset, copy = _Set.issubset, _Set.copy

    def __ior__(self, other: Any) -> Any:
        return _filled(self, self | other)

    def __iand__(self, other: Any) -> Any:
        return _filled(self, self & other)

    def __isub__(self, other: Any) -> Any:
        return _filled(self, self - other)

    def add(self, item: Any, /) -> None:
        self._take((item,))

    def update(self, *others: Any) -> None:
        for other in others:
            self._take(other)

    def discard(self, item: Any, /) -> None:
        _core.refill(self, self.difference((item,)))

    def remove(self: Any, item: Any, /) -> None:
        if item not in self:
            raise KeyError("the item is not in the set")
        self.discard(item)

    def clear(self) -> None:
        _core.refill(self, ())


class _View:
    """It shows what its dictionary holds when it is read."""

    _is_opaque_to_numpy = True

    def __init__(self, owner: Any, entry: Any) -> None:
        self._owner, self._entry = owner, entry

    def __iter__(self) -> Any:
        return tuple([self._entry(key) for key in self._owner])

    def __len__(self) -> Any:
        return len(self._owner)


class _Keys(_View):
    def __eq__(self, other: Any) -> Any:
        return set(self) == other


class dict:
    _lacks = ("popitem", "__contains__", "__setitem__")

    def __new__(cls, pairs: Any = (), /, **named: Any) -> Any:
        made = _core.new_dict(cls)
        made.update(pairs, **named)
        return made

    def __missing__(self, key: Any) -> Any:
        return _core.lacks_key(key)

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        made = self.copy()
        made.update(other)
        return made

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, dict) or len(self) != len(other):
            return False
        return all([key in other and _core.equal(self[key], other[key]) for key in self])

    @classmethod
    def fromkeys(cls, keys: Any, value: Any = None, /) -> Any:
        return cls([(key, value) for key in keys])  # type: ignore[operator]

    def get(self, key: Any, default: Any = None, /) -> Any:
        return _core.get(self, key, default)

    def keys(self) -> Any:
        return _Keys(self, lambda key: key)

    def values(self: Any) -> Any:
        return _View(self, lambda key: self[key])

    def items(self: Any) -> Any:
        return _Keys(self, lambda key: (key, self[key]))

    def update(self: Any, pairs: Any = (), /, **named: Any) -> None:
        if _core.is_poison(pairs):
            self[pairs] = pairs
            return
        for key, value in pairs.items() if isinstance(pairs, dict) else pairs:
            self[key] = value
        for key in named:
            self[key] = named[key]

    def setdefault(self: Any, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self: Any, key: Any, default: Any = _MISSING, /) -> Any:
        if key not in self:
            if _core.is_object(default, _MISSING):
                return _core.lacks_key(key)
            return default
        value = self[key]
        del self[key]
        return value

    def clear(self: Any) -> None:
        for key in self:
            del self[key]

    def copy(self) -> Any:
        made = _core.new_dict(type(self))
        made.update(self)
        return made


class _Lazy:
    """Reads a list or an array as late as Python does."""

    _is_lazy = _is_iterator = _is_opaque_to_numpy = True

    def _keep(self, sources: Any) -> None:
        kept = ("list", "ndarray")
        self._sources = [it if type(it).__name__ in kept else _one_by_one(it) for it in sources]

    def __bool__(self) -> Any:
        return True

    def __len__(self) -> Any:
        return min([len(source) for source in self._sources], default=0)

    def __iter__(self: Any) -> Any:
        # The longest that it may be, so that the episode may decide its length.
        most = min([_core.capacity(source) for source in self._sources], default=0)
        count = len(self)
        return [self[index] for index in range(most) if index < count]


class enumerate(_Lazy):
    def __init__(self, iterable: Any, start: Any = 0) -> None:
        if not _core.is_unsure(start) and _core.dtype(start) in _REALS:
            raise TypeError("the start of enumerate must be a whole number")
        self._keep([iterable])
        self._start = _core.python(start)

    def __getitem__(self, index: Any) -> Any:
        return index + self._start, self._sources[0][index]


class zip(_Lazy):
    def __init__(self, *sources: Any, strict: Any = False) -> None:
        self._keep(sources)
        if strict and any([len(source) != len(self) for source in self._sources]):
            raise ValueError("the arguments of zip differ in length")

    def __getitem__(self, index: Any) -> Any:
        return tuple([source[index] for source in self._sources])


class reversed(_Lazy):
    def __init__(self, items: Any, /) -> None:
        self._keep([items])

    def __getitem__(self, index: Any) -> Any:
        return self._sources[0][-1 - index]


len = _core.len
super = _core.super
setattr = _core.set_attribute


def print(*args: Any, **kwargs: Any) -> None:
    pass


def isinstance(value: Any, wanted: Any, /) -> Any:
    if _core.is_poison(wanted):
        return wanted(value) if _core.is_poison(value) else False
    if _core.is_unsure(value):
        numbers = [it for it in _one_or_several(wanted) if issubclass(it, _Number)]
        if numbers and not (int in numbers and float in numbers):
            return _core.refuse("This number's type differs from one path or step to another.")
    if _core.is_instance(wanted, tuple):
        told = [own for own in wanted if not _core.is_object(own, range) or tuple not in wanted]
        return any([isinstance(value, own) for own in told])
    if wanted is range and _core.is_instance(value, tuple):
        return _core.refuse("A range is not told from a tuple.")
    return _core.passes_for(value, wanted)


def issubclass(own: Any, wanted: Any, /) -> Any:
    if _core.is_poison(own):
        return False
    return any([other in _core.mro(own) for other in _one_or_several(wanted)])


def _is_lacking(owner: Any, name: Any) -> Any:
    return name in _core.attribute(type(owner), "_lacks", ())


def getattr(owner: Any, name: Any, default: Any = _MISSING, /) -> Any:
    found = _core.attribute(owner, name, default)
    if _core.is_object(found, default) and _is_lacking(owner, name):
        return _core.refuse(f"{name} is not supported.")
    if default is _MISSING and _core.is_object(found, _MISSING):
        raise AttributeError("getattr finds no such attribute")
    return found


def hasattr(owner: Any, name: Any, /) -> Any:
    if name in ("__len__", "__iter__", "__getitem__"):
        if type(owner).__name__ == "ndarray" or isinstance(owner, (_Sequence, dict, str)):
            return True
        if isinstance(owner, _Set):
            return name != "__getitem__"
    found = _core.attribute(owner, name, _MISSING)
    # Of pandas' objects, the library cannot tell what it lacks from what the real ones lack.
    if (
        _core.is_poison(found)
        and not _core.is_poison(owner)
        and hasattr(type(owner), "_relabelled")
    ):
        return found
    return not _core.is_object(found, _MISSING) or _is_lacking(owner, name)


def vars(owner: Any, /) -> Any:
    return owner.__dict__


def callable(value: Any, /) -> Any:
    return isinstance(value, (function, type)) or hasattr(value, "__call__")


def abs(value: Any, /) -> Any:
    if _core.is_numpy(value):
        return _core.apply("abs", value)
    if hasattr(value, "__abs__"):
        return value.__abs__()
    return _core.like(_core.apply("abs", +value), value)


def _rounding_error(a: Any, b: Any) -> Any:
    """What their product loses when it is rounded, by Dekker's splitting."""
    a_high, b_high = [it * 134217729.0 - (it * 134217729.0 - it) for it in (a, b)]
    a_low, b_low = a - a_high, b - b_high
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low


def _scaled_and_rounded(x: Any, digits: Any) -> Any:
    """As NumPy rounds, and Python in single precision."""
    if _core.is_double() and digits < 0:
        return _core.apply("rint", x / 10.0**-digits) * 10.0**-digits
    return _core.apply("rint", x * 10.0**digits) / 10.0**digits


def _rounded_exactly(x: Any, digits: Any) -> Any:
    """0.35 is a little less than a tie, though ten times it is 3.5."""
    scale = 10.0 ** abs(digits)
    scaled = x / scale if digits < 0 else x * scale
    if digits < 0:
        excess = x - scaled * scale - _rounding_error(scaled, scale)
    else:
        excess = _rounding_error(x, scale)
    is_tie = _core.apply("abs", scaled - _core.apply("rint", scaled)) == 0.5
    nudge = 0.25 * ((excess > 0) - (excess < 0))
    whole = _core.apply("rint", _core.apply("where", is_tie, scaled + nudge, scaled))
    rounded = whole * scale if digits < 0 else whole / scale
    return _core.apply("where", _core.apply("abs", scaled) < 2.0**53, rounded, x)


def round(number: Any, ndigits: Any = None) -> Any:
    if type(number).__name__ == "ndarray":
        raise TypeError("round takes no array. Use np.round")
    if ndigits is None:
        return int(_core.apply("rint", number))
    if _core.dtype(ndigits) in _REALS:
        raise TypeError("the digits of round must be a whole number")
    digits, dtype = int(ndigits), _core.dtype(number)
    if _core.is_known(digits) and abs(_core.nominal(digits)) >= 300:
        return _core.refuse("It takes fewer than 300 digits.")
    is_pythons = not _core.is_numpy(number) and not _core.is_unsure(number)
    if is_pythons and (_core.is_double() or _core.is_known(number * digits)):
        rounded = _rounded_exactly(float(number), digits)
    else:
        rounded = _scaled_and_rounded(number, digits)
    if dtype not in _REALS:
        rounded = _core.cast("int64" if dtype == "bool" else dtype, _core.apply("rint", rounded))
    return _core.like(rounded, number)


def pow(base: Any, exp: Any) -> Any:
    return base**exp


def divmod(a: Any, b: Any, /) -> Any:
    return a // b, a % b


def sum(items: Any, /, start: Any = 0) -> Any:
    for item in _core.items(items):
        start = start + item
    return start


def any(items: Any, /) -> Any:
    found = False
    for item in _core.items(items):
        found = found | bool(item)
    return found


def all(items: Any, /) -> Any:
    return not any([not item for item in _core.items(items)])


def _extreme(given: Any, key: Any, default: Any, is_least: Any) -> Any:
    if len(given) != 1 and (not given or default is not _MISSING):
        raise TypeError("min and max take several items, or one iterable and a default")
    items = _core.items(given[0]) if len(given) == 1 else given
    if len(items) == 0:
        if default is _MISSING:
            raise ValueError("min or max is given nothing")
        return default
    best = items[0]
    score = best if key is None else key(best)
    for item in items[1:]:
        own = item if key is None else key(item)
        if key is None and _core.is_instance(own, _Number) and _core.is_instance(best, _Number):
            best = score = _core.extreme(best, own, is_least)
        elif own < score if is_least else own > score:
            best, score = item, own
    return best


def min(*given: Any, key: Any = None, default: Any = _MISSING) -> Any:
    return _extreme(given, key, default, True)


def max(*given: Any, key: Any = None, default: Any = _MISSING) -> Any:
    return _extreme(given, key, default, False)


def _sorted(items: Any, key: Any, precedes: Any) -> Any:
    def by_insertion(fixed: Any) -> Any:
        done: Any = []
        for item in fixed:
            carried, is_placed, merged = (key(item), item), False, []
            new = carried[0]
            for other in done:
                is_placed = is_placed or precedes(new, other[0])
                first, carried = (carried, other) if is_placed else (other, carried)
                merged.append(first)
            done = [*merged, carried]
        return tuple([pair[1] for pair in done])

    return list(_core.for_each_length(_core.items(items), by_insertion))


def _comparable(key: Any) -> Any:
    if _core.is_instance(key, _Number) and _core.dtype(key) in _REALS:
        message = "A NaN has no place in a sorted list. Use np.sort, which puts it last."
        return _core.unless(key, key != key, None, message)  # noqa: PLR0124
    return key


def sorted(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    return _sorted(
        items,
        lambda item: _comparable(item if key is None else key(item)),
        lambda a, b: b < a if reverse else a < b,
    )


def map(function: Any, first: Any, /, *others: Any) -> Any:
    if not others:
        return generator([function(item) for item in first])
    return generator([function(*items) for items in zip(first, *others)])


def filter(function: Any, items: Any, /) -> Any:
    return generator([item for item in items if (function or bool)(item)])


def iter(items: Any, /) -> Any:
    return _core.following(items, _Settled(_one_by_one(items)))


def next(items: Any, default: Any = _MISSING, /) -> Any:
    if not _core.is_poison(items) and hasattr(items, "_endless"):
        return items._endless()
    if not isinstance(items, generator):
        return _core.refuse("This is no iterator that next can take. Put iter() round it.", items)
    if len(items) > 0:
        return items.pop(0)
    if default is _MISSING:
        raise StopIteration
    return default
