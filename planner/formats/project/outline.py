"""A project as its own tool sees it. Readers fill this in, and writers compare it with the schedule."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Literal, NamedTuple

from planner.formats.project.calendars import SourceCalendar, total
from planner.model.source import SourceFormat
from planner.model.windows import Span, common

LinkKind = Literal["FS", "SS", "FF", "SF"]
Limit = Literal["not_before", "starts_by", "starts_at", "ends_not_before", "ends_by", "ends_at"]


class Predecessor(NamedTuple):
    id: str
    kind: LinkKind = "FS"
    lag: int = 0
    """In minutes, or in per cent of the predecessor's duration."""
    elapsed: bool = False
    percent: bool = False


@dataclass(eq=False)
class Crew:
    """A work resource. Amounts are in people, so 0.5 is half of someone's time."""

    id: str
    units: float | None = 1
    """None if the file sets no limit."""
    calendar: SourceCalendar | None = None
    periods: list[tuple[Span, float]] = field(default_factory=list)
    """If there are any, it has no units outside them."""
    email: str = ""
    node: Any = None


@dataclass(eq=False)
class OutlineTask:
    """A task or, if it has children, a phase. Times are instants, and lengths minutes of work."""

    id: str
    title: str
    level: int = 1
    start: int | None = None
    finish: int | None = None
    duration: int | None = None
    elapsed: bool = False
    gaps: list[Span] = field(default_factory=list)
    """Where it is split."""
    calendar: SourceCalendar | None = None
    ignores_crew_calendars: bool = False
    predecessors: list[Predecessor] = field(default_factory=list)
    uses: dict[str, float] = field(default_factory=dict)
    limits: dict[Limit, int] = field(default_factory=dict)
    deadline: int | None = None
    hand_placed: bool = False
    """Someone chose its start, so it is not to be pulled earlier."""
    external: bool = False
    """It belongs to another project, so it cannot be moved."""
    done: float = 0
    """From 0 to 1."""
    actual_start: int | None = None
    actual_finish: int | None = None
    resumes: int | None = None
    parked: str = ""
    """Why it is not scheduled."""
    parent: "OutlineTask | None" = field(default=None, repr=False)
    children: list["OutlineTask"] = field(default_factory=list, repr=False)
    node: Any = None
    """Where it stands in the parsed file."""

    @property
    def label(self) -> str:
        return f'"{self.title}"' if self.title else f"task {self.id}"

    @property
    def span(self) -> Span | None:
        if self.start is None or self.finish is None or self.parked:
            return None
        return self.start, self.finish

    @property
    def extent(self) -> Span | None:
        """Its span or, for a phase, that of its tasks."""
        spans = [span for each in self.leaves() if (span := each.span)]
        return (min(spans)[0], max(end for _, end in spans)) if spans else None

    def with_only(self, *crews: str) -> "OutlineTask":
        """The same task as it would be on the calendars of only these, or with none, on its own."""
        return replace(self, uses=dict.fromkeys(crews, 1))

    def leaves(self) -> Iterator["OutlineTask"]:
        """Itself or, for a phase, the scheduled tasks under it."""
        if not (self.children or self.parked):
            yield self
        for child in self.children:
            yield from child.leaves()

    def with_phases(self) -> Iterator["OutlineTask"]:
        """Itself, then each phase that it lies in."""
        task: OutlineTask | None = self
        while task:
            yield task
            task = task.parent


@dataclass
class ProjectOutline:
    format: SourceFormat
    name: str
    calendar: SourceCalendar
    workday: int = 480
    status_date: int | None = None
    start: int | None = None
    tasks: dict[str, OutlineTask] = field(default_factory=dict)
    """In the file's order."""
    crews: dict[str, Crew] = field(default_factory=dict)
    read: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    unhonoured: list[str] = field(default_factory=list)
    document: Any = None
    """The parsed file."""

    @property
    def timezone(self) -> str:
        return self.calendar.timezone

    def nest(self) -> None:
        """Give each task its parent and children, by outline level."""
        above: list[OutlineTask] = []
        for task in self.tasks.values():
            above = [each for each in above if each.level < task.level]
            if above:
                task.parent = above[-1]
                task.parent.children.append(task)
                task.parked = task.parked or task.parent.parked
            above.append(task)

    def scales(self) -> dict[str, int]:
        """A commitments file has whole units, so a crew that is shared out in parts counts in per cent."""
        amounts = [pair for task in self.tasks.values() if not task.children for pair in task.uses.items()]
        for crew in self.crews.values():
            amounts += [(crew.id, amount) for amount in (crew.units or 0, *(x for _, x in crew.periods))]
        return dict.fromkeys(self.crews, 1) | {id: 100 for id, amount in amounts if amount % 1}

    def calendars_of(self, task: OutlineTask) -> list[SourceCalendar]:
        """Work on it goes on when all of these allow."""
        crews = () if task.ignores_crew_calendars else task.uses
        found = [task.calendar, *(self.crews[id].calendar or self.calendar for id in crews)]
        return list(dict.fromkeys(filter(None, found))) or [self.calendar]

    def working_spans(self, task: OutlineTask, start: int, end: int) -> list[Span]:
        if task.elapsed:
            return [(start, end)] if start < end else []
        return reduce(common, (calendar.spans(start, end) for calendar in self.calendars_of(task)))

    def work_between(self, task: OutlineTask, start: int, end: int) -> int:
        """Negative if the end comes first."""
        work = total(self.working_spans(task, min(start, end), max(start, end)))
        return work if start <= end else -work
