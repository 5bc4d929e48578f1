"""One time limit for a whole command: starting up, reading, searching and recording the answer."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from planner.context import holding
from planner.launch import UNCOUNTED_LAUNCH

LEAST_SEARCH = 0.3
"""Seconds that a search still gets if reading took all the time."""
LONGEST_LAUNCH = 1.0
FOR_A_PLAN, FOR_A_REPORT = 0.75, 4.0
"""How long it takes to check, record and show an answer, as a multiple of the time to read its question."""
FIRST_PLAN = 0.5
"""Likewise, how long it takes to find some plan."""


@dataclass
class _Stopwatch:
    began: float
    launch: float
    answering: float
    reading: float | None = None
    """Known once the first search asks for its time."""


_running: ContextVar[_Stopwatch | None] = ContextVar("running", default=None)


@contextmanager
def one_limit(answering: float = FOR_A_PLAN) -> Iterator[None]:
    """All that this thread does inside shares a limit. It also decorates, and the outermost counts."""
    launch = min(time.process_time(), LONGEST_LAUNCH) if UNCOUNTED_LAUNCH and UNCOUNTED_LAUNCH.pop() else 0
    with holding(_running, _running.get() or _Stopwatch(time.monotonic(), launch, answering)):
        yield


def left_to_search(limit: float, *, optional: bool = False, plans: int = 1) -> float:
    """Less the time to answer with that many plans. Finding one comes first, unless that is optional."""
    if (watch := _running.get()) is None:
        return limit
    taken = time.monotonic() - watch.began
    if watch.reading is None:
        watch.reading = taken
    left = limit - watch.launch - taken
    # Each further plan is checked while the clock runs, and only stored afterwards.
    spare = left - watch.reading * (watch.answering + (plans - 1) * FOR_A_PLAN / 4)
    least = 0 if optional else max(min(limit, LEAST_SEARCH), min(left, watch.reading * FIRST_PLAN))
    return max(least, spare)
