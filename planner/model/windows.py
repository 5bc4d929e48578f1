"""Windows of time as files state them, and the half-open spans they come to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BeforeValidator

from planner.model.base import listed, spelled
from planner.model.time import DAY, at, day_span, local, parse_clock, parse_time, time_text

Span = tuple[int, int]
ALWAYS: Span = (0, 10**9)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
EVERY_DAY = tuple(range(7))
_DASH = r"\s?(?:-|\u2013|\u2014|\bto\b)\s?"
_RANGE = re.compile(rf"(?:(\d{{4}}-\d\d-\d\d|[a-z][a-z,/& \u2013-]*) )?([\d:apm ]+?){_DASH}([\d:apm ]+)")
_DATE = r"\d{4}-\d\d-\d\d"
_EDGE = rf"{_DATE}(?: [\d:apm ]+?)?|\d[\d:apm ]*?"
_ENDS = (
    re.compile(rf"(?:from )?(?P<from>{_DATE}(?: [\d:apm ]+?)?){_DASH}(?P<to>{_DATE}(?: [\d:apm ]+)?)"),
    re.compile(rf"from (?P<from>{_EDGE})"),
    re.compile(rf"(?P<from>{_EDGE}) ?-"),
    re.compile(rf"until (?P<to>{_EDGE})"),
)
_FORMS = (
    'Write 09:00-17:00, "Mon-Fri 09:00-17:00", "2026-11-07 09:00-17:00", "2026-11-07 to 2026-11-09", '
    '"from 13:00" or "until 13:00"'
)


@dataclass(frozen=True, slots=True)
class Period:
    """A window that happens once: two instants or, with `weekdays`, two minutes of each such day."""

    start: int
    end: int
    weekdays: tuple[int, ...] = ()


def parse_weekdays(text: str) -> tuple[int, ...]:
    days: set[int] = set()
    for run in re.split(r"[,/& ]+", re.sub(_DASH, "-", text).strip(", ")):
        ends = [
            next((i for i, day in enumerate(WEEKDAYS) if len(name) > 1 and day.startswith(name)), -1)
            for name in run.split("-")
        ]
        if -1 in ends or len(ends) > 2:
            raise ValueError(f'"{run}" is not a weekday or a run of them, such as Mon or Mon-Fri')
        days.update((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))
    return tuple(sorted(days))


def _from_text(text: str) -> Period:
    tidy = " ".join(text.lower().split())
    if re.fullmatch(_DATE, tidy):
        return parse_window({"from": tidy, "to": tidy})
    for form in _ENDS if len(tidy) < 200 else ():
        if ends := form.fullmatch(tidy):
            return parse_window(ends.groupdict())
    found = _RANGE.fullmatch(tidy) if len(tidy) < 200 else None
    start, end = (parse_clock(found[2]), parse_clock(found[3])) if found else (None, None)
    if not found or start is None or end is None or start == DAY:
        raise ValueError(f'"{text}" is not a window. {_FORMS}')
    if start == end:
        raise ValueError(f'"{text}" ends when it starts. For a whole day write 00:00-24:00')
    days = found[1] or ""
    if not days[:1].isdigit():
        return Period(start, end + DAY * (end < start), parse_weekdays(days) if days else EVERY_DAY)
    last_day = local(parse_time(f"{days} 12:00Z"), "UTC").date() + timedelta(days=end < start)
    return Period(parse_time(f"{days} {found[2]}"), parse_time(f"{last_day} {found[3]}"))


def _edge(value: Any, side: int) -> int:
    """A bare date stands for the whole of that day."""
    whole_day = isinstance(value, str) and re.fullmatch(_DATE, value)
    return parse_time(day_span(value)[side] if whole_day else value)


def parse_window(value: Any) -> Period:
    if isinstance(value, Period):
        return value
    if not isinstance(value, dict):
        return _from_text(str(value))
    value = {str(key).lower(): end for key, end in value.items() if end is not None}
    if not value or set(value) - {"from", "to"}:
        raise ValueError(f"a window has the keys from and to, not {', '.join(map(str, value))}. {_FORMS}")
    start = _edge(value["from"], 0) if "from" in value else ALWAYS[0]
    end = _edge(value["to"], 1) if "to" in value else ALWAYS[1]
    if end <= start:
        raise ValueError(f"this window ends ({value['to']}) no later than it starts ({value['from']})")
    return Period(start, end)


def window_data(window: Period) -> str | dict[str, str]:
    if not window.weekdays:
        ends = {"from": window.start, "to": window.end}
        return {key: time_text(minute) for key, minute in ends.items() if minute not in ALWAYS}
    days = ",".join(WEEKDAYS[day][:3].title() for day in window.weekdays)
    end = window.end - DAY * (window.end > DAY)
    hours = "-".join(f"{minute // 60:02}:{minute % 60:02}" for minute in (window.start, end))
    return hours if window.weekdays == EVERY_DAY else f"{days} {hours}"


def merged(spans: Iterable[Span]) -> list[Span]:
    """Sorted spans, with those that touch joined."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        elif start < end:
            joined.append((start, end))
    return joined


@lru_cache(maxsize=16384)
def _midnight(day: date, timezone: str) -> int | None:
    """None if the clocks change on that day or the next."""
    start = at(day, 0, timezone)
    return start if at(day, 2 * DAY, timezone) - start == 2 * DAY else None


def _on(day: date, window: Period, timezone: str) -> Span:
    if (midnight := _midnight(day, timezone)) is None:
        return at(day, window.start, timezone), at(day, window.end, timezone)
    return midnight + window.start, midnight + window.end


def expand(windows: Iterable[Period], within: Span, timezone: str) -> list[Span]:
    """The windows as merged spans, cut to `within`."""
    spans: list[Span] = []
    for window in windows:
        if not window.weekdays:
            spans.append((window.start, window.end))
            continue
        first, last = (local(minute, timezone).date() for minute in within)
        days = (first + timedelta(days=offset) for offset in range(-1, (last - first).days + 1))
        spans += [_on(day, window, timezone) for day in days if day.weekday() in window.weekdays]
    return merged((max(start, within[0]), min(end, within[1])) for start, end in spans)


def outside(spans: Iterable[Span], within: Span = ALWAYS) -> list[Span]:
    """What is left of `within` once the spans are taken out."""
    edges = [within[0], *(edge for span in merged(spans) for edge in span), within[1]]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    return merged((max(start, within[0]), min(end, within[1])) for start, end in gaps)


def common(first: Iterable[Span], second: Iterable[Span]) -> list[Span]:
    return outside([*outside(first), *outside(second)])


def overlap(first: Span, second: Span) -> int:
    return max(0, min(first[1], second[1]) - max(first[0], second[0]))


_WRITTEN = str | dict[str, str]
Window = Annotated[
    Period, spelled(parse_window, window_data, given=_WRITTEN, written=_WRITTEN, when="always")
]
Windows = Annotated[
    tuple[Window, ...],
    BeforeValidator(listed, json_schema_input_type=list[str | dict[str, str]] | str | dict[str, str]),
]
