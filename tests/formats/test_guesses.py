"""What an import guesses about a programme's shape, and what that does to plans."""

import pytest

import planner
from tests.support.schedules import frab, frab_event, imported

SAT, SUN = "2024-06-15", "2024-06-16"


def run_of(room, track, kind, day, hours, minutes=50):
    return [(f"{room}-{day[-2:]}-{h}", "Talk", day, f"{h:02}:00", minutes, room, track, kind) for h in hours]


ROWS = [
    ("open", "Opening ceremony", SAT, "10:00", 50, "Aula", "", ""),
    ("key", "On trust", SAT, "11:00", 50, "Aula", "", "Keynote"),
    *run_of("Aula", "Main track", "Talk", SAT, (12, 13, 14, 15)),
    *run_of("Aula", "Main track", "Talk", SUN, (10, 11, 12)),
    *run_of("Beech", "Main track", "Talk", SAT, (12, 13, 14, 15)),
    *run_of("Cedar", "Maps", "Side", SAT, (11, 12, 13), 55),
    *run_of("Cedar", "Radio", "Side", SUN, (10, 11, 12), 55),
    *run_of("Den", "", "Workshop", SAT, (14, 15)),
    ("quiz", "Quiz", SAT, "15:00", 50, "Hotel bar", "", ""),
    ("close", "Closing ceremony", SUN, "13:00", 30, "Aula", "", ""),
]


def table(rows):
    lines = (
        f"{id},{t},{day} {at},{n}m,{room},{track},{kind},{id}-speaker"
        for id, t, day, at, n, room, track, kind in rows
    )
    return "\n".join(["id,title,start,duration,room,track,type,speakers", *lines, ""])


@pytest.fixture
def result():
    return imported("s.csv", table(ROWS), timezone="UTC")


def best(event, **trouble):
    return planner.plan(event, trouble=planner.Trouble(**{"now": f"{SAT} 08:00"} | trouble)).best


def places(plan):
    return {
        x.activity: f"{x.parts[0].room} {x.parts[0].start:%a %H:%M}" if x.parts else None
        for x in plan.changes
    }


def test_rooms_are_ranked_by_what_they_host_and_keep_their_usual_gap(result):
    rooms = result.event.resources
    assert [rooms[name].rank for name in ("Aula", "Beech", "Cedar", "Den")] == [5, 4, 3, 1]
    assert [rooms[name].usual_gap for name in ("Aula", "Cedar", "Den")] == [10, 5, 0]
    assert result.event.may.trim == 10


def test_rooms_that_host_the_same_get_no_rank():
    rows = [*run_of("A", "", "", SAT, (9, 10)), *run_of("B", "", "", SAT, (9, 10))]
    assert not any(
        each.rank for each in imported("s.csv", table(rows), timezone="UTC").event.resources.values()
    )


def test_every_guess_is_soft_said_and_commented(result):
    guesses = {id: each for id, each in result.event.commitments.items() if not id.startswith("run-")}
    assert {"session-rooms-only", "opening", "closing", "keynote-halls", "maps-hours"} <= guesses.keys()
    assert {(each.strength, each.per, each.moves_only) for each in guesses.values()} == {
        ("soft", "breach", True)
    }
    assert result.output.read_text().count("# a guess: ") == len(guesses)
    assert all(
        any(word in line for line in result.assumed) for word in ("Hotel bar", "Closing ceremony", "ranked")
    )


@pytest.mark.parametrize(
    ("name", "is_room"),
    [
        ("Foyer", False),
        ("Online", False),
        ("Maker Village", False),
        ("Village Hall", True),
        ("Barcelona", True),
    ],
)
def test_a_place_is_told_from_a_room_by_its_name(name, is_room):
    rows = [*run_of("A", "", "", SAT, (9, 10)), *run_of(name, "", "", SAT, (9,))]
    assert (
        "session-rooms-only" not in imported("s.csv", table(rows), timezone="UTC").event.commitments
    ) == is_room


def test_among_many_places_one_that_is_hardly_used_is_no_room():
    rows = [row for name in "ABCDEFGH" for row in run_of(name, "", "", SAT, range(9, 16))]
    rows += [*run_of("Knitters", "", "", SAT, (9,)), *run_of("B2.14", "", "", SAT, (9,))]
    event = imported("s.csv", table(rows), timezone="UTC").event
    assert event.commitments["session-rooms-only"].resources == ("Knitters",)


def test_a_room_that_is_listed_but_empty_that_day_is_a_last_resort():
    def day(date, rooms):
        return date, {
            x: [frab_event(f"{x}{date}", "T", f"{date}T{at}", "00:30", x)] if at else [] for x, at in rooms
        }

    days = day(SAT, [("A", "10:00"), ("B", None), ("C", "10:30")]), day(SUN, [("A", "10:00"), ("B", "10:00")])
    event = imported("s.xml", frab(*days)).event
    assert list(places(best(event, lose="A", during=SAT)).values()) == ["C Sat 10:00"]
    assert event.commitments[f"booked-{SAT}"].resources == ("B",)


def test_a_keynote_goes_to_another_main_hall(result):
    assert places(best(result.event, lose="Aula", during=f"{SAT} 11:00-12:00")) == {"key": "Beech Sat 11:00"}


def test_nothing_goes_to_the_bar_but_what_is_there_may_move_within_it(result):
    plan = best(result.event, lose=["Aula", "Beech", "Cedar", "Den"], during=f"from {SAT} 14:00")
    assert not any(places(plan)[id] and "bar" in places(plan)[id] for id in places(plan))
    late = best(result.event, delay="quiz=10m")
    assert (places(late), late.missed) == ({"quiz": "Hotel bar Sat 15:10"}, ())


def test_nothing_goes_after_the_close_but_the_close_may_be_late(result):
    assert places(best(result.event, delay="Aula-16-12=13:30")) == {"Aula-16-12": None}
    assert places(best(result.event, delay="close=45m")) == {"close": "Aula Sun 13:45"}


def test_a_talk_is_not_sent_to_a_day_without_its_track(result):
    assert places(best(result.event, lose="Cedar-15-12-speaker", during=SAT)) == {"Cedar-15-12": None}


def test_an_own_move_against_a_guess_is_only_warned_about(result):
    plan = best(result.event, move=f"Den-15-14=Hotel bar@{SAT} 09:00")
    assert plan.verdict != "FAIL"
    assert {"session-rooms-only", "opening"} <= set(plan.broken_ids)


def test_a_changeover_entry_vanishes_when_its_room_runs_late():
    rows = ["a,Tides,10:00,30m,A,Ann", "b,Room changeover,10:30,5m,A,", "c,Reefs,10:35,30m,A,Bea"]
    event = imported(
        "s.csv", "\n".join(["id,title,start,duration,room,speakers", *rows]), timezone="UTC", date=SAT
    ).event
    [change] = best(event, overrun="a=5m", now="10:25").changes
    assert (change.activity, change.parts[0].start) == ("b", change.parts[0].end)


def test_a_change_of_room_alone_breaks_no_rule_on_moves_in_time():
    talk = {"start": "18:00", "duration": "1h", "room": "A"}
    rule = {"rule": "window", "ends_by": "17:00", "moves_only": True, "activities": ["t"]}
    rooms = {"A": {"kind": "room"}, "B": {"kind": "room"}}
    event = {
        "name": "E",
        "date": SAT,
        "resources": rooms,
        "activities": {"t": talk},
        "commitments": {"c": rule},
    }
    assert places(best(event, lose="A")) == {"t": "B Sat 18:00"}


def test_the_opening_is_not_put_off_to_another_day(result):
    plan = best(result.event, lose="Aula", during=f"{SAT} 09:00-19:00")
    assert " Sat " in places(plan)["open"]


def test_nothing_goes_to_a_day_when_everyone_is_away():
    trip = ("trip", "Day trip", SUN, "08:00", 600, "Outside", "", "")
    rows = [*run_of("A", "", "", SAT, (9, 10, 11)), *run_of("B", "", "", SAT, (9, 10, 11)), trip]
    plan = best(imported("s.csv", table(rows), timezone="UTC").event, lose="A", during=SAT)
    assert plan.changes
    assert not any(" Sun " in (place or "") for place in places(plan).values())


def test_a_row_of_short_talks_is_a_run_and_a_main_track_only_shares_a_room(result):
    rules = {each.activities[0]: each.rule for id, each in result.event.commitments.items() if "run-" in id}
    assert (rules["Cedar-15-11"], rules["Beech-15-12"]) == ("run", "same_room")


def test_an_area_where_sessions_overlap_holds_any_number():
    stands = [
        (f"stand{n}", f"Stand {n}", SAT, f"{12 + n % 2}:00", 120 + n, "Foyer", "", "") for n in range(6)
    ]
    event = imported("s.csv", table([*ROWS, *stands]), timezone="UTC").event
    assert places(best(event, delay="stand0=10m")) == {"stand0": "Foyer Sat 12:10"}


def test_a_ceremony_goes_ahead_without_its_only_speaker(result):
    plan = best(result.event, lose="close-speaker")
    assert (places(plan), plan.verdict) == ({"close": "Aula Sun 13:00"}, "REQUIRES_APPROVAL")


def talks_in(rooms, hours):
    return [row for room in rooms for row in run_of(room, "", "Talk", SAT, hours)]


def event_of(rows):
    return imported("s.csv", table(rows), timezone="UTC").event


def test_a_room_named_like_the_main_hall_ranks_with_it():
    rows = [("open", "Opening ceremony", SAT, "09:00", 50, "Stage A", "", "")]
    rooms = ("Stage A", "Stage B", "Cedar", "Den", "Elm")
    rows += [row for room in rooms for row in run_of(room, "", "", SAT, (10, 11))]
    assert [event_of(rows).resources[name].rank for name in rooms] == [5, 4, 3, 3, 3]


def test_a_session_waits_rather_than_take_the_childrens_room():
    rows = [
        *talks_in(["Aula"], (10, 13)),
        *talks_in(["Beech"], range(10, 14)),
        *talks_in(["Youth room"], (13,)),
    ]
    event = event_of(rows)
    assert places(best(event, lose="Aula", during="10:00-11:00")) == {"Aula-15-10": "Aula Sat 11:00"}
    assert event.activities["Youth room-15-13"].weight == 2


def test_a_performance_waits_for_its_own_place():
    rows = [*talks_in(["Aula"], (12, 13)), *run_of("Garden", "", "Performance", SAT, (11, 15))]
    assert places(best(event_of(rows), lose="Garden", during="11:00-12:00")) == {
        "Garden-15-11": "Garden Sat 12:00"
    }


def test_a_drop_in_desk_takes_a_free_room_or_closes_and_turns_nobody_out():
    rows = [*talks_in(["Aula", "Beech"], (10, 13)), *run_of("Cedar", "", "Office hours", SAT, (10, 11, 14))]
    event = event_of(rows)
    assert places(best(event, lose="Cedar", during="10:00-11:00")) == {"Cedar-15-10": None}
    assert places(best(event, lose="Cedar", during="11:00-12:00"))["Cedar-15-11"].endswith("Sat 11:00")
    assert event.commitments["session-rooms-only"].resources == ("Cedar",)


def test_a_session_keeps_out_of_the_quiet_early_hours():
    rooms = ("Aula", "Beech", "Cedar", "Den")
    rows = [*talks_in(rooms, range(10, 14)), *talks_in(["Aula"], (6,)), *talks_in(rooms[1:], (17,))]
    rows += talks_in(["Beech"], (7, 8, 9))
    plan = best(event_of(rows), lose="Aula", during="10:00-11:00", now=f"{SAT} 05:00")
    assert places(plan) == {"Aula-15-10": "Aula Sat 17:00"}


def test_the_events_own_opening_is_told_from_a_relay_and_from_a_side_stages():
    rooms = ("Aula", "Beech", "Cedar")
    rows = [
        ("side", "Cedar opening ceremony", SAT, "08:30", 50, "Cedar", "", ""),
        ("relay", "Livestream: opening ceremony", SAT, "09:00", 50, "Beech", "", ""),
        ("open", "Opening event", SAT, "09:00", 50, "Aula", "", ""),
        *talks_in(rooms, range(10, 16)),
        ("close", "Closing", SAT, "16:00", 50, "Aula", "", ""),
        *talks_in(rooms[1:], (16, 17)),
    ]
    guesses = event_of(rows).commitments
    assert [guesses[name].activities for name in ("opening-first", "closing-last")] == [("open",), ("close",)]


def test_among_many_places_a_stand_is_no_room_for_having_a_room_word_in_its_name():
    rooms = ["Garden Room", *(f"Hall {n}" for n in range(8))]
    rows = [*talks_in(rooms, range(10, 16)), *talks_in(["Village: soldering workshop"], (10,))]
    assert event_of(rows).commitments["session-rooms-only"].resources == ("Village: soldering workshop",)


def test_a_session_keeps_out_of_the_next_days_small_hours_too():
    rooms = ("Aula", "Beech", "Cedar", "Den")
    rows = [*talks_in(rooms, range(10, 14)), *talks_in(["Beech"], (7, 8, 9))]
    rows += [*run_of("Beech", "", "Talk", SUN, range(3, 10)), *run_of("Aula", "", "Talk", SUN, (10, 11))]
    rows += [row for room in rooms[1:] for row in run_of(room, "", "Talk", SUN, (10, 11, 12))]
    plan = best(event_of(rows), lose="Aula-15-10-speaker", during=SAT)
    assert places(plan) == {"Aula-15-10": "Aula Sun 12:00"}
