"""An activity as it stands when planning starts: published, then changed by facts and applied plans."""

from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, NamedTuple

from planner.model.calendar import ROUND_THE_CLOCK, Calendar
from planner.model.placement import Placement
from planner.model.task import Task
from planner.model.timetable import BREAK, CHANGEOVER, Activity
from planner.model.windows import ALWAYS, Span


class Remedies(NamedTuple):
    """`may`, with every default filled in."""

    swap: bool = True
    move: bool = True
    cancel: bool = True
    shorten: int | None = None
    split: int = 1
    without: tuple[str, ...] = ()
    pause: bool = False
    slip: int = 30
    trim: int | None = None


class Mode(NamedTuple):
    """One way to do an activity: its own, or an alternative."""

    duration: int
    rooms: tuple[str, ...]
    """Several if an applied plan split it; none if it needs no room, or any will do."""
    needs_room: bool
    uses: Mapping[str, int]
    consumes: Mapping[str, int]
    cost: Decimal
    points: int


@dataclass(slots=True, eq=False)
class Job:
    id: str
    activity: Activity
    state: Literal["published", "new", "fixed", "cancelled", "parked"]
    """`new` has no start yet; `fixed` has begun, and can no longer change."""
    base: Placement
    """Where it is unless a plan changes it."""
    modes: dict[str | None, Mode]
    may: Remedies
    audience: int | None
    weight: int
    held: int
    """Its duration before this incident. Only so much of it can be part of a published flaw."""
    not_before: int = 0
    droppable: frozenset[str] = frozenset()
    unnamed: frozenset[str] = frozenset()
    """Those who could fill an `any KIND` in its `uses`. The file names none of them for it."""
    rostered: frozenset[str] = frozenset()
    """Those of them who have it before any plan."""
    crowded: bool = False
    """It was published in too small a room, and the incident has not made that worse."""
    clashes: frozenset[str] = frozenset()
    """The resources and earlier activities over which an edit has made it clash. That is never tolerated."""
    refit: frozenset[str] = frozenset()
    """Its rooms in which this incident leaves fewer seats, or puts more people."""
    slips: tuple[int, ...] = ()
    """The minutes by which it may start late in its own room."""
    trims: tuple[int, ...] = ()
    """The minutes that it may lose there."""
    is_bystander: bool = False
    """The incident did not hit it, or holds it up by no more than it may slip."""
    gives_way: bool = False
    """A bystander in no run, and in a smaller room than one that a run has lost."""
    factor: int = 1
    """Multiplies the price of a new time or of cancelling, if the incident calls for neither."""
    room_factor: int = 1
    """The same for a new room or a stand-in."""
    asked: Placement | None = None
    """Where the organiser's own move puts it. Every plan must."""
    overrides: tuple[str, ...] = ()
    """The defaults and guesses that this sets aside, a sentence for each."""
    host: str | None = None
    """Set if it can neither change nor hold a room by itself, being part of this activity's group."""
    carried: bool = False
    """It goes where its host goes, and its host holds its people too."""
    carries: tuple[str, ...] = ()
    borrowed: frozenset[str] = frozenset()
    """What it uses only for those that it carries."""
    ended: bool = False
    done: tuple[Placement, ...] = ()
    recorded: int = 0
    """How many of `done` the applied plans hold."""
    overran: tuple[Span, ...] = ()
    """For each part of `done` that this incident lengthens, its start and when it was due to end."""
    resumes_from: int = 0
    """What is left of it cannot start before it is interrupted."""
    earlier: tuple[Placement, ...] = ()
    """Where it was before each applied plan that changed it."""
    calendar: Sequence[Span] = ()
    """When work on it goes on, if it may pause."""
    gaps: tuple[tuple[int, int], ...] = ()
    """For each gap in its work, the minutes of work before it and its length."""
    task: Task | None = None
    """Set in a project."""

    @property
    def as_task(self) -> Task:
        assert self.task is not None
        return self.task

    @property
    def milestone_due(self) -> int | None:
        """Where it stood before this incident, if it is a project's milestone that is still ahead."""
        stood = self.task and self.task.stood
        return stood[1] if stood and not (self.activity.duration or self.ended) else None

    @property
    def changeable(self) -> bool:
        return self.state in ("published", "new") and self.host is None

    @property
    def started(self) -> bool:
        return self.state == "fixed" or bool(self.done)

    @property
    def ready(self) -> int:
        """The first start that the incident allows."""
        return max(self.not_before, self.resumes_from)

    @property
    def begun_at(self) -> int | None:
        """When the part of it that was done before an interruption started."""
        return min(self.done[0].starts) if self.done else None

    @property
    def mode(self) -> Mode:
        return self.modes[self.base.alternative]

    @property
    def length(self) -> int:
        """The minutes that a breach counts for when it is not about time."""
        return max(1, self.mode.duration)

    @property
    def home_starts(self) -> set[int]:
        """Starts that have been published or asked for, which neither `step` nor `hours` can rule out."""
        first = self.activity.start
        starts = self.base.starts if first is None or self.done else {first, *self.base.starts}
        return starts | self.asked.starts if self.asked else starts

    @property
    def last_placed(self) -> Placement:
        """Where it is or, if an applied plan cancelled it, where it was."""
        return self.base if self.base.parts or not self.earlier else self.earlier[-1]

    def unlinked(self, gone: Collection[str]) -> "Job":
        """A copy that is not `after` these."""
        after = {name: lag for name, lag in self.activity.after.items() if name not in gone}
        return replace(self, activity=self.activity.model_copy(update={"after": after}))

    def has_had(self, resource: str) -> int:
        """The most units of it that the activity has ever been given. Going back to those costs nothing."""
        return max(
            each.uses.get(resource, 0) or resource in each.rooms for each in (self.base, *self.earlier)
        )

    def has_gone(self, alternative: str | None) -> bool:
        """Whether that way of doing it has been chosen, and so paid for."""
        return any(each.parts and each.alternative == alternative for each in (self.base, *self.earlier))

    def in_full(self, alternative: str | None) -> int:
        """How long it lasts if nothing is cut, whether by a plan or by what this incident states."""
        duration = self.modes[alternative].duration
        if alternative != self.base.alternative or duration >= self.held:
            return duration
        stated = self.activity.alternatives[alternative].duration if alternative else None
        promised = self.activity.duration if stated is None else stated
        return max(duration, min(self.held, promised - self.worked))

    @property
    def worked(self) -> int:
        """The minutes done before interruptions."""
        return sum(each.duration for each in self.done if len(each.parts) == 1)

    @property
    def is_break(self) -> bool:
        return BREAK in self.activity.tags or CHANGEOVER in self.activity.tags

    @property
    def can_run_late(self) -> bool:
        return bool(self.slips or self.trims)

    def in_place(self, placement: Placement) -> bool:
        """Whether that is at most a slip and a trim: the same room and people, and hardly a new time."""
        base = self.base
        if not self.can_run_late or len(placement.parts) != 1 or len(base.parts) != 1:
            return False
        new, old = placement.parts[0], base.parts[0]
        same = (new.room, placement.uses, placement.alternative) == (old.room, base.uses, base.alternative)
        return same and (new.start == old.start or new.start - old.start in self.slips)

    def may_stay_crowded(self, placement: Placement) -> bool:
        return self.crowded and (placement.parts == self.base.parts or self.in_place(placement))

    def shortest(self, mode: Mode) -> int:
        """The least it may last, whether shortened or trimmed."""
        return min(self.least(mode), mode.duration - max(self.trims, default=0) * (mode is self.mode))

    def least(self, mode: Mode) -> int:
        """The shortest it may last anywhere."""
        return mode.duration if self.may.shorten is None else min(mode.duration, max(1, self.may.shorten))

    def one_must_remain(self, mode: Mode) -> set[str]:
        """It cannot go without all of these. There are none if its own `may` spares its only speaker."""
        if len(mode.uses) == 1 and tuple(self.activity.may.without or ()) == tuple(mode.uses):
            return set()
        panel = {each for each in self.may.without if each in mode.uses}
        return panel if len(panel) > 1 else set(mode.uses)

    def clock(self, placement: Placement) -> Calendar:
        """The time that counts towards a project's task, when it is done that way."""
        task = self.as_task
        if task.finished:
            return self.calendar if isinstance(self.calendar, Calendar) and self.calendar else ROUND_THE_CLOCK
        if not self.may.pause:
            return ROUND_THE_CLOCK
        return task.calendar_for(tuple(placement.uses), placement.waits) or ROUND_THE_CLOCK

    def on(self, placement: Placement) -> "Job":
        """Itself, with the calendar that it has when done that way. Only a project's tasks have several."""
        if self.task is None or not self.may.pause or (clock := self.clock(placement)) is self.calendar:
            return self
        return replace(self, calendar=clock)

    def span_of(self, duration: int) -> int:
        """That much work, with the gaps in it."""
        return duration + sum(gap for after, gap in self.gaps if after < duration) if self.gaps else duration

    def work_span(self, placement: Placement) -> Span:
        """From a task's first minute of work to its end."""
        task = self.as_task
        for known, span in task.measured:
            if known is placement:
                return span
        span = (start := placement.parts[0].start), start
        if placement.duration:
            worked = (clock := self.clock(placement)).worked(start)
            span = clock.start_at(worked), clock.end_at(worked + self.span_of(placement.duration))
        task.measured = ((placement, span), *task.measured[:2])
        return span

    def spans(self, start: int, duration: int) -> list[Span]:
        """When it is worked on. Work that outlasts the calendar runs on without a pause."""
        spans, paused = self._unbroken(start, self.span_of(duration)), 0
        for after, gap in (each for each in self.gaps if each[0] < duration):
            pause = (self._unbroken(start, after + paused + more)[-1][1] for more in (0, gap))
            spans, paused = list(Calendar.of(spans).without([(next(pause), next(pause))])), paused + gap
        return spans

    def _unbroken(self, start: int, duration: int) -> list[Span]:
        if not self.calendar or not duration:
            return [(start, start + duration)]
        last = len(self.calendar) - 1
        spans = []
        for index in range(bisect_right(self.calendar, start, hi=last, key=lambda span: span[1]), last + 1):
            opens, closes = self.calendar[index]
            begin = max(start, opens)
            worked = min(duration, (ALWAYS[1] if index == last else closes) - begin)
            spans.append((begin, begin + worked))
            duration -= worked
            if not duration:
                break
        return spans

    def end(self, start: int, duration: int) -> int:
        if isinstance(self.calendar, Calendar) and self.calendar:
            return self.calendar.end(start, self.span_of(duration))
        return self.spans(start, duration)[-1][1] if self.calendar or self.gaps else start + duration

    def extent(self, placement: Placement) -> Span:
        """From its first start to its last end."""
        if len(placement.parts) == 1:
            start = placement.parts[0].start
            return start, self.work_span(placement)[1] if self.task else self.end(start, placement.duration)
        starts = [part.start for part in placement.parts]
        return min(starts), self.end(max(starts), placement.duration)


def weight_for(people: int | None) -> int:
    return max(1, -(-(people or 0) // 100))


def share_out(audience: int, seats: Sequence[int | None]) -> list[int]:
    """Head counts for rooms of these sizes: in proportion, at least one each, and within them if possible."""
    known = sum(size for size in seats if size is not None)
    unknown = sum(size is None for size in seats)
    guess = max(audience // len(seats), -((known - audience) // max(1, unknown)), 1)
    sizes = [guess if size is None else max(1, size) for size in seats]
    shares, room, left = [], sum(sizes), audience
    for index, size in enumerate(sizes):
        share = min(max(1, -(-left * size // room)), left - (len(sizes) - index - 1))
        shares.append(max(0, share))
        room, left = room - size, left - shares[-1]
    return shares
