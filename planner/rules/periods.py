"""Windows among a rule's fields: their edges, and their words."""

from collections.abc import Callable, Sequence

from planner.model.windows import ALWAYS, Period, window_data
from planner.model.wording import names


def edges(windows: Sequence[Period], once: bool) -> list[int]:
    """The instants of those that happen once, or else the minutes of the day of those that repeat."""
    chosen = (window for window in windows if bool(window.weekdays) != once)
    return [edge for window in chosen for edge in (window.start, window.end) if edge not in ALWAYS]


def describe(windows: Sequence[Period], span: Callable[[int, int], str]) -> str:
    words = (str(window_data(each)) if each.weekdays else span(each.start, each.end) for each in windows)
    return names(words, joiner="or")
