"""Each inequality that the proof of optimality rests on, against enumeration."""

import math
import random
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from planner.formats.yaml.loading import load
from planner.model.placement import Repair
from planner.solver import Limits, Steering, search
from planner.solver.cpsat.columns import from_columns
from planner.solver.lagrangian.dual import LagrangianDual
from planner.solver.lagrangian.pricing import Pricing
from planner.solver.lagrangian.reduced_costs import restrict
from planner.solver.lagrangian.rows import Multipliers
from planner.solver.lagrangian.same_room import OpeningCosts, RoomGroup, branch_on_rooms
from planner.solver.run import SearchRun
from tests.support import scene
from tests.support.listing import Listing

SEEDS = range(6)
ROOMS = 4
"""In the tests of groups alone. Index ROOMS means no room."""


@cache
def crowded(seed):
    """Three talks in two rooms, one of them lost for a while: the problem, and every plan with its points."""
    dice = random.Random(seed)
    places = {"a": ("r1", "09:00"), "b": ("r1", "09:30"), "c": ("r2", dice.choice(["09:00", "09:30"]))}
    track = {"rule": "same_room", "activities": ["a", "b"], "strength": [None, "soft", "hard"][seed % 3]}
    event = {
        "name": "Crowded",
        "timezone": "UTC",
        "step": "30m",
        "hours": [{"from": "2030-05-06 09:00", "to": "2030-05-06 10:30"}],
        "resources": {"r1": {"kind": "room"}, "r2": {"kind": "room"}, "ann": {}},
        "activities": {
            name: {"start": f"2030-05-06 {at}", "duration": "30m", "room": room, "weight": dice.randint(1, 3)}
            for name, (room, at) in places.items()
        },
        "commitments": {"track": track} if track["strength"] else {},
    }
    lost = {"unavailable": "r1", "during": dice.choice(["09:00-10:00", "09:00-10:30"])}
    problem = load((event, {"incident": lost})).problem
    listing = Listing(problem, Steering())
    repairs = (
        Repair({name: each for name, each in zip(listing.options, picks, strict=True) if each})
        for picks in product(*listing.options.values())
    )
    return problem, [(found.points, repair) for repair in repairs if (found := listing.judge(repair))]


def dual_of(problem, ascents=0):
    run = SearchRun(problem, Limits(seconds=600), Steering())
    dual = LagrangianDual(Pricing(run.domains, run.allowance), held_points=0)
    for _ in range(ascents):
        dual.improve(35, math.inf)
    return dual


@pytest.mark.parametrize("seed", SEEDS)
def test_the_dual_value_at_any_multipliers_is_at_most_the_optimum(seed):
    problem, plans = crowded(seed)
    optimum, dice = min(points for points, _ in plans), np.random.default_rng(seed)
    dual = dual_of(problem, ascents=10)
    rows = np.arange(len(dual.pricing.rows.names))
    shape = len(rows), len(dual.pricing.domains.grid)
    best = np.zeros(shape)
    best[dual.multipliers.resources] = dual.multipliers.table
    assert dual.bound <= optimum + 1e-6
    for centre, scale, _ in product((0, best), (1, 30, 1000), range(5)):
        multipliers = Multipliers(rows, np.maximum(0, centre + dice.normal(0, scale, shape)))
        dual._rebuild(multipliers)  # The pool must have a row for every multiplier.
        assert dual._evaluate(multipliers) <= optimum + 1e-6
        assert not dual.proves_infeasible()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_volume_algorithm_closes_most_of_the_gap(seed):
    problem, plans = crowded(seed)
    optimum, first = min(points for points, _ in plans), dual_of(problem).bound
    assert optimum - dual_of(problem, ascents=20).bound <= (optimum - first) / 2 + 1e-6


@pytest.mark.parametrize("seed", SEEDS)
def test_a_plan_with_a_column_that_was_left_out_has_at_least_the_stated_points(seed):
    problem, plans = crowded(seed)
    optimum, left_out = min(points for points, _ in plans), 0
    for ascents, size, gap in product((0, 10), (1, 4, 1000), (0, 40, 400)):
        dual = dual_of(problem, ascents)
        columns, beyond = restrict(dual, size, optimum + gap)
        listed = from_columns(dual.pricing, columns, Repair()).listed
        for points, repair in plans:
            if any(at not in [c.placement for c in listed.get(n, ())] for n, at in repair.changes.items()):
                left_out += 1
                assert points >= beyond - 1e-4
        assert size < 1000 or beyond > optimum + gap, "with room for all, no plan under the ceiling is lost"
    assert left_out


def allows(group, rooms):
    in_number = group.fewest <= len(rooms) <= group.most
    return in_number and rooms.issuperset(group.opened) and rooms.isdisjoint(group.barred)


def room_sets(group):
    every = (set(rooms) for count in range(ROOMS) for rooms in combinations(range(ROOMS), count + 1))
    return [rooms for rooms in every if allows(group, rooms)]


def branchings(seed):
    """Parents and their children, down a random path from the root."""
    dice = np.random.default_rng(seed)
    second, third, most = [(50, 100, math.inf), (50, 50, math.inf), (math.inf, math.inf, 1)][seed % 3]
    group = RoomGroup(np.arange(4), second, third, linked_index=0, most=most)
    for _ in range(12):
        if children := branch_on_rooms(group, np.append(dice.random(ROOMS) ** 2, 0)):
            yield group, children
            group = children[dice.integers(2)]


@pytest.mark.parametrize("seed", range(30))
def test_the_two_children_of_a_branch_cover_their_parent(seed):
    found = list(branchings(seed))
    assert found
    for parent, children in found:
        for rooms in room_sets(parent):
            assert sum(allows(child, rooms) for child in children) == 1


@pytest.mark.parametrize("seed", range(30))
def test_a_groups_term_is_at_most_that_of_any_rooms_that_its_node_allows(seed):
    dice = np.random.default_rng(seed)
    for group in (child for _, children in branchings(seed) for child in children):
        costs, credit = dice.uniform(0, 200, (4, ROOMS + 1)), np.append(dice.uniform(0, 80, ROOMS), 0)
        found = OpeningCosts(group, credit).cheapest(costs).cost
        for rooms in map(sorted, room_sets(group)):
            further = (len(rooms) - 2) * (group.third_room - group.second_room)
            points = group.second_room + further if len(rooms) > 1 else 0
            assert found <= points - credit[rooms].sum() + costs[:, [*rooms, ROOMS]].min(axis=1).sum() + 1e-6


@pytest.mark.parametrize("seed", SEEDS)
def test_pricing_the_occupied_rooms_keeps_the_bound_under_every_plan(seed):
    problem, plans = crowded(seed)
    least, dual = min(points for points, _ in plans), dual_of(problem)
    before = dual.bound
    dual.price_occupied_rooms(least)
    assert before <= dual.bound <= least + 1e-6


def test_one_evaluation_finds_that_every_other_room_is_taken():
    edits = "prices: people, resources: {r3: ~}, activities: {b: ~, c: {start: 10:00, duration: 1h}}"
    dual = dual_of(scene.question(edits, "incident: {unavailable: r1, during: 10:00-11:00}").problem)
    assert dual.bound == 100
    dual.price_occupied_rooms(math.inf)
    assert dual.bound == pytest.approx(260)


@pytest.mark.parametrize(("price", "least"), [(10, 100), (50, 260)])
def test_the_bound_counts_a_rental_or_the_move_that_saves_it(price, least):
    edits = (
        "prices: people, may: {slip: 0m}, budget: {currency: EUR, limit: 1000}, "
        f"resources: {{kit: {{units: 2, rent: {{price: {price}}}}}}}, "
        "activities: {a: {uses: [kit]}, b: ~, c: {start: 10:00, duration: 1h, uses: [kit]}}"
    )
    problem = scene.question(edits, "incident: {unavailable: kit, units: 1}").problem
    assert search(problem).points == least
    assert 0.9 * least < dual_of(problem, ascents=12).bound <= least + 1e-6
