"""What the remedies share whose price depends only on the activity and its new room."""

from collections.abc import Iterator, Mapping

from planner.model.job import Job
from planner.remedies.base import Alteration, AlterationVars, Array, Remedy, Shape
from planner.rules.encoding import Encoder, Expr
from planner.rules.problem import Problem


class RoomPrice(Remedy):
    def applies(self, job: Job, problem: Problem) -> bool:
        """False if no room has a price for it."""
        raise NotImplementedError

    def price(self, job: Job, room: str, problem: Problem) -> int:
        raise NotImplementedError

    def points(self, change: Alteration) -> int | None:
        job, problem = change.job, change.problem
        if not self.applies(job, problem):
            return None
        return sum(self.price(job, room, problem) for room in change.placement.rooms) or None

    def room_points(self, job: Job, shape: Shape, rooms: Mapping[str | None, int], problem: Problem) -> Array:
        if shape.in_place or not self.applies(job, problem):
            return 0
        return [self.price(job, room, problem) if room else 0 for room in rooms]

    def encode(self, vars: AlterationVars, model: Encoder) -> Iterator[tuple[int, Expr]]:
        for room, there in vars.room_choices().items() if self.applies(vars.job, model.problem) else ():
            yield self.price(vars.job, room, model.problem), there
