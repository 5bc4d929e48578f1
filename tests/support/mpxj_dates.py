"""Prints what MPXJ makes of project files. It imports nothing from the planner."""

import json
import sys

import jpype
import mpxj  # noqa: F401


def tasks(project):
    return {str(x.getUniqueID()): x for x in project.getTasks() if x.getStart() and not x.getSummary()}


def dates(project):
    return {id: [str(x.getStart())[:16], str(x.getFinish())[:16]] for id, x in tasks(project).items()}


def is_uneven(task):
    """It is split, or its work follows a contour."""
    contours = (each.getWorkContour() for each in task.getResourceAssignments())
    return any(each and not each.isContourFlat() for each in contours)


def splits(project):
    parts = {id: task.getWorkSplits() or () for id, task in tasks(project).items() if is_uneven(task)}
    return {id: [[str(x.getStart())[:16], str(x.getEnd())[:16]] for x in each] for id, each in parts.items()}


def working_minutes(task, *edges):
    start, end = map(jpype.JClass("java.time.LocalDateTime").parse, sorted(edges))
    minutes = task.getEffectiveCalendar().getWork(start, end, jpype.JClass("org.mpxj.TimeUnit").MINUTES)
    return round(minutes.getDuration()) * (1 if edges[0] <= edges[1] else -1)


def recalculated(project):
    none = jpype.JClass("org.mpxj.Duration").getInstance(0, jpype.JClass("org.mpxj.TimeUnit").HOURS)
    # The scheduler insists on values that files leave out when they are zero.
    for task in project.getTasks():
        task.setDuration(task.getDuration() or none)
        task.setActualDuration(task.getActualDuration() or none)
        task.setRemainingDuration(task.getRemainingDuration() or task.getDuration())
        if task.getConstraintType() is None:
            task.setConstraintType(jpype.JClass("org.mpxj.ConstraintType").AS_SOON_AS_POSSIBLE)
    for each in project.getResourceAssignments():
        each.setWork(each.getWork() or none)
        each.setActualWork(each.getActualWork() or none)
        each.setRemainingWork(each.getRemainingWork() or each.getWork())
    start = project.getProjectProperties().getStartDate()
    jpype.JClass("org.mpxj.cpm.MicrosoftScheduler")().schedule(project, start)
    return dates(project)


def seen(project):
    read, uneven = dates(project), splits(project)
    after = recalculated(project)
    moved = {
        id: [working_minutes(task, *pair) for pair in zip(read[id], after[id], strict=True)]
        for id, task in tasks(project).items()
        if read.get(id, after[id]) != after[id]
    }
    return {"read": read, "recalculated": after, "moved": moved, "uneven": uneven}


if __name__ == "__main__":
    jpype.startJVM("-XX:TieredStopAtLevel=1")
    projects = map(jpype.JClass("org.mpxj.reader.UniversalProjectReader")().read, sys.argv[1:])
    print(json.dumps(list(map(seen, projects))))
