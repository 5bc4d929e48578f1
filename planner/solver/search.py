"""The order in which the search tries things."""

import math
from typing import Literal

from planner.checker import check
from planner.model.placement import CANCELLED, Repair
from planner.rules.base import ActivityRule
from planner.rules.problem import Problem
from planner.rules.same_room import SameRoom
from planner.solver import priced, ties, whole
from planner.solver.catalogue import Catalogue
from planner.solver.greedy import Greedy
from planner.solver.market import Market
from planner.solver.menus import from_offer, given
from planner.solver.offer import offer
from planner.solver.run import FROM_BELOW, INTERVALS, MENUS, Run
from planner.solver.terms import Limits, Outcome, Steering
from planner.solver.tolls import is_shared

Method = Literal["auto", "menus", "intervals", "relaxed"]
FEW = 12
FEW_TROUBLED = 40
MENDING_WORK = 0.2


def search(
    problem: Problem, limits: Limits | None = None, steering: Steering | None = None, method: Method = "auto"
) -> Outcome:
    """The plan with the fewest points. A `method` other than auto uses that one alone, to test it."""
    run = Run(problem, limits or Limits(), steering or Steering())
    try:
        _search(run, method)
    except KeyboardInterrupt:
        run.allowance.stop.set()
    return run.best.outcome()


def _search(run: Run, method: Method) -> None:
    choices, best = run.choices, run.best
    if not choices.untouched.violations:
        best.consider(Repair())
    if best.done and not choices.steering.held:
        return
    held = [given(choices.problem.jobs[name], each, choices) for name, each in choices.steering.held.items()]
    if not all(held):
        best.raise_bound(math.inf)
    elif method == "relaxed":
        _close_in(run)
        _with_intervals(run)
    elif method == "intervals" or not len(choices.grid) or not choices.free:
        _with_intervals(run)
    else:
        catalogue, held_points = Catalogue(choices), sum(dishes[0].points for dishes in held)
        is_project = len(choices.problem.links) > len(choices.problem.jobs) / 2
        guess = _guess(run, catalogue)
        if method == "menus" or not (is_project or len(choices.problem.jobs) <= FEW):
            _with_prices(run, Market(catalogue, held_points), guess, alone=method == "menus")
            return
        if best.repair is not None and len(choices.troubled) <= FEW:
            best.raise_bound(Market(catalogue, held_points).bound)
        _with_intervals(run)


def _guess(run: Run, catalogue: Catalogue) -> Repair:
    """Place each displaced activity greedily and, if that breaks a rule, try leaving out what does."""
    guess = Repair(Greedy(catalogue).run(run.allowance))
    if not run.best.consider(guess):
        rest = {name: at for name, at in guess.changes.items() if name not in run.choices.steering.held}
        run.best.consider(Repair(rest | dict.fromkeys(_offenders(run, guess) & rest.keys(), CANCELLED)))
    return guess


def _offenders(run: Run, repair: Repair) -> set[str]:
    return {name for each in check(run.choices.problem, repair).violations for name in each.activities}


def _with_prices(run: Run, market: Market, guess: Repair, alone: bool) -> None:
    choices, best = run.choices, run.best
    best.raise_bound(market.bound)
    helps = not alone and len(choices.troubled) <= FEW_TROUBLED
    unpriced = _has_unpriced_rules(run)
    offenders = _offenders(run, guess) if best.repair is None and not alone and not best.done else set()
    if 0 < len(offenders) <= FEW_TROUBLED:
        run.solve(run.opening(offenders, guess), MENDING_WORK, FROM_BELOW)
    closing_in, owed, steps = None, 0.0, priced.rounds(run, market)
    while not best.done:
        before = run.allowance.worked
        stalled = next(steps)
        # Prices know nothing of most rules between activities. Where they stall, share the work.
        owed += (run.allowance.worked - before) * (
            helps and ((stalled and unpriced) or bool(closing_in) or best.repair is None)
        )
        while owed > 0 and not best.done:
            from planner.solver import relaxed

            closing_in, before = closing_in or relaxed.rounds(run), run.allowance.worked
            next(closing_in)
            owed -= (run.allowance.worked - before) * (1 if best.repair is None else 2)
    ties.break_ties(
        run,
        lambda: from_offer(market.catalogue, offer(market, 5000, best.points).columns, best.repair),
        MENUS,
    )


def _has_unpriced_rules(run: Run) -> bool:
    problem, troubled = run.choices.problem, run.choices.troubled
    binding = (each for each in problem.promises if not troubled.isdisjoint(each.jobs))
    return bool(problem.links or problem.longest_walk) or any(
        is_shared(each) if isinstance(each.rule, ActivityRule) else not isinstance(each.rule, SameRoom)
        for each in binding
    )


def _close_in(run: Run) -> None:
    from planner.solver import relaxed

    steps = relaxed.rounds(run)
    while not run.best.done:
        next(steps)


def _with_intervals(run: Run) -> None:
    for _ in () if run.best.done else whole.rounds(run):
        if run.best.done:
            break
    ties.break_ties(run, lambda: run.opening((job.id for job in run.choices.free), None), INTERVALS)
