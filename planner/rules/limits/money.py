"""rent: A plan rents only what is on offer. Amount: the units over.
budget: All plans together overrun the budget by no more than an approver may sign. Amount: the money over.
"""

from collections.abc import Iterator
from decimal import Decimal

from planner.model.findings import Finding
from planner.model.money import ZERO, show_money
from planner.rules.problem import Schedule


def spending(schedule: Schedule) -> Decimal:
    """Rentals, newly used resources and newly chosen alternatives. Nothing is refunded."""
    problem = schedule.problem
    total = ZERO
    for name, count in schedule.rent.items():
        rent = problem.resources[name].rent
        total += rent.price * count if rent else 0
    for job, placement in schedule.changed():
        if placement.parts and not job.has_gone(placement.alternative):
            total += job.modes[placement.alternative].cost
        total += sum(problem.price(room) for room in placement.rooms if not job.has_had(room))
        total += sum(
            problem.price(name) * max(0, n - job.has_had(name)) for name, n in placement.uses.items()
        )
    return total


def check(schedule: Schedule) -> Iterator[Finding]:
    problem, purse = schedule.problem, schedule.problem.purse
    for name, count in sorted(schedule.rent.items()):
        rent = problem.resources[name].rent
        if count > (offered := rent.units if rent else 0):
            yield Finding(
                "rent", (name,), f"it rents {count} of {name}; {offered} can be had", count - offered
            )
    spent = spending(schedule)
    overrun = spent - purse.headroom
    if spent and purse.signable is not None and overrun > purse.signable:
        amounts = [show_money(amount, purse.currency) for amount in (overrun, purse.signable)]
        words = f"the budget would be {amounts[0]} over in all; no approver may sign more than {amounts[1]}"
        yield Finding("budget", ("budget",), words, int(overrun - purse.signable))
