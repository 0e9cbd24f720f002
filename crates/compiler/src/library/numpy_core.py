"""NumPy, put together from its parts, which reach each other through it."""

import builtins
import math

import _core
import numpy as np
from _core import Any
from numpy._arrays import *
from numpy._arrays import _array, _axes, _axis, _common, _dtype, _shape
from numpy._elementwise import *
from numpy._elementwise import _clipped, _each, _real_dtype
from numpy._files import *
from numpy._files import _side_by_side
from numpy._reductions import *
from numpy._reductions import _Labelled, _values
from numpy._selections import _Masked, _Rows, _Selection, _Window
from numpy._shapes import *

pi, e, inf, nan = math.pi, math.e, math.inf, math.nan
Inf = inf
newaxis = None
_core.name_functions()


def set_printoptions(*args: Any, **kwargs: Any) -> None:
    pass


def seterr(*args: Any, **kwargs: Any) -> None:
    if builtins.any([how in ("raise", "call") for how in (*args, *kwargs.values())]):
        _core.error("NumPy cannot be made to raise for a division by zero or an overflow.")


errstate = seterr

_METHODS = (
    "all",
    "any",
    "argmax",
    "argmin",
    "argsort",
    "cumprod",
    "cumsum",
    "dot",
    "max",
    "mean",
    "min",
    "nonzero",
    "prod",
    "ravel",
    "repeat",
    "round",
    "squeeze",
    "std",
    "sum",
    "swapaxes",
    "take",
    "trace",
    "var",
)
_OLD_NAMES = {"bool": "bool_", "float": "float64", "int": "int64", "float_": "float64"}


def _method(array: Any, name: Any) -> Any:
    return _core.method(getattr(np, name), array) if name in _METHODS else _core.missing()


def __getattr__(name: Any) -> Any:
    return getattr(np, _OLD_NAMES[name]) if name in _OLD_NAMES else _core.missing()
