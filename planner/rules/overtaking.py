"""Overtaking: points for a session that starts so late that the one after it in its room goes first.

That is another order, which a late start alone would hide. Breaks have no place in the order.
"""

from collections.abc import Iterator

from planner.model.job import Job
from planner.rules.encoding import Encoder, Expr
from planner.rules.problem import Problem
from planner.rules.schedule import Schedule


def followers(job: Job, problem: Problem) -> list[Job]:
    """Those that could go ahead of it while both only run late."""
    if not (problem.points.overtake and job.slips) or job.is_break:
        return []
    room, (start, end) = job.base.parts[0].room, job.extent(job.base)
    later = {
        other.id: other
        for other, _, _ in problem.base_uses.get(room or "", ())
        if other.slips and not other.is_break and other is not job
        if other.base.parts[0].room == room and end <= other.base.parts[0].start < start + job.slips[-1]
    }
    return list(later.values())


def overtaken(schedule: Schedule) -> Iterator[Job]:
    for job, placement in schedule.changed():
        others = followers(job, schedule.problem) if job.in_place(placement) else []
        placed = [at for other in others if other.in_place(at := schedule.of(other))]
        if any(at.parts[0].start < placement.parts[0].start for at in placed):
            yield job


def encode(model: Encoder) -> Iterator[tuple[int, Expr]]:
    """Prices, each with whether it is due."""
    for own in model.varying:
        if others := [model.vars(each) for each in followers(own.job, model.problem)]:
            passed = model.flag()
            for other in others:
                model.require(own.start <= other.start, [own.in_place, other.in_place, ~passed])
            yield own.job.weight * model.problem.points.overtake, passed
