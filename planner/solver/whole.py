"""The search for projects and small events: one interval model, and smaller ones around the best plan."""

import math
import random
from collections.abc import Iterator

from planner.model.placement import Repair
from planner.solver.run import FROM_BELOW, INTERVALS, Run

FIRST_WORK = 0.3
NEARBY_WORK = 0.04
SMALLEST_NEIGHBOURHOOD = 16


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
    work, near = FIRST_WORK, nearby(run)
    while True:
        best.raise_bound(run.improve(model, work, FROM_BELOW))
        yield
        if best.repair is not None and len(choices.free) > SMALLEST_NEIGHBOURHOOD:
            for _ in range(int(work / NEARBY_WORK / 2)):
                yield next(near)
        else:
            best.raise_bound(run.improve(model, work, {"linearization_level": 1}))
            yield
        work *= 3


def nearby(run: Run) -> Iterator[None]:
    """Open what the best plan changes around one time, with some of what stands there. Grow while that is easy."""
    best, dice, size = run.best, random.Random(0), 2.0 * SMALLEST_NEIGHBOURHOOD
    while True:
        changes = (best.repair or Repair()).changes
        times = {job.id: [*job.base.starts, *changes.get(job.id, job.base).starts] or [0] for job in run.choices.free}
        centre = dice.choice(times[dice.choice(sorted(times.keys() & changes.keys() or times))])
        distance = {
            name: min(abs(start - centre) for start in starts) * dice.random() / (8 if name in changes else 1)
            for name, starts in times.items()
        }
        scope = run.opening(sorted(times, key=distance.__getitem__)[: int(size)], best.repair)
        bound = run.solve(scope, NEARBY_WORK, dice.choice((FROM_BELOW, INTERVALS)))
        size = min(len(times), size * 1.2) if bound >= best.points else max(SMALLEST_NEIGHBOURHOOD, size * 0.85)
        yield
