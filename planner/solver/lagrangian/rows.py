"""The capacity rows: b[i] as a table of resources by grid points, and what activities take of each row."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from planner.model.job import Job
from planner.model.placement import Placement
from planner.model.supply import Stretch
from planner.rules.problem import Use
from planner.solver.domains import Domains
from planner.solver.grid import Bools, Floats, Ints


class Usage(NamedTuple):
    """Entries a[i,p], as runs of grid points in parallel arrays."""

    owner: Ints
    resource: Ints
    first: Ints
    last: Ints
    """Exclusive."""
    units: Ints

    def where(self, keep: Bools) -> "Usage":
        return Usage(*(column[keep] for column in self))

    @staticmethod
    def joined(parts: Sequence["Usage"]) -> "Usage":
        return Usage(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))


class Multipliers(NamedTuple):
    """u[i] for some resources at each grid point. Every other multiplier is zero."""

    resources: Ints
    table: Floats


class Rows:
    def __init__(self, domains: Domains) -> None:
        self.domains, problem = domains, domains.problem
        self.names = list(problem.resources)
        self.number = {name: index for index, name in enumerate(self.names)}
        self.pads: Ints = np.array([each.changeover for each in problem.resources.values()], np.int64)
        self.jobs = list(problem.jobs.values())
        self.job_number = {job.id: index for index, job in enumerate(self.jobs)}
        held, nobody = domains.steering.held, len(self.jobs)
        uses = [
            (nobody if fixed or not domains.is_free(job) else self.job_number[job.id], use)
            for users in problem.base_uses.values()
            for job, use, fixed in users
            if fixed or job.id not in held
        ]
        uses += [(nobody, use) for name in held for use in problem.uses_of(problem.jobs[name], held[name])]
        self.baseline = self._usage(uses)
        """What is taken before any search. What no search can change has an owner one past the last."""
        self._capacity: dict[tuple[int, bool], Floats] = {}

    def add_copies(self, resources: Ints, baseline: Usage) -> None:
        """Add a copy of each of these resources' rows. `baseline` numbers its resources from the first
        copy."""
        first = len(self.names)
        self.names += [self.names[resource] for resource in resources.tolist()]
        self.pads = np.concatenate([self.pads, self.pads[resources]])
        self.baseline = Usage.joined([self.baseline, baseline._replace(resource=baseline.resource + first)])

    def _usage(self, uses: Iterable[tuple[int, Use]]) -> Usage:
        table = [(owner, self.number[use.resource], use.start, use.end, use.units) for owner, use in uses]
        owner, resource, start, end, units = np.array(table, np.int64).reshape(-1, 5).T
        starts = self.domains.grid.starts
        return Usage(
            owner, resource, starts.searchsorted(start), starts.searchsorted(end + self.pads[resource]), units
        )

    def usage(self, job: Job, placement: Placement) -> Usage:
        return self._usage(
            (self.job_number[job.id], use) for use in self.domains.problem.uses_of(job, placement)
        )

    def capacity(self, resource: int, generous: bool) -> Floats:
        """Units at each grid point. The generous count, for bounds, adds rentals and published flaws."""
        if (resource, generous) not in self._capacity:
            name, domains = self.names[resource], self.domains
            rented = domains.rented_units(name) if generous else domains.rentable(name)[0]
            problem = domains.problem
            if problem.always_has(name, 0) and not (generous or rented):
                return np.full(len(domains.grid), float(problem.units(name)))
            supply = problem.supply(name, int(self.pads[resource]))
            units = np.array(
                [(s.tolerated if generous else s.units) + rented * s.rentable for s in supply], float
            )
            self._capacity[resource, generous] = units[self.stretch_numbers(supply)]
        return self._capacity[resource, generous]

    def stretch_numbers(self, supply: Sequence[Stretch]) -> Ints:
        """For each grid point, the stretch that holds it."""
        return np.array([each.end for each in supply]).searchsorted(self.domains.grid.starts, side="right")

    def load(self, usage: Usage, resources: Ints) -> Floats:
        """How much is taken of each of these resources at each grid point."""
        width = len(self.domains.grid) + 1
        row = np.full(len(self.names), -1)
        row[resources] = np.arange(len(resources))
        mine = usage.where(row[usage.resource] >= 0)
        offset, size = row[mine.resource] * width, len(resources) * width
        steps = np.bincount(offset + mine.first, mine.units, size) - np.bincount(
            offset + mine.last, mine.units, size
        )
        return np.cumsum(steps.reshape(-1, width), axis=1, dtype=float)[:, :-1]

    def full(self, usage: Usage, resources: Ints) -> Bools:
        """Where that leaves nothing of each of these resources, however generously they are counted."""
        return self.load(usage, resources) >= self.capacities(resources, generous=True)

    def left_by_the_fixed(self, resources: Ints) -> Floats:
        """The generous capacity, less what no search can change."""
        fixed = self.baseline.where(self.baseline.owner == len(self.jobs))
        return np.maximum(0, self.capacities(resources, generous=True) - self.load(fixed, resources))

    def capacities(self, resources: Ints, generous: bool) -> Floats:
        table = np.array([self.capacity(resource, generous) for resource in resources.tolist()])
        return table.reshape(len(resources), len(self.domains.grid))
