"""The rules that a commitment can name. To add one, write its file and list it here."""

from typing import TYPE_CHECKING, Annotated, Any, Union

from pydantic import Discriminator, SerializeAsAny, Tag

from planner.model.commitment import Commitment
from planner.rules import (
    apart,
    at_most,
    avoid,
    block,
    daily_load,
    different_days,
    features,
    finish,
    happens,
    order,
    rooms,
    same_day,
    same_room,
    together,
    window,
)
from planner.rules.base import Rule

__all__ = ["RULES", "AnyCommitment", "Rule"]

_CLASSES: tuple[type[Rule], ...] = (
    window.Window,
    happens.Happens,
    features.Features,
    rooms.Rooms,
    avoid.Avoid,
    together.Together,
    apart.Apart,
    order.Order,
    same_room.SameRoom,
    block.Block,
    same_day.SameDay,
    different_days.DifferentDays,
    at_most.AtMost,
    daily_load.DailyLoad,
    finish.Finish,
)
RULES: dict[str, type[Rule]] = {rule.model_fields["rule"].default: rule for rule in _CLASSES}
NO_RULE = "(no rule)"


def _rule_name(commitment: Any) -> str:
    fields = commitment if isinstance(commitment, dict) else getattr(commitment, "__dict__", {})
    return str(fields.get("rule", NO_RULE))


if TYPE_CHECKING:
    AnyCommitment = Commitment
else:
    _TAGGED = tuple(Annotated[kind, Tag(name)] for name, kind in {**RULES, NO_RULE: Commitment}.items())
    AnyCommitment = SerializeAsAny[Annotated[Union[_TAGGED], Discriminator(_rule_name)]]  # noqa: UP007
