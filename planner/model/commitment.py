"""A promise: what was said, to whom, and how much it matters. Rules add the fields that test it."""

from typing import Literal

from planner.model.base import Count, Frozen, Id, Ids, Sequence, Text
from planner.model.proof import Proof
from planner.model.time import Time
from planner.model.timetable import Activity

Strength = Literal["hard", "waivable", "soft"]


class Selection(Frozen):
    """Activities that match every key given, by their published values. `{}` selects all."""

    tag: Ids = ()
    """It has one of these tags."""
    room: Ids = ()
    """It is published in one of these rooms."""
    resource: Ids = ()
    """It uses one of these."""
    starts_after: Time | None = None
    """It is published with a later start than this, or with none."""
    starts_before: Time | None = None
    """It is published with an earlier start than this, or with none."""

    def matches(self, activity: Activity) -> bool:
        start = activity.start
        if start is not None and not (self.starts_after or 0) < start < (self.starts_before or start + 1):
            return False
        return (
            (not self.tag or any(each in self.tag for each in activity.tags))
            and (not self.room or activity.room in self.room)
            and (not self.resource or any(each in self.resource for each in (activity.room, *activity.uses)))
        )


class Commitment(Frozen):
    promise: Text | None = None
    to: Ids = ()
    """Who was promised."""
    owner: Id | None = None
    """Who may waive it."""
    strength: Strength = "hard"
    points: Count | None = None
    """The price of breaking it. Default 2000 if waivable, 500 if soft."""
    per: Literal["breach", "minute", "hour", "day"] | None = None
    """Charge `points` for each breach, or for each started minute, hour or day of one. Default: once."""
    activities: Sequence = ()
    select: Selection | None = None
    """More activities, after the listed ones and in published order."""
    proof: Proof = {}
    """The evidence needed to call it kept."""
