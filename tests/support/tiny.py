"""Seeded scenarios so small that every plan can be listed. Each has a few features and promises."""

import random
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from planner.documents.plan import Situation
from planner.formats.yaml.files import checked_scenario
from planner.formats.yaml.loading import load_commitments
from planner.model.placement import CANCELLED
from planner.rules import RULES
from planner.rules.base import ActivityRule
from planner.schedule.resolve import resolve
from planner.schedule.review import review, stage_of
from planner.solver import Steering
from tests.support.listing import GRAIN, Listing
from tests.support.rule_cases import CASES

FRIDAY, SATURDAY = "2020-05-01", "2020-05-02"
STRENGTHS = ("hard", "waivable", "soft")


class Sketch:
    """Two or three activities in two rooms over two hours, to which features are added."""

    def __init__(self, seed):
        self.seed = seed
        self.dice = dice = random.Random(seed)
        self.pick, self.days = dice.choice, [FRIDAY]
        self.resources = {"r1": {"kind": "room"}, "r2": {"kind": "room"}, "ann": {}, "bob": {}}
        self.activities, self.promises, self.steers = {}, {}, []
        places = dice.sample([(room, at) for room in ("r1", "r2") for at in (0, 30, 60, 90)], 3)
        for name, (room, minute) in zip("abc"[: self.pick((2, 3, 3))], places, strict=False):
            self.activities[name] = {
                "start": self.time(minute),
                "duration": self.length(30, 30, 30, 45, 60),
                "room": room,
                "uses": dict.fromkeys(self.pick(([], ["ann"], ["bob"], ["ann", "bob"])), 1),
                "may": {},
            }
        self.event = {
            "name": "tiny",
            "date": FRIDAY,
            "step": "30m",
            "hours": [f"{FRIDAY} 09:00-11:00"],
            "budget": {"currency": "EUR"},
            "resources": self.resources,
            "activities": self.activities,
            "commitments": self.promises,
        }
        self.scenario = {"incident": [self.outage()]}
        self.facts, self.sequel, self.mend = self.scenario["incident"], None, False

    def time(self, minute=None, day=None):
        minute = self.dice.randrange(0, 135, GRAIN) if minute is None else minute
        return f"{day or self.pick(self.days)} {9 + minute // 60:02}:{minute % 60:02}"

    def length(self, *minutes):
        return f"{self.pick(minutes)}m"

    def window(self):
        first, last = sorted(self.dice.sample(range(0, 150, GRAIN), 2))
        day = self.pick(self.days)
        return {"from": self.time(first, day), "to": self.time(last, day)}

    def name(self):
        return self.pick(sorted(self.activities))

    def names(self, least=1):
        return self.dice.sample(sorted(self.activities), self.dice.randint(least, len(self.activities)))

    def activity(self):
        return self.activities[self.name()]

    def room(self):
        return self.resources[self.pick(("r1", "r2"))]

    def outage(self, resource=None):
        activity = self.activity()
        named = (each for each in activity["uses"] if each in self.resources)
        lost = resource or self.pick([activity.get("room", "r1"), *named])
        return {"unavailable": lost} | self.pick(({}, {"during": self.window()}, {"during": self.window()}))


FEATURES = {}


def feature(change):
    FEATURES[change.__name__] = change
    return change


@feature
def two_days(s):
    s.days.append(SATURDAY)
    s.event["hours"] = s.pick(([f"{day} 09:00-10:30" for day in s.days], "Fri-Sat 09:00-10:30"))
    s.activity()["start"] = s.time(s.pick((0, 30, 60)), SATURDAY)


@feature
def odd_zone(s):
    s.event |= {"timezone": "Asia/Kathmandu", "step": s.length(30, 45, 60)}


@feature
def off_step(s):
    s.activity()["start"] = s.time(s.pick((15, 45, 75, 135)))


@feature
def no_hours(s):
    del s.event["hours"]


@feature
def lunch_break(s):
    s.event["hours"] = [f"{day} {hours}" for day in s.days for hours in ("09:00-09:45", "10:00-11:00")]


@feature
def overtime(s):
    s.event["overtime"] = s.length(15, 30, 45)


@feature
def no_swap(s):
    s.activity()["may"]["swap"] = False


@feature
def no_move(s):
    s.activity()["may"]["move"] = False


@feature
def no_cancel(s):
    for name in s.names():
        s.activities[name]["may"]["cancel"] = False


@feature
def shorten(s):
    activity = s.activity()
    activity["duration"], activity["may"]["shorten"] = s.length(45, 60), s.length(15, 30)


@feature
def seats(s):
    for room in ("r1", "r2"):
        s.resources[room] |= s.pick(({"seats": 60}, {"seats": 120}, {"seats": 120}, {}))
    for name in s.names():
        s.activities[name]["audience"] = s.pick((50, 50, 110))
    s.facts += s.pick(([], [{"resource": "r1", "seats": 55}], [{"activity": s.name(), "audience": 115}]))


@feature
def split(s):
    s.resources["r1"]["seats"], s.resources["r2"]["seats"] = s.pick(((100, 50), (100, 60), (50, 50)))
    activity = s.activity()
    activity["audience"], activity["may"]["split"] = s.pick((40, 90, 90, 140)), 2
    s.facts += s.pick(([], [{"resource": "r1", "seats": 50}]))


@feature
def three_parts(s):
    s.event["step"] = "1h"
    s.resources["r1"]["seats"], s.resources["r2"]["seats"] = 50, 40
    activity = s.activity()
    activity["audience"], activity["may"]["split"] = s.pick((2, 80, 125)), 3
    s.facts.append({"resource": "r1", "seats": s.pick((0, 45))})


@feature
def odd_rooms(s):
    s.resources["r2"] |= s.pick(({"kind": "studio"}, {"units": 2}, {"units": "unlimited"}, {"travels": True}))
    if s.dice.random() < 0.3:
        s.activity()["uses"]["r2"] = 1


@feature
def two_crews(s):
    s.resources |= {"own": {"kind": "gang", "units": 2}, "hired": {"kind": "gang", "units": 3, "cost": 5}}
    for name in s.names():
        s.activities[name]["uses"] |= s.pick(({"own": 1}, {"own": 2}, {"own": 1, "hired": 2}))
    s.activity()["may"]["without"] = ["own"]
    s.facts.append(s.outage("own") | s.pick(({}, {"units": 1})))


@feature
def without(s):
    activity = s.activity()
    activity["uses"] |= {"ann": 1, "bob": 1}
    activity["may"]["without"] = s.pick((["ann"], ["ann", "bob"]))
    if activity["may"]["without"] == ["ann"] and s.seed % 2:
        activity["uses"] = {"ann": 1}
    s.facts += [s.outage(name) for name in s.pick((["ann"], ["ann", "bob"]))]


@feature
def stand_ins(s):
    s.resources["cy"] = {"kind": "chair", "features": ["licensed"]}
    for name in s.pick((["ann"], ["ann", "bob"])):
        s.resources[name] |= {"kind": "chair", "features": s.pick(([], ["licensed"]))}
    s.facts.append(s.outage("ann"))


@feature
def counted(s):
    s.resources["crew"] = {"units": 3}
    for name in s.names(2):
        s.activities[name]["uses"]["crew"] = s.pick((1, 2, 2))
    s.facts.append(s.outage("crew") | {"units": s.pick((1, 2))})


@feature
def needs(s):
    s.resources["kit"] = {"units": s.pick((1, 1, 2, "unlimited"))}
    for name in s.dice.sample(("r1", "r2", "ann"), 2):
        s.resources[name]["needs"] = ["kit"]
    s.facts += s.pick(([], [s.outage("kit") | s.pick(({}, {"units": 1}))]))


@feature
def rental(s):
    name = next((each for each in ("crew", "kit") if each in s.resources), s.pick(("r1", "r2")))
    resource = s.resources[name]
    resource["units"] = resource.get("units", s.pick((0, 1)))
    resource["rent"] = {"units": s.pick((1, 2)), "price": s.pick((0, 40, "70.5")), "lead": s.length(0, 45)}


@feature
def budget(s):
    s.event["budget"] |= {"limit": 100, "committed": s.pick((0, 70, 120))}
    s.event["approvers"] = {"ana": {"limit": s.pick((0, 25, 60))}}
    s.room()["cost"] = 35


@feature
def per_use_cost(s):
    for name in s.dice.sample(sorted(s.resources), 3):
        s.resources[name]["cost"] = s.pick((10, "22.25"))


@feature
def fees(s):
    stand_ins(s)
    for name in ("cy", "r1", "r2"):
        s.resources[name] |= s.pick(
            ({"cost_per_hour": 12}, {"call_out": 40}, {"cost_per_hour": 3, "call_out": 5})
        )
    s.activity()["duration"] = "75m"
    s.event["budget"] |= {"per_point": 1}


@feature
def changeover(s):
    for name in s.dice.sample(sorted(s.resources), 2):
        s.resources[name]["changeover"] = s.length(15, 30)


@feature
def travel(s):
    route = {"routes": [{"between": ["r1", "r2"], "time": "30m"}]}
    s.event["travel"] = s.pick(({"default": "15m"}, route))
    for name in s.names(2):
        s.activities[name]["uses"]["ann"] = 1


@feature
def available(s):
    windows = s.pick((s.window(), "Fri 09:00-10:00", ["09:00-09:30", "10:00-24:00"]))
    s.resources[s.pick(sorted(s.resources))]["available"] = windows


@feature
def alternatives(s):
    ways = (
        {"needs_room": False},
        {"duration": "15m", "uses": ["bob"]},
        {"room": "r2", "duration": "75m"},
        {"uses": [], "duration": s.length(0, 30)},
    )
    price = {"cost": s.pick((0, 30)), "points": s.pick((0, 50, 100))}
    s.activity()["alternatives"] = {"other": s.pick(ways) | price}


@feature
def stock(s):
    s.resources["fuel"] = {"stock": 6} | s.pick(({}, {"units": 0, "rent": {"units": 2, "price": 15}}))
    for name in s.names(2):
        s.activities[name]["consumes"] = {"fuel": s.pick((2, 3))}
    s.activity().setdefault("alternatives", {})["lean"] = {"consumes": {"fuel": 1}}
    s.facts.append({"resource": "fuel", "stock": s.pick((1, 3, 4))})


@feature
def after(s):
    order = sorted(s.activities, key=lambda name: s.activities[name]["start"], reverse=s.dice.random() < 0.1)
    for earlier, later in list(pairwise(order))[: s.pick((1, 2))]:
        s.activities[later]["after"] = {earlier: s.length(0, 0, 15)}


@feature
def plenary(s):
    for name in s.names()[: s.pick((1, 1, 2))]:
        s.activities[name]["plenary"] = True
        s.activities[name]["may"] |= s.pick(({}, {"move": True}))


@feature
def milestone(s):
    s.activity()["duration"] = "0m"


@feature
def roomless(s):
    del s.activity()["room"]


@feature
def pause(s):
    s.event["hours"] = [f"{FRIDAY} {hours}" for hours in ("09:00-09:45", "10:00-10:30", "11:00-11:30")]
    for name in s.names():
        s.activities[name]["may"]["pause"] = True


@feature
def flaw(s):
    first, second = (s.activities[name] for name in s.names(2)[:2])
    second["start"] = first["start"]
    first["uses"]["ann"] = second["uses"]["ann"] = 1


@feature
def inside(s):
    host, inner = (s.activities[name] for name in sorted(s.activities)[:2])
    inner |= {"inside": "a", "start": host["start"], "uses": {}} | {"room": host.get("room", "r1")}
    host["duration"], inner["duration"] = "60m", s.length(30, 60)


@feature
def unplaced(s):
    activity = s.activity()
    for key in s.pick((["start"], ["start", "room"])):
        activity.pop(key, None)


@feature
def parked(s):
    s.activity()["parked"] = True


@feature
def overrun(s):
    s.facts.append({"activity": s.name(), "duration": s.length(15, 60, 75, 90)})


@feature
def delay(s):
    s.facts.append({"activity": s.name(), "not_before": s.time()})


@feature
def clock(s):
    s.scenario |= {"now": s.time(s.pick((-30, 15, 15, 30, 45, 75)), FRIDAY), "notice": s.length(0, 0, 15)}


@feature
def prices(s):
    keys = s.dice.sample(("swap", "move", "split", "shorten", "overtime", "without", "again", "cancel"), 3)
    s.event["points"] = {key: s.pick((0, 7, 90, 300)) for key in keys}
    s.activity()["weight"] = s.pick((0, 2, 3))


@feature
def people(s):
    s.event |= {"prices": "people"} | s.pick(({}, {}, {"warning": "15m"}))
    s.event["budget"] |= s.pick(({}, {"per_point": "0.3"}))
    s.event["may"] = s.pick(({}, {"trim": "10m"}, {"trim": "10m", "slip": "15m"}))
    for room in ("r1", "r2"):
        s.resources[room] |= s.pick(({}, {"rank": 2}, {"rank": 4})) | s.pick(({}, {"usual_gap": "15m"}))
    s.resources["r2"]["unconfirmed"] = s.seed % 4 == 0
    for name in s.names()[: s.pick((0, 1, 1))]:
        s.activities[name] |= {"tags": [s.pick(("break", "changeover"))], "plenary": s.pick((True, False))}
    late = {"not_before": s.time(s.pick((5, 17, 40, 65)))}, {"duration": s.length(35, 52)}
    s.facts += [{"activity": s.name()} | s.pick(late)][: s.pick((0, 1, 1))]


@feature
def short_talks(s):
    """One can overtake another by a slip, and a run can lose its room to leave a smaller one in its way."""
    s.event |= {
        "prices": "people",
        "points": {"overtake": s.pick((10, 2000)), "cancel": s.pick((90, 10_000))},
    }
    for name, minute in zip("ab", (0, 15), strict=True):
        s.activities[name] |= {"start": s.time(minute, FRIDAY), "duration": "15m", "room": "r1"}
    s.resources["r1"]["rank"], s.resources["r2"]["rank"] = 3, 1
    s.promises["track"] = {"rule": "run", "strength": "soft", "activities": ["a", "b"]}
    late = {"activity": "a", "not_before": s.time(s.pick((15, 30)), FRIDAY)}
    s.facts.append(s.pick((late, late, s.outage("r1"))))


@feature
def roster(s):
    s.event["prices"] = "people"
    s.event["roster"] = {f"p{n}": {"attends": s.names(2)[:2]} for n in range(s.pick((1, 3, 40)))}
    s.event["roster"]["p0"] |= s.pick(({}, {"needs": "ramp"}))
    s.resources["bob"] |= s.pick(({}, {"access": "ramp"}))
    s.room().setdefault("features", []).append("ramp")
    for name in s.names():
        s.activities[name]["uses"].pop("ann", None)


@feature
def fewest_changes(s):
    s.event["prices"] = "fewest-changes"


@feature
def anyone(s):
    s.resources |= {"di": {"kind": "aide", "features": ["signs"]}, "ed": {"kind": "aide"}}
    s.resources["flo"] = {"kind": "aide", "features": ["signs"]} | s.pick(({}, {"cost": 10}))
    for name in s.names():
        activity = s.activities[name]
        activity["uses"] |= s.pick(({"any aide": 1}, {"any aide with signs": 1}, {"any aide": 2}))
        activity["uses"] |= s.pick(({}, {}, {"ed": 1}))
        activity["may"].pop("swap", None)
    way = {"uses": s.pick((["any aide"], ["any aide with signs"])), "points": s.pick((0, 50))}
    activity |= s.pick(({}, {"alternatives": {"aided": way}}))
    s.facts.append(s.outage("di"))


@feature
def mend(s):
    s.mend = True


@feature
def second_incident(s):
    back = {"back": s.facts[0]["unavailable"]} | s.pick(({}, {"at": s.time()}))
    more = ([], [], [back], [{"activity": s.name(), "duration": "75m"}])
    s.sequel = {"incident": [s.outage(), *s.pick(more)]}
    s.sequel |= s.pick(({}, {}, {"now": s.time(s.pick((15, 45, 75)), FRIDAY)}))


@feature
def steering(s):
    s.steers = s.dice.sample(("held", "only", "shunned", "max_spend", "rent"), s.pick((1, 2)))


def add_promise(s, rule, strength):
    if s.dice.random() < 0.2:
        s.activity()["tags"] = ["key"]
        whom = {"select": s.pick(({}, {"tag": "key"}, {"room": "r1"}, {"resource": "ann"}))}
    else:
        whom = {"activities": s.names(s.pick((1, 2, 2)))}
    price = {"points": s.pick((3, 70, 500)), "per": s.pick((None, None, "breach", "minute", "hour"))}
    promise = {"rule": rule, "strength": strength, **whom, **price, **CASES[rule].vary(s)}
    if issubclass(RULES[rule], ActivityRule) and s.event.get("prices") and s.dice.random() < 0.5:
        promise["moves_only"] = True
    s.promises[f"p{len(s.promises)}"] = {key: value for key, value in promise.items() if value is not None}


def sketch(seed, also=(), never=()):
    """Seeds go round the features, and round the rules at each strength. Dice add more of both."""
    s, names, rules = Sketch(seed), list(FEATURES), list(CASES)
    s.features = {names[seed % len(names)], *s.dice.sample(names, s.pick((1, 2, 3, 4, 6, 9)))}
    s.features.update(each for each in ("clock", "second_incident") if s.dice.random() < 0.12)
    s.features.update(["people"] * (seed % 3 == 0), ["roster"] * (seed % 9 == 0))
    rule = rules[seed % len(rules)]
    if "day" in rule or "daily" in rule:
        s.features.add("two_days")
    s.features = s.features.union(also).difference(never)
    for name in names:
        if name in s.features:
            FEATURES[name](s)
    add_promise(s, rule, STRENGTHS[seed // len(rules) % 3])
    for _ in range(s.pick((0, 0, 1, 2))):
        add_promise(s, s.pick(rules), s.pick(("hard", "waivable", "soft", "soft")))
    return s


class Case(NamedTuple):
    sketch: Sketch
    situation: Situation
    listing: Listing


def case(seed):
    s = sketch(seed)
    event = load_commitments(s.event)
    situation = Situation(event=event, scenario=checked_scenario(s.scenario, event, []), mend=s.mend)
    if s.sequel:
        first = Listing(resolve(situation), Steering())
        valid = (repair for repair in first.sample(s.dice, 60) if first.judge(repair))
        if repair := next(valid, None):
            stage = stage_of(review(situation, repair).document)
            sequel = checked_scenario(s.sequel, event, [situation.scenario])
            situation = Situation(event=event, scenario=sequel, history=(stage,))
    problem = resolve(situation)
    return Case(s, situation, Listing(problem, _steering(s, problem)))


def _steering(s, problem):
    if not s.steers:
        return Steering()
    job, unsteered = problem.jobs[s.name()], Listing(problem, Steering())
    lawful = [each or job.base for each in unsteered.options[job.id]]
    held = s.pick(s.pick((lawful or [CANCELLED], [job.base], unsteered.unlawful[job.id] or [job.base])))
    rentable = [name for name, each in problem.resources.items() if each.rent]
    steers = {
        "held": {job.id: held},
        "only": frozenset(s.names()),
        "shunned": frozenset({s.pick(sorted(s.resources))}),
        "max_spend": Decimal(s.pick((0, 35, 50))),
        "rent": {name: s.pick((0, 1)) for name in rentable},
    }
    return Steering(**{key: steers[key] for key in s.steers})
