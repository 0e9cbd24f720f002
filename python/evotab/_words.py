"""What the package tells its user, and how."""

import sys
import warnings
from pathlib import Path

NO_LINK = "A run on the slow path has no link, since that could not hold the environment."


class EvotabWarning(UserWarning):
    """Something to know of a run."""


class SlowPathWarning(EvotabWarning):
    """The environment is stepped in Python."""


class DifferenceWarning(EvotabWarning):
    """The compiled environment does not do what the class does in CPython."""


class EndlessEpisode(Exception):
    """An episode on the slow path has shown that its environment has no time limit."""


def warn(message: str, category: type[EvotabWarning] = EvotabWarning) -> None:
    """Blames the user's own line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def in_notebook() -> bool:
    shell = sys.modules.get("IPython")
    return shell is not None and hasattr(shell.get_ipython(), "kernel")
