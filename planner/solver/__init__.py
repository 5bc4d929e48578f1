"""The search for the least disruptive repair. ortools is loaded only once a search needs it."""

from planner.solver.candidates import Completion, complete
from planner.solver.search import search
from planner.solver.terms import Limits, Outcome, Progress, Steering

__all__ = [
    "Completion",
    "Limits",
    "Outcome",
    "Progress",
    "Steering",
    "complete",
    "search",
]
