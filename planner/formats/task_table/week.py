"""A task table names no calendar, so its working week is worked out from its dates."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from planner.formats.project.calendars import OFFICE_DAY, Shifts, Week, days_from
from planner.model.time import DAY

WEEKS = {
    "Monday to Friday": (0, 1, 2, 3, 4),
    "Monday to Saturday": (0, 1, 2, 3, 4, 5),
    "Sunday to Thursday": (6, 0, 1, 2, 3),
    "every day": (0, 1, 2, 3, 4, 5, 6),
}


class Dated(NamedTuple):
    """What one row shows of the week."""

    first: date
    last: date
    days: int | None
    """Its duration, in started working days."""


def _usual_hours(starts: Sequence[int], ends: Sequence[int]) -> Shifts:
    """From the minutes of the day at which tasks start and end. One odd task does not set the hours."""
    opens, closes = OFFICE_DAY[0][0], OFFICE_DAY[-1][1]
    start, end = (
        Counter(sorted(clocks, reverse=last)).most_common(1)[0][0] if clocks else usual
        for clocks, last, usual in ((starts, False, opens), (ends, True, closes))
    )
    if start in (opens, OFFICE_DAY[1][0]) and (closes in ends or end in (OFFICE_DAY[0][1], closes)):
        return OFFICE_DAY
    return ((start, end),) if start < end else ((0, DAY),)


def possible_hours(starts: Sequence[int], ends: Sequence[int]) -> list[Shifts]:
    """The likeliest first. Where durations are in parts of a day, few tasks start or end with the day."""
    clocks = [*starts, *ends]
    widest = [((min(clocks), max(clocks)),)] if len(set(clocks)) > 1 else []
    return list(dict.fromkeys([_usual_hours(starts, ends), OFFICE_DAY, *widest]))


def usual_days(rows: Sequence[Dated]) -> str:
    """The shortest week that suits the most rows. Two rows are needed to outvote Monday to Friday."""

    def suits(row: Dated, week: Sequence[int]) -> bool:
        if row.first.weekday() not in week or row.last.weekday() not in week:
            return False
        return row.days in (None, sum(day.weekday() in week for day in days_from(row.first, row.last)))

    usual = next(iter(WEEKS))
    lead = 1 + len(rows) // 10 if len(rows) > 1 else 0
    return max(WEEKS, key=lambda name: sum(suits(row, WEEKS[name]) for row in rows) + lead * (name == usual))


def week_of(days: str, hours: Shifts) -> Week:
    return tuple(hours if day in WEEKS[days] else () for day in range(7))
