from collections.abc import Iterator, Mapping

from planner.model.job import Job
from planner.remedies.base import Alteration, AlterationVars, Array, Remedy, Shape
from planner.rules.encoding import Encoder, Expr
from planner.rules.problem import Problem


def _price(job: Job, room: str, problem: Problem) -> int:
    is_new = problem.resources[room].unconfirmed and room not in job.base.rooms and room not in job.mode.rooms
    return problem.points.unbooked * is_new


class Unbooked(Remedy):
    """A new room that is `unconfirmed`. It may not be the organiser's to use, or may not exist."""

    name = "unbooked"
    label = "unconfirmed room"

    def points(self, change: Alteration) -> int | None:
        return sum(_price(change.job, room, change.problem) for room in change.placement.rooms) or None

    def room_points(self, job: Job, shape: Shape, rooms: Mapping[str | None, int], problem: Problem) -> Array:
        if not problem.points.unbooked or shape.in_place:
            return 0
        return [_price(job, room, problem) if room else 0 for room in rooms]

    def encode(self, vars: AlterationVars, model: Encoder) -> Iterator[tuple[int, Expr]]:
        for room, there in vars.room_choices().items() if model.problem.points.unbooked else ():
            yield _price(vars.job, room, model.problem), there
