"""may: A plan uses only the remedies that the activity's `may` allows.
audience: The parts of a split activity hold its whole audience, and none is empty.
"""

from collections.abc import Iterator
from typing import NamedTuple

from planner.model.findings import Finding
from planner.model.job import Job, Mode
from planner.model.placement import Placement
from planner.model.wording import counted, names
from planner.rules.problem import Problem, Schedule


class Exchange(NamedTuple):
    """How a placement's `uses` differ from its mode's."""

    swapped: list[str]
    dropped: list[str]
    foreign: list[str]
    """Taken, without replacing anything of the same kind and count."""


def exchange(job: Job, mode: Mode, placement: Placement, problem: Problem) -> Exchange:
    gone = sorted((name for name in mode.uses if name not in placement.uses), key=job.droppable.__contains__)
    swapped, foreign = [], []
    for name, count in sorted(placement.uses.items()):
        if mode.uses.get(name) == count:
            continue
        kind = None if name in mode.uses else problem.resources[name].kind
        twin = next(
            (o for o in gone if kind and (problem.resources[o].kind, mode.uses[o]) == (kind, count)), None
        )
        if twin is None:
            foreign.append(name)
        else:
            gone.remove(twin)
            swapped.append(twin)
    return Exchange(swapped, gone, foreign)


def check(schedule: Schedule) -> Iterator[Finding]:
    problem = schedule.problem
    for job, placement in schedule.changed():
        shares = [part.audience for part in placement.parts]
        if (len(shares) == 1 and shares != [job.audience]) or (
            len(shares) > 1 and not (all(shares) and sum(filter(None, shares)) == job.audience)
        ):
            expected = "an unknown audience" if job.audience is None else f"an audience of {job.audience}"
            words = (
                f"{job.id} has {expected}, which head counts of {names(map(str, shares))} do not share out"
            )
            yield Finding("audience", (job.id,), words, 0, (job.id,))
        if not (problem.undoing and placement in job.earlier):
            for words in _faults(job, placement, problem):
                yield Finding("may", (job.id,), f"{job.id} {words}", 0, (job.id,))


def _faults(job: Job, placement: Placement, problem: Problem) -> Iterator[str]:
    may, mode, parts = job.may, job.modes[placement.alternative], placement.parts
    if job.state == "parked":
        yield "is parked. Remove `parked` from the file to schedule it"
    if not parts:
        if not may.cancel:
            yield "may not be cancelled"
        return
    if job.base.parts and not may.move and placement.starts - job.base.starts:
        yield "is a plenary and keeps its time" if job.activity.plenary else "may not move"
    if placement.duration > mode.duration:
        yield f"lasts {mode.duration} min; a plan cannot lengthen it to {placement.duration}"
    if placement.duration < job.least(mode):
        yield f"may not be cut to {placement.duration} min; the least is {job.least(mode)}"
    if len(parts) > (most := max(may.split, len(job.base.parts)) if mode.needs_room else 1):
        yield f"may have {counted(most, 'part')}, not {len(parts)}"
    if len({(part.start, part.room) for part in parts}) < len(parts):
        yield "has two parts in one room at one time"
    for room in sorted(placement.rooms.difference(problem.rooms_for(job, mode))):
        yield f"may not use {room}" + (
            f" in place of {names(mode.rooms)}" if mode.rooms else "; it has no room"
        )
    if mode.needs_room and any(part.room is None for part in parts):
        yield "needs a room"
    swapped, dropped, foreign = exchange(job, mode, placement, problem)
    if swapped and not may.swap:
        yield f"may not swap {names(swapped)}"
    if foreign:
        yield f"may not take {names(foreign)}: a resource only replaces one of the same kind and count"
    if needed := [name for name in dropped if name not in job.droppable]:
        yield f"may not go without {names(needed)}"
    elif dropped and job.one_must_remain(mode).issubset(dropped):
        yield f"needs at least one of {names(sorted(job.one_must_remain(mode)))}"
