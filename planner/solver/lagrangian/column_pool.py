"""The column pool: the few columns and rows on which a volume-algorithm step is cheap.

Multipliers are held here as a vector over `cells`, the rows that the pool's columns could overfill or that
already have a multiplier.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from planner.solver.grid import Bools, Floats, Ints
from planner.solver.lagrangian.column_arrays import Columns
from planner.solver.lagrangian.pricing import Pricing
from planner.solver.lagrangian.rows import Multipliers, Usage
from planner.solver.lagrangian.same_room import OpeningCosts, RoomGroup

STAY, LEAVE = -1, -2


class SubproblemSolution(NamedTuple):
    """The minimiser of the Lagrangian at some multipliers."""

    value: float
    """L(u) over the pool."""
    columns: Ints
    opened: Floats
    """y[g,k]: 1 for each linked group g and each room k that it opens. Then w for each rental."""


class ColumnPool:
    """An activity with a listed column can also stay or be cancelled. Every other activity stays."""

    def __init__(
        self,
        pricing: Pricing,
        listed: Columns,
        plain: tuple[Columns, Columns],
        groups: Sequence[RoomGroup],
        busy: Ints,
        multipliers: Sequence[Multipliers],
    ) -> None:
        """`plain` has each job's columns for staying and for being cancelled. The jobs in `busy` are
        included even if they have no listed column."""
        rows, (stay, leave) = pricing.rows, plain
        live = np.zeros(len(rows.jobs) + 1, bool)
        live[listed.job] = live[busy] = True
        self.groups = [group for group in groups if live[group.jobs].any()]
        for group in self.groups:
            live[group.jobs] = True
        self.jobs = np.flatnonzero(live)
        columns = Columns.joined([stay.where(self.jobs), leave.where(self.jobs), listed])
        self.columns = columns = columns.where(np.lexsort((columns.room, columns.job)))
        self.firsts = columns.job.searchsorted(self.jobs)
        self.owner = self.jobs.searchsorted(columns.job)
        self._room_count = len(pricing.rooms)

        changed = np.flatnonzero(columns.shape >= 0)
        new = pricing.usage(columns.where(changed))
        staying = np.zeros(len(live), np.int64)
        staying[self.jobs] = np.flatnonzero(columns.shape == STAY)
        old = rows.baseline.where(live[rows.baseline.owner])
        usage = Usage.joined([new._replace(owner=changed[new.owner]), old._replace(owner=staying[old.owner])])
        self.resources = np.unique(
            np.concatenate([self._contested(pricing, usage), *(each.resources for each in multipliers)])
        )
        usage = usage.where(np.isin(usage.resource, self.resources))
        settled = rows.load(rows.baseline.where(~live[rows.baseline.owner]), self.resources)
        capacity = rows.capacities(self.resources, generous=True)
        spare = np.maximum(0, capacity - settled) * (self.resources < pricing.first_linking_row)[:, None]
        self._shape = spare.shape
        rented = np.zeros((len(pricing.rentals), *spare.shape), bool)
        unrented = spare.copy()
        for own, rental in zip(rented, pricing.rentals, strict=True):
            own[self.resources == rental.resource] = rental.there
            unrented -= own * rental.units
        matters = rows.load(usage, self.resources) > unrented
        for each in multipliers:
            matters[self.resources.searchsorted(each.resources)] |= each.table > 0
        self.cells = np.flatnonzero(matters)
        self.spare = spare.ravel()[self.cells]
        self._rentals = [
            (rental, np.flatnonzero(own.ravel()[self.cells]))
            for own, rental in zip(rented, pricing.rentals, strict=True)
        ]
        self._first_linking_cell = int(
            self.cells.searchsorted(self.resources.searchsorted(pricing.first_linking_row) * spare.shape[1])
        )
        linking_cells = self.cells[self._first_linking_cell :]
        self._linking_rooms = self.resources[linking_cells // spare.shape[1]] - pricing.first_linking_row
        self._linking_units = capacity.ravel()[linking_cells]
        self._opening_count = pricing.linked_count * self._room_count
        offset = self.resources.searchsorted(usage.resource) * spare.shape[1]
        first, last = (
            self.cells.searchsorted(offset + usage.first),
            self.cells.searchsorted(offset + usage.last),
        )
        self._usage = usage._replace(first=first, last=last).where(first < last)
        self._units = self._usage.units.astype(float)
        self._index_groups()

    def _contested(self, pricing: Pricing, usage: Usage) -> Ints:
        """The resources that need multipliers. One that only a single activity could hold needs none."""
        baseline, count = pricing.rows.baseline, len(pricing.rows.names)
        resource = np.concatenate([usage.resource, baseline.resource])
        job = np.concatenate([self.columns.job[usage.owner], baseline.owner])
        someone = np.zeros(count, np.int64)
        someone[resource] = job
        shared = np.zeros(count, bool)
        shared[resource[someone[resource] != job]] = True
        names, shifts = pricing.rows.names, pricing.domains.problem.shifts
        taken = np.unique(usage.resource)
        return np.array([each for each in taken.tolist() if shared[each] or names[each] in shifts], np.int64)

    def _index_groups(self) -> None:
        key = self.owner * self._room_count + self.columns.room
        self._room_firsts = np.flatnonzero(np.diff(key, prepend=-1))
        self._room_keys = key[self._room_firsts]
        self._room_run = self._room_keys.searchsorted(key)
        self.members = [self.jobs.searchsorted(group.jobs) for group in self.groups]
        self._all_members = np.concatenate([np.zeros(0, np.int64), *self.members])
        self._sizes = np.array([len(each) for each in self.members], np.int64)
        self._group_firsts = np.cumsum(self._sizes) - self._sizes
        self._is_linked = np.array([group.linked_index is not None for group in self.groups])
        self._second_room = np.array([group.second_room for group in self.groups])
        self._third_costs_more = np.array([group.second_room < group.third_room for group in self.groups])

    def multipliers(self, values: Floats) -> Multipliers:
        table = np.zeros(self._shape)
        table.ravel()[self.cells] = values
        used = table.any(axis=1)
        return Multipliers(self.resources[used], table[used])

    def vector(self, multipliers: Multipliers) -> Floats:
        table = np.zeros(self._shape)
        table[self.resources.searchsorted(multipliers.resources)] = multipliers.table
        return table.ravel()[self.cells]

    def lagrangian_cost(self, values: Floats) -> Floats:
        """c_u[p] for each column."""
        running, usage = np.concatenate(([0], np.cumsum(values))), self._usage
        paid = (running[usage.last] - running[usage.first]) * self._units
        return self.columns.cost + np.bincount(usage.owner, paid, len(self.owner))

    def by_room(self, lagrangian_cost: Floats) -> Floats:
        """Each job's least cost in each room."""
        table = np.full(len(self.jobs) * self._room_count, math.inf)
        table[self._room_keys] = np.minimum.reduceat(lagrangian_cost, self._room_firsts)
        return table.reshape(-1, self._room_count)

    def best_in_rooms(self, lagrangian_cost: Floats) -> Ints:
        """The cheapest column of each job in each room."""
        return _first_least(
            lagrangian_cost, np.minimum.reduceat(lagrangian_cost, self._room_firsts), self._room_run
        )

    def room_credits(self, values: Floats) -> Floats:
        """sum_t v[g,k,t] b[k,t] for each linked group g and room k (see same_room.py). The last row, of
        zeros, is for the groups that are not linked."""
        paid = values[self._first_linking_cell :] * self._linking_units
        table = np.bincount(self._linking_rooms, paid, self._opening_count + self._room_count)
        return table.reshape(-1, self._room_count).astype(float)

    def solve_subproblem(self, values: Floats) -> SubproblemSolution:
        """Each activity, or each same-room group, takes its columns of least Lagrangian cost."""
        lagrangian_cost = self.lagrangian_cost(values)
        least = np.minimum.reduceat(lagrangian_cost, self.firsts)
        chosen = _first_least(lagrangian_cost, least, self.owner)
        total, opened = float(least.sum()), np.zeros(self._opening_count + len(self._rentals))
        for index, (rental, cells) in enumerate(self._rentals, self._opening_count):
            worth = float(values[cells].sum())
            total += rental.units * min(rental.points, worth)
            opened[index] = rental.units * (worth < rental.points)
        if self.groups and total < math.inf:
            room = self.columns.room[chosen[self._all_members]]
            lowest = np.minimum.reduceat(room, self._group_firsts)
            room[room == self._room_count - 1] = -1
            spread = (lowest < np.maximum.reduceat(room, self._group_firsts)) | self._is_linked
            if spread.any():
                total += self._solve_groups(
                    spread, lagrangian_cost, self.room_credits(values), chosen, opened
                )
        return SubproblemSolution(total - dot(values, self.spare), chosen, opened)

    def _solve_groups(
        self, spread: Bools, lagrangian_cost: Floats, room_credits: Floats, chosen: Ints, opened: Floats
    ) -> float:
        """Solve the `spread` groups jointly, updating `chosen` and `opened`. Returns the rise in value."""
        groups, sizes, none = np.flatnonzero(spread), self._sizes[spread], self._room_count - 1
        members, firsts = self._all_members[np.repeat(spread, self._sizes)], np.cumsum(sizes) - sizes
        costs, rooms = self.by_room(lagrangian_cost)[members], self.columns.room[chosen[members]]
        floors = np.add.reduceat(lagrangian_cost[chosen[members]], firsts)
        # Most groups do best in one room, or pay the same for two as for more. Those are settled at once.
        totals = np.add.reduceat(np.minimum(costs, costs[:, -1:]), firsts)
        extra = np.minimum(totals.min(axis=1) - floors, self._second_room[groups])
        in_one = totals.min(axis=1) - floors <= extra
        one = np.repeat(totals.argmin(axis=1), sizes)
        one[costs[np.arange(len(members)), one] > costs[:, -1]] = none
        rooms = np.where(np.repeat(in_one, sizes), one, rooms)
        for at in np.flatnonzero(
            self._is_linked[groups] | (~in_one & self._third_costs_more[groups])
        ).tolist():
            group, own = self.groups[groups[at]], slice(firsts[at], firsts[at] + sizes[at])
            assignment = OpeningCosts(group, room_credits[group.row]).cheapest(costs[own])
            extra[at], rooms[own] = assignment.cost - floors[at], assignment.rooms
            if group.linked_index is not None:
                opened[group.linked_index * self._room_count + assignment.opened] = 1
        runs = self._room_keys.searchsorted(members * self._room_count + rooms)
        chosen[members] = self.best_in_rooms(lagrangian_cost)[runs]
        return float(extra.sum())

    def subgradient(self, shares: Floats, opened: Floats) -> Floats:
        """A x - b in each cell, for these shares of the columns, the opened rooms and the rentals."""
        usage, size = self._usage, len(self.cells) + 1
        units = shares[usage.owner] * self._units
        used = np.flatnonzero(units)
        units = units[used]
        steps = np.bincount(usage.first[used], units, size) - np.bincount(usage.last[used], units, size)
        subgradient: Floats = np.cumsum(steps[:-1]) - self.spare
        subgradient[self._first_linking_cell :] -= opened[self._linking_rooms] * self._linking_units
        for index, (_, cells) in enumerate(self._rentals, self._opening_count):
            subgradient[cells] += opened[index]
        return subgradient


def dot(left: Floats, right: Floats) -> float:
    """Not by BLAS, whose threads cost more than they save here and round differently on each machine."""
    return float(np.einsum("i,i", left, right))


def _first_least(values: Floats, least: Floats, run: Ints) -> Ints:
    hits = np.flatnonzero(values == least[run])[::-1]
    first = np.empty(len(least), np.int64)
    first[run[hits]] = hits
    return first
