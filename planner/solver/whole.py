"""The search for projects and small events: one interval model, and smaller ones around the best plan."""

import math
from collections.abc import Iterator

from planner.solver import nearby
from planner.solver.run import FROM_BELOW, INTERVALS, Run

FIRST_WORK = 0.3


def rounds(run: Run) -> Iterator[None]:
    choices, best = run.choices, run.best
    model = run.model(run.opening((job.id for job in choices.free), None))
    if sum(job.state == "new" for job in choices.free) > len(choices.free) / 2:
        # Only the linear relaxation sees how much work a crowded project holds.
        with_sums = {**INTERVALS, "linearization_level": 1}
        for work, settings in ((5, INTERVALS), (0.2, with_sums), (math.inf, INTERVALS)):
            best.raise_bound(run.improve(model, work, settings, hint=True))
            yield
        return
    work, near = FIRST_WORK, nearby.Nearby(run)
    while True:
        best.raise_bound(run.improve(model, work, FROM_BELOW))
        yield
        if best.repair is not None and len(choices.free) > nearby.SMALLEST:
            for _ in range(int(work / nearby.WORK / 2)):
                near.with_intervals()
                yield
        else:
            best.raise_bound(run.improve(model, work, {"linearization_level": 1}))
            yield
        work *= 3
