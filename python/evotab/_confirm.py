"""CPython has the last word: the trained policy plays in the real environment."""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._episodes import own_luck
from ._lanes import Lane, habits_of
from ._policy import Policy

FEWEST, MOST = 10, 200
LONGEST_SECONDS = 10.0
"""After this long, even an episode that is under way is given up."""
# Chance alone goes past so many standard errors in fewer than 1 of 1,000 runs.
STANDARD_ERRORS = 4.0


@dataclass(frozen=True)
class Sample:
    mean: float
    deviation: float
    count: int

    @classmethod
    def of(cls, totals: list[float]) -> "Sample":
        spread = statistics.stdev(totals) if len(totals) > 1 else 0.0
        return cls(statistics.fmean(totals), spread, len(totals))

    def __str__(self) -> str:
        error = self.deviation / math.sqrt(self.count)
        spread = f" ± {error:.3g}" if error > 1e-6 * abs(self.mean) else ""
        return f"{self.mean:.6g}{spread} over {self.count} episode{'s' * (self.count != 1)}"


def differ(ours: Sample, real: Sample, tolerance: float) -> bool:
    """By more than the noise and the tolerance together."""
    if not math.isfinite(real.mean):
        return True
    # A rare ending may be in only one of the samples, and then the other's spread is too small.
    deviation = max(ours.deviation, real.deviation)
    error = deviation * math.sqrt(1 / ours.count + 1 / real.count)
    # This is the first term by which Student's t has longer tails than the normal distribution.
    freedom = max(ours.count, real.count, 2) - 1
    allowed = STANDARD_ERRORS * (1 + (STANDARD_ERRORS**2 + 1) / (4 * freedom))
    return abs(ours.mean - real.mean) > allowed * error + tolerance


def episode(
    lane: Lane, act: Callable[[Any], Any], seed: int, horizon: int, deadline: float = math.inf
) -> float | None:
    """Its return, or None if it has not ended by the deadline."""
    observation, total = lane.start(seed), 0.0
    for _ in range(horizon):
        observation, reward, terminated, truncated = lane.step(act(observation))
        total += np.asarray(reward).item()
        if terminated or truncated:
            break
        if time.monotonic() > deadline:
            return None
    return total


def play(
    make: Callable[[], Any], policy: Policy, horizon: int, is_anew: bool, seconds: float
) -> Sample | None:
    """Past the fewest episodes, none starts after so many seconds. None if none ended in time."""
    totals: list[float] = []
    with own_luck():
        habits = habits_of(make())
        lane = Lane(make(), habits)
        start = time.monotonic()
        while len(totals) < (MOST if time.monotonic() < start + seconds else FEWEST):
            lane = Lane(make(), habits) if is_anew and totals else lane
            total = episode(lane, policy._actor(), len(totals), horizon, start + LONGEST_SECONDS)
            if total is None:
                break
            totals.append(total)
    if not totals or not all(map(math.isfinite, totals)):
        return Sample(math.nan, 0.0, len(totals)) if totals else None
    return Sample.of(totals)


@dataclass(frozen=True)
class Finding:
    words: str
    agrees: bool | None = None
    real_return: float | None = None


@dataclass(frozen=True)
class Original:
    """The environment that a compiled task stands for."""

    make: Callable[[], Any]
    is_made_anew: bool
    has_built_in_base: bool
    is_robot: bool

    def judge(
        self, policy: Policy, summary: dict[str, Any], error: float, count: int, horizon: int
    ) -> Finding:
        """`error` is the standard error of the run's own mean, over `count` test episodes."""
        ours = Sample(summary["return"], error * math.sqrt(count), count)
        way_on = "Do not trust this result. slow=True trains in CPython itself."
        seconds = min(max(0.3, summary["seconds"] / 5), LONGEST_SECONDS / 2)
        try:
            real = play(self.make, policy, horizon, self.is_made_anew, seconds)
        except KeyboardInterrupt:
            return Finding("CPython has not confirmed that, since the check was interrupted.")
        except Exception as cause:  # noqa: BLE001 (the run must not be lost to it)
            if self.has_built_in_base and type(cause).__module__ == "gymnasium.error":
                return Finding(
                    "Gymnasium cannot make the base task here, so CPython has not confirmed that."
                )
            return Finding(
                f"Not confirmed. In CPython the best policy's episode raises {cause!r}. {way_on}",
                False,
            )
        if real is None:
            return Finding(
                f"CPython has not confirmed that: no episode ended within {LONGEST_SECONDS:.0f} seconds."
            )
        gain = abs(ours.mean - summary.get("random_return", 0.0))
        # evotab's physics has other last digits than Gymnasium's, which a robot's gait magnifies.
        share = 0.1 if self.has_built_in_base or self.is_robot else 0.01
        if differ(ours, real, share * min(gain, abs(ours.mean)) + 1e-5 * abs(ours.mean)):
            words = f"Not confirmed. In CPython the best policy averages {real}, but compiled it averages {ours}."
            return Finding(f"{words} {way_on}", False, real.mean)
        return Finding(
            f"In CPython the policy averages {real}, which confirms its return.", True, real.mean
        )
