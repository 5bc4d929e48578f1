"""Who works on a task, and when. Project works out a task's finish from these, whatever the task says."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from planner.formats.ms_project.additions import add_crew
from planner.formats.ms_project.editing import (
    add,
    child,
    drop,
    length_text,
    moment_text,
    next_number,
    put,
    update,
)
from planner.formats.ms_project.elements import (
    ACTUAL_WORK,
    NO_RESOURCE,
    REMAINING_WORK,
    children,
    has_fixed_duration,
    length_of,
    text_of,
)
from planner.formats.project.calendars import end_of_work, total
from planner.formats.project.current import Revision, idle_stretches
from planner.formats.project.outline import OutlineTask, ProjectOutline
from planner.model.windows import Span, common, outside

_FLAT, _CONTOURED = "0", "8"
_DAYS = 2


def _stop(now: OutlineTask) -> int | None:
    """Where the work that is done ends."""
    if not (now.span and now.resumes):
        return None
    return end_of_work(common(outside(now.gaps), [now.span]), round(now.done * (now.duration or 0)))


def _stretches(revision: Revision, span: Span) -> Iterator[tuple[str, Span, int]]:
    """Its work from gap to gap, what is done apart from what remains: the type, when, and how much."""
    now = revision.now
    stop, worked = now.actual_finish or _stop(now) or span[0], common(outside(now.gaps), [span])
    for part in pairwise(sorted({*span, stop, *(edge for gap in revision.gaps for edge in gap)})):
        yield ACTUAL_WORK if part[1] <= stop else REMAINING_WORK, part, total(common(worked, [part]))


def write_work(node: Any, work: float, revision: Revision, timezone: str) -> None:
    """Into a task or an assignment, which state work and progress alike."""
    now = revision.now
    update(node, RegularWork=length_text(work))
    put(node, Work=length_text(work), RemainingWork=length_text(work * (1 - now.done)))
    if now.actual_start:
        put(node, ActualWork=length_text(work * now.done), PercentWorkComplete=round(100 * now.done))
        moments = {
            "ActualStart": now.actual_start,
            "ActualFinish": now.actual_finish,
            "Stop": _stop(now),
            "Resume": now.resumes,
        }
        put(node, **{name: moment_text(minute, timezone) for name, minute in moments.items()})
    elif revision.was.start != now.start:
        # A milestone that is partly "done" has an actual start, which would pin it to its old date.
        drop(node, "ActualStart", "ActualFinish", "Stop", "Resume")
        update(node, PercentComplete=0, PercentWorkComplete=0, ActualWork=length_text(0))


def _units(node: Any) -> float:
    return float(text_of(node, "Units") or 1)


def _work(node: Any, revision: Revision) -> float:
    """It grows with the task, but more than fits would lengthen the task."""
    before, length = revision.was.duration, revision.now.duration or 0
    stated, most = length_of(node, "Work"), _units(node) * length
    work = stated * length / before if stated and before else most
    return min(work, most or work)


def _sets_the_length(node: Any, revision: Revision) -> bool:
    """Whether its work takes the whole task: by its amount, or by one of Project's own contours."""
    fills = _work(node, revision) > _units(node) * ((revision.now.duration or 0) - 1)
    return fills or text_of(node, "WorkContour") not in ("", _FLAT, _CONTOURED)


class Assignments:
    def __init__(self, project: ProjectOutline, current: ProjectOutline) -> None:
        self._project, self._current = project, current
        nodes = children(project.document, "Assignments/Assignment")
        self._next_uid = next_number(nodes, "UID")
        self._by_task: dict[str, list[Any]] = defaultdict(list)
        for node in nodes:
            self._by_task[text_of(node, "TaskUID")].append(node)

    def _resource_uid(self, id: str) -> str:
        if id not in self._project.crews:
            add_crew(self._project, id, self._current.crews[id])
        return text_of(self._project.crews[id].node, "UID")

    def _assign(self, task: OutlineTask, resource: str, units: float) -> None:
        uid, parent = text_of(task.node, "UID"), child(self._project.document, "Assignments")
        node = add(parent, "Assignment", UID=self._next_uid, TaskUID=uid, ResourceUID=resource, Units=units)
        self._by_task[uid].append(node)
        self._next_uid += 1

    def _reassign(self, revision: Revision) -> list[Any]:
        was, now = revision.was, revision.now
        nodes = self._by_task[text_of(was.node, "UID")]
        if not now.actual_finish:
            changed = [id for id in was.uses | now.uses if was.uses.get(id) != now.uses.get(id)]
            gone = {self._resource_uid(id) for id in changed} | ({NO_RESOURCE} if changed else set())
            for node in [node for node in nodes if text_of(node, "ResourceUID") in gone]:
                nodes.remove(node)
                node.getparent().remove(node)
            for id in (id for id in changed if id in now.uses):
                self._assign(was, self._resource_uid(id), now.uses[id])
        elif not nodes:
            for id, units in now.uses.items():
                self._assign(was, self._resource_uid(id), units)
        if revision.gaps and not nodes:
            self._assign(was, NO_RESOURCE, 1)  # Project keeps a split in an assignment.
        return nodes

    def pauses(self, revision: Revision) -> list[Span]:
        """The gaps that must be written out, because no resource's own calendar makes them all.

        Here a task waits while any of its resources is away. In Project, each of the others carries on.
        """
        was, now = revision.was, revision.now
        alone = [was.with_only(id) for id in now.uses if id in self._project.crews]
        alone = [was.with_only()] if has_fixed_duration(was.node) else alone
        idle = [idle_stretches(self._project, each, now) for each in alone]
        if not idle:
            return revision.gaps
        return sorted({gap for gaps in idle for gap in gaps}) if all(idle) else []

    def _spread(self, node: Any, work: float, revision: Revision, span: Span) -> None:
        for kind, part, minutes in _stretches(revision, span):
            start, finish = (moment_text(edge, self._project.timezone) for edge in part)
            value = length_text(work * minutes / (revision.now.duration or 1))
            when = {"Start": start, "Finish": finish, "Unit": _DAYS}
            add(node, "TimephasedData", Type=kind, UID=text_of(node, "UID"), **when, Value=value)

    def write(self, revision: Revision, span: Span) -> float:
        """Returns the task's work."""
        now, zone, nodes = revision.now, self._project.timezone, self._reassign(revision)
        crews = {text_of(self._project.crews[id].node, "UID") for id in now.uses if id in self._project.crews}
        working = [node for node in nodes if text_of(node, "ResourceUID") in {NO_RESOURCE, *crews}]
        # Work at a flat rate that fills none of its resources' time would end the task early.
        is_sparse = not now.actual_finish and not any(_sets_the_length(node, revision) for node in working)
        spreads = bool(revision.gaps) or (is_sparse and bool(working and now.duration))
        stale = (REMAINING_WORK, ACTUAL_WORK) if spreads or revision.progressed else (REMAINING_WORK,)
        for node in nodes:
            put(node, Start=moment_text(span[0], zone), Finish=moment_text(span[1], zone))
            for entry in children(node, "TimephasedData"):
                if text_of(entry, "Type") in stale:
                    node.remove(entry)
        whole = 0.0
        for node in working:
            work = _work(node, revision)
            whole += work if text_of(node, "ResourceUID") in crews else 0
            write_work(node, work, revision, zone)
            update(node, Delay=0, LevelingDelay=0)
            if spreads:
                put(node, WorkContour=_CONTOURED)
                self._spread(node, work, revision, span)
            elif text_of(node, "WorkContour") == _CONTOURED:
                put(node, WorkContour=_FLAT)
        return whole
