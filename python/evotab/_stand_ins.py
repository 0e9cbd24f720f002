"""What is compiled in place of library code that the compiler could not follow.

A snapshot takes these functions' source as it takes the user's, so they keep to the compiler's subset.
"""

from typing import Any

import numpy as np
from gymnasium import spaces


def flatten(space: Any, x: Any) -> Any:
    if isinstance(space, spaces.Dict):
        return np.concatenate([flatten(own, x[key]) for key, own in space.spaces.items()])
    if isinstance(space, spaces.Tuple):
        return np.concatenate([flatten(own, x[at]) for at, own in enumerate(space.spaces)])
    if isinstance(space, spaces.Discrete):
        return (np.arange(space.n) == x - space.start).astype(space.dtype)
    if isinstance(space, (spaces.Box, spaces.MultiBinary)):
        return np.array(x, space.dtype).flatten()
    counts, chosen = space.nvec.flatten(), (x - space.start).flatten()
    one_hots = [np.arange(counts[at]) == chosen[at] for at in range(len(counts))]
    return np.concatenate(one_hots).astype(space.dtype)


def concatenate(space: Any, items: Any, out: Any) -> Any:
    if isinstance(space, spaces.Dict):
        parts = space.spaces.items()
        return {key: concatenate(own, [it[key] for it in items], out[key]) for key, own in parts}
    if isinstance(space, spaces.Tuple):
        parts = enumerate(space.spaces)
        return tuple(concatenate(own, [it[at] for it in items], out[at]) for at, own in parts)
    out[:] = np.stack(list(items))
    return out
