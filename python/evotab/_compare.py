"""Comparing methods or settings over many seeds."""

import html
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._files import save
from ._page import open_page, whole
from ._progress import Progress
from ._run import NO_LINK
from ._settings import Vectors, key_of, spec_of, threads_of, word_of
from ._tables import columns_of
from ._task import Task
from ._words import warn

if TYPE_CHECKING:
    from ._slow import SlowTask

# The rest go to every arm.
OWN_KEYS = "unit budget seeds first-seed checkpoints score rescore threshold figure-width title x-label y-label"


class Comparison:
    """A finished study. `evotab.compare` makes one."""

    def __init__(self, study: _native.Study) -> None:
        outcome, datasets = study.outcome()
        self._link: str | None = outcome["link"]
        self._tables: str = outcome["tables"]
        self.link = self._link and whole(self._link)
        """The slow path has none."""
        self.fingerprint: str = outcome["fingerprint"]
        self.verified: bool | None = outcome["verified"]
        """Whether it came out as its link said; None if it was typed."""
        self.conclusion: str = outcome["conclusion"]
        self.cautions: list[str] = outcome["cautions"]
        self.arms: list[dict[str, Any]] = outcome["arms"]
        """For each, the fields of `evotab compare --json`."""
        self.files: dict[str, str] = outcome["files"]
        """The figures as SVG, the tables as CSV, the report and its BibTeX."""
        self.tables = {name: columns_of(table) for name, table in datasets}
        """Those tables as `pandas.DataFrame` takes them: `checkpoints` and `summary`."""

    def save(self, folder: str | PathLike[str], *, force: bool = False) -> None:
        """Writes `files`. They replace earlier exports, and any other file only with `force`."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        save({Path(folder) / name: text.encode() for name, text in self.files.items()}, force)

    def open(self, *, browser: bool = True, wait: bool | None = None) -> str:
        """As `Run.open`."""
        if self._link is None:
            raise ValueError(NO_LINK)
        return open_page(self._link, browser, wait)

    def __repr__(self) -> str:
        return "\n".join([self._tables, self.conclusion, *self.cautions])

    def _repr_html_(self) -> str:
        words = html.escape(" ".join([self.conclusion, *self.cautions]))
        return f"<p><b>{words}</b></p>{self.files.get('figure.svg', '')}<pre>{html.escape(self._tables)}</pre>"


def finished(
    study: _native.Study, progress: bool | None, slow: "SlowTask | None" = None
) -> Comparison:
    # Those of a slow task would estimate its time as if it were compiled.
    for caution in [] if slow else study.cautions:
        warn(caution)
    with Progress(progress) as bar:
        while (share := study.advance()) is not None:
            if slow:
                slow.raise_any_failure()
            if bar.interrupted:
                raise KeyboardInterrupt
            bar.show(share, f"{share:.0%} of the runs")
    return Comparison(study)


def finished_slowly(
    slow: "SlowTask", arms: list[str], changes: list[tuple[str, str]], progress: bool | None
) -> Comparison:
    def study_of(texts: list[str]) -> _native.Study:
        return _native.Study("", list(map(slow.spec, texts)), changes, slow.threads, slow.native)

    # Bad settings are refused before the search for a time limit.
    study_of(arms)
    arms, given = slow.limited(arms, progress), dict(changes)
    # The usual budget of steps would be that of episodes which all reach the ceiling.
    if any(map(slow.is_open_ended, arms)) and "budget" not in given:
        if given.get("unit") == "steps":
            raise ValueError("This environment states no time limit, so unit=steps needs a budget.")
        changes = changes if "unit" in given else [("unit", "episodes"), *changes]
    try:
        return slow.train(arms, lambda anew: finished(study_of(anew or arms), progress, slow))
    finally:
        slow.close()


def compare(
    task: Any,
    /,
    *arms: str | Mapping[str, Any],
    base: str | None = None,
    env_kwargs: Mapping[str, Any] | None = None,
    reward_threshold: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    check: bool = True,
    slow: bool = False,
    num_envs: int = 8,
    vectorization_mode: Literal["sync", "async"] | None = None,
    **settings: Any,
) -> Comparison:
    """Trains each arm on the same seeds and budget.

    Args:
        task: As in `train`. Without arms, it is a whole study: a link, a spec, or a name from
            `evotab studies`.
        arms: Each a method's name, a spec, or a dict of settings that may have a `label`.
        settings: The study's own, such as `seeds` and `budget`, and those of every arm.
    """
    own = {
        name: it for name, it in settings.items() if key_of(name) in OWN_KEYS.split() or not arms
    }
    shared = {name: it for name, it in settings.items() if name not in own}
    changes = [
        (key_of(name), word_of("", it) if not isinstance(it, str) else it)
        for name, it in own.items()
    ]
    # The unit decides what a budget means.
    changes.sort(key=lambda pair: pair[0] != "unit")
    vectors, count = Vectors(num_envs, vectorization_mode), threads_of(threads)
    if not arms:
        if not isinstance(task, str):
            raise TypeError('A comparison needs arms, as in compare(task, "es", "ars").')
        if base or env_kwargs or reward_threshold is not None or slow:
            raise ValueError(
                "base, env_kwargs, reward_threshold and slow have no effect on a whole study, "
                "which has its own tasks. Give a task and its arms instead."
            )
        return finished(_native.Study(task, [], changes, count, None), progress)
    texts = []
    for index, arm in enumerate(arms):
        if isinstance(arm, str):
            texts.append(spec_of(arm if "=" in arm else f"algo={arm}", shared))
        else:
            each = {**shared, **arm}
            if label := each.pop("label", None):
                changes.append((f"{_native.Study.letter(index)}.label", str(label)))
            texts.append(spec_of("", each))
    # Arms that the compiler cannot tell apart are compiled and checked only once.
    keys = [tuple(_native.compiler_settings(text)) for text in texts]
    tasks = {
        key: Task(
            task, text, base, env_kwargs or {}, reward_threshold, slow, check and key == keys[0]
        )
        for key, text in dict(zip(keys, texts, strict=True)).items()
    }
    if given := next((it for it in tasks.values() if it.is_slow), None):
        return finished_slowly(given.slow(vectors, count), texts, changes, progress)
    specs = [tasks[key].spec(text) for key, text in zip(keys, texts, strict=True)]
    return finished(_native.Study("", specs, changes, count, None), progress)
