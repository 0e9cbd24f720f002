"""`evotab train` for a file that CPython has to import."""

import argparse
import json
import os
import re
import sys
import traceback
import warnings
from contextlib import ExitStack, closing, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from . import _native
from ._control import Control
from ._files import save
from ._run import Run
from ._settings import Vectors, threads_of
from ._task import Task
from ._task_file import file_in
from ._train import AnotherRun, trained
from ._words import EvotabWarning

RUN_FILE = "run.evotab"
# The package's advice names its keywords, which the command spells otherwise.
SPELLINGS = {
    "slow=True": "--slow",
    'vectorization_mode="sync"': "--threads 1",
    "its resume() goes on": "with --out the same command goes on",
}


def options_in(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="evotab train", allow_abbrev=False)
    parser.add_argument("spec")
    parser.add_argument("--out", type=Path, metavar="DIR")
    parser.add_argument("--threads", type=int, metavar="N")
    parser.add_argument("--base-url", metavar="URL", default=os.environ.get("EVOTAB_BASE_URL"))
    for limit in ("--max-steps", "--max-seconds", "--stop-at"):
        parser.add_argument(limit, type=float)
    for flag in ("--force", "--json", "--rows", "--slow"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args(words)
    if options.force and not options.out:
        parser.error("--force needs --out")
    if options.base_url and not re.fullmatch(r"https?://[^#\s]+", options.base_url):
        parser.error("--base-url must start with https:// or http:// and have no # or space")
    if not file_in(options.spec):
        parser.error("--slow is for a Python file or a robot's model, as in 'env=task.py'")
    return options


def say(kind: str, words: object) -> None:
    text = str(words)
    for keyword, flag in SPELLINGS.items():
        text = text.replace(keyword, flag)
    print(f"{kind}: {text}", file=sys.stderr)


def prepared(folder: Path, force: bool, stack: ExitStack) -> Path:
    """Gives the run's file. It fails before any training if work in the folder would be lost."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    stack.enter_context(closing(_native.FolderLock(folder)))
    present = [it for it in folder.iterdir() if _native.is_a_runs(it.name)]
    for path in present:
        if force:
            path.unlink()
        elif _native.is_users_file(path):
            raise ValueError(
                f"{path} exists, and is no earlier export of this kind. Move it, choose another "
                "--out, or add --force to replace it."
            )
    if present and not force and folder / RUN_FILE not in present:
        raise AnotherRun
    return folder / RUN_FILE


def report(run: Run, options: argparse.Namespace) -> None:
    summary: dict[str, Any] = dict(run._summary)
    link = run.link and (f"{options.base_url}#" if options.base_url else "") + summary["link"]
    summary |= {"link": link, "verdict": run.verdict, "solved": run.solved}
    summary |= {"real_return": run.real_return, "confirmed": run.confirmed}
    if options.json:
        print(json.dumps(summary))
        return
    print(run.verdict.replace("slow=True", "--slow"))
    print(f"task         {summary['task']}")
    early = f", ended by --{run.stopped_by.replace('_', '-')}" if run.stopped_by else ""
    work = f"{run.iterations} iterations, {run.steps} steps, {run.seconds:.2f} s"
    print(f"trained      {work}{early}")
    print(f"fingerprint  {run.fingerprint}")
    if link and len(summary["link"]) > _native.LONGEST_SPEC:
        say(
            "warning",
            f"The link is too long for an address. Share the {RUN_FILE} that --out writes, which "
            "the page and `evotab verify` take.",
        )
    if link:
        print(f"link         {link}")


def carry_out(options: argparse.Namespace) -> int:
    threads, folder = threads_of(options.threads), options.out
    out = sys.stdout
    rows = (lambda row: print(json.dumps(row), file=out, flush=True)) if options.rows else None
    control = Control(options.max_steps, options.max_seconds, options.stop_at, rows)
    # What the environment prints must not end up in the JSON.
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        task = Task(options.spec, is_slow=options.slow)
        checkpoint = partial(prepared, folder, options.force, stack) if folder else lambda: None
        try:
            run = trained(task, "", Vectors(), threads, None, checkpoint, control)
        except AnotherRun:
            raise ValueError(
                f"{folder} holds another run's files. Choose another folder, or add --force."
            ) from None
        if folder:
            results = run._native.results(run._spaces)
            save({folder / name: contents for name, contents in results}, force=True)
    report(run, options)
    has_failed = run.interrupted or run.diverged or "error" in run._summary
    return 1 if has_failed or run.confirmed is False else 0


def is_a_refusal(error: BaseException) -> bool:
    """An exception from the environment's own code needs its traceback, and one of ours does not."""
    last = Path(traceback.extract_tb(error.__traceback__)[-1].filename)
    is_remote = type(error.__cause__).__name__ == "RemoteTraceback"
    return last.parent == Path(__file__).parent and not is_remote


def train_in_cpython(words: list[str]) -> int:
    """`words` are those after `train`. It gives the exit status."""
    options, usual = options_in(words), warnings.showwarning

    def show(message: Any, category: type[Warning], *rest: Any, **named: Any) -> None:
        if issubclass(category, EvotabWarning):
            say("warning", message)
        else:
            usual(message, category, *rest, **named)

    with warnings.catch_warnings():
        warnings.showwarning = show
        try:
            return carry_out(options)
        except KeyboardInterrupt:
            say("error", "Interrupted.")
            return 1
        except (ValueError, TypeError, OSError) as error:
            if not is_a_refusal(error):
                raise
            say("error", error)
            return 1 if isinstance(error, OSError) else 2
