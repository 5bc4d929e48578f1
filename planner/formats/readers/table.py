"""A programme, its rooms and its roster, from CSV files and workbooks as people keep them."""

import copy
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any
from unicodedata import normalize

from planner.formats.listing import Item, Listing, Mistakes, Person, Room, refusal, some, tidy
from planner.formats.readers.cells import Stamp, Stamps, read_count, read_length
from planner.formats.readers.columns import PROGRAMME, ROOMS, ROSTER, Header, Names, find_header
from planner.formats.readers.sheets import Sheet, is_workbook, read_sheets
from planner.model.source import Attendee, Reading
from planner.model.time import DAY

FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@])")
"""The apostrophe that keeps a spreadsheet from running a cell as a formula."""
_OFF = ("n", "no", "false", "0", "cancelled", "canceled", "withdrawn", "rejected", "declined", "parked")
_TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt|totale|totaal)( \w+)? ?:?", re.IGNORECASE)
_AMOUNT = re.compile(r"[\d.,' ]*")
_TIMES = ("date", "start", "end", "end_date")


@dataclass
class Row:
    sheet: Sheet
    header: Header
    index: int

    @property
    def line(self) -> int:
        return self.sheet.lines[self.index]

    def cell(self, field: str) -> Any:
        cells, column = self.sheet.rows[self.index], self.header.columns.get(field)
        return cells[column] if column is not None and column < len(cells) else None

    def text(self, field: str) -> str:
        return FORMULA_GUARD.sub("", tidy(self.cell(field)))

    def parts(self, field: str, commas: bool = True) -> tuple[str, ...]:
        text = FORMULA_GUARD.sub("", str(self.cell(field) or ""))
        return tuple(filter(None, map(tidy, re.split(r"[;|\n,]" if commas else r"[;|\n]", text))))

    def wrong(self, error: object) -> str:
        return f'sheet "{self.sheet.name}": {error}' if self.sheet.name else str(error)


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold().rstrip(".,")


def _is_footer(cells: list[Any]) -> bool:
    """A row of totals, or the fence around pasted text. It must not become a room that seats everyone."""
    filled = [text for cell in cells if (text := tidy(cell))]
    if len(filled) == 1 and filled[0].startswith("```"):
        return True
    return bool(_TOTAL.fullmatch(filled[0])) and all(_AMOUNT.fullmatch(text) for text in filled[1:])


def _rows(listing: Listing, sheet: Sheet, header: Header, mistakes: Mistakes) -> Iterator[Row]:
    for name in header.doubled:
        mistakes.add(f'two columns are headed "{name}". Rename one', sheet.lines[header.row])
    for line, column in sheet.uncomputed:
        if line > header.row and column - 1 in header.columns.values():
            message = "a formula was saved without its result. Open the workbook in a spreadsheet and save it"
            mistakes.add(f'sheet "{sheet.name}": {message}', line)
            mistakes.check()
    for index in range(header.row + 1, len(sheet.rows)):
        cells, row = sheet.rows[index], Row(sheet, header, index)
        if not sheet.name and any(map(tidy, cells[len(header.cells) :])):
            message = (
                f'this row has more cells than the header. Quote any cell that holds "{sheet.separator}"'
            )
            mistakes.add(message, row.line)
        elif any(map(tidy, cells)) and cells != header.cells:
            if _is_footer(cells):
                first = next(filter(None, map(tidy, cells)))
                listing.read.append(row.wrong(f'Row {row.line}, "{first}", is a footer and is not read.'))
            else:
                yield row


def _sheets(path: Path, names: Names, chosen: Mapping[str, str]) -> list[Sheet]:
    return read_sheets(path, lambda rows: len(find_header(rows, names, chosen).columns))


def _add_rooms(listing: Listing, sheet: Sheet, mistakes: Mistakes) -> bool:
    header = find_header(sheet.rows, ROOMS, {})
    if "room" not in header.columns or len(header.columns) < 2:
        return False
    used = {_folded(item.room): item.room for item in listing.items}
    given: dict[str, int | None] = {}
    for row in _rows(listing, sheet, header, mistakes):
        try:
            name, seats = row.text("room"), read_count(row.cell("seats"))
            if given.setdefault(name, seats) != seats:
                raise ValueError(f'"{name}" is listed twice, with different seats. Keep one')
        except ValueError as error:
            mistakes.add(row.wrong(error), row.line)
            continue
        if name:
            room = listing.rooms[used.get(_folded(name), name)]
            room.seats, room.features = seats, row.parts("features")
    if spare := [name for name in given if name and _folded(name) not in used]:
        listing.assumed.append(
            f"Rooms that hold nothing are free to use: {some(spare)}. Check their spelling."
        )
    return True


def _add_roster(listing: Listing, sheet: Sheet, mistakes: Mistakes) -> bool:
    header = find_header(sheet.rows, ROSTER, {})
    if "name" not in header.columns:
        return False
    for row in _rows(listing, sheet, header, mistakes):
        name = row.text("name")
        id = row.text("id") or name or row.text("email")
        if id in listing.roster or not id:
            message = f'"{id}" is listed twice. Add an id column' if id else "this attendee has no name"
            mistakes.add(row.wrong(message), row.line)
        listing.roster[id] = Attendee(
            name=name if name not in ("", id) else None,
            email=row.text("email") or None,
            needs=tuple(
                need for need in row.parts("needs") if need.lower() not in ("none", "no", "n/a", "-")
            ),
            attends=row.parts("attends"),
        )
    return True


def add_side_table(listing: Listing, path: Path, kind: str) -> None:
    """Read a separate file of `rooms` or a `roster` into the listing."""
    before = copy.deepcopy((listing.rooms, listing.roster))
    names, add, needed = {
        "rooms": (ROOMS, _add_rooms, "room and seats"),
        "roster": (ROSTER, _add_roster, "name, and any of id, email, needs and attends"),
    }[kind]
    mistakes, sheets = Mistakes(path), _sheets(path, names, {})
    sheets.sort(key=lambda sheet: kind[:4] not in sheet.name.lower())
    if not any(add(listing, sheet, mistakes) for sheet in sheets):
        raise refusal(path, f"it has no header that names {needed}. Add one")
    mistakes.check()
    if (listing.rooms, listing.roster) == before:
        listing.read.append(f"{path.name} adds nothing. Check that it has rows under its header.")


def _moment(day: date, minute: int, stamp: Stamp) -> datetime:
    return datetime.combine(day, time(), stamp.zone) + timedelta(minutes=minute)


class _Programme:
    """One sheet's rows, read in order, since a date holds until the next is given."""

    def __init__(self, rows: list[Row], stamps: Stamps) -> None:
        self.stamps, self.day = stamps, stamps.first_day
        self.commas = not any(";" in row.text(field) for row in rows for field in ("speakers", "moderators"))
        self.vague: Row | None = None
        self.afternoon = False

    def heading(self, cells: list[Any]) -> bool:
        """Whether these cells are only a date, which then holds for the rows below."""
        filled = [cell for cell in cells if tidy(cell)]
        try:
            stamp = self.stamps.read(filled[0]) if len(filled) == 1 else Stamp()
        except (ValueError, LookupError):
            return False
        if is_day := bool(stamp.day and not any(stamp.clocks)):
            self.day = stamp.day
        return is_day

    def _times(self, row: Row) -> tuple[datetime | None, datetime | None]:
        on, start, end, end_on = (self.stamps.read(row.cell(field)) for field in _TIMES)
        self.day = on.day or self.day
        if "start" not in row.header.columns:
            start = on
        if "end" not in row.header.columns:
            end = end_on
        if not start.clocks:
            return None, None
        if not (day := start.day or self.day):
            raise LookupError(
                "this row gives no day. Pass --date, such as --date 2026-11-07, or add a date column"
            )
        self.vague = self.vague or (row if start.vague else None)
        self.afternoon |= start.clocks[0] >= 13 * 60
        begins, closing = _moment(day, start.clocks[0], start), end.clocks or start.clocks[1:]
        if not closing:
            return begins, None
        ends = _moment(end.day or end_on.day or day, closing[0], end if end.zone else start)
        if not (end.day or end_on.day) and closing[0] < start.clocks[0]:
            if closing[0] + DAY - start.clocks[0] >= DAY // 2:
                raise ValueError(
                    "it ends before it starts. Use the 24-hour clock, am and pm, or give the end's date"
                )
            ends += timedelta(days=1)
        return begins, ends

    def _names(self, row: Row, field: str) -> list[str]:
        """Full names joined by & are two people, who must not be booked twice. Q & A is left whole."""
        names: list[str] = []
        for text in row.parts(field, self.commas):
            pair = re.split(" & | and ", text.removeprefix("and ")) if self.commas else [text]
            names += pair if all(" " in each for each in pair) else [text]
        return names

    def item(self, row: Row) -> Item:
        start, end = self._times(row)
        names = self._names(row, "speakers")
        emails = row.parts("email") if len(row.parts("email")) == len(names) else ("",) * len(names)
        people = [Person(name, email=email) for name, email in zip(names, emails, strict=True)]
        people += map(Person, self._names(row, "moderators"))
        status, length = row.text("status"), row.cell("duration")
        about_people = "audience" in row.header.columns and not re.search(r"\d", row.text("audience"))
        return Item(
            id=row.text("id"),
            title=row.text("title"),
            start=start,
            end=end,
            duration=read_length(length, row.header.text("duration")) if tidy(length) and not end else None,
            room=row.text("room"),
            people=tuple(
                person for person in people if person.name.lower() not in ("tba", "tbd", "tbc", "n/a", "-")
            ),
            track=row.text("track"),
            tags=tuple(tag for tag in row.parts("type") if tag != "plenary"),
            audience=None if about_people else read_count(row.cell("audience")),
            plenary="plenary" in row.text("type").lower(),
            parked=f'its {row.header.text("status")} is "{status}"' if status.lower() in _OFF else "",
            fields={key: str(row.cell(key)) for key in ("description", "url") if row.text(key)},
            line=row.line,
            node=row,
        )


def _read_rows(listing: Listing, rows: list[Row], stamps: Stamps, mistakes: Mistakes) -> None:
    programme, sheet = _Programme(rows, stamps), rows[0].sheet
    # A date above the header may only say when the sheet was printed, so --date overrules it.
    above = [] if stamps.first_day else sheet.rows[: rows[0].header.row]
    for cells in ([sheet.name], *above):
        programme.heading(cells)
    if programme.day != stamps.first_day:
        listing.read.append(f"Rows that give no date are on {programme.day}, as the heading says.")
    for row in rows:
        if not row.text("id").isdigit() and programme.heading(sheet.rows[row.index]):
            continue
        try:
            item, seats = programme.item(row), read_count(row.cell("seats"))
        except LookupError as error:
            mistakes.add(row.wrong(error), row.line)
            mistakes.check()
        except ValueError as error:
            mistakes.add(row.wrong(error), row.line)
        else:
            item.title = item.title or (
                "" if item.start else tidy(" ".join(map(tidy, sheet.rows[row.index])))[:80]
            )
            listing.items.append(item)
            listing.timezone = listing.timezone or row.text("timezone")
            if row.text("timezone") not in ("", listing.timezone):
                mistakes.add(row.wrong(f"this row is not in {listing.timezone}. Use one time zone"), row.line)
            if item.room:
                room = listing.rooms[item.room]
                room.seats = max((each for each in (room.seats, seats) if each is not None), default=None)
    if programme.vague and not programme.afternoon:
        message = f'"{programme.vague.text("start")}" could be morning or afternoon. Add am or pm'
        mistakes.add(programme.vague.wrong(message), programme.vague.line)


def _lacking(header: Header, reading: Reading) -> str | None:
    found = header.columns.keys()
    for field, name in reading.columns.items():
        if field not in found:
            return f'no column is headed "{name}"'
    for wanted in (("title", "id"), ("start", "date")):
        if not found & wanted:
            return f"no column holds the {wanted[0]}. Pass --column {wanted[0]}=HEADER"
    return None


def _usual_spellings(names: Iterable[str], listing: Listing) -> dict[str, str]:
    """A name typed two ways is still one room or person, who must not be booked twice."""
    usual: dict[str, str] = {}
    spellings = {name: usual.setdefault(_folded(name), name) for name, _ in Counter(names).most_common()}
    listing.assumed += [f'"{name}" is read as "{same}".' for name, same in spellings.items() if name != same]
    return spellings


def _one_spelling(listing: Listing) -> None:
    rooms = _usual_spellings((item.room for item in listing.items), listing)
    people = _usual_spellings((person.name for item in listing.items for person in item.people), listing)
    for item in listing.items:
        if rooms[item.room] != item.room:
            listing.rooms.pop(item.room, Room())
        item.room = rooms[item.room]
        item.people = tuple(replace(person, name=people[person.name]) for person in item.people)


def read_table(path: Path, reading: Reading) -> Listing:
    if unknown := sorted(set(reading.columns) - set(PROGRAMME)):
        raise refusal(path, f'--column knows no field "{unknown[0]}". The fields are {", ".join(PROGRAMME)}')
    sheets, mistakes = _sheets(path, PROGRAMME, reading.columns), Mistakes(path)
    listing = Listing("xlsx" if is_workbook(path) else "csv", document=sheets)
    listing.read += [f'Sheet "{sheet.name}": not read; it is hidden.' for sheet in sheets if sheet.hidden]
    headed = [(x, find_header(x.rows, PROGRAMME, reading.columns)) for x in sheets if not x.hidden]
    tables = [(sheet, header) for sheet, header in headed if not _lacking(header, reading)]
    if not tables:
        sheet, header = max(headed, key=lambda pair: len(pair[1].columns), default=(None, None))
        if not (sheet and header and header.cells):
            raise refusal(path, "it is empty")
        seen = some([tidy(cell)[:40] for cell in header.cells if tidy(cell)], 40)
        raise refusal(path, f"{_lacking(header, reading)}. The headers are: {seen}", sheet.lines[header.row])
    pages = [list(_rows(listing, sheet, header, mistakes)) for sheet, header in tables]
    cells = [row.cell(field) for rows in pages for row in rows for field in _TIMES]
    stamps = Stamps(cells, reading.dates, date.fromisoformat(reading.date) if reading.date else None)
    for rows, (sheet, header) in zip(pages, tables, strict=True):
        where = f'Sheet "{sheet.name}"' if sheet.name else "Columns"
        listing.read.append(
            f"{where}: " + ", ".join(f'{key} from "{header.text(key)}"' for key in header.columns) + "."
        )
        if rows:
            _read_rows(listing, rows, stamps, mistakes)
    _one_spelling(listing)
    for sheet in (sheet for sheet, header in headed if _lacking(header, reading)):
        is_roster = re.search("roster|attendee|participant", sheet.name, re.IGNORECASE)
        was_read = (_add_roster if is_roster else _add_rooms)(listing, sheet, mistakes)
        fate = (
            ("the roster" if is_roster else "rooms")
            if was_read
            else "not read; it has no title and start columns"
        )
        listing.read.append(f'Sheet "{sheet.name}": {fate}.')
    mistakes.check()
    timed = [item for item in listing.items if item.start]
    if timed and reading.duration is None and all(x.end is None and x.duration is None for x in timed):
        raise refusal(
            path, "no row has an end or a duration. Pass --column end=HEADER, or --duration 45m for all"
        )
    return listing
