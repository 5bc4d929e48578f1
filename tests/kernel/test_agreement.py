"""The solver agrees with a list of every plan, and its two methods with each other."""

import pytest

from planner.rules import RULES
from tests.kernel import agreement, tiny
from tests.kernel.rule_cases import CASES

SEEDS = range(max(len(tiny.STRENGTHS) * len(CASES), len(tiny.FEATURES)))


def test_the_seeds_cover_every_feature_and_every_rule_at_every_strength():
    sketches = [tiny.sketch(seed) for seed in SEEDS]
    promised = {(each["rule"], each["strength"]) for s in sketches for each in s.promises.values()}
    assert promised == {(rule, strength) for rule in RULES for strength in tiny.STRENGTHS}
    assert {name for s in sketches for name in s.features} == set(tiny.FEATURES)


@pytest.mark.parametrize("seed", SEEDS, ids=lambda seed: f"{list(CASES)[seed % len(CASES)]}-{seed}")
def test_the_solver_agrees_with_the_list_of_all_plans(seed):
    agreement.compare(seed, most=2000, held=6)


def test_a_model_that_forgets_a_rule_is_caught(monkeypatch):
    monkeypatch.setattr(RULES["together"], "encode", lambda *_: None)
    with pytest.raises(AssertionError, match="the model says"):
        for seed in range(list(CASES).index("together"), 20 * len(CASES), len(CASES)):
            agreement.compare(seed, most=0, methods=())
