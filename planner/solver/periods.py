"""A timetable of periods, as a school has: choose each activity's period, and only count the rooms.

Telling alike rooms apart multiplies the choices and adds nothing. Each period is priced at its cheapest
room, so the optimum is a bound. Rooms are handed out afterwards, which reaches it when they are alike.
Nor are the lectures of one course told apart, if any of them could stand in for another.
"""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from ortools.sat.python import cp_model

from planner.model.placement import CANCELLED, Part, Placement, Repair
from planner.solver.cpsat.engine import run_solver
from planner.solver.grid import Floats
from planner.solver.lagrangian.column_arrays import ShapeCosts
from planner.solver.lagrangian.pricing import Pricing
from planner.solver.run import COLUMNS, SearchRun

WORK = 1.5


class _Periods:
    def __init__(self, pricing: Pricing, shapes: list[ShapeCosts]) -> None:
        self._pricing, rows = pricing, pricing.rows
        self._left = rows.left_by_the_fixed(np.arange(len(rows.names)))
        self._rooms = pricing.room_resources[:-1, 0]
        baseline = rows.baseline
        self._homeless = set(
            baseline.owner[self._left[baseline.resource, baseline.first] < baseline.units].tolist()
        )
        self.cp = cp_model.CpModel()
        self._courses = [(course, *self._choose(course)) for course in self._interchangeable(shapes)]
        users: dict[int, list[tuple[int, dict[int, cp_model.IntVar]]]] = defaultdict(list)
        for [first, *_], own, _ in self._courses:
            for resource, units in [*first.demands, *[(-1, 1)] * bool(first.rooms[-1] == math.inf)]:
                users[resource].append((units, own))
        for resource, sharing in users.items():
            self._share(
                self._left[resource] if resource >= 0 else self._left[self._rooms].sum(axis=0), sharing
            )
        chosen = [each for _, own, _ in self._courses for each in own.values()]
        prices = [each for _, _, own in self._courses for each in own]
        self.cp.minimize(cp_model.LinearExpr.weighted_sum(chosen, prices))

    def _interchangeable(self, shapes: list[ShapeCosts]) -> Iterable[list[ShapeCosts]]:
        """Courses: activities that take the same things, pay the same for any move, and never meet."""
        courses: dict[object, list[ShapeCosts]] = defaultdict(list)
        most = self._left.max(axis=1).tolist()
        for shape in shapes:
            apart = any(most[resource] < 2 * units for resource, units in shape.demands)
            alike = (*shape.demands, shape.rooms[-1], self._costs(shape, may_stay=False).tobytes())
            courses[alike if apart else shape.job].append(shape)
        return courses.values()

    def _choose(self, course: list[ShapeCosts]) -> tuple[dict[int, cp_model.IntVar], list[int]]:
        """For each period, whether one of them is held then, and last how many are cancelled; with prices."""
        costs = np.min([self._costs(shape) for shape in course], axis=0)
        periods, last = np.flatnonzero(costs < math.inf).tolist(), len(costs) - 1
        own = {at: self.cp.new_int_var(0, len(course) if at == last else 1, "") for at in periods}
        self.cp.add(cp_model.LinearExpr.sum(list(own.values())) == len(course))
        return own, np.floor(costs[periods]).astype(int).tolist()

    def _by_room(self, shape: ShapeCosts, may_stay: bool = True) -> Floats:
        table: Floats = (
            shape.starts[:, None] + shape.rooms + self._pricing.place_costs(shape.length, shape.moves)
        )
        job = self._pricing.jobs[shape.job]
        if min(shape.same_as_staying) >= 0:
            stays = may_stay and shape.job not in self._homeless
            table[shape.same_as_staying] = self._pricing.domains.stay_cost(job) if stays else math.inf
        return table

    def _costs(self, shape: ShapeCosts, may_stay: bool = True) -> Floats:
        """Of each period, and last of being cancelled."""
        cancelling = self._pricing.cancel_cost(self._pricing.jobs[shape.job])
        return np.append(self._by_room(shape, may_stay).min(axis=1), cancelling)

    def _share(self, left: Floats, sharing: list[tuple[int, dict[int, cp_model.IntVar]]]) -> None:
        units, wanted = [each for each, _ in sharing], sum(each for each, _ in sharing)
        for period in np.flatnonzero(left < wanted).tolist():
            if left[period] == 1 and max(units) == 1:
                self.cp.add_at_most_one(own[period] for _, own in sharing if period in own)
            else:
                self.cp.add(sum(n * own[period] for n, own in sharing if period in own) <= int(left[period]))

    def _share_out(
        self, course: list[ShapeCosts], own: dict[int, cp_model.IntVar], solver: cp_model.CpSolver
    ) -> list[tuple[ShapeCosts, int]]:
        """Each keeps its period if that is chosen. The rest take the others in order."""
        periods = [at for at, count in own.items() for _ in range(solver.value(count))]
        homes = {shape.same_as_staying[0]: shape for shape in course}
        kept = {homes[at].job: (homes[at], at) for at in periods if at in homes}
        moving = sorted((x for x in course if x.job not in kept), key=lambda shape: shape.same_as_staying)
        return [*kept.values(), *zip(moving, (at for at in periods if at not in homes), strict=True)]

    def repair(self, solver: cp_model.CpSolver) -> Repair:
        """Those that keep their periods have the first choice of rooms."""
        pricing, grid, changes = self._pricing, self._pricing.domains.grid, {}
        spare = np.vstack([self._left[self._rooms], np.full(len(grid), math.inf)])
        placed = [each for course, own, _ in self._courses for each in self._share_out(course, own, solver)]

        def moves(pair: tuple[ShapeCosts, int]) -> bool:
            return pair[0].job in self._homeless or pair[1] != pair[0].same_as_staying[0]

        for shape, period in sorted(placed, key=moves):
            job = pricing.jobs[shape.job]
            if period == len(grid):
                changes[job.id] = CANCELLED
                continue
            costs = np.where(spare[:, period] > 0, self._by_room(shape)[period], math.inf)
            room = int(costs.argmin()) if moves((shape, period)) else shape.same_as_staying[1]
            spare[room, period] -= 1
            if (period, room) != shape.same_as_staying:
                part, mode = Part(int(grid.starts[period]), pricing.rooms[room], job.audience), shape.shape
                changes[job.id] = Placement((part,), mode.duration, dict(mode.uses), mode.alternative)
        return Repair(changes)


def choose_periods(run: SearchRun, pricing: Pricing, held_points: int) -> None:
    """Does nothing unless each activity is published, and can be held in one way only."""
    shapes = []
    for job in run.domains.free:
        run.allowance.check_clock()
        own = pricing.shapes(pricing.rows.job_number[job.id])
        if len(own) != 1 or not own[0].length or min(own[0].same_as_staying) < 0:
            return
        shapes += own
    model = _Periods(pricing, shapes)
    solver, status = run_solver(model.cp, run.allowance, WORK, COLUMNS)
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        run.best.consider(model.repair(solver))
        run.best.raise_bound(held_points + solver.best_objective_bound)
    elif status == cp_model.INFEASIBLE:
        run.best.raise_bound(math.inf)
