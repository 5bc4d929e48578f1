"""Ask why a plan treats an activity as it does, and save a plan to edit by hand."""

from planner.api.reasons.asking import why
from planner.api.reasons.saving import save_candidate
from planner.documents.reasons import Conflict
from planner.documents.results import SavedPlan, Why

__all__ = ["Conflict", "SavedPlan", "Why", "save_candidate", "why"]
