"""What counts as done: the record if there is one, and otherwise the clock."""

import json
from pathlib import Path

import pytest

import planner
from planner.errors import BadInput
from tests.support.site import MONDAY, answer, best, changed, dates, site

STARTED = "actual_start: 2031-03-03 08:00"


def states(plan):
    return {each.activity: each.state for each in plan.project.tasks}


def test_what_is_not_done_is_still_to_do_whatever_its_dates():
    edits = f"activities: {{dig: {{{STARTED}, actual_finish: 2031-03-05 17:00}}, pour: {{uses: ona}}}}"
    plan = best(edits, lose="ona", during="2031-03-10", now="2031-03-07 17:00")
    assert dates(plan)["pour"] == "Tue 11 - Wed 12" and states(plan) == {"dig": "done", "pour": "to_do"}


def test_remaining_work_goes_on_from_the_status_date():
    plan = best(f"status_date: 2031-03-06 17:00, activities: {{dig: {{{STARTED}, remaining: 2wd}}}}")
    assert dates(plan) == {"dig": "Mon 3 - Mon 10", "pour": "Tue 11 - Wed 12"}
    assert states(plan)["dig"] == "under_way" and plan.project.late == 3 * 480


def test_a_project_that_is_on_time_changes_nothing():
    assert not best(
        f"status_date: 2031-03-04 17:00, activities: {{dig: {{{STARTED}, remaining: 1wd}}}}"
    ).changes


def test_a_finish_outside_working_time_stands_as_recorded():
    plan = best(
        f"status_date: 2031-03-08 14:00, activities: {{dig: {{{STARTED}, actual_finish: 2031-03-08 14:00}}}}"
    )
    assert dates(plan) == {"dig": "Mon 3 - Sat 8 14:00", "pour": "Mon 10 - Tue 11"}


def test_the_rest_of_a_task_begun_out_of_turn_waits_for_what_it_follows():
    edits = f"""
status_date: 2031-03-04 17:00
activities:
  dig: {{{STARTED}, remaining: 3wd}}
  pour: {{actual_start: 2031-03-04 08:00, remaining: 1wd}}
"""
    assert dates(best(edits))["pour"] == "Tue 4 - Mon 10"


def test_a_scenario_can_report_progress():
    plan = best(scenario="now: 2031-03-05 08:00, incident: {activity: dig, remaining: 3wd}")
    assert dates(plan) == {"dig": "Mon 3 - Fri 7", "pour": "Mon 10 - Tue 11"}


@pytest.mark.parametrize("early", ["dig=-1wd", "dig=2031-03-04"])
def test_an_early_finish_makes_room_for_an_overrun(early):
    plan = best(overrun=[early, "pour=1wd"], now=MONDAY)
    assert dates(plan) == {"dig": "Mon 3 - Tue 4", "pour": "Wed 5 - Fri 7"} and plan.project.late == 0


def test_a_finished_task_cannot_overrun():
    with pytest.raises(BadInput, match="has an actual_finish"):
        answer("activities: {dig: {actual_finish: 2031-03-05 17:00}}", overrun="dig=1wd")


def test_without_a_record_an_overrun_in_the_past_has_pushed_what_followed():
    plan = best(
        "activities: {roof: {start: 2031-03-10 08:00, duration: 2wd, after: pour}}",
        overrun="dig=1wd",
        now="2031-03-10 10:00",
    )
    assert dates(plan) == {"dig": "Mon 3 - Thu 6", "pour": "Fri 7 - Mon 10", "roof": "Tue 11 - Wed 12"}
    assert changed(plan) == {"roof"}


def test_progress_recorded_after_an_applied_plan_replaces_it():
    path = Path("site.yaml")
    path.write_text(json.dumps(site()))
    planner.apply(planner.plan(path, trouble=planner.Trouble(overrun="dig=2wd", now=MONDAY)).best)
    path.write_text(
        json.dumps(site(f"status_date: 2031-03-07 17:00, activities: {{dig: {{{STARTED}, remaining: 1wd}}}}"))
    )
    assert dates(planner.plan(path).best) == {"dig": "Mon 3 - Mon 10", "pour": "Tue 11 - Wed 12"}


def test_a_plan_that_waits_out_an_outage_is_applied_and_undone():
    path = Path("site.yaml")
    path.write_text(json.dumps(site()))
    plan = planner.plan(path, trouble=planner.Trouble(lose="ona", during="2031-03-04")).best
    planner.apply(plan)
    assert planner.verify().ok and not planner.plan(path).best.changes
    assert dates(planner.plan(path, trouble=planner.Trouble(overrun="pour=1wd")).best) == {
        "dig": "Mon 3 - Thu 6",
        "pour": "Fri 7 - Tue 11",
    }
    assert dates(planner.undo(path).plans[0]) == {"dig": "Mon 3 - Wed 5", "pour": "Thu 6 - Fri 7"}


def test_remaining_work_never_starts_before_the_recorded_work_ends():
    plan = best(
        f"activities: {{dig: {{{STARTED}, remaining: 1wd}}}}", overrun="dig=2wd", now="2031-03-03 08:00"
    )
    assert dates(plan)["dig"] == "Mon 3 - Fri 7"


def test_work_recorded_on_a_later_task_is_not_in_the_way_of_an_overrun():
    edits = f"""
activities:
  dig: {{{STARTED}, remaining: 2wd}}
  pour: {{uses: ona, actual_start: 2031-03-06 08:00, remaining: 1wd}}
"""
    assert dates(best(edits, overrun="dig=1wd")) == {"dig": "Mon 3 - Thu 6", "pour": "Thu 6 - Fri 7"}
