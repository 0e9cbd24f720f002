"""How long the episodes of an environment on the slow path may last."""

import copy
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

import gymnasium as gym

from . import _native
from ._episodes import reset, step
from ._progress import Progress


@dataclass(frozen=True)
class Horizon:
    steps: int
    is_imposed: bool


# An environment may count its steps where nobody can see it. So its episodes run on to this
# ceiling, and only one that gets there shows that there is no limit.
CEILING = Horizon(110_000, is_imposed=True)
OURS = Horizon(1000, is_imposed=True)


def declared_limit(env: Any) -> int | None:
    """That of a `TimeLimit`, unless a user's wrapper round it may have changed what a step is."""
    while isinstance(env, gym.Wrapper) and type(env).__module__.startswith("gymnasium."):
        if isinstance(env, gym.wrappers.TimeLimit):
            return int(env._max_episode_steps)
        env = env.env
    return None


def horizon_of(env: Any, progress: bool | None) -> Horizon:
    """It plays an episode in the environment unless that declares its limit."""
    if (limit := declared_limit(env)) and limit <= _native.LONGEST_HORIZON:
        return Horizon(limit, is_imposed=False)
    space = copy.deepcopy(env.action_space)
    space.seed(0)
    # Drawing an action often takes longer than a step.
    actions = cycle(space.sample() for _ in range(OURS.steps))
    reset(env, 0)
    with Progress(progress) as bar:
        for count, action in enumerate(islice(actions, CEILING.steps)):
            if any(step(env, action)[2:]):
                return CEILING
            if bar.interrupted:
                raise KeyboardInterrupt
            bar.show(count / CEILING.steps, "looking for a time limit; horizon= sets one instead")
    return OURS
