"""The price of rentals in the subproblem.

The capacity b[i] counts all R units of a resource that could be rented, in the rows I in which they could be
there. A plan that leaves w of them unrented pays q points for each of the rest, and has w fewer in each of
those rows. So L(u) gains

    min_{0 <= w <= R}  q (R - w) + w sum_{i in I} u[i]  =  R min(q, sum_{i in I} u[i])
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from planner.solver.grid import Bools
from planner.solver.lagrangian.rows import Rows


class Rental(NamedTuple):
    resource: int
    units: int
    points: float
    """For each unit, not rounded up as a plan's are."""
    there: Bools
    """At each grid point, whether rented units count."""


def priced_rentals(rows: Rows) -> list[Rental]:
    """Those that cost points and are the search's to decide."""
    domains, found = rows.domains, []
    per_point = domains.problem.purse.per_point
    for name, resource in domains.problem.resources.items() if per_point else ():
        if resource.rent and (units := domains.rented_units(name)) and not domains.rentable(name)[0]:
            supply = domains.problem.supply(name, resource.changeover)
            there = np.array([each.rentable for each in supply])[rows.stretch_numbers(supply)]
            points = float(Fraction(resource.rent.price) / (per_point or 1))
            found.append(Rental(rows.number[name], units, points, there))
    return found
