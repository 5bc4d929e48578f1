"""The values of Project XML's elements."""

import re
from datetime import datetime
from typing import Any

from planner.formats.project.outline import Limit, LinkKind
from planner.model.time import at

LINK_KINDS: dict[str, LinkKind] = {"0": "FF", "1": "FS", "2": "SF", "3": "SS"}
AS_LATE_AS_POSSIBLE = "1"
LIMITS: dict[str, Limit] = {
    "2": "starts_at",
    "3": "ends_at",
    "4": "not_before",
    "5": "starts_by",
    "6": "ends_not_before",
    "7": "ends_by",
}
NO_RESOURCE = "-65535"
REMAINING_WORK, ACTUAL_WORK = "1", "2"
"""Types of timephased data."""
_ELAPSED = {4, 6, 8, 10, 12, 20}
_PERCENT = {19, 20}
_ESTIMATED = 32
"""Added to a format's number when the value carries a question mark."""
_LENGTH = re.compile(r"PT(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?")


def children(node: Any, path: str) -> list[Any]:
    return list(node.iterfind("/".join(f"{{*}}{step}" for step in path.split("/"))))


def text_of(node: Any, path: str) -> str:
    return str(node.findtext("/".join(f"{{*}}{step}" for step in path.split("/"))) or "").strip()


def is_set(node: Any, path: str) -> bool:
    return text_of(node, path) in ("1", "true")


def has_fixed_duration(task: Any) -> bool:
    """Such a duration runs on the task's own calendar, through its splits and its resources' leave."""
    return text_of(task, "Type") == "1"


def _format(node: Any, path: str) -> int:
    return int(text_of(node, path) or 0) % _ESTIMATED


def is_elapsed(node: Any, path: str) -> bool:
    return _format(node, path) in _ELAPSED


def is_percent(node: Any, path: str) -> bool:
    return _format(node, path) in _PERCENT


def length_of(node: Any, path: str) -> float | None:
    """In minutes."""
    if not (text := text_of(node, path)):
        return None
    if not (found := _LENGTH.fullmatch(text)):
        raise ValueError(f'its {path} "{text[:40]}" is not a length such as PT8H0M0S')
    return sum(
        float(amount or 0) * unit for amount, unit in zip(found.groups(), (60, 1, 1 / 60), strict=True)
    )


def moment_of(node: Any, path: str, timezone: str) -> int | None:
    """None also for 1970 and before, which is how some tools write "no date"."""
    if not (text := text_of(node, path)):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f'its {path} "{text[:40]}" is not a time such as 2026-11-07T08:00:00') from None
    if moment.year > 2200:
        raise ValueError(f"its {path} is after the year 2200")
    minute = moment.hour * 60 + moment.minute + (moment.second >= 30)
    return at(moment.date(), minute, timezone) if moment.year > 1970 else None
