"""Dates, times, lengths and counts as people type them into tables. Whatever is ambiguous is refused."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any
from unicodedata import normalize

from dateutil import parser

from planner.formats.importing.listing import tidy
from planner.formats.importing.placeholders import is_placeholder
from planner.formats.table.languages import in_english
from planner.model.arguments import argument
from planner.model.source import DateOrder
from planner.model.time import DAY, parse_clock, parse_duration
from planner.model.windows import WEEKDAYS

NUMERIC_DATE = re.compile(r"(?<![\d:.])(\d{4}|\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:])")
CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)(?:(?P<mark>[:.h])(?P<minute>\d\d)(?!\d)(?P<seconds>:\d\d(?:\.\d+)?)?"
    r"|h\b|(?= ?[ap]\.?m\b))"
    r"(?P<half> ?[ap]\.?m\b\.?)?",
    re.IGNORECASE,
)
_UNKNOWN = re.compile(
    r"\b(tb[acd]|n/a|unscheduled|unknown|none|null|all day)\b|^[-\u2013\u2014?]*$", re.IGNORECASE
)
_WEEKDAY = re.compile(r"\b(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b", re.IGNORECASE)
_FILLER = re.compile(r"\b(at|to|from|uhr|t|hrs?)\b|[-\u2013\u2014,.@()]", re.IGNORECASE)
_ZONED = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:[\d.]+)? ?(Z|UTC|GMT|[+-]\d\d:?\d\d)")
UNTIL_NEXT = re.compile(
    r"((until|till|to) )?(the )?next( \w+)?|open( end(ed)?)?|open-ended|late|onwards", re.IGNORECASE
)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_GROUPED = re.compile(r"\d{1,3}([,. '\u2019]\d{3})+")


@dataclass(frozen=True, slots=True)
class Stamp:
    """What one cell says about time: a day, up to two times of day in minutes, or both."""

    day: date | None = None
    clocks: tuple[int, ...] = ()
    zone: tzinfo | None = None
    vague: bool = False
    """It starts from 1:00 to 6:59, written as a 12-hour clock would without am or pm."""


def _of_moment(moment: datetime) -> Stamp:
    moment += timedelta(milliseconds=500)  # a spreadsheet's fractions fall just short of the minute
    day = moment.date() if moment.year > 1904 else None
    return Stamp(day, (moment.hour * 60 + moment.minute,), moment.tzinfo)


def _clocks(text: str) -> tuple[tuple[int, ...], bool]:
    found = list(CLOCK.finditer(text))
    halves = [re.sub("[ .]", "", each["half"] or "") for each in found]

    def minute(each: re.Match[str], half: str) -> int:
        hour = int(each["hour"])
        if half and (hour == 0 or (hour > 12 and half.lower() == "pm")):  # 0:00 a.m., and 13:00 pm
            hour = hour % 12 or 12
        return parse_clock(f"{hour}:{each['minute'] or '00'}{half}") or 0

    clocks = [minute(each, half) for each, half in zip(found, halves, strict=True)]
    # In "1:00-2:00 pm" the pm is for both.
    if len(found) == 2 and halves[1] and not halves[0] and clocks[0] + DAY // 2 < clocks[1]:
        clocks[0] = minute(found[0], halves[1])
    return tuple(clocks), bool(found) and not any(halves) and found[0]["hour"] in tuple("123456")


class Stamps:
    """Reads one file's time cells, whose dates all put day and month in one order."""

    def __init__(self, cells: Iterable[Any], order: DateOrder | None, first_day: date | None) -> None:
        self.first_day = first_day
        dates = {m.groups() for cell in cells if isinstance(cell, str) and (m := NUMERIC_DATE.search(cell))}
        pairs = [(int(a), int(b)) for a, _, b, _ in dates if len(a) < 4]
        shown = {"day-first" for a, _ in pairs if a > 12} | {"month-first" for _, b in pairs if b > 12}
        dotted = {"day-first" for a, mark, _, _ in dates if mark == "." and len(a) < 4}
        orders = shown or dotted
        self.order = order or (orders.pop() if len(orders) == 1 else None)

    def _numeric(self, found: re.Match[str]) -> date:
        first, second, last = (int(found[group]) for group in (1, 3, 4))
        if len(found[1]) == 4:
            return date(first, second, last)
        if first != second and not self.order:
            raise LookupError(
                f'"{found[0]}" could have its day or its month first. Pass '
                f"{argument('dates', 'day-first')} or {argument('dates', 'month-first')}"
            )
        month, day = (first, second) if self.order == "month-first" else (second, first)
        return date(last + 2000 * (last < 100), month, day)

    def _anchor(self, text: str) -> date:
        if not self.first_day:
            raise LookupError(
                f'"{text}" is not a whole date. Pass {argument("date")} with the first day, such as '
                f"{argument('date', '2026-11-07')}"
            )
        return self.first_day

    def _worded(self, text: str, rest: str) -> date | None:
        if numbered := re.fullmatch(r"day (\d\d?)", rest, re.IGNORECASE):
            return self._anchor(text) + timedelta(days=int(numbered[1]) - 1)
        if not rest:
            if not (weekday := _WEEKDAY.search(text)):
                return None
            index = [name[:3] for name in WEEKDAYS].index(weekday[1][:3].lower())
            return self._anchor(text) + timedelta(days=(index - self._anchor(text).weekday()) % 7)
        if not re.search("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", rest, re.IGNORECASE):
            raise ValueError
        # Two defaults show which parts the text really gives.
        one, other = (parser.parse(rest, default=datetime(2000 + 4 * n, n, n), ignoretz=True) for n in (1, 2))
        if (one.month, one.day) != (other.month, other.day):
            raise ValueError
        return one.date() if one.year == other.year else one.date().replace(year=self._anchor(text).year)

    def _of_text(self, text: str) -> Stamp:
        if is_placeholder(text):
            return Stamp()
        if _ZONED.fullmatch(text) and not re.fullmatch(r".{10} \d\d:\d\d ?-\d\d:\d\d", text):
            return _of_moment(datetime.fromisoformat(re.sub(" ?(UTC|GMT|Z)$", "Z", text)))
        if re.fullmatch(r"[2-9]\d{4}([.,]\d+)?|0[.,]\d{3,}", text):
            return self.read(float(text.replace(",", ".")))
        if re.fullmatch(r"(19|20|21)\d{6}(T\d{4,6}Z?)?", text):
            return _of_moment(datetime.fromisoformat(text))
        text = re.sub(r"^(\d\d?)(\d\d)$", r"\1:\2", in_english(text))
        text = re.sub(r"(?<![\d:./-])(\d\d?)(?= ?[-\u2013] ?[\d:.]+ ?[apAP]\.?[mM])", r"\1:00", text)
        found = NUMERIC_DATE.search(text)
        day, rest = (self._numeric(found), text.replace(found[0], " ", 1)) if found else (None, text)
        if rest.strip() and (_UNKNOWN.search(rest.strip()) or is_placeholder(rest)):
            return Stamp(day)
        clocks, vague = _clocks(rest)
        rest = tidy(_FILLER.sub(" ", _WEEKDAY.sub(" ", CLOCK.sub(" ", rest))))
        # Beside a whole date, a short word is its weekday, as in "Sa, 07.11.2026".
        if len(clocks) > 2 or (
            day
            and rest
            and not (found and re.match(r"[^\W\d]{2,3}\W+$", text[: found.start()]) and len(rest) < 4)
        ):
            raise ValueError
        return Stamp(day or self._worded(text, rest), clocks, vague=vague)

    def heading(self, cell: Any) -> date | None:
        """The day of a heading such as "Day 2: Sunday 16 June (workshops)". Its fullest date counts."""
        parts = re.split(r": | [-\u2013\u2014|] |[()]", tidy(cell)) if isinstance(cell, str) else []
        for part in (cell, *sorted(parts, key=lambda text: (not re.search(r"\d{4}", text), -len(text)))):
            with suppress(ValueError, LookupError):
                if (stamp := self.read(part)).day and not any(stamp.clocks):
                    return stamp.day
                if stamp.clocks:
                    return None
        return None

    def read(self, cell: Any) -> Stamp:
        """Raises LookupError if the whole file needs an option, and ValueError if this cell is wrong."""
        if isinstance(cell, int | float) and (0 <= cell < 1 or 20_000 <= cell < 110_000):
            cell = _SPREADSHEET_EPOCH + timedelta(days=cell)
        if isinstance(cell, timedelta):
            return Stamp(None, (round(cell.total_seconds() / 60),))
        if isinstance(cell, time):
            cell = datetime.combine(date(1900, 1, 1), cell)
        if isinstance(cell, datetime):
            return _of_moment(cell)
        if isinstance(cell, date):
            return Stamp(cell)
        try:
            if len(text := tidy(cell)) > 100:
                raise ValueError
            return self._of_text(text) if text else Stamp()
        except (ValueError, OverflowError):
            message = (
                f'"{tidy(cell)[:100]}" is not a date or time. Write 2026-11-07 10:00, or TBA if there is none'
            )
            raise ValueError(message) from None


def _number_text(cell: Any) -> str:
    text = normalize("NFKC", tidy(cell))
    return tidy(float(text)) if re.fullmatch(r"\d(\.\d+)?[eE]\+?\d\d?", text) else text


def read_length(cell: Any, header: str) -> int | None:
    """A bare number counts minutes, unless the header names another unit."""
    if isinstance(cell, time):
        cell = timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second)
    if isinstance(cell, timedelta):
        return round(cell.total_seconds() / 60)
    text = _number_text(cell).replace(",", ".")
    text = re.sub(
        r"(?i)minut\w*|(?<=\d)['\u2019\u2032]$",
        "m",
        re.sub(r"(?i)stunden?|std|heures?|horas?|ore|uur", "h", text),
    )
    if _UNKNOWN.search(text):
        return None
    if found := re.fullmatch(r"(\d{1,3})[:h]([0-5]\d)(:00)?", text):
        return int(found[1]) * 60 + int(found[2])
    if re.fullmatch(r"\d+(\.\d+)?", text):
        unit = re.search(r"\b(h|hrs?|hours?|days?)\b", header.lower().replace("_", " "))
        if not unit and re.search(r"\.\d*[1-9]|\.000$", text):
            raise ValueError(f'"{cell}" could be hours or minutes. Add its unit, such as 1.5h or 90m')
        text = f"{text}{unit[1][0]}" if unit else f"{text.partition('.')[0]}m"
    return parse_duration(re.sub(r"^PT?(?=\d)|\.$", "", text))


def read_count(cell: Any) -> int | None:
    text = _number_text(cell)
    if _UNKNOWN.search(text):
        return None
    digits = re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else re.sub(r"[.,]0+$", "", text)
    if not re.fullmatch(r"\d{1,6}", digits, re.ASCII):
        raise ValueError(f'"{text}" is not a number of people. Write a whole number, or leave it empty')
    return int(digits)
