"""The CP-SAT model of a problem in which some activities vary and the rest stay as published."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from ortools.sat.python import cp_model

from planner.errors import BadInput
from planner.model.job import Job
from planner.model.money import ZERO
from planner.model.placement import Placement, Repair
from planner.model.time import DAY, at
from planner.model.windows import Span
from planner.rules import hopping, overtaking, signups
from planner.rules.base import GroupRule
from planner.rules.encoding import Expr, JobVars, Lit, PartVars, no
from planner.rules.limits import ENCODERS
from planner.rules.problem import Promise, settled_until
from planner.solver.cpsat.capacity import limit_units
from planner.solver.cpsat.column_form import ColumnVars
from planner.solver.cpsat.columns import Column
from planner.solver.cpsat.fees import fees
from planner.solver.cpsat.interval_form import IntervalVars
from planner.solver.cpsat.penalties import PenaltyVars
from planner.solver.cpsat.variables import Logic, PartExprs, Piece, UnitClaim, total
from planner.solver.domains import Domains
from planner.solver.shapes import least_change
from planner.solver.terms import Allowance, Limits
from planner.solver.unary_costs import is_shared

if TYPE_CHECKING:
    from planner.solver.projects.task_form import TaskVars

MOST_GRAINS = 2**61
MOST_MONEY_POINTS = 2**40
Reader = cp_model.CpSolverSolutionCallback | cp_model.CpSolver


class Model(Logic):
    def __init__(
        self,
        domains: Domains,
        listed: Mapping[str, Sequence[Column]],
        opened: Mapping[str, Span],
        allowance: Allowance | None = None,
    ) -> None:
        """An activity in `opened` has every remedy and any start in its span. One in `listed` takes one of
        its columns."""
        problem = self.problem = domains.problem
        held = [problem.jobs[name].extent(each) for name, each in domains.steering.held.items() if each.parts]
        horizon = min([problem.horizon, *held])[0], max(end for _, end in [problem.horizon, *held])
        super().__init__(horizon, allowance or Allowance(Limits(seconds=math.inf)))
        self._domains = domains
        self._varying: dict[str, ColumnVars | IntervalVars | TaskVars] = {}
        for name in sorted({*listed, *opened}):
            self.allowance.check_clock()
            job = problem.jobs[name]
            self._varying[name] = (
                self._opened(job, opened[name])
                if name in opened
                else ColumnVars(job, listed[name], self, problem)
            )
        self.horizon = (
            self.horizon[0],
            max([self.horizon[1], *(each.reach[1] for each in self._varying.values())]),
        )
        self._staying: dict[str, ColumnVars] = {}
        rentable = [
            name
            for name, each in problem.resources.items()
            if each.rent or name in (domains.steering.rent or ())
        ]
        self._rented = {
            name: self.number(domains.rentable(name)[0], domains.rentable(name)[-1]) for name in rentable
        }
        self._terms: list[Expr] = [each.points(self) for each in self._varying.values()]
        self.require(domains.can_hold)
        self._charge_staying()
        self._encode_limits()
        self._encode_promises()
        self._terms.append(total([*signups.encode(self), *overtaking.encode(self), *hopping.encode(self)]))
        if domains.most_spend is not None and self._priced:
            self.require(self.spending <= int(domains.most_spend / self._money_grain))
        if problem.purse.per_point and self._priced:
            self._charge_spending(problem.purse.per_point / Fraction(self._money_grain))
        self.points: Expr = total((1, term) for term in self._terms)

    def _opened(self, job: Job, within: Span) -> "IntervalVars | TaskVars":
        return IntervalVars(job, self._domains, self, within)

    def _encode_limits(self) -> None:
        self._limit_units()
        for encode in ENCODERS:
            self.allowance.check_clock()
            encode(self)

    def _encode_group(self, promise: Promise, rule: GroupRule, penalty: PenaltyVars) -> None:
        rule.encode([self.vars(self.problem.jobs[name]) for name in promise.jobs], self, penalty)

    @property
    def varying(self) -> Sequence[JobVars]:
        return list(self._varying.values())

    def varies(self, job: Job) -> bool:
        return job.id in self._varying

    def vars(self, job: Job) -> "ColumnVars | IntervalVars | TaskVars":
        if job.id not in self._varying and job.id not in self._staying:
            self._staying[job.id] = ColumnVars(job, [Column(job.base, 0)], self, self.problem)
        return self._varying.get(job.id) or self._staying[job.id]

    def rented(self, resource: str) -> Expr:
        return self._rented.get(resource, 0)

    @cached_property
    def _users(self) -> dict[str, list[Job]]:
        users: dict[str, list[Job]] = {}
        for job in self.problem.jobs.values():
            for name in self._varying[job.id].uses if self.varies(job) else job.base.uses:
                users.setdefault(name, []).append(job)
        return users

    def users(self, resource: str) -> Sequence[JobVars]:
        return [self.vars(job) for job in self._users.get(resource, ())]

    def at_once(self, parts: Iterable[PartVars], most: Expr, beside: Iterable[Span] = ()) -> None:
        pieces = [piece for part in parts if isinstance(part, PartExprs) for piece in part.pieces]
        pieces += [Piece(start, end - start, end, True) for start, end in beside]
        intervals = [self.interval(piece, piece.present) for piece in pieces if piece.present is not False]
        self.cp.add_cumulative(intervals, [1] * len(intervals), most)

    def days(self, vars: JobVars, part: PartVars | None = None) -> Mapping[date, Lit]:
        start, present = (part.start, part.present) if part else (vars.start, vars.present)
        first, last = map(self.problem.say.date, (start, start) if isinstance(start, int) else vars.reach)
        days = [first + timedelta(days=offset) for offset in range((last - first).days + 1)]
        begun = [
            True,
            *(self.at_most(at(day, 0, self.problem.say.timezone), start) for day in days[1:]),
            False,
        ]
        return {
            day: self.all_of([present, begun[index], no(begun[index + 1])]) for index, day in enumerate(days)
        }

    def _charge_staying(self) -> None:
        for name in sorted(self._domains.troubled - self._varying.keys()):
            cost = self._domains.stay_cost(self.problem.jobs[name])
            self.require(cost < math.inf)
            self._terms.append(int(cost) if cost < math.inf else 0)

    def _charge_spending(self, grains_per_point: Fraction) -> None:
        most = min(MOST_MONEY_POINTS, MOST_GRAINS // grains_per_point.numerator)
        self._terms.append(points := self.number(0, most))
        self.require(points * grains_per_point.numerator >= self.spending * grains_per_point.denominator)

    def _limit_units(self) -> None:
        problem = self.problem
        claims: dict[str, list[UnitClaim]] = {}
        for finding in self._domains.untouched.violations:
            if finding.rule in ("units", "availability", "changeover"):
                claims[finding.subjects[0]] = []
        for each in self._varying.values():
            self.allowance.check_clock()
            for resource, claim in each.claims() if isinstance(each, ColumnVars | IntervalVars) else ():
                claims.setdefault(resource, []).append(claim)
        for resource, wanted in claims.items():
            self.allowance.check_clock()
            for job, use, fixed in problem.base_uses.get(resource, ()):
                if fixed or not self.varies(job):
                    piece = Piece(use.start, use.end - use.start, use.end, True)
                    wanted.append(
                        UnitClaim(
                            piece, use.units, job.id, True, use.end if fixed else settled_until(job, use)
                        )
                    )
            most = self._domains.rented_units(resource)
            for pad in problem.pads(resource) if wanted and not self._has_it_alone(resource, wanted) else ():
                limit_units(
                    wanted,
                    problem.supply(resource, pad),
                    pad,
                    self.rented(resource) if most else 0,
                    most,
                    self,
                )

    def _has_it_alone(self, resource: str, claims: Sequence[UnitClaim]) -> bool:
        """Whether the resource is always there, and only one activity's columns take it, one unit each."""
        if not self.problem.always_has(resource, 1):
            return False
        variables = self._varying.get(claims[0].job)
        once = len({id(claim.piece.present) for claim in claims}) == len(claims)
        return (
            isinstance(variables, ColumnVars)
            and not variables.job.done
            and once
            and all(c.job == claims[0].job and c.units == 1 for c in claims)
        )

    def _encode_promises(self) -> None:
        problem, untouched = self.problem, self._domains.untouched
        broken = {
            each.subjects[0] for each in (*untouched.violations, *untouched.exceptions, *untouched.missed)
        }
        longest = self.horizon[1] - self.horizon[0]
        for promise in problem.promises:
            jobs = [problem.jobs[name] for name in promise.jobs]
            if promise.id not in broken and not any(map(self.varies, jobs)):
                continue
            self.allowance.check_clock()
            far = [abs(minute - self.horizon[0]) for minute in promise.rule.moments() if minute]
            gaps = sum(abs(length) for length in promise.rule.lengths() if length)
            most = max([longest + 7 * DAY, *far]) + sum(longest + job.length for job in jobs) + gaps
            penalty = PenaltyVars(promise, self, most)
            if isinstance(promise.rule, GroupRule):
                self._encode_group(promise, promise.rule, penalty)
            else:
                self._encode_unary_costs(
                    promise,
                    [job for job in jobs if self.varies(job) or job.id in self._domains.troubled],
                    penalty,
                )
            self._terms.append(penalty.points)

    def _encode_unary_costs(self, promise: Promise, jobs: Sequence[Job], penalty: PenaltyVars) -> None:
        """A column's points already include its unary costs, except a charge that several activities
        share."""
        for job in jobs:
            each = self.vars(job)
            if isinstance(each, ColumnVars) and not is_shared(promise):
                continue
            for unary in (unary for unary in self._domains.unary_costs.on(job) if unary.promise is promise):
                if not isinstance(each, ColumnVars):
                    penalty.breach(each.amounts(unary.demand))
                else:
                    breaks = each.when(lambda placement, unary=unary, job=job: unary.amount(job, placement))  # type: ignore[misc]
                    penalty.breach([(1, [breaks])])
                    self._terms.append(-promise.rule.price * unary.counted * breaks)

    @cached_property
    def _priced(self) -> list[tuple[Decimal, Expr]]:
        problem = self.problem
        priced = [
            (rent.price, count)
            for name, count in self._rented.items()
            if (rent := problem.resources[name].rent)
        ]
        per_use = any(resource.cost for resource in problem.resources.values())
        for each in self._varying.values():
            job, modes = each.job, each.job.modes
            if any(mode.cost for mode in modes.values()):
                priced += [
                    (modes[name].cost, on) for name, on in each.modes.items() if not job.has_gone(name)
                ]
            if per_use:
                priced += [
                    (problem.price(room), there)
                    for room, there in each.room_choices().items()
                    if not job.has_had(room)
                ]
                priced += [
                    (problem.price(name) * max(0, count - job.has_had(name)), taken)
                    for (name, count), taken in each.use_choices().items()
                ]
        if any(each.cost_per_hour or each.call_out for each in problem.resources.values()):
            priced += fees(list(self._varying.values()), self)
        return [(price, count) for price, count in priced if price > ZERO]

    @cached_property
    def _money_grain(self) -> Decimal:
        return Decimal(math.gcd(*(int(price.scaleb(4)) for price, _ in self._priced)) or 1).scaleb(-4)

    @cached_property
    def spending(self) -> Expr:
        resources = self.problem.resources.values()
        most_rented = max((each.rent.units for each in resources if each.rent), default=1)
        hourly = any(each.cost_per_hour for each in resources)
        most = max(most_rented, hourly * (self.horizon[1] - self.horizon[0]) // 60)
        if sum(price for price, _ in self._priced) * most > MOST_GRAINS * self._money_grain:
            raise BadInput("the prices are too large to add up exactly. Round them, or offer fewer units")
        return total((int(price / self._money_grain), count) for price, count in self._priced)

    @cached_property
    def doubts(self) -> Expr:
        """What points do not show: cancellations and unconfirmed fits first; then rentals and changes that
        cost nothing, and new activities not given what they ask for."""
        terms = [(1, count) for count in self._rented.values()]
        for each in self._varying.values():
            job = each.job
            for room, there in each.room_choices().items():
                asked_otherwise = job.state == "new" and bool(job.mode.rooms) and room not in job.mode.rooms
                terms.append((100 * bool(self.problem.doubt(job, room)) + asked_otherwise, there))
            if job.weight * self.problem.points.cancel <= self.problem.points.any_change:
                terms.append((1000, no(each.present)))
            if job.base.parts and not least_change(job, self._domains):
                terms.append((1, no(each.unchanged)))
            if job.state == "new":
                own = {name for mode in job.modes.values() for name in mode.uses}
                terms += [(name not in own, taken) for (name, _), taken in each.use_choices().items()]
        return total(terms)

    @cached_property
    def shift(self) -> Expr:
        """The minutes moved in all. Points stop counting at 720 a part, so a day ties with a month."""
        timed = (each for each in self._varying.values() if isinstance(each, ColumnVars | IntervalVars))
        return total((1, each.shift) for each in timed)

    def wishes(self, repair: Repair) -> list[tuple[Expr, int]]:
        """The values that make it this plan."""
        wishes = [(count, repair.rent.get(name, 0)) for name, count in self._rented.items()]
        for name, each in self._varying.items():
            wishes += each.wishes(repair.changes.get(name, each.job.base))
        return wishes

    def suggest(self, repair: Repair) -> None:
        wished: dict[int, tuple[cp_model.IntVar, int]] = {}
        for variable, value in self.wishes(repair):
            if isinstance(variable, cp_model.IntVar):
                wished[variable.index] = (variable, int(value))
        self.cp.clear_hints()  # type: ignore[no-untyped-call]
        for variable, value in wished.values():
            self.cp.add_hint(variable, value)

    def repair(self, reader: Reader) -> Repair:
        changes: dict[str, Placement] = {}
        for name, each in self._varying.items():
            if (placement := each.placement(reader)) != each.job.base or each.job.state == "new":
                changes[name] = placement
        rent = {name: reader.value(count) for name, count in self._rented.items()}
        return Repair(changes, {name: count for name, count in rent.items() if count})
