"""A vector of environments in a process of its own."""

import multiprocessing
import os
import pickle
import signal
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

from ._lanes import Lanes, Plan

# These start threads that a forked process lacks, and then wait for them.
UNFORKABLE = ("jax", "tensorflow")
WAY_ON = 'vectorization_mode="sync" steps the environment in your own process instead.'


class RemoteTraceback(Exception):
    """Where an exception was raised in a worker."""


def can_fork() -> bool:
    """Only a fork has the present values of all modules, which a new process would import afresh."""
    is_safe = sys.platform == "linux" and not any(name in sys.modules for name in UNFORKABLE)
    return is_safe and not multiprocessing.current_process().daemon


def portable(error: BaseException) -> BaseException:
    with suppress(Exception):
        copy: BaseException = pickle.loads(pickle.dumps(error))
        return copy
    return RuntimeError(f"{type(error).__name__}: {error}")


def reopen_files() -> None:
    """A fork shares its parent's place in each open file, so workers would disturb each other's reads."""
    import fcntl

    for path in list(Path("/proc/self/fd").iterdir()):
        number = int(path.name)
        with suppress(OSError):
            if path.is_file() and fcntl.fcntl(number, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
                own = os.open(path, os.O_RDONLY)
                os.lseek(own, os.lseek(number, 0, os.SEEK_CUR), os.SEEK_SET)
                os.dup2(own, number)
                os.close(own)


def survives_fork(trial: Callable[[], object], seconds: float) -> bool:
    """An environment that leans on a thread, or that starts processes, hangs or fails in a worker."""

    def attempt() -> None:
        prepare()
        with suppress(BaseException):
            trial()
            os._exit(0)
        os._exit(1)

    process = started("fork", attempt)
    process.join(seconds)
    has_survived = process.exitcode == 0
    process.kill()
    process.join()
    return bool(has_survived)


def started(method: str, target: Callable[..., None], *arguments: Any) -> Any:
    context: Any = multiprocessing.get_context(method)
    process = context.Process(target=target, args=arguments, daemon=True)
    with warnings.catch_warnings():
        # Python warns of the core's threads, which the child never meets again.
        warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning)
        process.start()
    return process


def prepare() -> None:
    # Ctrl-C goes to every process of the terminal, and the parent still has to test its policy.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Objects that draw while they are made would otherwise be the same in every worker.
    np.random.set_bit_generator(np.random.MT19937())
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    if sys.platform == "linux":
        reopen_files()


def serve(plan: Any, pipe: Connection, other_end: Connection) -> None:
    other_end.close()
    prepare()
    with closing(Lanes(plan.fn)) as lanes, suppress(EOFError, ConnectionError):
        while request := pipe.recv_bytes():
            try:
                answer = lanes.answer(request)
            except BaseException as error:  # noqa: BLE001 (the parent raises it again)
                pipe.send_bytes(b"")
                return pipe.send((portable(error), traceback.format_exc()))
            pipe.send_bytes(answer)


class Worker:
    def __init__(self, plan: Plan) -> None:
        from gymnasium.vector.utils import CloudpickleWrapper

        self._pipe, theirs = multiprocessing.Pipe()
        method = "fork" if can_fork() else "spawn"
        self._process = started(method, serve, CloudpickleWrapper(plan), theirs, self._pipe)
        theirs.close()

    def answer(self, request: bytes) -> bytes:
        try:
            self._pipe.send_bytes(request)
            if answer := self._pipe.recv_bytes():
                return bytes(answer)
            error, where = self._pipe.recv()
        except (EOFError, ConnectionError):
            self._process.join(1)
            raise RuntimeError(
                f"The environment ended its process, with the exit code {self._process.exitcode}. "
                + WAY_ON
            ) from None
        raise error from RemoteTraceback(f"\n{where}That was in a worker process. {WAY_ON}")

    def close(self) -> None:
        with suppress(OSError):
            self._pipe.send_bytes(b"")
        self._process.join(5)
        self._process.kill()
        self._process.join()
        self._pipe.close()
