"""Making dates survive Project's recalculation, which starts every task as early as its links allow.

A task that its links already hold in place is left free, so that the file goes on behaving as a schedule. Any
other gets "start no earlier than" or, if it has begun and its rest is put off, "finish no earlier than". One
that a link would push later gets "must start on".
"""

from collections.abc import Container, Iterator

from planner.formats.importing.listing import some
from planner.formats.ms_project.editing import moment_text, put, update
from planner.formats.ms_project.elements import (
    AS_LATE_AS_POSSIBLE,
    LIMITS,
    has_fixed_duration,
    is_set,
    moment_of,
    text_of,
)
from planner.formats.project.outline import Limit, OutlineTask, Predecessor, ProjectOutline
from planner.model.time import DAY
from planner.model.windows import Span

_CODES = {limit: code for code, limit in LIMITS.items()}
_LONGEST_BREAK = 31 * DAY
_NOTES: dict[Limit, str] = {
    "not_before": '"Start no earlier than" holds the dates that no link does',
    "ends_not_before": '"Finish no earlier than" holds the rest of work that has begun',
    "starts_at": '"Must start on" holds what is ahead of its links. If it has begun, record that instead',
}


def _links(task: OutlineTask, project: ProjectOutline) -> Iterator[tuple[OutlineTask, Predecessor]]:
    for owner in task.with_phases():
        for link in owner.predecessors:
            if owner is task or link.kind.endswith("S"):
                yield project.tasks[link.id], link


def _is_put_off(task: OutlineTask, changed: Container[str]) -> bool:
    """It has begun and now pauses. A tool that ignores splits would run it straight on from its start."""
    return bool(task.actual_start and task.gaps) and task.id in changed


def _nobody_works(project: ProjectOutline, task: OutlineTask, start: int, end: int) -> bool:
    """A tool starts a task as soon as any one of its resources can."""
    views = [task.with_only(id) for id in task.uses]
    if not views or has_fixed_duration(task.node):
        views.append(task.with_only())
    return not any(project.work_between(each, start, end) for each in views)


def _holds(project: ProjectOutline, earlier: OutlineTask, link: Predecessor, task: OutlineTask) -> bool:
    """Whether that link alone keeps the task from starting sooner."""
    if not (task.span and earlier.extent) or link.percent:
        return False
    since, until = earlier.extent[link.kind[0] == "F"], task.span[link.kind[1] == "F"]
    if link.elapsed and link.lag and link.kind[1] == "F":
        return False  # Tools differ on whether it is counted before the duration or after.
    if link.elapsed or not link.lag:
        due = since + link.lag
        return due >= until or (bool(task.duration) and _nobody_works(project, task, due, until))
    # Tools differ on whose calendar a lag follows, so both must agree.
    lags = (
        project.work_between(each, since, until)
        for each in (task, OutlineTask("", "", calendar=task.calendar))
    )
    return bool(task.duration) and not task.elapsed and all(lag <= link.lag for lag in lags)


def _pushes(project: ProjectOutline, earlier: OutlineTask, link: Predecessor, task: OutlineTask) -> bool:
    """Whether the dates break that link, as when the task had begun before what it follows ran late."""
    if not (task.span and earlier.extent):
        return False
    since, until = earlier.extent[link.kind[0] == "F"], task.span[link.kind[1] == "F"]
    lag = round(link.lag * (earlier.duration or 0) / 100) if link.percent else link.lag
    if link.elapsed or not lag or (link.percent and earlier.elapsed):
        return since + lag > until and bool(project.work_between(task, until, since + lag))
    return project.work_between(OutlineTask("", "", calendar=task.calendar), since, until) < lag


def _stays(project: ProjectOutline, task: OutlineTask, span: Span, changed: Container[str]) -> bool:
    if text_of(task.node, "ConstraintType") == AS_LATE_AS_POSSIBLE:
        return False
    start, finish = span
    if task.limits.get("ends_not_before") == finish and not task.gaps:
        return True
    # A constraint or a link overrides the project's start, even to pull the task ahead of it.
    limits = (each.limits.get("not_before") for each in task.with_phases())
    limit = max(filter(None, limits), default=0 if any(_links(task, project)) else project.start or 0)
    if limit >= start or (start - limit < _LONGEST_BREAK and _nobody_works(project, task, limit, start)):
        return True
    return any(
        _holds(project, earlier, link, task)
        for earlier, link in _links(task, project)
        if link.kind[0] == "S" or all(not x.gaps or _is_put_off(x, changed) for x in earlier.leaves())
    )


def _is_pulled_back(task: OutlineTask, span: Span) -> bool:
    return task.limits.get("starts_by", span[0]) < span[0] or task.limits.get("ends_by", span[1]) < span[1]


def _needed(project: ProjectOutline, task: OutlineTask, span: Span, changed: Container[str]) -> Limit | None:
    """The constraint that its dates need, if any."""
    if task.actual_start:
        return "ends_not_before" if _is_put_off(task, changed) else None
    if text_of(task.node, "LevelingDelay") not in ("", "0"):
        touched = (x.id in changed for earlier, _ in _links(task, project) for x in earlier.leaves())
        if task.id not in changed and not any(touched):
            return None
        update(task.node, LevelingDelay=0)
    if any(_pushes(project, earlier, link, task) for earlier, link in _links(task, project)):
        is_capped = task.limits.get("starts_by") == span[0] or task.limits.get("ends_by") == span[1]
        return None if is_capped else "starts_at"
    return None if _stays(project, task, span, changed) and not _is_pulled_back(task, span) else "not_before"


def hold_dates(project: ProjectOutline, changed: Container[str]) -> list[str]:
    """`project` has the new dates. Returns what to tell its owner."""
    held: dict[Limit, list[str]] = {limit: [] for limit in _NOTES}
    replaced, zone = [], project.timezone
    for task in project.tasks.values():
        node, span = task.node, task.span
        if task.children or not span or task.external or is_set(node, "Manual"):
            continue
        if "ends_at" in task.limits or ("starts_at" in task.limits and not task.actual_start):
            moved = task.id in changed and not task.actual_finish
            put(node, ConstraintDate=moment_text(span["ends_at" in task.limits], zone) if moved else None)
            continue
        if not (limit := _needed(project, task, span, changed)):
            continue
        if text_of(node, "ConstraintType") not in ("", "0", _CODES["not_before"], _CODES[limit]):
            replaced.append(task.label)
        if "ends_by" in task.limits and not moment_of(node, "Deadline", zone):
            put(node, Deadline=moment_text(task.limits["ends_by"], zone))
        put(
            node,
            ConstraintType=_CODES[limit],
            ConstraintDate=moment_text(span[limit == "ends_not_before"], zone),
        )
        held[limit].append(task.label)
    notes = [f"{_NOTES[limit]}: {some(labels)}." for limit, labels in held.items() if labels]
    if replaced:
        notes.append(
            f"A task has one constraint, so that replaces another on {some(replaced)}. "
            '"Finish no later than" becomes a deadline.'
        )
    return notes
