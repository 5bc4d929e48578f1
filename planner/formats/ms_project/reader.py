"""Microsoft Project XML: tasks, links, resources, constraints, progress and working time."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from typing import Any

from planner.formats.importing.listing import Draft, Listing, Mistakes, refusal, some, tidy
from planner.formats.importing.parsing import SourceFile
from planner.formats.importing.settling import zone_of
from planner.formats.ms_project.calendars import FileCalendars
from planner.formats.ms_project.elements import (
    ACTUAL_WORK,
    LIMITS,
    LINK_KINDS,
    REMAINING_WORK,
    children,
    has_fixed_duration,
    is_elapsed,
    is_percent,
    is_set,
    length_of,
    moment_of,
    text_of,
)
from planner.formats.project.calendars import SourceCalendar, total
from planner.formats.project.drafting import draft_project
from planner.formats.project.outline import Crew, OutlineTask, Predecessor, ProjectOutline
from planner.model.source import SourceFormat
from planner.model.time import DAY, LONGEST, local
from planner.model.windows import ALWAYS, Span, common, outside

_UNNAMED = ("", "Project1", "project.xml")
_OPEN_ENDED = {"AvailableFrom": ("1984-01-01",), "AvailableTo": ("2049-12-31", "2149-12-31")}
"""What Project writes for NA."""
_YEARS_AHEAD = 3
"""How far past the last task a calendar's holidays are kept."""
_MOST_LEVELS = 100


def _amount(node: Any, path: str, default: float) -> float:
    amount = float(text_of(node, path) or default)
    if not 0 <= amount < math.inf:
        raise ValueError(f"its {path} is {amount:g}")
    return amount


def _predecessor(link: Any) -> Predecessor:
    if (kind := LINK_KINDS.get(text_of(link, "Type") or "1")) is None:
        raise ValueError(f'a link has the unknown type "{text_of(link, "Type")}"')
    lag, percent = float(text_of(link, "LinkLag") or 0), is_percent(link, "LagFormat")
    id = text_of(link, "PredecessorUID") or text_of(link, "CrossProjectName")
    return Predecessor(id, kind, round(lag if percent else lag / 10), is_elapsed(link, "LagFormat"), percent)


class _XmlReader:
    def __init__(self, root: Any, source: SourceFile, format: SourceFormat) -> None:
        self.root, self.mistakes, self.converted = root, Mistakes(source.path), format != "ms-project"
        self.timezone = zone_of(Listing(format), source.timezone, source.path)
        names = (tidy(text_of(root, key)).removesuffix(".xml") for key in ("Title", "Name"))
        name = next((each for each in names if each not in _UNNAMED and each != "project"), "")
        self.project = ProjectOutline(format, name, SourceCalendar("Standard", self.timezone), document=root)

    @contextmanager
    def reading(self, node: Any) -> Iterator[None]:
        try:
            yield
        except (ValueError, OverflowError) as error:
            what = tidy(text_of(node, "Name")) or str(node.tag).rpartition("}")[2]
            line = None if self.converted else node.sourceline
            self.mistakes.add(f'"{what}": {error}. Correct it, or save the project again', line)

    def moment(self, node: Any, path: str) -> int | None:
        return moment_of(node, path, self.timezone)

    def _progress(self, task: OutlineTask, node: Any) -> None:
        task.actual_start, task.actual_finish, task.resumes = (
            self.moment(node, key) for key in ("ActualStart", "ActualFinish", "Resume")
        )
        task.done = min(1, _amount(node, "PercentComplete", 0) / 100)
        remaining = length_of(node, "RemainingDuration")
        # The percentage is rounded. Without a start or a percentage, a smaller remainder is a tool's slip.
        if task.duration and remaining and (task.done or task.actual_start) and task.done < 1:
            task.done = max(0, 1 - remaining / task.duration)
        if task.actual_start and task.resumes and (stop := self.moment(node, "Stop")) and stop < task.resumes:
            task.gaps = [(stop, task.resumes)]

    def _task(self, node: Any) -> OutlineTask:
        duration = length_of(node, "Duration")
        task = OutlineTask(
            text_of(node, "UID") or text_of(node, "ID"),
            tidy(text_of(node, "Name")),
            int(text_of(node, "OutlineLevel") or 1),
            self.moment(node, "Start"),
            self.moment(node, "Finish"),
            None if duration is None else round(duration),
            elapsed=is_elapsed(node, "DurationFormat"),
            predecessors=[_predecessor(link) for link in children(node, "PredecessorLink")],
            deadline=self.moment(node, "Deadline"),
            hand_placed=is_set(node, "Manual") or bool(_amount(node, "LevelingDelay", 0)),
            external=is_set(node, "ExternalTask"),
            parked="it is inactive" if text_of(node, "Active") in ("0", "false") else "",
            node=node,
        )
        if not task.id or task.id in self.project.tasks:
            raise ValueError("it has no UID of its own")
        if task.level > _MOST_LEVELS:
            raise ValueError(f"it is nested more than {_MOST_LEVELS} levels deep")
        if task.span and not 0 <= task.span[1] - task.span[0] <= LONGEST:
            raise ValueError("it ends before it starts, or lasts over ten years")
        if not task.span:
            task.start = task.finish = None
        if (limit := LIMITS.get(text_of(node, "ConstraintType"))) and (
            moment := self.moment(node, "ConstraintDate")
        ):
            task.limits[limit] = moment
        self._progress(task, node)
        return task

    def read_tasks(self) -> None:
        project = self.project
        for node in children(self.root, "Tasks/Task"):
            if not is_set(node, "IsNull") and (text_of(node, "Name") or text_of(node, "Start")):
                with self.reading(node):
                    task = self._task(node)
                    project.tasks[task.id] = task
        self.mistakes.check()
        project.nest()
        for task in project.tasks.values():
            if not task.children and is_set(task.node, "IsSubproject"):
                project.unhonoured.append(
                    f"{task.label} is a project in another file, and counts as one task"
                )
            elif not task.children and is_set(task.node, "Summary"):
                task.parked = "it is a phase with no tasks"
            elif not (task.children or task.parked) and task.start is None and task.duration is None:
                task.parked = "it has no dates and no duration"

    def read_calendars(self) -> FileCalendars:
        project = self.project
        with self.reading(self.root):
            project.start, project.status_date = (
                self.moment(self.root, x) for x in ("StartDate", "StatusDate")
            )
            project.workday = round(_amount(self.root, "MinutesPerDay", 0)) or project.workday
        edges = [edge for task in project.tasks.values() for edge in task.span or ()] or [
            project.start or DAY
        ]
        first, last = (local(edge, self.timezone).date() for edge in (min(edges), max(edges)))
        ahead = date(last.year + _YEARS_AHEAD, 12, 31)
        calendars = FileCalendars(self.root, first - timedelta(days=31), ahead, self.timezone)
        for uid, node in calendars.nodes.items():
            with self.reading(node):
                calendars.get(uid)
        self.mistakes.check()
        own = calendars.get(text_of(self.root, "CalendarUID")) or calendars.get(
            next(iter(calendars.nodes), "")
        )
        project.calendar = own or project.calendar
        for task in project.tasks.values():
            task.calendar = calendars.get(text_of(task.node, "CalendarUID"))
            task.ignores_crew_calendars = bool(task.calendar) and is_set(task.node, "IgnoreResourceCalendar")
        return calendars

    def _period(self, node: Any) -> Span:
        start, end = (
            None if text_of(node, key).startswith(open_ended) else self.moment(node, key)
            for key, open_ended in _OPEN_ENDED.items()
        )
        # The last minute of a day stands for its end.
        return start or ALWAYS[0], end + (local(end, self.timezone).minute == 59) if end else ALWAYS[1]

    def read_crews(self, calendars: FileCalendars) -> dict[str, Crew]:
        """By UID. Materials and costs set no dates, so they are left out."""
        crews, others = {}, []
        for node in children(self.root, "Resources/Resource"):
            uid, name = text_of(node, "UID"), tidy(text_of(node, "Name"))
            if name and (text_of(node, "Type") not in ("", "1") or is_set(node, "IsCostResource")):
                others.append(name)
            elif name:
                with self.reading(node):
                    calendar = calendars.get(text_of(node, "CalendarUID"))
                    periods = children(node, "AvailabilityPeriods/AvailabilityPeriod")
                    crew = crews[uid] = Crew(
                        f"{name} ({uid})" if name in self.project.crews else name,
                        _amount(node, "MaxUnits", 1) or None,
                        None if calendar is self.project.calendar else calendar,
                        [(self._period(each), _amount(each, "AvailableUnits", 1)) for each in periods],
                        text_of(node, "EmailAddress"),
                        node,
                    )
                    self.project.crews[crew.id] = crew
        if others:
            self.project.assumed.append(
                f"Materials and costs set no dates, and are left out: {some(others)}."
            )
        return crews

    def _worked(self, assignment: Any) -> Iterator[Span]:
        for node in children(assignment, "TimephasedData"):
            if text_of(node, "Type") in (REMAINING_WORK, ACTUAL_WORK) and length_of(node, "Value"):
                yield self.moment(node, "Start") or 0, self.moment(node, "Finish") or 0

    def read_assignments(self, crews: dict[str, Crew]) -> None:
        worked: dict[OutlineTask, list[Span]] = defaultdict(list)
        for node in children(self.root, "Assignments/Assignment"):
            if task := self.project.tasks.get(text_of(node, "TaskUID")):
                with self.reading(node):
                    worked[task] += self._worked(node)
                    # Primavera states work, and leaves the units to be worked out.
                    share = _amount(node, "Units", 1) or (length_of(node, "Work") or 0) / (
                        task.duration or math.inf
                    )
                    if (crew := crews.get(text_of(node, "ResourceUID"))) and round(share, 2):
                        task.uses[crew.id] = round(task.uses.get(crew.id, 0) + share, 2)
        for task, spans in worked.items():
            if spans and task.span:
                task.gaps = common(outside(spans), [task.span]) or task.gaps

    def take_out_gaps(self, task: OutlineTask) -> None:
        """A fixed duration includes them, and ours is the work alone."""
        if not (task.span and task.duration and task.gaps and has_fixed_duration(task.node)):
            return
        worked = common(outside(task.gaps), self.project.working_spans(task.with_only(), *task.span))
        if 0 < total(worked) < task.duration:
            ahead = common(worked, [(task.resumes or task.span[0], task.span[1])])
            remaining = min(task.duration * (1 - task.done), total(ahead) or total(worked))
            task.duration, task.done = total(worked), 1 - remaining / total(worked) if task.done else 0


def project_of(root: Any, source: SourceFile, format: SourceFormat) -> ProjectOutline:
    """`format` is the file's own, if the XML is a conversion of it."""
    reader = _XmlReader(root, source, format)
    reader.read_tasks()
    if not any(any(task.leaves()) for task in reader.project.tasks.values()):
        raise refusal(source.path, "it lists no tasks. Check that it is the project itself")
    reader.read_assignments(reader.read_crews(reader.read_calendars()))
    reader.mistakes.check()
    for task in reader.project.tasks.values():
        reader.take_out_gaps(task)
    return reader.project


def read_project(source: SourceFile) -> Draft:
    return draft_project(project_of(source.xml, source, "ms-project"))
