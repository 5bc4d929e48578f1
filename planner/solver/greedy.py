"""A plan at once: each displaced activity takes the cheapest free place. The checker has the last word."""

import heapq
import math
from collections.abc import Iterable, Iterator, Mapping
from graphlib import TopologicalSorter

import numpy as np

from planner.model.job import Job
from planner.model.placement import CANCELLED, Part, Placement
from planner.solver.grid import Bools, Floats, Ints, touches
from planner.solver.lagrangian.column_arrays import ShapeCosts
from planner.solver.lagrangian.pricing import Pricing
from planner.solver.lagrangian.rows import Usage
from planner.solver.takeovers import Takeover
from planner.solver.terms import Allowance


class Greedy:
    def __init__(self, pricing: Pricing, takeover: Takeover | None = None) -> None:
        self._pricing, self._domains, self._rows = pricing, pricing.domains, pricing.rows
        self._rooms = np.unique(pricing.room_resources[pricing.room_units > 0])
        self._room_spare = self._spare_of(self._rooms)
        self._spare = dict(zip(self._rooms.tolist(), self._room_spare, strict=True))
        self._before: dict[str, list[tuple[Job, int]]] = {}
        for earlier, later, lag in self._domains.problem.links:
            self._before.setdefault(later.id, []).append((earlier, lag))
        self._group = {job: group for group in pricing.groups for job in group.jobs.tolist()}
        self._room_of = pricing.homes.copy() if pricing.groups else np.zeros(len(pricing.jobs), int)
        self._takeover = takeover
        self.changes: dict[str, Placement] = dict(self._domains.steering.held)

    def run(self, allowance: Allowance) -> dict[str, Placement]:
        domains, jobs = self._domains, self._domains.problem.jobs
        waiting = {name for name in domains.displaced if domains.is_free(jobs[name])}
        waiting.update(self._takeover.evicted if self._takeover else ())
        for name in waiting:
            self._lift(jobs[name])
        for name, placement in self._takeover.moved.items() if self._takeover else ():
            if self._take(jobs[name], placement):
                self.changes[name] = placement
                waiting.remove(name)
        for job in self._in_turn(waiting):
            earliest = self._earliest(job)
            in_time = min(job.base.starts, default=math.inf) >= earliest
            if job.id not in waiting:
                if in_time or not any(each.id in self.changes for each, _ in self._before[job.id]):
                    continue
                self._lift(job)
            elif in_time and domains.stay_cost(job) < math.inf and self._take(job, job.base):
                continue
            placement = CANCELLED if allowance.spent else self._cheapest(job, earliest)
            self.changes[job.id] = placement if self._take(job, placement) else CANCELLED
        return self.changes

    def settle(self, changes: Mapping[str, Placement], names: Iterable[str]) -> dict[str, Placement]:
        """From that plan, give each of these in turn the nearest of its cheapest free places."""
        jobs, rows = self._domains.problem.jobs, self._rows
        free = [jobs[name] for name in changes if name not in self.changes]
        for job in free:
            self._lift(job)
        for job in free:
            self._take(job, changes[job.id])
        self.changes = dict(changes)
        for job in (jobs[name] for name in names if self._domains.is_free(jobs[name])):
            self._shift(rows.usage(job, changes[job.id]), -1)
            nearest = self._cheapest(job, self._earliest(job))
            self.changes[job.id] = nearest if nearest.parts else changes[job.id]
            self._take(job, self.changes[job.id])
        return self.changes

    def _in_turn(self, waiting: set[str]) -> Iterator[Job]:
        """Each after those it follows."""
        jobs = self._domains.problem.jobs
        if not self._before:
            # Long and heavy activities have the fewest places to go and the most to lose.
            yield from sorted((jobs[n] for n in waiting), key=lambda j: (-j.weight * j.mode.duration, j.id))
            return
        follows = {name: [each.id for each, _ in self._before.get(name, ())] for name in jobs}
        work_after = dict.fromkeys(jobs, 0)
        for name in reversed(list(TopologicalSorter(follows).static_order())):
            work_after[name] += jobs[name].mode.duration
            for earlier in follows[name]:
                work_after[earlier] = max(work_after[earlier], work_after[name])
        sorter, ready = TopologicalSorter(follows), list[tuple[int, int, str]]()
        sorter.prepare()
        while sorter.is_active():
            for name in sorter.get_ready():
                heapq.heappush(ready, (min(jobs[name].base.starts, default=0), -work_after[name], name))
            job = jobs[heapq.heappop(ready)[2]]
            if job.id in waiting or (
                job.id in self._before and job.base.parts and self._domains.is_free(job)
            ):
                yield job
            sorter.done(job.id)

    def _earliest(self, job: Job) -> float:
        """Infinite if it follows something that is cancelled."""
        earlier = (
            (each, self.changes.get(each.id, each.base), lag) for each, lag in self._before.get(job.id, ())
        )
        return max(
            (each.extent(at)[1] + lag if at.parts else math.inf for each, at, lag in earlier), default=0
        )

    def _spare_of(self, resources: Ints) -> Floats:
        rows = self._rows
        return rows.capacities(resources, generous=False) - rows.load(rows.baseline, resources)

    def _row(self, resource: int) -> Floats:
        if resource not in self._spare:
            self._spare[resource] = self._spare_of(np.array([resource]))[0]
        row: Floats = self._spare[resource]
        return row

    def _shift(self, usage: Usage, sign: int) -> bool:
        """Take or give back. Returns whether there was enough."""
        enough = True
        for resource, first, last, units in zip(*(column.tolist() for column in usage[1:]), strict=True):
            cells = self._row(resource)[first:last]
            cells -= sign * units
            enough = enough and (sign < 0 or cells.min(initial=0) >= 0)
        return enough

    def _lift(self, job: Job) -> None:
        self._shift(self._rows.usage(job, job.base), -1)
        self._room_of[self._rows.job_number[job.id]] = -1

    def _take(self, job: Job, placement: Placement) -> bool:
        usage = self._rows.usage(job, placement)
        if not self._shift(usage, 1):
            self._shift(usage, -1)
            return False
        room = placement.parts[0].room if placement.parts else None
        self._room_of[self._rows.job_number[job.id]] = self._pricing.room_number[room]
        return True

    def _cheapest(self, job: Job, earliest: float) -> Placement:
        pricing, starts, number = self._pricing, self._domains.grid.starts, self._rows.job_number[job.id]
        least, best = pricing.cancel_cost(job), CANCELLED
        by_room, by_start = self._preferences(job)
        for listed in pricing.shapes(number):
            shape = listed.shape
            if shape.split or not (shape.exact or job.may.pause) or job.weight * shape.points >= least:
                continue
            costs = np.where(starts < earliest, math.inf, listed.starts + by_start)
            table = self._where_free(job, listed, costs) + (listed.rooms + by_room)
            start, room = divmod(int(table.argmin()), table.shape[1])
            if table[start, room] < least:
                part = Part(int(starts[start]), pricing.rooms[room], job.audience)
                least = table[start, room]
                best = Placement((part,), shape.duration, dict(shape.uses), shape.alternative)
        return best

    def _preferences(self, job: Job) -> tuple[Floats, Floats]:
        """What a further room would cost its group and, in fractions of a point, how ties are broken."""
        problem, rooms, starts = self._domains.problem, self._pricing.rooms, self._domains.grid.starts
        asked = job.mode.rooms or rooms
        by_room = np.array([0.1 * bool(r and problem.doubt(job, r)) + 0.01 * (r not in asked) for r in rooms])
        group = self._group.get(self._rows.job_number[job.id])
        if group and (taken := self._room_of[group.jobs]).max() >= 0:
            by_room[:-1] += np.where(np.isin(np.arange(len(rooms) - 1), taken), 0, group.second_room)
        return by_room, 1e-9 * np.abs(starts - min(job.base.starts, default=starts[0]))

    def _where_free(self, job: Job, listed: ShapeCosts, costs: Floats) -> Floats:
        """The costs for each start and room, infinite where something that it needs is taken."""
        pricing, starts, pads = self._pricing, self._domains.grid.starts, self._rows.pads
        table = costs[:, None] + pricing.place_costs(listed.length, listed.moves)
        if not listed.shape.duration:
            return table
        ends = self._domains.ends(job, listed.shape.duration)
        working = touches(job.calendar, starts, starts + 1) if job.calendar else True

        def short(lacking: Bools, pad: int) -> Bools:
            count = np.zeros((*lacking.shape[:-1], len(starts) + 1), np.int32)
            np.cumsum(lacking & working, axis=-1, out=count[..., 1:])
            found: Bools = count[..., starts.searchsorted(ends + pad)] > count[..., :-1]
            return found

        for resource, units in listed.demands:
            table[short(self._row(resource) < units, pads[resource])] = math.inf
        for resources, counts in zip(pricing.room_resources.T, pricing.room_units.T, strict=True):
            lacking = self._room_spare[self._rooms.searchsorted(resources)] < counts[:, None]
            for pad in set(pads[resources[counts > 0]].tolist()):
                table[short(lacking & ((counts > 0) & (pads[resources] == pad))[:, None], pad).T] = math.inf
        return table
