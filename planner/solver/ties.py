"""Among plans with the fewest points: the least spending, then confirmed fits, then the shortest moves."""

import math

from planner.checker.pricing import shifts
from planner.solver.choices import LONGEST_SHIFT
from planner.solver.menus import Scope
from planner.solver.run import Run, Settings

FEW = 12
NICETY_WORK = 0.3


def may_tie(run: Run) -> bool:
    """Whether a plan with the same points could be better."""
    best, problem, free = run.best, run.choices.problem, run.choices.free
    if run.limits.first_plan or not (run.limits.tie_breaks and best.proved and best.repair and best.judgement):
        return False
    seats_known = any(resource.seats is not None for resource in problem.resources.values())
    doubted = any(each.rule == "unconfirmed_fit" for each in best.judgement.exceptions)
    placed = any(
        job.state == "new" and (job.mode.rooms or any(problem.resources[name].kind for name in job.mode.uses))
        for job in free
    )
    spends = bool(best.judgement.extra_cost or best.repair.rent)
    return spends or placed or (doubted and (seats_known or len(free) <= FEW)) or bool(moved_far(run))


def moved_far(run: Run) -> list[str]:
    """Points do not tell these activities' starts from nearer ones."""
    jobs, changes = run.choices.problem.jobs, run.best.repair.changes if run.best.repair else {}
    return [name for name, at in changes.items() if any(m > LONGEST_SHIFT for m in shifts(jobs[name], at))]


def break_ties(run: Run, scope: Scope, settings: Settings) -> None:
    from planner.solver.engine import minimise

    best, model = run.best, run.model(scope)
    model.require(model.points <= int(best.points))
    goals = {"spending": math.inf, "doubts": NICETY_WORK, "shift": NICETY_WORK}
    for name, work in goals.items():
        if best.repair is None or (name == "shift" and not moved_far(run)):
            return
        if isinstance(goal := getattr(model, name), int):
            continue
        model.suggest(best.repair)
        found = minimise(model, goal, run.allowance, work, settings)
        if not (found.finished and found.repair):
            return
        best.confirm(found.repair, int(best.points), ties=True)
        model.require(goal <= found.value)
