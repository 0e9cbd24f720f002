"""Plain values, arrays and spaces as Python source."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

DTYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64".split()  # noqa: SIM905


def kinds_of(value: Any) -> list[str]:
    """The names of its classes. Gym's spaces go by the same ones as Gymnasium's."""
    return [it.__name__ for it in type(value).__mro__]


def dtype_text(dtype: Any) -> str:
    return "numpy." + str(dtype.name).replace("bool", "bool_")


def joined(values: Iterable[Any]) -> str | None:
    items = [literal(it) for it in values]
    return None if None in items else ", ".join(map(str, items))


def literal(value: Any) -> str | None:
    """For a value that nothing can change. It may need `numpy`."""
    kind = type(value)
    if kind is float and not math.isfinite(value):
        return f'float("{value}")'
    if kind in (type(None), bool, int, float, str, range):
        return repr(value)
    if isinstance(value, np.generic | np.dtype):
        dtype = value if isinstance(value, np.dtype) else value.dtype
        if dtype.name not in DTYPES:
            return repr(str(value)) if isinstance(value, np.str_) else None
        if value is dtype:
            return f"numpy.dtype({dtype_text(dtype)})"
        return f"{dtype_text(dtype)}({literal(value.item())})"
    parts = (value.start, value.stop, value.step) if kind is slice else value
    if kind not in (tuple, slice) or (items := joined(parts)) is None:
        return None
    return f"slice({items})" if kind is slice else f"({items}{',' * (len(value) == 1)})"


def array_text(array: Any, most_numbers: int) -> str | None:
    """None unless it holds numbers or texts, and no more than so many unless they are all the same."""
    if (
        0 < array.size <= most_numbers
        and array.ndim
        and all(isinstance(it, str) for it in array.flat)
    ):
        return f"numpy.array([{joined(map(str, array.flat))}], object).reshape({array.shape})"
    if array.dtype.name not in DTYPES:
        return None
    flat, dtype = array.ravel(), dtype_text(array.dtype)
    if flat.size <= 100_000 and flat.tobytes() == flat[:1].tobytes() * flat.size:
        return f"numpy.full({array.shape}, {literal(flat[0].item() if flat.size else 0)}, {dtype})"
    if flat.size > most_numbers:
        return None
    # A float32 needs only its own shortest digits.
    numbers = map(float, map(str, flat)) if array.dtype.kind == "f" else flat.tolist()
    shaped = f".reshape({array.shape})" if array.ndim > 1 else ""
    return f"numpy.array([{joined(numbers)}], {dtype}){shaped}"


def space_text(space: Any) -> str | None:
    """For the spaces that the compiler knows. It may need `numpy` and `gymnasium`."""
    if not type(space).__module__.startswith(("gym.spaces", "gymnasium.spaces")):
        return None

    def whole(array: Any) -> str:
        return str(array_text(np.asarray(array), np.size(array)))

    start = getattr(space, "start", 0)
    match kind := type(space).__name__:
        case "Box":
            arguments = f"{whole(space.low)}, {whole(space.high)}, {space.shape}"
            arguments += f", {dtype_text(space.dtype)}"
        case "Discrete":
            arguments = f"{space.n}, start={start}"
        case "MultiDiscrete":
            arguments = f"{whole(space.nvec)}, start={whole(start)}"
        case "MultiBinary":
            arguments = str(np.asarray(space.n).tolist())
        case "Tuple" | "Dict":
            pairs = space.spaces.items() if kind == "Dict" else enumerate(space.spaces)
            parts = [(literal(key), space_text(own)) for key, own in pairs]
            if not all(map(all, parts)):
                return None
            texts = (f"({key}, {own})" if kind == "Dict" else str(own) for key, own in parts)
            arguments = f"[{', '.join(texts)}]"
        case _:
            return None
    return f"gymnasium.spaces.{kind}({arguments})"
