"""Each plan's spending, measured against the budget on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from planner.documents.views import PlanView


@dataclass(frozen=True)
class Spending:
    plan: PlanView | None
    """None for the budget as it stands."""
    stretches: list[tuple[str, float, float]]
    """Spent, new and over: where each starts and how long it is, in percent."""
    limit: float | None


def spending_of(plans: Sequence[PlanView], spent: Decimal, limit: Decimal | None) -> list[Spending]:
    scale = max(spent, limit or Decimal(0), *(plan.total_cost for plan in plans)) or Decimal(1)

    def share(amount: Decimal) -> float:
        return round(float(amount / scale) * 99.5, 3)  # The limit's mark needs the last half percent.

    def row(plan: PlanView | None) -> Spending:
        total, extra, over = (plan.total_cost, plan.extra_cost, plan.over_budget) if plan else (spent, 0, 0)
        edges = {"spent": (Decimal(0), total - extra), "new": (total - extra, total - over)}
        edges["over"] = (total - over, total)
        stretches = [
            (look, share(low), share(high - low)) for look, (low, high) in edges.items() if high > low
        ]
        return Spending(plan, stretches, None if limit is None else share(limit))

    return [row(plan) for plan in plans] or [row(None)]
