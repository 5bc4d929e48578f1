"""The named price lists, and which of them judges a plan."""

from planner.model.base import Frozen
from planner.model.project_keys import project_keys_in
from planner.model.time import DAY
from planner.model.timetable import ROOM, Points, PriceList, Resource, Timetable

USUAL_WARNING = 60
SMALL_ROOM = 50
"""The seats that rank 1 suggests."""
LISTS: dict[PriceList, dict[str, int | None]] = {
    "flat": {},
    "people": {
        "slip": 1,
        "overtake": 2000,
        "shorten": 5,
        "shorten_break": 1,
        "swap": 100,
        "smaller": 1300,
        "unbooked": 2000,
        "move": 200,
        "earlier": 200,
        "other_day": 500,
        "squeeze": 300,
        "cancel": 10_000,
        "bystander": 3,
        "disturb": 2000,
        "cancel_bystander": 100_000,
        "give_way": 10_000,
        "run": 24,
        "hop": 2000,
        "money": 100,
        "access": 4000,
        "signup": 10,
    },
    "project": {
        "finish": 1000,
        "milestone": 100,
        "move": 5,
        "minute": 0,
        "shift": 1,
        "shorten": 1,
        "again": 0,
        "without": 20_000,
        "cancel": 100_000,
        "money": 100,
    },
    "fewest-changes": {
        **dict.fromkeys(("swap", "move", "minute", "split", "shorten", "overtime", "without"), 0),
        **dict.fromkeys(("alternative", "again"), 0),
        "any_change": 1,
        "cancel": 1,
        "access": 0,
    },
}
"""Where each differs from the defaults of `Points`."""
_UNSTATED_FLAT = {key: LISTS["people"][key] for key in ("money", "earlier")}
"""Only a file that asks for `flat` has money for nothing, and earlier starts without warning."""


class Prices(Frozen):
    """A list with every price written out, so that a stored plan keeps its points when the list changes."""

    name: PriceList
    points: Points


def has_project_keys(event: Timetable) -> bool:
    """Whether it says anything that only a project can."""
    tasks = event.activities.values()
    typed = any(not isinstance(link, int) for each in tasks for link in each.after.values())
    stated = project_keys_in(event) or any(map(project_keys_in, event.resources.values()))
    return typed or bool(stated) or any(map(project_keys_in, tasks))


def usual_list(event: Timetable) -> PriceList:
    """Tasks that follow one another, outside any room, have no audience to warn and no speaker to ask."""
    tasks = event.activities.values()
    pauses = event.may.pause or any(each.may.pause for each in tasks)
    if any(each.room for each in tasks) or not (pauses or any(each.after for each in tasks)):
        return "people"
    starts = [each.start for each in tasks if each.start]
    over_days = event.hours is not None and max(starts, default=0) - min(starts, default=0) >= DAY
    ways = (way for each in tasks for way in each.alternatives.values())
    attended = any(each.plenary or each.audience or each.needs_room for each in tasks)
    roomless = not any(way.room or way.needs_room for way in ways) and not any(
        each.kind == ROOM for each in event.resources.values()
    )
    return "project" if (pauses or over_days) and roomless and not attended else "flat"


def is_project(event: Timetable) -> bool:
    return prices_of(event).name == "project"


def prices_of(event: Timetable, default: PriceList | None = None) -> Prices:
    name = "project" if has_project_keys(event) else event.prices or default or usual_list(event)
    usual = LISTS[name] if event.prices or default or name != "flat" else _UNSTATED_FLAT
    return Prices(name=name, points=Points(**dict(Points()) | usual | event.points.stated))


def warning_of(event: Timetable) -> int:
    return USUAL_WARNING if event.warning is None else event.warning


def day_warning_of(event: Timetable) -> int:
    """For a start on an earlier day, when nobody concerned may be there to hear of it."""
    return DAY if event.warning is None else event.warning


def size_of(room: Resource) -> int | None:
    """Its seats, or else what its rank suggests: twice as many for each rank above."""
    if room.seats is not None or room.rank is None:
        return room.seats
    return SMALL_ROOM << (room.rank - 1)
