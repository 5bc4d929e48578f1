"""The evidence that a promise needs before it may be called kept."""

from typing import Any

Proof = dict[str, dict[str, Any]]
