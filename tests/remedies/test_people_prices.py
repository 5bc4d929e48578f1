"""What a chair would do. The plan is in scene.py: a at 10:00 and b at 11:00 in r1, and c at 14:00 in r2."""

from datetime import UTC, datetime

import pytest

import planner
from planner.solver import search
from tests.support import scene
from tests.support.scene import Day, places, rules

PEOPLE = "prices: people, "
COFFEE = "activities: {b: {duration: 30m, uses: ~, audience: ~, tags: break, plenary: true}}"
ONE_ROOM = "resources: {r2: {seats: 10}, r3: {seats: 10}}, activities: {c: ~}"


def best(edits, scenario):
    return scene.best(f"{PEOPLE}{edits}".strip(", "), scenario)


def test_a_late_speaker_starts_late_and_the_next_talk_follows():
    plan = best("", "now: 10:00, notice: 1h, incident: {activity: a, not_before: 10:07}")
    assert places(plan) == {"a": "Fri 10:07-11:07 r1", "b": "Fri 11:07-12:07 r1"}
    assert (plan.verdict, plan.points) == ("PASS", 14)


def test_a_slip_stops_at_half_an_hour():
    assert best("", "incident: {activity: c, not_before: 14:30}").points == 30
    assert best("", "incident: {activity: c, not_before: 14:35}").points == 235


@pytest.mark.parametrize("fact", ["not_before: 10:10", "duration: 1h10m"])
def test_a_break_absorbs_the_delay_and_keeps_its_room(fact):
    plan = best(COFFEE, f"now: 09:55, incident: {{activity: a, {fact}}}")
    assert places(plan)["b"] == "Fri 11:10-11:30 r1"


def test_a_changeover_may_vanish_without_approval():
    entry = "activities: {b: {duration: 10m, uses: ~, tags: changeover}}"
    plan = best(entry, "now: 10:30, incident: {activity: a, duration: 1h10m}")
    [part] = plan.changes[0].parts
    assert (plan.verdict, part.start) == ("PASS", part.end)


def test_a_talk_is_trimmed_to_spare_a_heavier_one_but_an_overrun_is_not_trimmed_away():
    edits = "may: {trim: 10m}, activities: {b: {weight: 9}}"
    assert places(best(edits, "incident: {activity: a, not_before: 10:10}")) == {"a": "Fri 10:10-11:00 r1"}
    plan = best("may: {trim: 10m}", "now: 09:58, incident: {activity: a, duration: 1h5m}")
    assert places(plan) == {"b": "Fri 11:05-12:05 r1"}


def test_a_late_plenary_holds_up_every_room():
    edits = "activities: {a: {plenary: true}, c: {start: 11:00}}"
    assert places(best(edits, "incident: {activity: a, not_before: 10:10}"))["c"] == "Fri 11:10-11:40 r2"


def test_a_talk_that_runs_late_holds_up_a_plenary_but_not_a_break_elsewhere():
    late = "incident: {activity: a, not_before: 10:10}"
    assert "b" in places(best("activities: {b: {room: r2, plenary: true}}", late))
    assert "b" not in places(best("activities: {b: {room: r2, plenary: true, tags: break}}", late))


def test_nothing_slips_only_to_make_room():
    problem = scene.question(f"{PEOPLE}may: {{trim: 10m}}", "incident: {unavailable: r2}").problem
    assert not any(job.can_run_late for job in problem.jobs.values())


def test_an_earlier_start_needs_an_hours_warning_and_its_speakers_word():
    edits = f"{ONE_ROOM}, hours: 09:00-12:00, may: {{cancel: false}}".replace("c: ~", "c: ~, a: ~")
    lost = "incident: {unavailable: r1, during: from 11:00}"
    plan = best(edits, f"now: 09:00, {lost}")
    assert (places(plan), rules(plan.exceptions)) == ({"b": "Fri 10:00-11:00 r1"}, ["earlier_start"])
    assert plan.exceptions[0].message.endswith("ask bob")
    assert best(edits, f"now: 09:01, {lost}") is None
    assert best(f"{edits}, warning: 30m", f"now: 09:30, {lost}")


def test_apply_refuses_an_earlier_start_that_can_no_longer_be_announced():
    day = Day(f"{PEOPLE}{ONE_ROOM}, hours: 09:00-12:00", "activities: {a: ~}")
    trouble = planner.Trouble(lose="r1", during="from 11:00")
    plan = planner.plan(day.path, trouble=trouble, clock=datetime(2020, 4, 1, tzinfo=UTC)).best
    with pytest.raises(planner.Refused, match="too late for 1h of warning"):
        planner.approve(plan, now=datetime(2020, 5, 1, 9, 5, tzinfo=UTC))


SATURDAY_TALK = "may: {cancel: false}, activities: {a: ~, c: ~, b: {start: 2020-05-02 11:00}}"
NO_SATURDAY = "incident: {unavailable: bob, during: 2020-05-02}"


@pytest.mark.parametrize("unrelated", [0, 14], ids=["intervals", "columns"])
def test_a_start_on_an_earlier_day_needs_a_days_warning(unrelated):
    others = {f"x{n}": {"start": "09:00", "duration": "5m"} for n in range(unrelated)}
    event = scene.event(PEOPLE + SATURDAY_TALK, {"activities": others} if others else "")

    def found(now, **stated):
        return scene.proved(planner.plan((event | stated, scene.data(f"now: {now}, {NO_SATURDAY}"))))

    assert places(found("2020-04-30 16:00")) == {"b": "Fri 16:00-17:00 r1"}
    assert found("2020-04-30 16:01") is None
    assert places(found("15:00", warning="1h")) == {"b": "Fri 16:00-17:00 r1"}


def test_the_checker_asks_a_days_warning_only_for_an_earlier_day():
    def faults(now, start):
        plan = scene.judged(PEOPLE + SATURDAY_TALK, f"now: {now}", f"b: {{start: {start}}}")
        return [each.message for each in plan.violations]

    assert faults("12:00", "16:00")[0].endswith("with less than 1d of warning")
    assert not faults("2020-05-02 08:00", "2020-05-02 09:00")


def test_apply_refuses_an_earlier_day_that_can_no_longer_be_announced():
    day = Day(PEOPLE + SATURDAY_TALK, "activities: {c: {start: 09:00, duration: 30m, room: r2}}")
    trouble = planner.Trouble(lose="bob", during="2020-05-02")
    plan = planner.plan(day.path, trouble=trouble, clock=datetime(2020, 4, 1, tzinfo=UTC)).best
    with pytest.raises(planner.Refused, match="too late for 1d of warning"):
        planner.approve(plan, now=datetime(2020, 4, 30, 16, 5, tzinfo=UTC))
    planner.approve(plan, now=datetime(2020, 4, 30, 15, 55, tzinfo=UTC))
    with pytest.raises(planner.Refused, match="too late for 1d of warning"):
        planner.apply(plan, now=datetime(2020, 4, 30, 16, 5, tzinfo=UTC))


@pytest.mark.parametrize(
    ("edits", "clock", "counts"),
    [
        ("activities: {c: {start: 2020-05-02 14:00}}", 12, True),
        ("activities: {c: {start: 2020-05-02 14:00}}", 8, False),
        ("activities: {c: {start: 2020-05-02 14:00}}, warning: 1h", 12, False),
        ("hours: 09:00-17:00", 12, False),
    ],
)
def test_the_real_clock_counts_on_the_eve_only_of_an_event_of_several_days(edits, clock, counts):
    eve = datetime(2020, 4, 30, clock, tzinfo=UTC)
    result = planner.plan(Day(PEOPLE + edits).path, trouble=planner.Trouble(lose="r2"), clock=eve)
    assert result.now == (eve if counts else None)


def test_going_back_is_not_priced_as_disturbing_bystanders():
    day = Day(PEOPLE + "step: 5m")
    planner.apply(day.plan("incident: {unavailable: r2}"))
    swap_and_again = 100 + 60
    assert planner.undo(day.path).best.points == swap_and_again
    options = planner.plan(day.path, trouble=planner.Trouble(back="r2")).plans
    assert {each.name: each.points for each in options} == {"best": 0, "home": swap_and_again}


def test_another_day_needs_approval():
    plan = best("", "incident: {unavailable: ann, during: 2020-05-01}")
    assert (plan.points, rules(plan.exceptions)) == (200 + 720 + 500, ["other_day"])


@pytest.mark.parametrize(("start", "asked"), [("2020-05-02 01:00", []), ("2020-05-02 08:00", ["other_day"])])
def test_a_day_lasts_until_dawn(start, asked):
    plan = scene.judged(f"{PEOPLE}hours: ~", "incident: []", f"c: {{start: {start}}}")
    assert rules(plan.exceptions) == asked


@pytest.mark.parametrize("size", ["seats: %d0", "seats: ~, rank: %d"])
def test_an_unknown_audience_keeps_to_a_room_of_its_size(size):
    rooms = ", ".join(f"r{n}: {{{size % each}}}" for n, each in ((1, 5), (2, 1), (3, 4)))
    edits = f"resources: {{{rooms}}}, activities: {{a: {{audience: ~}}, b: ~, c: ~}}"
    assert places(best(edits, "incident: {unavailable: r1}")) == {"a": "Fri 10:00-11:00 r3"}


@pytest.mark.parametrize(
    ("until", "place"), [("13:00", "Fri 13:00-14:00 r1"), ("2020-05-03 00:00", "Fri 10:00-11:00 r3")]
)
def test_a_room_that_is_not_known_to_be_booked_comes_after_a_later_time(until, place):
    edits = "resources: {r2: ~, r3: {unconfirmed: true}}, activities: {b: ~, c: ~}"
    assert places(best(edits, f"incident: {{unavailable: r1, during: {{from: 09:00, to: {until}}}}}")) == {
        "a": place
    }


def test_a_bystander_costs_three_times_as_much_and_a_fixed_charge():
    changes = "a: {room: r2}, c: {room: r3}, b: {room: r2}"
    plan = scene.judged("prices: people", "incident: {unavailable: r1}", changes)
    assert {each.activity: each.points for each in plan.changes} == {"a": 100, "b": 100, "c": 2300}


def test_cancelling_a_bystander_costs_ten_times_as_much():
    plan = scene.judged(
        "prices: people", "incident: {unavailable: ann}", "a: {cancel: true}, c: {cancel: true}"
    )
    assert [each.points for each in plan.changes] == [10_000, 100_000]


@pytest.mark.parametrize(
    ("seats", "lost", "points"), [(90, "r1", 10_000), (100, "r1", 100_000), (90, "ann", 100_000)]
)
def test_a_session_in_a_smaller_room_gives_way_to_a_run_that_lost_its_own(seats, lost, points):
    run = "commitments: {track: {rule: run, strength: soft, activities: [a, b]}}"
    edits = f"{PEOPLE}resources: {{r2: {{seats: {seats}}}}}, {run}"
    plan = scene.judged(edits, f"incident: {{unavailable: {lost}}}", "c: {cancel: true}")
    assert [each.points for each in plan.changes] == [points]


def in_a_row(count):
    talks = (f"t{n}: {{start: {10 + n}:00, duration: 1h, room: r1, audience: 80}}" for n in range(count))
    run = "track: {rule: run, strength: soft, points: 1, select: {room: r1}}"
    return f"{PEOPLE}activities: {{a: ~, b: ~, c: ~, {', '.join(talks)}}}, commitments: {{{run}}}"


@pytest.mark.parametrize(("away", "hops"), [((1, 2), 0), ((0, 2), 1), ((1, 3), 2)])
def test_a_run_may_leave_its_room_and_come_back_but_pays_for_any_further_walk(away, hops):
    changes = ", ".join(f"t{n}: {{room: r2}}" for n in away)
    plan = scene.judged(in_a_row(5), "incident: {unavailable: r1, during: 10:00-15:00}", changes)
    assert plan.points == 2 * 100 + 1 + hops * 2000


@pytest.mark.parametrize("method", ["columns", "intervals"])
def test_a_run_stays_away_rather_than_go_to_and_fro(method):
    lost = "incident: {unavailable: r1, during: [11:00-12:00, 13:00-14:00]}"
    found = search(scene.question(in_a_row(5), lost).problem, method=method)
    assert (found.status, found.points, sorted(found.repair.changes)) == ("OPTIMAL", 2501, ["t1", "t2", "t3"])


SHORT_TALKS = (
    "activities: {a: {duration: 10m}, b: {start: 10:10, duration: 10m}, c: {start: 10:20, room: r1}}"
)


def test_a_late_start_that_lets_the_next_talk_go_first_is_another_order():
    late, changes = "incident: {activity: a, not_before: 10:20}", "a: {start: 10:20}, c: {start: 10:30}"
    assert scene.judged(PEOPLE + SHORT_TALKS, late, changes).points == 20 + 10 + 2000
    assert scene.judged(f"{PEOPLE}points: {{overtake: 0}}, {SHORT_TALKS}", late, changes).points == 20 + 10


def test_short_talks_run_late_in_their_order():
    plan = best(SHORT_TALKS, "now: 09:55, incident: {activity: a, not_before: 10:20}")
    assert places(plan) == {"a": "Fri 10:20-10:30 r1", "b": "Fri 10:30-10:40 r1", "c": "Fri 10:40-11:10 r1"}


@pytest.mark.parametrize(("fact", "points"), [("duration: 1h20m", 2300), ("duration: 2h", 100)])
def test_another_room_is_as_dear_for_a_talk_that_could_start_late(fact, points):
    plan = scene.judged("prices: people", f"incident: {{activity: a, {fact}}}", "b: {room: r2}")
    assert plan.points == points


def test_a_moved_talk_keeps_the_rooms_usual_gap():
    edits = "resources: {r1: {usual_gap: 10m}}, may: {swap: false}"
    assert places(best(edits, "incident: {activity: a, not_before: 11:30}")) == {"a": "Fri 12:10-13:10 r1"}


def test_a_guess_judges_moves_and_not_slips():
    guess = "{rule: avoid, during: 14:30-16:00, select: {}, strength: soft, per: breach, moves_only: true}"
    edits = f"commitments: {{gap: {guess}}}"
    assert best(edits, "incident: {activity: c, not_before: 14:10}").points == 10
    assert places(best(edits, "incident: {activity: c, not_before: 14:40}")) == {"c": "Fri 16:00-16:30 r2"}


def test_nobody_pays_most_of_the_budget_to_avoid_five_minutes():
    edits = (
        "budget: {currency: GBP, limit: 100000}, resources: {kit: {units: 1, rent: {price: 90000}}}, "
        "activities: {c: {uses: kit}}"
    )
    lost = "incident: {unavailable: kit, during: 14:00-14:05}"
    assert places(best(edits, lost)) == {"c": "Fri 14:05-14:35 r2"}
    cheap = best(edits.replace("limit: 100000", "limit: 100000, per_point: 30000"), lost)
    assert (cheap.rent, cheap.points) == ({"kit": 1}, 3)


def test_a_soft_promise_that_an_applied_plan_missed_is_not_charged_again():
    day = Day(
        f"{PEOPLE}commitments: {{p: {{rule: same_room, activities: [a, b], strength: soft, points: 50}}}}"
    )
    assert day.repair("incident: {unavailable: r1, during: 10:00-11:00}").points == 150
    assert day.plan("incident: {activity: c, not_before: 14:05}").points == 5


def test_fewest_changes_counts_each_activity_once_and_would_rather_not_cancel():
    plan = scene.best("prices: fewest-changes, activities: {a: {weight: 7}}", "incident: {unavailable: r1}")
    assert (plan.points, plan.cancelled_ids) == (2, frozenset())


def test_a_stated_price_overrides_the_list_even_where_it_is_the_flat_one():
    lost = "incident: {unavailable: r2}"
    stated, listed = best("points: {swap: 60}", lost), best("", lost)
    assert (stated.points, listed.points) == (60, 100)
    assert stated.document.situation.event != listed.document.situation.event


def test_the_founding_example_keeps_its_verdicts_at_the_default_prices(shipped):
    a, b, c = planner.evaluate("scenarios/auditorium-lost.yaml").plans
    assert (a.verdict, b.verdict, c.verdict, b.total_cost) == ("FAIL", "REQUIRES_APPROVAL", "FAIL", 83000)
    assert planner.plan("scenarios/auditorium-lost.yaml").best.points == b.points == 2000 + 375


RAMP = "resources: {r1: {features: ramp}, r3: {features: ramp}}, roster: {kim: {needs: ramp, attends: a}}"


def test_an_access_need_chooses_the_room_and_its_owner_is_not_named():
    lost = "{unavailable: r1}"
    assert places(best(RAMP, f"incident: {lost}"))["a"] == "Fri 10:00-11:00 r3"
    plan = best(RAMP, f"incident: [{lost}, {{unavailable: r3}}]")
    assert [each.message for each in plan.exceptions] == [
        "a may shut someone out: r2 is not known to meet their needs"
    ]


def test_a_speakers_access_need_is_worth_another_time():
    edits = "resources: {ann: {access: screen}}"
    assert places(best(edits, "incident: {unavailable: r1, during: 09:00-11:00}")) == {
        "a": "Fri 12:00-13:00 r1"
    }


def test_a_talk_is_not_moved_opposite_the_one_that_its_audience_also_chose():
    roster = ", ".join(f"p{n}: {{attends: [a, c]}}" for n in range(5))
    late = "incident: {activity: a, not_before: 14:00}"
    assert places(best("", late)) == {"a": "Fri 14:00-15:00 r1"}
    assert places(best(f"roster: {{{roster}}}", late)) == {"a": "Fri 14:30-15:30 r1"}
    judged = scene.judged(f"{PEOPLE}roster: {{{roster}}}", late, "a: {start: 14:00}")
    assert judged.points == 200 + 240 + 5 * 10


RUN = "prices: people, commitments: {p: {rule: run, activities: [a, b], strength: soft, points: 7}}"


@pytest.mark.parametrize(
    ("incident", "changes", "points"),
    [
        ("{unavailable: r1}", "a: {room: r2}, b: {room: r2}", 100 + 100),
        ("{unavailable: r1}", "a: {room: r2}, b: {room: r3}", 100 + 100 + 7),
        ("{unavailable: r1}", "a: {room: r2}, b: {room: r2, start: 12:00}", 100 + 100 + 24 * 260),
        ("{unavailable: r2}", "c: {room: r3}, a: {room: r3}", 100 + 2000 + 9 * 24 * 100 + 7),
        ("{activity: a, not_before: 11:00}", "a: {start: 11:00}, b: {start: 10:00}", 260 + 2000 + 2 * 460),
    ],
)
def test_a_run_keeps_its_times_trades_places_and_is_left_alone(incident, changes, points):
    assert scene.judged(RUN, f"incident: {incident}", changes).points == points


def test_a_third_room_costs_a_run_ten_times_the_second():
    edits = RUN.replace("[a, b]", "[a, b, c]").replace("people", "flat")
    assert scene.judged(edits, "incident: []", "a: {room: r3}").points == 60 + 7 + 70


@pytest.mark.parametrize("rule", ["follows", "together"])
def test_an_activity_that_is_tied_to_a_hit_one_is_no_bystander(rule):
    edits = f"{PEOPLE}commitments: {{p: {{rule: {rule}, activities: [a, b]}}}}"
    edits += ", activities: {b: {start: 10:00, room: r2}}" * (rule == "together")
    plan = scene.judged(edits, "incident: {unavailable: ann}", "a: {cancel: true}, b: {cancel: true}")
    assert plan.points == 2 * 10_000


def test_money_is_not_free_in_a_file_without_rooms_that_names_no_prices():
    event = scene.data(
        "name: Shop, date: 2020-05-01, hours: 09:00-17:00, budget: {currency: GBP, limit: 100000}, "
        "resources: {rig: {units: 1, rent: {units: 1, price: 90000}}}, activities: {"
        "demo: {start: 10:00, duration: 1h, uses: rig}, pack: {start: 11:00, duration: 1h, after: demo}}"
    )
    plan = planner.plan(event, trouble=planner.Trouble(lose="rig", during="09:00-10:05")).plans[0]
    assert (plan.extra_cost, plan.verdict) == (0, "PASS")


def test_lateness_dies_out_in_the_gaps_so_that_nothing_slips_to_make_room():
    talks = ", ".join(f"t{n}: {{start: '{10 + n}:00', duration: 50m, room: r1}}" for n in range(6))
    edits = f"{PEOPLE}activities: {{a: ~, b: ~, {talks}}}"
    jobs = scene.question(edits, "incident: {activity: t0, not_before: 10:15}").problem.jobs
    assert [name for name, job in jobs.items() if job.slips] == ["t0", "t1", "t2"]


HOST = "activities: {c: {start: 09:00, duration: 7h, uses: [ann]}}"


def test_a_speaker_who_is_double_booked_as_published_can_still_run_late():
    plan = best(HOST, "incident: {activity: a, not_before: 10:15}")
    assert places(plan) == {"a": "Fri 10:15-11:15 r1", "b": "Fri 11:15-12:15 r1"}


def test_running_late_adds_no_clash_to_a_published_one():
    edits = PEOPLE + HOST.replace("}}", "}, b: {room: r3, uses: [ann]}}")
    late = "incident: {activity: a, not_before: 10:15}"
    assert "units" in rules(scene.judged(edits, late, "a: {start: 10:15}").violations)
    assert not scene.judged(edits, late, "a: {start: 10:15}, b: {start: 11:15}").violations


@pytest.mark.parametrize(
    ("second", "back"), [("start: 2020-05-02 00:00", "01:10"), ("start: 23:00, duration: 4h", "00:10")]
)
def test_a_late_room_is_told_once_across_midnight_and_past_an_overlap(second, back):
    edits = "hours: {from: 2020-05-01 09:00, to: 2020-05-02 04:00}, "
    edits += f"activities: {{a: {{start: 23:00}}, b: {{{second}}}}}"
    (late,) = best(edits, "incident: {activity: a, not_before: 23:10}").running_late
    assert f"{late.back_on_time or late.until:%H:%M}" == back


def test_a_late_talk_does_not_wait_until_the_next_one_is_over():
    edits = "activities: {a: {duration: 10m}, b: {start: 10:10, duration: 5m}}"
    plan = best(edits, "incident: {activity: a, not_before: 10:10}")
    assert places(plan) == {"a": "Fri 10:10-10:20 r1", "b": "Fri 10:20-10:25 r1"}


@pytest.mark.parametrize(("weight", "waits"), [(3, True), (4, False)])
def test_a_plenary_does_not_wait_for_a_side_session(weight, waits):
    edits = f"activities: {{b: {{room: r3, plenary: true, weight: {weight}}}}}"
    plan = best(edits, "incident: {activity: a, not_before: 10:10}")
    assert ("b" in places(plan), plan.verdict) == (waits, "PASS" if waits else "REQUIRES_APPROVAL")
