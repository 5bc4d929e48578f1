"""Which one extra resource would help most: candidates from the worst cases, each tested on them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from planner.api.stress.incidents import Mishap, with_needs
from planner.api.stress.results import Extra, Repaired
from planner.api.stress.trial import Addition, Trial
from planner.model.money import ZERO
from planner.rules.problem import Problem

WORST_CASES = 10
MOST_CANDIDATES = 6
Ranked = Sequence[tuple[Mishap, Repaired]]


def _additions(problem: Problem, mishap: Mishap, result: Repaired) -> Iterator[Addition]:
    """More of what is lost, then of whatever else the activities concerned use or could use."""
    concerned = [*result.displaced, *result.changed, *([mishap.activity] if mishap.activity else [])]
    bases = [problem.jobs[name].base for name in concerned]
    used = with_needs(problem, (name for base in bases for name in (*base.rooms, *base.uses)))
    kinds = {problem.resources[name].kind for name in used} - {None}
    substitutes = [name for name, each in problem.resources.items() if each.kind in kinds]
    needed = with_needs(problem, substitutes).difference(substitutes)
    for name in (*mishap.resources, *result.rent, *sorted(used), *sorted(needed)):
        resource = problem.resources[name]
        # One with neither a count nor a kind is a particular person or thing, and there is no second.
        if isinstance(resource.units, int):
            yield Addition(name, "unit")
        elif resource.kind and resource.units is None:
            yield Addition(name, "spare")


def candidates(problem: Problem, ranked: Ranked) -> tuple[list[Addition], Ranked]:
    """What to add, and the cases to test each on: the worst, and those that suggested a candidate."""
    found: dict[object, Addition] = {}
    tested = []
    for place, (mishap, result) in enumerate(ranked):
        if not any(result.harm) or (len(found) == MOST_CANDIDATES and place >= WORST_CASES):
            break
        before = len(found)
        for addition in _additions(problem, mishap, result):
            like = (
                addition.spare(problem.resources).model_dump_json() if addition.kind == "spare" else addition
            )
            if len(found) < MOST_CANDIDATES:
                found.setdefault(like, addition)
        if place < WORST_CASES or len(found) > before:
            tested.append((mishap, result))
    return list(found.values()), tested


def with_addition(mishap: Mishap, addition: Addition) -> Trial:
    return replace(mishap.trial, addition=addition)


def judged(addition: Addition, tested: Ranked, again: Sequence[Repaired]) -> Extra:
    pairs = [(mishap, old, new) for (mishap, old), new in zip(tested, again, strict=True)]
    # An undecided case gives nothing to compare with. A plan that needs no extra is still there with one.
    better = [
        (mishap, old, new)
        for mishap, old, new in pairs
        if new.points is not None
        and old.status != "UNKNOWN"
        and (old.points is None or (new.points, new.extra_cost) < (old.points, old.extra_cost))
    ]
    planned = [(old, new) for _, old, new in better if old.points is not None]
    return Extra(
        resource=addition.resource,
        kind=addition.kind,
        tested=len(tested),
        helped=tuple(mishap.name for mishap, _, _ in better),
        rescued=len(better) - len(planned),
        promises_saved=sum(len(old.broken) - len(new.broken) for old, new in planned),
        points_saved=sum((old.points or 0) - (new.points or 0) for old, new in planned),
        cost_saved=max(ZERO, sum((old.extra_cost - new.extra_cost for old, new in planned), ZERO)),
        proved=all(old.proved and new.proved for _, old, new in pairs),
    )


def benefit(extra: Extra) -> tuple[object, ...]:
    return extra.rescued, extra.promises_saved, extra.points_saved, extra.cost_saved
