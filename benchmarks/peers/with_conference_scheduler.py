"""conference-scheduler, which puts events in fixed slots with CBC.

It cannot choose a start, so the slots are the published ones and pieces of the free time. Our points
are its objective over those slots, and a slot of its own stands for cancelling a displaced talk. It gets
only the days of the incident, which makes it faster. What it calls optimal is no proof for the case.
"""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

import pulp
from conference_scheduler import scheduler
from conference_scheduler.resources import Event, Slot

from benchmarks.clock import Clock
from benchmarks.peers.instance import Instance, Plan, Task

CORES = 2
Place = tuple[str, int, int]


class _Talk(Event):
    """The library searches lists of events and slots for every pair, so comparing must be cheap."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__


def _is_open(case: Instance, name: str, start: int, length: int) -> bool:
    return not any(start < end and begin < start + length for begin, end, _ in case.resources[name].closed)


def _places(case: Instance, tasks: list[Task], days: list[tuple[int, int]]) -> list[Place]:
    displaced = [task for task in tasks if task.displaced]
    places: list[Place] = []
    taken: dict[str, set[int]] = defaultdict(set)

    def offer(room: str, start: int, length: int) -> None:
        steps = range(start, start + length)
        if taken[room].isdisjoint(steps) and _is_open(case, room, start, length):
            places.append((room, start, length))
            taken[room].update(steps)

    for task in tasks:
        if not task.displaced:
            offer(task.room, task.start, task.length)
    for room in sorted({room for task in displaced for room in task.rooms}):
        for task in displaced:
            if all(_is_open(case, name, task.start, task.length) for name in task.uses):
                offer(room, task.start, task.length)
        for length in sorted({task.length for task in displaced}, reverse=True):
            for opens, closes in days:
                for start in range(opens, closes - length + 1):
                    offer(room, start, length)
    return places


def solve(case: Instance, clock: Clock) -> None:
    case.refuse(*case.extras())
    clock.start()
    displaced = [task for task in case.tasks.values() if task.displaced]
    days = [day for day in case.hours if any(day[0] <= task.start < day[1] for task in displaced)]
    tasks = [task for task in case.tasks.values() if any(day[0] <= task.start < day[1] for day in days)]
    places = _places(case, tasks, days)
    places += [("", case.horizon * (2 + number), case.horizon) for number in range(len(displaced))]
    slots = [
        Slot(room, datetime.min + timedelta(minutes=start), length, 0, "") for room, start, length in places
    ]
    events = [_Talk(task.id, task.length, 0) for task in tasks]
    for task, event in zip(tasks, events, strict=True):
        for other, rival in zip(tasks, events, strict=True):
            if other.id < task.id and task.uses.keys() & other.uses.keys():
                event.add_unavailability(rival)
        for (room, start, _), slot in zip(places, slots, strict=True):
            present = all(_is_open(case, name, start, task.length) for name in task.uses)
            if room and not (room in task.rooms and present):
                event.add_unavailability(slot)

    def price(row: int, column: int) -> int:
        room, start, _ = places[column]
        return case.price(tasks[row], start, room) if room else case.cancel * tasks[row].weight

    def objective(X: dict[tuple[int, int], Any], **_: Any) -> Any:
        return pulp.LpAffineExpression((variable, price(*key)) for key, variable in X.items())

    solver = pulp.PULP_CBC_CMD(msg=False, threads=CORES, timeLimit=clock.left)
    try:
        pairs = scheduler.solution(events, slots, objective, solver)
    except ValueError:
        clock.finish("UNKNOWN")
        return
    plan: Plan = {
        tasks[row].id: (places[column][1], places[column][0]) if places[column][0] else None
        for row, column in pairs
        if price(row, column)
    }
    clock.found(sum(price(*pair) for pair in pairs), lambda: plan)
    clock.finish("FEASIBLE")
