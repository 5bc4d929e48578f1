"""What an export adds so that a tool which recalculates the file arrives at the plan's dates."""

from pathlib import Path

import pytest
from lxml import etree

from planner.api.files import export_schedule, import_schedule
from tests.support.project_files import (
    FF,
    FS,
    SF,
    STANDARD,
    WORKING_DAY,
    as_mpxj_sees,
    assignment,
    calendar,
    dates,
    days_off,
    june,
    link,
    needs_mpxj,
    node,
    planned_dates,
    project,
    read,
    replanned,
    resource,
    task,
    tasks_in,
)
from tests.support.schedules import ZONE

MUST_START_ON, START_NO_EARLIER, FINISH_NO_EARLIER = "2", "4", "6"
CREWS = {
    "calendars": (STANDARD, calendar(2, days_off(6, 6), base=1), calendar(3, days_off(7, 7), base=1)),
    "resources": (resource(1, "Olu"), resource(2, "Mina", CalendarUID=2), resource(3, "Pia", CalendarUID=3)),
}
"""Mina is away on Thursday the 6th, and Pia on the Friday."""
HALF_DONE = {"PercentComplete": 50, "ActualStart": june(3, 8)}
CASES = {
    "rest put off": (
        project(
            task(1, "Ground", 3, 7, 5, Summary=1, ActualDuration="PT16H0M0S", RemainingDuration="PT24H0M0S"),
            task(2, "Dig", 3, 6, 4, level=2, **HALF_DONE),
            task(3, "Fill", 7, 7, 1, link(2), level=2),
        ),
        {"delay": "Dig=2024-06-11 08:00", "now": "2024-06-04 17:00"},
    ),
    "milestone begun": (
        project(
            task(1, "Dig", 3, 4, 2, **HALF_DONE),
            task(2, "Dug", (4, 17), 4, 0, link(1), Milestone=1, PercentComplete=50, ActualStart=june(4, 17)),
        ),
        {"overrun": "Dig=1wd", "now": "2024-06-03 17:00"},
    ),
    "begun on a lead": (
        project(
            task(1, "Dig", 3, 6, 4, Type=1),
            task(2, "Pipe", 5, 11, 5, link(1, FS, -2 * WORKING_DAY)),
            assignments=[assignment(1, 1, 4)],
            **CREWS,
        ),
        {"lose": ["Olu"], "during": ["2024-06-06"], "now": "2024-06-05 17:00"},
    ),
    "at the project's start": (
        project(task(1, "Open", 5, 5, 1), task(2, "Guard", 3, 4, 2, link(1, SF))),
        {"overrun": "Guard=2wd"},
    ),
    "one of two away": (
        project(
            task(1, "Dig", 3, 3, 1),
            task(2, "Fill", 4, 4, 1, link(1)),
            assignments=[assignment(2, 1, 1), assignment(2, 2, 1)],
            **CREWS,
        ),
        {"overrun": "Dig=2wd"},
    ),
    "fixed duration": (
        project(task(1, "Dig", 3, 5, 3, Type=1), assignments=[assignment(1, 2, 3)], **CREWS),
        {"overrun": "Dig=1wd"},
    ),
    "held by its finish": (
        project(
            task(1, "Dig", 3, 3, 1),
            task(2, "Seed", 13, 14, 2, link(1, FF), ConstraintType=6, ConstraintDate=june(14, 17)),
        ),
        {"overrun": "Dig=1wd"},
    ),
}


def exported(content, incident):
    """The plan, and the export's notes."""
    read(content)
    view = replanned(**incident)
    return view, export_schedule(view, "out.xml").notes


def written(name):
    return {title.removeprefix("[PROPOSED] "): each for title, each in tasks_in("out.xml").items()}[name]


def constraint(name):
    return written(name).get("ConstraintType"), written(name).get("ConstraintDate")


def work_by_day():
    """For each assignment, its stretches as in "3-5 PT24H0M0S"."""

    def stretch(entry):
        start, finish, value = (entry.findtext(f"{{*}}{name}") for name in ("Start", "Finish", "Value"))
        return f"{int(start[8:10])}-{int(finish[8:10])} {value}"

    assignments = etree.parse("out.xml").iterfind("{*}Assignments/{*}Assignment")
    return [list(map(stretch, each.iterfind("{*}TimephasedData"))) for each in assignments]


def test_the_rest_of_a_begun_task_is_held_by_its_finish_and_what_follows_stays_free():
    _, notes = exported(*CASES["rest put off"])
    assert constraint("Dig") == (FINISH_NO_EARLIER, june(12, 17)) and constraint("Fill") == (None, None)
    assert '"Finish no earlier than" holds the rest of work that has begun: "Dig".' in notes


def test_the_parts_of_a_phase_s_duration_add_up():
    exported(*CASES["rest put off"])
    lengths = [written("Ground")[f"{part}Duration"] for part in ("", "Actual", "Remaining")]
    assert lengths == ["PT72H0M0S", "PT28H48M0S", "PT43H12M0S"]


def test_a_milestone_that_is_not_reached_loses_the_actual_start_that_would_pin_it():
    exported(*CASES["milestone begun"])
    assert written("Dug")["Start"] == june(5, 17) and "ActualStart" not in written("Dug")


def test_a_task_that_began_before_its_link_now_allows_is_not_pushed():
    view, notes = exported(*CASES["begun on a lead"])
    assert dates(view)["Pipe"] == "5 08-11 17" and constraint("Pipe") == (MUST_START_ON, june(5, 8))
    assert notes[-1].startswith('"Must start on"') and notes[-1].endswith('"Pipe".')


def test_the_project_s_start_does_not_hold_a_task_that_has_links():
    exported(*CASES["at the project's start"])
    assert constraint("Guard") == (START_NO_EARLIER, june(3, 8))


def test_a_task_that_waits_for_one_resource_is_not_started_by_the_other():
    exported(*CASES["one of two away"])
    assert constraint("Fill") == (START_NO_EARLIER, june(7, 8))


def test_a_fixed_duration_spans_its_resource_s_leave_and_imports_again_as_work():
    exported(*CASES["fixed duration"])
    assert (written("Dig")["Duration"], written("Dig")["Work"]) == ("PT40H0M0S", "PT32H0M0S")
    again = import_schedule("out.xml", timezone=ZONE).event
    assert again.activities["1"].duration == 32 * 60 and not again.unhonoured


def test_a_pause_in_a_fixed_duration_imports_again_as_a_split():
    content = project(task(1, "Dig", 3, 5, 3, Type=1), assignments=[assignment(1, 1, 3)], **CREWS)
    exported(content, {"lose": ["Olu"], "during": ["2024-06-04"], "now": "2024-06-03 09:00"})
    dig = import_schedule("out.xml", timezone=ZONE).event.activities["1"]
    assert (dig.duration, [(each.after, each.gap) for each in dig.splits]) == (1440, [(480, 480)])


def test_a_constraint_that_already_holds_a_task_is_kept():
    exported(*CASES["held by its finish"])
    assert constraint("Seed") == (FINISH_NO_EARLIER, june(14, 17))


def test_two_resources_with_leave_of_their_own_each_wait_for_the_other():
    both = [assignment(1, 2, 3), assignment(1, 3, 3)]
    exported(project(task(1, "Dig", 3, 5, 3), assignments=both, **CREWS), {"overrun": "Dig=1wd"})
    assert work_by_day() == [["3-5 PT24H0M0S", "5-10 PT0H0M0S", "10-10 PT8H0M0S"]] * 2


def test_work_that_was_spread_by_hand_still_takes_the_whole_task():
    sparse = node("Assignment", UID=1, TaskUID=1, ResourceUID=1, Units=1, Work="PT8H0M0S", WorkContour=8)
    exported(project(task(1, "Watch", 3, 4, 2), assignments=[sparse], **CREWS), {"overrun": "Watch=1wd"})
    assert work_by_day() == [["3-5 PT12H0M0S"]]


@needs_mpxj
def test_mpxj_s_scheduler_arrives_at_the_plan_s_dates_in_every_case(monkeypatch):
    top, expected = Path.cwd(), {}
    for name, case in CASES.items():
        (top / name).mkdir()
        monkeypatch.chdir(top / name)
        expected[name] = planned_dates(exported(*case)[0])
    seen = as_mpxj_sees(*(top / name / "out.xml" for name in CASES))
    assert {name: each["recalculated"] for name, each in zip(CASES, seen, strict=True)} == expected


@needs_mpxj
@pytest.mark.parametrize("progress", [{}, {"PercentComplete": 33, "ActualStart": june(3, 8)}])
def test_mpxj_reads_a_pause_as_a_split(progress):
    content = project(task(1, "Dig", 3, 5, 3, **progress), assignments=[assignment(1, 1, 3)], **CREWS)
    exported(content, {"lose": ["Olu"], "during": ["2024-06-04"], "now": "2024-06-03 17:00"})
    parts = [["2024-06-03T08:00", "2024-06-03T17:00"], ["2024-06-05T08:00", "2024-06-06T17:00"]]
    assert as_mpxj_sees("out.xml")[0]["uneven"] == {"1": parts}
