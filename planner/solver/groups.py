"""Activities promised one room choose together, so that the bound knows what a further room costs."""

import math
from typing import NamedTuple

import numpy as np

from planner.rules.base import GroupRule
from planner.solver.catalogue import Catalogue
from planner.solver.grid import Floats, Ints


class Group(NamedTuple):
    jobs: Ints
    second_room: float
    third_room: float
    """In all, for three rooms or more."""


def groups_of(catalogue: Catalogue) -> list[Group]:
    """Leaving a promise out only weakens the bound, so an activity counts in its first group alone."""
    groups, seen = [], set[str]()
    problem = catalogue.choices.problem
    for promise in sorted(problem.promises, key=lambda promise: promise.rule.strength != "hard"):
        rule = promise.rule
        if isinstance(rule, GroupRule) and rule.one_room:
            names = [name for name in promise.jobs if name not in seen and not problem.jobs[name].ended]
            if len(names) > 1:
                seen.update(names)
                prices = (math.inf if rule.strength == "hard" else rule.cost([1] * count) for count in (1, 2))
                groups.append(Group(np.array([catalogue.rows.job_number[name] for name in names]), *prices))
    return groups


def cheapest_rooms(group: Group, costs: Floats) -> tuple[float, Ints]:
    """The group's least cost and each member's room, given each one's cost in each room. The last room is
    none at all, which is always open."""
    anywhere = np.minimum(costs, costs[:, -1:])
    least = costs.min(axis=1)
    totals = anywhere.sum(axis=0)
    rooms = [int(totals.argmin())]
    value, floor = float(totals[rooms[0]]), float(least.sum())
    if floor + group.second_room < value:
        useful = np.flatnonzero((costs - least[:, None] < value - floor - group.second_room).any(axis=0))
        some = anywhere[:, useful]
        pairs = np.minimum(some[:, :, None], some[:, None, :]).sum(axis=0)
        first, second = divmod(int(pairs.argmin()), len(useful))
        if pairs[first, second] + group.second_room < value:
            value, rooms = float(pairs[first, second] + group.second_room), [useful[first], useful[second]]
        if floor + group.third_room < value:
            return floor + group.third_room, costs.argmin(axis=1)
    opened = np.array([*rooms, costs.shape[1] - 1])
    return value, opened[costs[:, opened].argmin(axis=1)]


def others_cost(group: Group, costs: Floats) -> Floats:
    """For each member and room, the least that the rest of the group costs with that member in that room."""
    anywhere = np.minimum(costs, costs[:, -1:])
    least = costs.min(axis=1)
    together = len(set(costs.argmin(axis=1).tolist())) == 1
    apart = _without_each(least) + (group.second_room if together else group.third_room)
    rest = np.minimum(_without_each(anywhere), apart[:, None])
    if group.second_room < group.third_room and not together:
        for room in np.flatnonzero(np.isfinite(costs[:, :-1]).any(axis=0)).tolist():
            paired = _without_each(np.minimum(anywhere, anywhere[:, room, None]))
            rest = np.minimum(rest, paired + group.second_room)
    rest[:, -1] = rest.min(axis=1)
    return rest


def _without_each(costs: Floats) -> Floats:
    """Sums over the members, leaving out one at a time. Subtracting would turn infinity into nonsense."""
    zero = np.zeros_like(costs[:1])
    before = np.concatenate([zero, np.cumsum(costs[:-1], axis=0)])
    after = np.concatenate([np.cumsum(costs[:0:-1], axis=0)[::-1], zero])
    return before + after
