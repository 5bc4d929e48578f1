from collections.abc import Iterator, Sequence
from typing import ClassVar, Literal

from planner.model.job import Job
from planner.model.wording import Say, names
from planner.rules.base import Breach, GroupRule
from planner.rules.encoding import Encoder, JobVars, Lit, Penalty
from planner.rules.problem import Schedule


def further_rooms(jobs: Sequence[Job], schedule: Schedule) -> Iterator[Breach]:
    guests: dict[str, list[str]] = {}
    for job, placement in schedule.held([job for job in jobs if not job.ended]):
        for room in placement.rooms:
            guests.setdefault(room, []).append(job.id)
    rooms = sorted(guests, key=lambda room: (-len(guests[room]), room))
    for room in rooms[1:]:
        yield Breach(tuple(guests[room]), f"{names(guests[room])} would be in {room}, the rest in {rooms[0]}")


def encode_further_rooms(jobs: Sequence[JobVars], model: Encoder, penalty: Penalty) -> None:
    guests: dict[str, list[Lit]] = {}
    for each in jobs:
        for part in () if each.job.ended else each.parts:
            for room, there in part.rooms.items():
                guests.setdefault(room, []).append(there)
    if len(guests) > 1:
        penalty.breaches(sum(model.any_of(literals) for literals in guests.values()) - 1)


class SameRoom(GroupRule):
    """The activities share one room. Its points are for each further room."""

    rule: Literal["same_room"] = "same_room"
    default_per: ClassVar[str | None] = "breach"
    one_room: ClassVar[bool] = True

    def sentence(self, say: Say) -> str:
        return "must share one room"

    def check(self, jobs: Sequence[Job], schedule: Schedule) -> Iterator[Breach]:
        return further_rooms(jobs, schedule)

    def encode(self, jobs: Sequence[JobVars], model: Encoder, penalty: Penalty) -> None:
        encode_further_rooms(jobs, model, penalty)
