"""A plan's canonical bytes, with its commitments apart: they are most of it, and the same in many plans."""

from collections import deque
from typing import NamedTuple

from planner.documents.plan import PlanDocument, Situation
from planner.model.canonical import canonical, data_of, digest

_last_written: deque[tuple[Situation, bytes]] = deque(maxlen=1)


class PlanBytes(NamedTuple):
    before: bytes
    commitments: bytes
    after: bytes


def _commitments(situation: Situation) -> bytes:
    """Not written twice running for the very same object."""
    for known, written in tuple(_last_written):
        if known is situation:
            return written
    _last_written.append((situation, written := canonical(situation.event)))
    return written


def bytes_of(document: PlanDocument) -> PlanBytes:
    data = data_of(document, exclude={"situation": {"event"}})
    data["situation"]["event"] = None
    before, _, after = canonical(data).partition(b'"event":null')
    return PlanBytes(before + b'"event":', _commitments(document.situation), after)


def hash_of(document: PlanDocument) -> str:
    return digest(b"".join(bytes_of(document)))
