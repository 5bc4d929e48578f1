"""Time a command and find its peak memory.

A process starts with its parent's peak, so the command is started by this file, run as a small program.
"""

import contextlib
import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Measured(NamedTuple):
    seconds: float
    peak_mb: int
    """Of the largest single process."""
    code: int
    output: str
    errors: str
    cpu_seconds: float


def measure(*command: object, folder: Path) -> Measured:
    words = [sys.executable, "-I", "-S", __file__, *map(str, command)]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, start_new_session=True) as launcher:
        try:
            return Measured(*json.loads(launcher.stdout.readline()))
        finally:
            # The whole group, since a solver that ran out of time can leave a child such as CBC behind.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(launcher.pid, signal.SIGKILL)


def _launch(command: list[str]) -> Measured:
    import tempfile

    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        code = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        seconds = time.perf_counter() - started
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        peak = used.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        output.seek(0)
        errors.seek(0)
        return Measured(seconds, peak, code, output.read(), errors.read(), used.ru_utime + used.ru_stime)


if __name__ == "__main__":
    print(json.dumps(_launch(sys.argv[1:])))
