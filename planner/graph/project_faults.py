"""Mistakes in what only a project states: its calendars, phases and progress."""

from collections.abc import Iterator, Mapping

from planner.documents.event import Event
from planner.documents.scenario import Incident
from planner.graph.cycles import cycles
from planner.graph.faults import InputFault, Place
from planner.graph.phases import members, predecessors
from planner.model.incident import ActivityFact
from planner.model.prices import has_project_keys, is_project
from planner.model.project_keys import Phase, project_keys_in
from planner.model.timetable import Activity, Resource

_FOR_EVENTS = (
    *("minute", "slip", "overtake", "earlier", "other_day"),
    *("bystander", "give_way", "run", "hop", "smaller", "unbooked", "squeeze", "signup"),
)


def project_faults(document: Event | Incident, event: Event) -> Iterator[InputFault]:
    entries: list[tuple[Place, Activity | Resource]] = [
        ((section, name), entry)
        for section in ("resources", "activities")
        for name, entry in getattr(document, section).items()
    ]
    if not is_project(event):
        yield from _outside_a_project(document, entries) if isinstance(document, Incident) else ()
        return
    for place, entry in entries:
        yield from _exists("calendar", entry.works, event.calendars, (*place, "works"))
        if isinstance(entry, Activity):
            yield from _exists("phase", entry.phase, event.phases, (*place, "phase"))
            yield from _for_events(entry, place)
    if isinstance(document, Event):
        yield from _file_faults(document)


def _outside_a_project(
    scenario: Incident, entries: list[tuple[Place, Activity | Resource]]
) -> Iterator[InputFault]:
    advice = "is for projects. Add prices: project to the commitments file, or remove it"
    for place, entry in entries:
        typed = isinstance(entry, Activity) and not all(isinstance(x, int) for x in entry.after.values())
        for key in [*project_keys_in(entry), *["after"] * typed]:
            yield InputFault((*place, key), f"this {key} {advice}")
    for index, fact in enumerate(scenario.incident):
        if isinstance(fact, ActivityFact) and fact.has_progress:
            yield InputFault(("incident", index), f"recorded progress {advice}")


def _exists(noun: str, name: str | None, known: Mapping[str, object], place: Place) -> Iterator[InputFault]:
    if name is not None and name not in known:
        yield InputFault(
            place, f'no {noun} "{name}".', (f"{noun}s", name), (name, known, f"Add it under {noun}s.")
        )


def _for_events(task: Activity, place: Place) -> Iterator[InputFault]:
    for key in ("room", "needs_room", "plenary", "audience"):
        if getattr(task, key) or any(getattr(way, key, None) for way in task.alternatives.values()):
            advice = "List the place under uses" if "room" in key else "Remove it"
            yield InputFault((*place, key), f"a project's task has no {key}. {advice}")


def _file_faults(event: Event) -> Iterator[InputFault]:
    if event.prices not in (None, "project") and has_project_keys(event):
        message = "calendars, link types, phases and progress need the project prices"
        yield InputFault(("prices",), f"{message}. Remove this, and change single prices under points")
    for key in (key for key in _FOR_EVENTS if getattr(event.points, key) and key in event.points.stated):
        yield InputFault(("points", key), f"a project has no price for {key}. Remove it")
    for name, phase in event.phases.items():
        place = ("phases", name)
        yield from _exists("phase", phase.phase, event.phases, (*place, "phase"))
        if name in event.activities:
            yield InputFault(place, f'"{name}" is an activity too. Give one of them another id')
        for each in phase.after.keys() - event.phases.keys() - event.activities.keys():
            yield InputFault(
                (*place, "after", each),
                f'no activity or phase "{each}".',
                unknown=(each, event.activities, ""),
            )
    for circle in cycles({name: [each.phase] for name, each in event.phases.items() if each.phase}):
        yield InputFault(
            ("phases", circle[0], "phase"), f'"{circle[0]}" is part of itself. Remove one phase key'
        )


def phase_circles(phases: Mapping[str, Phase], activities: Mapping[str, Activity]) -> Iterator[InputFault]:
    follows = {name: [each for _, each, _ in predecessors(name, phases, activities)] for name in activities}
    for circle in cycles(members(phases, activities) | {k: v for k, v in follows.items() if v}):
        names = circle if len(circle) <= 12 else [*circle[:6], "...", *circle[-5:]]
        task = next(each for each in circle if each in activities)
        message = f"after goes round in a circle: {' after '.join(names)}. Remove one of these links"
        yield InputFault(("activities", task), message)
