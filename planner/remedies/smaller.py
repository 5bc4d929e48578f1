from planner.model.job import Job
from planner.model.prices import SMALL_ROOM, size_of
from planner.remedies.room_price import RoomPrice
from planner.rules.problem import Problem


class Smaller(RoomPrice):
    """A new room that is smaller than the published one, for an audience of unknown size."""

    name = "smaller"
    label = "smaller room"

    def applies(self, job: Job, problem: Problem) -> bool:
        return bool(problem.points.smaller) and job.audience is None

    def price(self, job: Job, room: str, problem: Problem) -> int:
        """A room of unknown size counts as half the published one, but as no less than a small room."""
        own = job.activity.room
        if own is None or room == own or room in job.base.rooms or not job.base.parts:
            return 0
        before = problem.published_seats[own] or size_of(problem.resources[own])
        if not before:
            return 0
        size = size_of(problem.resources[room])
        lost = max(0, before - (max(before // 2, SMALL_ROOM) if size is None else size))
        return job.room_factor * (problem.points.smaller * lost * lost // (before * before))
