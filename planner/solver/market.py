"""A lower bound from prices on each resource and time, and the menus that those prices suggest.

At any prices, let every activity take its cheapest placement, ignoring clashes. That total, less the price
of all capacity, is no more than any plan's points. Prices are raised by the volume algorithm.
"""

import math
from typing import NamedTuple

import numpy as np

from planner.solver.catalogue import Catalogue, Columns
from planner.solver.grid import Floats, Ints
from planner.solver.groups import cheapest_rooms, groups_of, others_cost
from planner.solver.pool import LEAVE, STAY, Pool
from planner.solver.rows import Prices

NEW_COLUMNS = 6
SLACK = 1e-6
NO_WAY_OUT = 50_000
"""What leaving costs an activity that may not be cancelled. It keeps prices finite, and only lowers the bound."""


class Offer(NamedTuple):
    columns: Columns
    """With `priced` as how far above the bound any plan that uses the column must be."""
    beyond: float
    """A plan that uses anything else has at least this many points."""


class Market:
    def __init__(self, catalogue: Catalogue, held_points: int) -> None:
        self.catalogue, choices, jobs = catalogue, catalogue.choices, catalogue.jobs
        self._held_points = held_points
        self.groups = groups_of(catalogue)
        held, none = choices.steering.held, len(catalogue.rooms) - 1
        rooms = (held.get(job.id, job.base).rooms for job in jobs)
        home = np.array(
            [catalogue.room_number.get(min(each), none) if len(each) == 1 else none for each in rooms]
        )
        staying = np.array([0.0 if job.id in held else choices.stay_cost(job) for job in jobs], float)
        self._busy = np.array(sorted(catalogue.rows.job_number[name] for name in choices.troubled), np.int64)
        self._rule_out_staying(staying)
        cancel = choices.problem.points.cancel
        self.may_cancel = np.array([job.may.cancel and choices.is_free(job) for job in jobs], bool)
        self._leaving = np.array([job.weight * cancel for job in jobs], float)
        self._leaving[self._busy] = [catalogue.cancel_cost(jobs[number]) for number in self._busy]
        self._leaving[~self.may_cancel] = math.inf
        everyone, zero = np.arange(len(jobs)), np.zeros(len(jobs), np.int64)
        leaving = np.minimum(self._leaving, NO_WAY_OUT * np.array([max(1, job.weight) for job in jobs]))
        self._plain = (
            Columns(everyone, zero + STAY, zero, home, staying, staying),
            Columns(everyone, zero + LEAVE, zero, zero + none, leaving, leaving),
        )
        self._listed = Columns.joined([])
        self._prices = Prices(np.zeros(0, np.int64), np.zeros((0, len(choices.grid))))
        self._step, self._blend, self._misses = 0.5, 0.2, 0
        self._shares: dict[int, float] = {}
        self.work = 0.0
        self.bound = -math.inf
        self._best = self._prices
        self._settle()

    def _rule_out_staying(self, staying: Floats) -> None:
        catalogue = self.catalogue
        for number in self._busy.tolist():
            job, choices = catalogue.jobs[number], catalogue.choices
            for use in choices.problem.uses_of(job, job.base) if choices.is_free(job) else ():
                if any(a < use.end and use.start < b for a, b in choices.closed(use.resource, use.units)):
                    staying[number] = math.inf

    def _stay_priced(self, prices: Prices) -> Floats:
        rows = self.catalogue.rows
        running = np.zeros((len(prices.resources), prices.table.shape[1] + 1))
        np.cumsum(prices.table, axis=1, out=running[:, 1:])
        mine = rows.standing.where(np.isin(rows.standing.resource, prices.resources))
        row = prices.resources.searchsorted(mine.resource)
        paid = np.bincount(
            mine.owner, (running[row, mine.last] - running[row, mine.first]) * mine.units, len(rows.jobs) + 1
        )
        return self._plain[0].cost + paid[:-1]

    def _rebuild(self, *more: Columns) -> tuple[Floats, Floats]:
        """Make the pool afresh. Returns its columns' priced costs, and every job's least."""
        listed = Columns.joined([self._listed, *more])
        self._listed = listed.where(np.unique(self._keys(listed), return_index=True)[1])
        least = self._stay_priced(self._prices)
        busy = np.union1d(self._busy, np.flatnonzero(least > self._plain[1].cost))
        pool = self._pool = Pool(self.catalogue, self._listed, self._plain, self.groups, busy, self._prices)
        priced = pool.priced(pool.start_prices)
        least[pool.jobs] = np.minimum.reduceat(priced, pool.firsts)
        return priced, least

    def _keys(self, columns: Columns) -> Ints:
        width, rooms = len(self.catalogue.choices.grid), len(self.catalogue.rooms)
        changed = (columns.shape * width + columns.start) * rooms + columns.room
        return np.where(columns.shape < 0, columns.shape - 2 * columns.job, changed)

    def _settle(self) -> None:
        """Add what the catalogue has that is cheaper than the pool's, which makes the pool's total a bound."""
        least = np.minimum(self._stay_priced(self._prices), self._plain[1].cost)
        if len(self._listed.job):
            pool = self._pool
            priced = pool.priced(self._values)
            least[pool.jobs] = np.minimum.reduceat(priced, pool.firsts)
        found = self.catalogue.below(self._prices, least - SLACK, best_only=True)
        found = found.where(np.lexsort((found.priced, found.job)))
        priced, least = self._rebuild(
            found.where(np.arange(len(found.job)) - found.job.searchsorted(found.job) < NEW_COLUMNS)
        )
        if self._pool.groups:
            priced = self._complete_groups(priced, least)
        pool = self._pool
        self._values = pool.start_prices
        total, chosen = pool.choose(priced)
        self._value = total - float(self._values @ pool.spare)
        keys = self._keys(pool.columns).tolist()
        self._mix = np.array([self._shares.get(key, 0.0) for key in keys])
        self._mix[chosen] += 1 - np.add.reduceat(self._mix, pool.firsts)
        self._direction = pool.overload(self._mix)
        self.work += 0.003 + len(self.catalogue.listed) * len(self.catalogue.choices.grid) / 2e7
        if self._value + self._held_points > self.bound:
            self.bound, self._best = self._value + self._held_points, self._prices

    def _complete_groups(self, priced: Floats, least: Floats) -> Floats:
        """A group may do best with a member in a room that is not that member's cheapest."""
        pool = self._pool
        table, _ = pool.by_room(priced)
        limits = np.zeros((len(least), table.shape[1]))
        for group, members in zip(pool.groups, pool.members, strict=True):
            slack = cheapest_rooms(group, table[members])[0] - least[group.jobs].sum()
            if slack > SLACK:
                limits[group.jobs] = np.minimum(table[members], least[group.jobs, None] + slack) - SLACK
        found = self.catalogue.below(self._prices, limits, best_only=True)
        return self._rebuild(found)[0] if len(found.job) else priced

    def improve(self, steps: int, ceiling: float) -> None:
        """Take that many price steps on the pool, aiming at a plan's points, then settle."""
        pool, values, direction = self._pool, self._values, self._direction
        ceiling -= self._held_points
        for _ in range(steps):
            pull = np.where((values > 0) | (direction > 0), direction, 0)
            norm = float(pull @ pull)
            if norm < SLACK or self._value >= ceiling:
                break
            target = min(ceiling, max(self._value, self.bound - self._held_points) * 1.2 + 100)
            trial = np.maximum(0, values + self._step * (target - self._value) / norm * pull)
            total, chosen = pool.choose(pool.priced(trial))
            value = total - float(trial @ pool.spare)
            picked = np.zeros(len(pool.owner))
            picked[chosen] = 1
            overload = pool.overload(picked)
            change = np.where((values > 0) | (overload > 0), overload, 0) - pull
            blend = min(
                self._blend, max(self._blend / 10, -float(pull @ change) / max(SLACK, float(change @ change)))
            )
            direction = direction + blend * (overload - direction)
            self._mix += blend * (picked - self._mix)
            if value > self._value:
                values, self._value, self._misses = trial, value, 0
                self._step = min(2, self._step * 1.1) if overload @ pull >= 0 else self._step
            elif (misses := self._misses + 1) >= 10:
                self._step, self._misses = max(0.002, self._step * 0.66), 0
            else:
                self._misses = misses
        self.work += steps * (1e-4 + (len(pool.owner) + len(pool.cells)) / 2e7 + len(pool.groups) * 2e-5)
        self._values, self._prices = values, pool.prices(values)
        used = self._mix > 1e-4
        self._shares = dict(
            zip(self._keys(pool.columns.where(used)).tolist(), self._mix[used].tolist(), strict=True)
        )
        self._settle()

    def offer(self, size: int, ceiling: float) -> Offer:
        """The columns nearest to the bound, up to that many, that a plan of at most `ceiling` points could use."""
        if self._prices is not self._best:
            self._prices = self._best
            self._listed, listed = Columns.joined([]), self._listed
            self._rebuild(listed)
            self._values = self._pool.start_prices
            self._settle()
        pool, catalogue = self._pool, self.catalogue
        priced, least = pool.priced(self._values), self._stay_priced(self._prices)
        least[pool.jobs] = np.minimum.reduceat(priced, pool.firsts)
        gap = ceiling - self.bound + 10 * SLACK
        reach = min(gap, 4.0)
        while True:
            columns = self._within(reach, least)
            if len(columns.job) > size or reach >= gap:
                break
            reach = min(gap, reach * (1.3 if len(columns.job) > size / 4 else 2) if reach < 1e7 else math.inf)
        self.work += 0.005 + len(catalogue.listed) * len(catalogue.choices.grid) / 5e6
        if len(columns.job) <= size:
            return Offer(columns, self.bound + reach if reach < math.inf else math.inf)
        shares = np.array([self._shares.get(key, 0.0) for key in self._keys(columns).tolist()])
        order = np.argsort(columns.priced - 100 * shares, kind="stable")
        return Offer(columns.where(order[:size]), self.bound + float(columns.priced[order[size:]].min()))

    def _within(self, reach: float, least: Floats) -> Columns:
        """Columns that add less than `reach` to the bound."""
        catalogue, stay = self.catalogue, self._plain[0]
        base = least
        if self.groups:
            base = np.repeat(least[:, None], len(catalogue.rooms), axis=1)
            limits = least + reach
            slack = self._group_slack(least)
            for group, extra in zip(self.groups, slack, strict=True):
                limits[group.jobs] += extra
            grouped = np.zeros(len(least), bool)
            grouped[np.concatenate([group.jobs for group in self.groups])] = True
            found = catalogue.below(self._prices, np.where(grouped, limits, 0), best_only=True)
            # What was not found costs at least its limit.
            table = np.repeat(limits[:, None], len(catalogue.rooms), axis=1)
            np.minimum.at(table, (found.job, found.room), found.priced)
            np.minimum.at(table, (stay.job, stay.room), self._stay_priced(self._prices))
            table[:, -1] = np.minimum(table[:, -1], self._plain[1].cost)
            for group, extra in zip(self.groups, slack, strict=True):
                base[group.jobs] = least[group.jobs].sum() + extra - others_cost(group, table[group.jobs])
        with np.errstate(invalid="ignore"):
            found = catalogue.below(self._prices, np.nan_to_num(base + reach, nan=0, posinf=math.inf))
        leave = self._plain[1]._replace(cost=self._leaving, priced=self._leaving)
        found = Columns.joined([found, leave.where(self.may_cancel)])
        extra = found.priced - (base[found.job] if base.ndim == 1 else base[found.job, found.room])
        return found._replace(priced=np.maximum(0, extra)).where(extra < reach)

    def _group_slack(self, least: Floats) -> list[float]:
        """How much more each group costs than its members would apart."""
        pool = self._pool
        table, _ = pool.by_room(pool.priced(self._values))
        values = {
            id(g): cheapest_rooms(g, table[m])[0] for g, m in zip(pool.groups, pool.members, strict=True)
        }
        return [values[id(g)] - least[g.jobs].sum() if id(g) in values else 0.0 for g in self.groups]
