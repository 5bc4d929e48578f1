"""A project, from a table of tasks. A stray word costs its cell and not the file, and is named."""

import math
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from planner.formats.importing.listing import Draft, Listing, Mistakes, refusal, some, tidy
from planner.formats.importing.parsing import SourceFile
from planner.formats.importing.settling import zone_of
from planner.formats.project.calendars import Shifts, SourceCalendar, end_of_work, total
from planner.formats.project.drafting import draft_project
from planner.formats.project.outline import Crew, OutlineTask, ProjectOutline
from planner.formats.table.cells import Stamp, Stamps
from planner.formats.table.columns import Header
from planner.formats.table.rows import Row, folded, rows_under
from planner.formats.table.sheets import TableSheet, is_workbook
from planner.formats.task_table import cells
from planner.formats.task_table.columns import has_clock, task_sheet
from planner.formats.task_table.week import WEEKS, Dated, possible_hours, usual_days, week_of
from planner.model.arguments import argument
from planner.model.time import DAY, LONGEST, at, local

T = TypeVar("T")
_DATES = ("start", "end", "actual_start", "actual_finish", "deadline")
_OFF = ("cancelled", "canceled", "parked", "inactive", "dropped")
_MOST_LEVELS = 100


def stamps_of(rows: list[Row], source: SourceFile) -> Stamps:
    first_day = date.fromisoformat(source.reading.date) if source.reading.date else None
    return Stamps([row.cell(field) for row in rows for field in _DATES], source.reading.dates, first_day)


def _number(text: str) -> str:
    """Spreadsheets and outlines both write 1 as 1.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def _level(row: Row) -> int:
    """By its outline level, else its outline number, else how far its name is indented."""
    with suppress(ValueError):
        if (level := float(row.text("level").replace(",", "."))) >= 0:
            return int(min(level, _MOST_LEVELS))
    if number := _number(row.text("outline")):
        return min(number.strip(".").count(".") + 1, _MOST_LEVELS)
    name = str(row.cell("title") or "")
    indent = len(name) - len(name.lstrip())
    return min(1 + indent * (indent > 1), _MOST_LEVELS)


class _TableReader:
    def __init__(self, source: SourceFile, sheet: TableSheet, header: Header) -> None:
        self.source, self.mistakes = source, Mistakes(source.path)
        listing = Listing("task-xlsx" if is_workbook(source.path) else "task-csv")
        self.timezone = zone_of(listing, source.timezone, source.path)
        found = rows_under(listing, sheet, header, self.mistakes)
        self.rows = [row for row in found if any(map(row.text, ("title", "start", "duration")))]
        self.stamps = stamps_of(self.rows, source)
        self.project = ProjectOutline(
            listing.format, "", SourceCalendar("", self.timezone), read=listing.read
        )
        self.project.document = sheet, self.stamps.order
        self.skipped: list[str] = []
        """Cells that could not be read, and that others made up for."""
        self.dates = {row.index: {x: self._stamp(row, x) for x in _DATES if row.text(x)} for row in self.rows}
        self.mistakes.check()
        self.every_day = self.project.calendar

    def _quoted(self, row: Row, field: str) -> str:
        return f'"{row.text(field)[:40]}" under {row.header.text(field)} in row {row.line}'

    def _stamp(self, row: Row, field: str) -> Stamp:
        cell = row.cell(field)
        try:
            # Primavera marks an actual date with an A, and a constrained one with a star.
            stamp = self.stamps.read(
                tidy(cell).removesuffix(" A").rstrip("*?") if isinstance(cell, str) else cell
            )
        except LookupError as error:
            raise refusal(self.source.path, row.wrong(error), row.line) from None
        except ValueError:
            stamp = Stamp()
        if stamp.day and not 1971 <= stamp.day.year <= 2200:
            self.mistakes.add(row.wrong(f"{stamp.day} is outside the years 1971 to 2200"), row.line)
        if stamp.day and stamp.zone and stamp.clocks:
            moment = datetime(*stamp.day.timetuple()[:3], tzinfo=stamp.zone) + timedelta(
                minutes=stamp.clocks[0]
            )
            moment = local(int(moment.timestamp()) // 60, self.timezone)
            return Stamp(moment.date(), (moment.hour * 60 + moment.minute,))
        return stamp if has_clock(cell) else Stamp(stamp.day)

    def _read(self, row: Row, field: str, read: Callable[[Any], T]) -> T | None:
        try:
            return None if cells.NOTHING.fullmatch(row.text(field)) else read(row.cell(field))
        except ValueError:
            return None

    def _length(self, row: Row, field: str) -> cells.Length | None:
        header = row.header.text(field) if field in row.header.columns else ""
        return self._read(row, field, lambda cell: cells.read_length(cell, header, self.project.workday))

    def _take_hours(self, hours: Shifts) -> str:
        """Returns the working days that go with them."""
        project = self.project
        project.workday, dated = total(hours), []
        for row in self.rows:
            first, last = (self.dates[row.index].get(x, Stamp()).day for x in ("start", "end"))
            length = self._length(row, "duration")
            if (
                first
                and last
                and 0 <= (last - first).days * DAY <= LONGEST
                and not (length and length.elapsed)
            ):
                dated.append(
                    Dated(first, last, (length and math.ceil(length.minutes / project.workday)) or None)
                )
        days = usual_days(dated)
        project.calendar = SourceCalendar("", self.timezone, week_of(days, hours))
        self.every_day = SourceCalendar("every day", self.timezone, week_of(list(WEEKS)[-1], hours))
        return days

    def _durations_that_fit(self, hours: Shifts) -> int:
        """How many rows' durations are the work between their times, with those hours."""
        self._take_hours(hours)
        fitting = 0
        for row in self.rows:
            start, end = (self._moment(row, x, closing=x == "end") for x in ("start", "end"))
            length = self._length(row, "duration")
            if start and end and length and length.minutes and 0 < end - start <= LONGEST:
                fitting += abs(total(self.project.calendar.spans(start, end)) - length.minutes) <= 1
        return fitting

    def read_week(self) -> None:
        starts, ends = (
            [each[x].clocks[0] for each in self.dates.values() if x in each and each[x].clocks]
            for x in ("start", "end")
        )
        hours, *others = possible_hours(starts, ends)
        hours = max([hours, *others], key=self._durations_that_fit) if others else hours
        days = self._take_hours(hours)
        clock = " and ".join("-".join(f"{x // 60:02}:{x % 60:02}" for x in shift) for shift in hours)
        self.project.assumed.append(
            f"Work goes on {days}, {clock}, with no holidays. Edit `hours` and `holidays` if not."
        )

    def _moment(self, row: Row, field: str, *, closing: bool) -> int | None:
        """A date alone stands for the start of work that day, or for its end."""
        stamp = self.dates[row.index].get(field, Stamp())
        if not stamp.day:
            return None
        hours = self.every_day.week[0]
        return at(
            stamp.day, next(iter(stamp.clocks), hours[-1][1] if closing else hours[0][0]), self.timezone
        )

    def add_task(self, row: Row, number: int) -> None:
        id = _number(row.text("id" if "id" in row.header.columns else "outline"))
        id = id or (f"row-{row.line}" if "id" in row.header.columns else str(number))
        if id in self.project.tasks:
            self.mistakes.add(row.wrong(f'two tasks have the id "{id}". Give each its own'), row.line)
        task = self.project.tasks[id] = OutlineTask(id, row.text("title"), _level(row), node=row)
        task.actual_start = self._moment(row, "actual_start", closing=False)
        task.actual_finish = self._moment(row, "actual_finish", closing=True)
        task.start = task.actual_start or self._moment(row, "start", closing=False)
        task.finish = task.actual_finish or self._moment(row, "end", closing=True)
        task.deadline = self._moment(row, "deadline", closing=True)
        if length := self._length(row, "duration"):
            task.duration, task.elapsed = length
        if cells.is_yes(row.cell("milestone")) and not task.duration:
            task.duration = 0
        if row.text("status").lower() in _OFF:
            task.parked = f'its {row.header.text("status")} is "{row.text("status")}"'
        if task.span and not -DAY // 2 < task.span[1] - task.span[0] <= LONGEST:
            self.mistakes.add(row.wrong("it ends before it starts, or lasts over ten years"), row.line)

    def add_links(self) -> None:
        tasks = self.project.tasks
        titles = Counter(folded(task.title) for task in tasks.values())
        ids = {folded(x.title): x.id for x in tasks.values() if titles[folded(x.title)] == 1}
        ids |= {folded(x.node.text("outline")): x.id for x in tasks.values()}
        # Without ids, links count the rows, unless they are outline numbers such as 1.2.
        links = [text for row in self.rows for text in cells.listed(row.cell("predecessors"))]
        by_outline = any("." in text.partition("+")[0].partition("-")[0] for text in links)
        if "id" in self.rows[0].header.columns or by_outline:
            ids |= {folded(id): id for id in tasks}
        else:
            ids |= {str(number): id for number, id in enumerate(tasks, 1)}
        ids = {f"{name}.0": id for name, id in ids.items() if name.isdecimal()} | ids
        for task in tasks.values():
            cell = task.node.text("predecessors")
            for text in (
                [cell] if cell and folded(cell) in ids else cells.listed(task.node.cell("predecessors"))
            ):
                try:
                    task.predecessors.append(cells.read_link(text, ids, self.project.workday))
                except ValueError:
                    self.project.unhonoured.append(
                        f'{task.label} follows "{text[:60]}", which names no task, so that link is not kept'
                    )

    def add_crews(self) -> None:
        spellings: dict[str, str] = {}
        for task in self.project.tasks.values():
            for name, share in cells.read_shares(task.node.cell("resources")):
                if name and share:
                    id = spellings.setdefault(folded(name), name)
                    self.project.crews.setdefault(id, Crew(id))
                    task.uses[id] = share

    def _on_its_day(self, task: OutlineTask, start: int) -> int:
        """With a date alone, it starts that day, once its predecessors are over."""
        if self.dates[task.node.index].get("start", Stamp()).clocks:
            return start
        closing = at(local(start, self.timezone).date(), self.every_day.week[0][-1][1], self.timezone)
        earlier = (self.project.tasks[x.id] for x in task.predecessors if x.kind == "FS" and x.lag >= 0)
        ends = (leaf.finish for each in earlier for leaf in each.leaves() if leaf.finish)
        return max([start, *(end for end in ends if end < closing + (task.duration == 0))])

    def _fill_in(self, task: OutlineTask) -> None:
        """Any two of start, finish and duration give the third."""
        work = partial(self.project.working_spans, task)
        if task.duration == 0 and (moment := task.start or task.finish):
            task.start = task.finish = self._on_its_day(task, moment)
        elif task.duration and task.start:
            start = self._on_its_day(task, task.start)
            end = end_of_work(work(start, start + 8 * task.duration + 7 * DAY), task.duration)
            timed = self.dates[task.node.index].get("end", Stamp()).clocks
            if not task.finish or (not timed and 0 <= task.finish - end < DAY // 2):
                task.start, task.finish = start, end
        elif task.duration and task.finish:
            spans = work(task.finish - 8 * task.duration - 7 * DAY, task.finish)
            task.start = end_of_work(spans, total(spans) - task.duration + 1) - 1
        elif task.duration is None and not task.span:
            task.start = task.finish = None
            task.parked = task.parked or "it has neither a duration nor a start and a finish"

    def fit(self, task: OutlineTask) -> None:
        edges = (local(edge, self.timezone).date() for edge in (task.start, task.finish) if edge)
        if task.duration != 0 and not task.elapsed and not all(map(self.project.calendar.shifts, edges)):
            task.calendar, task.ignores_crew_calendars = self.every_day, True
        self._fill_in(task)
        row, dates = task.node, self.dates[task.node.index]
        unread = [x for x, stamp in dates.items() if not stamp.day]
        unread += ["duration"] if not self._length(row, "duration") else []
        for field in (x for x in unread if not cells.NOTHING.fullmatch(row.text(x))):
            if field in ("start", "end", "duration") and not task.parked:
                self.skipped.append(self._quoted(row, field))
            elif row.text("status").lower() not in _OFF:
                self.project.unhonoured.append(f"{self._quoted(row, field)} is not read, for {task.label}")
        if task.span and task.span[1] < task.span[0]:
            self.mistakes.add(row.wrong("it ends before it starts. Correct its finish"), row.line)

    def add_progress(self) -> None:
        bare = [text for row in self.rows if (text := row.text("progress")).replace(".", "", 1).isdecimal()]
        read = partial(cells.read_progress, in_fractions=all(float(text) <= 1 for text in bare))
        for task in (task for task in self.project.tasks.values() if not task.children):
            row = task.node
            done = self._read(row, "progress", read)
            if done is None and not cells.NOTHING.fullmatch(row.text("progress")):
                self.project.unhonoured.append(
                    f"{self._quoted(row, 'progress')} is not read, so all of {task.label} is still to do"
                )
            task.done = done or float(cells.is_yes(row.cell("status")))
            if 0 < task.done < 1 and task.duration and (remaining := self._length(row, "remaining")):
                task.done = max(0, 1 - remaining.minutes / task.duration)

    def remarks(self, tasks: list[OutlineTask]) -> None:
        project = self.project
        if self.skipped:
            project.assumed.append(
                f"Not read, and worked out from the row's other cells: {some(self.skipped)}."
            )
        if odd := [task.label for task in tasks if task.calendar]:
            project.assumed.append(f"These start or end on a day off, so they work every day: {some(odd)}.")
        if self.stamps.first_day:
            project.start = at(self.stamps.first_day, self.every_day.week[0][0][0], self.timezone)
        elif not any(task.span for task in tasks):
            first_day = argument("date", "2026-11-09")
            raise refusal(
                self.source.path, f"no task has a date. Pass the project's first day, as in {first_day}"
            )


def read_tasks(source: SourceFile) -> Draft:
    table = task_sheet(source)
    assert table
    sheet, header = table
    for field, name in source.reading.columns.items():
        if field not in header.columns:
            raise refusal(source.path, f'no column is headed "{name}"', sheet.lines[header.row])
    reader = _TableReader(source, sheet, header)
    if not reader.rows:
        raise refusal(source.path, "it lists no tasks. Check that it is the project itself")
    project, where = reader.project, f'Sheet "{sheet.name}"' if sheet.name else "Columns"
    project.read.append(
        f"{where}: " + ", ".join(f'{x} from "{header.text(x)}"' for x in header.columns) + "."
    )
    project.read += [f'Sheet "{other.name}": not read.' for other in source.sheets if other is not sheet]
    reader.read_week()
    for number, row in enumerate(reader.rows, 1):
        reader.add_task(row, number)
    reader.mistakes.check()
    project.nest()
    reader.add_links()
    reader.add_crews()
    tasks = [task for task in project.tasks.values() if not task.children]
    for task in sorted(tasks, key=lambda task: (task.start or 0, task.duration == 0)):
        reader.fit(task)
    reader.mistakes.check()
    reader.add_progress()
    reader.remarks(tasks)
    return draft_project(project)
