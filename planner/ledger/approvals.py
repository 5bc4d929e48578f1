"""Where a plan stands with its approvers, derived from the log every time."""

from collections.abc import Callable
from datetime import datetime
from typing import Final

from planner.ledger.log import Entry, Ledger
from planner.ledger.need import Need
from planner.ledger.statements import Channel, Signed, objection, signed_in
from planner.model.base import Frozen

APPROVED: Final = "approved"
REJECTED: Final = "rejected"
REVOKED: Final = "revoked"
Prove = Callable[[Signed], str | None]
"""Asks a key or a server about a statement, and says what is wrong with it."""


class Approval(Frozen):
    signer: str
    channel: Channel
    id: str
    """The statement's digest."""
    terms: dict[str, str]
    expires: datetime
    objection: str | None = None
    """Why it does not count."""


class Standing(Frozen):
    approvals: tuple[Approval, ...]
    rejections: tuple[str, ...]
    missing: tuple[str, ...]
    """Whose approval is still needed."""

    @property
    def enough(self) -> bool:
        return not self.missing and not self.rejections

    @property
    def reasons(self) -> list[str]:
        """What stands in the way, in sentences."""
        valid = {each.signer for each in self.approvals if not each.objection}
        void = {each.signer: each.objection for each in self.approvals if each.signer not in valid}
        return [
            *self.rejections,
            *(f"The approval by {signer} does not count: {why}." for signer, why in void.items()),
            *(f"It needs approval by {whom}." for whom in self.missing),
        ]


def approval_of(signed: Signed, why_not: str | None = None) -> Approval:
    said = signed.statement
    return Approval(
        signer=said.signer,
        channel=signed.channel,
        id=said.digest,
        terms=said.terms,
        expires=said.expires,
        objection=why_not,
    )


def decisions(ledger: Ledger, event: str, subject: str) -> list[Entry]:
    return ledger.entries(event, APPROVED, REJECTED, REVOKED, subject=subject)


def withdrawal(entries: list[Entry], signed: Signed) -> str | None:
    """Whether its signer took this statement back. That also covers older ones not yet handed in."""
    said = signed.statement
    for entry in entries:
        theirs = entry.kind != APPROVED and entry.data["signer"] == said.signer
        if theirs and (said.issued < entry.time or said.digest in entry.data["statements"]):
            return f"{said.signer} revoked it at {entry.time:%Y-%m-%d %H:%M %Z}"
    return None


def fault_of(
    signed: Signed, need: Need, entries: list[Entry], ledger_id: str | None, now: datetime
) -> str | None:
    return (
        withdrawal(entries, signed)
        or objection(signed, need.ask, need.policy, ledger_id, now)
        or need.objection(signed.signer, signed.statement.terms)
    )


def rejections(entries: list[Entry]) -> tuple[str, ...]:
    """The rejections in force, in sentences."""
    said = {}
    for entry in entries:
        if entry.kind == REJECTED:
            name, reason = entry.data["signer"], entry.data["reason"]
            because = f" ({reason})" if reason else ""
            said[name] = f"{name} rejected it{because}. Only a new approval by {name} lifts that."
        elif entry.kind == APPROVED:
            said.pop(signed_in(entry).signer, None)
    return tuple(said.values())


def standing(
    need: Need, entries: list[Entry], ledger_id: str | None, now: datetime, prove: Prove | None = None
) -> tuple[Standing, list[Signed]]:
    """The standing, and the statements that count. Without `prove`, no key or server is consulted."""
    approvals, valid = [], []
    for signed in (signed_in(entry) for entry in entries if entry.kind == APPROVED):
        fault = fault_of(signed, need, entries, ledger_id, now) or (prove(signed) if prove else None)
        approvals.append(approval_of(signed, fault))
        if not fault:
            valid.append(signed)
    missing = need.missing(each.statement for each in valid)
    return Standing(approvals=tuple(approvals), rejections=rejections(entries), missing=missing), valid
