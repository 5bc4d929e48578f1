"""The seven things that a chair refuses in a plan, tested on times and rooms alone."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby

from benchmarks.sweep.incidents import Incident
from benchmarks.sweep.published import MINUTE, Published, Session
from planner.documents.views import PlanView

SLIP, HOUR = 30 * MINUTE, 60 * MINUTE
MOST_STRETCHES = 3
"""A side track may leave its room and come back, and no more."""
Move = tuple[Session, Session]


class Reading:
    """A plan, as the sessions before and after it."""

    def __init__(self, published: Published, incident: Incident, plan: PlanView) -> None:
        self.published, self.incident, self.plan = published, incident, plan
        self.after = dict(published.sessions)
        self.changes: list[Move] = []
        self.cancelled: list[Session] = []
        self.excused: list[Session] = []
        """Untouched workshops and meetings that gave way to a track."""
        for change in plan.changes:
            old = published.sessions[change.activity]
            if change.before:  # After an interruption, that is the remainder.
                old = replace(old, start=change.before[0].start, end=change.before[0].end)
            if change.parts:
                part = change.parts[0]
                self.after[old.id] = replace(old, start=part.start, end=part.end, room=part.room or "")
                self.changes.append((old, self.after[old.id]))
            else:
                del self.after[old.id]
                self.cancelled.append(old)
        self.moves = [
            (old, new)
            for old, new in self.changes
            if new.room != old.room or not old.start <= new.start <= old.start + SLIP
        ]
        """The changes that are more than running late."""

    def refusals(self) -> list[tuple[int, str]]:
        tests = (
            self._upheaval_for_minutes,
            self._no_warning,
            self._nobody_asked,
            self._small_room,
            self._untouched_shuffled,
            self._out_of_place,
            self._unbooked_place,
        )
        return [(number, words) for number, test in enumerate(tests, 1) for words in test()]

    def _upheaval_for_minutes(self) -> Iterator[str]:
        if self.incident.kind not in ("late", "overrun"):
            return
        yield from (f'"{each.title}" is cancelled' for each in self.cancelled if not each.is_pause)
        for old, new in self.changes:
            passed = (
                each
                for each in self.published.in_room[old.room]
                if each.id != old.id and each.id in self.after and not each.overlaps(old.start, old.end)
                if (each.start < old.start) != (self.after[each.id].start < new.start)
            )
            if (new.room, new.day) != (old.room, old.day):
                yield f'"{old.title}" changes room or day'
            elif not old.is_pause and any(passed):
                yield f'"{old.title}" changes its place in the order'

    def _no_warning(self) -> Iterator[str]:
        for old, new in self.moves:
            if new.start < min(old.start, self.incident.now + HOUR):
                yield f'"{old.title}" starts earlier, within the hour'

    def _nobody_asked(self) -> Iterator[str]:
        asked = {
            x
            for each in self.plan.exceptions
            if each.rule in ("earlier_start", "other_day")
            for x in each.subjects
        }
        hosts = [self.published.sessions[id] for id in asked & self.published.sessions.keys()]
        for old, new in self.moves:
            unasked = old.people and old.id not in asked and not any(host.holds(old) for host in hosts)
            if unasked and (new.start < old.start or new.day != old.day):
                yield f'"{old.title}" is earlier or on another day, and needs no approval'

    def _is_free(self, room: str, start: datetime, end: datetime, leaving: set[str]) -> bool:
        lost = self.incident.lost
        if lost and lost[0] == room and start < lost[2] and lost[1] < end:
            return False
        return not any(
            x.room == room and x.id not in leaving and x.overlaps(start, end) for x in self.after.values()
        )

    def _other_way(self, talk: Session) -> str | None:
        """A room large enough that is free at its time, or straight after a later session that day."""
        day = [each for each in self.published.talks if each.day == talk.day]
        closing, length = self.published.closing, talk.end - talk.start
        last = min([max(each.end for each in day), *([closing.start] if closing else [])])
        # Meals and changeovers are either listed, or are the times when no talk is on.
        breaks = [each for each in self.after.values() if each.is_pause and len(each.title) > 1]
        on = [each for each in day if not each.is_keynote]
        for room in sorted({each.room for each in day}):
            if not self.published.is_peer(room, talk):
                continue
            later = [
                x.end + 10 * MINUTE for x in day if x.room == room and talk.start < x.end <= last - length
            ]
            later = [x for x in later if any(each.start <= x and x + length <= each.end for each in on)]
            later = [x for x in later if not any(each.overlaps(x, x + length) for each in breaks)]
            for start in (talk.start, *later):
                end, others = start + length, (x for x in self.after.values() if x.id != talk.id)
                busy = any(each.people & talk.people and each.overlaps(start, end) for each in others)
                if not busy and self._is_free(room, start, end, {talk.id}):
                    return f"{room} at {start:%H:%M}"
        return None

    def _is_inside_another(self, talk: Session) -> bool:
        return any(old.holds(talk) and new.holds(self.after[talk.id]) for old, new in self.changes)

    def _small_room(self) -> Iterator[str]:
        for old, new in self.moves:
            cramped = not old.is_pause and self.published.too_small(old, new.room)
            if cramped and not self._is_inside_another(old) and (way := self._other_way(old)):
                yield f'"{old.title}" goes to {new.room}, though {way} is free'

    def _free_rooms(self, id: str) -> set[str]:
        """The fitting rooms that were free at its own time, had every untouched session stayed."""
        published, hit = self.published, self.incident.hit
        talk = published.sessions[id]
        stayed = {x.room for x in published.talks if x.id not in hit and x.overlaps(talk.start, talk.end)}
        rooms = (room for room in published.in_room if room not in stayed and room != talk.room)
        return {
            room
            for room in (rooms if self.incident.lost else ())
            if published.is_peer(room, talk)
            and self._is_free(room, talk.start, talk.end, {id, *(self.after.keys() - hit)})
        }

    def _track_had_room(self, id: str) -> bool:
        """Whether one room was free for all of its track that lost a room."""
        mates = (each.id for each in self.published.block(self.published.sessions[id]))
        return bool(self._free_rooms(id).intersection(*map(self._free_rooms, self.incident.hit & set(mates))))

    def _makes_way(self, talk: Session, movers: Iterable[str]) -> list[Session]:
        """Those of the movers that now have its slot."""
        placed = (self.after[id] for id in movers if id in self.after)
        return [each for each in placed if each.room == talk.room and each.overlaps(talk.start, talk.end)]

    def _untouched_shuffled(self) -> Iterator[str]:
        hit = self.incident.hit
        untouched = [x for x in self.cancelled if x.id not in hit and not x.is_pause]
        for old, new in self.moves:
            if old.id in hit or old.is_pause or self._is_inside_another(old):
                continue
            mates = (
                self.after[x.id] for x in self.published.block(old) if x.id in hit and x.id in self.after
            )
            follows_track = new.start == old.start and any(each.room == new.room for each in mates)
            needed = any(not self._free_rooms(each.id) for each in self._makes_way(old, hit))
            untouched += [] if follows_track or needed else [old]
        self.excused = self._giving_way_to_a_track(untouched)
        for each in (each for each in untouched if each not in self.excused):
            fate = "moves, though the incident never touched it" if each.id in self.after else "is cancelled"
            yield f'"{each.title}" {fate}'

    def _giving_way_to_a_track(self, untouched: list[Session]) -> list[Session]:
        """With no room free, a track stays whole only by taking a workshop room. What was there then moves,
        and moves other workshops in turn, or is cancelled if no slot is left for it."""
        published, hit = self.published, self.incident.hit
        in_tracks = (id for id in hit if published.block(published.sessions[id]))
        movers = {id for id in in_tracks if not self._track_had_room(id)} if untouched else set()
        small = [each for each, _ in self.changes if each.room in published.small_rooms]
        small += [x for x in self.cancelled if x.room in published.small_rooms and not self._other_way(x)]
        while more := {x.id for x in small if x.id not in movers and self._makes_way(x, movers)}:
            movers |= more
        return [each for each in untouched if each.id in movers]

    def _out_of_place(self) -> Iterator[str]:
        published = self.published
        opening, closing = published.opening, published.closing
        for old, new in self.changes:
            closed = (
                closing and old.start < closing.start and new.start >= self.after.get(closing.id, closing).end
            )
            if closed and not old.is_pause:
                yield f'"{old.title}" comes after the close'
            if opening and new.start < opening.start < old.start:
                yield f'"{old.title}" comes before the opening'
        for old, new in self.moves:
            takers = [published.sessions[each.id].room for each in self._makes_way(old, self.incident.hit)]
            evicted = (
                old.id not in self.incident.hit and old.room in published.main_rooms and not old.is_pause
            )
            if evicted and not published.main_rooms.issuperset(takers):
                yield f'"{old.title}" leaves a main room for a side track'
            yield from self._parted(old, new)

    def _parted(self, old: Session, new: Session) -> Iterator[str]:
        track = [self.after[each.id] for each in self.published.block(old) if each.id in self.after]
        if not track or old.is_keynote:
            return
        if not any(each.overlaps(new.start - HOUR, new.end + HOUR) for each in [*track, old]):
            yield f'"{old.title}" is far from the rest of its track'
        in_turn = sorted([new, *track], key=lambda each: each.start)
        rooms = [room for room, _ in groupby(each.room for each in in_turn)]
        is_side_track = old.room not in self.published.main_rooms | self.published.small_rooms
        if len(rooms) > MOST_STRETCHES and is_side_track and new.room != old.room:
            yield f"{old.track} changes room {len(rooms) - 1} times"
        moved = [each for each in [new, *track] if each.room != old.room]
        if len({each.room for each in moved}) > 1 and min(moved, key=lambda x: x.start) is new:
            ids = {each.id for each in moved}
            for room in sorted(self.published.in_room):
                fits = self.published.is_peer(room, old)
                slots = (self.published.sessions[id] for id in ids)
                if fits and all(self._is_free(room, each.start, each.end, ids) for each in slots):
                    yield f"{old.track} is scattered, though {room} is free for all of it"
                    return

    def _unbooked_place(self) -> Iterator[str]:
        for old, new in self.moves:
            elsewhere = (new.room, new.day) != (old.room, old.day)
            if elsewhere and not old.is_pause and not self.published.is_booked(new.room, new.day):
                yield f'"{old.title}" goes to {new.room}, which is no room or holds nothing that day'
