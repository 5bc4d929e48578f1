"""The levelled shift, what the search does better, and the figures that a planner reads first."""

from datetime import date, timedelta

import pytest

import planner
from planner.solver import Limits, search
from planner.solver.projects import excerpts, repair
from tests.support import tiny_projects
from tests.support.site import MONDAY, answer, best, changed, dates, site

DAY = 480
CRANE = "budget: {currency: EUR, limit: 100000}, resources: {ona: {units: 1, rent: {price: 900}}}"


def weeks(count, names=("t",), **keys):
    """Tasks of a week each, which follow all those of the week before."""
    return {
        f"{name}{week}": {
            "start": f"{date(2031, 3, 3) + timedelta(weeks=week)} 08:00",
            "duration": "40h",
            "after": [f"{each}{week - 1}" for each in names] if week else [],
            **keys,
        }
        for week in range(count)
        for name in names
    }


def first_task_overruns(tasks, **keys):
    event = site() | {"activities": tasks} | keys
    return planner.load(
        event, trouble=planner.Trouble(overrun=f"{next(iter(tasks))}=24h", now=MONDAY)
    ).problem


@pytest.mark.parametrize(
    ("tasks", "keys"),
    [
        (weeks(10), {}),
        (
            weeks(30, uses="ona")
            | {"side": {"start": "2031-09-15 08:00", "duration": "8h", "uses": "ona", "after": "t27"}},
            {},
        ),
        (weeks(60, "ab", uses={"gang": 50}), {"resources": {"gang": {"units": 100}}}),
    ],
    ids=["chain", "published clash", "wide"],
)
def test_the_plain_shift_is_proved_without_a_model(tasks, keys):
    problem = first_task_overruns(tasks, **keys)
    found = search(problem, Limits(seconds=120, work=1e-9))
    moved = {
        problem.project.calendar.between(*(x.parts[0].start for x in (problem.jobs[n].base, at)))
        for n, at in found.repair.changes.items()
    }
    assert (found.status, moved) == ("OPTIMAL", {3 * DAY})


def test_tasks_that_did_not_overlap_as_published_are_levelled():
    plan = best(
        "activities: {wire: {start: 2031-03-06 08:00, duration: 1wd, uses: ona}}",
        overrun="dig=1wd",
        now=MONDAY,
    )
    assert dates(plan)["wire"] == "Fri 7 - Fri 7"


def test_an_overlap_is_listed_once_however_many_days_it_lasts():
    flaws = planner.validate(
        site("activities: {wire: {start: 2031-03-03 08:00, duration: 3wd, uses: ona}}")
    ).flaws
    assert [each.message for each in flaws] == [
        "dig and wire each need ona at Mon 3 Mar 08:00 to Wed 5 Mar 17:00; there is 1"
    ]


SHARED_CREW = """
activities:
  fence: {start: 2031-03-06 08:00, duration: 2wd, uses: ona}
  pour: {start: 2031-03-10 08:00, uses: ona}
  cure: {start: 2031-03-12 08:00, duration: 5wd, after: pour}
"""


def test_a_task_with_float_gives_way_to_the_critical_one():
    plan = best(SHARED_CREW, overrun="dig=1wd", now=MONDAY)
    assert changed(plan) == {"fence"} and plan.project.late == 0


@pytest.mark.parametrize(("key", "late"), [("", 1), ("not_before: 2031-03-03 08:00", -1)])
def test_a_task_is_not_pulled_weeks_ahead_unless_the_file_allows_it(key, late):
    edits = f"""
activities:
  pour: {{duration: 20wd, uses: ben}}
  paint: {{start: 2031-04-03 08:00, duration: 2wd, uses: ben, {key}}}
"""
    assert best(edits, overrun="pour=1wd").project.late == late * DAY


def test_what_follows_a_withdrawn_task_goes_ahead():
    assert [(each.activity, each.cancelled) for each in best(cancel="dig").changes] == [("dig", True)]


def test_an_own_move_pushes_what_follows():
    assert dates(best(move="dig=2031-03-05 08:00")) == {"dig": "Wed 5 - Fri 7", "pour": "Mon 10 - Tue 11"}


def test_a_task_waits_out_an_outage_and_does_not_start_again_after_it():
    plan = best(lose="ona", during="2031-03-05")
    assert dates(plan)["dig"] == "Mon 3 - Thu 6" and plan.changes[0].remedies == ("wait",)


def test_another_crew_stands_in_for_one_on_leave():
    edits = """
resources: {ona: {kind: crew}, ben: {kind: crew, leave: 2031-03-10 to 2031-03-21}}
activities: {pour: {uses: ben}}
"""
    plan = best(edits, overrun="dig=2wd", now=MONDAY)
    assert dates(plan)["pour"] == "Mon 10 - Tue 11" and plan.changes[0].parts[0].uses == ("ona",)


def test_a_rental_is_weighed_against_the_days_that_it_wins():
    plan = best(CRANE, lose="ona", during="2031-03-04 to 2031-03-07")
    assert plan.rent == {"ona": 1} and not plan.changes
    result = answer(CRANE.replace("100000", "1000"), lose="ona", during="2031-03-04 to 2031-03-07")
    assert not result.best.rent and result.best.project.late == 4 * DAY
    assert [(x.kind, x.subject, x.gain, x.cost) for x in result.recoveries] == [("rent", "ona", 4 * DAY, 900)]


def test_a_faster_way_is_taken_or_else_offered():
    edits = """
budget: {currency: EUR, limit: %d}
activities: {pour: {alternatives: {rapid: {duration: 1wd, cost: 500}}}}
"""
    assert best(edits % 100_000, overrun="dig=1wd", now=MONDAY).changes[0].alternative == "rapid"
    offered = answer(edits % 1000, overrun="dig=1wd", now=MONDAY).recoveries[0]
    assert (offered.kind, offered.detail, offered.gain, offered.cost) == ("alternative", "rapid", DAY, 500)


def test_what_has_no_price_is_offered_too():
    edits = "activities: {pour: {after: [], uses: ona, duration: 8wd}}"
    found = answer(edits, overrun="dig=1wd", now=MONDAY).recoveries
    assert {(x.kind, x.subject, x.gain) for x in found} >= {
        ("extra_unit", "ona", DAY),
        ("shorten", "pour", DAY),
    }


@pytest.mark.parametrize("now", [None, MONDAY, "2031-03-04 08:00"])
def test_a_stand_in_is_offered_for_a_crew_that_is_lost(now):
    result = answer(lose="ona", during="2031-03-04 to 2031-03-05", now=now)
    assert ("stand_in", "ona", 2 * DAY) in {(x.kind, x.subject, x.gain) for x in result.recoveries}
    assert "Find a stand-in for ona: wins 2 working days" in " ".join(repr(result).split())


def test_the_finish_margins_float_and_critical_path():
    edits = """
activities:
  fence: {start: 2031-03-06 08:00, duration: 1wd, uses: ona}
  sign: {start: 2031-03-03 08:00, duration: 1wd}
commitments:
  handover: {rule: finish, by: 2031-03-11 17:00, strength: soft, per: day}
"""
    view = best(edits, overrun="dig=1wd", now=MONDAY).project
    assert (f"{view.finish:%a %d}", view.late, view.critical_path) == ("Mon 10", DAY, ("dig", "pour"))
    assert [(x.activity, x.margin, x.margin_before) for x in view.margins] == [("pour", DAY, 2 * DAY)]
    slack = {x.activity: (x.slack_before // DAY, x.slack // DAY) for x in view.tasks}
    assert slack == {"dig": (0, 0), "pour": (0, 0), "fence": (1, 1), "sign": (4, 5)}


def test_the_critical_path_runs_through_a_shared_crew():
    plan = best("activities: {pour: {after: [], uses: ona}}", overrun="dig=1wd", now=MONDAY)
    assert plan.project.critical_path == ("dig", "pour")


def test_a_deadline_that_cannot_be_met_is_explained():
    result = answer("commitments: {due: {rule: finish, by: 2031-03-07 17:00}}", overrun="dig=1wd", now=MONDAY)
    assert result.search.status == "INFEASIBLE"
    assert {each.rule for each in result.conflict.causes} >= {"finish", "after"}


def test_tasks_with_no_dates_are_placed_as_early_as_they_can_be():
    plan = best(
        "date: 2031-03-03, activities: {dig: {start: ~}, pour: {start: ~}, wire: {duration: 1wd, uses: ona}}"
    )
    assert dates(plan) == {"dig": "Mon 3 - Wed 5", "pour": "Thu 6 - Fri 7", "wire": "Thu 6 - Thu 6"}


@pytest.mark.parametrize("seed", [*range(2 * len(tiny_projects.FEATURES)), 57, 490, 2187])
def test_the_search_agrees_with_the_list_of_all_plans(seed):
    assert tiny_projects.compare(seed) in ("optimal", "infeasible")


def test_a_long_chain_that_misses_a_deadline_is_explained_in_whole_days():
    promise = {"keys": {"rule": "finish", "by": "2031-07-21 17:00"}}
    event = site() | {"activities": weeks(20, uses="ona"), "commitments": promise}
    trouble = planner.Trouble(overrun="t0=3wd", now="2031-03-04")
    conflict = planner.plan(event, trouble=trouble, time_limit=120).conflict
    assert len(conflict.activities) == 20 and "t1 (5wd of work)" in conflict.summary
    assert "each waits for the one before: t0, t1, t2, 15 more, t18, t19" in [
        x.sentence for x in conflict.causes
    ]
    assert {way.sentence: way.edit for way in conflict.ways_out if way.kind == "time"} == {
        "work 30m longer each day": "hours: [Mon-Fri 08:00-12:00, Mon-Fri 13:00-17:30]; workday: 8h",
        "have t0 take 6wd, not 8wd": "in the incident, duration: 6wd",
        "move the promise keys to Wed 23 Jul 17:00, 2wd later": "keys: by: 2031-07-23 17:00",
    }


def test_someone_lost_for_good_is_asked_back_soon_and_not_at_the_end_of_the_calendar():
    ways = answer(lose="ona").conflict.ways_out
    assert "get ona back, for example by Mon 10 Mar" in [way.sentence for way in ways if way.enough]


def test_the_task_that_overruns_is_not_offered_as_the_one_to_cut():
    result = answer("activities: {pour: {duration: 8wd}}", overrun="dig=9wd", now=MONDAY)
    assert [each.subject for each in result.recoveries if each.kind == "shorten"] == ["pour"]


def test_a_task_in_progress_is_listed_once_and_as_unchanged():
    event = site("activities: {dig: {actual_start: 2031-03-03 08:00, remaining: 2wd}}")
    listed = planner.current_schedule(event).sessions
    assert [(x.activity, x.start.day, x.end.day, x.changed) for x in listed] == [
        ("dig", 3, 5, False),
        ("pour", 6, 7, False),
    ]


def test_a_stress_test_overruns_by_working_days_that_plan_reads_back():
    event = site("activities: {dig: {actual_start: 2031-03-03 08:00, remaining: 2wd}}")
    cases = planner.stress(event, overruns=9, workers=1).cases
    assert {case.flags[1] for case in cases} == {"dig=1wd", "dig=2wd", "pour=1wd", "pour=2wd"}
    for case in cases:
        trouble = planner.Trouble(overrun=case.flags[1], now=case.flags[3])
        assert planner.plan(event, trouble=trouble).best.points == case.points > 0


def test_at_flat_prices_the_plain_shift_is_proved_without_a_model():
    promise = {"keys": {"rule": "finish", "strength": "soft", "per": "day", "by": "2031-05-09 17:00"}}
    problem = first_task_overruns(weeks(10), prices="flat", commitments=promise)
    outcome = search(problem, Limits(120, work=1e-9))
    assert not problem.project and (outcome.status, outcome.points) == ("OPTIMAL", 9 * 840 + 5 * 500)


@pytest.fixture
def all_large(monkeypatch):
    monkeypatch.setattr(repair, "LARGE", 0)
    monkeypatch.setattr(excerpts, "FEWEST_TASKS", 2)


def test_a_large_project_absorbs_a_delay_without_a_model_of_the_whole(all_large, monkeypatch):
    for step in ("_other_guesses", "_rounds"):
        monkeypatch.setattr(repair._Search, step, lambda _: ())
    tasks = weeks(40, uses="ona")
    tasks["t1"] |= {"uses": "crew-a", "after": []}
    tasks["t0"]["uses"] = "crew-a"
    crews = {"ona": {}, "crew-a": {"kind": "crew"}, "crew-b": {"kind": "crew"}}
    problem = first_task_overruns(tasks, resources=crews)
    found = []
    outcome = search(problem, Limits(120, on_progress=lambda progress: found.append(progress.repair)))
    assert len(found[0].changes) == 39 and outcome.repair.changes.keys() == {"t1"}


@pytest.mark.parametrize("seed", range(len(tiny_projects.FEATURES)))
def test_the_search_of_a_large_project_agrees_with_that_list_too(all_large, seed):
    assert tiny_projects.compare(seed) in ("optimal", "infeasible")


def test_overruns_give_the_dates_of_microsofts_scheduler():
    pytest.importorskip("mpxj")
    from tests.support import critical_path

    wrong, tried = critical_path.compare(range(8))
    assert not wrong and tried > 20


def test_a_task_with_an_audience_of_0_moves_like_any_other():
    plain, attended = (best(edit, overrun="dig=1wd") for edit in ("", "activities: {pour: {audience: 0}}"))
    assert dates(attended) == dates(plain)
