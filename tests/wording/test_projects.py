"""A project's answer, at the terminal, in the report and in a notebook."""

import re
from datetime import date, timedelta
from pathlib import Path

import pytest
from lxml import html

from planner.api.planning import plan
from planner.render.html.chart import Canvas
from planner.render.html.fragments import plans_html
from planner.wording.projects import project_highlights
from tests.support.project_files import june, link, project, read, replanned, task

SHED = (
    task(1, "Dig", 3, 5, 3),
    task(2, "Walls", 6, 12, 5, link(1)),
    task(3, "Drains", 6, 7, 2, link(1), Deadline=june(14, 17)),
    task(4, "Order doors", 3, 4, 2),
    task(5, "Handover", (12, 17), 12, 0, link(2), link(3), link(4), Deadline=june(13, 17)),
)
OVERRUN = ("plan", "event.yaml", "--overrun", "Dig=3wd", "--now", "2024-06-03 09:00")


@pytest.fixture
def shed():
    read(project(*SHED))


def test_the_finish_and_the_margins_come_first(shed, run):
    answer = " ".join(run(*OVERRUN).stdout.split("\n\n")[1].split())
    assert answer == (
        "Finishes Mon 17 Jun 2024: 3 working days later than Wed 12 Jun. "
        "Deadline for Handover, due Thu 13 Jun: "
        "MISSED, 2 working days late (was 1 working day to spare). "
        "Deadline for Drains, due Fri 14 Jun: 2 working days to spare (was 5 working days to spare). "
        'Critical path: "Dig" → "Walls" → "Handover". It uses no float.'
    )


def test_a_finish_that_was_in_the_morning_is_told_with_its_time():
    read(project(task(1, "Dig", 3, 7, 5), task(2, "Move in", 10, (10, 8), 0, link(1))))
    assert project_highlights(replanned(overrun="Dig=3wd"))[0] == (
        "Finishes Wed 12 Jun 2024 17:00: 3 working days later than Mon 10 Jun 08:00."
    )


def test_a_delay_off_the_critical_path_uses_float(shed):
    finish, *_, used = project_highlights(replanned(overrun="Order doors=2wd"))
    assert finish == "Finishes Wed 12 Jun 2024, with no working time lost."
    assert used == 'Float used: "Order doors" 2 working days, leaving 4 working days.'


def test_the_terminal_draws_before_after_and_deadlines(shed, run):
    rows = {line.split()[0]: line for line in run(*OVERRUN).stdout.split("\n\n")[2].splitlines()}
    assert re.fullmatch(r"Walls +11 Jun +17 Jun +\+3wd +░+█+", rows["Walls"])
    assert re.fullmatch(r"Drains +11 Jun +12 Jun +\+3wd +░+ +▒+ +\|", rows["Drains"])
    assert re.fullmatch(r"Handover +17 Jun +17 Jun +\+3wd +░ +! +◆", rows["Handover"])
    assert "Order" not in rows and max(map(len, rows.values())) <= 80


def test_a_long_project_has_years_and_show_lists_what_the_answer_leaves_out(run):
    starts = {number: date(2024, 6, 3) + timedelta(weeks=4 * (number - 1)) for number in range(1, 16)}
    rows = "".join(f"Stage {number},{start},20,{number - 1 or ''}\n" for number, start in starts.items())
    read("Task,Start,Duration,Predecessors\n" + rows, "tasks.csv")
    answer = run(
        "plan", "event.yaml", "--delay", "Stage 2=2024-07-03 08:00", "--now", "2024-06-03 09:00"
    ).stdout
    assert "Finishes Tue 29 Jul 2025: 2 working days later" in answer and re.search(r"^ +2025$", answer, re.M)
    whole = run("show", re.search(r"And 4 more tasks: planner show (\w+)", answer)[1]).stdout
    assert len(re.findall(r"^Stage \d+ .*\+2wd", whole, re.M)) == 14


def test_a_way_to_win_time_back_has_its_gain_and_its_cost(shipped, run):
    answer = " ".join(run("plan", "scenarios/building-crane-broken.yaml").stdout.split())
    assert "Do roofing as second-crew: wins 1 working day, finishing Thu 13 Mar; costs EUR 1,800." in answer


def test_overdue_work_is_named():
    read(project(*SHED[:2], StatusDate=june(5, 17)))
    lines = project_highlights(replanned(now="2024-06-05 17:00", overrun="Walls=1wd"))
    assert 'Overdue by the recorded progress, so still to do: "Dig".' in lines


def test_the_report_and_a_notebook_draw_the_same_chart(shed, run):
    run(*OVERRUN, "--save-scenario", "late.yaml")
    run("report", "late.yaml", "-o", "report.html")
    result = plan("late.yaml")
    for page in map(html.fromstring, (Path("report.html").read_text("utf-8"), plans_html(result))):
        chart = page.find_class("gantt")[0]
        names = [each.text_content() for each in chart.find_class("name")]
        assert names == ["Task", "Dig", "Drains", "Walls", "Handover"]
        assert "MISSED, 2 working days late" in chart.find_class("missed")[0].text_content()
        assert "Finishes Mon 17 Jun 2024" in page.find_class("card")[0].text_content()
        assert page.text_content().count('from "Walls": wins') == 1
    assert list(result.best.to_frame("margins").margin_days) == [-2, 2]


@pytest.mark.parametrize("side", ["After", ""])
def test_work_is_never_drawn_on_a_broken_crane(shipped, side):
    best = plan("scenarios/building-crane-broken.yaml").best
    canvas = Canvas(best.document.situation)
    (panel,) = canvas.by_resource(best) if side else canvas.whole(best.changes)
    lanes = {lane.name: lane for lane in panel.sides[side]}
    closed = lanes["crane"].closed
    assert best.rent == {"crane": 1} and lanes["crane, rented"].bars
    # The stripes last for as long as the rented crane works.
    assert (
        closed[-1][0] + closed[-1][1]
        >= max(bar.left + bar.width for bar in lanes["crane, rented"].bars) - 0.1
    )
    for bar in lanes["crane"].bars:
        assert all(bar.left >= left + width - 0.1 or bar.left + bar.width <= left for left, width in closed)


def test_dates_in_findings_have_years_on_a_project_that_crosses_one():
    rows = "Dig,2024-06-03,2024-06-07,Mina\nFill,2024-06-07,2024-06-07,Mina\nSeed,2025-03-03,2025-03-03,\n"
    (flaw,) = read("Task,Start,Finish,Resource\n" + rows, "tasks.csv").flaws
    assert "Fri 7 Jun 2024 08:00-17:00" in flaw.message
