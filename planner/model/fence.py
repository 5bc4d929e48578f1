"""Keeping a caller who is not the user, such as an agent, to the files under one folder."""

import os
from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path

from planner.context import holding
from planner.errors import Refused

_root: ContextVar[Path | None] = ContextVar("root", default=None)


class OutOfReach(Refused):
    """A path leads out of the fence."""


def fenced(root: Path) -> AbstractContextManager[None]:
    return holding(_root, root.resolve())


def within_reach(path: Path) -> Path:
    """The path, unless it leads out of the fence. Ask first: even whether a file exists is private."""
    root = _root.get()
    if root and ("\0" in str(path) or not Path(os.path.realpath(path)).is_relative_to(root)):
        raise OutOfReach(f"{path} leads outside {root}, and only files under that folder may be used.")
    return path
