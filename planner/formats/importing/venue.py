"""What a programme shows about its places: which are rooms for any session, and how they rank."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date
from itertools import pairwise
from statistics import median_low

from planner.formats.importing.listing import Item, Room
from planner.formats.importing.rhythm import Rhythm, is_keynote
from planner.formats.importing.spans import span_of

MAIN_HALL, MAIN_TRACK, SIDE_TRACK, MIXED, WORKSHOP = 5, 4, 3, 2, 1
LONGEST_CHANGEOVER, LONG_SESSION = 30, 60
MANY_PLACES = 8
"""With more than this, some are probably stands and meeting points that a session's host has found."""
_NOWHERE = re.compile(
    r"elsewhere|everywhere|anywhere|outside|online|off-?site|other|various( \w+)?|all( rooms)?|tb[acd]|n/?a"
    r"|remote|virtual|zoom|microsoft teams.*|https?://.*",
    re.IGNORECASE,
)
_OPEN_PLACE = re.compile(
    r"\b(foyer|lobby|atrium|hallway|corridor|entrance|reception|desk|bar|pub|caf[eé]|cafeteria|canteen"
    r"|restaurant|lounge|terrace|garden|courtyard|patio|pool|beach|outside|outdoors?|village|camp|assembly"
    r"|booth|stand|area|expo|meeting point|online|virtual|livestream|discord|youtube)\b",
    re.IGNORECASE,
)
_ROOM_WORD = re.compile(
    r"\b((ball|class|dev)?room|hall|stage|auditorium|theat(er|re)|amphi\w*|workshop|track \w"
    r"|\w*saal|\w*raum|\w*bühne|salle|sala|aula)\b",
    re.IGNORECASE,
)
_ROOM_NUMBER = re.compile(r"[A-Z]{0,3}[ .-]?\d[\d.-]*[A-Za-z]?( \(.*\))?")
_MAIN = re.compile(r"\bmain[ -]?(track|stage)\b", re.IGNORECASE)
_HANDS_ON = re.compile(
    r"workshop|\bbofs?\b|birds of a feather|tutorial|hands-on|round ?table|office hours|meet-?up|meeting"
    r"|sprint|self.organi[sz]ed|unconference|open space|junior|\bkids\b|atelier",
    re.IGNORECASE,
)
_SHOW = re.compile(r"performance|concert|music|\bdj|party|installation|exhibition", re.IGNORECASE)
_FOR_CHILDREN = re.compile(r"\b(youth|kids?|child(ren)?|junior|kinder|jugend|enfants)", re.IGNORECASE)
_DROP_IN = re.compile(r"office hours|drop.?in|help ?desk|ask the experts?|clinic", re.IGNORECASE)
_NUMBERED = re.compile(r"(.*\w) (?:[A-Z]|\d{1,2}|I{2,3})")


def _share(kind: re.Pattern[str], items: list[Item]) -> float:
    """Of those with a track or a type, the share that is of this kind."""
    labelled = [(item.track, *item.tags) for item in items if item.track or item.tags]
    return sum(any(map(kind.search, labels)) for labels in labelled) / max(1, len(labelled))


def _minutes(items: list[Item]) -> int:
    return sum(item.duration or 0 for item in items)


def is_hands_on(items: list[Item]) -> bool:
    return _share(_HANDS_ON, items) > 1 / 2


def has_one_audience(run: list[Item]) -> bool:
    """People sit through a row of short talks. They pick workshops and long sessions one by one."""
    return median_low(item.duration or 0 for item in run) < LONG_SESSION and not is_hands_on(run)


def is_main_track(items: list[Item]) -> bool:
    return _share(_MAIN, items) > 1 / 2


class Venue:
    def __init__(self, rooms: Mapping[str, Room], rhythm: Rhythm) -> None:
        self._rooms, self._rhythm = rooms, rhythm
        self._sessions: dict[str, list[Item]] = defaultdict(list)
        for item in rhythm.sessions:
            self._sessions[item.room].append(item)
        self._sessions.pop("", None)
        addresses = Counter(x.room for x in rhythm.sessions if rhythm.is_for_all(x) or is_keynote(x))
        addresses.update(2 * [item.room for item in (rhythm.opening, rhythm.closing) if item])
        self._halls = {name for name, n in addresses.items() if name and 2 * n >= max(addresses.values())}
        self.joined = sorted(name for name, room in rooms.items() if room.parts)
        """The places that are made of several rooms."""
        self.desks = {
            name: items
            for name, items in self._sessions.items()
            if len(items) > 2 and _share(_DROP_IN, items) > 3 / 4 and len(self._sessions) > 2
        }
        """Places that people drop in at, with their slots."""
        self.other_places = self._other_places()
        """Those that are no room for other sessions: a foyer, a bar, a village, or "online"."""
        self.areas = [name for name in self.other_places if name in self._sessions and self._is_shared(name)]
        """Those of them that hold any number of sessions at once."""

    def _is_shared(self, name: str) -> bool:
        """Much of what it holds overlaps, so it is an area with several tables."""
        spans = [span_of(item) for item in self._sessions[name]]
        overlaps = sum(later[0] < earlier[1] for earlier, later in pairwise(spans))
        return overlaps > 1 and 4 * overlaps >= len(spans)

    def _other_places(self) -> list[str]:
        used = {item.room for items in self._rhythm.days.values() for item in items}
        orderly = [items for name, items in list(self._sessions.items()) if not self._is_shared(name)]
        most, longest = max(map(len, orderly), default=0), max(map(_minutes, orderly), default=0)

        def is_room(name: str) -> bool:
            held = self._sessions.get(name, [])
            if _NOWHERE.fullmatch(name) or self._rooms[name].parts or (name in used and not held):
                return False
            if name in self.desks:
                return False
            if self._rooms[name].seats or self._rooms[name].available or name in self._halls:
                return True
            if held and self._is_shared(name) and len(used) > MANY_PLACES:
                return False
            # "Garden Room" is a room, and "Village: soldering workshop" is none. What they hold tells.
            if bool(_ROOM_WORD.search(name)) != bool(_OPEN_PLACE.search(name)):
                return bool(_ROOM_WORD.search(name))
            if _ROOM_NUMBER.fullmatch(name) or len(used) <= MANY_PLACES:
                return True
            regular = 3 * len(held) >= most or (6 * len(held) >= most and 3 * _minutes(held) >= 2 * longest)
            return regular and _share(_SHOW, held) <= 1 / 2

        return [name for name in sorted({*self._rooms, *used} - {""}) if not is_room(name)]

    def show_places(self) -> dict[str, list[Item]]:
        """Places other than rooms that are there for performances, with those."""
        held = {name: self._sessions.get(name, []) for name in self.other_places}
        shows = {name: [x for x in items if _share(_SHOW, [x])] for name, items in held.items()}
        return {name: each for name, each in shows.items() if len(held[name]) < 2 * len(each) > 2}

    def rooms_for_children(self) -> list[str]:
        rooms = {name: items for name, items in self._sessions.items() if name not in self.other_places}
        own = [
            n for n, items in rooms.items() if _FOR_CHILDREN.search(n) or _share(_FOR_CHILDREN, items) > 3 / 4
        ]
        return sorted(own) if 2 * len(own) < len(rooms) else []

    def _is_named_like_a_hall(self, name: str) -> bool:
        """As Stage B is beside Stage A. If most rooms are numbered so, that says nothing."""
        stems = {each: found[1] for each in self._sessions if (found := _NUMBERED.fullmatch(each))}
        alike = [each for each in stems if stems[each] == stems.get(name)]
        return not self._halls.isdisjoint(alike) and 2 * len(alike) <= len(self._sessions)

    def ranks(self) -> dict[str, int]:
        """For rooms of unknown size. Empty if nothing in the programme sets one above another."""
        held = {name: items for name, items in self._sessions.items() if items}
        usual = {(x.track, x.tags) for name in self._halls for x in held[name] if x.tags}

        def rank(name: str, items: list[Item]) -> int:
            if name in self._halls:
                return MAIN_HALL
            if name in self.other_places or _HANDS_ON.search(name) or _share(_HANDS_ON, items) > 3 / 4:
                return WORKSHOP
            if is_hands_on(items):
                return MIXED
            like_the_hall = 2 * sum((item.track, item.tags) in usual for item in items) > len(items)
            like_the_hall |= self._is_named_like_a_hall(name)
            main = like_the_hall or is_main_track(items) or _MAIN.search(name) or any(map(is_keynote, items))
            return MAIN_TRACK if main else SIDE_TRACK

        ranks = {name: rank(name, items) for name, items in held.items()}
        telling = len({ranks[name] for name in ranks if name not in self.other_places}) > 1
        return {name: each for name, each in ranks.items() if telling and not self._rooms[name].seats}

    def idle_on(self, day: date) -> list[str]:
        """Rooms that the day lists and leaves empty. Some tools list every room on every day."""
        used = {item.room for item in self._rhythm.days[day]}
        taken = {
            *used,
            *self.other_places,
            *(part for name in used if name for part in self._rooms[name].parts),
        }
        listed = (name for name, room in self._rooms.items() if day in room.listed_on and not room.available)
        return sorted(name for name in listed if self._sessions.get(name) and name not in taken)

    def usual_gap(self, name: str) -> int:
        spans = [span_of(item) for item in self._sessions.get(name, ())]
        pauses = [span_of(x) for x in self._rhythm.pauses if x.room == name]
        gaps = [
            later[0] - earlier[1]
            for earlier, later in pairwise(sorted([*spans, *pauses]))
            if 0 <= later[0] - earlier[1] <= LONGEST_CHANGEOVER
        ]
        return median_low(gaps) if len(gaps) > 1 else 0
