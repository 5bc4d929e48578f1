"""The keys of a commitments file that only a project has: calendars, phases, date constraints, progress."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from planner.model.base import Count, Frozen, Id, Text, keyed, listed
from planner.model.links import Links
from planner.model.time import DAY, USUAL_WORKDAY, Duration, Time
from planner.model.windows import Period, Windows

WEEKDAY_HOURS = tuple(Period(start * 60, end * 60, (0, 1, 2, 3, 4)) for start, end in ((8, 12), (13, 17)))
"""The hours of a project that states none."""

After = Annotated[
    dict[Id, Links],
    BeforeValidator(
        lambda value: keyed(value, 0), json_schema_input_type=list[str] | dict[str, str | list[str]] | str
    ),
]


class WorkWeek(Frozen):
    during: Windows
    hours: Windows
    """They replace the usual hours for that time."""


class WorkingTime(Frozen):
    """A calendar. A key that it leaves out is as the project has it."""

    hours: Windows | None = None
    holidays: Windows | None = None
    work_weeks: tuple[WorkWeek, ...] | None = None


class Phase(Frozen):
    """A group of tasks. It has no work or dates of its own."""

    title: Text | None = None
    phase: Id | None = None
    """The phase that it is part of."""
    after: After = {}
    """A link to its start binds all its tasks, and one to its finish the last of them."""


class ProjectKeys(Frozen):
    workday: Annotated[Duration, Field(gt=0, le=DAY)] | None = None
    """The length of `1wd`. Default: the mean working day of `hours`."""
    holidays: Windows = ()
    """When nobody works."""
    work_weeks: tuple[WorkWeek, ...] = ()
    """Other hours for a while. The last that matches counts."""
    calendars: dict[Id, WorkingTime] = {}
    """For `works`, on a task or a resource."""
    phases: dict[Id, Phase] = {}
    status_date: Time | None = None
    """When progress was recorded. Nothing unfinished is planned before it."""
    unhonoured: Annotated[tuple[Text, ...], BeforeValidator(listed)] = ()
    """What affects the schedule and is not in this file, a sentence for each. Every plan lists these, and
    needs approval."""


class UnitsDuring(Frozen):
    during: Windows
    units: Count


class CrewKeys(Frozen):
    works: Id | None = None
    """Its calendar, if not the project's."""
    leave: Windows = ()
    """Its tasks pause for these."""
    units_during: tuple[UnitsDuring, ...] = ()
    """Another number of units for a while. The last that matches counts."""


class TaskProgress(Frozen):
    actual_start: Time | None = None
    actual_finish: Time | None = None
    remaining: Duration | None = None
    """The work that is left of a task under way."""

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.actual_start and self.actual_finish and self.actual_finish < self.actual_start:
            raise ValueError("actual_finish is before actual_start. Correct one of them")
        if self.actual_finish and self.remaining:
            raise ValueError("a task with an actual_finish has no work remaining. Remove one of the two")
        if self.actual_start and not self.actual_finish and self.remaining is None:
            raise ValueError("say how far it has got: add remaining, such as 2wd, or actual_finish")
        return self

    @property
    def has_progress(self) -> bool:
        return self.actual_finish is not None or self.remaining is not None


class WorkSplit(Frozen):
    after: Annotated[Duration, Field(gt=0)]
    """The work done before the gap."""
    gap: Duration
    """In working time."""


class TaskKeys(TaskProgress):
    phase: Id | None = None
    works: Id | None = None
    """Its calendar. Default: its resources' calendars, or else the project's."""
    works_alone: bool = False
    """Its resources' calendars and leave do not bind it."""
    elapsed: bool = False
    """It runs round the clock, as concrete cures."""
    splits: tuple[WorkSplit, ...] = ()
    """Gaps in the work, which move with it."""
    not_before: Time | None = None
    """No plan starts it before this."""
    ends_not_before: Time | None = None
    """No plan ends it before this."""
    resumes: Time | None = None
    """When its `remaining` work is due to go on."""


_KEYS = {key for keys in (ProjectKeys, CrewKeys, TaskKeys) for key in keys.model_fields}


def project_keys_in(entry: ProjectKeys | CrewKeys | TaskKeys) -> list[str]:
    """Those to which it gives a value."""
    stated = entry.model_fields_set & _KEYS
    return sorted(key for key in stated if getattr(entry, key)) if stated else []


def workday_of(workday: int | None, hours: tuple[Period, ...] | None) -> int:
    weekly = [each for each in hours or () if each.weekdays]
    if workday or not weekly:
        return workday or USUAL_WORKDAY
    days = {day for each in weekly for day in each.weekdays}
    return min(DAY, sum((each.end - each.start) * len(each.weekdays) for each in weekly) // len(days))
