"""Pinned commitments: the version whose approvers govern, whatever the file says later."""

import json
from typing import Any

from planner.documents.event import Event
from planner.documents.plan import Edits
from planner.errors import Refused
from planner.ledger.clock import local_user
from planner.ledger.differences import differences
from planner.ledger.folder import Location, both_ways
from planner.ledger.log import Entry, Ledger
from planner.model.canonical import canonical, digest
from planner.model.policy import Policy

PINNED = "pinned"


def pinned_digest(ledger: Ledger, name: str) -> str | None:
    entry = ledger.last(name, PINNED)
    return entry.subject if entry else None


def stored_event(ledger: Ledger, commitments: str) -> Event:
    return ledger.parsed(commitments, Event)


def pinned(ledger: Ledger, name: str) -> Event | None:
    commitments = pinned_digest(ledger, name)
    return stored_event(ledger, commitments) if commitments else None


def refuse_renaming(ledger: Ledger, name: str, file: Location | None) -> None:
    """An event is known by its name, so a new name in a pinned file would shed its pin and its history.

    A file belongs to an event once it was pinned, or planned from since the event was first pinned.
    """
    if file is None:
        return
    firsts = {entry.event: entry.number for entry in reversed(ledger.entries(None, PINNED))}
    marks = [json.dumps(way) for way in both_ways(file, ledger.folder)]
    for other, since in firsts.items():
        if other != name and any(ledger.mentioning(other, mark, since) for mark in marks):
            raise Refused(
                f'{file} is pinned as "{other}", and now names "{name}". Its approvers, spending and applied '
                "plans go by the pinned name, so put that back. For another event, use another file."
            )


def pin(ledger: Ledger, event: Event, file: Location | None, reason: str, **details: Any) -> Entry:
    """Make these the pinned commitments. The caller has established the right to do so."""
    with ledger.locked():
        refuse_renaming(ledger, event.name, file)
        details |= {"file": both_ways(file, ledger.folder)} if file else {}
        commitments = ledger.keep(canonical(event))
        summary = f"Commitments {commitments[:12]} pinned {reason}"
        data = {"summary": summary, "commitments": commitments, "by": local_user(), **details}
        return ledger.append(event.name, PINNED, data, commitments)


def pin_first(ledger: Ledger, event: Event, file: Location | None, reason: str) -> None:
    """Pin these commitments unless the event has some pinned."""
    with ledger.locked():
        if pinned_digest(ledger, event.name) is None:
            pin(ledger, event, file, reason)


def policy_of(event: Event) -> Policy:
    return Policy(**{key: getattr(event, key) for key in Policy.model_fields})


def edits(ledger: Ledger, event: Event) -> Edits | None:
    """How these commitments differ from the pinned ones. None if they do not, or nothing is pinned."""
    commitments = pinned_digest(ledger, event.name)
    if commitments is None or commitments == digest(event):
        return None
    return edits_between(stored_event(ledger, commitments), commitments, event)


def edits_between(old: Event, old_digest: str, new: Event) -> Edits | None:
    changed = differences(old, new, new.timezone)
    return Edits(pinned=old_digest, policy=policy_of(old), differences=changed) if changed else None


def governing(ledger: Ledger, event: Event) -> Policy:
    """Whose word counts: the pinned policy, or the file's own until something is pinned."""
    return policy_of(pinned(ledger, event.name) or event)
