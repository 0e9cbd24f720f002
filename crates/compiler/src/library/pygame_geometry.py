"""pygame's rectangles and vectors, as pygame 2 computes with them. The rest of it only draws."""

import math

import _core
from _core import Any


def _half(size: Any) -> Any:
    return int(size / 2)


def _rounded(value: Any) -> Any:
    """An attribute that is set rounds away from zero, though all else cuts the fraction off."""
    return int(value + 0.5 - (value < 0))


def _flattened(given: Any) -> Any:
    if _core.is_poison(given) or not hasattr(given, "__len__"):
        return (
            tuple(given.rect) if not _core.is_poison(given) and hasattr(given, "rect") else (given,)
        )
    return tuple([it for part in given for it in _flattened(part)])


def _numbers(given: Any, count: Any) -> Any:
    """Takes numbers, pairs of them, or a whole rectangle. Poison may stand for several numbers."""
    found = _flattened(given)
    if _core.is_poison(found):
        return (found,) * count
    unknown = [it for it in found if _core.is_poison(it)]
    return (unknown[0],) * count if unknown else found


def _edge(corner: Any, size: Any, share: Any) -> Any:
    """A property that lies so far along one side, and moves the rectangle when it is set."""

    def offset(self: Any) -> Any:
        own = getattr(self, size) if share else 0
        return _half(own) if share == 0.5 else own

    return property(
        lambda self: getattr(self, corner) + offset(self),
        lambda self, value: setattr(self, corner, _rounded(value) - offset(self)),
    )


def _pair(first: Any, second: Any) -> Any:
    def put(self: Any, value: Any) -> None:
        setattr(self, first, value[0])
        setattr(self, second, value[1])

    return property(lambda self: (getattr(self, first), getattr(self, second)), put)


class Rect:
    _x: Any
    _y: Any
    _w: Any
    _h: Any

    def __init__(self, *given: Any) -> None:
        self.update(*given)

    def update(self, *given: Any) -> None:
        self._x, self._y, self._w, self._h = [int(it) for it in _numbers(given, 4)]

    x = left = _edge("_x", "_w", 0)
    y = top = _edge("_y", "_h", 0)
    w = width = _edge("_w", "_w", 0)
    h = height = _edge("_h", "_h", 0)
    centerx, right = _edge("_x", "_w", 0.5), _edge("_x", "_w", 1)
    centery, bottom = _edge("_y", "_h", 0.5), _edge("_y", "_h", 1)
    topleft, midtop, topright = [_pair(it, "top") for it in ("left", "centerx", "right")]
    midleft, center, midright = [_pair(it, "centery") for it in ("left", "centerx", "right")]
    bottomleft, midbottom, bottomright = [
        _pair(it, "bottom") for it in ("left", "centerx", "right")
    ]
    size = _pair("w", "h")

    def __iter__(self) -> Any:
        return self._x, self._y, self._w, self._h

    def __len__(self) -> Any:
        return 4

    def __bool__(self) -> Any:
        return self._w != 0 and self._h != 0

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        setattr(self, ("x", "y", "w", "h")[index], int(value))

    def __eq__(self, other: Any) -> Any:
        return hasattr(other, "__len__") and tuple(self) == _numbers(other, 4)

    def copy(self) -> Any:
        return Rect(self)

    def move(self, *by: Any) -> Any:
        right, down = _numbers(by, 2)
        return Rect(self._x + int(right), self._y + int(down), self._w, self._h)

    def inflate(self, *by: Any) -> Any:
        wider, taller = [int(it) for it in _numbers(by, 2)]
        x, y = self._x - _half(wider), self._y - _half(taller)
        return Rect(x, y, self._w + wider, self._h + taller)

    def clamp(self, *given: Any) -> Any:
        def within(start: Any, size: Any, low: Any, room: Any) -> Any:
            if size >= room:
                return low + _half(room) - _half(size)
            return min(max(start, low), low + room - size)

        x, y, w, h = Rect(*given)
        return Rect(within(self._x, self._w, x, w), within(self._y, self._h, y, h), self.size)

    def move_ip(self, *by: Any) -> None:
        self.update(self.move(*by))

    def inflate_ip(self, *by: Any) -> None:
        self.update(self.inflate(*by))

    def clamp_ip(self, *given: Any) -> None:
        self.update(self.clamp(*given))

    def collidepoint(self, *point: Any) -> Any:
        x, y = [int(it) for it in _numbers(point, 2)]
        return self._x <= x < self.right and self._y <= y < self.bottom

    def colliderect(self, *given: Any) -> Any:
        def overlap(first: Any, size: Any, other: Any, its_size: Any) -> Any:
            low, high = first + min(size, 0), first + max(size, 0)
            is_met = low < other + max(its_size, 0) and high > other + min(its_size, 0)
            return is_met and size != 0 and its_size != 0

        x, y, w, h = Rect(*given)
        return overlap(self._x, self._w, x, w) and overlap(self._y, self._h, y, h)

    def collidelistall(self, others: Any) -> Any:
        return [at for at, other in enumerate(others) if self.colliderect(other)]

    def collidelist(self, others: Any) -> Any:
        for at, other in enumerate(others):
            if self.colliderect(other):
                return at
        return -1

    def contains(self, *given: Any) -> Any:
        x, y, w, h = Rect(*given)
        is_across = self._x <= x < self.right and x + w <= self.right
        return is_across and self._y <= y < self.bottom and y + h <= self.bottom


def _in_place(name: Any) -> Any:
    def change(self: Any, other: Any) -> Any:
        self.update(getattr(self, name)(other))
        return self

    return change


class Vector2:
    x: Any
    y: Any
    xy = property(lambda self: Vector2(self), lambda self, it: self.update(it))
    yx = property(lambda self: Vector2(self.y, self.x), lambda self, it: self.update(it[1], it[0]))
    _goes_first = True

    def __init__(self, *given: Any) -> None:
        self.update(*given)

    def update(self, *given: Any) -> None:
        numbers = _numbers(given, 2) or (0,)
        self.x, self.y = [float(it) for it in (numbers * 2 if len(numbers) == 1 else numbers)]

    def __iter__(self) -> Any:
        return self.x, self.y

    def __len__(self) -> Any:
        return 2

    def __bool__(self) -> Any:
        return self.x != 0 or self.y != 0

    def __getitem__(self, index: Any) -> Any:
        return [self.x, self.y][index]

    def __setitem__(self, index: Any, value: Any) -> None:
        setattr(self, ("x", "y")[index], float(value))

    def __eq__(self, other: Any) -> Any:
        if not hasattr(other, "__len__") or len(other) != 2:
            return False
        return abs(self.x - other[0]) < 1e-6 and abs(self.y - other[1]) < 1e-6

    def __add__(self, other: Any) -> Any:
        return Vector2(self.x + float(other[0]), self.y + float(other[1]))

    def __sub__(self, other: Any) -> Any:
        return Vector2(self.x - float(other[0]), self.y - float(other[1]))

    def __mul__(self, other: Any) -> Any:
        if hasattr(other, "__len__"):
            return self.dot(other)
        return Vector2(self.x * float(other), self.y * float(other))

    def __truediv__(self, other: Any) -> Any:
        return self * (1.0 / float(other))

    def __neg__(self) -> Any:
        return Vector2(-self.x, -self.y)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__
    __iadd__, __isub__ = _in_place("__add__"), _in_place("__sub__")
    __imul__, __itruediv__ = _in_place("__mul__"), _in_place("__truediv__")

    def copy(self) -> Any:
        return Vector2(self)

    def dot(self, other: Any) -> Any:
        return self.x * float(other[0]) + self.y * float(other[1])

    def length_squared(self) -> Any:
        return self.dot(self)

    def length(self) -> Any:
        return math.sqrt(self.dot(self))

    magnitude = length

    def distance_to(self, other: Any) -> Any:
        return (self - other).length()

    def normalize(self) -> Any:
        length = self.length()
        length = _core.unless(
            length, length == 0, "ValueError", "a vector of length 0 has no direction"
        )
        return Vector2(self.x / length, self.y / length)
