"""Best-first branch and bound on the Lagrangian dual. The package's docstring has the notation.

A round takes the open node with the least bound, raises L(u), and solves the restricted problem on a set S
of columns that grows each time. Then

    bound(node) = max(bound(node), L(u), min(z(S), L(u) + min_{p not in S} r[p]))
    z >= min(U, min_{open nodes} bound(node))

While the gap is wide, a node with a fractional same-room group is replaced by two children.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from planner.solver.cpsat.columns import from_columns
from planner.solver.lagrangian.dual import LagrangianDual
from planner.solver.lagrangian.reduced_costs import restrict
from planner.solver.lns import NeighbourhoodSearch
from planner.solver.run import COLUMNS, SearchRun

# These trade time between bounds and plans. Apart from PRUNING_MARGIN, no proof depends on their values.
STEPS = 35
"""Volume-algorithm steps between two exact evaluations of L(u)."""
FIRST_ASCENTS, LATER_ASCENTS = 4, 12
"""The most evaluations in a round, before and after the node's first restricted problem."""
IDLE_GAIN, IDLE_ASCENTS = 0.01, 2
"""The ascent has stalled once it has gained less than this share of the gap this many times."""
FIRST_COLUMNS, MOST_COLUMNS = 300, 80_000
COLUMN_GROWTH, STALLED_COLUMN_GROWTH = 1.4, 2
"""The size of S at first and at most, and its growth from one restricted problem to the next."""
EASY_SHARE, EASY_GROWTH = 0.4, 2
"""S grows this much faster after a restricted problem that took less than that share of its work."""
LNS_COLUMN_FACTOR = 3
"""How much larger than S the set is from which neighbourhoods take their columns."""
MOST_NODES = 200
ROUNDS_BEFORE_BRANCHING = 2
ROUNDS_BETWEEN_SOLVES = 8
"""While nodes are being branched on, one round in this many also solves a restricted problem."""
WIDE_GAP = 0.8
"""With a bound under this share of U, reduced costs are a poor guide to plans."""
NARROW_GAP = 0.95
"""With a bound over this share of U, a restricted problem closes a node sooner than branching would."""
MANY_COLUMNS, NARROWER_GAP = 1500, 0.98
"""Once S has grown this large without closing a node, that holds only above this share."""
LITTLE_BEYOND_DUAL = 1.5
"""The search has stalled if the gap from L(u) to U is this many times what restricted problems closed."""
PRUNING_MARGIN = 1e-3
"""Rounding error must not prune a node whose bound is exactly U - g."""


@dataclass(eq=False)
class Node:
    """A subset of the plans. The open nodes together hold every plan better than the incumbent."""

    dual: LagrangianDual
    bound: float
    column_count: int = FIRST_COLUMNS
    is_hard: bool = False
    """Its last restricted problem was not finished."""


def rounds(run: SearchRun, dual: LagrangianDual) -> Iterator[bool]:
    """Each round works on the node with the least bound, and yields whether the relaxation has stalled."""
    best, nodes, turn = run.best, [Node(dual, dual.bound)], 0
    neighbourhoods, diversifier = NeighbourhoodSearch(run), NeighbourhoodSearch(run)
    is_stuck = False
    while nodes:
        node, began = min(nodes, key=lambda each: each.bound), run.allowance.worked
        others = min((each.bound for each in nodes if each is not node), default=math.inf)
        stalled = _ascend(run, node, others)
        may_branch = turn >= ROUNDS_BEFORE_BRANCHING and len(nodes) < MOST_NODES
        is_stuck |= stalled and node.column_count > MANY_COLUMNS
        narrow = best.points * (NARROWER_GAP if is_stuck else NARROW_GAP)
        children = node.dual.branch() if may_branch and node.bound < narrow else []
        is_due = not children or turn % ROUNDS_BETWEEN_SOLVES == ROUNDS_BEFORE_BRANCHING
        if node.bound <= best.to_beat and not best.done and is_due:
            was_easy = _solve_restricted(run, node, neighbourhoods)
            growth = (STALLED_COLUMN_GROWTH if stalled else COLUMN_GROWTH) * (EASY_GROWTH if was_easy else 1)
            node.column_count = min(MOST_COLUMNS, int(node.column_count * growth))
        if children:
            nodes.remove(node)
            nodes += [Node(child, max(child.bound, node.bound)) for child in children]
        nodes = [n for n in nodes if n.bound <= best.to_beat + PRUNING_MARGIN and n.bound < math.inf]
        best.raise_bound(min([best.points, *(each.bound for each in nodes)]))
        if turn and best.repair is not None and best.bound < best.points * WIDE_GAP:
            diversifier.diversify(dual.pricing, run.allowance.worked - began)
        turn += 1
        closed, gap = node.bound - node.dual.bound, best.points - node.dual.bound
        yield stalled and not children and closed * LITTLE_BEYOND_DUAL < gap


def _ascend(run: SearchRun, node: Node, others: float) -> bool:
    """Raise the node's L(u). `others` is the least bound of the other nodes. Returns whether it stalled."""
    best, dual, idle = run.best, node.dual, 0
    for _ in range(FIRST_ASCENTS if node.column_count == FIRST_COLUMNS else LATER_ASCENTS):
        if best.done or node.bound > best.to_beat or idle == IDLE_ASCENTS:
            break
        bound, work = dual.bound, dual.work
        predicted = dual.improve(STEPS, best.points)
        run.allowance.worked += dual.work - work
        idle += predicted < IDLE_GAIN * min(best.points - bound, max(bound, 1))
        is_empty = best.repair is None and dual.proves_infeasible()
        node.bound = math.inf if is_empty else max(node.bound, dual.bound)
        best.raise_bound(min(node.bound, others, best.points))
    return idle == IDLE_ASCENTS


def _work_for(column_count: int) -> float:
    """What CP-SAT may spend on a restricted problem of that size."""
    return float((column_count / 1500) ** 1.3 / 2 + 0.1)


def _solve_restricted(run: SearchRun, node: Node, neighbourhoods: NeighbourhoodSearch) -> bool:
    """Returns whether it was easy."""
    best, dual, work = run.best, node.dual, node.dual.work
    kept, beyond = restrict(dual, node.column_count, best.to_beat)
    run.allowance.worked += dual.work - work
    began = run.allowance.worked
    allowed = min(_work_for(len(kept.job)), max(_work_for(0), best.patience))
    scope = from_columns(dual.pricing, kept, best.repair)

    def search_neighbourhoods(until: float) -> None:
        columns = restrict(dual, node.column_count * LNS_COLUMN_FACTOR, best.to_beat).columns
        while run.allowance.worked < until and len(columns.job) and not best.done:
            neighbourhoods.with_columns(dual.pricing, columns)

    # When a restricted problem is too hard to finish, neighbourhoods of a larger one are still easy.
    if node.is_hard:
        inside = run.solve_beside(scope, allowed, COLUMNS, lambda: search_neighbourhoods(began + allowed))
    else:
        inside = run.solve(scope, allowed, COLUMNS)
    node.bound = max(node.bound, min(inside, best.points if beyond > best.to_beat else beyond))
    was_easy, was_hard = run.allowance.worked - began < EASY_SHARE * allowed, node.is_hard
    node.is_hard = inside < best.points and best.repair is not None
    if node.is_hard and not (was_hard or best.done) and best.patience > 0:
        search_neighbourhoods(2 * run.allowance.worked - began)
    return was_easy
