"""Training one run, and loading one."""

import html
import re
import weakref
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from . import _native
from ._files import save
from ._page import open_page, whole
from ._policy import Policy
from ._progress import Progress
from ._settings import spec_of, threads_of
from ._tables import columns_of
from ._task import Task
from ._words import EndlessEpisode, warn

if TYPE_CHECKING:
    from ._slow import SlowTask

NO_LINK = (
    "A run on the slow path has no link and no file, since neither could hold the environment."
)


class Run:
    """A finished run. `evotab.train` and `evotab.load` make one."""

    policy: Policy
    """The best on validation episodes."""
    history: dict[str, Any]
    """An array for each column, with a row for each iteration, as `pandas.DataFrame` takes them."""
    link: str | None
    """Whoever opens it gets this run. The slow path has none."""
    fingerprint: str
    verdict: str
    mean_return: float | None
    """Of the policy on test episodes, in a wrapper's reward if there is one; None if any diverged."""
    base_return: float | None
    """Under a wrapper, the mean return on those episodes in the base task's own reward."""
    diverged: int
    """The test episodes in which a number grew beyond any bound."""
    cut_episodes: int
    """The test episodes that evotab cut, since the task has no time limit of its own."""
    solved: bool
    verified: bool | None
    """Whether it came out as the link that it was trained from said; None if there was none."""
    iterations: int
    steps: int
    seconds: float
    check: str | None = None
    """How a compiled class compared with itself in CPython."""
    interrupted: bool = False
    """Whether Ctrl-C, or the end of its file, came before its last iteration."""

    def __init__(self, native: _native.Run, slow: "SlowTask | None" = None) -> None:
        self._native, self._slow, self._goal = native, slow, native.goal()

    def _raise_any_failure(self) -> None:
        if self._slow and self._slow.failure:
            self._slow.close()
            raise self._slow.failure

    def _take_outcome(self) -> Self:
        self._raise_any_failure()
        outcome, best = self._native.outcome(), self._native.best_policy()
        if outcome is None or best is None:
            raise ValueError("The run has not finished its first iteration, so it has no policy.")
        summary, verification = outcome["summary"], outcome["verification"]
        for name in ("fingerprint", "solved", "diverged", "iterations", "steps", "seconds"):
            setattr(self, name, summary[name])
        self.link = None if self._slow else whole(summary["link"])
        self.mean_return, self.base_return = summary["return"], summary.get("base_return")
        self.cut_episodes = summary.get("cut_episodes", 0)
        self.verdict, self.verified = summary["verdict"], verification["reproduced"]
        self.policy, self.history = Policy(best), columns_of(outcome["history"])
        self.interrupted = self.iterations < self._goal
        self._curve = self._native.chart("curve")
        self._playable = outcome["playable"] or summary["link"]
        if "error" in summary:
            warn(self.verdict)
        elif words := summary.get("correction") or verification["difference"]:
            warn(words)
        return self

    def resume(self, iterations: int | None = None, *, progress: bool | None = None) -> Self:
        """Trains on to so many iterations in all, or else to those that were first asked for.

        The result is that of a run which was that long from the start.
        """
        self._native.set_iterations(self._goal if iterations is None else iterations)
        self._goal = self._native.goal()
        with Progress(progress) as bar:
            while state := self._native.advance():
                self._raise_any_failure()
                done, goal, current = state["iteration"], state["iterations"], state["return"]
                if bar.interrupted and done == 0:
                    raise KeyboardInterrupt
                if bar.interrupted:
                    self._native.close()
                    warn(
                        "Interrupted. The run is kept as far as it came, and its resume() goes on."
                    )
                    break
                words = "" if current is None else f", return {current:.4g}"
                bar.show(done / goal, f"iteration {done} of {goal}{words}")
        self._take_outcome()
        # An interrupted run goes on in the middle of its episodes.
        if self._slow and self.interrupted:
            weakref.finalize(self, self._slow.close)
        elif self._slow:
            self._slow.close()
        return self

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Writes an .evotab file, which `load`, the page and the command line go on from.

        It replaces a saved run, and any other file only with `force`. If writing fails, the
        earlier file is as it was.
        """
        if self._slow:
            raise ValueError(f"{NO_LINK} Save its policy.")
        save({Path(path): self._native.save()}, force)

    def open(self, *, browser: bool = True, wait: bool | None = None) -> str:
        """Serves the page on this computer, opens the run there, and returns the address.

        The page lasts as long as Python does, so by default a script waits here for Ctrl-C.
        """
        if self._slow:
            raise ValueError(NO_LINK)
        return open_page(self._playable, browser, wait)

    def __repr__(self) -> str:
        return f"<evotab.Run {self.fingerprint}: {self.verdict}>"

    def _repr_html_(self) -> str:
        facts = f"{self.iterations} iterations, {self.steps:,} steps, {self.seconds:.2f} s."
        notes = [facts, NO_LINK if self._slow else f"Fingerprint {self.fingerprint}.", self.check]
        caption = html.escape(" ".join(filter(None, notes)))
        return (
            f"<p><b>{html.escape(self.verdict)}</b></p>{self._curve}<p><small>{caption}</small></p>"
        )


def train_slowly(task: "SlowTask", settings: str, progress: bool | None) -> Run:
    from ._horizon import OURS

    # Bad settings are refused before any episode is played.
    for caution in task.spec(settings, None).cautions(source=""):
        warn(caution)
    has_horizon = re.search(r"(^|&)\s*horizon\s*=", settings, re.IGNORECASE)
    spec = task.spec(settings, None if has_horizon else task.find_horizon(progress))
    try:
        return Run(_native.Run(spec, 1), task).resume(progress=progress)
    except EndlessEpisode:
        warn(
            "The environment has shown that it has no time limit, so training starts again with "
            f"horizon={OURS.steps}."
        )
    finally:
        task.watches = False
    return Run(_native.Run(task.spec(settings, OURS), 1), task).resume(progress=progress)


def train(
    task: Any,
    spec: str = "",
    /,
    *,
    base: str | None = None,
    env_kwargs: Mapping[str, Any] | None = None,
    reward_threshold: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    check: bool = True,
    slow: bool = False,
    num_envs: int = 8,
    vectorization_mode: Literal["sync", "async"] = "sync",
    **settings: Any,
) -> Run:
    """Trains a task to its end, or until Ctrl-C.

    Args:
        task: One of evotab's tasks by name, an MJCF or Gymnasium file, a spec or a link; a
            `gym.Env` or wrapper class, which is compiled if it can be; or for the slow path
            any Gymnasium id, environment, or function that makes one.
        spec: Settings as text, such as "algo=ars&sigma=0.1".
        base: The task that a wrapper goes round, or whose rules a robot follows.
        env_kwargs: The arguments of the class.
        reward_threshold: The return that solves a class or a task on the slow path.
        threads: By default one for each core. The result is the same.
        progress: Whether to show it; by default in a terminal or a notebook.
        check: Whether first to compare a compiled class with itself in CPython.
        slow: Takes the slow path even where there is a fast one.
        num_envs: On the slow path, the environments in the vector, up to 16.
        vectorization_mode: On the slow path, "async" gives each a process.
        settings: The keys of a spec, with `_` for `-`, and `lambda_` for `lambda`.
    """
    if vectorization_mode not in ("sync", "async"):
        raise ValueError(
            f'vectorization_mode must be "sync" or "async", not {vectorization_mode!r}.'
        )
    count, spec = threads_of(threads), spec_of(spec, settings)
    given = Task(task, spec, base, env_kwargs or {}, reward_threshold, slow)
    if given.is_slow:
        return train_slowly(given.slow(num_envs, vectorization_mode == "async"), spec, progress)
    resolved = given.spec()
    for caution in resolved.cautions(given.text):
        warn(caution)
    run = Run(_native.Run(resolved, count))
    if check and (words := given.check()):
        run.check = words
        Progress(progress).say(words)
    return run.resume(progress=progress)


def load(path: str | PathLike[str], *, threads: int | None = None) -> Any:
    """Reads a `Policy` from a policy.json, or a `Run` from an .evotab file or its folder.

    An unfinished run comes as it stands, and its `resume()` goes on.
    """
    file = Path(path) / "run.evotab" if Path(path).is_dir() else Path(path)
    if file.suffix.lower() == ".json":
        return Policy(file.read_text("utf-8"))
    native = _native.Run.load(file.read_bytes(), threads_of(threads))
    run = Run(native)
    native.close()
    return run._take_outcome()
