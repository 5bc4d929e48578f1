"""What a project's planner reads first. Every length is working minutes on the project's calendar."""

from datetime import datetime
from typing import Literal

from planner.model.base import Frozen
from planner.model.money import Total


class TaskView(Frozen):
    activity: str
    title: str | None
    phase: str | None
    milestone: bool
    state: Literal["done", "under_way", "to_do"]
    start: datetime
    end: datetime
    start_before: datetime | None
    """As it stood before this incident."""
    end_before: datetime | None
    late: int
    """How much later it ends than it did."""
    slack: int | None
    """Its total float: how much later it could end, given links and crews, without a later finish."""
    slack_before: int | None


class Margin(Frozen):
    """How a promised date stands."""

    commitment: str
    promise: str | None
    activity: str
    """The task that decides it."""
    due: datetime
    reached: datetime
    margin: int
    """Negative if it is missed."""
    margin_before: int | None


class ProjectView(Frozen):
    workday: int
    """The minutes in a working day."""
    finish: datetime
    finish_before: datetime
    late: int
    """Negative if it finishes sooner than before this incident."""
    finish_published: datetime | None
    """As the file has it, without any applied plan."""
    late_in_all: int
    margins: tuple[Margin, ...]
    critical_path: tuple[str, ...]
    """The unfinished tasks that decide the finish, through links and crews, from first to last."""
    tasks: tuple[TaskView, ...]


class Recovery(Frozen):
    """One way to win time back, on top of a plan."""

    kind: Literal["alternative", "rent", "stand_in", "extra_unit", "shorten"]
    subject: str
    """A task or a resource."""
    detail: str | None
    """The alternative's name."""
    amount: int
    """Units, or the working minutes cut."""
    gain: int
    finish: datetime
    cost: Total | None
    """None if the file gives no price."""
