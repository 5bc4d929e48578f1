"""Text that is safe to print anywhere: escaped names, short hashes and suggested commands."""

import re
import shlex
from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path

from planner.context import holding

SHORT_HASH = 12
# Controls, line separators, direction marks and overrides, and the bytes of an undecodable file name.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_state: ContextVar[Path | None] = ContextVar("state", default=None)


def safe(text: object) -> str:
    """One line of text, with each character that would steer a terminal spelled out, as in \\x1b."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def hints_keep(state: Path | None) -> AbstractContextManager[None]:
    """Inside this block, suggested commands name this state folder."""
    return holding(_state, state)


def command_line(*words: object) -> str:
    """`planner` and these words, quoted for a shell, with the --state in force."""
    state = _state.get()
    return safe(shlex.join(map(str, ("planner", *words, *(("--state", state) if state else ())))))
