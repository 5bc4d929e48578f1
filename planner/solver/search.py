"""The order in which the search tries things."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from planner.checker import check
from planner.model.placement import CANCELLED, Repair
from planner.model.windows import ALWAYS
from planner.rules.problem import Problem
from planner.solver.catalogue import Catalogue
from planner.solver.choices import Choices
from planner.solver.greedy import place_greedily
from planner.solver.incumbent import Incumbent
from planner.solver.market import Market
from planner.solver.menus import Scope, around, from_offer, given
from planner.solver.offer import offer
from planner.solver.terms import Allowance, Limits, Outcome, Steering

if TYPE_CHECKING:
    from planner.solver.model import Model

Method = Literal["auto", "menus", "intervals"]
SMALL = 12
MENU_SETTINGS = {"linearization_level": 2, "cp_model_probing_level": 0, "symmetry_level": 0}
INTERVAL_SETTINGS: dict[str, Any] = {}


def search(
    problem: Problem, limits: Limits | None = None, steering: Steering | None = None, method: Method = "auto"
) -> Outcome:
    run = Search(problem, limits or Limits(), steering or Steering())
    try:
        run.run(method)
    except KeyboardInterrupt:
        run.allowance.stop.set()
    return run.best.outcome()


class Search:
    def __init__(self, problem: Problem, limits: Limits, steering: Steering) -> None:
        self.limits, self.allowance = limits, Allowance(limits)
        self.choices = Choices(problem, steering, check(problem, Repair()))
        self.best = Incumbent(self.choices, limits, self.allowance)

    def run(self, method: Method) -> None:
        choices, best = self.choices, self.best
        if not choices.untouched.violations:
            best.consider(Repair())
        if best.done and not choices.steering.held:
            return
        links = len(choices.problem.links)
        if (
            method == "intervals"
            or (method == "auto" and (len(choices.free) <= SMALL or links > len(choices.free) / 2))
            or not len(choices.grid)
        ):
            self.whole()
        else:
            self.priced()

    def whole(self) -> None:
        scope = around(self.choices, None, {job.id: ALWAYS for job in self.choices.free})
        self.best.raise_bound(self.solve(scope, math.inf, INTERVAL_SETTINGS))
        self.break_ties(scope, INTERVAL_SETTINGS)

    def priced(self) -> None:
        choices, best = self.choices, self.best
        catalogue = Catalogue(choices)
        placed = place_greedily(catalogue, self.allowance)
        if not best.consider(Repair(placed)):
            best.consider(
                Repair(
                    {
                        name: CANCELLED
                        for name in choices.displaced
                        if choices.is_free(choices.problem.jobs[name])
                    }
                )
            )
        if best.done and not best.proved:
            return
        held = [
            given(choices.problem.jobs[name], each, choices) for name, each in choices.steering.held.items()
        ]
        if not all(held):
            best.raise_bound(math.inf)
            return
        market = Market(catalogue, sum(dishes[0].points for dishes in held))
        best.raise_bound(market.bound)
        size, rounds = 300, 4
        while not best.done:
            for _ in range(rounds):
                if best.done:
                    break
                before = market.work
                market.improve(30, best.points)
                self.allowance.work -= market.work - before
                best.raise_bound(market.bound)
            if best.done:
                break
            offered = offer(market, size, best.to_beat)
            scope = from_offer(catalogue, offered.columns, best.repair)
            best.raise_bound(
                min(
                    self.solve(scope, size / 1500, MENU_SETTINGS),
                    best.points if offered.beyond > best.to_beat else offered.beyond,
                )
            )
            size, rounds = size * 2, 6
        if self.has_ties():
            self.break_ties(
                from_offer(catalogue, offer(market, 5000, best.points).columns, best.repair), MENU_SETTINGS
            )

    def model(self, scope: Scope) -> "Model":
        from planner.solver.model import Model

        return Model(self.choices, *scope)

    def solve(self, scope: Scope, work: float, settings: Mapping[str, Any]) -> float:
        """Look for a better plan in the scope. Returns a bound on the plans in it."""
        from planner.solver.engine import minimise

        best = self.best
        if not all(menu or name in scope.opened for name, menu in scope.menus.items()):
            return best.points
        model = self.model(scope)
        if best.repair is not None:
            model.require(model.points <= int(best.to_beat))
        run = minimise(model, model.points, self.allowance, work, settings, best.confirm)
        return min(run.bound, best.points)

    def has_ties(self) -> bool:
        """Whether a plan with the same points could be better."""
        best, problem = self.best, self.choices.problem
        if (
            not (self.limits.tie_breaks and best.proved and best.repair and best.judgement)
            or self.limits.first_plan
        ):
            return False
        seats_known = any(resource.seats is not None for resource in problem.resources.values())
        doubted = any(each.rule == "unconfirmed_fit" for each in best.judgement.exceptions)
        placed = any(
            job.state == "new" and (job.mode.rooms or any(problem.resources[n].kind for n in job.mode.uses))
            for job in self.choices.free
        )
        return bool(
            best.judgement.extra_cost
            or best.repair.rent
            or placed
            or (doubted and (seats_known or len(self.choices.free) <= SMALL))
        )

    def break_ties(self, scope: Scope, settings: Mapping[str, Any]) -> None:
        if not self.has_ties():
            return
        from planner.solver.engine import minimise

        best, model = self.best, self.model(scope)
        model.require(model.points <= int(best.points))
        for goal, work in ((model.spending, math.inf), (model.doubts, 0.3)):
            if best.repair is None or isinstance(goal, int):
                continue
            model.suggest(best.repair)
            run = minimise(model, goal, self.allowance, work, settings)
            if not (run.finished and run.repair):
                return
            best.confirm(run.repair, int(best.points), ties=True)
            model.require(goal <= run.value)
