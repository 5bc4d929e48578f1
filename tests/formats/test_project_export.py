"""Writing Project XML, into the user's own file or a new one."""

import random
from pathlib import Path

import pytest
from lxml import etree

from planner.api.files import export_schedule, import_schedule
from planner.api.planning import plan
from planner.schedule.trouble import Trouble
from tests.support.project_files import (
    FF,
    FS,
    SS,
    STANDARD,
    WORKING_DAY,
    applied_and_exported,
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

SHED = project(
    task(1, "Ground", 3, 7, 5, Summary=1),
    task(2, "Dig", 3, 5, 3, level=2, Notes="Mind the gas pipe"),
    task(3, "Fill", 6, 7, 2, link(2), level=2),
    task(4, "Fence", 10, 11, 2, ConstraintType=4, ConstraintDate=june(10, 8)),
    task(5, "Order seed", 3, 3, 1, node("ExtendedAttribute", FieldID=188743731, Value="PO 17")),
    resources=[resource(1, "Mina", EmailAddress="mina@example.org", StandardRate=40)],
    assignments=[assignment(2, 1, 3), assignment(3, 1, 2)],
)


def canonical(path):
    return etree.tostring(etree.parse(path), method="c14n")


def test_with_no_plan_the_file_is_as_it_was():
    read(SHED)
    export_schedule("event.yaml", "out.xml")
    assert canonical("out.xml") == canonical("p.xml")


def test_dates_and_work_change_and_only_what_no_link_holds_gets_a_constraint(run):
    read(SHED)
    result = applied_and_exported(
        run, replanned(overrun="Dig=2wd", delay="Fence=2024-06-12 08:00"), "out.xml"
    )
    before, after = tasks_in("p.xml"), tasks_in("out.xml")
    assert [after[name]["Finish"] for name in ("Ground", "Dig", "Fill", "Fence")] == [
        june(day, 17) for day in (11, 7, 11, 13)
    ]
    assert (after["Dig"]["Duration"], after["Dig"]["Notes"]) == ("PT40H0M0S", "Mind the gas pipe")
    assert "ConstraintType" not in after["Fill"] and after["Fence"]["ConstraintDate"] == june(12, 8)
    assert after["Order seed"] == before["Order seed"]
    text = Path("out.xml").read_text()
    assert all(each in text for each in ("PO 17", "mina@example.org", "<Work>PT40H0M0S</Work></Assignment>"))
    assert result.notes[1] == '"Start no earlier than" holds the dates that no link does: "Fence".'


def test_a_constraint_from_before_the_project_starts_is_not_left_to_pull_its_task_back(run):
    stale = task(2, "Permit", 3, 3, 1, ConstraintType=4, ConstraintDate="2024-01-08T08:00:00")
    read(project(task(1, "Dig", 3, 5, 3), stale))
    applied_and_exported(run, replanned(overrun="Dig=1wd"), "out.xml")
    assert tasks_in("out.xml")["Permit"]["ConstraintDate"] == june(3, 8)


def test_a_pause_for_an_outage_is_written_as_a_split_that_imports_again(run):
    read(SHED)
    view = replanned(lose=["Mina"], during=["2024-06-04"], now="2024-06-03 09:00")
    applied_and_exported(run, view, "out.xml")
    dig = import_schedule("out.xml", timezone=ZONE).event.activities["2"]
    assert dates(view)["Dig"] == "3 08-6 17"
    assert (dig.duration, [(each.after, each.gap) for each in dig.splits]) == (1440, [(480, 480)])


def test_remaining_work_that_moves_keeps_its_actual_start(run):
    read(project(task(1, "Dig", 3, 6, 4, PercentComplete=50, ActualStart=june(3, 8)), StatusDate=june(7, 17)))
    applied_and_exported(run, replanned(now="2024-06-07 17:00", delay="Dig=2024-06-11 08:00"), "out.xml")
    dig = tasks_in("out.xml")["Dig"]
    assert [dig[key] for key in ("ActualStart", "Stop", "Resume", "Finish", "RemainingDuration")] == [
        *(june(3, 8), june(4, 17), june(11, 8), june(12, 17)),
        "PT16H0M0S",
    ]


def test_the_imported_file_is_replaced_only_by_force_and_then_kept(run):
    read(SHED)
    applied_and_exported(run, replanned(overrun="Dig=2wd"), "out.xml")
    assert "is the imported file" in run("export", "event.yaml", "-o", "p.xml").stderr
    assert run("import", "p.xml", "-o", "p.xml", "--timezone", ZONE, "--force").exit_code == 2
    assert Path("p.xml").read_text() == SHED
    export_schedule("event.yaml", "p.xml", force=True)
    assert canonical("p.xml") == canonical("out.xml")
    assert [each.read_text() for each in Path(".planner/replaced").iterdir()] == [SHED]
    assert not any("has changed" in note for note in export_schedule("event.yaml", "again.xml").notes)


def test_export_notices_a_project_that_has_changed():
    read(SHED)
    Path("p.xml").write_text(SHED.replace("</Tasks>", task(6, "Paint", 7, 7, 1) + "</Tasks>"))
    assert "p.xml has changed since the import: Paint" in export_schedule("event.yaml", "out.xml").notes[0]
    assert "Paint" in tasks_in("out.xml")


def test_a_plan_that_is_not_applied_is_marked():
    read(SHED)
    export_schedule(replanned(delay="Fence=2024-06-12 08:00"), "out.xml")
    assert tasks_in("out.xml")["[PROPOSED] Fence"]["Start"] == june(12, 8)
    assert "not applied)</Title>" in Path("out.xml").read_text()


@pytest.mark.parametrize("extension", ["xml", "csv", "xlsx"])
def test_a_project_with_no_file_of_its_own_gets_a_new_one(shipped, extension):
    export_schedule("commitments/building.yaml", f"gym.{extension}")
    again = import_schedule(f"gym.{extension}", timezone="Europe/Berlin").event.activities
    by_title = {each.title: each for each in again.values()}
    assert (by_title["roofing"].duration, by_title["roofing"].uses) == (24 * 60, {"roofers": 1})
    assert [again[id].title for id in by_title["fit-out"].after] == ["roofing", "wall-panels"]


def _random_project(seed):
    """Its tasks have no dates yet, so the first plan places them."""
    pick = random.Random(seed)
    tasks, uses = [], []
    for uid in range(1, 9):
        days, kind = pick.randint(1, 4), pick.choice([FS, FS, SS, FF])
        links = [link(pick.randrange(1, uid), kind, pick.randint(0, 2) * WORKING_DAY)] if uid > 1 else []
        tasks.append(node("Task", *links, UID=uid, ID=uid, Name=f"T{uid}", Duration=f"PT{8 * days}H0M0S"))
        uses += [assignment(uid, pick.randint(1, 2), days)] * (pick.random() < 0.7)
    calendars = STANDARD, calendar(2, days_off(12, 13), base=1)
    resources = resource(1, "Mina", CalendarUID=2), resource(2, "Olu")
    return project(*tasks, calendars=calendars, resources=resources, assignments=uses, Title=f"p{seed}")


@needs_mpxj
def test_mpxj_reads_the_same_dates_and_its_scheduler_leaves_them(run):
    expected = []
    for seed in range(6):
        Path(f"{seed}.xml").write_text(_random_project(seed))
        import_schedule(f"{seed}.xml", f"{seed}.yaml", timezone=ZONE)
        for trouble in (
            Trouble(now="2024-06-03 07:00"),
            Trouble(overrun="T2=3wd", delay="T5=2024-07-01 08:00", now="2024-06-03 07:00"),
        ):
            view = plan(f"{seed}.yaml", trouble=trouble).best
            assert run("apply", view.hash).exit_code == 0
        export_schedule(f"{seed}.yaml", f"{seed}-out.xml")
        expected.append(planned_dates(view))
    seen = as_mpxj_sees(*(f"{seed}-out.xml" for seed in range(6)))
    assert [each["read"] for each in seen] == [each["recalculated"] for each in seen] == expected


@needs_mpxj
def test_public_plans_come_back_with_the_same_dates(run, shared):
    incidents = {
        "commercial.mpp": Trouble(overrun="Excavate foundations=3wd", now="2000-03-13 08:00"),
        "softdev.xml": Trouble(overrun="Develop code=3wd", now="2013-02-20 08:00"),
        "house.gan": Trouble(overrun="Foundation building=3wd", now="2024-07-02 08:00"),
        "p6.xml": Trouble(overrun="Define Business Case=3wd", now="2012-01-02 08:00"),
    }
    expected = []
    for name, trouble in incidents.items():
        import_schedule(shared / "data/projects" / name, f"{name}.yaml", timezone="UTC")
        view = plan(f"{name}.yaml", trouble=trouble, time_limit=3).best
        export_schedule(view, f"{name}.xml")
        expected.append(planned_dates(view))
    seen = as_mpxj_sees(*(f"{name}.xml" for name in incidents))
    assert [each["read"] for each in seen] == [each["recalculated"] for each in seen] == expected
