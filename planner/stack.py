"""Room for a thread's Python frames.

CPython keeps frames in blocks of 16 KiB. It maps and unmaps a block each time that a call crosses the end of
one, which happened 3,400 times in `status` and took 0.04 s.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


def on_roomy_stack(work: Callable[..., Result], *given: Any) -> Result:
    return work(*given)


# A huge frame is given a block of twice its size, and the frames above it share the rest.
on_roomy_stack.__code__ = on_roomy_stack.__code__.replace(co_stacksize=2**15)
