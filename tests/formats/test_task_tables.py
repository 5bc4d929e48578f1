"""Projects as CSV files and workbooks, in and out."""

import csv
import re
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from planner.api.files import export_schedule, import_schedule
from planner.errors import BadInput
from planner.model.links import Link, links_of
from tests.support.project_files import applied_and_exported, dates, read, replanned
from tests.support.schedules import TABLE, ZONE

TASKS = """ID,Task Name,Duration,Start,Finish,Predecessors,Resource Names,% Complete,Cost
1,Strip,2 days,2024-06-03,2024-06-04,,Olu,100%,=D2
2,Plaster,3 days,2024-06-05,2024-06-07,1,Olu,0%,900
3,Paint,2 days,2024-06-12,2024-06-13,2FS+2d,"Mina[50%], Olu",0%,300
"""


def table(content, name="tasks.csv", **options):
    return read(content, name, **options)


def rows_of(path):
    return list(csv.reader(Path(path).read_text("utf-8-sig").splitlines()))


def test_dates_alone_links_resources_and_progress():
    result = table(TASKS)
    strip, plaster, paint = result.event.activities.values()
    assert (result.format, result.flaws, plaster.duration) == ("task-csv", (), 3 * 480)
    assert strip.actual_finish and paint.uses == {"Mina": 50, "Olu": 1}
    after = dates(replanned(overrun="Plaster=2wd", now="2024-06-04 17:00"))
    assert after == {"Strip": "3 08-4 17", "Plaster": "5 08-11 17", "Paint": "14 08-17 17"}


def test_with_times_of_day_and_no_durations_the_links_still_hold():
    table(
        "Task,Start,Finish,Depends on\n"
        "Strip,2024-06-03 07:00,2024-06-03 15:00,\n"
        "Plaster,2024-06-04 07:00,2024-06-05 15:00,Strip\n"
    )
    assert (
        dates(replanned(delay="Strip=2024-06-07 07:00", now="2024-06-03 06:00"))["Plaster"] == "10 07-11 15"
    )


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("2SS", Link("SS")),
        ("2 ff - 4 hrs", Link("FF", -240, working=True)),
        ("2SF+1 wk", Link("SF", 2400, working=True)),
        ("2FS+3 edays", Link("FS", 3 * 1440)),
        ("2FS-50%", Link("FS", -50, working=True, percent=True)),
        ('"2EA+1,5 Tage"', Link("FS", 720, working=True)),
        ("2+1", Link("FS", 480, working=True)),
        ("plaster", Link()),
    ],
)
def test_predecessors_as_tools_write_them(text, link):
    after = table(TASKS.replace("2FS+2d", text)).event.activities["3"].after
    assert {id: links_of(value) for id, value in after.items()} == {"2": (link,)}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("3 days", "3 days?"),
        ("3 days", "about 3d"),
        ("3 days", "ask Olu"),
        ("2024-06-07", "TBC"),
        ("2024-06-05", "when dry"),
        ("2024-06-04,,", "2024-06-04,none,"),
        ("100%", "done"),
        ("1,Strip", "1.0,Strip"),
        (",1,Olu", ",1.0,Olu"),
        ("0%,900", "not started,900"),
    ],
)
def test_a_stray_word_that_other_cells_make_up_for_changes_nothing(old, new):
    clean = table(TASKS).event
    event = table(TASKS.replace(old, new)).event
    assert (event.activities, event.unhonoured) == (clean.activities, ())


@pytest.mark.parametrize(("old", "new"), [("2FS+2d", "2; permit"), ("0%,900", "nearly,900")])
def test_any_other_stray_word_is_named_by_every_plan(old, new):
    table(TASKS.replace(old, new))
    view = replanned(overrun="Plaster=1wd")
    assert view.verdict == "REQUIRES_APPROVAL"
    assert any(word in view.exceptions[0].message for word in ('"permit"', '"nearly"'))


def test_phases_milestones_and_half_days():
    table(
        "WBS,Task,Days,Start,End,Predecessors\n"
        "1,Walls,,2024-06-03,2024-06-03,\n"
        "1.1,Strip,0.5,2024-06-03,2024-06-03,\n"
        "1.2,Sand,0.5,2024-06-03,2024-06-03,1.1\n"
        "2,Ready,0,2024-06-03,2024-06-03,1\n"
    )
    assert dates(replanned(overrun="Strip=4wh")) == {
        "Strip": "3 08-3 17",
        "Sand": "4 08-4 12",
        "Ready": "4 12-4 12",
    }


def test_a_six_day_week_shows_in_the_dates():
    rows = "".join(f"T{day},2024-06-{day:02},2024-06-{day + 5:02}\n" for day in (3, 10, 17))
    result = table("Task,Start,End\n" + rows)
    assert "Monday to Saturday" in result.assumed[0] and result.event.activities["1"].duration == 6 * 480


def test_a_table_with_no_dates_is_planned_from_the_first_day(run):
    undated = "Task,Duration,Predecessors\nStrip,2,\nPlaster,4,1\n"
    with pytest.raises(BadInput, match="no task has a date"):
        table(undated)
    table(undated, date="2024-06-03")
    assert (
        run("plan", "event.yaml", "--json").data["plans"][0]["project"]["finish"][:16] == "2024-06-10T17:00"
    )


def test_a_programme_is_still_a_programme():
    assert table(TABLE).format == "csv"
    with_links = TABLE.replace("audience\n", "audience,depends on\n", 1)
    assert table(with_links).format == "csv"


@pytest.mark.parametrize("style", ["%Y-%m-%d", "%a %d/%m/%y", "%d.%m.%Y", "%B %d, %Y"])
def test_export_changes_only_dates_and_lengths_and_writes_them_alike(run, style):
    def day(number):
        return datetime(2024, 6, number).strftime(style)

    content = TASKS.replace(",=D2", ",50")
    for number in range(3, 14):
        content = content.replace(f"2024-06-{number:02}", f'"{day(number)}"')
    table(content)
    applied_and_exported(run, replanned(overrun="Plaster=2wd", now="2024-06-04 17:00"), "out.csv")
    expected = rows_of("tasks.csv")
    expected[2][2], expected[2][4], expected[3][3:5] = "5 days", day(11), [day(14), day(17)]
    assert rows_of("out.csv") == expected


def test_a_workbook_keeps_its_formulas_formats_and_other_sheets(run):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Task", "Start", "Finish", "Predecessors", "% Complete", "Days left"])
    sheet.append(["Strip", datetime(2024, 6, 3), datetime(2024, 6, 4), None, 1, "=C2-TODAY()"])
    sheet.append(["Plaster", datetime(2024, 6, 5), datetime(2024, 6, 7), 1, 0, "=C3-TODAY()"])
    sheet["C3"].number_format = "d mmm yyyy"
    book.create_sheet("Quotes").append(["Plasterer", 900])
    book.save("tasks.xlsx")
    assert import_schedule("tasks.xlsx", "event.yaml", timezone=ZONE).event.activities["1"].actual_finish
    applied_and_exported(run, replanned(overrun="Plaster=1wd", now="2024-06-04 17:00"), "out.xlsx")
    out = openpyxl.load_workbook("out.xlsx")
    assert [cell.value for cell in out.active[3]][2:] == [datetime(2024, 6, 10), 1, 0, "=C3-TODAY()"]
    assert (out.active["C3"].number_format, out["Quotes"]["B1"].value) == ("d mmm yyyy", 900)


@pytest.mark.parametrize("extension", ["xml", "xlsx"])
def test_a_table_goes_out_in_another_format_and_comes_back_the_same(extension):
    event = table(TASKS).event
    export_schedule("event.yaml", f"out.{extension}")
    assert import_schedule(f"out.{extension}", timezone=ZONE).event.activities == event.activities


@pytest.mark.parametrize(
    ("times", "shifts"),
    [
        (("04 12:00", "04 12:00", "05 12:00", "05 12:00", "05 16:00"), ["08:00-16:00"]),
        (("04 12:00", "04 13:00", "05 12:00", "05 13:00", "05 17:00"), ["08:00-12:00", "13:00-17:00"]),
    ],
)
def test_the_hours_are_those_in_which_durations_in_parts_of_a_day_fit(times, shifts):
    rows = "Dig,1.5 days,03 08:00,{},\nFill,1 day,{},{},1\nSeed,0.5 days,{},{},2\n".format(*times)
    table = "Task,Duration,Start,Finish,Predecessors\n" + re.sub(r"(\d\d \d\d:)", r"2024-06-\1", rows)
    result = read(table, "tasks.csv")
    assert [each.duration for each in result.event.activities.values()] == [720, 480, 240]
    assert f"Monday to Friday, {' and '.join(shifts)}," in result.assumed[0]


@pytest.mark.parametrize("level", ["{}", "{}.0", "{}.00E+00"])
def test_an_outline_level_is_read_however_a_sheet_formats_numbers(level):
    rows = f"Ground,{level.format(1)},2024-06-03,3\nDig,{level.format(2)},2024-06-03,3\n"
    event = read("Task,Outline Level,Start,Duration\n" + rows, "tasks.csv").event
    assert [(each.title, each.phase) for each in event.activities.values()] == [("Dig", "1")]
