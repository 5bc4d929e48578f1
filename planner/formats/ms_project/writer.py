"""The current schedule as Project XML: the imported file with its dates changed, or else a new file."""

from dataclasses import replace
from typing import Any

from lxml import etree

from planner.formats.exporting.request import ExportRequest
from planner.formats.ms_project.additions import add_calendar, add_crew, add_tasks
from planner.formats.ms_project.assignments import Assignments, write_work
from planner.formats.ms_project.editing import NAMESPACE, length_text, moment_text, put, update
from planner.formats.ms_project.elements import has_fixed_duration, length_of, moment_of, text_of
from planner.formats.ms_project.holding import hold_dates
from planner.formats.project.calendars import total
from planner.formats.project.current import (
    Revision,
    added_tasks,
    current_project,
    imported_project,
    name_other_links,
    revisions,
    say_what_is_kept,
    take_dates,
)
from planner.formats.project.outline import OutlineTask, ProjectOutline
from planner.model.windows import Span


class _Writer:
    def __init__(self, project: ProjectOutline, current: ProjectOutline) -> None:
        self.project, self.root, self.assignments = project, project.document, Assignments(project, current)

    def moment(self, minute: int | None) -> str | None:
        return moment_text(minute, self.project.timezone)

    def _write_dates(self, node: Any, span: Span, length: int) -> None:
        start, finish = map(self.moment, span)
        put(node, Start=start, Finish=finish, Duration=length_text(length))
        update(node, EarlyStart=start, ManualStart=start, EarlyFinish=finish, ManualFinish=finish)
        update(node, ManualDuration=length_text(length))

    def write_task(self, revision: Revision) -> None:
        was, now, node = revision.was, revision.now, revision.was.node
        put(node, Name=revision.marked_title)
        if bool(was.parked) != bool(now.parked):
            put(node, Active=not now.parked)
        if not now.span:
            put(node, Duration=length_text(now.duration or 0) if was.duration is None else None)
            return
        revision = replace(revision, gaps=self.assignments.pauses(revision))
        work = self.assignments.write(revision, now.span)
        length = self.project.work_between(was, *now.span) if now.actual_finish else now.duration or 0
        if has_fixed_duration(node):
            length = max(length, self.project.work_between(was.with_only(), *now.span))
        remaining = round((now.duration or 0) * (1 - now.done))
        self._write_dates(node, now.span, length)
        write_work(node, work, revision, self.project.timezone)
        put(node, ActualDuration=length_text(length - remaining if now.actual_start else 0))
        put(node, RemainingDuration=length_text(remaining if now.actual_start else length))
        if now.actual_start:
            put(node, PercentComplete=100 if now.actual_finish else min(99, round(100 * now.done)))
        was.duration, was.gaps, was.uses = now.duration, revision.gaps, now.uses
        was.actual_start, was.actual_finish = now.actual_start, now.actual_finish

    def write_phases(self, changed: dict[str, Revision]) -> None:
        tasks = self.project.tasks.values()
        for phase in tasks:
            if phase.children and phase.extent and any(each.id in changed for each in phase.leaves()):
                length = total(self.project.calendar.spans(*phase.extent))
                self._write_dates(phase.node, phase.extent, length)
                done = length * _share_done(phase)
                update(
                    phase.node, ActualDuration=length_text(done), RemainingDuration=length_text(length - done)
                )
        if spans := [task.span for task in tasks if task.span and not task.children]:
            self.project.start = min(self.project.start or min(spans)[0], min(spans)[0])
            finish = max(end for _, end in spans)
            put(self.root, StartDate=self.moment(self.project.start), FinishDate=self.moment(finish))


def _share_done(phase: OutlineTask) -> float:
    """As Project works it out, from its tasks' durations."""
    done, whole = (
        sum(length_of(each.node, name) or 0 for each in phase.leaves())
        for name in ("ActualDuration", "Duration")
    )
    return min(1, done / whole) if whole else 0


def _is_loosely_stated(task: OutlineTask, project: ProjectOutline) -> bool:
    """As other tools write tasks: from midnight, or with progress and no actual start."""
    stated = moment_of(task.node, "Start", project.timezone)
    return stated != task.start or bool(task.done and not task.actual_start)


def _new_file(current: ProjectOutline) -> ProjectOutline:
    root = etree.Element(f"{{{NAMESPACE}}}Project", nsmap={None: NAMESPACE})  # type: ignore[dict-item]
    put(root, SaveVersion=14, Title=current.name, ScheduleFromStart=True, MinutesPerDay=current.workday)
    put(root, CalendarUID=add_calendar(root, current.calendar), MinutesPerWeek=5 * current.workday)
    put(root, StatusDate=moment_text(current.status_date, current.timezone))
    project = ProjectOutline("ms-project", current.name, current.calendar, current.workday, document=root)
    for id, crew in current.crews.items():
        add_crew(project, id, crew)
    add_tasks(project, list(current.tasks.values()), levels=True)
    project.nest()
    return project


def write_project(request: ExportRequest) -> bytes:
    imported = imported_project(request)
    current = current_project(request, imported)
    is_new = imported is None or not etree.iselement(imported.document)
    project = _new_file(current) if imported is None or is_new else imported
    add_tasks(project, added_tasks(project, current, request), levels=False)
    changed = revisions(project, current)
    if not is_new:
        say_what_is_kept(request, len(changed))
        name_other_links(project, current, request)
    # MPXJ's conversions can lack durations, which Project would not make up from the dates.
    converted, every = project.format != "ms-project", revisions(project, current, every=True)
    written = {
        id: each
        for id, each in every.items()
        if id in changed or converted or (changed and _is_loosely_stated(each.was, project))
    }
    if written:
        writer = _Writer(project, current)
        for revision in written.values():
            writer.write_task(revision)
        take_dates(written.values())
        writer.write_phases(written)
        request.notes.extend(hold_dates(project, written))
        if text_of(project.document, "ScheduleFromStart") == "0":
            put(project.document, ScheduleFromStart=True)
            request.notes.append("It is now scheduled from its start, since its finish is what moves.")
    if request.schedule.proposal:
        put(project.document, Title=current.name)
    if is_new:
        etree.indent(project.document)
    return etree.tostring(
        project.document.getroottree(), encoding="UTF-8", xml_declaration=True, standalone=True
    )
