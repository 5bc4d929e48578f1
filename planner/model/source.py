"""What a commitments file carries for import, export and messages. Planning ignores it."""

from planner.model.base import Frozen, Text


class ResourceDetails(Frozen):
    name: Text | None = None
    """What to call it in messages, if not by its id."""
    email: Text | None = None


class ActivityDetails(Frozen):
    title: Text | None = None


class EventDetails(Frozen):
    pass
