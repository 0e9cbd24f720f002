"""NumPy's arrays and scalars, and the functions that make them."""

import builtins
import math

import _core
import _data
import numpy as np
from _core import Any

_ALIASES = {
    "float": "float64",
    "double": "float64",
    "f": "float32",
    "int": "int64",
    "bool_": "bool",
}
_OF_LETTERS = ("<U1", "U1", "str")


def _dtype(given: Any) -> Any:
    """The name of a dtype, however it is spelled."""
    if given is None:
        return None
    if _core.is_instance(given, dtype):
        return given.name
    name = given if _core.is_instance(given, str) else given.__name__
    return _ALIASES.get(name, name)


def _shape(shape: Any) -> Any:
    return tuple(shape) if ndim(shape) else (shape,)


def _array(a: Any) -> Any:
    """An array as it is, and anything else as a new array or one of NumPy's scalars."""
    return a if _core.is_numpy(a) else _core.array(a)


def _common(*operands: Any) -> Any:
    """The dtype that they are promoted to."""
    names = [_core.dtype(operand) for operand in operands]
    if "object" in names:
        return "object"
    zeros = [_core.cast(name, 0) if _core.is_numpy(it) else it for name, it in zip(names, operands)]
    typed = [zero for zero in zeros if _core.is_numpy(zero)] or zeros
    result = _core.array(typed)[0]
    for zero in zeros:
        result = _core.apply("where", True, result, zero)
    return _core.dtype(result)


def _axis(axis: Any, count: Any) -> Any:
    """Counted from the front."""
    if not -count <= _core.python(axis) < count:
        raise ValueError("the axis is out of bounds for this array")
    return int(range(count)[axis])


def _axes(axes: Any, count: Any) -> Any:
    found = tuple([_axis(axis, count) for axis in _shape(axes)])
    if len(set(found)) < len(found):
        raise ValueError("an axis is repeated")
    return found


class _Methods:
    """Those that arrays and scalars share. Most are NumPy's functions."""

    def __getattr__(self, name: Any) -> Any:
        return np._method(self, name)

    @property
    def shape(self) -> Any:
        return _core.shape(self) if _core.is_instance(self, ndarray) else ()

    @property
    def ndim(self) -> Any:
        return len(self.shape)

    @property
    def size(self) -> Any:
        return math.prod(self.shape)

    @property
    def dtype(self) -> Any:
        return _DTYPES[_core.dtype(self)]

    @property
    def T(self) -> Any:
        return np.transpose(self)

    def _like_self(self, made: Any) -> Any:
        return _core.boxed(made) if _core.is_instance(self, ndarray) else made

    def astype(self, dtype: Any, *, copy: Any = True) -> Any:
        if copy or not _core.is_instance(self, ndarray):
            return self._like_self(_core.array(self, _dtype(dtype) or "float64", self))
        return asarray(self, dtype or float64)

    def clip(self, min: Any = None, max: Any = None, out: Any = None) -> Any:
        return np._clipped(self, min, max, out)

    def copy(self) -> Any:
        return self._like_self(_core.array(self))

    def reshape(self, *shape: Any) -> Any:
        return np.reshape(self, shape[0] if len(shape) == 1 else shape)

    def transpose(self, *axes: Any) -> Any:
        return np.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    def flatten(self) -> Any:
        return _core.array(np.ravel(self))

    def item(self, index: Any = None, /) -> Any:
        flat = _core.flat(self)
        if index is None and len(flat) != 1:
            raise ValueError("only an array of one element is an item")
        found = flat[0 if index is None else index]
        return found if _core.dtype(self) == "object" else _core.python(found)

    def tolist(self: Any) -> Any:
        return [row.tolist() for row in self] if self.shape else self.item()


class generic(_Methods):
    def __new__(cls, value: Any = 0, /) -> Any:
        if _core.is_instance(value, ndarray) and value.shape:
            return asarray(value, cls)
        return _core.array(value, _dtype(cls), value)

    def _indexed(self, index: Any) -> Any:
        return _core.boxed(self)[index]


class number(generic, builtins._Number):  # type: ignore[name-defined]
    pass


class integer(number):
    pass


class floating(number):
    pass


class bool_(generic, builtins._Number):  # type: ignore[name-defined]
    pass


class float64(floating, float):
    pass


class float32(floating):
    pass


class float16:
    """Only a space may have it, and then holds float32."""

    def __new__(cls, *given: Any) -> Any:
        return _core.refuse("The dtype float16 is not supported. Use float32.")


class int64(integer):
    pass


class int32(integer):
    pass


class int16(integer):
    pass


class int8(integer):
    pass


class uint8(integer):
    pass


class uint16(integer):
    pass


class uint32(integer):
    pass


class uint64(integer):
    pass


double, single, int_, intp, uint, intc = float64, float32, int64, int64, uint64, int32


class dtype:
    def __new__(cls, dtype: Any) -> Any:
        name = _dtype(dtype) or "float64"
        if name not in _DTYPES:
            return _core.refuse(f"The dtype {name} is not supported.")
        return _DTYPES[name]

    def __eq__(self: Any, other: Any) -> Any:
        return self is dtype(other)

    def __key__(self: Any) -> Any:
        return self.name, dtype


def _described(scalar: Any, kind: Any) -> Any:
    made = _core.new_object(dtype)
    made.type, made.kind, made.name = scalar, kind, _dtype(scalar)
    return made.name, made


_DTYPES = dict(
    [_described(bool_, "b"), _described(object, "O")]
    + [_described(it, "f") for it in (float32, float64)]
    + [_described(it, "i") for it in (int8, int16, int32, int64)]
    + [_described(it, "u") for it in (uint8, uint16, uint32, uint64)]
)


class finfo:
    def __init__(self, dtype: Any) -> None:
        own = np.dtype(dtype)
        if own.kind != "f":
            raise ValueError("finfo takes a dtype of real numbers")
        is_single = own.type is float32
        self.max = own.type(3.4028234663852886e38 if is_single else 1.7976931348623157e308)
        self.min, self.eps = -self.max, own.type(2.0 ** (-23 if is_single else -52))


class iinfo:
    def __init__(self, int_type: Any) -> None:
        own = dtype(int_type)
        if own.kind not in "iu":
            raise ValueError("iinfo takes a dtype of whole numbers")
        span = 2.0 ** int(own.name.split("int")[1])
        self.min = 0 if own.kind == "u" else -span / 2
        self.max = self.min + span - 1
        if span < 1e10:
            self.min, self.max = int(self.min), int(self.max)


def _is_plain(part: Any) -> Any:
    if isinstance(part, slice):
        return _core.bounds(part)[2] is None
    return isinstance(part, builtins._Number)  # type: ignore[attr-defined]


class _Flat:
    """`array.flat`. Unlike a slice of an array, a slice of it is a copy."""

    def __init__(self, whole: Any) -> None:
        self._whole = whole

    def copy(self) -> Any:
        return self._whole.flatten()

    _as_array = __iter__ = copy

    def __len__(self) -> Any:
        return self._whole.size

    def __getitem__(self, index: Any) -> Any:
        return self.copy()[index]

    def __setitem__(self, index: Any, value: Any) -> Any:
        changed = self.copy()
        if size(value) not in (1, size(changed[index])):
            return _core.refuse("flat takes one value, or one for each place.", self._whole)
        changed[index] = np.ravel(value) if ndim(value) else value
        self._whole[...] = changed.reshape(self._whole.shape)
        return None


class ndarray(_Methods):
    _lacks = (
        *("base", "data", "diagonal", "flags", "imag", "itemsize", "nbytes", "put", "real"),
        *("resize", "searchsorted", "strides", "tobytes", "view", "__array__", "__float__"),
        *("__int__", "__add__", "__mul__", "__setitem__"),
    )

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return _core.refuse("np.ndarray makes no array here. Use np.zeros or np.array.")

    @property
    def flat(self) -> Any:
        return _Flat(self)

    def __matmul__(self, other: Any) -> Any:
        return np.matmul(self, other)

    def __rmatmul__(self, other: Any) -> Any:
        return np.matmul(other, self)

    def __contains__(self, item: Any) -> Any:
        return bool(np.any(self == item))

    def _masked(self, index: Any) -> Any:
        """For an index that picks as many elements as the episode decides."""
        parts = index if isinstance(index, tuple) else (index,)
        if builtins.all([_is_plain(part) for part in parts]):
            return np._Window(self, parts)
        if len(parts) > 1:
            return _core.refuse("A mask or a list that the episode decides must be the only index.")
        own = array(self)
        if _core.is_known(len(parts[0])):
            return np._Masked(own, array(parts[0]))
        return np._Selection([own[at] for at in parts[0]], own.ndim)

    def _set_masked(self: Any, index: Any, value: Any) -> Any:
        picked = self._masked(index)
        if _core.is_poison(picked):
            return picked
        if isinstance(picked, np._Masked):
            self[...] = np.where(picked._spread(), picked._beside(value), self)
            return None
        for at in index[0] if isinstance(index, tuple) else index:
            self[at] = np._Masked(self, None)._beside(value)
        return None

    def _set_where(self: Any, mask: Any, value: Any) -> Any:
        """For data, which is changed as a whole."""
        if isinstance(mask, slice) or ndim(value) or _core.dtype(asarray(mask)) != "bool":
            return _core.refuse(
                "Data is changed only by slices, or by a mask and one number.", self
            )
        spread = asarray(mask)[(..., *[None] * (self.ndim - ndim(mask)))]
        self[...] = np.where(spread, value, self)
        return None

    def fill(self: Any, value: Any, /) -> None:
        if ndim(value):
            raise ValueError("fill takes one number")
        self[...] = value

    def sort(self: Any, axis: Any = -1) -> None:
        self[...] = np.sort(self, _axis(axis, self.ndim))


def _letters(given: Any) -> Any:
    """An array of texts is one of objects here."""
    if not builtins.all([isinstance(it, str) and len(it) == 1 for it in _core.flat(given)]):
        return _core.refuse("An array with a dtype of texts must hold single letters.")
    return given


def array(object: Any, dtype: Any = None, *, copy: Any = True, ndmin: Any = 0) -> Any:
    if _dtype(dtype) in _OF_LETTERS:
        return _letters(array(object, builtins.object, ndmin=ndmin))
    if copy:
        made = _core.boxed(_core.array(object, _dtype(dtype), object))
    else:
        made = asarray(object, dtype)
        if copy is not None and made is not object:
            return _core.refuse("copy=False raises where NumPy 2 needs a copy. Use np.asarray.")
    return made[(None,) * (ndmin - made.ndim)] if ndmin and ndmin > made.ndim else made


def asarray(a: Any, dtype: Any = None) -> Any:
    if not _core.is_instance(a, ndarray):
        return array(a, dtype)
    if _dtype(dtype) in (None, _core.dtype(a)):
        return a
    made = array(a, dtype)
    # An array that is float32 in some steps only counts as float64, and NumPy would not copy it.
    if (_core.dtype(a), _dtype(dtype)) in (("float64", "float32"), ("int64", "int32")):
        _core.may_alias(made, a)
    return made


def ascontiguousarray(a: Any, dtype: Any = None) -> Any:
    own = np.atleast_1d(asarray(a, dtype))
    return own if _core.is_contiguous(own) else own.flatten().reshape(own.shape)


def asfortranarray(a: Any, dtype: Any = None) -> Any:
    return ascontiguousarray(asarray(a, dtype).T).T


def copy(a: Any) -> Any:
    return array(a)


def shape(a: Any) -> Any:
    return _array(a).shape if hasattr(a, "__len__") else ()


def ndim(a: Any) -> Any:
    return len(shape(a))


def size(a: Any) -> Any:
    return math.prod(shape(a))


def isscalar(element: Any) -> Any:
    return isinstance(element, (int, float, generic, str))


def _filling(value: Any) -> Any:
    """NumPy casts one of Python's floats as it would its own, and so never raises for it."""
    return _core.array(value) if _core.is_instance(value, float) else value


def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    if _dtype(dtype) in _OF_LETTERS:
        return _letters(full(shape, fill_value, object))
    return _core.boxed(_core.full(_shape(shape), _core.array(_filling(fill_value), _dtype(dtype))))


def zeros(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 0.0, dtype)


def ones(shape: Any, dtype: Any = None) -> Any:
    return full(shape, 1.0, dtype)


def full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    own = _array(a)
    if dtype is None:
        value = _core.cast(_core.dtype(own), _filling(fill_value))
    else:
        value = _core.array(_filling(fill_value), _dtype(dtype))
    return _core.boxed(_core.full(own.shape, value, own))


def zeros_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 0, dtype)


def ones_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 1, dtype)


empty, empty_like = zeros, zeros_like


def _places(a: Any) -> Any:
    return np.reshape(arange(a.size), a.shape)


def broadcast_to(array: Any, shape: Any) -> Any:
    own = asarray(array)
    if own.ndim > len(_shape(shape)):
        raise ValueError("the array has more axes than the shape")
    return _core.picked(own, full(shape, _places(own)))


def eye(N: Any, M: Any = None, k: Any = 0, dtype: Any = None) -> Any:
    rows, columns = zeros((N, N if M is None else M)).shape
    return array(arange(rows)[:, None] + k == arange(columns), dtype or float64)


def identity(n: Any, dtype: Any = None) -> Any:
    return eye(n, dtype=dtype)


def diag(v: Any) -> Any:
    own = asarray(v)
    if own.ndim == 1:
        return np.where(eye(len(own), dtype=bool_), own, zeros_like(own))
    if own.ndim != 2:
        raise ValueError("diag takes a vector or a matrix")
    return _core.picked(own, arange(builtins.min(own.shape)) * (own.shape[1] + 1))


def arange(start: Any, stop: Any = None, step: Any = None, dtype: Any = None) -> Any:
    start, stop = (0 * _core.python(start), start) if stop is None else (start, stop)
    start, stop, step = [_core.python(it) for it in (start, stop, 1 if step is None else step)]
    count = math.ceil((stop - start) / step)
    is_long = _core.is_known(count) and _core.nominal(count) > 100_000
    counts = _data.counting((count,)) if is_long else _core.array(range(count), "int64")
    name = _dtype(dtype) or _core.dtype((start, stop, step, 0))
    if name == "int64" == _core.dtype((start, step, 0)):
        return start + step * counts
    if name in ("float32", "float64") and not _core.is_double():
        return _core.array(start + step * counts, name)
    if name == "bool":
        return _core.refuse("It takes a dtype of numbers.")
    # NumPy steps by the difference of the first two elements, as the dtype holds them.
    first, second = [_core.cast(name, _core.array(it)) for it in (start, start + step)]
    return first + (second - first) * _core.cast(name, counts)


def linspace(
    start: Any, stop: Any, num: Any = 50, endpoint: Any = True, *, dtype: Any = None
) -> Any:
    if num < 0:
        raise ValueError("the number of samples cannot be negative")
    ends = [it if isscalar(it) else _array(it) for it in (start, stop)]
    start, stop = [_core.cast(_common(*ends, 1.0), it) for it in ends]
    gaps = builtins.max(1, num - bool(endpoint))
    step = (stop - start) / gaps
    last = _core.full(step.shape, stop)
    rows = [index * step + start if index < gaps else last for index in range(num or 1)]
    made = _core.array(rows)[:num]
    is_whole = dtype is not None and np.dtype(dtype).kind in "iu"
    return _core.array(np.floor(made) if is_whole else made, _dtype(dtype))


def meshgrid(x: Any, y: Any, /, *, indexing: Any = "xy") -> Any:
    if indexing not in ("xy", "ij"):
        raise ValueError("indexing must be xy or ij")
    x, y = np.ravel(x), np.ravel(y)
    if indexing == "xy":
        return full((len(y), len(x)), x), full((len(y), len(x)), y[:, None])
    return full((len(x), len(y)), x[:, None]), full((len(x), len(y)), y)
