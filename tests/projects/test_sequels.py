"""A project after its first plan: undoing, good news, edits, and the way through its owner's tool."""

from pathlib import Path

import pytest

import planner
from planner.wording.plans import needs_approval
from tests.support.project_files import (
    assignment,
    dates,
    june,
    link,
    project,
    read,
    replanned,
    resource,
    task,
)

BARN = project(
    task(1, "Dig", 3, 5, 3),
    task(2, "Pour", 6, 11, 4, link(1)),
    task(3, "Wire", 12, 14, 3, link(2)),
    task(4, "Light", 12, 13, 2, link(2)),
    task(5, "Paint", 17, 18, 2, link(3), link(4)),
    resources=[resource(1, "Mina"), resource(2, "Olu")],
    assignments=[assignment(1, 1, 3), assignment(2, 1, 4), assignment(3, 2, 3), assignment(4, 2, 2)],
)
"""Olu does two tasks at once, as published."""
TABLE = """ID,Task Name,Duration,Start,Finish,Predecessors,Resource Names,% Complete
1,Dig,3 days,2024-06-03,2024-06-05,,Mina,{done}
2,Pour,4 days,2024-06-06,2024-06-11,1,Mina,
3,Wire,3 days,2024-06-12,2024-06-14,2,Olu,
4,Light,2 days,2024-06-12,2024-06-13,2,Olu,
5,Paint,2 days,2024-06-17,2024-06-18,"3,4",,
"""


def applied(view):
    if view.verdict != "PASS":
        planner.approve(view, "me")
    planner.apply(view)
    return view


def standing():
    sessions = planner.current_schedule("event.yaml").sessions
    return {x.title: f"{x.start.day} {x.start:%H}-{x.end.day} {x.end:%H}" for x in sessions}


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def test_an_undo_puts_back_tasks_that_overlap_as_published():
    read(BARN)
    first = applied(replanned(overrun="Dig=1wd"))
    applied(replanned(delay="Pour=12wd"))
    undone = planner.undo("event.yaml")
    assert (dates(undone.best), undone.notes) == (dates(first), ())


def test_an_undo_that_comes_late_wins_back_what_it_still_can():
    read(BARN)
    applied(replanned(delay="Pour=12wd"))
    undone = planner.undo("event.yaml", now="2024-06-07 07:00")
    assert (dates(undone.best)["Pour"], dates(undone.best)["Paint"]) == ("7 08-12 17", "18 08-19 17")
    assert undone.notes == ('"Pour" does not go back: its time has passed.',)


@pytest.mark.parametrize("now", ["2024-06-07 17:00", "2024-06-08 08:00"])
def test_an_undo_lets_an_interrupted_task_carry_on(now):
    read(BARN)
    published = standing()
    applied(replanned(lose=["Mina"], during=["2024-06-08 to 2024-06-11"], now=now))
    undone = planner.undo("event.yaml", now=now)
    assert (dates(undone.best), undone.notes) == (published, ())


def test_an_edit_does_not_make_new_clashes_of_overlaps_that_have_moved():
    read(BARN)
    applied(replanned(overrun="Dig=1wd"))
    edit("event.yaml", "title: Paint", "title: Decorate")
    assert not planner.validate("event.yaml").faults.clashes
    assert dates(replanned(overrun="Pour=1wd"))["Decorate"] == "19 08-20 17"


def test_an_edit_that_breaks_a_link_is_a_clash_to_mend():
    read(BARN)
    planner.publish("event.yaml")
    edit("event.yaml", "duration: 4wd", "duration: 5wd")
    assert {each.rule for each in planner.validate("event.yaml").faults.clashes} == {"after"}
    assert dates(replanned(delay="Paint=1wd"))["Wire"] == "13 08-17 17"


@pytest.mark.parametrize(
    ("content", "name"),
    [(BARN, "p.xml"), *((TABLE.format(done=each), "p.csv") for each in ("", "33%", "40%"))],
    ids=["project", "table", "progress", "part of a day"],
)
@pytest.mark.parametrize(
    ("away", "now"),
    [("2024-06-04", "2024-06-03 09:00"), ("2024-06-04", "2024-06-04 09:00"), ("2024-06-11", "2024-06-11")],
)
def test_a_pause_counts_once_after_the_export_is_imported(content, name, away, now):
    read(content, name)
    applied(replanned(overrun="Dig=1wd"))
    for day, then in ((away, now), ("2024-06-12", "2024-06-11 12:00")):
        view = applied(replanned(lose=["Mina"], during=[day], now=then))
        planner.export_schedule("event.yaml", name, force=True)
        again = planner.import_schedule(name, "event.yaml")
        assert (standing(), again.faults.clashes) == (dates(view), ())


def test_an_owners_edits_stand_out_from_the_dates_that_come_back():
    read(BARN)
    applied(replanned(overrun="Dig=1wd"))
    planner.export_schedule("event.yaml", "p.xml", force=True)
    edit("p.xml", june(19, 17), june(20, 17))
    edit("p.xml", "<Name>Paint</Name>", f"<Name>Paint</Name><Deadline>{june(28, 17)}</Deadline>")
    lines = planner.import_schedule("p.xml", "event.yaml").changes.lines
    assert any(x.startswith("New length") and "Paint" in x for x in lines)
    assert 'Promised anew: "Deadline for Paint".' in lines
    length, deadline, adopted = needs_approval(replanned(delay="Paint=1wd")).lines
    assert length == 'an edit: duration of "Paint" (5) changed from 2wd to 3wd' and "deadline-5" in deadline
    assert adopted.endswith('as applied plans left them: "Dig", "Pour" and 3 more')


def test_a_split_that_no_plan_accounts_for_stays():
    read(BARN)
    applied(replanned(lose=["Mina"], during=["2024-06-04"], now="2024-06-03 09:00"))
    planner.export_schedule("event.yaml", "out.xml")
    applied(planner.undo("event.yaml", now="2024-06-03 09:00").best)
    dig = planner.import_schedule("out.xml", "event.yaml", take="all").event.activities["1"]
    assert [(each.after, each.gap) for each in dig.splits] == [(480, 480)]


def test_a_link_from_a_phase_survives_another_import():
    phase = task(1, "Ground", 3, 5, 3, Summary=1), task(2, "Dig", 3, 5, 3, level=2)
    read(project(*phase, task(3, "Pour", 6, 7, 2, link(1))))
    applied(replanned(overrun="Dig=1wd"))
    planner.export_schedule("event.yaml", "p.xml", force=True)
    planner.import_schedule("p.xml", "event.yaml")
    assert dates(replanned(overrun="Dig=1wd"))["Pour"] == "10 08-11 17"


def test_a_rounded_per_cent_stands_for_whole_days():
    assert read(TABLE.format(done="33%"), "p.csv").event.activities["1"].remaining == 2 * 480


def test_a_length_that_its_owner_changes_after_an_overrun_counts():
    read(TABLE.format(done=""), "p.csv")
    applied(replanned(overrun="Paint=1wd"))
    planner.export_schedule("event.yaml", "p.csv", force=True)
    edit("p.csv", "3 days,2024-06-17,2024-06-19", "5 days,2024-06-17,2024-06-21")
    planner.import_schedule("p.csv", "event.yaml")
    assert standing()["Paint"] == "17 08-21 17"


def test_an_early_finish_wins_back_an_earlier_delay():
    read(BARN)
    applied(replanned(overrun="Dig=3wd"))
    view = replanned(overrun="Pour=-2wd")
    assert (dates(view)["Paint"], view.points) == ("18 08-19 17", 15 + 10 + 15)
    assert "In all, that is 1 working day later than the published Tue 18 Jun." in repr(view)
    assert view.assumptions == ('"Pour" takes 2wd; the file says 4wd',)


def test_an_early_finish_that_wins_nothing_moves_nothing():
    read(BARN)
    assert not replanned(overrun="Pour=-2wd").changes
    applied(replanned(overrun="Dig=3wd"))
    view = replanned(overrun="Light=-1wd")
    assert (view.changes, view.points) == ((), 0)


def test_a_crew_that_is_back_early_wins_back_its_delay():
    read(BARN)
    applied(replanned(lose=["Olu"], during=["2024-06-12 to 2024-06-18"]))
    Path("back.yaml").write_text("{commitments: event.yaml, now: 2024-06-13 07:00, incident: [{back: Olu}]}")
    assert dates(planner.plan("back.yaml").best)["Paint"] == "18 08-19 17"


def test_crews_are_told_in_working_days():
    read(BARN)
    folder = planner.apply(replanned(overrun="Dig=3wd")).directory
    text = (folder / "stakeholder-messages.md").read_text()
    assert "Wire: starts 3 working days later" in text and '"Dig" takes 6 working days' in text
    assert "organisers" not in text


def test_an_outage_of_whole_days_is_told_by_its_last_day():
    read(BARN)
    trouble = planner.Trouble(lose=["Olu"], during=["2024-06-12 to 2024-06-13"], now="2024-06-03")
    assert planner.plan("event.yaml", trouble=trouble).facts == (
        "Olu is unavailable Wed 12 Jun to Thu 13 Jun",
    )


def test_a_notebook_shows_what_an_import_changed_and_an_export_wrote():
    assert "5 tasks and 2 resources" in read(BARN)._repr_html_()
    edit("p.xml", "Paint", "Decorate")
    assert "Decorate" in planner.import_schedule("p.xml", "event.yaml")._repr_html_()
    assert (
        "Wrote out.xml as Microsoft Project" in planner.export_schedule("event.yaml", "out.xml")._repr_html_()
    )
