"""From our models to the peers' plain instance, and from their plans back to ours."""

from itertools import combinations

from benchmarks.peers.instance import Instance, Plan, Promise, Resource, Task
from planner.documents.plan import Situation
from planner.model.placement import CANCELLED, Part, Placement, Repair
from planner.model.timetable import ROOM, Travel
from planner.model.windows import expand, merged, outside

RULES = ("happens", "window", "order", "apart", "block")


def _walks(travel: Travel, rooms: list[str]) -> list[tuple[int, dict[str, int]]]:
    """Walking times as nested zones, such as rooms in buildings."""
    times = {frozenset(pair): travel.default for pair in combinations(rooms, 2)}
    for route in travel.routes:
        times |= {frozenset(pair): route.time for pair in combinations(route.between, 2)}
    levels = []
    for time in sorted(set(times.values()) - {0}):
        near = {a: [b for b in rooms if a == b or times[frozenset((a, b))] < time] for a in rooms}
        levels.append((time, {room: rooms.index(near[room][0]) for room in rooms}))
    return levels


def instance_of(situation: Situation) -> Instance:
    """It covers what the benchmark's cases hold. If it missed something, the checker would fail the plans."""
    event = situation.event
    step, zone = event.step, event.timezone
    whole = event.hours[0].start, event.hours[-1].end
    rooms = [name for name, each in event.resources.items() if each.kind == ROOM]

    def steps(minutes: int) -> int:
        if minutes % step:
            raise ValueError(f"{event.name} has a time or duration off its {step}-minute grid")
        return minutes // step

    def when(minute: int) -> int:
        return steps(minute - whole[0])

    hours = [(when(start), when(end)) for start, end in expand(event.hours, whole, zone)]
    closed: dict[str, list[tuple[int, int, int | None]]] = {name: [] for name in event.resources}
    for name, each in event.resources.items():
        if each.available:
            closed[name] += [(*span, None) for span in outside(expand(each.available, whole, zone), whole)]
    for fact in situation.scenario.incident:
        closed[fact.unavailable] += [(*span, fact.units) for span in expand(fact.during, whole, zone)]
    resources = {}
    for name, each in event.resources.items():
        units = (1 if each.units is None else each.units) + (each.rent.units if each.rent else 0)
        gone = merged((start, end) for start, end, count in closed[name] if count is None)
        short = [*((*span, units) for span in gone), *(entry for entry in closed[name] if entry[2])]
        travels = each.travels if each.travels is not None else units == 1 and each.kind != ROOM
        shut = tuple((when(start), when(end), count) for start, end, count in short)
        resources[name] = Resource(units, shut, steps(each.changeover), dict(each.needs), travels)
    tasks = {}
    for name, each in event.activities.items():
        start, length, audience = when(each.start), steps(each.duration), each.audience or 0
        runs = merged([(start, start + 1), *((opens, closes - length + 1) for opens, closes in hours)])
        closures = [span for used in (each.room, *each.uses) if used for span in resources[used].closed]
        tasks[name] = Task(
            id=name,
            start=start,
            length=length,
            room=each.room,
            rooms=tuple(room for room in rooms if (event.resources[room].seats or 0) >= audience),
            starts=tuple((first, beyond - 1) for first, beyond in runs),
            uses=dict(each.uses),
            after=tuple(each.after),
            weight=max(1, -(-audience // 100)),
            may_cancel=event.may.cancel is not False,
            displaced=any(begin < start + length and start < end for begin, end, _ in closures),
        )
    promises = []
    for name, each in event.commitments.items():
        if each.rule not in RULES:
            raise ValueError(f"{name}: the peers' models have no rule {each.rule}")
        price = {"hard": None, "waivable": 2000, "soft": 500}[each.strength]
        ends_by = when(each.ends_by) if each.rule == "window" else None
        promises.append(Promise(each.rule, each.activities, price, ends_by))
    return Instance(
        step=step,
        hours=tuple(hours),
        tasks=tasks,
        resources=resources,
        promises=tuple(promises),
        walks=tuple((steps(time), zones) for time, zones in _walks(event.travel, rooms)),
        swap=event.points.swap,
        move=event.points.move,
        cancel=event.points.cancel,
    )


def repair_of(situation: Situation, plan: Plan) -> Repair:
    """A peer's plan, with everything rentable rented: that costs money but no points."""
    event = situation.event
    changes = {}
    for name, place in plan.items():
        each = event.activities[name]
        if place is None:
            changes[name] = CANCELLED
        else:
            part = Part(event.hours[0].start + place[0] * event.step, place[1], each.audience)
            changes[name] = Placement((part,), each.duration, dict(each.uses))
    return Repair(changes, {name: each.rent.units for name, each in event.resources.items() if each.rent})
