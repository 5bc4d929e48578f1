"""What a rule may say to the solver. Rules are written against this, and never import ortools."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple, Protocol, TypeAlias

from planner.model.job import Job
from planner.model.windows import ALWAYS, Span
from planner.rules.problem import Key, Problem

Expr: TypeAlias = Any
"""A linear expression, or a plain number where nothing can vary."""
Lit: TypeAlias = Any
"""A Boolean variable or its negation, or plain True or False."""


class PartVars(Protocol):
    @property
    def present(self) -> Lit: ...
    @property
    def start(self) -> Expr: ...
    @property
    def end(self) -> Expr: ...
    @property
    def rooms(self) -> Mapping[str, Lit]: ...


class JobVars(Protocol):
    """An activity's variables. Its times mean nothing unless it is present."""

    @property
    def job(self) -> Job: ...
    @property
    def present(self) -> Lit: ...
    @property
    def parts(self) -> Sequence[PartVars]: ...
    @property
    def start(self) -> Expr: ...
    @property
    def end(self) -> Expr: ...
    @property
    def duration(self) -> Expr: ...
    @property
    def reach(self) -> tuple[int, int]:
        """Its earliest possible start and latest possible end."""

    @property
    def uses(self) -> Mapping[str, Lit]: ...
    @property
    def modes(self) -> Mapping[str | None, Lit]: ...
    @property
    def keeps_times(self) -> Lit: ...
    @property
    def in_place(self) -> Lit:
        """See `Job.in_place`."""

    def room_choices(self) -> Mapping[str, Lit]: ...
    def counted_starts(self) -> Mapping[int, Lit]:
        """For each start, whether it is the one that `signups.counted_start` gives."""


class Encoder(Protocol):
    problem: Problem

    def flag(self) -> Lit: ...
    def number(self, least: int, most: int) -> Expr: ...
    def time(self) -> Expr: ...
    def require(self, constraint: Any, when: Iterable[Lit] = ()) -> None: ...
    def any_of(self, literals: Iterable[Lit]) -> Lit: ...
    def all_of(self, literals: Iterable[Lit]) -> Lit: ...
    def at_most(self, first: Expr, second: Expr) -> Lit: ...
    def equal(self, first: Expr, second: Expr) -> Lit: ...
    def at_once(self, parts: Iterable[PartVars], most: Expr, beside: Iterable[Span] = ()) -> None: ...
    def days(self, vars: JobVars, part: PartVars | None = None) -> Mapping[date, Lit]:
        """For each local day, whether the part, or else the activity, takes place and starts on it."""

    def vars(self, job: Job) -> JobVars: ...
    def varies(self, job: Job) -> bool: ...
    def rented(self, resource: str) -> Expr: ...
    def users(self, resource: str) -> Sequence[JobVars]:
        """The activities that have, or could have, it among their `uses`."""

    @property
    def varying(self) -> Sequence[JobVars]: ...


class Penalty(Protocol):
    """Where a rule puts its breaches. They are forbidden or priced, by the commitment's strength.

    `key` is the one that the rule's check gives the same breach.
    """

    def breach(self, amounts: Iterable[tuple[Expr, Sequence[Lit]]], key: Key | None = None) -> None:
        """One breach, as large as the largest amount whose literals all hold; none if that is not above 0."""

    def breaches(self, count: Expr, key: Key | None = None) -> None:
        """That many breaches, each of amount 1."""


def no(literal: Lit) -> Lit:
    return not literal if isinstance(literal, bool) else ~literal


class Box(NamedTuple):
    """Where a part may lie in time."""

    first_start: int = ALWAYS[0]
    last_start: int = ALWAYS[1]
    last_end: int = ALWAYS[1]


class Demand(NamedTuple):
    """What a rule asks of one activity by itself. The solver also uses this to bound and to prune."""

    boxes: Sequence[Box] = (Box(),)
    """Each part lies in one of these; the breach is the minutes by which it misses the nearest."""
    barred_rooms: frozenset[str | None] = frozenset()
    """With None among them, it must have a room."""
    barred_uses: frozenset[str] = frozenset()
    uncancelled: bool = False
    unshortened: bool = False
    moves_only: bool = False
    """It asks nothing of an activity that stays, runs late in its place, or is cancelled."""
