"""Starting a run, and loading one."""

from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._baseline import Rule, name_of, played
from ._confirm import Original
from ._control import Callback, Control
from ._files import save
from ._optimizer import Optimizer
from ._policy import Policy
from ._progress import Progress
from ._run import Run
from ._settings import Vectors, spec_of, threads_of
from ._task import Task
from ._words import warn

if TYPE_CHECKING:
    from ._slow import SlowTask


class AnotherRun(ValueError):
    """A checkpoint holds another run than the one that is asked for."""


def started(
    spec: _native.Spec, threads: int, slow: "SlowTask | None", checkpoint: Path | None
) -> _native.Run:
    """From the checkpoint if there is one, and else from nothing."""
    native = _native.Run(spec, threads)
    if checkpoint is None:
        return native
    if not checkpoint.exists():
        # A path that cannot be written should show before the work is done.
        save({checkpoint: native.save()}, force=False)
        return native
    try:
        saved = _native.Run.load(checkpoint.read_bytes(), threads, slow.native if slow else None)
    except ValueError as refusal:
        raise AnotherRun(f"{checkpoint}: {refusal}") from None
    ours, theirs = set(spec.settings()), set(saved.spec().settings())
    # A slow run may have found on its way that its episodes need our limit.
    if "horizon-is-imposed=on" in ours & theirs:
        ours, theirs = (
            {it for it in own if not it.startswith("horizon=")} for own in (ours, theirs)
        )
    if others := sorted({it.split("=")[0] for it in ours ^ theirs} - {"iterations", "rollout"}):
        raise AnotherRun(
            f"{checkpoint} holds a run that differs in {', '.join(others)}. Choose another "
            "checkpoint, or delete that one to start again."
        )
    saved.set_iterations(native.goal())
    return saved


def beside(run: Run, given: Task, rule: Rule | None) -> Run:
    """It plays the function before the training, so that a mistake in it shows at once."""
    if rule is not None:
        sample = played(given, run._native.spec(), rule)
        run.baseline_return = sample.mean if sample else None
        result = f"averages {sample}" if sample else "diverges"
        run._baseline_words = f" As a baseline, {name_of(rule)} {result}."
    return run


def trained(
    given: Task,
    settings: str,
    vectors: Vectors,
    threads: int,
    progress: bool | None,
    checkpoint: Callable[[], Path | None],
    control: Control,
    baseline: Rule | None = None,
) -> Run:
    """It asks for the `checkpoint` only once the settings are known to be good."""
    if given.is_slow:
        slow, settings = given.slow(vectors, threads), given.run_settings(settings)
        # Bad settings are refused before the search for a time limit.
        for caution in slow.spec(settings).cautions(source=""):
            warn(caution)
        spec, file = slow.spec(slow.limited(settings, progress)), checkpoint()
        native = started(spec, slow.threads, slow, file)
        run = Run(native, slow.threads, slow=slow, checkpoint=file)
        return beside(run, given, baseline)._go_on(None, progress, control)
    spec, compiled, original = given.spec(settings), given.compiled, None
    for caution in spec.cautions(compiled.text if compiled else ""):
        warn(compiled.snapshot.explained(caution) if compiled else caution)
    if compiled and given.checks:
        original = Original(
            given.recipe, given.makes_new_objects(), bool(given.base), compiled.is_robot
        )
    file = checkpoint()
    native = started(spec, threads, None, file)
    run = Run(native, threads, original=original, checkpoint=file, compiled=compiled)
    if given.check:
        run.check = given.check
        Progress(progress).say(given.check)
    return beside(run, given, baseline)._go_on(None, progress, control)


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
    checkpoint: str | PathLike[str] | None = None,
    max_steps: float | None = None,
    max_seconds: float | None = None,
    stop_at: float | None = None,
    callback: Callback | None = None,
    baseline: Rule | None = None,
    slow: bool = False,
    num_envs: int = 8,
    vectorization_mode: Literal["sync", "async"] | None = None,
    **settings: Any,
) -> Run:
    """Trains a task to its end, or until Ctrl-C.

    Args:
        task: One of evotab's tasks by name, an MJCF or Gymnasium file, a spec or a link. Or your
            own environment, which is compiled if it can be: a class, a Gymnasium id, a function
            that makes one, or an object with its wrappers. A Gymnasium file that the compiler
            refuses is imported, which runs it.
        spec: Settings as text, such as "algo=ars&sigma=0.1".
        base: The task that a wrapper goes round, or whose rules a robot follows.
        env_kwargs: The arguments of the class or the function.
        reward_threshold: The return that solves your own environment.
        threads: By default one for each core. The result is the same.
        progress: Whether to show it; by default in a terminal or a notebook.
        check: Whether to compare a compiled environment with itself in CPython, before and after.
        checkpoint: An .evotab file that is saved every few seconds, and from which the same call
            goes on after an interruption.
        max_steps: Ends the run early, after the iteration in which it reaches so many steps.
        max_seconds: Ends the run after so many seconds of training, with its last whole iteration.
        stop_at: Ends the run early, once a policy has this mean return on validation episodes.
        callback: Is called with each iteration's row of the history, as a dict. If it returns
            False, the run ends there.
        baseline: A function from an observation to an action, whose return the verdict then gives.
        slow: Takes the slow path even where there is a fast one.
        num_envs: On the slow path, the environments in each vector, up to 16.
        vectorization_mode: On the slow path, "sync" steps them in this process, and "async" in a
            process for each thread. By default that is "async" wherever it is safe.
        settings: The keys of a spec, with `_` for `-`, and `lambda_` for `lambda`. `start` takes a
            `Policy`, a `Run` or a path, and begins from that policy.
    """
    vectors, count = Vectors(num_envs, vectorization_mode), threads_of(threads)
    spec, file = spec_of(spec, settings), None if checkpoint is None else Path(checkpoint)
    control = Control(max_steps, max_seconds, stop_at, callback)
    if baseline is not None and not callable(baseline):
        raise TypeError(f"baseline must be a function of an observation, not {baseline!r}.")
    given = Task(task, spec, base, env_kwargs or {}, reward_threshold, slow, check)
    return trained(given, spec, vectors, count, progress, lambda: file, control, baseline)


def load(
    path: str | PathLike[str],
    task: Any = None,
    *,
    base: str | None = None,
    env_kwargs: Mapping[str, Any] | None = None,
    reward_threshold: float | None = None,
    threads: int | None = None,
) -> Any:
    """Reads a `Policy` from a policy.json, a `Run` from an .evotab file or its folder, or a saved
    `Optimizer`.

    An unfinished run comes as it stands, and its `resume()` goes on. A run of the slow path
    needs its `task` again, with the keywords that describe it, as `train` took them.
    """
    file = Path(path) / "run.evotab" if Path(path).is_dir() else Path(path)
    if file.suffix.lower() == ".json":
        return Policy(file.read_text("utf-8"))
    contents, count = file.read_bytes(), threads_of(threads)
    if contents.startswith(_native.OPTIMIZER_MAGIC):
        return Optimizer._of_bytes(contents)
    if task is None:
        native = _native.Run.load(contents, count, None)
        run = Run(native, count)
        native.close()
        return run._take_outcome()
    slow = Task(task, "", base, env_kwargs or {}, reward_threshold, True).slow(Vectors(), count)
    native = _native.Run.load(contents, slow.threads, slow.native)
    if "env=custom" not in native.spec().settings():
        raise ValueError(f"{file} holds its own task, so load it without one.")
    from ._slow import playing

    run = Run(native, slow.threads, slow)
    try:
        playing([slow], [], lambda _: native.close())
        return run._take_outcome()
    finally:
        slow.close()
