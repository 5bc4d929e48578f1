"""A repair case as the peers get it: already resolved, with every time in steps from the first opening."""

from dataclasses import dataclass

Span = tuple[int, int]
Plan = dict[str, tuple[int, str | None] | None]
"""The start and room of each changed task, or None if it is cancelled."""


class Inexpressible(Exception):
    """The peer has no way to state something that the case holds."""


@dataclass(frozen=True)
class Task:
    id: str
    start: int
    length: int
    room: str | None
    rooms: tuple[str, ...]
    """Those large enough for it."""
    starts: tuple[Span, ...]
    """Runs of allowed starts, both ends included."""
    uses: dict[str, int]
    after: tuple[str, ...]
    weight: int
    may_cancel: bool
    displaced: bool

    @property
    def dropped(self) -> bool:
        """Whether the starting plan cancels it. That plan is the published one, less what is displaced."""
        return self.displaced and self.may_cancel


@dataclass(frozen=True)
class Resource:
    units: int
    """With all that can be rented, since renting costs no points."""
    closed: tuple[tuple[int, int, int], ...]
    """From, to, and the units that are missing."""
    changeover: int
    needs: dict[str, int]
    travels: bool


@dataclass(frozen=True)
class Promise:
    rule: str
    tasks: tuple[str, ...]
    points: int | None
    """None if it is hard."""
    ends_by: int | None = None


@dataclass(frozen=True)
class Instance:
    step: int
    """Minutes."""
    hours: tuple[Span, ...]
    tasks: dict[str, Task]
    resources: dict[str, Resource]
    promises: tuple[Promise, ...]
    walks: tuple[tuple[int, dict[str, int]], ...]
    """A time and a division of the rooms into zones: going between zones takes at least that long."""
    swap: int
    move: int
    cancel: int
    longest_shift: int = 720
    """Minutes."""

    @property
    def horizon(self) -> int:
        return self.hours[-1][1]

    def price(self, task: Task, start: int, room: str | None) -> int:
        shift = min(abs(start - task.start) * self.step, self.longest_shift)
        return task.weight * (self.swap * (room != task.room) + (self.move + shift if shift else 0))

    def extras(self) -> set[str]:
        """What the case holds beyond rooms, people and seats."""
        resources, tasks = self.resources.values(), self.tasks.values()
        found = {
            "changeover": any(each.changeover for each in resources),
            "equipment that rooms need": any(each.needs for each in resources),
            "counted resources": any(each.units > 1 for each in resources),
            "precedence": any(task.after for task in tasks),
            "walking time": bool(self.walks),
            "priced promises": bool(self.promises),
        }
        return {name for name, present in found.items() if present}

    def refuse(self, *names: str) -> None:
        if held := sorted(self.extras().intersection(names)):
            raise Inexpressible(", ".join(held))
