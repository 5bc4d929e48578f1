"""The facts that an incident can state."""

from typing import Annotated, Any, Self

from pydantic import Discriminator, Tag, model_validator

from planner.model.base import Count, Frozen, Id, Positive
from planner.model.time import Duration, Time
from planner.model.windows import Windows


class Outage(Frozen):
    unavailable: Id
    during: Windows | None = None
    """Always, if left out."""
    units: Positive | None = None
    """All, if left out."""


class Return(Frozen):
    back: Id
    """A resource whose earlier outages are over."""
    at: Time | None = None
    """From now, if left out."""


class ResourceFact(Frozen):
    resource: Id
    seats: Count | None = None
    stock: Count | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.seats is None and self.stock is None:
            raise ValueError("say what changed: add seats or stock")
        return self


class ActivityFact(Frozen):
    activity: Id
    duration: Duration | None = None
    audience: Count | None = None
    not_before: Time | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.duration is None and self.audience is None and self.not_before is None:
            raise ValueError("say what changed: add duration, audience or not_before")
        return self


class Withdrawal(Frozen):
    withdraw: Id
    """The hash of an applied plan whose incident no longer holds. This needs approval."""


_KEYS = ("unavailable", "back", "resource", "activity", "withdraw")


def _kind(fact: Any) -> str | None:
    keys = fact if isinstance(fact, dict) else getattr(fact, "__dict__", {})
    return next((key for key in _KEYS if key in keys), None)


Fact = Annotated[
    Annotated[Outage, Tag("unavailable")]
    | Annotated[Return, Tag("back")]
    | Annotated[ResourceFact, Tag("resource")]
    | Annotated[ActivityFact, Tag("activity")]
    | Annotated[Withdrawal, Tag("withdraw")],
    Discriminator(
        _kind,
        custom_error_type="incident_entry",
        custom_error_message="an incident entry starts with unavailable, back, resource or activity",
    ),
]
