"""The choice of method: a greedy plan first, then Lagrangian branch and bound, the interval model or LNS."""

import math
from collections.abc import Iterator
from typing import Literal

from planner.checker import check
from planner.model.placement import CANCELLED, Repair
from planner.rules.base import ActivityRule
from planner.rules.problem import Problem
from planner.rules.same_room import SameRoom
from planner.solver import ties
from planner.solver.catching_up import catch_up
from planner.solver.cpsat.columns import Scope, from_columns, given
from planner.solver.greedy import Greedy
from planner.solver.lagrangian import branch
from planner.solver.lagrangian.dual import LagrangianDual
from planner.solver.lagrangian.pricing import Pricing
from planner.solver.lagrangian.reduced_costs import restrict
from planner.solver.link_bound import link_bound
from planner.solver.lns import NeighbourhoodSearch
from planner.solver.projects.search import interval_rounds
from planner.solver.run import COLUMNS, CORE_GUIDED, INTERVALS, SearchRun
from planner.solver.takeovers import takeovers
from planner.solver.terms import Limits, Outcome, OutOfTime, Steering
from planner.solver.unary_costs import is_shared

Method = Literal["auto", "columns", "intervals", "relaxed"]
FEW = 12
"""Up to this many activities, the interval model is used alone."""
SMALL = 60
"""Up to this many free activities, the interval model takes turns with the Lagrangian search."""
FEW_TROUBLED = 40
"""Up to this many affected activities, the affected-activities bound takes turns with it instead."""
HEAD_START = 0.3
"""Work that the Lagrangian search has to itself on a small problem."""
TIE_COLUMNS = 5000
MOST_FREE_PLACES = 2_000_000
"""Placing what has no start is free, so every column ties and reduced costs fix none."""
MENDING_WORK = 0.2
MOST_PERIOD_CHOICES = 60_000


def search(
    problem: Problem, limits: Limits | None = None, steering: Steering | None = None, method: Method = "auto"
) -> Outcome:
    """The plan with the fewest points. A `method` other than auto uses that one alone, to test it."""
    run = SearchRun(problem, limits or Limits(), steering or Steering())
    try:
        _search(run, method)
    except KeyboardInterrupt:
        run.allowance.stop.set()
    except OutOfTime:
        pass
    return run.best.outcome()


def _search(run: SearchRun, method: Method) -> None:
    domains, best = run.domains, run.best
    if not domains.untouched.violations:
        best.consider(Repair())
    if best.done and not domains.steering.held:
        return
    if domains.problem.project:
        from planner.solver.projects.repair import search_project

        search_project(run)
        return
    held = [given(domains.problem.jobs[name], each, domains) for name, each in domains.steering.held.items()]
    if not all(held):
        best.raise_bound(math.inf)
    elif method == "relaxed":
        steps = _affected_rounds(run)
        while not best.done:
            next(steps)
        _with_intervals(run)
    elif method == "intervals" or not len(domains.grid) or not domains.free:
        _with_intervals(run)
    else:
        _from_greedy(run, sum(columns[0].points for columns in held), columns_alone=method == "columns")


def _from_greedy(run: SearchRun, held_points: int, columns_alone: bool) -> None:
    """Take a greedy plan, then go on by the method that suits the problem's shape."""
    domains, best, jobs = run.domains, run.best, run.domains.problem.jobs
    pricing = Pricing(domains, run.allowance)
    if late := catch_up(domains):
        best.consider(Repair(late))
    guess = _greedy_plan(run, pricing)
    for takeover in takeovers(pricing):
        if takeover.estimate < best.points and not best.done:
            best.consider(Repair(Greedy(pricing, takeover).run(run.allowance)))
    is_project = len(domains.problem.links) > len(jobs) / 2
    if is_project and not columns_alone:
        best.raise_bound(link_bound(domains, run.allowance))
    unplaced = sum(job.state == "new" for job in domains.free)
    places = len(domains.grid) * len(pricing.rooms)
    if unplaced * places > MOST_FREE_PLACES and not is_project:
        _with_lns(run)
    elif columns_alone or not (is_project or len(jobs) <= FEW):
        dual = LagrangianDual(pricing, held_points, best.points)
        best.raise_bound(dual.bound)
        if not (best.done or columns_alone) and _is_in_periods(pricing):
            from planner.solver.periods import choose_periods

            choose_periods(run, pricing, held_points)
        if not best.done:
            dual.price_occupied_rooms(best.points)
            best.raise_bound(dual.bound)
        _with_lagrangian(run, dual, guess, alone=columns_alone)
    else:
        if best.repair and not best.proved and len(domains.troubled) <= FEW and places <= MOST_FREE_PLACES:
            best.raise_bound(LagrangianDual(pricing, held_points).bound)
        _with_intervals(run)


def _is_in_periods(pricing: Pricing) -> bool:
    """Whether everything published takes one point of the grid, and a room needs nothing but itself."""
    baseline, domains = pricing.rows.baseline, pricing.domains
    plain = pricing.room_resources.shape[1] == 1 and not (pricing.groups or domains.problem.attendance)
    few = len(domains.free) * len(domains.grid) <= MOST_PERIOD_CHOICES
    return plain and few and bool((baseline.last - baseline.first == 1).all())


def _greedy_plan(run: SearchRun, pricing: Pricing) -> Repair:
    """Place each displaced activity greedily and, if that breaks a rule, try leaving out what does."""
    guess = Repair(Greedy(pricing).run(run.allowance))
    if not run.best.consider(guess):
        rest = {name: at for name, at in guess.changes.items() if name not in run.domains.steering.held}
        offenders = check(run.domains.problem, guess).offenders
        run.best.consider(Repair(rest | dict.fromkeys(offenders & rest.keys(), CANCELLED)))
    return guess


def _with_lagrangian(run: SearchRun, dual: LagrangianDual, guess: Repair, alone: bool) -> None:
    domains, best = run.domains, run.best
    if best.repair is None and not alone and not best.done:
        offenders = check(domains.problem, guess).offenders
        if 0 < len(offenders) <= FEW_TROUBLED:
            run.solve(run.opening(offenders, guess), MENDING_WORK, CORE_GUIDED)
    is_small = len(domains.free) <= SMALL
    has_help = not alone and (is_small or len(domains.troubled) <= FEW_TROUBLED)
    has_other_rules, helping, owed = _has_rules_outside_relaxation(run), False, 0.0
    steps, help_steps = branch.rounds(run, dual), interval_rounds(run) if is_small else _affected_rounds(run)
    while not best.done and (is_small or best.patience > 0):
        before = run.allowance.worked
        stalled = next(steps)
        # The relaxation leaves out most rules between activities. If its bound stalls, share the work.
        helping |= (stalled and has_other_rules) or (is_small and run.allowance.worked > HEAD_START)
        owed += (run.allowance.worked - before) * (has_help and (helping or best.repair is None))
        while owed > 0 and not best.done:
            before = run.allowance.worked
            next(help_steps)
            owed -= (run.allowance.worked - before) * (1 if best.repair is None else 2)

    def tied_plans() -> Scope:
        return from_columns(dual.pricing, restrict(dual, TIE_COLUMNS, best.points).columns, best.repair)

    # A proof by intervals leaves the multipliers too poor to tell which columns could tie.
    if is_small and not alone and dual.bound < best.points * branch.NARROW_GAP:
        _with_intervals(run)
    else:
        ties.break_ties(run, tied_plans, COLUMNS, dual.pricing, guess)


def _has_rules_outside_relaxation(run: SearchRun) -> bool:
    problem, troubled = run.domains.problem, run.domains.troubled
    binding = (each for each in problem.promises if not troubled.isdisjoint(each.jobs))
    late = any(problem.jobs[name].not_before for name in troubled) or bool(problem.unsettled)
    if late and any(each.slips and not each.is_break for each in problem.plenaries):
        return True
    if problem.attendance and problem.points.signup:
        return True
    if problem.purse.per_point and any(each.rent or each.is_paid for each in problem.resources.values()):
        return True
    return bool(problem.links or problem.longest_walk) or any(
        is_shared(each) if isinstance(each.rule, ActivityRule) else not isinstance(each.rule, SameRoom)
        for each in binding
    )


def _affected_rounds(run: SearchRun) -> Iterator[None]:
    from planner.solver import affected_bound

    yield from affected_bound.rounds(run)


def _with_lns(run: SearchRun) -> None:
    neighbourhoods, steps = NeighbourhoodSearch(run), interval_rounds(run)
    while not run.best.done:
        if run.best.repair is None:
            next(steps)
        else:
            neighbourhoods.with_intervals()


def _with_intervals(run: SearchRun) -> None:
    for _ in () if run.best.done else interval_rounds(run):
        if run.best.done:
            break
    ties.break_ties(run, lambda: run.opening((job.id for job in run.domains.free), None), INTERVALS)
