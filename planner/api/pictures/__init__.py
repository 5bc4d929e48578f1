"""An incident, its plans and what became of them, as one page."""

from planner.api.pictures.reporting import report
from planner.api.pictures.results import Report

__all__ = ["Report", "report"]
