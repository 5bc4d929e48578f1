"""The shape of a programme: its days, hours, opening, closing and gaps, and each track's runs."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby

from planner.formats.importing.listing import Item
from planner.formats.importing.nesting import hosts
from planner.formats.importing.spans import ALL_DAY, span_of
from planner.model.time import DAY, at, local
from planner.model.windows import Span, merged, outside, overlap

SHORTEST_GAP, QUIET_STRETCH = 15, 120
_DAWN = 5 * 60
_BREAK = re.compile(
    r"\W*((morning|afternoon|evening|short|conference|networking|speakers?'?) )?"
    r"((coffee|tea|lunch|dinner|breakfast|supper|refreshments?|comfort|snacks?|registration|check-?in)"
    r"( ?(and|&|/|-) ?| )?){0,2}"
    r"(break|pause|mittagspause|kaffeepause|mittagessen|déjeuner|almuerzo)?( #?\d+)?( ?\(.*\))?\W*",
    re.IGNORECASE,
)
_MEAL = re.compile(
    "coffee|tea|lunch|dinner|break|supper|refresh|snack|pause|essen|déjeuner|almuerzo|registration|check-?in",
    re.IGNORECASE,
)
_ADDRESS = re.compile(
    r"\b(keynotes?|plenary|(opening|closing) (ceremony|session|remarks))\b|^(opening|closing|welcome)\b",
    re.IGNORECASE,
)
_CHANGEOVER = re.compile(
    r"\W*((room|speaker|stage|track) )?(change[ -]?over|switch[ -]?over|change|switch|transition|turnaround"
    r"|buffer|passing (time|period)|umbau(pause)?|raumwechsel)( (time|break))?( ?\(.*\))?\W*",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"\b(opening|welcome|kick-?off|ouverture|apertura|inaugura\w+)\b|eröffnung", re.IGNORECASE
)
_CLOSING = re.compile(r"\b(closing|farewell|goodbye|wrap-?up|clôture|clausura)\b|abschluss", re.IGNORECASE)
_PLAINLY = re.compile(
    r"(\S+ )?(opening|closing|eröffnung|abschluss|ouverture|clôture|apertura|clausura)"
    r"( event| session)?(:.*)?",
    re.IGNORECASE,
)
_RELAYED = re.compile(r"stream|overflow|relay", re.IGNORECASE)
_CEREMONY = re.compile("c[eé]r[eé]mon", re.IGNORECASE)


def is_break(item: Item) -> bool:
    named = len(item.title) < 80 and _BREAK.fullmatch(item.title) and _MEAL.search(item.title)
    return not item.people and (bool(named) or any(tag.lower() in ("break", "meal") for tag in item.tags))


def is_filler(item: Item) -> bool:
    """An entry titled only with a dot or a dash holds an empty slot."""
    return bool(item.title) and not item.people and set(item.title) <= set(".-_\u2013\u2014 ")


def _is_changeover(item: Item) -> bool:
    return is_filler(item) or (not item.people and bool(_CHANGEOVER.fullmatch(item.title)))


def is_keynote(item: Item) -> bool:
    return any("keynote" in label.lower() for label in (item.track, *item.tags))


def has_track(item: Item) -> bool:
    return item.track.lower() not in ("", "no track", "none", "other")


def _titled(title: re.Pattern[str], inwards: list[Item]) -> list[Item]:
    """Those near that end with such a title, less relays and a side stage's own."""

    def is_local(item: Item) -> bool:
        stage = item.room.partition(" ")[0].casefold()
        return bool(_RELAYED.search(item.title)) or (
            len(stage) > 2 and stage in re.split(r"\W", item.title.casefold())
        )

    near = (item for item in inwards[: len(inwards) // 5 + 1] if (item.duration or 0) < ALL_DAY)
    named = [item for item in near if title.search(item.title)]
    return [item for item in named if not is_local(item)] or named


def _is_plain(item: Item) -> bool:
    return bool(_PLAINLY.fullmatch(item.title))


def _in_order(item: Item) -> tuple[Span, str]:
    return span_of(item), item.key


class Rhythm:
    """Of the scheduled entries. A day of the programme starts at the quietest hour, not always midnight."""

    def __init__(self, items: list[Item], timezone: str) -> None:
        self.timezone = timezone
        self.breaks = {item.key for item in items if is_break(item)}
        self.changeovers = {item.key for item in items if _is_changeover(item)} - self.breaks
        busy: Counter[int] = Counter()
        for item in items:
            if (item.duration or 0) < ALL_DAY:
                clock = local(span_of(item)[0], timezone)
                last = (clock.minute + max(item.duration or 0, 1) - 1) // 60
                busy.update((clock.hour + hour) % 24 for hour in range(last + 1))
        self._cut = min(range(24), key=lambda hour: (busy[hour], hour))
        self.days: dict[date, list[Item]] = defaultdict(list)
        for item in sorted(items, key=_in_order):
            self.days[self._day_of(item)].append(item)
        self.step = next(
            (
                step
                for step in (15, 10)
                if sum(local(edge, timezone).minute % step > 0 for item in items for edge in span_of(item))
                <= len(items) // 10
            ),
            5,
        )
        ordered = [item for each in self.days.values() for item in each]
        idle = self.breaks | self.changeovers
        self.pauses = [item for item in ordered if item.key in idle]
        self.hosts = hosts(item for item in ordered if item.key not in idle)
        self.sessions = [item for item in ordered if item.key not in idle and item.key not in self.hosts]
        self.plenaries = self._plenaries()
        openings, closings = _titled(_OPENING, self.sessions), _titled(_CLOSING, self.sessions[::-1])
        self.opening = self._ceremony(openings, closings, self.sessions[:1])
        self.closing = self._ceremony(closings, [self.opening] if self.opening else [], self.sessions[-1:])
        self.talks = [item for item in self.sessions if item.room and item.key not in self.plenaries]

    def _day_of(self, item: Item) -> date:
        return (local(span_of(item)[0], self.timezone) - timedelta(hours=self._cut)).date()

    def whole(self, day: date) -> Span:
        return at(day, self._cut * 60, self.timezone), at(day, DAY + self._cut * 60, self.timezone)

    def _sessions(self, day: date) -> list[Item]:
        items = self.days[day]
        return [x for x in items if x.key not in self.breaks and (x.duration or 0) < ALL_DAY] or items

    def hours(self, day: date) -> list[Span]:
        """From the first session to the last, less any night between them."""
        spans = [span_of(item) for item in self._sessions(day)]
        whole = spans[0][0], max(end for _, end in spans)
        dawns = [at(day, minute, self.timezone) for minute in (_DAWN, DAY + _DAWN)]
        idle = outside(spans, whole)
        return outside([(a, b) for a, b in idle if b - a >= 120 and any(a <= x < b for x in dawns)], whole)

    def busy_hours(self, day: date) -> Span | None:
        """The first and the last start at which a third as many rooms are in use as at the day's busiest.
        None unless the day begins or ends with a long quiet stretch."""
        sessions = [x for x in self._sessions(day) if x.key not in self.hosts and (x.duration or 0) < ALL_DAY]
        starts, ends = (sorted(span_of(item)[edge] for item in sessions) for edge in (0, 1))
        on = [bisect_right(starts, start) - bisect_right(ends, start) for start in starts]
        most = max(on, default=0)
        busy = [start for start, count in zip(starts, on, strict=True) if 3 * count > most]
        busy += [span_of(x)[0] for x in sessions if x.key in self.plenaries]
        if most < 4 or max(min(busy) - starts[0], starts[-1] - max(busy)) < QUIET_STRETCH:
            return None
        return min(busy), max(busy)

    def gaps(self) -> list[Span]:
        """Stretches inside a day's hours in which nothing at all is published."""
        busy = merged(span_of(item) for items in self.days.values() for item in items)
        closed = outside(span for day in self.days for span in self.hours(day))
        moments = {span_of(x)[0] for items in self.days.values() for x in items if not x.duration}
        return [
            (start, end)
            for start, end in outside([*busy, *closed])
            if end - start >= SHORTEST_GAP and not any(start <= moment < end for moment in moments)
        ]

    def _plenaries(self) -> set[str]:
        """Breaks and keynotes that have the venue nearly to themselves."""
        found = {item.key for items in self.days.values() for item in items if item.plenary}
        for day, items in self.days.items():
            sessions = [item for item in self._sessions(day) if item.key not in self.breaks]
            rooms = len({item.room for item in sessions})
            for item in items:
                for_all = any(map(_ADDRESS.search, (item.title, item.track, *item.tags)))
                if (item.key in self.breaks or for_all) and 0 < (item.duration or 0) < ALL_DAY:
                    span = span_of(item)
                    rivals = {x.room for x in sessions if x is not item and overlap(span, span_of(x))}
                    if len(rivals) <= rooms // 10:
                        found.add(item.key)
        return found

    def _ceremony(self, named: list[Item], other_end: list[Item], outermost: list[Item]) -> Item | None:
        """The event's own opening or closing, among those so named. One hall usually has both."""
        halls = {item.room for item in other_end if _is_plain(item) or _CEREMONY.search(item.title)}
        ceremonies = [item for item in named if _CEREMONY.search(item.title)]
        plenaries = [item for item in named if item.key in self.plenaries]
        paired = [item for item in named if item.room in halls and _is_plain(item)]
        return next(iter([*ceremonies, *plenaries, *paired, *(x for x in named if x in outermost)]), None)

    def is_for_all(self, item: Item) -> bool:
        return item.key in self.plenaries or item is self.opening or item is self.closing

    def runs(self) -> list[tuple[date, list[Item]]]:
        """Two or more talks of one track, one after another in one room on one day.

        Two or three that follow each other while most of their track is elsewhere do so by chance.
        """
        found, keys = [], {item.key for item in self.talks}
        for day, items in self.days.items():
            talks = sorted((item for item in items if item.key in keys), key=lambda item: item.room)
            in_track = Counter(item.track for item in talks)
            for (_, track), members in groupby(talks, lambda item: (item.room, item.track)):
                run = list(members)
                by_chance = len(run) < 4 and 2 * len(run) <= in_track[track]
                if len(run) > 1 and has_track(run[0]) and not by_chance:
                    found.append((day, run))
        return found

    @cached_property
    def _all_hours(self) -> list[Span]:
        return [span for day in self.days for span in self.hours(day)]

    def own_hours(self, track: list[Item]) -> list[Span]:
        """A track's span on each of its days. Empty if its talks are scattered, or if it is always on."""
        days = [list(own) for _, own in groupby(sorted(track, key=_in_order), self._day_of)]
        spans = [(span_of(own[0])[0], max(span_of(item)[1] for item in own)) for own in days]
        dense = 2 * sum(item.duration or 0 for item in track) >= sum(end - start for start, end in spans)
        dense &= all(5 * max(Counter(item.room for item in own).values()) >= 4 * len(own) for own in days)
        without_it = sum(end - start for span in self._all_hours for start, end in outside(spans, span))
        return spans if dense and len(track) >= 3 * len(days) and without_it > 60 else []
