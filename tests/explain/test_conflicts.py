"""When no plan exists: what is named, and the ways out."""

import threading
from pathlib import Path

import pytest

import planner
from planner.explain.effort import Effort
from planner.explain.first_search import lead_search
from planner.explain.question import Question
from planner.explain.ways_out import explain
from planner.formats.yaml.loading import load

ROOM = {"kind": "room"}
NO_CANCELLING = {"cancel": False}


def talks(count, minutes, **more):
    return {f"t{number}": {"duration": f"{minutes}m", **more} for number in range(1, count + 1)}


def causes(conflict):
    return {(each.rule, *each.subjects) for each in conflict.causes}


def ways(conflict):
    return {each.sentence: each for each in conflict.ways_out if each.enough}


def test_one_speaker_with_two_talks_and_one_hour(plan):
    conflict = plan(
        may=NO_CANCELLING,
        resources={"ada": {"available": "2025-03-03 10:00-11:00"}},
        activities=talks(2, 60, uses="ada"),
    ).conflict
    assert (conflict.activities, conflict.minimal) == (("t1", "t2"), True)
    assert conflict.shortage == "t1 and t2 need 120 minutes of ada; 60 are free"
    assert [each.sentence for each in conflict.causes] == [
        "ada is available only 10:00-11:00",
        "ada can be in only one activity at a time",
        "t1 and t2 may not be cancelled",
    ]
    assert ways(conflict)["have ada available 1h longer"].least
    assert not any(each.kind == "units" for each in conflict.ways_out)


def test_three_talks_and_two_slots(plan):
    event = {
        "hours": "09:00-11:00",
        "resources": {"a": ROOM, "b": ROOM},
        "activities": {
            "t1": {"start": "09:00", "duration": "1h", "room": "a"},
            "t2": {"start": "10:00", "duration": "1h", "room": "a"},
            "t3": {"start": "09:00", "duration": "1h", "room": "b"},
        },
    }
    found = plan({"unavailable": "b"}, **event)
    [why] = found.cancellations
    assert (found.best.verdict, why.activity, why.finding) == ("REQUIRES_APPROVAL", "t3", "one_must_go")
    assert "t1, t2 and t3 need 180 minutes of a or b; 120 are free" in why.sentence
    conflict = plan({"unavailable": "b"}, may=NO_CANCELLING, **event).conflict
    assert {"find 1 more room like a", "allow 1h of overtime", "allow cancelling t3"} <= ways(conflict).keys()


def test_twelve_talks_are_counted_not_searched(plan):
    conflict = plan(
        hours="09:00-14:10", may=NO_CANCELLING, resources={"a": ROOM}, activities=talks(12, 30, room="a")
    ).conflict
    assert (conflict.shortage, conflict.minimal) == (
        "11 activities need 330 minutes of a; 310 are free",
        True,
    )
    # Twenty minutes would do for those eleven, but a way out is for the whole plan.
    assert ways(conflict)["allow 50m of overtime"].amount == 50


def test_one_two_rule_conflict_among_fifty_harmless_rules(plan):
    activities = {f"t{n}": {"start": f"{9 + n % 8}:00", "duration": "30m"} for n in range(25)}
    harmless = {
        f"in-{name}": {"rule": "window", "activities": name, "ends_by": "17:00"} for name in activities
    }
    harmless |= {
        f"apart-{n}": {"rule": "apart", "activities": [f"t{n}", f"t{(n + 2) % 25}"]} for n in range(25)
    }
    conflicting = {
        "late": {"rule": "window", "activities": "t7", "not_before": "14:00", "owner": "kim"},
        "early": {"rule": "window", "activities": "t7", "ends_by": "14:10"},
    }
    conflict = plan(activities=activities, commitments=harmless | conflicting).conflict
    assert (causes(conflict), conflict.minimal) == (
        {("window", "late", "t7"), ("window", "early", "t7")},
        True,
    )
    assert ways(conflict)["waive the promise late (kim owns it)"].owner == "kim"
    assert "move the promise early to 14:30, 20m later" in ways(conflict)


def test_a_twelve_hour_task_fits_no_opening(plan):
    event = {
        "hours": "00:00-24:00",
        "until": "2025-03-07 00:00",
        "resources": {"kiln": {"available": "09:00-17:00"}},
        "activities": {"firing": {"duration": "12h", "uses": "kiln", "may": NO_CANCELLING}},
    }
    conflict = plan(**event).conflict
    assert (
        conflict.shortage
        == "firing needs kiln for 12h without a break and fits no opening; the longest is 8h"
    )
    assert {"allow pausing firing", "have kiln available 4h longer"} <= ways(conflict).keys()
    [part] = plan(**event, may={"pause": True}).best.changes[0].parts
    assert (part.end - part.start).days == 1


def test_a_task_that_others_wait_for_is_named_with_them(plan):
    activities = {
        "dig": {"start": "09:00", "duration": "1h", "uses": "digger"},
        "pour": {"start": "10:00", "duration": "1h", "after": "dig", "may": NO_CANCELLING},
    }
    conflict = plan(
        {"unavailable": "digger"}, resources={"digger": {"units": 1}}, activities=activities
    ).conflict
    assert causes(conflict) == {("unavailable", "digger"), ("cancel", "pour"), ("after", "pour", "dig")}


def test_a_way_out_of_one_conflict_is_not_offered_as_enough_for_two(plan):
    activities = {name: {"start": "09:00", "duration": "1h", "uses": f"{name}-host"} for name in "ab"}
    conflict = plan(
        *({"unavailable": f"{name}-host"} for name in "ab"),
        resources={f"{name}-host": {} for name in "ab"},
        activities=activities,
        commitments={f"{name}-on": {"rule": "happens", "activities": name} for name in "ab"},
    ).conflict
    assert list(ways(conflict)) == ["waive a-on and b-on"]
    assert {each.enough for each in conflict.ways_out[1:]} == {False}


def test_the_edit_that_a_way_out_names_gives_its_plan(samples):
    scenario, file = "scenarios/building-crane-and-roofers.yaml", Path("commitments/building.yaml")
    way = next(
        each for each in planner.plan(scenario, time_limit=60).conflict.ways_out if ": by: " in each.edit
    )
    text, deadline = file.read_text(), way.edit.partition(": by: ")[2]
    file.write_text(text.replace("2025-03-14 16:00", deadline))
    assert (deadline, way.least, planner.plan(scenario).best.points) == ("2025-03-18 12:00", True, way.points)
    file.write_text(text.replace("2025-03-14 16:00", "2025-03-18 11:00"))
    assert planner.plan(scenario, time_limit=0.5).best is None


def test_an_approvers_limit_is_a_cause_and_the_least_higher_one_a_way_out(samples):
    file = Path("commitments/hackathon.yaml")
    file.write_text(file.read_text().replace("limit: 10000", "limit: 500"))
    conflict = planner.plan("scenarios/auditorium-lost.yaml", time_limit=60).conflict
    assert ("budget", "budget") in causes(conflict)
    assert "have an approver who may sign INR 3,000 over budget" in ways(conflict)


def test_out_of_time_nothing_is_called_minimal_or_a_way_out(samples):
    inputs, stopped = load("scenarios/building-crane-and-roofers.yaml"), threading.Event()
    stopped.set()
    conflict = explain(Question(inputs.situation, inputs.problem), Effort.of(10, stopped))
    assert (conflict.minimal, conflict.ways_out, conflict.untried > 0) == (False, (), True)
    assert ("finish", "handover") in {each[:2] for each in causes(conflict)}


def test_a_search_that_is_stopped_proves_nothing(samples):
    inputs, stopped = load("scenarios/building-crane-and-roofers.yaml"), threading.Event()
    stopped.set()
    lead = lead_search(Question(inputs.situation, inputs.problem), Effort.of(10, stopped))
    assert (lead.outcome.status, lead.located) == ("UNKNOWN", None)


@pytest.mark.parametrize("count", [6, 64])
def test_a_conflict_is_the_same_however_much_surrounds_it(plan, count):
    activities = {
        f"t{n}": {"start": f"{9 + n % 8}:00", "duration": "1h", "room": f"r{n // 8}"} for n in range(count)
    }
    found = plan(
        {"activity": "t1", "not_before": "15:00"},
        step="1h",
        may=NO_CANCELLING,
        resources={f"r{n}": ROOM for n in range(count // 8 + 2)},
        activities=activities,
        commitments={
            "first": {"rule": "order", "activities": ["t1", "t3", "t4"]},
            "done": {"rule": "window", "activities": "t4", "ends_by": "16:00"},
        },
    )
    assert (found.exit_code, found.conflict.minimal, len(found.conflict.activities)) == (1, True, 2)
    assert {each.rule for each in found.conflict.causes} == {"activity", "order", "window", "cancel"}


def test_the_screen_and_json_say_the_same(run, samples):
    words = ("plan", "scenarios/auditorium-lost.yaml", "--max-spend", "100", "--time-limit", "60")
    screen, conflict = run(*words).stdout, run(*words, "--json").data["conflict"]
    assert max(map(len, screen.splitlines())) <= 80
    flat = " ".join(screen.split()).lower()
    assert "no plan exists that does as you asked" in flat
    assert all(each["sentence"].lower() in flat for each in (*conflict["causes"], *conflict["ways_out"]))
    assert "--max-spend 3000" in [each["edit"] for each in conflict["ways_out"]]


def test_a_short_stock_is_stated_with_what_takes_it(plan):
    conflict = plan(
        may=NO_CANCELLING, resources={"fuel": {"stock": 5}}, activities=talks(3, 60, consumes={"fuel": 3})
    ).conflict
    assert conflict.causes[0].sentence == "5 of fuel is left; t2 takes 3 and t3 takes 3"
    assert ways(conflict)["get 4 more of fuel"].least


def test_like_outages_are_joined_whatever_the_rooms_are_called(plan):
    rooms = {f"r{number}": ROOM for number in range(4)} | {"r4": ROOM | {"name": "This is it"}}
    conflict = plan(
        *({"unavailable": room} for room in rooms),
        may=NO_CANCELLING,
        resources=rooms,
        activities=talks(1, 60, start="10:00", room="r0"),
    ).conflict
    assert conflict.causes[0].sentence == "r0, r1, r2, r3 and This is it are unavailable"


def test_links_with_lags_are_joined_and_keep_their_titles(plan):
    linked = {f"t{n}": {"duration": "90m", "after": {f"t{n - 1}": "15m"}} for n in range(2, 6)}
    linked["t5"]["title"] = "Here comes the end"
    conflict = plan(
        may=NO_CANCELLING, hours="2025-03-03 09:00-17:00", activities=talks(1, 90) | linked
    ).conflict
    assert [each.sentence for each in conflict.causes if each.rule == "after"] == [
        't2 comes 15m after t1; t3 15m after t2; t4 15m after t3; "Here comes the end" 15m after t4'
    ]
