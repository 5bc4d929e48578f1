"""Money and who may approve what."""

from planner.model.base import Frozen, Id, Text
from planner.model.money import ZERO, Money


class Budget(Frozen):
    currency: Id | None = None
    """Required once anything has a price."""
    limit: Money | None = None
    """Without a limit, any spending needs approval."""
    committed: Money = ZERO
    """Already spent."""


class Approver(Frozen):
    limit: Money | None = None
    """The total overrun they may sign; unlimited if left out."""
    ssh_key: Text | None = None
    """Their public key. With one on file, their approvals must be signed."""


class Policy(Frozen):
    """The top-level keys of a commitments file that govern approval."""

    budget: Budget = Budget()
    approvers: dict[Id, Approver] = {}
    """Without any, the local user approves."""
