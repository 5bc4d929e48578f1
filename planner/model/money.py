"""Exact amounts of money."""

import re
from decimal import Decimal
from typing import Annotated, Any

from planner.model.base import spelled

PLACES = 4
_AMOUNT = re.compile(rf"[0-9]{{1,12}}(\.[0-9]{{1,{PLACES}}})?")
_TOTAL = re.compile(rf"[0-9]{{13,24}}(\.[0-9]{{1,{PLACES}}})?")


def parse_money(value: Any) -> Decimal:
    text = format(value, "f") if isinstance(value, Decimal) else str(value).strip().replace("_", "")
    if not _AMOUNT.fullmatch(text):
        raise ValueError(
            f'"{value}" is not an amount. Write up to 12 digits and {PLACES} decimals, '
            "with no currency or thousands separator, such as 80000 or 12.50"
        )
    return Decimal(text)


def _parse_total(value: Any) -> Decimal:
    text = format(value, "f") if isinstance(value, Decimal) else str(value)
    return Decimal(text) if _TOTAL.fullmatch(text) else parse_money(value)


def plain(amount: Decimal) -> str:
    """The one spelling of an amount, so that 3000.00 and 3000 hash alike."""
    return format(amount.normalize(), "f")


def show_money(amount: Decimal, currency: str | None) -> str:
    places = len(plain(amount).partition(".")[2])
    return f"{currency or ''} {amount:,.{max(places, 2) if places else 0}f}".strip()


Money = Annotated[Decimal, spelled(parse_money, plain, given=str | float)]
Total = Annotated[Decimal, spelled(_parse_total, plain, given=str | float)]
"""An amount that was worked out, which may have more digits than one that is typed."""
ZERO = Decimal(0)
