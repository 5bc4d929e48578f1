"""An activity's ways of changing, less the choice of room and start."""

import math
from collections.abc import Iterator, Mapping
from itertools import product

from planner.model.job import Job, Mode
from planner.remedies import REMEDIES, again, disturb
from planner.remedies.base import Remedy, Shape
from planner.solver.domains import Domains

MOST_COMBINATIONS = 64
MOST_STAND_INS = 200
# Every activity is asked for its least change, and most remedies have nothing to say.
_WITH_A_LEAST = [each for each in REMEDIES.values() if type(each).least is not Remedy.least]
_WITH_REPLACEMENTS = [
    each for each in REMEDIES.values() if type(each).replacements is not Remedy.replacements
]


def shapes_of(job: Job, domains: Domains) -> Iterator[Shape]:
    grain = 1 if job.may.shorten is None else domains.time_grain
    for name, mode in job.modes.items():
        for uses, points, listed in exchanges(job, mode, domains):
            shapes = [Shape(name, uses, mode.duration, points, listed and not job.may.pause)]
            for remedy in REMEDIES.values():
                shapes = [
                    each for shape in shapes for each in remedy.shapes(job, shape, domains.problem, grain)
                ]
            yield from shapes


def exchanges(job: Job, mode: Mode, domains: Domains) -> Iterator[tuple[Mapping[str, int], int, bool]]:
    """Each set of `uses` it could have, its points, and whether it is listed exactly."""
    others = {name: ways for name in mode.uses if (ways := domains.replacements(job, mode, name))}
    rigid = {name: count for name, count in mode.uses.items() if name not in others}
    if not all(domains.may_use(job, name) for name in rigid):
        return
    kept: list[tuple[str | None, int]] = [(name, 0) for name in others]
    if math.prod(len(ways) + 1 for ways in others.values()) <= MOST_COMBINATIONS:
        picks = [list(pick) for pick in product(*([(name, 0), *ways] for name, ways in others.items()))]
    else:
        singles = sum(map(len, others.values())) <= MOST_STAND_INS
        picks = [kept]
        for index, ways in enumerate(others.values() if singles else ()):
            picks += [[*kept[:index], way, *kept[index + 1 :]] for way in ways]
        if len(others) > singles:
            cheapest = sorted(min(price for _, price in ways) for ways in others.values())
            yield rigid, sum(cheapest[: 1 + singles]), False
    for pick in picks:
        taken = {new: mode.uses[old] for old, (new, _) in zip(others, pick, strict=True) if new is not None}
        dropped = {old for old, (new, _) in zip(others, pick, strict=True) if new is None}
        too_few = bool(dropped) and set() < job.one_must_remain(mode) <= dropped
        if (
            len(taken) + len(dropped) == len(pick)
            and not too_few
            and all(domains.may_use(job, n) for n in taken)
        ):
            yield dict(sorted((rigid | taken).items())), sum(price for _, price in pick), True


def least_change(job: Job, domains: Domains) -> int:
    """No change to it costs fewer points."""
    if not job.base.parts:
        return 0
    problem, points = domains.problem, domains.problem.points
    if len(job.base.parts) > 1:
        return job.weight * min(points.again + points.any_change, points.cancel)
    own = {each: each.least(job, problem) for each in _WITH_A_LEAST}
    prices = [price for price in own.values() if price is not None]
    for each in (each for each in _WITH_REPLACEMENTS if own.get(each) is None):
        prices += [price for name in job.base.uses for _, price in each.replacements(job, name, problem)]
    more = 0 if job.can_run_late else (again.surcharge(job, problem) or 0) + disturb.surcharge(job, problem)
    return job.weight * min(points.cancel, min(prices, default=points.cancel) + more + points.any_change)
