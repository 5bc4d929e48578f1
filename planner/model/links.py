"""Links between tasks, as files state them: `SS+2wd`, `FF-4wh`, `50%` or `3d`."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from planner.model.base import listed, spelled
from planner.model.time import duration_text, parse_duration, work_text, written_workday

_LINK = re.compile(r"(?P<kind>[sf]{2})?\s*(?:(?P<sign>[+-])?\s*(?P<lag>\d.*))?", re.IGNORECASE)
_PERCENT = re.compile(r"(\d{1,4})\s*(e?)%", re.IGNORECASE)


@dataclass(frozen=True, slots=True, order=True)
class Link:
    kind: str = "FS"
    """From the start (S) or finish (F) of the earlier task, to that of the later one."""
    lag: int = 0
    """Minutes or, with `percent`, hundredths of the earlier task's duration. Negative for a lead."""
    working: bool = False
    """The lag is working time, on the later task's own calendar."""
    percent: bool = False

    @property
    def from_start(self) -> bool:
        return self.kind[0] == "S"

    @property
    def to_finish(self) -> bool:
        return self.kind[1] == "F"

    def text(self, workday: int | None = None) -> str:
        if not self.lag:
            return self.kind
        if self.percent:
            return f"{self.kind}{self.lag:+}{'%' if self.working else 'e%'}"
        length = work_text(abs(self.lag), workday) if self.working else duration_text(abs(self.lag))
        return f"{self.kind}{'+' if self.lag > 0 else '-'}{length}"


def _link(value: Any) -> Link:
    if isinstance(value, Link):
        return value
    if not isinstance(value, str):
        return Link(lag=parse_duration(value))
    found = _LINK.fullmatch(value.strip())
    if not found or not value.strip():
        raise ValueError(f'"{value}" is not a link. Write a lag such as 2h or 3wd, or SS, FF+1wd or FS-50%')
    kind, sign, lag = (found["kind"] or "FS").upper(), -1 if found["sign"] == "-" else 1, found["lag"] or "0"
    if share := _PERCENT.fullmatch(lag):
        link = Link(kind, sign * int(share[1]), working=not share[2], percent=True)
    else:
        link = Link(kind, sign * parse_duration(lag), working="w" in lag.lower())
    return link if link.lag else Link(kind)


def _parse(value: Any) -> int | tuple[Link, ...]:
    if type(value) is int and value >= 0:
        return parse_duration(value)
    links = tuple(sorted(set(map(_link, listed(value))))) or (Link(),)
    plain = len(links) == 1 and links[0] == Link(lag=abs(links[0].lag))
    return links[0].lag if plain else links


def _data(value: int | tuple[Link, ...]) -> str | list[str]:
    if isinstance(value, int):
        return duration_text(value)
    texts = [link.text(written_workday()) for link in value]
    return texts if texts[1:] else texts[0]


def links_of(value: int | tuple[Link, ...]) -> tuple[Link, ...]:
    return (Link(lag=value),) if isinstance(value, int) else value


Links = Annotated[
    int | tuple[Link, ...], spelled(_parse, _data, given=str | list[str], written=str | list[str])
]
"""What ties a task to one earlier task. A number is the elapsed minutes from its finish."""
