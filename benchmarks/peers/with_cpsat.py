"""Plain CP-SAT over the whole timetable."""

import json
import math
import os
from collections.abc import Callable, Sequence
from typing import Any

from ortools.sat.python import cp_model

from benchmarks.clock import Clock
from benchmarks.peers.instance import Instance, Span
from benchmarks.peers.whole import Use, WholeModel, plan_of

CORES = 2


def settings(case: Instance | None) -> dict[str, Any]:
    """The best of those tried, for every peer built on CP-SAT. PEER_SETTINGS (JSON) tries others."""
    if case is None:
        tuned = {}
    elif any(task.rooms for task in case.tasks.values()):
        # On a timetable, presolve and probing take seconds, and again in each neighbourhood.
        tuned = {"cp_model_presolve": False, "cp_model_probing_level": 0, "symmetry_level": 0}
    else:
        tuned = {"cp_model_probing_level": 0, "linearization_level": 0}
    return {"num_workers": CORES} | (json.loads(os.environ.get("PEER_SETTINGS", "null")) or tuned)


class Reporter(cp_model.CpSolverSolutionCallback):
    def __init__(self, clock: Clock, plan: Callable[[Callable[[Any], int]], Any]) -> None:
        super().__init__()
        self._clock, self._plan = clock, plan

    def on_solution_callback(self) -> None:
        if self._clock.found(round(self.objective_value), lambda: self._plan(self.value)):
            self.stop_search()


def search(model: cp_model.CpModel, reporter: Reporter, clock: Clock, chosen: dict[str, Any]) -> None:
    solver = cp_model.CpSolver()
    for key, value in chosen.items():
        if isinstance(value, list):
            getattr(solver.parameters, key).extend(value)
        else:
            setattr(solver.parameters, key, value)
    solver.parameters.max_time_in_seconds = clock.left
    status = solver.status_name(solver.solve(model, reporter))
    clock.finish(status, math.ceil(solver.best_objective_bound - 1e-6))


class Native:
    def __init__(self, model: cp_model.CpModel) -> None:
        self.model = model

    def flag(self, hint: bool) -> Any:
        flag = self.model.new_bool_var("")
        self.model.add_hint(flag, hint)
        return flag

    def number(self, runs: Sequence[Span], hint: int) -> Any:
        number = self.model.new_int_var_from_domain(cp_model.Domain.from_intervals(runs), "")
        self.model.add_hint(number, hint)
        return number

    def total(self, terms: Sequence[Any]) -> Any:
        return cp_model.LinearExpr.sum(terms)

    def require(self, condition: Any, *when: Any) -> None:
        self.model.add(condition).only_enforce_if(when)

    def share(self, uses: Sequence[Use], units: int) -> None:
        new = self.model.new_optional_fixed_size_interval_var
        intervals = [new(use.start, use.length, use.present, "") for use in uses]
        if units == 1:
            self.model.add_no_overlap(intervals)
        else:
            self.model.add_cumulative(intervals, [use.amount for use in uses], units)


def solve(case: Instance, clock: Clock) -> None:
    clock.start()
    model = cp_model.CpModel()
    whole = WholeModel(Native(model), case)
    model.minimize(whole.objective)
    search(model, Reporter(clock, lambda value: plan_of(whole.choices, value)), clock, settings(case))
