"""What must hold of any valid plan, tried on the generated scenarios. KERNEL_SEEDS asks for more of them."""

import os
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import islice

import pytest

from planner import checker
from planner.documents.plan import PlanDocument, Situation
from planner.documents.scenario import Candidate, Incident
from planner.model.canonical import canonical
from planner.model.incident import Withdrawal
from planner.model.placement import Repair
from planner.schedule.resolve import resolve
from planner.schedule.review import recheck, review, schedule, stage_of
from planner.solver import complete
from planner.solver.candidates import as_stated
from tests.support import tiny
from tests.support.listing import TooMany

SEEDS = range(int(os.environ.get("KERNEL_SEEDS", 60)))


@cache
def cases():
    """Each scenario, with a few valid plans and a few invalid ones."""
    found = []
    for seed in SEEDS:
        try:
            sketch, situation, listing = tiny.case(seed)
        except TooMany:
            continue
        plans = list(listing.sample(sketch.dice, 30))
        valid = islice((each for each in plans if listing.judge(each)), 3)
        invalid = islice((each for each in plans if checker.check(listing.problem, each).violations), 1)
        found.append((seed, situation, listing.problem, list(valid), list(invalid)))
    return found


def valid_plans():
    plans = [
        (seed, situation, problem, each) for seed, situation, problem, valid, _ in cases() for each in valid
    ]
    assert len(plans) > len(SEEDS)
    return plans


def applied(situation, repair, **scenario):
    stage = stage_of(review(situation, repair).document)
    return Situation(
        event=situation.event, history=(*situation.history, stage), scenario=Incident(**scenario)
    )


def timetable(problem, repair=None):
    return [(each.activity, each.parts, each.done) for each in schedule(problem, repair)]


def test_a_stored_plan_comes_back_with_the_same_hash_and_points():
    for seed, situation, _, repair in valid_plans():
        view = review(situation, repair)
        again = recheck(PlanDocument.model_validate_json(canonical(view.document)))
        assert (again.hash, again.points, again.verdict) == (view.hash, view.points, view.verdict), seed


def test_once_applied_a_plan_is_the_schedule_and_needs_no_repair():
    for seed, situation, problem, repair in valid_plans():
        after = resolve(applied(situation, repair, now=situation.scenario.now))
        # An interrupted activity that goes straight on, as with a rented unit, is one piece again.
        rejoined = {job.id for job in problem.jobs.values() if job.done and job.id not in repair.changes}
        pairs = zip(timetable(after), timetable(problem, repair), strict=True)
        assert all(first == second or first[0] in rejoined for first, second in pairs), seed
        judgement = checker.check(after, Repair())
        assert (judgement.violations, judgement.exceptions) == ((), ()), seed


def test_no_repair_adds_a_flaw():
    for seed, situation, problem, repair in valid_plans():
        strictly = checker.check(replace(problem, tolerant=False), Repair()).violations
        known = {each.subjects[0] for each in strictly}
        after = resolve(applied(situation, repair, now=situation.scenario.now))
        assert {each.subjects[0] for each in checker.flaws(after)} <= known, seed


def test_undo_restores_the_published_plan():
    for seed, situation, problem, repair in valid_plans():
        published = resolve(Situation(event=situation.event))
        if problem.now or situation.history or checker.check(published, Repair()).violations:
            continue
        withdrawal = Withdrawal(withdraw=review(situation, repair).hash)
        undoing = applied(situation, repair, incident=[withdrawal])
        back = Repair({name: published.jobs[name].base for name in repair.changes})
        assert review(undoing, back).violations == (), seed
        after = resolve(applied(undoing, back))
        assert timetable(after) == timetable(published), seed
        assert checker.check(after, Repair()).violations == (), seed


def test_counting_minute_by_minute_finds_the_same_overloads():
    def takes(problem, name, count):
        yield name, count
        for need, units in problem.resources[name].needs.items():
            yield from takes(problem, need, count * units)

    tried = Counter()
    for seed, situation, problem, valid, invalid in cases():
        if problem.now or situation.history or any(x.may.pause or x.host for x in problem.jobs.values()):
            continue
        for repair in (*valid, *invalid):
            load = Counter()
            for job in problem.jobs.values():
                at = repair.changes.get(job.id, job.base)
                held = [(part.start, part.room, 1) for part in at.parts if part.room]
                held += [(start, *use) for start in at.starts for use in at.uses.items()]
                for start, via, count in held:
                    for name, units in takes(problem, via, count):
                        load.update({(name, start + minute): units for minute in range(at.duration)})
            over = {
                name
                for (name, minute), n in load.items()
                if n > there(problem, situation, repair, name, minute)
            }
            found = checker.check(replace(problem, tolerant=False), repair).violations
            assert {each.subjects[0] for each in found if each.rule in ("units", "availability")} == over, (
                seed
            )
            tried[bool(over)] += 1
    assert min(tried[True], tried[False]) > 5


def there(problem, situation, repair, name, minute):
    def covers(windows):
        return windows is None or any(opens <= minute < closes for opens, closes in problem.windows(windows))

    outages = [each for each in situation.scenario.incident if getattr(each, "unavailable", None) == name]
    own = problem.units(name)
    own -= sum(each.units or own for each in outages if covers(each.during))
    return (max(0, own) + repair.rent.get(name, 0)) * covers(problem.resources[name].available)


@pytest.mark.parametrize("valid", [True, False])
def test_completing_a_candidate_keeps_what_it_states(valid):
    for seed, situation, problem, *plans in cases():
        for repair in plans[not valid][:1]:
            changes = {name: stated(at) for name, at in list(repair.changes.items())[: None if valid else 1]}
            candidate = Candidate(changes=changes, rent=repair.rent)
            done = complete(problem, candidate)
            assert done.decided, seed
            for name, placement in as_stated(problem, candidate).changes.items():
                assert done.repair.changes.get(name, problem.jobs[name].base) == placement, seed
            assert not valid or review(situation, done.repair).verdict != "FAIL", seed


def stated(placement):
    parts = [{"start": each.start, "room": each.room, "audience": each.audience} for each in placement.parts]
    way = {"duration": placement.duration, "uses": placement.uses, "alternative": placement.alternative or ""}
    return {"parts": parts, **way} if parts else {"cancel": True}
