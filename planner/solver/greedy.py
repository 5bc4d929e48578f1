"""A plan at once: each displaced activity takes the cheapest place that is free. The checker has the last word."""

import math

import numpy as np

from planner.model.placement import CANCELLED, Placement
from planner.solver.catalogue import Catalogue
from planner.solver.rows import Prices, Takings
from planner.solver.terms import Allowance

TAKEN = 1e12


def place_greedily(catalogue: Catalogue, allowance: Allowance) -> dict[str, Placement]:
    choices, rows = catalogue.choices, catalogue.rows
    jobs = [job for job in map(choices.problem.jobs.__getitem__, choices.displaced) if choices.is_free(job)]
    # Long and heavy activities have the fewest places to go and the most to lose.
    jobs.sort(key=lambda job: -job.weight * job.mode.duration)
    numbers = np.array([rows.job_number[job.id] for job in jobs], np.int64)
    stack = catalogue.stack(numbers)
    wanted = np.concatenate([stack.resources.ravel(), catalogue.room_resources.ravel()])
    resources = np.unique(wanted[wanted >= 0])
    others = rows.standing.where(~np.isin(rows.standing.owner, numbers))
    spare = rows.capacities(resources, generous=False) - rows.load(others, resources)
    changes: dict[str, Placement] = {}

    def take(takings: Takings) -> bool:
        runs = [(int(resources.searchsorted(each[1])), *each[2:]) for each in zip(*takings, strict=True)]
        if any((spare[row, first:last] < units).any() for row, first, last, units in runs):
            return False
        for row, first, last, units in runs:
            spare[row, first:last] -= units
        return True

    for job, number in zip(jobs, numbers.tolist(), strict=True):
        if choices.stay_cost(job) < math.inf and take(rows.takings(job, job.base)):
            continue
        changes[job.id] = CANCELLED
        limits = np.zeros(len(rows.jobs))
        limits[number] = 0 if allowance.spent else min(TAKEN / 2, catalogue.cancel_cost(job))
        free = catalogue.below(Prices(resources, TAKEN * (spare < 1)), limits, best_only=True)
        for index in np.argsort(free.cost, kind="stable")[:50].tolist():
            placement = catalogue.placement(free.shape[index], free.start[index], free.room[index])
            if placement and take(rows.takings(job, placement)):
                changes[job.id] = placement
                break
    return changes
