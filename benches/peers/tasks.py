"""What a peer means by the name of a task."""

import runpy

import gymnasium


def id_of(task: str) -> str:
    """A Python file stands for the one id that it registers."""
    if not task.endswith(".py"):
        return task
    before = set(gymnasium.registry)
    runpy.run_path(task)
    (name,) = set(gymnasium.registry) - before
    return str(name)
