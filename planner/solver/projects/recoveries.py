"""Ways to win time back on top of a plan. Each is tried alone, with the plan's own order of work."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import chain
from typing import Literal, NamedTuple

from planner.checker import check
from planner.documents.project_views import ProjectView, Recovery
from planner.model.job import Job
from planner.model.money import ZERO
from planner.model.placement import Repair
from planner.model.time import local, minutes_of
from planner.model.windows import ALWAYS, common
from planner.rules.limits import crews, money
from planner.rules.problem import Problem
from planner.rules.schedule import Schedule
from planner.solver.domains import Domains
from planner.solver.projects.serial import Serial, following
from planner.solver.projects.ways import Ways
from planner.solver.terms import Allowance, Limits, OutOfTime, Steering

MOST_SHORTENED = 3
LARGEST_CUT = 0.25
"""Of a task's remaining work."""


class _Trial(NamedTuple):
    kind: Literal["alternative", "rent", "stand_in", "extra_unit", "shorten"]
    subject: str
    problem: Problem
    repair: Repair
    amount: int = 1
    detail: str | None = None


def _priced(laid: Schedule, repair: Repair, critical: Sequence[Job]) -> Iterator[_Trial]:
    problem = laid.problem
    for job in (each for each in critical if each.changeable):
        for name, mode in job.modes.items():
            if name and name != (placement := laid.of(job)).alternative:
                other = replace(placement, duration=mode.duration, uses=dict(mode.uses), alternative=name)
                yield _Trial(
                    "alternative",
                    job.id,
                    problem,
                    Repair(repair.changes | {job.id: other}, repair.rent),
                    1,
                    name,
                )
    for name, resource in problem.resources.items():
        if resource.rent and (more := repair.rent.get(name, 0) + 1) <= resource.rent.units:
            yield _Trial("rent", name, problem, Repair(repair.changes, repair.rent | {name: more}))


def _stand_ins(laid: Schedule, repair: Repair, critical: Sequence[Job]) -> Iterator[_Trial]:
    """For what is lost altogether and cannot be rented. More units of it would be lost with the rest."""
    problem = laid.problem
    outages = (pair for job in critical for pair in crews.outages(laid.of(job).uses, problem))
    for name in dict.fromkeys(name for name, level in outages if level.end > problem.earliest):
        if not problem.resources[name].rent:
            past = [
                each._replace(spans=common(each.spans, [(ALWAYS[0], problem.earliest)]))
                if each.units < 0
                else each
                for each in problem.shifts[name]
            ]
            yield _Trial("stand_in", name, replace(problem, shifts={**problem.shifts, name: past}), repair)


def _unpriced(laid: Schedule, repair: Repair, critical: Sequence[Job], late: int) -> Iterator[_Trial]:
    problem, workday = laid.problem, laid.problem.as_project.workday
    # Nobody needs telling that the task which overruns could take less time.
    workable = (job for job in critical if not job.activity.elapsed and job not in problem.unsettled)
    for job in sorted(workable, key=lambda job: -laid.of(job).duration)[:MOST_SHORTENED]:
        placement = laid.of(job)
        left = job.clock(placement).between(
            max(problem.earliest, *placement.starts), job.extent(placement)[1]
        )
        cut = min(-(-late // workday), int(min(left, placement.duration) * LARGEST_CUT) // workday) * workday
        if cut > 0:
            modes = {
                name: mode._replace(duration=max(1, mode.duration - cut)) for name, mode in job.modes.items()
            }
            shorter = replace(job, modes=modes, base=replace(job.base, duration=job.base.duration - cut))
            changes = {
                n: replace(at, duration=at.duration - cut) if n == job.id else at
                for n, at in repair.changes.items()
            }
            if not job.base.parts or job.base.duration > cut:
                varied = replace(
                    problem,
                    jobs={**problem.jobs, job.id: shorter if job.base.parts else replace(job, modes=modes)},
                )
                yield _Trial("shorten", job.id, varied, Repair(changes, repair.rent), cut)
    for name in dict.fromkeys(name for job in critical for name in laid.of(job).uses):
        resource = problem.resources[name]
        if resource.units != "unlimited" and not resource.rent:
            # A crew counted in per cent needs a whole share more.
            more = max(laid.of(job).uses.get(name, 0) for job in critical)
            larger = resource.model_copy(update={"units": problem.units(name) + more})
            yield _Trial(
                "extra_unit",
                name,
                replace(problem, resources={**problem.resources, name: larger}),
                repair,
                more,
            )


def nearest_to(problem: Problem, wanted: Repair) -> Repair | None:
    """Each task as that plan has it, or else as soon after as it can be. None if that breaks a rule."""
    ways = Ways(Domains(problem, Steering(), check(problem, Repair())))
    found = Serial(ways, {}).run(*following(ways, wanted), Allowance(Limits(seconds=math.inf)))
    return found if found and not check(problem, found).violations else None


def _tried(
    trial: _Trial, plan: ProjectView, spent: Decimal, steering: Steering, allowance: Allowance
) -> Recovery | None:
    problem = trial.problem
    allowance.check_clock()
    ways = Ways(Domains(problem, steering, check(problem, Repair())))
    repair = Serial(ways, trial.repair.rent).run(*following(ways, trial.repair), allowance)
    if repair is None:
        return None
    placed = Schedule(problem, repair).held(list(problem.jobs.values()))
    finish = max(job.work_span(each)[1] for job, each in placed)
    gain = problem.as_project.calendar.between(finish, minutes_of(plan.finish))
    if gain <= 0 or len(placed) < len(plan.tasks) or (judgement := check(problem, repair)).violations:
        return None
    return Recovery(
        kind=trial.kind,
        subject=trial.subject,
        detail=trial.detail,
        amount=trial.amount,
        gain=gain,
        finish=local(finish, problem.say.timezone),
        cost=max(ZERO, judgement.extra_cost - spent) if trial.kind in ("alternative", "rent") else None,
    )


def recoveries(
    problem: Problem, repair: Repair, plan: ProjectView, limits: Limits, steering: Steering
) -> tuple[Recovery, ...]:
    """Those found in the time: the least cost for a day won first, then those with no known price."""
    allowance, laid, found = Allowance(limits), Schedule(problem, repair), list[Recovery]()
    critical, spent = [problem.jobs[name] for name in plan.critical_path], money.spending(laid)
    with suppress(OutOfTime):
        unpriced = chain(_stand_ins(laid, repair, critical), _unpriced(laid, repair, critical, plan.late))
        for trial in chain(_priced(laid, repair, critical), unpriced):
            found += filter(None, [_tried(trial, plan, spent, steering, allowance)])
    return tuple(
        sorted(found, key=lambda each: (each.cost is None, (each.cost or 0) / each.gain, -each.gain))
    )
