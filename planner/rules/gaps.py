"""The fields that `apart`, `order` and `block` share."""

from collections.abc import Iterable
from typing import Self

from pydantic import model_validator

from planner.model.time import Duration, duration_text
from planner.model.wording import names
from planner.rules.base import GroupRule


class GappedRule(GroupRule):
    min_gap: Duration = 0
    """The least time from the end of one to the start of the other."""
    max_gap: Duration | None = None
    """The most."""

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if self.max_gap is not None and self.max_gap < self.min_gap:
            raise ValueError("max_gap is less than min_gap")
        return self

    def lengths(self) -> Iterable[int | None]:
        return (self.min_gap, self.max_gap)

    def gap_words(self) -> str:
        limits = [f"at least {duration_text(self.min_gap)}"] if self.min_gap else []
        if self.max_gap is not None:
            limits.append(f"at most {duration_text(self.max_gap)}")
        return f", with {names(limits)} between them" if limits else ""
