"""units: No resource is used beyond its units, counting all that each use `needs`. Amount: the units over.
availability: Nothing uses a resource while it is closed or lost. Amount: the units wanted.
changeover: No unit is used again before its `changeover` is over. Amount: the units over.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from planner.model.findings import Finding
from planner.model.job import Job
from planner.model.placement import Placement
from planner.model.supply import UNLIMITED
from planner.rules.limits import crews
from planner.rules.problem import Use, keeps_times, settled_until, stretches_over
from planner.rules.schedule import Schedule


class Claim(NamedTuple):
    job: Job
    use: Use
    settled_until: int
    """Up to here it is as published or only late, and may be part of a published flaw."""


class Overload(NamedTuple):
    start: int
    end: int
    claims: tuple[Claim, ...]
    units: int


def check(schedule: Schedule) -> Iterator[Finding]:
    problem = schedule.problem
    if problem.project:
        yield from crews.check(schedule)
        return
    fresh: dict[str, list[Claim]] = {}
    for job, placement in schedule.changed():
        for claim in _claims(job, placement, schedule):
            fresh.setdefault(claim.use.resource, []).append(claim)
    # Nothing new can be wrong with a resource that neither the incident nor the plan has touched.
    suspects = {*fresh, *problem.shifts, *(() if problem.tolerant else problem.base_uses)}
    suspects.update(use.resource for job in problem.unsettled for use in problem.uses_of(job, job.base))
    for resource in sorted(suspects & problem.resources.keys()):
        kept = [
            (job, use, fixed)
            for job, use, fixed in problem.base_uses.get(resource, ())
            if (fixed and job.state != "fixed") or job.id not in schedule.changes
        ]
        uses = [use for _, use, _ in kept] + [claim.use for claim in fresh.get(resource, ())]
        if not uses or problem.always_has(resource, sum(use.units for use in uses)):
            continue
        if problem.has_in_turn(resource, uses, problem.resources[resource].changeover):
            continue
        claims = [Claim(job, use, use.end if fixed else settled_until(job, use)) for job, use, fixed in kept]
        claims += fresh.get(resource, ())
        reported: set[frozenset[str]] = set()
        for pad in problem.pads(resource):
            for overload in _overloads(resource, claims, pad, schedule):
                who = frozenset(claim.job.id for claim in overload.claims)
                if not pad or (who not in reported and not any(who & each == each for each in reported)):
                    yield _finding(resource, overload, pad, schedule)
                reported.add(who)


def _claims(job: Job, placement: Placement, schedule: Schedule) -> Iterator[Claim]:
    problem = schedule.problem
    settled = keeps_times(job, placement) and bool(job.base.parts)
    more = problem.units_held(job, placement) - problem.units_held(job, job.base) if settled else ()
    is_late = not settled and job.in_place(placement)
    for use in problem.uses_of(job, placement):
        if is_late and problem.may_slip_in_flaw(job, use.resource):
            yield Claim(job, use, use.end)
        else:
            kept = settled and use.resource not in more
            yield Claim(job, use, settled_until(job, use) if kept else -UNLIMITED)


def _overloads(resource: str, claims: Sequence[Claim], pad: int, schedule: Schedule) -> list[Overload]:
    supply = schedule.problem.supply(resource, pad)
    rented = schedule.rent.get(resource, 0) if schedule.problem.resources[resource].stock is None else 0
    waiting = sorted(claims, key=lambda claim: (claim.use.start, claim.job.id), reverse=True)
    edges = sorted({edge for _, use, _ in claims for edge in (use.start, use.end + pad)})
    active: list[Claim] = []
    found: list[Overload] = []
    for start, end in pairwise(edges):
        active = [claim for claim in active if claim.use.end + pad > start]
        while waiting and waiting[-1].use.start == start:
            active.append(waiting.pop())
        load = sum(claim.use.units for claim in active)
        for stretch in stretches_over(supply, start, end) if load else ():
            extra = rented * stretch.rentable
            span = max(start, stretch.start), min(end, stretch.end)
            if load <= stretch.units + extra or (
                load <= stretch.tolerated + extra and all(c.settled_until + pad >= span[1] for c in active)
            ):
                continue
            # Where there is none at all, each activity's trouble is its own.
            units = stretch.units + extra
            groups = [tuple(active)] if units else [(claim,) for claim in active if not _is_past(claim)]
            for group in groups:
                same = next(
                    (
                        i
                        for i in range(-1, -1 - min(len(found), len(groups)), -1)
                        if found[i][1:] == (span[0], group, units)
                    ),
                    None,
                )
                if same is None:
                    found.append(Overload(*span, group, units))
                else:
                    found[same] = found[same]._replace(end=span[1])
    return found


def _is_past(claim: Claim) -> bool:
    done = any(claim.use.part_start in each.starts for each in claim.job.done)
    return claim.settled_until >= claim.use.end and (claim.job.state == "fixed" or done)


def _finding(resource: str, overload: Overload, pad: int, schedule: Schedule) -> Finding:
    say = schedule.say
    when, what = say.span(overload.start, overload.end), say.resource(resource)
    who = tuple(dict.fromkeys(claim.job.id for claim in overload.claims))
    vias = list(dict.fromkeys(claim.use.via for claim in overload.claims if claim.use.via != resource))
    load = sum(claim.use.units for claim in overload.claims)
    there = f"there {'is' if overload.units == 1 else 'are'} {overload.units}"
    if pad:
        rule, words = (
            "changeover",
            f"{say.names(who)} leave {what} less than its {pad} min changeover at {when}",
        )
    elif not overload.units:
        through = f" (for {say.resources(vias)})" if vias else ""
        rule = "availability"
        words = f"{say.name(who[0])} needs {what}{through} at {when}, when it is unavailable"
    elif len(vias) == load > 1:
        article = "an" if what[0].lower() in "aeiou" else "a"
        rule, words = "units", f"{say.resources(vias)} each need {article} {what} at {when}; {there}"
    elif len(who) == load > overload.units == 1:
        rule, words = "units", f"{say.names(who)} each need {what} at {when}; {there}"
    else:
        rule, words = (
            "units",
            f"{say.names(who)} need{'s' * (len(who) == 1)} {load} of {what} at {when}; {there}",
        )
    return Finding(rule, (resource, *who, *vias), words, load - overload.units, who)
