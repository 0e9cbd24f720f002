"""A line of progress, and Ctrl-C between slices of work."""

import signal
import sys
import threading
import time
from types import FrameType
from typing import Any, Self

from ._words import in_notebook

EVERY_SECONDS = 0.25
WIDTH = 20


class Progress:
    """While it is entered, a first Ctrl-C only sets `interrupted`, so that no slice is cut short."""

    def __init__(self, shown: bool | None) -> None:
        self.interrupted = False
        self.shown = sys.stderr.isatty() or in_notebook() if shown is None else shown
        # A notebook paints the error stream red.
        self._out = sys.stdout if in_notebook() else sys.stderr
        self._due, self._length = time.monotonic() + EVERY_SECONDS, 0
        self._handler: Any = None

    def __enter__(self) -> Self:
        is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if is_usual and threading.current_thread() is threading.main_thread():
            self._handler = signal.signal(signal.SIGINT, self._interrupt)
        return self

    def _interrupt(self, _number: int, _frame: FrameType | None) -> None:
        if self.interrupted:
            raise KeyboardInterrupt
        self.interrupted = True

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if self._handler:
            signal.signal(signal.SIGINT, self._handler)
        if self._length:
            print("\r" + " " * self._length, end="\r", file=self._out, flush=True)
        # A caller may answer an error by starting again, which the user has just forbidden.
        if self.interrupted and isinstance(error, Exception):
            raise KeyboardInterrupt from error

    def say(self, words: str) -> None:
        if self.shown:
            print(words, file=self._out)

    def show(self, share: float, words: str) -> None:
        if not self.shown or time.monotonic() < self._due:
            return
        line = f"{'█' * round(WIDTH * share):░<{WIDTH}} {words}"
        print(f"\r{line:<{self._length}}", end="", file=self._out, flush=True)
        self._due, self._length = time.monotonic() + EVERY_SECONDS, max(self._length, len(line))
