"""Same-room groups in the subproblem, and branching on their rooms.

The activities under one `same_room` promise choose together. With K the rooms that the group g opens and
F(n) the promise's points for n rooms, the group's term in L(u) is

    min_K  F(|K|) + sum_{j in g} min_{p in P[j], p in a room of K or in none} c_u[p]

That alone is weak: at any u, every member can take the same cheap slot. So a group that the incident hits
is linked. It gets a variable y[g,k] for opening room k and, for each room and grid point t, the linking
row

    sum_{p of g} a[(k,t),p] x[p] <= b[k,t] y[g,k]

These rows are relaxed too, with multipliers v >= 0. Members pay v in their Lagrangian costs, and opening
room k earns the group the room credit sum_t v[g,k,t] b[k,t].

When the primal estimate of y is fractional, the node is branched on by one of

    |K| <= n   or   |K| >= n + 1
    k in K     or   k not in K
"""

import math
from typing import NamedTuple

import numpy as np

from planner.rules.base import GroupRule
from planner.rules.same_room import rooms_begun_in
from planner.solver.grid import Floats, Ints
from planner.solver.lagrangian.rows import Rows

MOST_LINKED_GROUPS = 8
"""Only the groups with the most affected members get linking rows."""
FRACTIONAL_SHARE, FRACTIONAL_COUNT = (0.1, 0.9), (0.15, 0.85)
"""A room's share, or the fractional part of the number of rooms, is branched on inside these ranges."""
FORCED = 1e7
"""A credit large enough to force a room open. It is added back to the cost afterwards."""


class RoomGroup(NamedTuple):
    """The members of a `same_room` promise, its points for further rooms, and a node's limits on it."""

    jobs: Ints
    second_room: float
    third_room: float
    """The total points for using three rooms. Each further room adds `third_room - second_room`."""
    linked_index: int | None = None
    opened: tuple[int, ...] = ()
    """The rooms that branching has forced open. `barred`, `fewest` and `most` come from branching too."""
    barred: tuple[int, ...] = ()
    fewest: int = 1
    most: float = math.inf

    @property
    def row(self) -> int:
        """The group's row in a table of room credits."""
        return -1 if self.linked_index is None else self.linked_index


class RoomAssignment(NamedTuple):
    cost: float
    rooms: Ints
    """For each member."""
    opened: Ints


def groups_of(rows: Rows, least_change: Floats) -> list[RoomGroup]:
    """Leaving a promise out only weakens the bound, so an activity counts in its first group alone."""
    groups, seen, hits = [], set[str](), []
    problem, troubled = rows.domains.problem, rows.domains.troubled
    for promise in sorted(problem.promises, key=lambda promise: promise.rule.strength != "hard"):
        rule = promise.rule
        if isinstance(rule, GroupRule) and rule.one_room and not promise.waived:
            names = [name for name in promise.jobs if name not in seen]
            if len(names) > 1 and len(rooms_begun_in([problem.jobs[name] for name in promise.jobs])) < 2:
                seen.update(names)
                two, three = (math.inf if rule.strength == "hard" else rule.cost_of_rooms(n) for n in (2, 3))
                jobs = np.array([rows.job_number[name] for name in names])
                # Where no member changes for less than a room costs, counting rooms is slow and adds little.
                if least_change[jobs].min() > two:
                    three = two
                groups.append(RoomGroup(jobs, two, three, most=math.inf if two < math.inf else 1))
                hits.append(len(troubled.intersection(names)))
    worst_hit = sorted((at for at, count in enumerate(hits) if count > 1), key=lambda at: -hits[at])
    for linked_index, at in enumerate(worst_hit[:MOST_LINKED_GROUPS]):
        groups[at] = groups[at]._replace(linked_index=linked_index)
    return groups


def branch_on_rooms(group: RoomGroup, shares: Floats) -> tuple[RoomGroup, RoomGroup] | None:
    """Two groups that together allow all that this one does, or None if there is nothing to branch on.
    `shares` is the primal estimate of y. The number of rooms is branched on first, then the fractional
    room with the largest share."""
    if group.fewest > 1 and group.second_room == group.third_room:
        return None
    count = float(shares.sum())
    fractional = np.where((shares > FRACTIONAL_SHARE[0]) & (shares < FRACTIONAL_SHARE[1]), shares, 0)
    fractional[[*group.opened, *group.barred, -1]] = 0
    if (FRACTIONAL_COUNT[0] < count % 1 < FRACTIONAL_COUNT[1] and group.fewest < count < group.most) or (
        fractional.any() and group.most == math.inf
    ):
        most = (
            max(group.fewest, int(count + FRACTIONAL_COUNT[0])) if group.second_room < group.third_room else 1
        )
        return group._replace(most=most), group._replace(fewest=most + 1)
    if not fractional.any() or len(group.opened) >= group.most:
        return None
    room = int(fractional.argmax())
    opened = (*group.opened, room)
    return (
        group._replace(opened=opened, fewest=max(group.fewest, len(opened))),
        group._replace(barred=(*group.barred, room)),
    )


class OpeningCosts:
    """F(|K|) less the room credits, within a node's limits. The last room means no room, and is always
    open."""

    def __init__(self, group: RoomGroup, room_credits: Floats) -> None:
        self._shut = list(group.barred)
        if len(group.opened) >= group.most:
            self._shut = [room for room in range(len(room_credits) - 1) if room not in group.opened]
        self._room_credits = room_credits = room_credits.astype(float)
        room_credits[self._shut] = 0
        room_credits[list(group.opened)] += FORCED
        forced = FORCED * len(group.opened)
        self._one = forced if group.fewest == 1 else math.inf
        self._two = forced + group.second_room if group.fewest <= 2 <= group.most else math.inf
        self._many, self._many_rooms = group.third_room, np.zeros(0, np.int64)
        self._plain = group.linked_index is None
        if not self._plain and group.third_room < math.inf:
            each_more = group.third_room - group.second_room
            count = int(min(group.most, max(3, group.fewest, int((room_credits > each_more).sum()))))
            self._many_rooms = np.argsort(-room_credits, kind="stable")[:count]
            credit = float(room_credits[self._many_rooms].sum())
            self._many += each_more * (count - 3) + forced - credit if count > 2 else math.inf

    def least(self) -> float:
        """The least that any allowed set of rooms costs, without the members' own costs."""
        best = np.sort(self._room_credits)[-2:]
        return float(min(self._one - best[-1], self._two - best.sum(), self._many))

    def _open_to_it(self, costs: Floats) -> Floats:
        if self._shut:
            costs = costs.copy()
            costs[:, self._shut] = math.inf
        return costs

    def cheapest(self, costs: Floats) -> RoomAssignment:
        """The group's best choice, given each member's cost in each room."""
        costs, room_credits = self._open_to_it(costs), self._room_credits
        anywhere, least = np.minimum(costs, costs[:, -1:]), costs.min(axis=1)
        totals = anywhere.sum(axis=0) - room_credits
        opened = totals.argmin(keepdims=True)
        value, floor = float(totals[opened[0]]) + self._one, float(least.sum())
        if floor + self._two < math.inf:
            slack = value - floor - self._two + 2 * float(room_credits.max())
            useful = np.flatnonzero((costs - least[:, None] < slack).any(axis=0) | (room_credits > 0))
            if slack > 0:
                useful = (
                    useful
                    if useful[-1] == len(room_credits) - 1
                    else np.append(useful, len(room_credits) - 1)
                )
                some, credit = anywhere[:, useful], room_credits[useful]
                pairs = np.minimum(some[:, :, None], some[:, None, :]).sum(axis=0) - credit - credit[:, None]
                np.fill_diagonal(pairs, math.inf)
                pair = divmod(int(pairs.argmin()), len(useful))
                if pairs[pair] + self._two < value:
                    value, opened = float(pairs[pair] + self._two), useful[list(pair)]
        if floor + self._many < value:
            return RoomAssignment(floor + self._many, costs.argmin(axis=1), self._many_rooms)
        usable = np.append(opened, len(room_credits) - 1)
        return RoomAssignment(value, usable[costs[:, usable].argmin(axis=1)], opened)

    def others_cost(self, costs: Floats) -> Floats:
        """For each member and room, the least that the rest of the group costs with that member there."""
        costs, room_credits = self._open_to_it(costs), self._room_credits
        anywhere = np.minimum(costs, costs[:, -1:])
        together = self._plain and len(set(costs.argmin(axis=1).tolist())) == 1
        apart = _without_each(costs.min(axis=1)) + (self._two if together else self._many)
        rest: Floats = np.minimum(_without_each(anywhere) - room_credits + self._one, apart[:, None])
        if self._two < math.inf and not together:
            for room in np.flatnonzero((np.isfinite(costs).any(axis=0) | (room_credits > 0))[:-1]).tolist():
                paired = _without_each(np.minimum(anywhere, anywhere[:, room, None])) - room_credits
                paired[:, room] = math.inf
                rest = np.minimum(rest, paired + (self._two - room_credits[room]))
        rest[:, self._shut] = math.inf
        rest[:, -1] = rest.min(axis=1)
        return rest


def _without_each(costs: Floats) -> Floats:
    """Sums over the members, leaving out one at a time. Subtracting would turn infinity into nonsense."""
    zero = np.zeros_like(costs[:1])
    before = np.concatenate([zero, np.cumsum(costs[:-1], axis=0)])
    after = np.concatenate([np.cumsum(costs[:0:-1], axis=0)[::-1], zero])
    sums: Floats = before + after
    return sums
