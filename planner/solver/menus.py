"""Turning the market's offer into what each activity may choose from."""

import math
from typing import NamedTuple

from planner.checker.pricing import charges
from planner.model.job import Job
from planner.model.placement import CANCELLED, Placement, Repair
from planner.model.windows import ALWAYS, Span
from planner.solver.catalogue import Catalogue, Columns
from planner.solver.choices import Choices
from planner.solver.grid import Bools


class Dish(NamedTuple):
    placement: Placement
    points: int
    """With the tolls that count for this activity."""


class Scope(NamedTuple):
    """What varies in a model. Everything else stays as published."""

    menus: dict[str, list[Dish]]
    opened: dict[str, Span]


def given(job: Job, placement: Placement, choices: Choices) -> list[Dish]:
    """The dish for a placement that the search did not come up with here; none if it is ruled out."""
    if placement == job.base and job.state != "new":
        points = choices.stay_cost(job)
    else:
        points = sum(charges(job, placement, choices.problem).values()) + choices.tolls.cost(job, placement)
    return [Dish(placement, int(points))] if points < math.inf else []


def around(choices: Choices, repair: Repair | None, opened: dict[str, Span]) -> Scope:
    """Open these activities, and keep the others where the repair has them."""
    placed = {**(repair.changes if repair else {}), **choices.steering.held}
    jobs = choices.problem.jobs
    return Scope(
        {name: given(jobs[name], each, choices) for name, each in placed.items() if name not in opened},
        opened,
    )


def from_offer(
    catalogue: Catalogue, columns: Columns, repair: Repair | None, only: Bools | None = None
) -> Scope:
    """Those columns, and for each of their activities staying and what the repair has. Given `only`, other
    activities keep what the repair has."""
    choices = catalogue.choices
    menus, opened = around(choices, repair, {})
    for number, shape, start, room, cost, _ in zip(*(column.tolist() for column in columns), strict=True):
        job = catalogue.jobs[number]
        placement = CANCELLED if shape < 0 else catalogue.placement(shape, start, room)
        menu = menus.setdefault(job.id, [])
        if placement is None:
            opened[job.id] = ALWAYS
        elif not (repair and repair.changes.get(job.id) == placement):
            menu += given(job, placement, choices) if shape < 0 else [Dish(placement, int(cost))]
    for name in choices.displaced if repair is None else ():
        job = choices.problem.jobs[name]
        menu = menus.setdefault(name, []) if choices.is_free(job) else [Dish(CANCELLED, 0)]
        if job.may.cancel and all(dish.placement.parts for dish in menu):
            menu += given(job, CANCELLED, choices)
    for name, menu in menus.items():
        job = choices.problem.jobs[name]
        may_return = only is None or only[catalogue.rows.job_number[name]]
        if job.state == "published" and name not in choices.steering.held and may_return:
            menu += given(job, job.base, choices)
    return Scope(menus, opened)
