"""The stopwatch that every contestant runs under, ours included. It reports to a JSON-lines file."""

import json
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

GRACE = 3
"""Seconds past the limit after which a process that has not stopped is ended."""


class Clock:
    def __init__(self, events: Path, limit: float, target: int | None) -> None:
        self._events = events.open("w", encoding="utf-8", buffering=1)
        self._limit, self._target = limit, target
        self._started = 0.0
        self._best: int | None = None

    def start(self) -> None:
        """Call with the imports done and the case in memory, before any model is built."""
        signal.setitimer(signal.ITIMER_REAL, self._limit + GRACE)
        self._started = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    @property
    def left(self) -> float:
        return max(0.01, self._limit - self.seconds)

    def found(self, points: int, plan: Callable[[], Any] | None = None) -> bool:
        """Note a plan. True if it is good enough to stop at."""
        seconds = self.seconds
        if self._best is None or points < self._best:
            self._best = points
            self.note(seconds=seconds, points=points, plan=plan() if plan else None)
        return self._target is not None and points <= self._target

    def finish(self, status: str, bound: int | None = None, **more: Any) -> None:
        self.note(seconds=self.seconds, status=status, bound=bound, **more)

    def note(self, **event: Any) -> None:
        self._events.write(json.dumps(event) + "\n")
