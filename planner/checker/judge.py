"""A repair's violations, exceptions, points and spending."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from planner.checker.objective import charges, exceptions, lateness_points, unconfirmed_fits
from planner.errors import BadInput
from planner.model.findings import Finding, Verdict
from planner.model.money import ZERO, show_money
from planner.model.placement import CANCELLED, Repair
from planner.remedies import alterations
from planner.rules import hopping, overtaking, signups
from planner.rules.base import Breach
from planner.rules.limits import LIMITS, money, plenary
from planner.rules.problem import Problem, Promise
from planner.rules.schedule import Schedule

ALL_LIMITS = (*LIMITS[:3], alterations, *LIMITS[3:])
"""In the order in which violations are listed."""


@dataclass(frozen=True, slots=True)
class Judgement:
    violations: tuple[Finding, ...]
    exceptions: tuple[Finding, ...]
    missed: tuple[Finding, ...]
    points: int
    extra_cost: Decimal
    over_budget: Decimal
    charges: dict[str, dict[str, int]]
    """For each changed activity, the points of each remedy."""
    signup_clashes: tuple[signups.SignupClash, ...]

    @property
    def offenders(self) -> set[str]:
        """The activities in its violations."""
        return {name for each in self.violations for name in each.activities}

    @property
    def verdict(self) -> Verdict:
        return "FAIL" if self.violations else "REQUIRES_APPROVAL" if self.exceptions else "PASS"


def check(problem: Problem, repair: Repair) -> Judgement:
    _refuse_malformed(problem, repair)
    schedule = Schedule(problem, repair)
    violations = list(_limits(schedule))
    if problem.undone:
        restored = _restored(problem.undone, schedule)
        violations = [each for each in violations if not _comes_back(each, restored)]
    needing = [each for job, placement in schedule.changed() for each in exceptions(job, placement, problem)]
    staying = (job for job in problem.jobs.values() if job.refit and job.id not in schedule.changes)
    needing += [each for job in staying if not job.ended for each in unconfirmed_fits(job, job.base, problem)]
    needing += plenary.exceptions(schedule)
    priced = {job.id: charges(job, placement, problem) for job, placement in schedule.changed()}
    for job in overtaking.overtaken(schedule):
        priced[job.id]["slip"] += job.weight * problem.points.overtake
    points = sum(sum(rows.values()) for rows in priced.values()) + hopping.points(schedule)
    if problem.project:
        placed = schedule.held(list(problem.jobs.values()))
        points += lateness_points({job.id: job.work_span(each)[1] for job, each in placed}, problem)
    missed: list[Finding] = []
    for number, promise in enumerate(problem.promises):
        broken, rule = _remembered(number, promise, schedule), promise.rule
        if rule.strength == "hard":
            violations += [_finding(rule.rule, promise, breach) for breach in broken]
        elif broken:
            points += rule.cost([breach.amount for breach in broken])
            kind, found = ("waiver", needing) if rule.strength == "waivable" else (rule.rule, missed)
            found += [_finding(kind, promise, breach) for breach in broken]
    clashes = tuple(signups.check(schedule))
    points += problem.points.signup * sum(each.people for each in clashes)
    spent, purse = money.spending(schedule), problem.purse
    points += math.ceil(Fraction(spent) / purse.per_point) if purse.per_point else 0
    over = max(ZERO, spent - max(ZERO, purse.headroom))
    if over:
        words = f"it spends {show_money(over, purse.currency)} past the budget"
        needing.insert(0, Finding("over_budget", ("budget",), words))
    return Judgement(tuple(violations), tuple(needing), tuple(missed), points, spent, over, priced, clashes)


def _restored(before: Problem, schedule: Schedule) -> set[str]:
    """The activities that are again where they were, and were allowed to be, before the plan being undone."""
    jobs = (job for job in schedule.problem.jobs.values() if job.id in before.jobs)
    same = {job.id for job in jobs if schedule.of(job) == before.jobs[job.id].base}
    return same.difference(*(each.activities for each in _limits(Schedule(before, Repair()))))


def _comes_back(violation: Finding, restored: set[str]) -> bool:
    """Whether it is only a published flaw, or an overlap with a plenary, that an undo brings back."""
    return (
        bool(violation.activities) and violation.rule != "clock" and restored.issuperset(violation.activities)
    )


def breaches(promise: Promise, schedule: Schedule) -> list[Breach]:
    jobs = [schedule.problem.jobs[name] for name in promise.jobs]
    return list(promise.rule.unwaived(jobs, schedule, promise.waived))


def _remembered(number: int, promise: Promise, schedule: Schedule) -> list[Breach]:
    """A search checks many plans, and each leaves most promises alone."""
    if not schedule.changes.keys().isdisjoint(promise.jobs):
        return breaches(promise, schedule)
    standing = schedule.problem.standing_breaches
    if number not in standing:
        standing[number] = breaches(promise, schedule)
    return standing[number]


def _finding(kind: str, promise: Promise, breach: Breach) -> Finding:
    said = f' ("{promise.rule.promise}")' if promise.rule.promise else ""
    words = f"{promise.id}{said}: {breach.message}"
    return Finding(kind, (promise.id, *breach.activities), words, breach.amount, breach.activities)


def _limits(schedule: Schedule) -> Iterator[Finding]:
    for limit in ALL_LIMITS:
        yield from limit.check(schedule)


def _refuse_malformed(problem: Problem, repair: Repair) -> None:
    """A plan can come from a file, so nothing about its shape is taken on trust."""
    wrong = [name for name, count in repair.rent.items() if name not in problem.resources or count < 0]
    for name, placement in repair.changes.items():
        known = name in problem.jobs and placement.alternative in problem.jobs[name].modes
        if not known or (not placement.parts and placement != CANCELLED):
            wrong.append(name)
        wrong += [each for each in (*placement.rooms, *placement.uses) if each not in problem.resources]
        wrong += [name for part in placement.parts if (part.audience or 0) < 0]
    if wrong:
        raise BadInput(*(f'the plan\'s entry for "{name}" does not fit its commitments' for name in wrong))


def displaced(problem: Problem) -> dict[str, tuple[Finding, ...]]:
    """The activities that cannot all stay as they are, each with what it would break."""
    found: dict[str, tuple[Finding, ...]] = {}
    repairs = [Repair(), Repair(dict(problem.asked))] if problem.asked else [Repair()]
    for finding in dict.fromkeys(each for repair in repairs for each in check(problem, repair).violations):
        for name in finding.activities:
            if problem.jobs[name].changeable:
                for each in (name, *problem.jobs[name].carries):
                    found[each] = (*found.get(each, ()), finding)
    return found


def flaws(problem: Problem) -> tuple[Finding, ...]:
    """The limits that the published plan already breaks, and that a repair may leave broken."""
    standing = set(
        _limits(Schedule(problem if problem.tolerant else replace(problem, tolerant=True), Repair()))
    )
    strict = _limits(Schedule(replace(problem, tolerant=False), Repair()))
    return tuple(finding for finding in strict if finding not in standing)
