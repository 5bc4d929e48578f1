"""A situation resolved into plain numbers: what the checker judges and the solver searches."""

from __future__ import annotations

import heapq
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from planner.model.attendance import Attendance
from planner.model.job import Job, Mode
from planner.model.money import ZERO
from planner.model.placement import Placement
from planner.model.supply import UNLIMITED, Load, Stretch, SupplyShift, stretches
from planner.model.task import Project, Tie
from planner.model.time import DAY
from planner.model.timetable import ROOM, Points, Resource, Travel
from planner.model.windows import ALWAYS, EVERY_DAY, Period, Span, expand, merged
from planner.model.wording import Say

if TYPE_CHECKING:
    from planner.rules.base import Breach, Rule
    from planner.rules.limits.crews import Level


Key = tuple[str, ...]
"""Which of a commitment's possible breaches is meant, such as a pair of activities or a day."""


class Promise(NamedTuple):
    id: str
    rule: Rule
    jobs: tuple[str, ...]
    waived: Mapping[Key, int] = {}
    """The amount of each breach that its owner has signed. Only what goes beyond that counts."""


class Use(NamedTuple):
    """An activity holding units of a resource, because it uses `via`."""

    resource: str
    start: int
    end: int
    units: int
    via: str
    part_start: int


class Purse(NamedTuple):
    currency: str | None
    spent: Decimal
    """`committed`, and every plan applied so far."""
    headroom: Decimal
    """What is left under the limit; negative once it has been passed."""
    signable: Decimal | None
    """The largest total overrun that an approver may sign."""
    per_point: Fraction | None = None
    """How much spending counts as one point."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Vary one with `dataclasses.replace`, which starts every cache afresh."""

    jobs: Mapping[str, Job]
    """In order of id, so that the order of keys in a file changes nothing."""
    resources: Mapping[str, Resource]
    """With seats, stock and what is left to rent as they now are."""
    published_seats: Mapping[str, int | None]
    shifts: Mapping[str, Sequence[SupplyShift]]
    promises: Sequence[Promise]
    points: Points
    travel: Travel
    purse: Purse
    step: int
    hours: Sequence[Span]
    overtime: int
    horizon: Span
    """Holds everything that is published or could be planned."""
    now: int | None
    earliest: int
    """Nothing changed starts before this."""
    tolerant: bool
    undoing: bool
    say: Say
    overdrawn: Mapping[str, int] = field(default_factory=dict)
    """By how much the published plan consumes more of a resource than its stock."""
    undone: Problem | None = None
    """For an undo, how things stood before the plan that it withdraws. Its flaws may come back."""
    reopened: Mapping[str, int] = field(default_factory=dict)
    """See `Stage.reopened`."""
    warning: int = 0
    """The least time from now to an earlier start."""
    day_warning: int = 0
    """The same for a start on an earlier day."""
    attendance: Attendance = field(default_factory=lambda: Attendance({}, {}))
    project: Project | None = None
    """Set if it is planned as a project."""

    @property
    def as_project(self) -> Project:
        assert self.project is not None
        return self.project

    @cached_property
    def finish_before(self) -> int:
        """When a project was due to finish before this incident."""
        ends = (stood[1] for job in self.jobs.values() if (stood := job.as_task.stood))
        return max(ends, default=self.as_project.start)

    @property
    def finish_due(self) -> int:
        """A later finish costs points."""
        return min(self.finish_before, self.as_project.aim)

    @cached_property
    def ties(self) -> list[tuple[Job, Job, Tie]]:
        """A project's links that can still be kept or broken. What is left of a task waits for a finish."""
        return [
            (earlier, job, tie if self.tolerant and earlier.id not in job.clashes else Tie(*tie[:2]))
            for job in self.jobs.values()
            for tie in (() if job.state in ("fixed", "parked") else job.as_task.ties)
            if tie.earlier in job.activity.after and not (job.done and tie.link.kind == "SS")
            # What follows a task that its owner has withdrawn goes ahead without it.
            if (earlier := self.jobs[tie.earlier]).state not in ("parked", "cancelled")
            if earlier.asked is None or earlier.asked.parts
        ]

    @cached_property
    def ties_to(self) -> dict[str, list[Tie]]:
        ties: dict[str, list[Tie]] = {}
        for _, later, tie in self.ties:
            ties.setdefault(later.id, []).append(tie)
        return ties

    @cached_property
    def in_link_order(self) -> list[Job]:
        """By start, as far as each can come after those that it follows."""
        return list(self.in_order(lambda job: min(job.base.starts, default=ALWAYS[1])))

    def in_order(self, priority: Callable[[Job], Any]) -> Iterator[Job]:
        """Each time the least priority, of the activities whose predecessors have had their turn."""
        sorter = TopologicalSorter({job.id: job.activity.after for job in self.jobs.values()})
        sorter.prepare()
        ready: list[tuple[Any, str]] = []
        while sorter.is_active():
            for name in sorter.get_ready():
                heapq.heappush(ready, (priority(self.jobs[name]), name))
            yield self.jobs[name := heapq.heappop(ready)[1]]
            sorter.done(name)

    @cached_property
    def known_levels(self) -> dict[str, list[Level]]:
        """The memory of `crews.levels`."""
        return {}

    def soonest(self, in_place: bool) -> int:
        """The first start of anything changed. Running late needs no notice."""
        return min(self.earliest, self.now or 0) if in_place else self.earliest

    def stock(self, resource: str) -> int:
        """The most that the activities yet to begin may consume, without buying any."""
        return (self.resources[resource].stock or 0) + self.tolerant * self.overdrawn.get(resource, 0)

    @cached_property
    def asked(self) -> Mapping[str, Placement]:
        """The organiser's own moves."""
        return {job.id: job.asked for job in self.jobs.values() if job.asked is not None}

    @cached_property
    def unsettled(self) -> list[Job]:
        """Those that this incident makes longer, or that an edit has made clash."""
        return [job for job in self.jobs.values() if job.base.duration > job.held or job.clashes]

    @cached_property
    def users(self) -> dict[str, list[Job]]:
        """Who has each resource among its `uses` before any repair."""
        users: dict[str, list[Job]] = {}
        for job in self.jobs.values():
            for name in () if job.carried else job.base.uses:
                users.setdefault(name, []).append(job)
        return users

    @cached_property
    def standing_breaches(self) -> dict[int, list[Breach]]:
        """The checker's memory of each promise, by position, with none of its activities changed."""
        return {}

    @cached_property
    def _windows(self) -> dict[tuple[Period, ...], list[Span]]:
        return {}

    def windows(self, windows: tuple[Period, ...]) -> list[Span]:
        """Windows as merged spans. Those that repeat are laid out over the horizon, and far enough past it
        to hold the nearest of each."""
        if windows not in self._windows:
            margin = 6 * DAY * any(each.weekdays not in ((), EVERY_DAY) for each in windows)
            within = self.horizon[0] - margin, self.horizon[1] + margin
            daily = expand([each for each in windows if each.weekdays], within, self.say.timezone)
            once = [(each.start, each.end) for each in windows if not each.weekdays]
            self._windows[windows] = merged([*daily, *once])
        return self._windows[windows]

    def opened(self, resource: str) -> list[Span]:
        available = self.resources[resource].available
        return [ALWAYS] if available is None else self.windows(available)

    def units(self, resource: str) -> int:
        units = self.resources[resource].units
        return UNLIMITED if units == "unlimited" else 1 if units is None else units

    @cached_property
    def of_kind(self) -> dict[str | None, list[str]]:
        kinds: dict[str | None, list[str]] = {}
        for name, resource in self.resources.items():
            if resource.kind is not None:
                kinds.setdefault(resource.kind, []).append(name)
        return kinds

    @cached_property
    def having(self) -> dict[str, list[str]]:
        """The resources with each feature."""
        features: dict[str, list[str]] = {}
        for name, resource in self.resources.items():
            for feature in resource.features:
                features.setdefault(feature, []).append(name)
        return features

    def rooms_for(self, job: Job, mode: Mode) -> Sequence[str]:
        """The rooms that `may` lets it have, whatever their size."""
        if not mode.rooms:
            return self.of_kind.get(ROOM, []) if mode.needs_room else ()
        kind = self.resources[mode.rooms[0]].kind
        return self.of_kind[kind] if job.may.swap and kind else mode.rooms

    def doubt(self, job: Job, room: str) -> str | None:
        """Why its fit in a room cannot be confirmed, if it cannot and nobody has accepted it before."""
        own, seats = job.activity.room, self.resources[room].seats
        if room not in job.refit and any(part.room == room for part in job.base.parts):
            return None
        if self.resources[room].unconfirmed and room not in job.base.rooms:
            return "that room is unconfirmed, and may not be yours to use"
        if seats is None:
            as_published = room == own and (job.audience or 0) <= (job.activity.audience or 0)
            return None if as_published else "its seats are unknown"
        if job.audience is not None:
            return None
        if own is None or (published := self.published_seats[own]) is None:
            return "the audience is unknown"
        if seats >= published:
            return None
        before = f"where it seated {published}" if room == own else f"to {own}'s {published}"
        return f"the audience is unknown, and it seats {seats} {before}"

    @cached_property
    def _demands(self) -> dict[str, dict[str, int]]:
        return {}

    def demand(self, resource: str) -> dict[str, int]:
        """What using one unit takes: itself and, along every path, all that it needs."""
        known = self._demands
        if resource in known:
            return known[resource]
        if not self.resources[resource].needs:
            return {resource: 1}
        waiting = [resource]
        while waiting:
            needs = self.resources[waiting[-1]].needs
            if missing := [need for need in needs if need not in known]:
                waiting.append(missing[0])
                continue
            name = waiting.pop()
            total = known[name] = {name: 1}
            for need, count in sorted(needs.items()):
                for each, units in known[need].items():
                    total[each] = min(UNLIMITED, total.get(each, 0) + count * units)
        return known[resource]

    def price(self, resource: str) -> Decimal:
        """The cost of newly using one unit."""
        return sum((self.resources[each].cost * n for each, n in self.demand(resource).items()), ZERO)

    def hourly_price(self, resource: str) -> Decimal:
        """What each started hour adds to `price`."""
        rates = (self.resources[each].cost_per_hour * n for each, n in self.demand(resource).items())
        return sum(rates, ZERO)

    def uses_of(self, job: Job, placement: Placement) -> Iterator[Use]:
        """Parts that start together share the activity's `uses`; each has its own room."""
        if not placement.duration or job.carried:
            return
        seen = []
        for part in placement.parts:
            taken = [] if part.room is None or job.host else [(part.room, 1)]
            host = self.jobs.get(job.host) if job.host else None
            if (
                host and part.room and host.not_before > part.start
            ):  # It minds the room until its host arrives.
                until = min(host.not_before, part.start + placement.duration)
                for resource, units in self.demand(part.room).items():
                    yield Use(resource, part.start, until, units, part.room, part.start)
            if part.start not in seen:
                seen.append(part.start)
                taken += placement.uses.items()
            for start, end in job.on(placement).spans(part.start, placement.duration):
                for via, count in taken:
                    for resource, units in self.demand(via).items():
                        yield Use(resource, start, end, count * units, via, part.start)

    def units_held(self, job: Job, placement: Placement) -> Counter[str]:
        """Of each resource, over all its parts. A pause does not make a part count twice."""
        held: Counter[str] = Counter()
        for use in self.uses_of(job, placement):
            if use.start == job.on(placement).spans(use.part_start, placement.duration)[0][0]:
                held[use.resource] += use.units
        return held

    @cached_property
    def base_uses(self) -> dict[str, list[tuple[Job, Use, bool]]]:
        """Who uses each resource before any repair, and whether that use is already under way."""
        index: dict[str, list[tuple[Job, Use, bool]]] = {}
        for job in self.jobs.values():
            for placement in (job.base, *job.done):
                fixed = job.state == "fixed" or placement is not job.base
                for use in self.uses_of(job, placement):
                    index.setdefault(use.resource, []).append((job, use, fixed))
        return index

    @cached_property
    def _supplies(self) -> dict[tuple[str, int], list[Stretch]]:
        return {}

    def supply(self, resource: str, pad: int = 0) -> list[Stretch]:
        """Its units over time. With `pad`, as seen by uses that are each that much longer."""
        if (resource, pad) not in self._supplies:
            rent = self.resources[resource].rent
            arrives = None if rent is None else 0 if self.now is None else self.now + rent.lead
            slips = self.points.slip is not None and self.project is None
            held = self.base_uses.get(resource, ())
            loads = [
                Load(
                    use.start,
                    use.end + pad,
                    use.units,
                    settled_until(job, use) + pad,
                    fixed,
                    job.may.slip * (slips and not fixed),
                )
                for job, use, fixed in (() if self.has_in_turn(resource, [x[1] for x in held], pad) else held)
            ]
            self._supplies[resource, pad] = stretches(
                self.units(resource),
                self.opened(resource),
                self.shifts.get(resource, ()),
                arrives,
                loads,
                self.tolerant,
                pad,
            )
        return self._supplies[resource, pad]

    @cached_property
    def _flawed(self) -> dict[str, bool]:
        return {}

    def is_flawed(self, resource: str) -> bool:
        """Whether it has an overload that is tolerated."""
        if resource not in self._flawed:
            supply = (stretch for pad in self.pads(resource) for stretch in self.supply(resource, pad))
            self._flawed[resource] = any(stretch.tolerated > stretch.units for stretch in supply)
        return self._flawed[resource]

    def may_slip_in_flaw(self, job: Job, resource: str) -> bool:
        """Whether it is in a published overload of the resource, which then stands while it runs late."""
        if not job.can_run_late or resource in job.clashes or job.base.duration > job.held:
            return False
        during = stretches_over(self.supply(resource), *job.extent(job.base))
        uses = [use for _, use, _ in self.base_uses.get(resource, ())]
        return self.is_flawed(resource) and any(
            sum(use.units for use in uses if use.start < each.end and each.start < use.end) > each.units > 0
            for each in during
            if each.tolerated > each.units
        )

    def always_has(self, resource: str, units: int) -> bool:
        """Whether it has that many units at all times. This is much quicker than `supply`."""
        plain = self.resources[resource].available is None and resource not in self.shifts
        return plain and units <= self.units(resource)

    def has_in_turn(self, resource: str, uses: Sequence[Use], pad: int) -> bool:
        """Whether no two of these meet, and it is there with enough for each. This too is quick."""
        if resource in self.shifts or any(use.units > self.units(resource) for use in uses):
            return False
        spans = sorted((use.start, use.end) for use in uses)
        if any(earlier[1] + pad > later[0] for earlier, later in pairwise(spans)):
            return False
        opened = self.opened(resource)
        opens = [start for start, _ in opened]
        return all((at := bisect_right(opens, start)) and end <= opened[at - 1][1] for start, end in spans)

    def pads(self, resource: str) -> tuple[int, ...]:
        """A resource is counted once as it is used and, with a changeover, again with that added."""
        changeover = self.resources[resource].changeover
        return (0, changeover) if changeover else (0,)

    def travels(self, resource: str) -> bool:
        stated = self.resources[resource].travels
        if stated is not None:
            return stated
        return self.units(resource) == 1 and self.resources[resource].kind != ROOM

    @cached_property
    def _routes(self) -> list[tuple[set[str], set[str], int]]:
        return [(set(r.between), set(r.to or r.between), r.time) for r in reversed(self.travel.routes)]

    @cached_property
    def longest_walk(self) -> int:
        return max([self.travel.default, *(route.time for route in self.travel.routes)])

    def walk(self, first: str | None, second: str | None) -> int:
        if first is None or second is None or first == second:
            return 0
        for here, there, minutes in self._routes:
            if (first in here and second in there) or (second in here and first in there):
                return minutes
        return self.travel.default

    @cached_property
    def plenaries(self) -> list[Job]:
        listed = (job for job in self.jobs.values() if job.activity.plenary)
        return [job for job in listed if job.base.parts or job.changeable or job.done]

    @cached_property
    def links(self) -> list[tuple[Job, Job, int]]:
        """Each `after` that can still be kept or broken: earlier, later, lag."""
        return [
            (self.jobs[earlier], job, lag if isinstance(lag, int) else 0)
            for job in self.jobs.values()
            for earlier, lag in sorted(job.activity.after.items())
            if not job.started and "parked" not in (job.state, self.jobs[earlier].state)
        ]


def settled_until(job: Job, use: Use) -> int:
    """Where a use at its published start was due to end before the incident."""
    if use.resource in job.clashes:
        return 0
    if use.part_start in job.base.starts:
        due = job.end(use.part_start, job.held)
    else:
        due = dict(job.overran).get(use.part_start, use.end)
    return max(use.start, min(use.end, due))


def done_spans(job: Job) -> list[Span]:
    """When it runs before it is interrupted."""
    return [(start, job.on(each).end(start, each.duration)) for each in job.done for start in each.starts]


def keeps_times(job: Job, placement: Placement) -> bool:
    """Whether it is where published in time, which is what lets a published flaw stand."""
    return placement is job.base or (
        sorted(part.start for part in placement.parts) == sorted(part.start for part in job.base.parts)
        and placement.duration >= min(job.held, job.base.duration)
    )


def stretches_over(supply: Sequence[Stretch], start: int, end: int) -> Iterator[Stretch]:
    for index in range(bisect_right(supply, start, key=lambda stretch: stretch.end), len(supply)):
        if supply[index].start >= end:
            break
        yield supply[index]
