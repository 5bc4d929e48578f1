"""The Lagrangian dual, maximised by the volume algorithm. The package's docstring has the notation.

With u the best multipliers so far, x' the primal estimate and T a target for the bound, one step is

    d  = A x' - b                               the direction: an average of past subgradients
    u' = u + f (T - L(u)) / |d|^2 * d           clipped to u' >= 0 and to a trust region around u
    x' = alpha x(u') + (1 - alpha) x'           x(u') solves the subproblem at u'
    u  = u' if L(u') > L(u)

Steps use only the column pool, whose value can exceed the true L(u) and so is no bound. `_evaluate` first
adds the columns that pricing finds cheaper, and only its value becomes `bound`.
"""

import copy
import math

import numpy as np

from planner.remedies import cancel
from planner.solver.grid import Floats, Ints
from planner.solver.lagrangian.column_arrays import Columns
from planner.solver.lagrangian.column_pool import LEAVE, STAY, ColumnPool, dot
from planner.solver.lagrangian.pricing import Pricing
from planner.solver.lagrangian.rows import Multipliers
from planner.solver.lagrangian.same_room import OpeningCosts, RoomGroup, branch_on_rooms

TOLERANCE = 1e-6
BIG_M = 50_000
"""The cost of cancelling what may not be cancelled. It keeps multipliers finite, and only lowers L(u)."""
RAY_SCALE = 1e6
"""How far multipliers are scaled up to test whether L grows without limit along them."""

# The rest affect only how fast the bound rises.
OCCUPIED_SHARE = 0.3
"""The share of an activity's least change that its cells cost at first. At 1, too many columns would tie."""
NEW_COLUMNS = 40
"""The most columns that one activity adds to the pool at an evaluation."""
POOL_PURGE_SIZE, KEPT_REDUCED_COST = 5000, 30
"""A pool of more columns than this drops the unused ones of at least this reduced cost."""
NEIGHBOURED_COLUMNS, NEIGHBOUR_REDUCED_COST = 3, 60
"""This many of an activity's new columns bring the starts in their rooms that cost up to this much more."""
SPARE_GROUP_COLUMNS = 4
"""Columns that a group's member adds to the pool besides the one that the group chooses."""
FIRST_STEP, CHILD_STEP, RESTART_STEP, LEAST_STEP, MOST_STEP = 0.5, 0.1, 0.01, 0.001, 2
"""The step factor f: at the root; at least, in a new child and after a stall; and its range."""
STEP_GROWTH, STEP_DECAY, MISSES_PER_DECAY = 1.1, 0.66, 5
"""f grows after a gain along the direction, and decays after that many steps without a gain."""
FIRST_BLEND, LEAST_BLEND, BLEND_DECAY, BLEND_RANGE = 0.08, 0.02, 0.7, 5
"""The upper limit of alpha, which decays at each stall, and its ratio to the lower limit."""
STALL_GAIN = 0.002
"""Steps that gain less than this share of the bound have stalled."""
TARGET_RATIO, TARGET_RATIO_WITHOUT_PLAN, TARGET_MARGIN = 1.25, 2, 200
"""The target T is this multiple of the dual value, plus the margin, and at most U."""
LEAST_TARGET = 0.7
"""It is at least this share of U."""
LEAST_NORM = 0.01
"""A floor under |d|^2, so that a very short direction gives no huge step."""
LEAST_SHARE = 1e-3
"""A column with a smaller share in the primal estimate is dropped from it."""
LEAST_RADIUS_POINTS = 30
"""The trust region lets the Lagrangian cost of a usual activity's resource change by at least this."""
FIRST_RADIUS_SHARE = 0.2
"""At first it is this share of the gap to U, divided among the affected activities."""
TRUSTED_GAIN = 0.5
"""The trust region doubles when it was binding and this share of the predicted gain came true."""
EVALUATION_WORK, STEP_WORK, GROUP_WORK, ENTRIES_PER_WORK = 0.003, 1e-4, 2e-5, 3e7
"""Counted work, in rough seconds. Limits are in these units, so that a search repeats exactly."""


class LagrangianDual:
    """One node's relaxation. `bound` is the greatest L(u) found, and `multipliers` is that u."""

    def __init__(self, pricing: Pricing, held_points: int, ceiling: float = math.inf) -> None:
        self.pricing, domains = pricing, pricing.domains
        self.groups, self._held_points = pricing.groups, held_points
        self._busy = np.array(sorted(pricing.rows.job_number[name] for name in domains.troubled), np.int64)
        self.staying, self.cancelling = self._staying(), self._cancelling()
        last_resort = BIG_M * np.array([max(1, job.weight) for job in pricing.jobs])
        self.leaving = self.cancelling._replace(
            cost=np.where(np.isinf(self.cancelling.cost), last_resort, self.cancelling.cost)
        )
        self.multipliers = self._initial_multipliers()
        self.bound, self.work = -math.inf, 0.0
        self.shares: dict[int, float] = {}
        """The primal estimate: for each column's key, its share in recent subproblem solutions."""
        self._opened: Floats | None = None
        self._listed = Columns.joined([])
        self._step, self._misses, self._blend = FIRST_STEP, 0, FIRST_BLEND
        baseline = pricing.rows.baseline
        usual_length = float(np.median(baseline.last - baseline.first)) if len(baseline.last) else 1
        self._least_radius = LEAST_RADIUS_POINTS / max(1, usual_length)
        self._rebuild(self.multipliers)
        self._evaluate(self.multipliers)
        each = (ceiling - self.bound) / max(1, len(self._busy)) if ceiling < math.inf else 0
        self._radius = max(self._least_radius, each * FIRST_RADIUS_SHARE / max(1, usual_length))

    def _initial_multipliers(self) -> Multipliers:
        """A row that unchangeable activities fill has b[i] = 0, so a large u[i] cannot lower L(u)."""
        pricing, rows = self.pricing, self.pricing.rows
        fixed = rows.baseline.where(
            (rows.baseline.owner == len(rows.jobs)) & (rows.baseline.first < rows.baseline.last)
        )
        wanted = np.append(
            pricing.stack(self._busy[np.isfinite(pricing.floor[self._busy])]).resources,
            pricing.room_resources,
        )
        resources = np.intersect1d(fixed.resource, wanted)
        taken = (rows.load(fixed, resources) > 0) & (rows.left_by_the_fixed(resources) == 0)
        return Multipliers(resources, taken * float(BIG_M))

    def price_occupied_rooms(self, ceiling: float) -> None:
        """Try the multipliers at which a room's cell costs its part of moving the activity that is there.

        An activity that pays no more for staying than for its least change still stays, and its payment
        cancels out in L(u). So one evaluation tells the affected activities of every room that is taken,
        which subgradient steps would find out one room at a time.
        """
        pricing, rows = self.pricing, self.pricing.rows
        rooms = np.array(sorted(rows.number[room] for room in pricing.rooms if room), np.int64)
        least_change = np.append(np.where(np.isfinite(pricing.floor), pricing.floor, 0), 0)
        least_change[self._busy] = 0
        held = rows.baseline.where(rows.baseline.first < rows.baseline.last)
        each = OCCUPIED_SHARE * least_change[held.owner] / (held.last - held.first)
        prices = rows.load(held._replace(units=np.minimum(each, ceiling - self.bound)), rooms)
        alone = (rows.load(held, rooms) == 1) & (rows.capacities(rooms, generous=True) == 1)
        resources = np.union1d(rooms, self.multipliers.resources)
        table = np.zeros((len(resources), prices.shape[1]))
        table[resources.searchsorted(rooms)] = np.where(alone & (prices > TOLERANCE), prices, 0)
        table[resources.searchsorted(self.multipliers.resources)] += self.multipliers.table
        self._rebuild(trial := Multipliers(resources, table))
        self._evaluate(trial)

    def _staying(self) -> Columns:
        pricing, domains = self.pricing, self.pricing.domains
        held, home = domains.steering.held, pricing.homes
        cost = np.zeros(len(home))
        for number in self._busy.tolist():
            job = pricing.jobs[number]
            cost[number] = 0 if job.id in held else domains.stay_cost(job)
            for use in domains.problem.uses_of(job, job.base) if domains.is_free(job) else ():
                if any(a < use.end and use.start < b for a, b in domains.closed(use.resource, use.units)):
                    cost[number] = math.inf
        zero = np.zeros(len(home), np.int64)
        return Columns(np.arange(len(home)), zero + STAY, zero, home, cost, cost)

    def _cancelling(self) -> Columns:
        pricing, domains = self.pricing, self.pricing.domains
        problem, jobs = domains.problem, pricing.jobs
        cost = np.array(
            [
                job.weight * cancel.price(job, problem)
                if job.may.cancel and domains.is_free(job)
                else math.inf
                for job in jobs
            ],
            float,
        )
        cost[self._busy] = [pricing.cancel_cost(jobs[number]) for number in self._busy]
        for name, credit in pricing.signups.credits.items():
            cost[pricing.rows.job_number[name]] -= credit
        zero = np.zeros(len(jobs), np.int64)
        return Columns(np.arange(len(jobs)), zero + LEAVE, zero, zero + len(pricing.rooms) - 1, cost, cost)

    def keys(self, columns: Columns) -> Ints:
        """A number for each column that stays the same when the pool is rebuilt."""
        width, rooms = len(self.pricing.domains.grid), len(self.pricing.rooms)
        changed = (columns.shape * width + columns.start) * rooms + columns.room
        return np.where(columns.shape < 0, columns.shape - 2 * columns.job, changed)

    def cost_of_staying(self, multipliers: Multipliers) -> Floats:
        """Each activity's Lagrangian cost if it does not change."""
        rows = self.pricing.rows
        running = np.zeros((len(multipliers.resources) + 1, multipliers.table.shape[1] + 1))
        np.cumsum(multipliers.table, axis=1, out=running[1:, 1:])
        row_of = np.zeros(len(rows.names), np.int64)
        row_of[multipliers.resources] = np.arange(1, len(multipliers.resources) + 1)
        owner, resource, first, last, units = rows.baseline
        paid = (running[row_of[resource], last] - running[row_of[resource], first]) * units
        return self.staying.cost + np.bincount(owner, paid, len(rows.jobs) + 1)[:-1]

    def least(self, multipliers: Multipliers) -> tuple[Floats, Floats]:
        """Each activity's least Lagrangian cost over the pool, and that of each column in the pool."""
        pool, least = self.pool, np.minimum(self.cost_of_staying(multipliers), self.leaving.cost)
        lagrangian_cost = pool.lagrangian_cost(pool.vector(multipliers))
        least[pool.jobs] = np.minimum.reduceat(lagrangian_cost, pool.firsts)
        return least, lagrangian_cost

    def _rebuild(self, multipliers: Multipliers, *more: Columns) -> None:
        listed = Columns.joined([self._listed, *more])
        self._listed = listed.where(np.unique(self.keys(listed), return_index=True)[1])
        overcharged = [
            np.flatnonzero(self.cost_of_staying(each) > self.leaving.cost)
            for each in (multipliers, self.multipliers)
        ]
        plain, busy = (self.staying, self.leaving), np.concatenate([self._busy, *overcharged])
        self.pool = ColumnPool(
            self.pricing, self._listed, plain, self.groups, busy, [multipliers, self.multipliers]
        )

    def _evaluate(self, trial: Multipliers) -> float:
        """The exact L(u) at these multipliers, after adding the cheaper columns that the pool lacks. It
        becomes the bound if it is the greatest so far."""
        found = self.pricing.below(trial, self.least(trial)[0] - TOLERANCE, best_only=True)
        self._purge_pool(trial)
        self._rebuild(trial, self._with_neighbours(found.cheapest(NEW_COLUMNS), trial))
        if self.pool.groups:
            self._complete_groups(trial)
        bound = self.pool.solve_subproblem(self.pool.vector(trial)).value + self._held_points
        if bound > self.bound:
            self.bound, self.multipliers = bound, trial
        self.work += EVALUATION_WORK + self.pricing.scan_work
        return bound

    def _purge_pool(self, trial: Multipliers) -> None:
        """Drop the columns of high reduced cost at both the trial and the best multipliers, except those
        in the primal estimate and, with groups, each activity's best in each room."""
        pool = self.pool
        if len(pool.owner) > POOL_PURGE_SIZE:
            keep = np.isin(self.keys(pool.columns), list(self.shares))
            for multipliers in (trial, self.multipliers):
                least, lagrangian_cost = self.least(multipliers)
                keep |= lagrangian_cost < least[pool.columns.job] + KEPT_REDUCED_COST
                if pool.groups:
                    keep[pool.best_in_rooms(lagrangian_cost)] = True
            self._listed = pool.columns.where(keep & (pool.columns.shape >= 0))

    def _complete_groups(self, multipliers: Multipliers) -> None:
        """Add the columns that groups need: a group may do best with a member outside its cheapest room."""
        pool, (least, lagrangian_cost) = self.pool, self.least(multipliers)
        table, room_credits = pool.by_room(lagrangian_cost), pool.room_credits(pool.vector(multipliers))
        limits, unsettled = np.zeros((len(least), table.shape[1])), []
        for group, members in zip(pool.groups, pool.members, strict=True):
            opening = OpeningCosts(group, room_credits[group.row])
            slack = opening.cheapest(table[members]).cost - float(least[group.jobs].sum()) - opening.least()
            if slack > TOLERANCE:
                limits[group.jobs] = np.minimum(table[members], least[group.jobs, None] + slack) - TOLERANCE
                unsettled.append((group, members, opening))
        found = self.pricing.below(multipliers, limits, best_only=True)
        np.minimum.at(table, (pool.jobs.searchsorted(found.job), found.room), found.lagrangian_cost)
        chosen = np.full(len(least), -1)
        for group, members, opening in unsettled:
            chosen[group.jobs] = opening.cheapest(table[members]).rooms
        if len(found.job):
            needed = found.where(
                (found.room == chosen[found.job]) | (self.pricing.linked_index[found.job] >= 0)
            )
            self._rebuild(
                multipliers, self._with_neighbours(needed, multipliers), found.cheapest(SPARE_GROUP_COLUMNS)
            )

    def _with_neighbours(self, found: Columns, multipliers: Multipliers) -> Columns:
        """Add the next best starts in the same rooms, which the next multipliers are likely to favour."""
        if not len(found.job) or not len(multipliers.resources):
            return found
        limits = np.zeros((len(self.pricing.jobs), len(self.pricing.rooms)))
        best = found.cheapest(NEIGHBOURED_COLUMNS)
        limits[best.job, best.room] = best.lagrangian_cost + NEIGHBOUR_REDUCED_COST
        return Columns.joined([found, self.pricing.below(multipliers, limits).cheapest(NEW_COLUMNS // 2)])

    def proves_infeasible(self) -> bool:
        """Whether u is a Farkas certificate that no plan exists.

        Over the activities j that may not be cancelled, the test is

            sum_j min_{p in P[j]} sum_i u[i] a[i,p]  >  sum_i u[i] b[i]

        Pricing always includes points, so u is scaled by RAY_SCALE and a column's greatest points
        subtracted.
        """
        if self.bound < BIG_M / 100 or not len(self.multipliers.resources):
            return False
        pricing, rows = self.pricing, self.pricing.rows
        multipliers = self.multipliers._replace(table=self.multipliers.table * RAY_SCALE)
        least = np.minimum(self.cost_of_staying(multipliers), self.cancelling.cost)
        stuck = np.isinf(self.cancelling.cost)
        found = pricing.below(multipliers, np.where(stuck, least, 0), best_only=True)
        np.minimum.at(least, found.job, found.lagrangian_cost)
        stack = pricing.stack()
        costs = (stack.starts, stack.rooms, self.staying.cost, pricing.floor)
        points = sum(float(each[np.isfinite(each)].max(initial=0)) for each in costs)
        spare = rows.left_by_the_fixed(multipliers.resources)
        return bool(
            np.maximum(0, least[stuck] - points).sum() > (multipliers.table * spare).sum() * (1 + TOLERANCE)
        )

    def branch(self) -> list["LagrangianDual"]:
        """Two children, by the rooms of the first linked group that is fractional; none if no group is."""
        rooms, count = len(self.pricing.rooms), self.pricing.linked_count
        opened = () if self._opened is None else self._opened[: count * rooms].reshape(count, rooms)
        for linked_index, shares in enumerate(opened):
            group = next(each for each in self.groups if each.linked_index == linked_index)
            if parts := branch_on_rooms(group, shares):
                return [
                    self._child([part if each is group else each for each in self.groups]) for part in parts
                ]
        return []

    def _child(self, groups: list[RoomGroup]) -> "LagrangianDual":
        child = copy.copy(self)
        child.groups, child.shares, child._opened = groups, {}, None
        child.bound, child._step, child._blend = -math.inf, max(CHILD_STEP, self._step), FIRST_BLEND
        child._evaluate(self.multipliers)
        return child

    def improve(self, steps: int, ceiling: float) -> float:
        """Take that many volume-algorithm steps on the pool, and evaluate the multipliers that they reach.
        `ceiling` is U. Returns the gain predicted on the pool, which is at least the true gain."""
        pool, before = self.pool, self.bound
        values, value = pool.vector(self.multipliers), self.bound - self._held_points
        lowest, highest = np.maximum(0, values - self._radius), values + self._radius
        if (most := ceiling - self._held_points) < math.inf:
            target = min(most, max(value * TARGET_RATIO + TARGET_MARGIN, most * LEAST_TARGET))
        else:
            target = value * TARGET_RATIO_WITHOUT_PLAN + TARGET_MARGIN
        primal = np.array([self.shares.get(key, 0.0) for key in self.keys(pool.columns).tolist()])
        choice = pool.solve_subproblem(values)
        primal[choice.columns] += 1 - np.add.reduceat(primal, pool.firsts)
        opened = self._opened = choice.opened if self._opened is None else self._opened
        direction = pool.subgradient(primal, opened)
        most_blend = self._blend
        for _ in range(steps):
            projected = direction * np.where(direction > 0, values < highest, values > lowest)
            norm = dot(projected, projected)
            if value >= target:
                break
            trial = np.clip(
                values + self._step * (target - value) / max(norm, LEAST_NORM) * projected, lowest, highest
            )
            total, chosen, trial_opened = pool.solve_subproblem(trial)
            picked = np.zeros(len(primal))
            picked[chosen] = 1
            subgradient = pool.subgradient(picked, trial_opened)
            change = subgradient * np.where(subgradient > 0, True, values > 0) - projected
            blend = min(
                most_blend,
                max(most_blend / BLEND_RANGE, -dot(projected, change) / max(TOLERANCE, dot(change, change))),
            )
            direction += blend * (subgradient - direction)
            primal += blend * (picked - primal)
            opened += blend * (trial_opened - opened)
            self._misses = 0 if total > value else self._misses + 1
            if total > value:
                values, value = trial, total
                self._step = (
                    min(MOST_STEP, self._step * STEP_GROWTH)
                    if dot(subgradient, projected) >= 0
                    else self._step
                )
            elif self._misses % MISSES_PER_DECAY == 0:
                self._step = max(LEAST_STEP, self._step * STEP_DECAY)
        self.work += steps * (
            STEP_WORK + (len(primal) + len(pool.cells)) / ENTRIES_PER_WORK + len(pool.groups) * GROUP_WORK
        )
        used = primal > LEAST_SHARE
        self.shares = dict(
            zip(self.keys(pool.columns.where(used)).tolist(), primal[used].tolist(), strict=True)
        )
        predicted = value + self._held_points - before
        if predicted < STALL_GAIN * before:
            self._blend = max(LEAST_BLEND, self._blend * BLEND_DECAY)
            self._step = max(self._step, RESTART_STEP)
        if predicted > TOLERANCE:
            gained = self._evaluate(pool.multipliers(values)) - before
            if gained > predicted * TRUSTED_GAIN and (values >= highest).any():
                self._radius *= 2
            elif gained <= 0:
                self._radius = max(self._least_radius, self._radius * 0.5)
        return predicted
