"""The current schedule, a line for each session."""

from itertools import groupby

from rich.console import Console
from rich.segment import Segments
from rich.text import Text

from planner.model.wording import counted, day_name, moment_text, names, span_text
from planner.planning.listing import ScheduleListing, Session
from planner.render.terminal.question import show_question
from planner.render.text import line
from planner.wording.projects import last_day

_WIDEST_ROOM = 22
_MARKS = {"now": "bold green", "next": "bold cyan", None: ""}


def _remark(session: Session, in_days: bool) -> str:
    if session.status == "cancelled":
        return "CANCELLED"
    if not (session.changed and session.start):
        return ""
    if session.was_start is None:
        return "added"
    if in_days and session.was_start.date() != session.start.date():
        return f"was {day_name(session.was_start)}"
    time = moment_text(session.was_start, session.start.date()) if session.was_start != session.start else ""
    room = f"in {session.was_room}" if session.was_room and session.was_room != session.room else ""
    return " ".join(filter(None, ("was", time, room))) if time or room else "new length"


def _when(session: Session, in_days: bool) -> str:
    start, end = session.start, session.end
    if not (start and end):
        return ""
    if in_days:
        days = (day_name(x, style="year")[4:] for x in (start, last_day(end) if start < end else end))
        return "  ".join(each.rjust(11) for each in days) + "  "
    return span_text(start, end, start.date()).ljust(11) + " "


def _lines(out: Console, session: Session, rooms: int, marks: int, in_days: bool) -> list[Text]:
    """The title wraps under itself. So does all that a long room name or a span of days pushes along."""
    lead = line(((session.on or "").ljust(marks), _MARKS[session.on]), _when(session, in_days))
    room = line((session.room or "", "cyan"))
    room.pad_right(max(0, rooms - room.cell_len) + bool(rooms))
    remark, people = _remark(session, in_days), names(session.people, 4)
    body = line(
        session.title or session.activity,
        (f" ({people})" if people else "", "dim"),
        (f" {remark}" if remark else "", "bold red" if session.status == "cancelled" else "yellow"),
    )
    lead += room
    width = max(20, out.width - lead.cell_len)
    rows = [body] if body.cell_len <= width else list(body.wrap(out, width))
    lines = [(Text(" " * lead.cell_len) if number else lead) + row for number, row in enumerate(rows)]
    for each in lines:
        each.rstrip()
    return lines


def show_schedule(out: Console, result: ScheduleListing) -> None:
    show_question(out, result)
    sessions = result.sessions
    rooms = min(_WIDEST_ROOM, max((line(each.room or "").cell_len for each in sessions), default=0))
    marks = 5 if any(each.on for each in sessions) else 0
    lengths = (each.end - each.start for each in sessions if each.start and each.end)
    in_days = result.is_project and any(each.days for each in lengths)

    def heading(session: Session) -> str:
        if session.start is None:
            return "Not scheduled"
        return f"{'':{marks}}{'Start':>11}  {'Finish':>11}  Task" if in_days else day_name(session.start)

    for title, members in groupby(sessions, key=heading):
        out.print()
        out.print(line((title, "bold")))
        rows = (row for x in members for row in _lines(out, x, rooms if x.start else 0, marks, in_days))
        out.print(Segments(part for row in rows for part in row.render(out, end="\n")), crop=False)
    if len(sessions) < result.total or not sessions:
        out.print()
        out.print(f"Showing {len(sessions):,} of {counted(result.total, 'entry', 'entries')}.")
