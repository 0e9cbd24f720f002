"""Hands over to the evotab command, an executable that the wheel ships."""

import os
import signal
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(__file__).with_name("bin") / "evotab"


def main() -> int:
    words = ["evotab", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(PROGRAM, words)
    # Windows cannot replace a process, so this one waits, and leaves Ctrl-C to the command.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return subprocess.call(words, executable=PROGRAM.with_suffix(".exe"))


if __name__ == "__main__":
    sys.exit(main())
