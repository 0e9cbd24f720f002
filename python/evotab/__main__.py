"""Hands over to the evotab command, an executable that the wheel ships, unless CPython is needed."""

import os
import sys
from pathlib import Path

PROGRAM = Path(__file__).with_name("bin") / "evotab"


def is_for_cpython(words: list[str]) -> bool:
    if words[:1] != ["train"] or not {"-h", "--help"}.isdisjoint(words):
        return False
    if "--slow" in words:
        return True
    specs = [
        it for it in words if any(end in it.lower() for end in (".py", ".ipynb", ".xml", ".mjcf"))
    ]
    if not specs:
        return False
    from ._task_file import file_in, needs_cpython

    return any(needs_cpython(*found) for found in map(file_in, specs) if found)


def main() -> int:
    if is_for_cpython(sys.argv[1:]):
        from ._command import train_in_cpython

        return train_in_cpython(sys.argv[2:])
    words = ["evotab", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(PROGRAM, words)
    import signal
    import subprocess

    # Windows cannot replace a process, so this one waits, and leaves Ctrl-C to the command.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return subprocess.call(words, executable=PROGRAM.with_suffix(".exe"))


if __name__ == "__main__":
    sys.exit(main())
