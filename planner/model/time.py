"""Times and durations. Inside, both are whole minutes; a time counts from 1970-01-01 UTC."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from datetime import time as time_of_day
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator

from planner.context import holding
from planner.model.base import spelled

DAY = 1440
LONGEST = 3660 * DAY
_STORED = range(335 * DAY, 260 * 365 * DAY)
"""Wider than the years that may be typed: in UTC, or after a delay, such a time can lie outside them."""
_TIME = re.compile(
    r"(?:(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:T|\s+))?"
    r"(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::00(?:\.0+)?)?|(?=\s*[ap]m))\s*(?P<half>[ap]m)?"
    r"\s*(?P<offset>Z|[+-]\d\d(?::?\d\d)?)?",
    re.IGNORECASE | re.ASCII,
)
_DURATION = re.compile(
    r"(?:(\d{1,9}(?:\.\d{1,9})?)\s*d(?:ays?)?)?\s*"
    r"(?:(\d{1,9}(?:\.\d{1,9})?)\s*h(?:ours?|rs?)?)?\s*"
    r"(?:(\d{1,9})\s*m(?:inutes?|ins?)?)?",
    re.IGNORECASE | re.ASCII,
)
_WORK = re.compile(
    r"(?:(\d{1,9}(?:\.\d{1,9})?)\s*wd)?\s*(?:(\d{1,9}(?:\.\d{1,9})?)\s*w?h)?\s*(?:(\d{1,9})\s*w?m)?",
    re.IGNORECASE | re.ASCII,
)
USUAL_WORKDAY = 480


@dataclass
class Workday:
    """The length of `1wd`, and whether anything has been read in working time."""

    minutes: int = USUAL_WORKDAY
    used: bool = False


_workday: ContextVar[Workday | None] = ContextVar("workday", default=None)
_reading_in: ContextVar[tuple[str, date | None]] = ContextVar("reading_in", default=("UTC", None))
_writing_in: ContextVar[tuple[str, date | None] | None] = ContextVar("writing_in", default=None)


def reading_in(timezone: str, day: date | None) -> AbstractContextManager[None]:
    """Inside this block, a time without an offset or a date takes these."""
    return holding(_reading_in, (timezone, day))


def writing_in(timezone: str, day: date | None) -> AbstractContextManager[None]:
    """Inside this block, times are dumped as a person in that zone would type them, not in UTC."""
    return holding(_writing_in, (timezone, day))


@contextmanager
def working_days_of(minutes: int) -> Iterator[Workday]:
    """Inside this block, `1wd` is that long."""
    with holding(_workday, workday := Workday(minutes)):
        yield workday


def written_workday() -> int | None:
    """None unless a file for people is being written: stored lengths must not depend on a working day."""
    workday = _workday.get()
    return workday.minutes if workday and _writing_in.get() else None


def zone_name(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        known = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() in known:
        return known[name.lower()]
    city = "/" + name.lower().rpartition("/")[2].replace(" ", "_")
    example = min((zone for key, zone in known.items() if key.endswith(city)), default="Europe/Brussels")
    raise ValueError(f'no time zone "{name}". Write a name such as {example}')


def minutes_of(moment: datetime) -> int:
    return int(moment.timestamp()) // 60


def local(minute: int, timezone: str) -> datetime:
    return datetime.fromtimestamp(minute * 60, ZoneInfo(timezone))


def at(day: date, minute_of_day: int, timezone: str) -> int:
    """The instant at which the local clock shows that minute of that day."""
    midnight = datetime.combine(day, time_of_day(), ZoneInfo(timezone))
    return minutes_of(midnight + timedelta(minutes=minute_of_day))


def clock_offset(minute: int, timezone: str) -> int:
    """The minutes by which the local clock is ahead of UTC."""
    return (local(minute, timezone).utcoffset() or timedelta()) // timedelta(minutes=1)


@lru_cache(maxsize=1024)
def clock_changes(first: int, last: int, timezone: str) -> tuple[tuple[int, int], ...]:
    """Each instant after `first` and up to `last` at which the local clock jumps, and by how many minutes."""
    found = []
    for start, end in pairwise([*range(first, last, DAY), last]):
        before = clock_offset(start, timezone)
        if jump := clock_offset(end, timezone) - before:
            minutes = range(start, end + 1)
            index = bisect_left(minutes, True, key=lambda minute: clock_offset(minute, timezone) != before)
            found.append((minutes[index], jump))
    return tuple(found)


def day_span(text: str) -> tuple[int, int]:
    """A whole local day, given as an ISO date."""
    timezone = _reading_in.get()[0]
    try:
        day = date.fromisoformat(text)
        return at(day, 0, timezone), at(day, DAY, timezone)
    except (ValueError, OverflowError):
        raise ValueError(f'"{text}" is not a day that can be planned. Write it as 2026-11-07') from None


def _clock_minute(text: str, found: re.Match[str]) -> int:
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    if minute > 59 or hour * 60 + minute > DAY or (found["half"] and not 1 <= hour <= 12):
        raise ValueError(f'"{text}" is not a time of day. Write one from 00:00 to 24:00')
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].lower() == "pm" else 0)
    return hour * 60 + minute


def parse_clock(text: str) -> int | None:
    """The minute of the day for a bare time of day, else None."""
    found = _TIME.fullmatch(text.strip())
    return _clock_minute(text, found) if found and not (found["year"] or found["offset"]) else None


@lru_cache(maxsize=16384)
def _instant(text: str, timezone: str, day: date | None) -> int:
    found = _TIME.fullmatch(text.strip())
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        raise ValueError(f'"{text}" has no time of day. Write {text} 17:00, or {text} 24:00 for its end')
    if not found:
        raise ValueError(f'"{text}" is not a time. Write 2026-11-07 10:00, or 10:00 if the file has a date')
    if found["year"]:
        try:
            day = date(int(found["year"]), int(found["month"]), int(found["day"]))
        except ValueError as error:
            raise ValueError(f'"{text}" is not a date: {error}. Write year-month-day') from None
    if day is None:
        raise ValueError(f'"{text}" has no day. Write it as 2026-11-07 {text}, or give the file a date')
    stored = text.endswith(":00Z") and (day - date(1970, 1, 1)).days * DAY in _STORED
    if not (stored or 1971 <= day.year <= 2200):
        raise ValueError(f'"{text}" is outside the years 1971 to 2200')
    wall = datetime.combine(day, time_of_day()) + timedelta(minutes=_clock_minute(text, found))
    if found["offset"]:
        return minutes_of(datetime.fromisoformat(wall.isoformat() + found["offset"].upper()))
    first, second = (wall.replace(tzinfo=ZoneInfo(timezone), fold=fold) for fold in (0, 1))
    if first.utcoffset() != second.utcoffset():
        fate = "repeats" if first.timestamp() < second.timestamp() else "skips"
        options = " or ".join(each.isoformat(timespec="minutes") for each in (first, second))
        raise ValueError(f'a clock change in {timezone} {fate} "{text}". Give the offset: {options}')
    return minutes_of(first)


def parse_time(value: Any) -> int:
    if type(value) is int and value in _STORED:
        return value
    return _instant(value.isoformat() if isinstance(value, datetime) else str(value), *_reading_in.get())


@lru_cache(maxsize=4096)
def _length(text: str, workday: int | None = None) -> int:
    found = (_WORK if workday else _DURATION).fullmatch(text.strip())
    if text == "0":
        return 0
    if not found or not any(found.groups()):
        raise ValueError(f'"{text}" is not a duration. Write it with its unit, such as 45m, 1h30m, 2d or 3wd')
    units = workday or DAY, 60, 1
    minutes = sum(float(part or 0) * unit for part, unit in zip(found.groups(), units, strict=True))
    if abs(minutes - round(minutes)) > 1e-6 or minutes > LONGEST:
        raise ValueError(f'"{text}" must be a whole number of minutes, and at most {LONGEST // DAY}d')
    return round(minutes)


def parse_duration(value: Any) -> int:
    if isinstance(value, timedelta):
        value = f"{value / timedelta(minutes=1):.10g}m"
    text = f"{value}m" if type(value) is int else str(value)
    if "w" not in text.lower():
        return _length(text)
    workday = _workday.get() or Workday()
    workday.used = True
    return _length(text, workday.minutes)


def parse_lag(value: Any) -> int:
    text = f"{value}m" if type(value) is int else str(value).strip()
    return -parse_duration(text[1:]) if re.match(r"-\s*\d", text) else parse_duration(value)


@lru_cache(maxsize=16384)
def utc_text(minute: int) -> str:
    return datetime.fromtimestamp(minute * 60, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def time_text(minute: int) -> str:
    return _local_text(minute, *writing) if (writing := _writing_in.get()) else utc_text(minute)


@lru_cache(maxsize=16384)
def _local_text(minute: int, timezone: str, day: date | None) -> str:
    moment = local(minute, timezone)
    if moment.utcoffset() != moment.replace(fold=1 - moment.fold).utcoffset():
        return moment.isoformat(timespec="minutes")
    return moment.strftime("%H:%M" if moment.date() == day else "%Y-%m-%d %H:%M")


@lru_cache(maxsize=4096)
def duration_text(minutes: int) -> str:
    if minutes < 0:
        return f"-{duration_text(-minutes)}"
    days, rest = divmod(minutes, DAY)
    parts = zip((days, *divmod(rest, 60)), "dhm", strict=True)
    return "".join(f"{amount}{unit}" for amount, unit in parts if amount) or "0m"


def work_text(minutes: int, workday: int | None) -> str:
    """As in 3wd, 1wd4h or 4wh."""
    days, rest = divmod(abs(minutes), workday) if workday else (0, abs(minutes))
    parts = zip((days, *divmod(rest, 60)), "dhm", strict=True)
    text = "".join(f"{amount}{unit}" for amount, unit in parts if amount)
    return "-" * (minutes < 0) + re.sub("(?=[dhm])", "w", text, count=1) if text else "0m"


Time = Annotated[int, spelled(parse_time, time_text)]
Duration = Annotated[int, spelled(parse_duration, duration_text)]
Lag = Annotated[int, spelled(parse_lag, duration_text)]
"""A duration that may be negative."""
Timezone = Annotated[str, AfterValidator(zone_name)]
