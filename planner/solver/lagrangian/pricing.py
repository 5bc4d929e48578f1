"""The pricing problem: find the columns of low Lagrangian cost, without listing every column.

A column is a shape (length, alternative and resources), a start and a room. Its points are a term for the
start plus a term for the room, plus one for both that is the same for all shapes of a length. The multipliers
over its span are a difference of prefix sums.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from planner.model.job import Job
from planner.model.placement import CANCELLED, Part, Placement
from planner.model.windows import merged
from planner.remedies import REMEDIES, cancel
from planner.remedies.base import Shape
from planner.solver.domains import Domains
from planner.solver.grid import Bools, Floats, Ints, touches
from planner.solver.lagrangian.column_arrays import Columns, ShapeCosts, ShapeTable
from planner.solver.lagrangian.rentals import priced_rentals
from planner.solver.lagrangian.rows import Multipliers, Rows, Usage
from planner.solver.lagrangian.same_room import groups_of
from planner.solver.lagrangian.signups import SignupTerms
from planner.solver.shapes import least_change, shapes_of
from planner.solver.terms import Allowance
from planner.solver.unary_costs import ANY_TIME, misses

CELLS_AT_ONCE = 2_000_000
"""The largest table of starts by rooms that is built in one piece."""
MANY_TIES, FEW_TIES = 50_000, 8
"""When more than the first number of columns tie for best, each shape and room keeps the second number."""
STARTS_PER_WORK = 2e7
"""How many pairs of a shape and a start are scanned in one unit of counted work."""


class Pricing:
    def __init__(self, domains: Domains, allowance: Allowance) -> None:
        self._allowance = allowance
        self.domains, self.rows, problem = domains, Rows(domains), domains.problem
        jobs = self.jobs = self.rows.jobs
        named = {room for job in jobs for mode in job.modes.values() for room in mode.rooms}
        kinds = {"room", *(problem.resources[room].kind for room in named)}
        named.update(room for kind in kinds for room in problem.of_kind.get(kind, ()))
        self.rooms: list[str | None] = [*sorted(named), None]
        self.room_number = {room: index for index, room in enumerate(self.rooms)}
        seats = (problem.resources[room].seats if room else None for room in self.rooms)
        self._seats = np.array([math.inf if size is None else size for size in seats])
        self.room_resources, self.room_units = _padded(
            [self._demands({room: 1} if room else {}) for room in self.rooms]
        )
        self.floor = np.array(
            [least_change(job, domains) if domains.is_free(job) else math.inf for job in jobs]
        )
        self.signups = SignupTerms(domains)
        for name, least in self.signups.floors.items():
            number = self.rows.job_number[name]
            self.floor[number] = min(self.floor[number], least)
        self.listed: list[ShapeCosts] = []
        self._known = np.zeros(len(jobs), bool)
        self._stack: ShapeTable | None = None
        self._blocked: dict[int, Floats] = {}
        self._places: dict[int, Floats] = {}
        self._room_masks: dict[object, Floats] = {}
        self._shapes: dict[int, list[ShapeCosts]] = {}
        self.groups = groups_of(self.rows, self.floor)
        self.rentals = priced_rentals(self.rows)
        self.first_linking_row = len(self.rows.names)
        """Each linked group has a linking row for each room, from this one on."""
        self.linked_index = np.full(len(jobs) + 1, -1)
        for group in self.groups:
            self.linked_index[group.jobs] = group.row
        self.linked_count = int(self.linked_index.max()) + 1
        if self.linked_count:
            self._add_linking_rows()

    @property
    def scan_work(self) -> float:
        """The counted work of one call of `below`."""
        return len(self.listed) * len(self.domains.grid) / STARTS_PER_WORK

    @cached_property
    def homes(self) -> Ints:
        """Each job's room before any search, if it has exactly one."""
        held, number = self.domains.steering.held, self.room_number
        parts = ((held.get(job.id) or job.base).parts for job in self.jobs)
        none = number[None]
        return np.array([number.get(each[0].room, none) if len(each) == 1 else none for each in parts], int)

    def _add_linking_rows(self) -> None:
        rows = self.rows
        own = np.array([rows.number[room] if room else -1 for room in self.rooms])
        at_home = rows.baseline.where(self.linked_index[rows.baseline.owner] >= 0)
        at_home = at_home.where(at_home.resource == own[self.homes[at_home.owner]])
        linking_row = self.linked_index[at_home.owner] * len(own) + self.homes[at_home.owner]
        rows.add_copies(np.tile(own, self.linked_count), at_home._replace(resource=linking_row))

    def _room_demands(self, linked_index: Ints, room: Ints) -> tuple[Ints, Ints]:
        """Resources and units as `room_resources` has them, plus a linked group's linking row."""
        if not self.linked_count:
            return self.room_resources[room], self.room_units[room]
        is_linked = (linked_index >= 0) & (room < len(self.rooms) - 1)
        linking_row = np.where(is_linked, self.first_linking_row + linked_index * len(self.rooms) + room, -1)
        return np.c_[self.room_resources[room], linking_row], np.c_[self.room_units[room], is_linked]

    def _demands(self, uses: Any) -> list[tuple[int, int]]:
        total: dict[str, int] = {}
        for name, count in uses.items():
            for resource, units in self.domains.problem.demand(name).items():
                total[resource] = total.get(resource, 0) + count * units
        return [(self.rows.number[resource], units) for resource, units in total.items()]

    def _shut(self, demands: Iterable[tuple[int, int]], length: int) -> Any:
        """The starts at which one of these resources is missing."""
        spans = [
            span
            for resource, units in demands
            for span in self.domains.closed(self.rows.names[resource], units)
        ]
        starts = self.domains.grid.starts
        return touches(merged(spans), starts, starts + length) if spans and length else slice(0)

    def blocked(self, length: int) -> Floats:
        """Infinite for each start and room where the room, or what it needs, is missing."""
        if length not in self._blocked:
            table = self._blocked[length] = np.zeros((len(self.domains.grid), len(self.rooms)))
            for index, room in enumerate(self.rooms[:-1]):
                table[self._shut(self._demands({room: 1}), length), index] = math.inf
        return self._blocked[length]

    def place_costs(self, length: int, moves: bool) -> Floats:
        """`blocked`, with the points that depend on both the start and the room."""
        if not moves:
            return self.blocked(length)
        if length not in self._places:
            table, domains = self.blocked(length).copy(), self.domains
            for index, room in enumerate(self.rooms[:-1]):
                for remedy in REMEDIES.values():
                    table[:, index] += remedy.place_points(
                        room or "", domains.grid.starts, length, domains.problem
                    )
            self._places[length] = table
        return self._places[length]

    def _room_costs(self, job: Job, shape: Shape) -> Floats:
        mode, domains = job.modes[shape.alternative], self.domains
        if shape.in_place:
            own: Floats = np.full(len(self.rooms), math.inf)
            own[self.room_number[job.base.parts[0].room]] = 0
            return own
        key = (mode.rooms, mode.needs_room, job.may.swap, frozenset(job.base.rooms))
        if key not in self._room_masks:
            allowed: Sequence[str | None] = domains.rooms(job, mode) if mode.needs_room else [None]
            self._room_masks[key] = np.full(len(self.rooms), math.inf)
            self._room_masks[key][[self.room_number[room] for room in allowed]] = 0
        points = np.zeros(len(self.rooms))
        for remedy in REMEDIES.values():
            points += remedy.room_points(job, shape, self.room_number, domains.problem)
        costs: Floats = self._room_masks[key] + job.weight * points
        return costs

    def shapes(self, number: int) -> list[ShapeCosts]:
        if number not in self._shapes:
            self._shapes[number] = list(self._list(number))
        return self._shapes[number]

    def _list(self, number: int) -> Iterator[ShapeCosts]:
        job, domains, grid = self.jobs[number], self.domains, self.domains.grid
        unary_costs = [unary for unary in domains.unary_costs.on(job) if unary.counted]
        by_duration: dict[tuple[int, bool], Floats] = {}
        home = (
            (grid.index(job.base.parts[0].start), self.room_number[job.base.parts[0].room])
            if job.base.parts
            else None
        )
        for shape in shapes_of(job, domains):
            if (key := (shape.duration, shape.in_place)) not in by_duration:
                by_duration[key] = domains.start_costs(job, shape)
            length, demands = 0 if job.may.pause else shape.duration, self._demands(shape.uses)
            starts, rooms = (
                by_duration[key] + job.weight * shape.points,
                self._room_costs(job, shape),
            )
            starts[self._shut(demands, length)] = math.inf
            if (terms := self.signups.of(job, shape)) is not None:
                starts += terms
            exact = shape.exact
            for unary in unary_costs:
                demand = unary.demand
                if demand.moves_only and shape.in_place:
                    continue
                cut = demand.unshortened and shape.duration < job.in_full(shape.alternative)
                amounts: Any = job.length * (cut or not demand.barred_uses.isdisjoint(shape.uses))
                if demand.boxes is not ANY_TIME:
                    amounts = np.maximum(
                        amounts, misses(demand.boxes, grid.starts, domains.ends(job, shape.duration))
                    )
                starts += unary.cost(amounts)
                barred = [self.room_number[room] for room in demand.barred_rooms if room in self.room_number]
                if barred and (unary.hard or not np.any(amounts)):
                    rooms[barred] += unary.cost(job.length)
                elif barred:
                    # One breach covers the room and the time, so the two costs do not add up.
                    exact = False
            shape = shape._replace(exact=exact)
            stays = (
                exact
                and len(job.base.parts) == 1
                and shape[:3] == (job.base.alternative, job.base.uses, job.base.duration)
            )
            twin = home if home and stays else (-1, -1)
            tolerated = job.crowded and domains.problem.tolerant
            if tolerated and shape.in_place:
                yield ShapeCosts(number, shape, length, starts, rooms, demands, twin)
                continue
            if home and tolerated and not shape.split:
                in_place = [
                    np.where(np.arange(len(each)) == at, each, math.inf)
                    for each, at in zip((starts, rooms), home, strict=True)
                ]
                yield ShapeCosts(number, shape, length, in_place[0], in_place[1], demands, twin)
            rooms[self._seats < (1 if shape.split else job.audience or 0)] = math.inf
            yield ShapeCosts(number, shape, length, starts, rooms, demands, twin)

    def stack(self, jobs: Ints | None = None) -> ShapeTable:
        """The shapes listed so far, after listing those of these jobs."""
        for number in () if jobs is None else jobs[~self._known[jobs]].tolist():
            self._allowance.check_clock()
            self.listed += self.shapes(number)
            self._known[number] = True
        if self._stack is None or len(self._stack.job) < len(self.listed):
            listed = self.listed
            self._stack = ShapeTable(
                np.array([each.job for each in listed], np.int64),
                np.array([each.length for each in listed], np.int64),
                np.array([each.starts for each in listed]).reshape(len(listed), len(self.domains.grid)),
                np.array([each.rooms for each in listed]).reshape(len(listed), len(self.rooms)),
                *_padded([each.demands for each in listed]),
                np.array([each.same_as_staying for each in listed], np.int64).reshape(-1, 2),
                np.array([each.moves for each in listed], np.int64),
            )
        return self._stack

    def below(self, multipliers: Multipliers, limits: Floats, best_only: bool = False) -> Columns:
        """The changed columns whose Lagrangian cost is under their job's limit. `limits` has one number
        for each job, or for each job and room. With `best_only`, just the best start for each shape and
        room."""
        grid, pads = self.domains.grid, self.rows.pads
        loosest = limits if limits.ndim == 1 else limits.max(axis=1)
        wanted = self.floor < loosest
        stack = self.stack(np.flatnonzero(wanted))
        row = np.zeros(len(pads) + 1, np.int64)
        row[multipliers.resources] = np.arange(1, len(multipliers.resources) + 1)
        running = np.zeros((len(multipliers.resources) + 1, len(grid) + 1))
        np.cumsum(multipliers.table, axis=1, out=running[1:, 1:])
        found, every_room = [], np.arange(len(self.rooms))
        for_rooms: dict[int, dict[int, Floats]] = {}
        chosen = np.flatnonzero(wanted[stack.job])
        sort = stack.length[chosen] * (self.linked_count + 1) + self.linked_index[stack.job[chosen]] + 1
        sort = sort * 2 + stack.moves[chosen]
        for key in np.unique(sort).tolist():
            alike = chosen[sort == key]
            length, linked_index = int(stack.length[alike[0]]), int(self.linked_index[stack.job[alike[0]]])
            if linked_index not in for_rooms:
                taken, units = self._room_demands(np.full(len(every_room), linked_index), every_room)
                for_rooms[linked_index] = {
                    pad: np.einsum("rk,rkt->tr", units * (pads[taken] == pad), running[row[taken]])
                    for pad in np.unique(pads[taken][units > 0]).tolist()
                }
            window = self.place_costs(length, bool(key % 2))
            for pad, sums in for_rooms[linked_index].items() if length else ():
                window = window + (sums[grid.ends(length + pad)] - sums[:-1])
            rooms, limit = stack.rooms[alike], loosest[stack.job[alike]]
            home, cheapest = (
                rooms.argmin(axis=1),
                np.partition(rooms, min(1, rooms.shape[1] - 1), axis=1)[:, :2],
            )
            at_best = np.minimum(cheapest[:, :1] + window.T[home], cheapest[:, -1:] + window.min(axis=1))
            which, start = np.nonzero(stack.starts[alike] + at_best < limit[:, None])
            shape = alike[which]
            lagrangian_cost = stack.starts[shape, start]
            for slot in range(stack.resources.shape[1] if length else 0):
                paying = np.flatnonzero(row[stack.resources[shape, slot]])
                resource, first = stack.resources[shape[paying], slot], start[paying]
                last = grid.starts.searchsorted(grid.starts[first] + length + pads[resource])
                lagrangian_cost[paying] += stack.units[shape[paying], slot] * (
                    running[row[resource], last] - running[row[resource], first]
                )
            alive = np.flatnonzero(lagrangian_cost + at_best[which, start] < limit[which])
            for batch in np.array_split(alive, 1 + len(alive) * len(self.rooms) // CELLS_AT_ONCE):
                if len(batch):
                    found.append(
                        self._in_rooms(
                            shape[batch], start[batch], lagrangian_cost[batch], window, limits, best_only
                        )
                    )
        return Columns.joined(found)

    def _in_rooms(
        self,
        shape: Ints,
        start: Ints,
        lagrangian_cost: Floats,
        window: Floats,
        limits: Floats,
        best_only: bool,
    ) -> Columns:
        self._allowance.check_clock()
        stack = self.stack()
        table = window[start]
        table += stack.rooms[shape]
        table += lagrangian_cost[:, None]
        twins = np.flatnonzero(stack.same_as_staying[shape, 0] == start)
        table[twins, stack.same_as_staying[shape[twins], 1]] = math.inf
        keep = table < limits[stack.job[shape]].reshape(len(shape), -1)
        if best_only:
            is_first = np.concatenate(([True], shape[1:] != shape[:-1]))
            keep &= table == np.minimum.reduceat(table, np.flatnonzero(is_first))[np.cumsum(is_first) - 1]
            if np.count_nonzero(keep) > MANY_TIES:
                # Every far move costs the same, and so does placing anything new.
                so_far = np.cumsum(keep, axis=0, dtype=np.int32)
                keep &= so_far - (so_far - keep)[is_first][np.cumsum(is_first) - 1] <= FEW_TIES
        pair, room = np.nonzero(keep)
        shape, start = shape[pair], start[pair]
        cost = stack.starts[shape, start] + stack.rooms[shape, room]
        if len(shape) and stack.moves[shape[0]]:
            cost += self.place_costs(int(stack.length[shape[0]]), True)[start, room]
        return Columns(stack.job[shape], shape, start, room, cost, table[pair, room])

    def usage(self, columns: Columns) -> Usage:
        """a[i,p] for these columns. The owner is the column's position."""
        stack, starts = self.stack(), self.domains.grid.starts
        by_room = self._room_demands(self.linked_index[columns.job], columns.room)
        resources = np.hstack([stack.resources[columns.shape], by_room[0]])
        units = np.hstack([stack.units[columns.shape], by_room[1]])
        length = stack.length[columns.shape]
        owner, slot = np.nonzero(units * length[:, None])
        resource, first = resources[owner, slot], columns.start[owner]
        last = starts.searchsorted(starts[first] + length[owner] + self.rows.pads[resource])
        return Usage(owner, resource, first, last, units[owner, slot])

    def clear_of(self, taken: Usage, columns: Columns) -> Bools:
        """Which columns need nothing that is used up."""
        placed = np.flatnonzero(columns.shape >= 0)
        wanted = self.usage(columns.where(placed))
        resources, row = np.unique(wanted.resource, return_inverse=True)
        full = np.zeros((len(resources), len(self.domains.grid) + 1), np.int64)
        np.cumsum(self.rows.full(taken, resources), axis=1, out=full[:, 1:])
        clear = np.ones(len(columns.job), bool)
        clear[placed[wanted.owner[full[row, wanted.last] > full[row, wanted.first]]]] = False
        return clear

    def bound_only(self, shape: int, start: int) -> float:
        """The part of a column's cost that stands for pairs, which a CP-SAT model prices by itself."""
        listed = self.listed[shape]
        terms = self.signups.of(self.jobs[listed.job], listed.shape)
        return 0 if terms is None else float(terms[start])

    def placement(self, shape: int, start: int, room: int) -> Placement | None:
        """None if the column stands for many."""
        listed = self.listed[shape]
        alternative, uses, duration, _, exact = listed.shape[:5]
        part = Part(int(self.domains.grid.starts[start]), self.rooms[room], self.jobs[listed.job].audience)
        return Placement((part,), duration, dict(uses), alternative) if exact else None

    def cancel_cost(self, job: Job) -> float:
        if not (job.may.cancel and self.domains.is_free(job)):
            return math.inf
        return job.weight * cancel.price(job, self.domains.problem) + self.domains.unary_costs.cost(
            job, CANCELLED
        )


def _padded(lists: Sequence[Sequence[tuple[int, int]]]) -> tuple[Ints, Ints]:
    """Resources and units as two rectangles, filled out with resource -1 and 0 units."""
    width = max(map(len, lists), default=0)
    table = np.array([[*each, *[(-1, 0)] * (width - len(each))] for each in lists], np.int64)
    table = table.reshape(len(lists), width, 2)
    return table[:, :, 0], table[:, :, 1]
