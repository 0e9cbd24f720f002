"""An environment's spaces, as the core is told of them."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from ._literals import DTYPES, kinds_of

# Gymnasium's environments give bounds near this for none.
UNBOUNDED = 1e30


def is_a(space: Any, *kinds: str) -> bool:
    return not set(kinds).isdisjoint(kinds_of(space))


def leaves(space: Any, path: list[str]) -> Iterator[tuple[list[str], Any]]:
    if is_a(space, "Dict"):
        for key, own in space.spaces.items():
            yield from leaves(own, [*path, json.dumps(key)])
    elif is_a(space, "Tuple"):
        for index, own in enumerate(space.spaces):
            yield from leaves(own, [*path, str(index)])
    elif is_a(space, "Box", "Discrete", "MultiDiscrete", "MultiBinary"):
        yield path, space
    else:
        raise TypeError(
            f"observation_space must be made of Gymnasium's Box, Discrete, MultiDiscrete and MultiBinary, "
            f"and it has {space}."
        )


def bounds_of(space: Any) -> list[list[float] | None]:
    pairs = zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True)
    return [[low, high] if -UNBOUNDED < low <= high < UNBOUNDED else None for low, high in pairs]


def describe_observations(space: Any) -> tuple[list[Any], list[Any]]:
    parts, quantities = [], []
    for path, leaf in leaves(space, []):
        one_hot = [int(leaf.start), int(leaf.n)] if is_a(leaf, "Discrete") else None
        count = one_hot[1] if one_hot else int(np.prod(leaf.shape))
        ranges = bounds_of(leaf) if is_a(leaf, "Box") else [None] * count
        name = " ".join(str(json.loads(key)) for key in path) or "obs"
        parts.append({"path": path, "one_hot": one_hot})
        quantities += [
            {"name": f"{name}[{index}]", "range": own if own and own[0] < own[1] else None}
            for index, own in enumerate(ranges)
        ]
    return parts, quantities


def describe_actions(space: Any) -> tuple[dict[str, Any], Any]:
    """What the policy gives, and the form in which `step` takes it."""
    if is_a(space, "Discrete"):
        choice = [int(space.start), int(space.n)]
        return {"Choices": [choice]} if space.start else {"Discrete": choice[1]}, "number"
    if is_a(space, "MultiDiscrete"):
        starts = np.broadcast_to(getattr(space, "start", 0), space.shape)
        choices = np.stack([starts.ravel(), space.nvec.ravel()], axis=1).tolist()
        return {"Choices": choices}, {"array": space.shape}
    if is_a(space, "Tuple") and all(is_a(it, "Discrete") for it in space.spaces):
        return {"Choices": [[int(it.start), int(it.n)] for it in space.spaces]}, "tuple"
    if is_a(space, "MultiBinary"):
        return {"Choices": [[0, 2]] * int(np.prod(space.shape))}, {"array": space.shape}
    if is_a(space, "Box"):
        bounds = bounds_of(space)
        form = {"array" if np.issubdtype(space.dtype, np.floating) else "wholes": space.shape}
        if all(bounds):
            return {"Box": bounds}, form
        if (space.low <= -UNBOUNDED).all() and (space.high >= UNBOUNDED).all():
            return {"Unbounded": len(bounds)}, form
    raise ValueError(
        "action_space must be a Discrete, a MultiDiscrete, a MultiBinary, a Tuple of Discrete, "
        f"or a Box with all of its bounds or none, not {space}."
    )


def spaces_for_exports(env: Any) -> dict[str, Any] | None:
    """The field `spaces` of a policy.json. None if a space is missing, or is of another kind."""
    try:
        shapes = [list(leaf.shape) for _, leaf in leaves(env.observation_space, [])]
        space = env.action_space
        dtype = np.dtype(space.dtype or np.int64).name
    except (AttributeError, TypeError):
        return None
    found: dict[str, Any] = {"shapes": shapes, "dtype": dtype}
    if is_a(space, "Box"):
        bounds = np.stack([space.low.ravel(), space.high.ravel()], axis=1).astype(np.float64)
        if (np.abs(bounds) < UNBOUNDED).all() and (bounds != bounds.astype(np.float32)).any():
            found["bounds"] = bounds.tolist()
    return found if dtype in (*DTYPES, "float16") else None
