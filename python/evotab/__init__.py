"""Evolution strategies and novelty search in which a link is a run.

>>> run = evotab.train("CartPole-v1", seed=1)
>>> run.policy.predict(obs), run.history, run.link
"""

import importlib

# Importing `typing` for this name would slow the command's start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._compare import compare, robustness
    from ._comparison import Comparison
    from ._optimizer import Optimizer
    from ._policy import Policy
    from ._run import Run
    from ._train import load, train
    from ._words import DifferenceWarning, EvotabWarning, SlowPathWarning

__all__ = [
    "Comparison",
    "DifferenceWarning",
    "EvotabWarning",
    "Optimizer",
    "Policy",
    "Run",
    "SlowPathWarning",
    "compare",
    "load",
    "robustness",
    "train",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The command imports this package too, and mostly needs neither it nor NumPy."""
        if name in __all__:
            for part in ("words", "policy", "optimizer", "comparison", "run", "train", "compare"):
                if name in vars(module := importlib.import_module(f"._{part}", __name__)):
                    return globals().setdefault(name, vars(module)[name])
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
