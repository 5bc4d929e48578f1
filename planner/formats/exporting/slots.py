"""The current schedule as flat slots, which is how every outside format sees it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from planner.documents.plan import PlanDocument, Situation
from planner.documents.views import ScheduleEntry
from planner.model.addresses import without_address
from planner.model.incident import ActivityFact
from planner.model.placement import Placement
from planner.model.time import minutes_of
from planner.model.timetable import Activity, Resource
from planner.model.windows import overlap


@dataclass(frozen=True, slots=True)
class Slot:
    """One part of an activity. A cancelled one keeps its last time, so that calendars can find it."""

    id: str
    activity: Activity
    part: int
    """From 1. An activity has further parts if it was split, or interrupted and resumed."""
    status: Literal["scheduled", "cancelled", "parked"]
    start: int | None
    duration: int
    room: str | None
    audience: int | None
    uses: tuple[str, ...]
    revision: int
    given_up: bool = False
    """It is what was left of an interrupted activity that does not resume."""

    @property
    def key(self) -> str:
        return self.id if self.part == 1 else f"{self.id}-part{self.part}"

    @property
    def title(self) -> str:
        return self.activity.title or self.id

    @property
    def span(self) -> tuple[int, int]:
        assert self.start is not None
        return self.start, self.start + self.duration


@dataclass(frozen=True)
class SlotSchedule:
    situation: Situation
    resources: dict[str, Resource]
    slots: tuple[Slot, ...]
    proposal: str | None = None
    """If it shows a plan that is not applied, the words that the file must carry."""
    plan: PlanDocument | None = None
    """That plan."""

    @property
    def timezone(self) -> str:
        return self.situation.event.timezone

    @property
    def scheduled(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.status == "scheduled"]

    def name(self, resource: str | None) -> str:
        """What people call a resource."""
        known = self.resources.get(resource or "")
        return without_address((known and known.name) or resource or "")

    def names(self, slot: Slot) -> list[str]:
        return [self.name(resource) for resource in slot.uses]


def with_cancelled_in_sight(schedule: SlotSchedule) -> SlotSchedule:
    """Each cancelled talk stays in its slot under a title that says so, unless another has taken the slot."""
    scheduled = schedule.scheduled

    def kept(slot: Slot) -> Slot:
        if slot.status != "cancelled" or slot.part > 1 or slot.start is None:
            return slot
        if slot.room and any(each.room == slot.room and overlap(each.span, slot.span) for each in scheduled):
            return slot
        marked = slot.activity.model_copy(update={"title": f"CANCELLED: {slot.title}"})
        return replace(slot, activity=marked, status="scheduled")

    return replace(schedule, slots=tuple(map(kept, schedule.slots)))


def flatten(situation: Situation, entries: Iterable[ScheduleEntry]) -> SlotSchedule:
    resources, activities = situation.known_things()
    earlier: dict[str, list[Placement]] = defaultdict(list)
    for stage in situation.history:
        for id, placement in stage.changes.items():
            earlier[id].append(placement)
    # An overrun is a fact and no plan's change, but calendars must still hear of the new end.
    overruns = Counter(
        fact.activity
        for scenario in (*(stage.scenario for stage in situation.history), situation.scenario)
        for fact in scenario.incident
        if isinstance(fact, ActivityFact) and fact.duration is not None
    )
    slots: list[Slot] = []
    for entry in entries:
        id = entry.activity
        slots += _slots(entry, activities[id], earlier.get(id, []), entry.revision + overruns[id])
    return SlotSchedule(situation, resources, tuple(slots))


def _slots(entry: ScheduleEntry, activity: Activity, earlier: list[Placement], revision: int) -> list[Slot]:
    id, slots = entry.activity, []
    for number, view in enumerate((*entry.done, *entry.parts), 1):
        start = minutes_of(view.start)
        length = minutes_of(view.end) - start
        slots.append(
            Slot(
                id,
                activity,
                number,
                "scheduled",
                start,
                length,
                view.room,
                view.audience,
                view.uses,
                revision,
            )
        )
    if entry.done and entry.cancelled:
        # The rest does not take place. A calendar may hold it already, if an earlier plan resumed it.
        last_held, left = slots[-1], activity.duration - sum(each.duration for each in slots)
        rest = replace(last_held, part=last_held.part + 1, start=last_held.span[1], duration=max(0, left))
        slots.append(replace(rest, status="cancelled", given_up=True))
    # Parts that an earlier plan announced and that are now gone.
    for number in range(len(slots) + 1, max((len(each.parts) for each in earlier), default=0) + 1):
        last = next(each for each in reversed(earlier) if len(each.parts) >= number)
        part = last.parts[number - 1]
        where = part.room, part.audience, tuple(last.uses)
        slots.append(Slot(id, activity, number, "cancelled", part.start, last.duration, *where, revision))
    if not slots:
        where = activity.room, activity.audience, tuple(activity.uses)
        status: Literal["cancelled", "parked"] = "cancelled" if entry.cancelled else "parked"
        slots.append(Slot(id, activity, 1, status, activity.start, activity.duration, *where, revision))
    return slots
