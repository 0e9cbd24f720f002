"""A number that can be handed on and stored, but not looked at.

If an environment can be made with one in place of a field, then nothing in it was derived from that
field, and the places that hold the sealed number are all that another value has to reach.
"""

from typing import Any, NoReturn, Self

import numpy as np

OPERATORS = "add sub mul truediv floordiv mod divmod pow matmul and or xor lshift rshift"
OTHER_USES = "eq ne lt le gt ge bool hash float int index complex array neg pos abs invert round "
OTHER_USES += "trunc floor ceil"


class Sealed:
    def __init__(self, name: str, value: Any) -> None:
        self.name, self.was_used = name, False
        self.value = value.item() if isinstance(value, np.generic) else value

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        # The environment may catch the exception, and go on another way.
        self.was_used = True
        raise TypeError(f"{self.name} is sealed.")

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """An `isinstance` must take the branch that it would take for the number."""
        return type(self.value)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _: Any) -> Self:
        return self

    def __repr__(self) -> str:
        return repr(self.value)

    def __format__(self, form: str) -> str:
        return format(self.value, form)


for use in [*OPERATORS.split(), *(f"r{it}" for it in OPERATORS.split()), *OTHER_USES.split()]:
    setattr(Sealed, f"__{use}__", Sealed._refuse)
