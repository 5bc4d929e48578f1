"""A plan's changes in words. Every list of changes, on any surface, is laid out from `change_rows`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, NamedTuple

from planner.documents.views import ChangeView, PartView, PlanView, ScheduleEntry
from planner.model.time import duration_text
from planner.model.wording import DayStyle, counted, day_name, moment_text, names, span_text
from planner.remedies import REMEDIES

NOT_PLACED = "not placed"
_KINDS = {name: each.summary for name, each in REMEDIES.items() if each.summary} | {"place": "newly placed"}


def activity_name(entry: ScheduleEntry) -> str:
    return entry.title or entry.activity


def other_id(entry: ScheduleEntry) -> str | None:
    """The id to show beside the name, unless the name is the id."""
    return entry.activity if entry.activity != activity_name(entry) else None


def room_name(part: PartView) -> str | None:
    return part.room and part.name_of(part.room)


def _in_room(part: PartView) -> str:
    return f" in {room_name(part)}" if part.room else ""


def slot(part: PartView, *, style: DayStyle = "short") -> str:
    """As in "Sat 7 Nov 10:00-10:45 in hall-a"."""
    return span_text(part.start, part.end, style=style) + _in_room(part)


def whereabouts(entry: ScheduleEntry) -> str:
    """When and where each of its parts starts."""
    return names(moment_text(part.start) + _in_room(part) for part in entry.parts) or "not on the schedule"


def _dropped(entry: ScheduleEntry) -> str:
    return "does not resume" if entry.done else "cancelled"


def was_and_now(change: ChangeView) -> tuple[str, str]:
    """Both placements in full, for an agent: the times are spelled as its tools take them."""
    casts = {frozenset(part.uses) for part in (*change.before, *change.parts)}
    with_uses = len(casts) > 1 or (not change.before and any(casts))

    def placement(parts: Sequence[PartView]) -> str:
        return "; ".join(
            slot(part, style="iso")
            + (f", {part.audience:,} people" if parts[1:] and part.audience is not None else "")
            + (f", using {', '.join(part.uses) or 'nothing'}" if with_uses else "")
            for part in parts
        )

    way = f", as {change.alternative}" if change.alternative else ""
    now = placement(change.parts) + way if change.parts else _dropped(change)
    return placement(change.before) or NOT_PLACED, now


def minutes_between(start: datetime, end: datetime) -> int:
    return round(end.timestamp() - start.timestamp()) // 60


def _new_time(part: PartView, was: PartView | None) -> str:
    """As in "10:10 (10m later)". Empty if the start stays."""
    if was is None:
        return span_text(part.start, part.end)
    if not (shift := minutes_between(was.start, part.start)):
        return ""
    same_day = part.start.date() == was.start.date()
    amount = f" ({duration_text(abs(shift))} {'later' if shift > 0 else 'EARLIER'})" if same_day else ""
    return moment_text(part.start, was.start.date()) + amount


def _new_placement(part: PartView, change: ChangeView) -> str:
    split = len(change.parts) > 1
    said = [_new_time(part, next(iter(change.before), None))]
    if "other_day" in change.remedies and part.start.date() != change.before[0].start.date():
        said[0] += " (ANOTHER DAY)"
    if [part.room] != ([each.room for each in change.before] or [None]) or (split and part.room):
        said.append(room_name(part) or "no room")
    if split and part.audience is not None:
        said.append(f"{part.audience:,} people")
    return ", ".join(filter(None, said))


def _manner(change: ChangeView) -> list[str]:
    """What changes besides time and room."""
    new, said = change.parts[0], []
    if change.alternative:
        said.append(f"as {change.alternative}")
    if change.before:
        was = change.before[0]
        lost, gained = (
            ", ".join(map(a.name_of, sorted({*a.uses} - {*b.uses}))) for a, b in ((was, new), (new, was))
        )
        if lost or gained:
            said.append(
                f"{gained} for {lost}" if lost and gained else f"without {lost}" if lost else f"with {gained}"
            )
        length, before = minutes_between(new.start, new.end), minutes_between(was.start, was.end)
        if change.done:
            said.append(f"resumes, until {moment_text(new.end, new.start.date())}")
        elif length != before and "shorten" not in change.remedies:
            said.append(f"until {moment_text(new.end, new.start.date())}")
    elif new.uses:
        said.append(f"with {names(map(new.name_of, new.uses))}")
    return [*said, *change.manner]


def outcome(change: ChangeView) -> list[str]:
    """What becomes of an activity, a phrase for each part, leaving out whatever stays the same."""
    if change.cancelled or not change.parts:
        return [_dropped(change)]
    phrases = [*(_new_placement(part, change) for part in change.parts), ", ".join(_manner(change))]
    if len(change.parts) == 1:
        phrases = [", ".join(filter(None, phrases))]
    return [phrase for phrase in phrases if phrase] or ["same time and place"]


def fate(change: ChangeView | None) -> str:
    """The outcome on one line. None is an activity that the plan leaves alone."""
    return "; ".join(outcome(change)) if change else "stays as it is"


class Group(NamedTuple):
    """The changes under one heading. Groups sort in reading order, which is why the kinds are so named."""

    kind: Literal["cancelled", "changed", "newly placed"]
    day: date = date.min
    room: str = ""

    @classmethod
    def of(cls, change: ChangeView) -> "Group":
        if change.cancelled or not change.before:
            return cls("cancelled" if change.cancelled else "newly placed")
        return cls("changed", change.before[0].start.date(), room_name(change.before[0]) or "")

    @property
    def heading(self) -> str:
        if self.kind != "changed":
            return self.kind.capitalize()
        return day_name(self.day) + (f", was in {self.room}" if self.room else "")


def in_reading_order(changes: Sequence[ChangeView]) -> list[ChangeView]:
    """Cancellations, then each day and room by time, then what is newly placed."""

    def order(change: ChangeView) -> tuple[Group, list[float]]:
        return Group.of(change), [part.start.timestamp() for part in change.before or change.parts]

    return sorted(changes, key=order)


@dataclass(frozen=True)
class ChangeRow:
    """One line in a list of changes. Its words are made on demand, since most lists are cut short."""

    number: int
    """Timelines mark its bars with this."""
    change: ChangeView

    @property
    def group(self) -> Group:
        return Group.of(self.change)

    @property
    def cancelled(self) -> bool:
        return self.change.cancelled

    @property
    def needs_consent(self) -> bool:
        """An earlier start or another day, which its people have not agreed to."""
        return not {"earlier", "other_day"}.isdisjoint(self.change.remedies)

    @property
    def points(self) -> int:
        return self.change.points

    @property
    def name(self) -> str:
        return activity_name(self.change)

    @property
    def id(self) -> str | None:
        return other_id(self.change)

    @property
    def was(self) -> list[str]:
        return [slot(part) for part in self.change.before] or [NOT_PLACED]

    @property
    def old_start(self) -> str:
        """The time alone, for a row under its group's heading."""
        return "".join(moment_text(part.start, part.start.date()) for part in self.change.before[:1])

    @property
    def old_day_and_room(self) -> str:
        """For a cancellation, whose heading gives neither."""
        was = next(iter(self.change.before), None)
        lead = "the rest of it; was " if self.change.done else "was "
        return lead + ", ".join(filter(None, (day_name(was.start), room_name(was)))) if was else ""

    @property
    def becomes(self) -> list[str]:
        return outcome(self.change)

    @property
    def fate(self) -> str:
        return "; ".join(self.becomes)


def change_rows(changes: Sequence[ChangeView]) -> list[ChangeRow]:
    return [ChangeRow(number, change) for number, change in enumerate(in_reading_order(changes), 1)]


def numbered(changes: Sequence[ChangeView]) -> list[tuple[int, ChangeView]]:
    """Each change, with the number of the row that tells of it."""
    return [(row.number, row.change) for row in change_rows(changes)]


def _kinds(change: ChangeView) -> Iterator[str]:
    for remedy in change.remedies:
        if remedy == "swap":
            same = {part.room for part in change.before} <= {part.room for part in change.parts}
            yield "with a substitute" if same else "in another room"
        elif remedy == "cancel" and change.done:
            yield "ended early"
        elif remedy in _KINDS:
            yield _KINDS[remedy]
    if (
        not change.remedies
        and change.before
        and change.parts
        and change.parts[-1].end > change.before[-1].end
    ):
        yield "given longer"


def change_count(plan: PlanView) -> str:
    return counted(len(plan.changes), "change")


def change_summary(plan: PlanView) -> str:
    """The count of changes, in all and by kind."""
    if not plan.changes and plan.project and plan.project.late > 0 and plan.verdict != "FAIL":
        return "No other task needs to move."
    if not plan.changes:
        return "Nothing needs to change." if plan.verdict != "FAIL" else "It changes nothing."
    counts = Counter(kind for change in in_reading_order(plan.changes) for kind in _kinds(change))
    kinds = ", ".join(f"{count:,} {words}" for words, count in counts.items())
    return f"{change_count(plan)}{': ' if kinds else ''}{kinds}."
