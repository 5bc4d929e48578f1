"""Seeded conferences and projects of any size, each with a flawless published plan and an incident.

python -m benchmarks.generate FOLDER --activities 1100 --rooms 35 --with all --incident room-day
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

if TYPE_CHECKING:
    from planner.documents.plan import Situation

Data = dict[str, Any]
EXTRAS = ("seats", "blocks", "changeover", "equipment", "walking", "promises")
INCIDENTS = ("speaker", "room-2h", "room-day", "three-rooms")
FIRST_DAY = datetime(2025, 3, 1)
DAY, OPENS, LONGEST_DAY = 1440, 9 * 60, 12 * 60
LENGTHS = (10, 15, 20, 20, 25, 25, 25, 30, 30, 40, 50)
SEATS = (60, 80, 80, 120, 120, 200, 400)
CHANGEOVER, WALK, ROOMS_IN_BUILDING = 5, 10, 7


@dataclass(frozen=True)
class Generated:
    """The two files, as the plain data that YAML would hold."""

    commitments: Data
    scenario: Data

    def situation(self) -> "Situation":
        from planner.documents.event import Event
        from planner.documents.plan import Situation
        from planner.documents.scenario import Incident

        facts = Incident.model_validate({"incident": self.scenario["incident"]})
        return Situation(event=Event.model_validate(self.commitments), scenario=facts)

    def write(self, folder: Path) -> Path:
        """Write both files, and return the scenario's path."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in (("commitments", self.commitments), ("scenario", self.scenario)):
            text = yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False, default_flow_style=None)
            (folder / f"{name}.yaml").write_text(text, encoding="utf-8")
        return folder / "scenario.yaml"


@dataclass
class _Talk:
    id: str
    room: str
    start: int
    duration: int
    uses: list[str] = field(default_factory=list)
    audience: int | None = None

    @property
    def end(self) -> int:
        return self.start + self.duration


def _time(minute: int) -> str:
    return (FIRST_DAY + timedelta(minutes=minute)).strftime("%Y-%m-%d %H:%M")


def _window(start: int, end: int) -> Data:
    return {"from": _time(start), "to": _time(end)}


def _scenario(name: str, incident: list[Data]) -> Data:
    return {"name": name, "commitments": "commitments.yaml", "incident": incident}


def _peak(spans: Iterable[tuple[int, int]]) -> int:
    edges = sorted(edge for start, end in spans for edge in ((start, 1), (end, -1)))
    return max(accumulate(change for _, change in edges), default=0)


def _tracks(
    dice: random.Random, count: int, rooms: list[str], fill: float, changeover: int
) -> tuple[list[list[_Talk]], list[tuple[int, int]]]:
    """Runs of talks, up to two a room and day, and each day's hours, which they fill to about `fill`."""
    slots = [(dice.choice(LENGTHS), changeover or dice.choice((0, 0, 5, 10))) for _ in range(count)]
    per_room = sum(map(sum, slots)) / len(rooms) / fill
    days = int(per_room // LONGEST_DAY) + 1
    length = max(120, -int(-per_room / days // 30) * 30)
    keys = [(room, day) for day in range(days) for room in rooms]
    runs: dict[tuple[str, int], list[tuple[int, int]]] = {key: [] for key in keys}
    for slot in sorted(slots, reverse=True):
        drawn = (dice.choice(keys) for _ in range(20))
        fitting = (key for key in drawn if sum(map(sum, runs[key])) + sum(slot) <= length)
        runs[next(fitting, None) or min(keys, key=lambda key: sum(map(sum, runs[key])))].append(slot)
    length = max(length, *(sum(map(sum, run)) for run in runs.values()))
    tracks, numbers = [], iter(range(count))
    for (room, day), run in runs.items():
        dice.shuffle(run)
        minute, spare = day * DAY + OPENS, length - sum(map(sum, run))
        for half in filter(None, (run[: len(run) // 2], run[len(run) // 2 :])):
            pause = dice.randrange(0, spare * 2 // 3 + 1, 5)
            minute, spare = minute + pause, spare - pause
            tracks.append([])
            for duration, gap in half:
                tracks[-1].append(_Talk(f"t{next(numbers)}", room, minute, duration))
                minute += duration + gap
    return tracks, [(day * DAY + OPENS, day * DAY + OPENS + length) for day in range(days)]


def _speakers(dice: random.Random, talks: list[_Talk]) -> dict[str, list[_Talk]]:
    """One to three for each talk. About a fifth speak again, with time to walk there."""
    given: dict[str, list[_Talk]] = defaultdict(list)
    for talk in dice.sample(talks, len(talks)):
        for _ in range(dice.choice((1, 1, 1, 1, 1, 2, 2, 3))):
            name = f"p{dice.randrange(len(given))}" if given and dice.random() < 0.2 else None
            if not name or any(
                other.start < talk.end + WALK and talk.start < other.end + WALK for other in given[name]
            ):
                name = f"p{len(given)}"
            given[name].append(talk)
            talk.uses.append(name)
    return given


def _equip(dice: random.Random, resources: Data, talks: list[_Talk], rooms: list[str], hold: int) -> None:
    """Every other room borrows an AV kit and some talks a camera. There are just enough of each."""
    borrowers = set(rooms[1::2])
    for room in borrowers:
        resources[room]["needs"] = ["av-kit"]
    filmed = dice.sample(talks, max(1, len(talks) // 8))
    for talk in filmed:
        talk.uses.append("camera")
    kits = _peak((talk.start, talk.end + hold) for talk in talks if talk.room in borrowers)
    cameras = _peak((talk.start, talk.end) for talk in filmed)
    resources["av-kit"] = {"units": kits, "travels": False, "rent": {"units": 2, "price": "400"}}
    resources["camera"] = {"units": cameras, "travels": False}


def _promises(dice: random.Random, talks: list[_Talk], tracks: list[list[_Talk]]) -> Data:
    """A few of each core rule, in each strength, all kept by the published plan."""
    promises: Data = {}
    for number in range(max(1, len(talks) // 50)):
        talk, track = dice.choice(talks), dice.choice(tracks)
        ids = [each.id for each in track[:3]]
        rules: list[Data] = [
            {"rule": "happens", "activities": [talk.id], "strength": "waivable", "owner": "organizer"},
            {"rule": "window", "activities": [talk.id], "ends_by": _time(talk.end + 60), "strength": "soft"},
        ]
        if len(ids) > 1:
            rules.append({"rule": dice.choice(("order", "apart")), "activities": ids})
        promises |= {f"{rule['rule']}-{number}": rule for rule in rules}
    return promises


def _incident(
    dice: random.Random, kind: str, talks: list[_Talk], hours: list[tuple[int, int]], own_av: Collection[str]
) -> list[Data]:
    """Centred on a talk in a room with its own AV, so that moving it can call for a rental."""
    talk = dice.choice([talk for talk in talks if talk.room in own_av] or talks)
    day = hours[talk.start // DAY]
    if kind == "speaker":
        return [{"unavailable": talk.uses[0], "during": _window(talk.start - 60, talk.end + 60)}]
    if kind == "room-2h":
        return [{"unavailable": talk.room, "during": _window(talk.start, talk.start + 120)}]
    others = sorted({each.room for each in talks} - {talk.room})
    more = dice.sample(others, min(2, max(0, len(others) - 1))) if kind == "three-rooms" else []
    return [{"unavailable": room, "during": _window(*day)} for room in (talk.room, *more)]


def conference(
    activities: int = 100,
    rooms: int | None = None,
    *,
    seed: int = 0,
    dense: bool = True,
    extras: Collection[str] = (),
    incident: str = "room-day",
) -> Generated:
    """`extras` is any of EXTRAS, and `incident` one of INCIDENTS. `rooms` defaults to 35 for 1,100."""
    if unknown := {*extras} - {*EXTRAS} | {incident} - {*INCIDENTS}:
        raise ValueError(f"unknown: {sorted(unknown)}. Extras are {EXTRAS} and incidents {INCIDENTS}")
    dice = random.Random(seed)
    names = [
        f"r{number}" for number in range(rooms or max(3, min(8, activities // 16), round(activities / 31.4)))
    ]
    changeover = CHANGEOVER * ("changeover" in extras)
    tracks, hours = _tracks(dice, activities, names, 0.85 if dense else 0.45, changeover)
    talks = [talk for track in tracks for talk in track]
    resources: Data = {name: {"kind": "room"} for name in names}
    resources |= {name: {} for name in _speakers(dice, talks)}
    facts = _incident(dice, incident, talks, hours, set(names[::2]))
    event: Data = {
        "name": f"conference-{activities}-{seed}",
        "timezone": "UTC",
        "hours": [_window(*day) for day in hours],
        "approvers": {"organizer": {}},
    }
    promises: Data = {}
    for name in names:
        resources[name] |= {"changeover": f"{changeover}m"} if changeover else {}
        resources[name] |= {"seats": dice.choice(SEATS)} if "seats" in extras else {}
    if "seats" in extras:
        for talk in talks:
            talk.audience = round(resources[talk.room]["seats"] * dice.uniform(0.25, 0.95))
    if "equipment" in extras:
        _equip(dice, resources, talks, names, changeover)
        event["budget"] = {"currency": "EUR", "limit": "1000"}
    if "walking" in extras:
        buildings = [names[at : at + ROOMS_IN_BUILDING] for at in range(0, len(names), ROOMS_IN_BUILDING)]
        near = [{"between": building, "time": "5m"} for building in buildings if len(building) > 1]
        event["travel"] = {"default": f"{WALK}m", "routes": near}
    if "blocks" in extras:
        promises |= {
            f"track-{number}": {"rule": "block", "activities": [t.id for t in track], "strength": "soft"}
            for number, track in enumerate(tracks)
            if len(track) > 1
        }
    if "promises" in extras:
        promises |= _promises(dice, talks, tracks)
    published = {
        talk.id: {"start": _time(talk.start), "duration": f"{talk.duration}m", "room": talk.room}
        | {"uses": talk.uses}
        | ({"audience": talk.audience} if talk.audience else {})
        for talk in talks
    }
    event |= {"resources": resources, "activities": published, "commitments": promises}
    return Generated(event, _scenario(incident, facts))


def project(activities: int = 60, *, seed: int = 0, dense: bool = True) -> Generated:
    """Tasks in chains that share four crews."""
    dice = random.Random(seed)
    units = {f"crew-{number}": dice.randint(6, 9) * (1 if dense else 2) for number in range(4)}
    jobs = {}
    for number in range(activities):
        recent = [f"t{each}" for each in range(max(0, number - 12), number)]
        after = dice.sample(recent, min(len(recent), dice.choice((0, 1, 1, 2))))
        uses = {crew: dice.randint(1, 5) for crew in dice.sample(sorted(units), dice.randint(1, 3))}
        jobs[f"t{number}"] = dice.randint(1, 8), uses, after
    return short_of_crew(f"project-{activities}-{seed}", units, jobs)


def short_of_crew(
    name: str, units: dict[str, int], jobs: dict[str, tuple[int, dict[str, int], list[str]]]
) -> Generated:
    """Publish jobs (hours, uses, after) in turn, each as early as it fits, working round the clock.

    A third of the way in or later, when a crew is busiest, half of it is lost for 12 hours.
    """
    busy: Counter[tuple[str, int]] = Counter()
    tasks: Data = {}
    ends: dict[str, int] = {}
    for job, (length, uses, after) in jobs.items():
        start = max((ends[each] for each in after), default=0)
        while any(
            busy[crew, hour] + amount > units[crew]
            for crew, amount in uses.items()
            for hour in range(start, start + length)
        ):
            start += 1
        busy.update({(crew, start + hour): amount for crew, amount in uses.items() for hour in range(length)})
        ends[job] = start + length
        tasks[job] = {"start": _time(start * 60), "duration": f"{length}h", "uses": uses, "after": after}
    finish = max(ends.values())
    crew, hour = max((key for key in busy if key[1] >= finish // 3), key=lambda key: (busy[key], -key[1]))
    event = {
        "name": name,
        "timezone": "UTC",
        "step": "1h",
        "hours": [_window(0, (finish * 3 // 2 + 24) * 60)],
        "approvers": {"organizer": {}},
        "may": {"cancel": False},
        "resources": {crew: {"units": count} for crew, count in units.items()},
        "activities": tasks,
    }
    outage = {"unavailable": crew, "units": units[crew] // 2, "during": _window(hour * 60, (hour + 12) * 60)}
    return Generated(event, _scenario("crew-short", [outage]))


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a generated commitments file and scenario.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--activities", type=int, default=100)
    parser.add_argument("--rooms", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sparse", action="store_true")
    parser.add_argument("--with", dest="extras", nargs="*", default=[], choices=["all", *EXTRAS])
    parser.add_argument("--incident", choices=INCIDENTS, default="room-day")
    parser.add_argument("--project", action="store_true", help="a project, not a conference")
    given = parser.parse_args()
    if given.project:
        case = project(given.activities, seed=given.seed, dense=not given.sparse)
    else:
        case = conference(
            given.activities,
            given.rooms,
            seed=given.seed,
            dense=not given.sparse,
            extras=EXTRAS if "all" in given.extras else given.extras,
            incident=given.incident,
        )
    print(case.write(given.folder))


if __name__ == "__main__":
    main()
