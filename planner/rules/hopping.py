"""Hopping: points for a `run` that changes rooms more often than to leave its own and come back.

The rule itself counts rooms, so it would let an audience walk to and fro between two of them.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

from planner.model.job import Job
from planner.rules.encoding import Encoder, Expr
from planner.rules.problem import Problem
from planner.rules.run import Run
from planner.rules.schedule import Schedule

FREE_WALKS = 2


def _runs(problem: Problem, changes: Callable[[Job], bool]) -> Iterator[tuple[list[Job], int]]:
    """Each run in which a talk changes, with its free walks: those that it has before any plan are too."""
    for promise in problem.promises if problem.points.hop else ():
        if isinstance(promise.rule, Run) and len(promise.jobs) > FREE_WALKS + 1:
            jobs = [problem.jobs[name] for name in promise.jobs]
            if any(map(changes, jobs)):
                yield jobs, max(FREE_WALKS, _walks([job.base.rooms for job in jobs]))


def _walks(rooms: list[set[str]]) -> int:
    """From each talk to the next that is listed, if both take place."""
    return sum(bool(here and there - here) for here, there in pairwise(rooms))


def points(schedule: Schedule) -> int:
    runs = _runs(schedule.problem, lambda job: job.id in schedule.changes)
    extra = sum(max(0, _walks([schedule.of(job).rooms for job in jobs]) - free) for jobs, free in runs)
    return extra * schedule.problem.points.hop


def encode(model: Encoder) -> Iterator[tuple[int, Expr]]:
    """Prices, each with how many times it is due."""
    for jobs, free in _runs(model.problem, model.varies):
        rooms = [model.vars(job).room_choices() for job in jobs]
        walks = [model.flag() for _ in jobs[1:]]
        for walk, (here, there) in zip(walks, pairwise(rooms), strict=True):
            placed = model.any_of(here.values())
            for room, chosen in there.items():
                model.require(walk + here.get(room, 0) >= chosen + placed - 1)
        extra = model.number(0, len(walks))
        model.require(extra >= sum(walks) - free)
        yield model.problem.points.hop, extra
