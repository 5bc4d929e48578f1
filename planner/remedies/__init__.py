"""The ways in which a plan can change an activity. To add one, write its file and list its name here."""

from importlib import import_module

from planner.remedies.base import Remedy

__all__ = ["REMEDIES", "Remedy"]

_NAMES = (
    "move",
    "shift",
    "wait",
    "earlier",
    "other_day",
    "reassign",
    "swap",
    "smaller",
    "unbooked",
    "access",
    "squeeze",
    "split",
    "shorten",
    "slip",
    "overtime",
    "without",
    "again",
    "disturb",
    "alternative",
    "any_change",
    "cancel",
)
REMEDIES: dict[str, Remedy] = {
    name: getattr(import_module(f"{__name__}.{name}"), name.title().replace("_", ""))() for name in _NAMES
}
"""The remedy `swap` is the class `Swap` in swap.py. A change lists its remedies in this order."""
