"""CPMpy, with its default solver, CP-SAT."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import cpmpy
from cpmpy.expressions.globalconstraints import CumulativeOptional, NoOverlapOptional
from cpmpy.solvers.ortools import CPM_ortools

from benchmarks.clock import Clock
from benchmarks.peers.instance import Instance, Span
from benchmarks.peers.whole import Use, WholeModel, plan_of
from benchmarks.peers.with_cpsat import Reporter, search, settings


class Cpmpy:
    def __init__(self) -> None:
        self.constraints: list[Any] = []
        self.variables: list[Any] = []
        self.hints: list[int] = []

    def _hinted(self, variable: Any, hint: int) -> Any:
        self.variables.append(variable)
        self.hints.append(hint)
        return variable

    def flag(self, hint: bool) -> Any:
        return self._hinted(cpmpy.boolvar(), hint)

    def number(self, runs: Sequence[Span], hint: int) -> Any:
        number = cpmpy.intvar(runs[0][0], runs[-1][1])
        # CPMpy's variables have no holes. Its direct constraints reach CP-SAT's domains.
        if any(low + 1 < high for (_, low), (high, _) in pairwise(runs)):
            from ortools.sat.python.cp_model import Domain

            arguments = number, Domain.from_intervals(runs)
            self.require(cpmpy.DirectConstraint("add_linear_expression_in_domain", arguments, novar=[1]))
        return self._hinted(number, hint)

    def total(self, terms: Sequence[Any]) -> Any:
        return cpmpy.sum(terms)

    def require(self, condition: Any, *when: Any) -> None:
        self.constraints.append(cpmpy.all(when).implies(condition) if when else condition)

    def share(self, uses: Sequence[Use], units: int) -> None:
        starts, lengths, present, amounts = map(list, zip(*uses, strict=True))
        if units == 1:
            self.require(NoOverlapOptional(starts, lengths, is_present=present))
        else:
            self.require(CumulativeOptional(starts, lengths, None, amounts, units, present))


def solve(case: Instance, clock: Clock) -> None:
    clock.start()
    say = Cpmpy()
    whole = WholeModel(say, case)
    solver = CPM_ortools(cpmpy.Model(say.constraints, minimize=whole.objective))
    solver.solution_hint(say.variables, say.hints)
    reporter = Reporter(clock, lambda value: plan_of(whole.choices, lambda v: value(solver.solver_var(v))))
    search(solver.native_model, reporter, clock, settings(case))
