"""The commitments that an import reads from a programme's shape. All are soft, so none can fail a plan."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from statistics import median_low
from typing import Any

from planner.formats.importing.listing import Draft, Item, some
from planner.formats.importing.rhythm import Rhythm, has_track, is_keynote
from planner.formats.importing.spans import periods, span_of
from planner.formats.importing.venue import Venue, has_one_audience, is_hands_on, is_main_track
from planner.model.base import MOST
from planner.model.prices import LISTS
from planner.model.time import local
from planner.model.timetable import Points
from planner.model.windows import outside

OTHER_ROOM = 20
"""Enough to choose among free rooms, and too little to turn anyone out of one."""
_PEOPLE = Points(**LISTS["people"])
LAST_RESORT = _PEOPLE.cancel * 2 // 5
"""For each unit of weight: worse than any other move within the day, and better than cancelling."""
FURTHER_ROOM = 3000
"""For each unit of weight. A main track would rather share one small room than scatter over large ones."""
SECOND_ROOM_OF_RUN = 4000
"""For each unit of weight: enough that a run turns out two more sessions before it hops between rooms."""
SHARED_TRACK = 150
"""For each further room of a run whose track is mostly elsewhere: too little to turn anyone out."""
UNSUITED = 1000
"""For a place or an hour that does not suit: worse than waiting, and better than turning anyone out."""
ALL_BUT_CANCELLING = _PEOPLE.cancel * 4 // 5
"""For a place or an hour at which hardly anyone would come. With turning anyone out, it is more."""
MOSTLY_IN_RUNS = 0.8
CEREMONY_LEEWAY = 120
"""The minutes by which the opening may be put off, or the closing brought forward."""
LONG_EVENING = 180
"""The minutes after the last busy start by which a moved session ends, unless it would be cancelled."""
RUNS_OVER = 30
"""The minutes after a track's last talk that still count as its hours."""


def _slug(name: str) -> str:
    return re.sub(r"\W+", "-", name.lower()).strip("-")[:40]


class Guesses:
    """Writes each guess into `commitments`, and says it in the draft's summary and comments."""

    def __init__(self, rhythm: Rhythm, venue: Venue, weights: Mapping[str, int], draft: Draft) -> None:
        self._rhythm, self._venue, self._weights, self._draft = rhythm, venue, weights, draft
        dearest = _PEOPLE.cancel * _PEOPLE.run
        self._worse_than_cancelling = min(MOST, 2 * dearest * max(weights.values(), default=1))
        self.commitments: dict[str, dict[str, Any]] = {}

    def write(self, main_halls: list[str]) -> dict[str, dict[str, Any]]:
        self._places()
        self._idle_rooms()
        self._special_places()
        self._joined_places()
        self._opening_and_closing()
        self._gaps()
        self._busy_hours()
        self._keynotes(main_halls)
        self._tracks()
        self._runs()
        return self.commitments

    def _guess(self, name: str, promise: str, why: str, rule: str, **fields: Any) -> None:
        id, number = name, 1
        while id in self.commitments:
            number += 1
            id = f"{name}-{number}"
        judged = {"strength": "soft", "per": "breach", "moves_only": True}
        self.commitments[id] = {"promise": promise, "rule": rule, **judged, **fields}
        self._draft.comments["commitments", id] = f"a guess: {why}"

    def _last_resort_for(self, items: list[Item]) -> dict[str, Any]:
        return {"points": self._weighted(LAST_RESORT, items), "activities": [item.key for item in items]}

    def _weighted(self, points: int, items: list[Item]) -> int:
        return min(MOST, points * max(1, min(self._weights[item.key] for item in items)))

    def _places(self) -> None:
        if places := self._venue.other_places:
            self._guess(
                "session-rooms-only",
                "Sessions move only to session rooms",
                "by these places' names, and what they hold",
                "avoid",
                points=self._worse_than_cancelling,
                resources=places,
            )

    def _special_places(self) -> None:
        venue, assumed = self._venue, self._draft.assumed
        if rooms := venue.rooms_for_children():
            # A track brings its own audience, and needs any room that is free for hours.
            of_tracks = {run[0].room for _, run in self._rhythm.runs() if has_one_audience(run)}
            others = sorted({x.room for x in self._rhythm.sessions}.difference(rooms, of_tracks, [""]))
            promise, why = "Children's rooms stay theirs", "by these rooms' names, and what they hold"
            if others:
                fields = {"points": UNSUITED, "select": {"room": others}, "resources": rooms}
                self._guess("childrens-rooms", promise, why, "avoid", **fields)
                assumed.append(f"Other sessions keep out of children's rooms if they can: {some(rooms)}.")
        for place, shows in (places := venue.show_places()).items():
            promise, why = f"What is performed at {place} stays there", "it may need what that place has"
            fields = {"points": UNSUITED, "activities": [item.key for item in shows]}
            self._guess(f"{_slug(place)}-shows", promise, why, "rooms", rooms=[place], **fields)
        if places:
            assumed.append(f"Performances wait for their own place if they can: {some(list(places))}.")
        for place, slots in venue.desks.items():
            promise, why = f"The drop-in hours stay at {place}", "people come there when it suits them"
            fields = {
                "points": self._weighted(ALL_BUT_CANCELLING, slots),
                "activities": [x.key for x in slots],
            }
            self._guess(f"{_slug(place)}-desk", promise, why, "rooms", rooms=[place], **fields)
        if venue.desks:
            assumed.append(f"Drop-in hours keep their times, and turn nobody out: {some(list(venue.desks))}.")

    def _busy_hours(self) -> None:
        rhythm, said, why = self._rhythm, [], "few rooms are in use then"
        days = {day: busy for day in rhythm.days if (busy := rhythm.busy_hours(day))}
        quiet = [
            span
            for day, (first, last) in days.items()
            for span in outside([(first, last + LONG_EVENING)], rhythm.whole(day))
        ]
        for day, (first, last) in days.items():
            select = {"starts_after": first - 1, "starts_before": last + 1}
            if quiet:
                promise = f"{day:%A}'s sessions keep out of early mornings and nights"
                away = {"points": ALL_BUT_CANCELLING, "select": select, "during": periods(quiet)}
                self._guess(f"quiet-{day}", promise, why, "avoid", **away)
            promise, fields = f"No session moves to late on {day:%A}", {"select": select, "starts_by": last}
            self._guess(f"late-{day}", promise, why, "window", points=UNSUITED, **fields)
            said.append(f"{local(first, rhythm.timezone):%a %H:%M}-{local(last, rhythm.timezone):%H:%M}")
        if said:
            self._draft.assumed.append(f"A moved session starts in the busy hours if it can: {some(said)}.")

    def _joined_places(self) -> None:
        joined = self._venue.joined
        if sessions := [item for item in self._rhythm.sessions if item.room in joined]:
            promise, why = "What takes several rooms keeps several", "one of them alone may be too small"
            self._guess(
                "joined-rooms", promise, why, "rooms", rooms=joined, **self._last_resort_for(sessions)
            )

    def _idle_rooms(self) -> None:
        said, points = [], min(MOST, LAST_RESORT * max(1, median_low(self._weights.values() or [1])))
        all_rooms = {item.room for item in self._rhythm.talks}.difference(self._venue.other_places)
        for day in self._rhythm.days:
            if rooms := self._venue.idle_on(day):
                opens, closes = self._rhythm.whole(day)
                if all_rooms.issubset(rooms):
                    promise, why = f"No session moves to {day:%A}", "no session room holds anything that day"
                    away = {"points": self._worse_than_cancelling, "during": periods([(opens, closes)])}
                    self._guess(f"day-off-{day}", promise, why, "avoid", select={}, **away)
                select = {"starts_after": opens - 1, "starts_before": closes}
                promise = f"Sessions move only to rooms known to be booked on {day:%A}"
                fields = {"points": points, "select": select, "resources": rooms}
                self._guess(f"booked-{day}", promise, "these hold nothing that day", "avoid", **fields)
                said += [f"{room} on {day:%A}" for room in rooms]
        if said:
            self._draft.assumed.append(f"Empty, so perhaps not booked, and a last resort: {some(said)}.")

    def _opening_and_closing(self) -> None:
        opening, closing = self._rhythm.opening, self._rhythm.closing
        points, said = self._worse_than_cancelling, []
        if opening:
            why, opens = f'"{opening.title}" opens the event', span_of(opening)[0]
            fields = {"points": points, "select": {"starts_after": opens}, "not_before": opens}
            self._guess("opening", "Nothing moves before the opening", why, "window", **fields)
            own = {"points": points, "activities": [opening.key], "starts_by": opens + CEREMONY_LEEWAY}
            self._guess("opening-first", "The opening stays at the start", why, "window", **own)
            said.append(f'before "{opening.title}"')
        if closing:
            why, closes = f'"{closing.title}" closes the event', span_of(closing)[0]
            fields = {"points": points, "select": {"starts_before": closes}, "ends_by": closes}
            self._guess("closing", "Nothing moves after the close", why, "window", **fields)
            own = {"points": points, "activities": [closing.key], "not_before": closes - CEREMONY_LEEWAY}
            self._guess("closing-last", "The closing stays at the end", why, "window", **own)
            said.append(f'after "{closing.title}"')
        if said:
            self._draft.assumed.append(f"Nothing is moved to a time {' or '.join(said)}.")

    def _gaps(self) -> None:
        if gaps := self._rhythm.gaps():
            promise, why = "Times when nothing is on stay free", "a late session may still run into them"
            self._guess("gaps-stay-free", promise, why, "avoid", select={}, during=periods(gaps))
            zone = self._rhythm.timezone
            shown = [f"{local(start, zone):%a %H:%M}-{local(end, zone):%H:%M}" for start, end in gaps]
            self._draft.assumed.append(f"Venue-wide gaps stay free, as a soft commitment: {some(shown)}.")

    def _keynotes(self, main_halls: list[str]) -> None:
        rhythm = self._rhythm
        keynotes = [
            x for x in rhythm.sessions if x.room in main_halls and (is_keynote(x) or rhythm.is_for_all(x))
        ]
        side_rooms = {item.room for item in rhythm.sessions}.difference(
            main_halls, self._venue.other_places, [""]
        )
        if keynotes and side_rooms:
            promise, why = "Keynotes stay in the main halls", "by the rooms' rank or seats"
            fields = self._last_resort_for(keynotes)
            self._guess("keynote-halls", promise, why, "avoid", resources=sorted(side_rooms), **fields)
            self._draft.assumed.append(f"Keynotes stay in the main halls if they can: {some(main_halls)}.")

    def _tracks(self) -> None:
        tracks: dict[str, list[Item]] = defaultdict(list)
        for item in self._rhythm.talks:
            if has_track(item):
                tracks[item.track].append(item)
        all_rooms = {item.room for item in self._rhythm.talks}.difference(self._venue.other_places)
        before = len(self.commitments)
        for track, talks in tracks.items():
            name = _slug(track) or "track"
            rooms = sorted({item.room for item in talks} & all_rooms)
            # A track with one room has no other to prefer, and its runs keep it together.
            if 1 < len(rooms) <= len(all_rooms) / 2:
                fields = {"points": OTHER_ROOM, "rooms": rooms, "activities": [item.key for item in talks]}
                why = "where the track is published"
                self._guess(f"{name}-rooms", f"{track} stays in its own rooms", why, "rooms", **fields)
            if blocks := self._rhythm.own_hours(talks):
                hours = periods((start, end + RUNS_OVER) for start, end in blocks)
                why, fields = "when the track is published", self._last_resort_for(talks)
                if is_hands_on(talks):  # Or one meeting would turn out another, only to keep its hours.
                    fields["points"] = UNSUITED
                self._guess(
                    f"{name}-hours", f"{track} keeps its hours", why, "window", during=hours, **fields
                )
        if count := len(self.commitments) - before:
            self._draft.assumed.append(
                f"A talk keeps to its track's rooms and hours, as a soft commitment ({count:,} in all)."
            )

    def _runs(self) -> None:
        # Each keynote draws its own audience, so a run of them has none to keep together.
        runs = [(day, run) for day, run in self._rhythm.runs() if not all(map(is_keynote, run))]
        in_runs = Counter(item.track for _, run in runs for item in run)
        in_all = Counter(item.track for item in self._rhythm.talks)
        for day, run in runs:
            whole_track = 2 * len(run) > sum(item.track == run[0].track for item in self._rhythm.days[day])
            # A theme that turns up all over the programme has a few talks in a row only by chance.
            whole_track &= in_runs[run[0].track] >= MOSTLY_IN_RUNS * in_all[run[0].track]
            rule, points = "run", self._weighted(SECOND_ROOM_OF_RUN, run)
            if not (whole_track and has_one_audience(run)):
                rule, points = "same_room", SHARED_TRACK
            elif is_main_track(run):
                rule, points = "same_room", self._weighted(FURTHER_ROOM, run)
            self.commitments[f"run-{run[0].key}"] = {
                "promise": f"{day:%A}'s run of {run[0].track} in {run[0].room} stays in one room",
                "rule": rule,
                "strength": "soft",
                "points": points,
                "activities": [item.key for item in run],
            }
        if runs:
            self._draft.assumed.append(
                f"Each track's run in a room stays together, as a soft commitment ({len(runs):,} in all)."
            )
