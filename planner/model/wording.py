"""Small pieces of the sentences that name things and numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from planner.model.time import local
from planner.model.windows import ALWAYS


def names(ids: Iterable[str], most: int = 6, joiner: str = "and") -> str:
    items = list(ids)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def capitalised(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the ids further on as they are."""
    return words[:1].upper() + words[1:]


@dataclass(frozen=True, slots=True)
class Say:
    """Times as the event's people would say them. On a one-day event, the day goes without saying."""

    timezone: str
    only_day: date | None = None

    def date(self, minute: int) -> date:
        return local(minute, self.timezone).date()

    def day(self, minute: int) -> str:
        moment = local(minute, self.timezone)
        return f"{moment:%a} {moment.day} {moment:%b}"

    def time(self, minute: int) -> str:
        clock = f"{local(minute, self.timezone):%H:%M}"
        return clock if self.date(minute) == self.only_day else f"{self.day(minute)} {clock}"

    def span(self, start: int, end: int) -> str:
        if start <= ALWAYS[0]:
            return "all times" if end >= ALWAYS[1] else f"any time before {self.time(end)}"
        if end >= ALWAYS[1]:
            return f"any time from {self.time(start)}"
        if start == end:
            return self.time(start)
        if self.date(start) == self.date(end - 1):
            if self.date(end) == self.date(start):
                return f"{self.time(start)}-{local(end, self.timezone):%H:%M}"
            return f"{self.time(start)}-24:00"
        return f"{self.time(start)} to {self.time(end)}"
