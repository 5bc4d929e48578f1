"""Naming an argument in a message, in the words of whoever called: `time_limit` or `--time-limit`."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar

from planner.context import holding

Spelling = Callable[[str, str | None], str]
"""Words an argument, given its Python name and perhaps an example value."""

_FLAGS = {
    "columns": "--column",
    "output": "-o",
    "repository": "--github",
    "reviewer": "--as",
    "save_as": "--save-scenario",
    "signer": "--as",
}


def flag(name: str, value: str | None = None) -> str:
    """As a command takes it. For text that is stored or returned, which is the same for every caller."""
    spelled = _FLAGS.get(name) or f"--{name.replace('_', '-')}"
    return spelled if value is None else f"{spelled} {value}"


def keyword(name: str, value: str | None = None) -> str:
    """As a function takes it. A value such as `end=HEADER` is one entry of a mapping."""
    if value is None:
        return f"`{name}`"
    key, equals, entry = value.partition("=")
    return f'`{name}={{"{key}": "{entry}"}}`' if equals else f'`{name}="{value}"`'


_spelling: ContextVar[Spelling] = ContextVar("spelling", default=keyword)


def argument(name: str, value: str | None = None) -> str:
    """As the present caller would write it. For error messages."""
    return _spelling.get()(name, value)


def arguments_as(spelling: Spelling) -> AbstractContextManager[None]:
    """Inside this block, errors name arguments this way."""
    return holding(_spelling, spelling)
