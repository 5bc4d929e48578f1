"""Searches that end early: on Ctrl-C, keeping the work so far, or because nobody waits for them any more."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, suppress
from contextvars import ContextVar
from typing import TypeVar

from planner.context import holding
from planner.errors import Undecided
from planner.stack import on_roomy_stack

Result = TypeVar("Result")
_cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)
_stopped: ContextVar[threading.Event | None] = ContextVar("stopped", default=None)


def cancelled_by(event: threading.Event) -> AbstractContextManager[None]:
    """Inside this block, a search stops once the event is set, and what it found is dropped."""
    return holding(_cancelled, event)


def stopped_by(event: threading.Event) -> AbstractContextManager[None]:
    """Inside this block, setting the event acts as Ctrl-C does: a search ends, and keeps what it found."""
    return holding(_stopped, event)


def stop_if_cancelled() -> None:
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise Undecided("The search was cancelled, and nothing was recorded.")


def interruptible(work: Callable[[threading.Event], Result]) -> Result:
    """Run work that stops when its event is set. The first Ctrl-C sets it, so the work so far is kept."""
    stop, cancelled = threading.Event(), _cancelled.get() or threading.Event()
    stopped = _stopped.get() or threading.Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            running = pool.submit(on_roomy_stack, work, stop)
            with suppress(KeyboardInterrupt):
                # A notebook's interrupt, and any on Windows, is noticed only between waits.
                while wait([running], timeout=0.1).not_done and not (cancelled.is_set() or stopped.is_set()):
                    pass
        finally:
            stop.set()
        result = running.result()
    stop_if_cancelled()
    return result
