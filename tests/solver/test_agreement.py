"""The solver agrees with a list of every plan, and its two methods with each other."""

from dataclasses import replace

import pytest

from planner.model.placement import Part
from planner.rules import RULES
from planner.rules.limits.timing import on_step
from planner.solver import Limits, Steering, search
from planner.solver.cpsat.engine import minimise
from planner.solver.cpsat.variables import Piece
from planner.solver.grid import steps_in
from planner.solver.run import COLUMNS, SearchRun
from tests.support import agreement, midsize, scene, tiny
from tests.support.rule_cases import CASES

SEEDS = range(max((len(tiny.STRENGTHS) + 1) * len(CASES), len(tiny.FEATURES)))


def test_the_seeds_cover_every_feature_and_every_rule_at_every_strength():
    sketches = [tiny.sketch(seed) for seed in SEEDS]
    promised = {(each["rule"], each["strength"]) for s in sketches for each in s.promises.values()}
    assert promised == {(rule, strength) for rule in RULES for strength in tiny.STRENGTHS}
    assert {name for s in sketches for name in s.features} == set(tiny.FEATURES)


@pytest.mark.parametrize("seed", SEEDS, ids=lambda seed: f"{list(CASES)[seed % len(CASES)]}-{seed}")
def test_the_solver_agrees_with_the_list_of_all_plans(seed):
    agreement.compare(seed, most=2000, held=6)


@pytest.mark.parametrize("seed", range(len(CASES)), ids=list(CASES))
def test_at_mid_size_neither_methods_bound_passes_the_others_plan(seed):
    midsize.compare(seed, activities=14, work=0.3)


def test_a_column_counts_the_changeover_after_the_part_that_is_done():
    edits = "resources: {ann: {changeover: 15m}}"
    problem = scene.question(edits, "now: 10:30, incident: {unavailable: r1}").problem
    rest = replace(problem.jobs["a"].base, parts=(Part(problem.now + 5, "r2", 80),))
    steering = Steering(held={"a": rest})
    assert search(problem, steering=steering, method="intervals").status == "INFEASIBLE"


@pytest.mark.parametrize("step", ["7m", "45m", "2d"])
@pytest.mark.parametrize(("zone", "day"), [("Europe/Brussels", "03-29"), ("Australia/Lord_Howe", "04-05")])
def test_the_solver_and_the_checker_have_the_same_steps_across_a_clock_change(zone, day, step):
    hours = f"{{from: 2020-{day} 00:10, to: 2020-04-08 00:00}}"
    problem = scene.question(f"timezone: {zone}, step: {step}, hours: {hours}").problem
    [(opens, closes)] = problem.hours
    expected = [minute for minute in range(opens, closes + 1) if on_step(minute, problem)]
    assert expected and steps_in(problem, problem.hours).tolist() == expected


def test_an_interval_that_fits_nowhere_does_not_make_a_model_infeasible():
    """With these settings and no second opinion, CP-SAT 9.15 says that it does."""
    run = SearchRun(scene.question().problem, Limits(), Steering())
    model = run.model(run.opening((), None))
    start, present = model.among([30, 60, 90]), model.flag()
    pieces = (Piece(start, 15, start + 15, present), Piece(15, 90, 105, True))
    model.cp.add_no_overlap([model.interval(each, each.present) for each in pieces])
    assert minimise(model, -100 * present, run.allowance, 1, COLUMNS).value == 0


def test_a_model_that_forgets_a_rule_is_caught(monkeypatch):
    monkeypatch.setattr(RULES["together"], "encode", lambda *_: None)
    with pytest.raises(AssertionError, match="the model says"):
        for seed in range(list(CASES).index("together"), 20 * len(CASES), len(CASES)):
            agreement.compare(seed, most=0, methods=())
