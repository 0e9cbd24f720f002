"""Evolution strategies and novelty search in which a link is a run.

>>> run = evotab.train("CartPole-v1", seed=1)
>>> run.policy.predict(obs), run.history, run.link
"""

from ._compare import Comparison, compare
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
    "train",
]
