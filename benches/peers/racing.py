"""Trains a peer until it reaches a target or its time is up."""

import json
import time
from collections.abc import Callable

JUDGEMENTS = 10


def race(
    update: Callable[[], int], judge: Callable[[], float], target: float, allowed: float
) -> None:
    """`update` gives the steps so far. Only it is timed. Prints the outcome as JSON."""
    seconds, judged, steps, best = 0.0, 0.0, 0, float("-inf")
    while seconds < allowed and best < target:
        began = time.perf_counter()
        steps = update()
        seconds += time.perf_counter() - began
        if seconds >= min(allowed, judged + allowed / JUDGEMENTS):
            judged, best = seconds, max(best, judge())
    print(json.dumps({"seconds": seconds, "steps": steps, "best": best}))
