from planner.model.job import Job
from planner.remedies.room_price import RoomPrice
from planner.rules.problem import Problem


class Unbooked(RoomPrice):
    """A new room that is `unconfirmed`. It may not be the organiser's to use, or may not exist."""

    name = "unbooked"
    label = "unconfirmed room"

    def applies(self, job: Job, problem: Problem) -> bool:
        return bool(problem.points.unbooked)

    def price(self, job: Job, room: str, problem: Problem) -> int:
        is_new = room not in job.base.rooms and room not in job.mode.rooms
        return problem.points.unbooked * (problem.resources[room].unconfirmed and is_new)
