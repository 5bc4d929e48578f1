"""The limits `units` and `availability` as a project has them.

A task holds its resources from its start to its finish, through its pauses. Tasks that overlap on a resource
as published may go on overlapping as they move, unless an outage has taken some of it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from typing import NamedTuple

from planner.model.findings import Finding
from planner.model.job import Job
from planner.model.placement import Placement
from planner.model.supply import UNLIMITED, SupplyShift, stretches
from planner.model.windows import ALWAYS, Span, common, merged, outside, overlap
from planner.rules.problem import Problem
from planner.rules.schedule import Schedule

PER_CENT = 100
"""The units of a resource that is shared out in parts."""


class Level(NamedTuple):
    """A stretch of time over which a resource has the same units."""

    start: int
    end: int
    units: int
    rentable: bool
    lost: bool
    """An outage has taken some, so that no overlap is tolerated."""

    @property
    def gone(self) -> bool:
        return self.lost and not self.units


class Hold(NamedTuple):
    start: int
    end: int
    units: int
    job: Job
    fixed: bool
    """It is done or under way."""
    published: Span | None
    """When the file has it, if the file gives it at least these units."""


class CrewOverload(NamedTuple):
    resource: str
    start: int
    end: int
    level: Level
    holds: tuple[Hold, ...]


def units_of(uses: Mapping[str, int], problem: Problem) -> Mapping[str, int]:
    """With all that each resource needs."""
    if not any(problem.resources[name].needs for name in uses):
        return uses
    units: Counter[str] = Counter()
    for via, count in uses.items():
        for resource, each in problem.demand(via).items():
            units[resource] += count * each
    return units


def levels(resource: str, problem: Problem) -> list[Level]:
    """All of time. Leave and other closed times are no levels: they are in the tasks' calendars."""
    if resource not in problem.known_levels:
        problem.known_levels[resource] = _levels(resource, problem)
    return problem.known_levels[resource]


def _levels(resource: str, problem: Problem) -> list[Level]:
    units, stated = problem.units(resource), problem.resources[resource]
    shifts: list[SupplyShift] = []
    taken: list[Span] = []
    for period in reversed(stated.units_during):
        spans = common(problem.windows(period.during), outside(taken))
        shifts += [SupplyShift(spans, period.units - units)] if period.units else []
        taken += spans
    periods = len(shifts)
    for shift in problem.shifts.get(resource, ()):
        if -UNLIMITED < shift.units < 0:
            # Being a unit short over a weekend must not keep tasks from running across it.
            users = (job for job in problem.jobs.values() if resource in units_of(job.base.uses, problem))
            clocks = {problem.as_project.calendar, *(job.clock(job.base) for job in users)}
            shift = shift._replace(spans=[s for s in shift.spans if any(c.works_in(*s) for c in clocks)])
        shifts.append(shift)
    lost = [span for shift in shifts[periods:] if shift.units < 0 for span in shift.spans]
    arrives = None
    if stated.rent and stated.stock is None:
        arrives = 0 if problem.now is None else problem.now + stated.rent.lead
    return sorted(
        Level(*span, each.units, each.rentable, is_lost)
        for each in stretches(units, [ALWAYS], shifts, arrives, (), False)
        for is_lost, times in ((True, lost), (False, outside(lost)))
        for span in common([each[:2]], times)
    )


def outages(uses: Mapping[str, int], problem: Problem) -> list[tuple[str, Level]]:
    """When there is nothing at all of something that these need."""
    hit = (name for name in units_of(uses, problem) if name in problem.shifts) if problem.shifts else ()
    return [(name, level) for name in hit for level in levels(name, problem) if level.gone]


def holds(job: Job, placement: Placement, problem: Problem, done: bool = False) -> Iterator[tuple[str, Hold]]:
    if not (placement.duration and placement.uses and placement.parts):
        return
    if done and job.activity.has_progress and placement == job.done[0]:
        return  # A record says how much is done, not when. That work cannot be in the way of what is left.
    span = job.work_span(placement)
    for resource, units in units_of(placement.uses, problem).items():
        hold = hold_of(job, resource, span, units, problem)
        yield resource, hold._replace(end=span[1], fixed=True) if done else hold


def hold_of(job: Job, resource: str, span: Span, units: int, problem: Problem) -> Hold:
    task, pad = job.as_task, problem.resources[resource].changeover
    as_published = problem.tolerant and units <= (task.published_units or {}).get(resource, 0)
    is_rest = task.published_rest and job.done and span[0] != job.work_span(job.done[0])[0]
    published = task.published_rest if is_rest else task.published
    published = published if as_published and resource not in job.clashes else None
    published = published and (published[0], published[1] + pad)
    return Hold(span[0], span[1] + pad, units, job, job.state == "fixed", published)


def may_overlap(group: Sequence[Hold], level: Level) -> bool:
    """Whether more than the resource's units may be in use, because these are the users."""
    if all(each.fixed for each in group):
        return True
    spans = [each.published for each in group if each.published]
    if level.lost or len(spans) < len(group):
        return False
    return max(start for start, _ in spans) < min(end for _, end in spans)


def overloads_of(
    resource: str, using: Iterable[Hold], rented: int, supply: Sequence[Level], within: Span = ALWAYS
) -> Iterator[CrewOverload]:
    """In order of time."""
    waiting = sorted(using, key=lambda hold: hold.start, reverse=True)
    edges = {edge for hold in waiting for edge in hold[:2]}.union(level.start for level in supply)
    active: list[Hold] = []
    index = 0
    for start, end in pairwise(sorted(edges)):
        active = [hold for hold in active if hold.end > start]
        while waiting and waiting[-1].start == start:
            active.append(waiting.pop())
        while index + 1 < len(supply) and supply[index].end <= start:
            index += 1
        level = supply[index]
        units = level.units + rented * level.rentable
        counts = active and within[0] <= start < within[1] and (units or not level.lost)
        if counts and sum(hold.units for hold in active) > units and not may_overlap(active, level):
            yield CrewOverload(resource, start, end, level, tuple(active))


def all_holds(schedule: Schedule) -> dict[str, list[Hold]]:
    problem, using = schedule.problem, dict[str, list[Hold]]()
    for job in problem.jobs.values():
        for resource, hold in holds(job, schedule.of(job), problem):
            using.setdefault(resource, []).append(hold)
        for resource, hold in (pair for each in job.done for pair in holds(job, each, problem, done=True)):
            using.setdefault(resource, []).append(hold)
    return using


def overloads(schedule: Schedule) -> Iterator[CrewOverload]:
    for resource, using in sorted(all_holds(schedule).items()):
        supply = levels(resource, schedule.problem)
        if sum(hold.units for hold in using) > min(level.units for level in supply):
            yield from overloads_of(resource, using, schedule.rent.get(resource, 0), supply)


def wait_options(job: Job, uses: Mapping[str, int], problem: Problem) -> list[tuple[Span, ...]]:
    """The outages that it could wait out: all of them, or all but those for which the plan rents."""
    ending = [pair for pair in outages(uses, problem) if pair[1].end < ALWAYS[1]] if job.may.pause else []
    rentable = sorted({name for name, level in ending if level.rentable})
    choices = (rented for size in range(len(rentable) + 1) for rented in combinations(rentable, size))
    return [
        tuple(merged(level[:2] for name, level in ending if not (level.rentable and name in rented)))
        for rented in choices
    ]


def waits_in(job: Job, placement: Placement, option: tuple[Span, ...]) -> tuple[Span, ...]:
    """Those of the outages that hold up a task with this start, duration and resources."""
    if not (option and placement.duration):
        return ()
    names, task = tuple(placement.uses), job.as_task
    usual, waiting, start = (
        task.calendar_for(names, ()),
        task.calendar_for(names, option),
        min(placement.starts),
    )
    end = waiting.end(start, job.span_of(placement.duration)) if waiting else start
    begins = usual.next_open(start) or start
    return tuple(span for span in option if begins < span[0] < end and usual.works_in(*span))


def is_closed_for(job: Job, placement: Placement) -> bool:
    """Whether a task that cannot pause runs into its resources' closed times."""
    if job.may.pause or job.activity.elapsed or not (placement.duration and placement.uses):
        return False
    start, end = job.work_span(placement)
    opened = job.as_task.calendar_for(tuple(placement.uses), ())
    return not (
        opened.is_open(start) and opened.is_open(end - 1) and opened.between(start, end) == end - start
    )


def working_in_outages(job: Job, placement: Placement, problem: Problem) -> Iterator[tuple[str, Level]]:
    """Each cut to the time that the task overlaps it."""
    for resource, level in outages(placement.uses, problem):
        start, end = job.work_span(placement)
        if overlap((start, end), level[:2]) and job.clock(placement).works_in(*level[:2]):
            yield resource, level._replace(start=max(start, level.start), end=min(end, level.end))


def _unavailable(job: Job, placement: Placement, schedule: Schedule) -> Iterator[tuple[str, Span]]:
    problem = schedule.problem
    for resource, level in working_in_outages(job, placement, problem):
        if not (level.rentable and schedule.rent.get(resource, 0)):
            yield resource, level[:2]
    as_published = problem.tolerant and job.id not in schedule.changes and placement.duration <= job.held
    if not as_published and is_closed_for(job, placement):
        closed = (name for name in placement.uses if is_closed_for(job, replace(placement, uses={name: 1})))
        yield next(closed, min(placement.uses)), job.work_span(placement)


def _runs(found: Iterable[CrewOverload]) -> list[list[CrewOverload]]:
    """An overlap is one finding for as long as some task is in it, though others join and leave."""
    runs: list[list[CrewOverload]] = []
    for each in found:
        last = runs[-1][-1] if runs else None
        if last and last.resource == each.resource:
            before, now = ({hold.job.id for hold in overload.holds} for overload in (last, each))
            if before == now or (last.end == each.start and before & now):
                runs[-1].append(each)
                continue
        runs.append([each])
    return runs


def check(schedule: Schedule) -> Iterator[Finding]:
    problem, say = schedule.problem, schedule.say
    for job, placement in schedule.held([job for job in problem.jobs.values() if job.state != "fixed"]):
        for resource, span in dict(reversed([*_unavailable(job, placement, schedule)])).items():
            what = f"{say.resource(resource)} at {say.span(*span)}"
            words = f"{say.name(job.id)} needs {what}, when it is unavailable"
            yield Finding(
                "availability", (resource, job.id), words, placement.uses.get(resource, 1), (job.id,)
            )
    for run in _runs(overloads(schedule)):
        resource, _, _, level, using = max(run, key=lambda x: sum(h.units for h in x.holds) - x.level.units)
        who = tuple(sorted({hold.job.id for each in run for hold in each.holds}))
        load = sum(hold.units for hold in using)
        units = level.units + schedule.rent.get(resource, 0) * level.rentable
        sign = "%" * (problem.units(resource) == PER_CENT)
        need = f"need{'s' * (len(who) == 1)} {'up to ' * (len(using) < len(who))}{load}{sign} of"
        need = "each need" if load == len(who) > units == 1 else need
        words = (
            f"{say.names(who)} {need} {say.resource(resource)} at {say.span(run[0].start, run[-1].end)}; "
            f"there {'is' if units == 1 or sign else 'are'} {units}{sign}"
        )
        yield Finding("units", (resource, *who), words, load - units, who)
