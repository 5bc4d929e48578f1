"""The cases that solvers run side by side, by suite."""

import csv
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psplib

from benchmarks.generate import EXTRAS, Generated, conference, project, short_of_crew
from planner.documents.event import Event
from planner.documents.plan import Situation
from planner.documents.scenario import Incident
from planner.formats.importing.parsing import SourceFile
from planner.formats.psplib.reader import START, read_psplib
from planner.formats.yaml.files import load_scenario

PEERS = ("cpsat", "timefold", "pyjobshop", "cpmpy", "conference-scheduler")
"""Strongest first."""
SIZES = (1100, 2200, 5500, 11000)


@dataclass(frozen=True)
class Case:
    suite: str
    name: str
    load: Callable[[], Situation]
    peers: tuple[str, ...] = PEERS
    known: int | None = None
    """The best points published for it."""
    lower: int | None = None
    """A published bound."""
    our_limit: float = 10
    peer_limit: float = 60
    file: Path | None = None
    """For a peer that has its own reader."""


def shared_folder() -> Path | None:
    return Path(os.environ["PLANNER_SHARED"]).resolve() if os.environ.get("PLANNER_SHARED") else None


def rows(table: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))


def _from_files(path: Path) -> Situation:
    scenario, event, _ = load_scenario(path)
    return Situation(event=event, scenario=Incident(incident=scenario.incident))


def _shared(folder: Path) -> Iterator[Case]:
    for row in rows(folder / "expected.csv"):
        known, lower = int(row["best_known_points"]), int(row["lower_bound"])
        name, load = row["scenario"].removesuffix(".yaml"), partial(_from_files, folder / row["scenario"])
        yield Case("shared", name, load, known=known, lower=lower, our_limit=10 if known == lower else 60)


def _made(make: Callable[..., Generated], *arguments: object, **keywords: object) -> Callable[[], Situation]:
    return lambda: make(*arguments, **keywords).situation()


def _generated() -> Iterator[Case]:
    conferences = {
        "1100-everything-room-day": _made(conference, 1100, extras=EXTRAS),
        "1100-everything-speaker": _made(conference, 1100, extras=EXTRAS, incident="speaker", seed=1),
        "1100-sparse-seats-room-day": _made(conference, 1100, extras=["seats"], dense=False, seed=2),
        "400-equipment-room-2h": _made(conference, 400, extras=["seats", "equipment"], incident="room-2h"),
        "400-blocks-walking-room-day": _made(conference, 400, extras=["blocks", "walking"], dense=False),
        "100-plain-room-day": _made(conference, 100),
        "100-everything-room-2h": _made(conference, 100, extras=EXTRAS, incident="room-2h", seed=1),
        "10-everything-room-day": _made(conference, 10, extras=EXTRAS, dense=False),
        "project-60": _made(project, 60),
        "project-120-sparse": _made(project, 120, dense=False, seed=1),
    }
    return (Case("generated", name, load) for name, load in conferences.items())


def _at_default_prices(size: int) -> Situation:
    made = conference(size, extras=EXTRAS)
    made.commitments["prices"] = "people"
    return made.situation()


def _scale() -> Iterator[Case]:
    for size in SIZES:
        yield Case("scale", f"{size}-people", partial(_at_default_prices, size), (), our_limit=12)
    for kind, extras in (("plain", ()), ("everything", EXTRAS)):
        for size in SIZES:
            yield Case("scale", f"{size}-{kind}", _made(conference, size, extras=extras), (), our_limit=12)


def _imported(path: Path, deadline: int | None = None) -> Situation:
    data = read_psplib(SourceFile(path)).data
    if deadline is not None:
        hard = {"rule": "window", "select": {}, "ends_by": START + deadline}
        data = data | {"commitments": {"deadline": hard}}
    return Situation(event=Event.model_validate(data), mend=True)


def _after_outage(path: Path) -> Generated:
    instance = psplib.parse_psplib(path)
    units = {f"R{number}": each.capacity for number, each in enumerate(instance.resources, 1)}
    jobs = {}
    for number, job in enumerate(instance.activities):
        uses = {name: amount for name, amount in zip(units, job.modes[0].demands, strict=True) if amount}
        after = [str(at) for at, each in enumerate(instance.activities) if number in each.successors]
        if job.modes[0].duration:
            jobs[str(number)] = job.modes[0].duration, uses, [each for each in after if each in jobs]
    return short_of_crew(path.stem, units, jobs)


def _psplib(folder: Path) -> Iterator[Case]:
    for number, row in enumerate(rows(folder / "optimum.csv")):
        path, known, lower = folder / row["file"], int(row["upper_bound"]), int(row["lower_bound"])
        large = path.name.startswith(("j60", "j120"))
        limit = 10 if large else 60
        yield Case(
            "psplib", path.name, partial(_imported, path), ("pyjobshop",), known, lower, limit, limit, path
        )
        if not large:
            yield Case("deadline", path.name, partial(_imported, path, known - 1), (), our_limit=60)
        if path.name.startswith(("j30", "j60")) and number % 2 == 0:
            yield Case("outage", path.name, _made(_after_outage, path), ("cpsat",), peer_limit=20)


def all_cases() -> list[Case]:
    shared = shared_folder()
    if not shared:
        return [*_generated(), *_scale()]
    return [*_shared(shared / "cases"), *_generated(), *_scale(), *_psplib(shared / "data" / "psplib")]
