"""A schedule as its chair sees it, from published facts alone.

Nothing here reads a rank, a weight, a tag that the import adds, a commitment or a price.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import pairwise
from zoneinfo import ZoneInfo

from planner.documents.event import Event

MINUTE = timedelta(minutes=1)
_PAUSE = r"break|lunch|dinner|coffee|registration|check-in|change-?over|party"
_NO_PLACE = (
    r"foyer|lobby|\bbar\b|lounge|village|\bcamp\b|assembly:|outside|elsewhere|various|online|http|terrace"
    r"|\btb[acd]\b|embassy|consulate|makerspace|hackspace|meeting point"
)
_SHOW = r"performance|concert|music|\bdj"
_SMALL_FORMAT = r"\bbof\b|workshop|roundtable|office hours|self organized|junior|unconference|meetup"


def _says(pattern: str, *texts: str) -> bool:
    return any(re.search(pattern, text, re.IGNORECASE) for text in texts)


@dataclass(frozen=True)
class Session:
    id: str
    title: str
    start: datetime
    end: datetime
    room: str
    people: frozenset[str]
    track: str
    labels: tuple[str, ...]

    @property
    def day(self) -> date:
        """The small hours belong to the day before."""
        return (self.start - timedelta(hours=5)).date()

    @property
    def minutes(self) -> int:
        return (self.end - self.start) // MINUTE

    @property
    def is_pause(self) -> bool:
        """A break, or a placeholder for an empty slot."""
        return not self.people and (_says(_PAUSE, self.title) or not _says(r"\w", self.title))

    @property
    def is_keynote(self) -> bool:
        return _says("keynote", *self.labels) or _says("(opening|closing) ceremon", self.title)

    def overlaps(self, start: datetime, end: datetime) -> bool:
        return self.start < end and start < self.end

    def holds(self, other: "Session") -> bool:
        same_room = self.room == other.room and self.id != other.id
        return same_room and self.start <= other.start and other.end <= self.end


class Published:
    def __init__(self, event: Event) -> None:
        zone = ZoneInfo(event.timezone)
        self.seats = {name: each.seats for name, each in event.resources.items() if each.kind == "room"}
        sessions = (
            Session(
                id,
                each.title or id,
                datetime.fromtimestamp(each.start * 60, zone),
                datetime.fromtimestamp((each.start + each.duration) * 60, zone),
                each.room or "",
                frozenset(each.uses),
                each.track or "",
                (each.track or "", *each.tags),
            )
            for id, each in event.activities.items()
            if each.start and not each.parked
        )
        self.sessions = {each.id: each for each in sorted(sessions, key=lambda x: (x.start, x.id))}
        self.talks = [each for each in self.sessions.values() if not each.is_pause and 0 < each.minutes < 360]
        self.in_room: dict[str, list[Session]] = defaultdict(list)
        for talk in self.talks:
            self.in_room[talk.room].append(talk)

    def _for_all(self, words: str, talks: list[Session]) -> Session | None:
        """A ceremony, or else a session that has the venue nearly to itself."""
        for talk in talks:
            if _says(words, talk.title):
                rivals = sum(each.overlaps(talk.start, talk.end) for each in self.talks) - 1
                if _says("ceremon", talk.title) or rivals <= len(self.in_room) // 10:
                    return talk
        return None

    @cached_property
    def opening(self) -> Session | None:
        return self._for_all(r"^(opening|welcome)\b", self.talks[: len(self.talks) // 4 + 1])

    @cached_property
    def closing(self) -> Session | None:
        return self._for_all(r"^closing\b", self.talks[::-1][: len(self.talks) // 4 + 1])

    @cached_property
    def main_rooms(self) -> set[str]:
        """Those of keynotes and main tracks, and rooms named alike or with their usual kinds of talk."""
        rooms = {x.room for x in self.talks if x.is_keynote or _says("main ?track", *x.labels)}
        held = Counter(x.labels[1:] for room in rooms for x in self.in_room[room])
        kinds = {kind for kind, count in held.items() if kind and 5 * count >= held.total()}
        stems = {room[:-1] for room in rooms if _says(r" \w$", room)}
        return rooms | {
            room
            for room, talks in self.in_room.items()
            if room[:-1] in stems or 2 * sum(x.labels[1:] in kinds for x in talks) > len(talks)
        }

    @cached_property
    def small_rooms(self) -> set[str]:
        small = {
            room
            for room, talks in self.in_room.items()
            if _says(_SMALL_FORMAT, room)
            or 2 * sum(_says(_SMALL_FORMAT, *x.labels) for x in talks) > len(talks)
        }
        return small - self.main_rooms

    def is_booked(self, room: str, day: date) -> bool:
        """It is a room, and the programme has a session in it on that day."""
        held = (each for each in self.sessions.values() if each.room == room and not each.is_pause)
        return not _says(_NO_PLACE, room) and any(each.day == day for each in held)

    def is_peer(self, room: str, talk: Session) -> bool:
        """A chair would take it for this talk: it is booked, large enough and in regular use for sessions."""
        held = self.in_room.get(room, [])
        overlaps = sum(later.start < earlier.end for earlier, later in pairwise(held))
        regular = 4 * len(held) >= len(self.in_room[talk.room]) and 4 * overlaps < len(held)
        regular &= 2 * sum(_says(_SHOW, *each.labels) for each in held) <= len(held)
        return (
            (regular or room == talk.room)
            and self.is_booked(room, talk.day)
            and not self.too_small(talk, room)
        )

    def too_small(self, talk: Session, room: str) -> bool:
        before, after = self.seats.get(talk.room), self.seats.get(room)
        if before and after:
            return after * (2 if talk.is_keynote else 3) < before
        if talk.room not in self.main_rooms or room in self.main_rooms:
            return False
        return talk.is_keynote or room in self.small_rooms

    def block(self, talk: Session) -> list[Session]:
        """The rest of its track that day, if it has one room a day and three talks or more in a row."""
        track = [x for x in self.talks if talk.track and (x.track, x.day) == (talk.track, talk.day)]
        if len(track) < 3:
            return []
        rooms = {(each.day, each.room) for each in self.talks if each.track == talk.track}
        if len(rooms) > len({day for day, _ in rooms}):
            return []
        between = [x for x in self.in_room[talk.room] if x.overlaps(track[0].start, track[-1].end)]
        return [each for each in track if each.id != talk.id] if len(between) == len(track) else []
