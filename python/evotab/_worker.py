"""A vector of environments in a process of its own."""

import multiprocessing
import pickle
import signal
import sys
import traceback
import warnings
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from ._lanes import Lanes, Plan

# These start threads that a forked process lacks, and then wait for them.
UNFORKABLE = ("jax", "tensorflow")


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


def serve(plan: Any, pipe: Connection, other_end: Connection) -> None:
    other_end.close()
    # Ctrl-C goes to every process of the terminal, and the parent still has to test its policy.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Objects that draw while they are made would otherwise be the same in every worker.
    np.random.set_bit_generator(np.random.MT19937())
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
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

        context: Any = multiprocessing.get_context("fork" if can_fork() else "spawn")
        self._pipe, theirs = context.Pipe()
        arguments = (CloudpickleWrapper(plan), theirs, self._pipe)
        self._process = context.Process(target=serve, args=arguments, daemon=True)
        with warnings.catch_warnings():
            # Python warns of the core's threads, which the child never meets again.
            warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning)
            self._process.start()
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
                'vectorization_mode="sync" steps it in this process instead.'
            ) from None
        raise error from RemoteTraceback(f"\n{where}")

    def close(self) -> None:
        with suppress(OSError):
            self._pipe.send_bytes(b"")
        self._process.join(5)
        self._process.kill()
        self._process.join()
        self._pipe.close()
