"""Comparing methods or settings over many seeds."""

import html
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from . import _native
from ._files import save
from ._page import open_page, whole
from ._progress import Progress
from ._settings import key_of, spec_of, threads_of, word_of
from ._tables import columns_of
from ._task import Task
from ._words import warn

# The rest go to every arm.
OWN_KEYS = "unit budget seeds first-seed checkpoints score rescore threshold figure-width title x-label y-label"


class Comparison:
    """A finished study. `evotab.compare` makes one."""

    def __init__(self, study: _native.Study) -> None:
        outcome, datasets = study.outcome()
        self._link: str = outcome["link"]
        self._tables: str = outcome["tables"]
        self.link = whole(self._link)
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
        return open_page(self._link, browser, wait)

    def __repr__(self) -> str:
        return "\n".join([self._tables, self.conclusion, *self.cautions])

    def _repr_html_(self) -> str:
        words = html.escape(" ".join([self.conclusion, *self.cautions]))
        return f"<p><b>{words}</b></p>{self.files.get('figure.svg', '')}<pre>{html.escape(self._tables)}</pre>"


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
    **settings: Any,
) -> Comparison:
    """Trains each arm on the same seeds and budget.

    Args:
        task: As in `train`, but not on the slow path. Without arms, it is a whole study: a
            link, a spec, or a name from `evotab studies`.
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
    specs = []
    if arms:
        for index, arm in enumerate(arms):
            if isinstance(arm, str):
                text = spec_of(arm if "=" in arm else f"algo={arm}", shared)
            else:
                each = {**shared, **arm}
                if label := each.pop("label", None):
                    changes.append((f"{_native.Study.letter(index)}.label", str(label)))
                text = spec_of("", each)
            given = Task(task, text, base, env_kwargs or {}, reward_threshold)
            if given.why_slow:
                raise ValueError(
                    f"A comparison needs a task that can be compiled. {given.why_slow}"
                )
            specs.append(given.spec())
            if check and index == 0:
                given.check()
    elif not isinstance(task, str):
        raise TypeError('A comparison needs arms, as in compare(task, "es", "ars").')
    elif base or env_kwargs or reward_threshold is not None:
        raise ValueError(
            "base, env_kwargs and reward_threshold have no effect on a whole study, which has its "
            "own tasks. Give a task and its arms instead."
        )
    study = _native.Study("" if arms else task, specs, changes, threads_of(threads))
    for caution in study.cautions:
        warn(caution)
    with Progress(progress) as bar:
        while (share := study.advance()) is not None:
            if bar.interrupted:
                raise KeyboardInterrupt
            bar.show(share, f"{share:.0%} of the runs")
    return Comparison(study)
