"""From a listing to a commitments file: what an organiser takes for granted is written down, and said."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from planner.formats.importing.availability import state_availability
from planner.formats.importing.guesses import Guesses
from planner.formats.importing.listing import Draft, Item, Listing, Person, some
from planner.formats.importing.recurring import tie_series
from planner.formats.importing.rhythm import Rhythm, is_filler, is_keynote
from planner.formats.importing.spans import periods, span_of
from planner.formats.importing.venue import Venue
from planner.model.addresses import ADDRESS, without_address
from planner.model.arguments import flag
from planner.model.canonical import digest
from planner.model.job import weight_for
from planner.model.prices import size_of
from planner.model.source import Reading
from planner.model.time import duration_text, local
from planner.model.timetable import BREAK, CHANGEOVER, Resource

KEYNOTE_WEIGHT = 5
TRIM = 10
_KEEPS_ITS_TIME = {"move": False, "slip": 30}
_STAYS = _KEEPS_ITS_TIME | {"swap": False}
_COMMENTS: dict[str | tuple[str, str], str] = {
    "step": "A new start is a multiple of this.",
    "may": "How much a talk may lose when its room runs late.",
    "hours": "A moved activity must lie in these hours, taken from each day's first and last session.",
    "overtime": "How far past `hours` an activity may run, with approval.",
    "resources": "Rooms, then people. Add seats, features and email where you know them.\n"
    "`rank` (1 for a workshop room, 5 for the main hall) and `usual_gap` are guesses from what a room hosts.",
    "activities": "As published. Add an audience, so that plans can confirm that a new room is large enough.",
    "commitments": "Guessed from the programme. They steer plans, and only warn about your own moves.\n"
    "Add your own, and delete any that do not hold.",
}


def _address(person: Person) -> str:
    return person.email or (found[0] if (found := ADDRESS.search(person.name)) else "")


def person_ids(listing: Listing) -> dict[Person, str]:
    """People go by name, since one person often has two profiles. Only an address tells namesakes apart."""
    people = dict.fromkeys(person for item in listing.items for person in item.people)
    known = {(without_address(x.name), _address(x).lower()) for x in people if _address(x)}
    addresses = Counter(name for name, _ in known)
    rooms = {*listing.rooms, *(item.room for item in listing.items)}
    ids = {}
    for person in people:
        name = without_address(person.name) or f"Person {person.id}"
        if _address(person) and addresses[name] > 1:  # An id is shown everywhere, so it holds no address.
            name = f"{name} ({digest(_address(person).lower())[:6]})"
        if person.name or person.id not in ("", "0"):
            ids[person] = f"{name} (person)" if name in rooms else name
    return ids


def _fill_durations(listing: Listing, reading: Reading) -> None:
    known = Counter(item.duration for item in listing.items if item.duration)
    usual = reading.duration if reading.duration is not None else max(known, key=known.__getitem__, default=0)
    lacking = [item for item in listing.items if item.duration is None]
    for item in lacking:
        item.duration = usual
    if titles := [item.title or item.key for item in lacking if not item.parked]:
        listing.assumed.append(
            f"Entries with no end last {duration_text(usual)} (change that with "
            f"{flag('duration')}): {some(titles)}."
        )


def _rooms(listing: Listing, rhythm: Rhythm, venue: Venue, draft: Draft) -> dict[str, dict[str, Any]]:
    held: dict[str, list[Item]] = defaultdict(list)
    used_on = defaultdict(set)
    for day, items in rhythm.days.items():
        for item in items:
            held[item.room].append(item)
            for name in (item.room, *(listing.rooms[item.room].parts if item.room else ())):
                used_on[name].add(day)
    parts = {part for room in listing.rooms.values() for part in room.parts}
    rooms, part_time, ranks = {}, [], venue.ranks()
    for name in sorted({*listing.rooms, *(item.room for item in listing.items)} - {""}):
        known, own = listing.rooms[name], [span_of(item) for item in held[name]]
        room: dict[str, Any] = {"kind": "room", "seats": known.seats or None, "features": known.features}
        room |= {"rank": ranks.get(name), "usual_gap": venue.usual_gap(name)}
        room |= {"needs": list(known.parts), "units": 1 if name in parts else None}
        if name in venue.areas and name not in parts and not known.parts:
            room["units"] = "unlimited"
        room["unconfirmed"] = not (used_on[name] or known.confirmed or known.available)
        days = used_on[name] | (known.listed_on & set(rhythm.days))
        if name in venue.other_places:
            draft.comments["resources", name] = "no room for other sessions: see session-rooms-only"
        if days and len(days) < len(rhythm.days) and not known.available:
            spans = [span for day in days for span in (rhythm.whole(day), *rhythm.hours(day))]
            room["available"] = periods([*spans, *own])
            part_time += [] if name in venue.other_places else [name]
        rooms[name] = room
        draft.guessed[name] = (
            "usual_gap",
            *(() if known.seats else ("rank",)),
            *(() if name in parts or known.parts else ("units",)),
            *(() if known.confirmed or known.available else ("unconfirmed",)),
            *(() if known.available or known.blocked else ("available",)),
        )
    if part_time:
        draft.assumed.append(
            f"A room is taken as not booked on a day when the file leaves it out: {some(part_time)}. "
            "Delete its `available` if you have it every day."
        )
    if offers := [name for name, room in rooms.items() if room["unconfirmed"]]:
        draft.assumed.append(
            f"Listed but never used, so a move there costs more and needs approval: {some(offers)}. "
            "Delete its `unconfirmed` if it is yours to use."
        )
    if places := [name for name in venue.other_places if not listing.rooms[name].parts]:
        draft.assumed.append(f"Not taken as session rooms, so nothing is moved there: {some(places)}.")
    if areas := [name for name, room in rooms.items() if room["units"] == "unlimited"]:
        draft.assumed.append(f"Many sessions overlap in these, so they hold any number: {some(areas)}.")
    open_rooms = [name for name in rooms if name not in venue.other_places]
    if unknown := [name for name in open_rooms if not rooms[name]["seats"]]:
        which = some(unknown) if len(unknown) < len(open_rooms) else "every room"
        zero = " (0 is read as unknown)" if any(room.seats == 0 for room in listing.rooms.values()) else ""
        draft.assumed.append(
            f"Seats are unknown for {which}{zero}, so a move there needs approval. Pass "
            f"{flag('rooms')} with a table of rooms and seats."
        )
    if ranked := [name for name in open_rooms if name in ranks]:
        top = [name for name in ranked if ranks[name] == max(map(ranks.__getitem__, ranked))]
        draft.assumed.append(f"Until then, rooms are ranked by what they host. Largest: {some(top)}.")
    if gaps := Counter(room["usual_gap"] for room in rooms.values() if room["usual_gap"]):
        usual = duration_text(gaps.most_common(1)[0][0])
        draft.assumed.append(f"A moved session keeps its room's usual changeover, mostly {usual}, if it can.")
    return rooms


def _main_halls(sizes: Mapping[str, int]) -> list[str]:
    """The rooms at least half as large as the largest."""
    return [name for name, size in sizes.items() if size and 2 * size >= max(sizes.values())]


def _activity(item: Item, people: dict[Person, str], rhythm: Rhythm, usual_weight: int) -> dict[str, Any]:
    plenary = item.key in rhythm.plenaries
    keynote = is_keynote(item) and not (plenary or item.audience)
    pauses = {BREAK: rhythm.breaks, CHANGEOVER: rhythm.changeovers}
    uses = list(dict.fromkeys(people[person] for person in item.people if person in people))
    speakers = list(dict.fromkeys(people[x] for x in item.people if x in people and not x.is_group))
    # Someone else can open or close an event.
    can_spare = len(speakers) > 1 or (speakers and (item is rhythm.opening or item is rhythm.closing))
    return {
        "title": item.title or None,
        "track": item.track or None,
        "calendar": item.calendar,
        "start": item.minute,
        "duration": item.duration,
        "room": item.room or None,
        "uses": uses,
        "audience": item.audience or None,
        "tags": [*item.tags, *(tag for tag, keys in pauses.items() if item.key in keys)],
        "weight": max(KEYNOTE_WEIGHT, 2 * usual_weight) if keynote else 0 if is_filler(item) else None,
        "may": {"without": speakers} if can_spare else _STAYS if item.key in rhythm.changeovers else {},
        "plenary": plenary,
        "inside": host.key if (host := rhythm.hosts.get(item.key)) else None,
        "parked": bool(item.parked),
    }


def draft_programme(listing: Listing, reading: Reading) -> Draft:
    _fill_durations(listing, reading)
    scheduled = [item for item in listing.items if not item.parked]
    rhythm, people = Rhythm(scheduled, listing.timezone), person_ids(listing)
    draft = Draft(listing.format, {}, listing.read, listing.assumed, comments=dict(_COMMENTS))
    said = len(draft.assumed)
    if titles := list(dict.fromkeys(item.title for item in scheduled if item.key in rhythm.plenaries)):
        draft.assumed.append(
            f"Plenaries and breaks keep their times, and nothing is moved against them: {some(titles)}."
        )
    venue = Venue(listing.rooms, rhythm)
    resources = _rooms(listing, rhythm, venue, draft)
    draft.about_guesses += draft.assumed[said:]
    sizes = {id: size_of(Resource(seats=x["seats"], rank=x["rank"])) or 0 for id, x in resources.items()}
    for person, id in sorted(people.items(), key=lambda pair: (pair[1], pair[0].email)):
        name = without_address(person.name)
        resources[id] = {"name": None if name in ("", id) else name, "email": _address(person) or None}
    state_availability(listing, people, resources)
    profiles = Counter(id for id, _ in {(id, person.id.lower()) for person, id in people.items()})
    if merged_names := sorted(id for id, count in profiles.items() if count > 1):
        draft.assumed.append(f"A name with several ids is taken as one person: {some(merged_names)}.")
    ordered = [item for items in rhythm.days.values() for item in items]
    ordered += [item for item in listing.items if item.parked]
    weights = {item.key: weight_for(item.audience or sizes.get(item.room)) for item in ordered}
    for_children = venue.rooms_for_children()
    activities = {item.key: _activity(item, people, rhythm, weights[item.key]) for item in ordered}
    for item in (each for each in rhythm.sessions if each.room in for_children):
        activities[item.key]["weight"] = activities[item.key]["weight"] or 2 * weights[item.key]
    for slot in (item for slots in venue.desks.values() for item in slots):
        activities[slot.key]["may"] = activities[slot.key]["may"] | _KEEPS_ITS_TIME
    if hosts := list(dict.fromkeys(f'"{host.title}"' for host in rhythm.hosts.values())):
        draft.assumed.append(
            f"Entries that share a room and a slot with these move with them: {some(hosts)}."
        )
    weights |= {key: each["weight"] for key, each in activities.items() if each["weight"]}
    draft.assumed.append(f"To catch up, a talk may lose a fifth, at most {TRIM} minutes, and a break half.")
    if shared := sum("without" in activity["may"] for activity in activities.values()):
        draft.assumed.append(
            f"With approval, a shared talk or a ceremony may go ahead short of a speaker ({shared:,} in all)."
        )
    if for_children:
        draft.assumed.append("Changing a children's session costs twice as much as another in such a room.")
    if any(x["weight"] and x["room"] not in for_children for x in activities.values()):
        draft.assumed.append("Changing a keynote costs at least twice as much as another talk in its room.")
    if fillers := list(dict.fromkeys(f'"{x.title}"' for x in scheduled if x.key in rhythm.changeovers)):
        draft.assumed.append(f"Changeovers and empty slots may vanish, and are never moved: {some(fillers)}.")
    draft.parked = {item.key: item.parked for item in listing.items if item.parked}
    draft.comments |= {("activities", key): f"parked: {why}" for key, why in draft.parked.items()}
    hours = periods([span for day in rhythm.days for span in rhythm.hours(day)])
    dates = {local(edge, listing.timezone).date() for item in scheduled for edge in span_of(item)}
    said = len(draft.assumed)
    draft.data = {
        "name": listing.name,
        "timezone": listing.timezone,
        "date": dates.pop() if len(dates) == 1 else None,
        "step": rhythm.step,
        "may": {"trim": TRIM},
        **({"hours": hours, "overtime": "1h"} if hours else {}),
        "resources": resources,
        "activities": activities,
        "commitments": Guesses(rhythm, venue, weights, draft).write(_main_halls(sizes)),
        "roster": listing.roster,
    }
    draft.about_guesses += draft.assumed[said:]
    tie_series(listing, weights, draft)
    return draft
