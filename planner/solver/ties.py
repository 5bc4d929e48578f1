"""Among plans with the fewest points: the least spending, then confirmed fits, then the shortest moves."""

import math
from collections.abc import Callable, Mapping

from planner.checker import check
from planner.model.job import Job
from planner.model.placement import Placement, Repair
from planner.model.windows import ALWAYS, Span
from planner.remedies.move import LONGEST_SHIFT, shifts
from planner.solver.cpsat.columns import Scope, around
from planner.solver.greedy import Greedy
from planner.solver.lagrangian.pricing import Pricing
from planner.solver.run import INTERVALS, SearchRun, Settings

FEW = 12
TIE_BREAK_WORK, SHIFT_WORK = 0.3, 0.1


def break_ties(
    run: SearchRun,
    tied_plans: Callable[[], Scope],
    settings: Settings,
    pricing: Pricing | None = None,
    greedy: Repair | None = None,
) -> None:
    """`tied_plans` gives a scope that holds the plans with as few points as the best. `pricing` allows a
    quick way to shorten moves, by which the `greedy` plan was made already."""
    best, jobs = run.best, run.domains.problem.jobs
    if not run.limits.tie_breaks or run.limits.first_plan or best.repair is None or not best.proved:
        return
    goals = {"spending": math.inf, "doubts": TIE_BREAK_WORK}
    if _may_differ(run):
        _minimise_in_turn(run, tied_plans(), goals, settings)
    far = [n for n, at in best.repair.changes.items() if max(shifts(jobs[n], at), default=0) > LONGEST_SHIFT]
    if far and pricing and len(jobs) > FEW and (best.repair == greedy or _bring_nearer(run, pricing, far)):
        return
    if far:
        reach = {n: _reach(jobs[n], best.repair.changes[n]) for n in far if run.domains.is_free(jobs[n])}
        scope = around(run.domains, best.repair, reach)
        _minimise_in_turn(run, scope, goals | {"shift": SHIFT_WORK}, INTERVALS)


def _bring_nearer(run: SearchRun, pricing: Pricing, far: list[str]) -> bool:
    """Shorten these moves one at a time. Returns whether that left as good a plan."""
    best = run.best
    if best.repair is None or best.judgement is None or best.judgement.extra_cost or best.repair.rent:
        return False
    before, nearer = best.judgement, Repair(Greedy(pricing).settle(best.repair.changes, far))
    after = check(run.domains.problem, nearer)
    if after.violations or after.extra_cost or after.points > before.points:
        return False
    if len(after.exceptions) > len(before.exceptions):
        return False

    def shift(repair: Repair) -> int:
        return sum(sum(shifts(run.domains.problem.jobs[name], at)) for name, at in repair.changes.items())

    if shift(nearer) < shift(best.repair):
        best.consider(nearer, ties=True)
    return True


def _reach(job: Job, placement: Placement) -> Span:
    """Work that pauses has variables for each day in reach, so it is tried no further away than it is."""
    shift = max(shifts(job, placement))
    return (min(job.base.starts) - shift, max(job.base.starts) + shift) if job.may.pause else ALWAYS


def _may_differ(run: SearchRun) -> bool:
    """Whether a plan with the same points could spend less, fit more surely, or change less."""
    problem, free, judgement = run.domains.problem, run.domains.free, run.best.judgement
    if judgement is None or run.best.repair is None:
        return False
    seats_known = any(resource.seats is not None for resource in problem.resources.values())
    doubted = any(each.rule == "unconfirmed_fit" for each in judgement.exceptions)
    new = ((problem.jobs[name], at) for name, at in run.best.repair.changes.items() if at.parts)
    placed = any(job.state == "new" and not _is_as_asked(job, at) for job, at in new)
    spends = bool(judgement.extra_cost or run.best.repair.rent)
    charged = judgement.charges.items()
    for_nothing = any(problem.jobs[name].base.parts and not any(rows.values()) for name, rows in charged)
    cancels = any(not each.parts for each in run.best.repair.changes.values())
    for_nothing |= cancels and problem.points.cancel <= problem.points.any_change
    return spends or placed or for_nothing or (doubted and (seats_known or len(free) <= FEW))


def _is_as_asked(job: Job, placement: Placement) -> bool:
    asked = job.mode.rooms
    return (not asked or placement.rooms <= set(asked)) and placement.uses == job.modes[
        placement.alternative
    ].uses


def _minimise_in_turn(run: SearchRun, scope: Scope, goals: Mapping[str, float], settings: Settings) -> None:
    from planner.solver.cpsat.engine import minimise

    best, model = run.best, run.model(scope)
    model.require(model.points <= int(best.points))
    for name, work in goals.items():
        if best.repair is None or isinstance(goal := getattr(model, name), int):
            continue
        model.suggest(best.repair)
        found = minimise(model, goal, run.allowance, work, settings)
        if not (found.finished and found.repair):
            return
        best.confirm(found.repair, int(best.points), ties=True)
        model.require(goal <= found.value)
