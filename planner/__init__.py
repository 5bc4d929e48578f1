"""Recovery Planner: repair a published plan, prove the repair best, approve it by hash, apply it once."""

import importlib
import importlib.util
from collections.abc import Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from planner.api.planning import *  # noqa: F403

# Loaded on first use, so that a command pays only for what it needs.
_AREAS = ("planning", "trust", "files", "reasons", "stress", "pictures", "delivery", "sealed")


def _exports() -> Iterator[tuple[str, ModuleType]]:
    for area in _AREAS:
        if not importlib.util.find_spec(f"planner.api.{area}"):
            continue
        module = importlib.import_module(f"planner.api.{area}")
        yield from ((name, module) for name in module.__all__)


def __getattr__(name: str) -> Any:
    if name.isidentifier() and not name.startswith("_") and not importlib.util.find_spec(f"planner.{name}"):
        for exported, module in _exports():
            if exported == name:
                return getattr(module, name)
    raise AttributeError(f"module 'planner' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(name for name, _ in _exports())
