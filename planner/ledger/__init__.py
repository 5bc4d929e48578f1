"""The record of what was proposed, authorised and done: a hash-chained log in SQLite."""

from planner.ledger.folder import find_state
from planner.ledger.log import Damaged, Entry, Ledger

__all__ = ["Damaged", "Entry", "Ledger", "find_state"]
