"""The commitments file."""

import contextlib
import datetime
from typing import Any, Self

from pydantic import ModelWrapValidatorHandler, model_validator

from planner.model.base import Id
from planner.model.time import reading_in, zone_name
from planner.model.timetable import Timetable
from planner.rules import AnyCommitment


class Event(Timetable):
    """A published plan and its promises."""

    commitments: dict[Id, AnyCommitment] = {}

    @model_validator(mode="wrap")
    @classmethod
    def _in_its_own_zone(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(data, dict):
            return handler(data)
        # A bad zone or date is reported once, by its own field, and not again by every time.
        timezone, day = "UTC", datetime.date(2000, 1, 1) if data.get("date") else None
        with contextlib.suppress(ValueError):
            timezone = zone_name(str(data.get("timezone", timezone)))
        with contextlib.suppress(ValueError):
            day = datetime.date.fromisoformat(str(data.get("date"))[:10])
        with reading_in(timezone, day):
            return handler(data)
