"""Ways to make a class: dataclasses, enum, abc, typing and types."""

import collections
import copy

import _core
from _core import Any

_MISSING = object()
_ENUM_HOOKS = ("__new__", "__init__", "_missing_", "_generate_next_value_")
TYPE_CHECKING = False


def _unchanged(value: Any) -> Any:
    return value


abstractmethod = override = final = unique = _unchanged


def cast(kind: Any, value: Any) -> Any:
    return value


class ABC:
    @classmethod
    def __class_getitem__(cls, item: Any) -> Any:
        return cls


class Generic(ABC):
    __class_getitem__ = ABC.__class_getitem__


class SimpleNamespace:
    def __init__(self, **attributes: Any) -> None:
        vars(self).update(attributes)


class field:
    def __init__(
        self,
        *,
        default: Any = _MISSING,
        default_factory: Any = None,
        init: Any = True,
        repr: Any = True,
        metadata: Any = None,
    ) -> None:
        self._default, self._factory, self._is_given = default, default_factory, init


def _fields_of(cls: Any) -> Any:
    found = {}
    for owner in _core.mro(cls)[::-1]:
        for name in vars(owner).get("__annotations__", ()):
            own = getattr(cls, name, field())
            is_field = not _core.is_poison(own) and isinstance(own, field)
            found[name] = own if is_field else field(default=own)
    return found


def dataclass(cls: Any = None, /, **options: Any) -> Any:
    if cls is None:
        return lambda cls: dataclass(cls, **options)
    fields = _fields_of(cls)
    names = tuple([name for name in fields if fields[name]._is_given])

    def __init__(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        if args and hasattr(self, "_has_keyword_fields"):
            return _core.refuse("A dataclass with kw_only takes all its arguments by name.")
        given = collections._by_name(names, args, kwargs)  # type: ignore[attr-defined]
        for name, own in fields.items():
            value = (
                given.get(name, own._default)
                if name in given or not own._factory
                else own._factory()
            )
            if not _core.is_object(value, _MISSING):
                setattr(self, name, value)
            elif own._is_given:
                raise TypeError("a field is given no value")
        if hasattr(self, "__post_init__"):
            self.__post_init__()
        return None

    def __eq__(self: Any, other: Any) -> Any:
        return type(self) is type(other) and _values(self, fields) == _values(other, fields)

    for name, method in (("init", __init__), ("eq", __eq__)):
        if options.get(name, True) and f"__{name}__" not in vars(cls):
            setattr(cls, f"__{name}__", method)
    if options.get("kw_only"):
        cls._has_keyword_fields = True
    cls._field_names, cls._given_names = tuple(fields), names
    return cls


def _values(own: Any, names: Any) -> Any:
    return {name: getattr(own, name) for name in names}


def _plain(value: Any) -> Any:
    if _core.is_poison(value):
        return value
    if hasattr(value, "_field_names"):
        return asdict(value)
    if hasattr(value, "_fields"):
        return type(value)(*[_plain(item) for item in value])
    if isinstance(value, (list, tuple)):
        return type(value)([_plain(item) for item in value])
    if isinstance(value, dict):
        return type(value)([(key, _plain(item)) for key, item in value.items()])
    return copy.deepcopy(value)


def asdict(obj: Any) -> Any:
    if _core.is_poison(obj):
        return obj
    return {name: _plain(getattr(obj, name)) for name in obj._field_names}


def fields(class_or_instance: Any) -> Any:
    return tuple([SimpleNamespace(name=name) for name in class_or_instance._field_names])


def replace(obj: Any, /, **changes: Any) -> Any:
    return type(obj)(**{**_values(obj, obj._given_names), **changes})


class NamedTuple(collections._Record):  # type: ignore[name-defined]
    def __init_subclass__(cls) -> None:
        cls._fields = tuple(cls.__annotations__)
        cls._field_defaults = {name: vars(cls)[name] for name in cls._fields if name in vars(cls)}


class auto:
    pass


class Enum:
    _members: Any = ()

    def __init_subclass__(cls) -> Any:  # type: ignore[misc]
        if any([name in vars(cls) for name in _ENUM_HOOKS]):
            return _core.refuse(
                "An enumeration that says how its members are made is not supported."
            )
        members: Any = []
        for name, value in vars(cls).items():
            if name.startswith("_") or callable(value) or hasattr(value, "__get__"):
                continue
            if isinstance(value, auto):
                value = max([member.value for member in members]) + 1 if members else 1
            same = [member for member in members if member.value == value]
            if not same:
                members.append(_core.new_object(cls))
                members[-1].name, members[-1].value = name, value
            setattr(cls, name, (same or members)[-1])
        cls._members = tuple(members)
        return None

    def __new__(cls, value: Any) -> Any:
        for member in cls._members:
            if member is value or member.value == value:
                return member
        raise ValueError("no member of the enumeration has this value")

    @classmethod
    def __members_in_order__(cls) -> Any:
        return cls._members

    @classmethod
    def __class_getitem__(cls, name: Any) -> Any:
        return getattr(cls, name)


class IntEnum(Enum):
    value: Any
    _passes_for, _lacks = int, ("real", "imag", "conjugate", "__float__", "__int__")

    def __index__(self) -> Any:
        return self.value

    __key__ = __index__

    def __bool__(self) -> Any:
        return self.value != 0

    def __eq__(self, other: Any) -> Any:
        return self.value == other

    def __lt__(self, other: Any) -> Any:
        return self.value < other

    def __le__(self, other: Any) -> Any:
        return self.value <= other

    def __gt__(self, other: Any) -> Any:
        return self.value > other

    def __ge__(self, other: Any) -> Any:
        return self.value >= other

    def __add__(self, other: Any) -> Any:
        return self.value + other

    def __sub__(self, other: Any) -> Any:
        return self.value - other

    def __rsub__(self, other: Any) -> Any:
        return other - self.value

    def __mul__(self, other: Any) -> Any:
        return self.value * other

    __radd__, __rmul__ = __add__, __mul__
