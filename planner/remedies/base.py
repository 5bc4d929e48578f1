"""What every remedy provides. Each method has a default, so a remedy writes only those that concern it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, TypeAlias

from planner.model.findings import Finding
from planner.model.job import Job, Mode
from planner.model.placement import Placement
from planner.rules.encoding import Encoder, Expr, JobVars, Lit
from planner.rules.problem import Problem

Array: TypeAlias = Any
"""A numpy array, or one number for all its places. Use its operators: `apply` does not load numpy."""


class Alteration(NamedTuple):
    """What a plan does to one activity, as the checker sees it."""

    job: Job
    placement: Placement
    problem: Problem
    replaced: Mapping[str, Sequence[str]]
    """For each remedy, the entries of its `uses` that have a stand-in by that remedy."""
    dropped: Sequence[str]
    """The entries that have none."""

    @property
    def mode(self) -> Mode:
        return self.job.modes[self.placement.alternative]

    @property
    def in_place(self) -> bool:
        return self.job.in_place(self.placement)

    def exception(self, kind: str, words: str, *others: str, amount: int = 0) -> Finding:
        message = f"{self.problem.say.name(self.job.id)} {words}"
        return Finding(kind, (self.job.id, *others), message, amount, (self.job.id,))


class Shape(NamedTuple):
    """One way of changing an activity, less the choice of start and room."""

    alternative: str | None
    uses: Mapping[str, int]
    duration: int
    points: int
    """Before its weight."""
    exact: bool = True
    """If not, it stands for ways too many to list: each costs at least this, and holds at least as much."""
    split: bool = False
    in_place: bool = False
    """It keeps its room, and its start or one of its `slips`."""

    def keeps(self, job: Job) -> bool:
        """Whether it is whole, and done the same way with the same resources."""
        return not self.split and (self.alternative, self.uses) == (job.base.alternative, job.base.uses)


class AlterationVars(JobVars, Protocol):
    """An activity's variables in the interval form."""

    @property
    def unchanged(self) -> Lit: ...
    @property
    def cut(self) -> Expr:
        """The minutes by which it is shorter than its mode."""

    @property
    def overtime(self) -> Expr: ...
    def moves(self, cap: int) -> Sequence[tuple[Lit, Expr]]:
        """For each part, whether it is moved, and the minutes from the nearest old one, up to `cap`."""

    def placed(self, where: Callable[[str, Array, int], Array]) -> Lit:
        """True, at least, if it moves to a room, start and length for which `where` holds."""


class Remedy:
    """A subclass's docstring says what it allows. All points here are before the activity's weight."""

    name: ClassVar[str]
    """Its key in `points`, and in a change's `remedies`."""
    label: ClassVar[str | None] = None
    """Its row where plans are compared."""
    summary: ClassVar[str | None] = None
    """To follow a count of changes, as in "2 shortened"."""
    doing: ClassVar[str | None] = None
    """To follow "without", with {} for the activity. With it, `forgo` must be written too."""
    weighted: ClassVar[bool] = True
    cancels: ClassVar[bool] = False
    """Whether it is asked about a cancelled activity, and only about that."""

    # The checker: plain Python, which decides every verdict.

    def faults(self, change: Alteration) -> Iterable[str]:
        """How the change goes beyond what is allowed, in words that follow the activity's name."""
        return ()

    def points(self, change: Alteration) -> int | None:
        """None if the change does not use this remedy."""
        raise NotImplementedError

    def exceptions(self, change: Alteration) -> Iterable[Finding]:
        return ()

    def stands_in(self, job: Job, old: str, new: str, problem: Problem) -> bool:
        """Whether taking `new` for `old`, among its `uses`, is a use of this remedy."""
        return False

    def sentence(self, change: Alteration) -> str | None:
        """What it does, if the new time, room and resources do not already say so."""
        return None

    # The search. It says the same again, and the tests hold each side to the other.

    def least(self, job: Job, problem: Problem) -> int | None:
        """No use of it for this activity costs less. None if it has none, or only `replacements`."""
        return None

    def replacements(self, job: Job, name: str, problem: Problem) -> Iterable[tuple[str | None, int]]:
        """What could replace one entry of its `uses`, None being nothing at all, each with its points."""
        return ()

    def shapes(self, job: Job, shape: Shape, problem: Problem, grain: int) -> Iterable[Shape]:
        """The column form: that shape, with and without this remedy. Every time is a multiple of `grain`."""
        return (shape,)

    def start_points(self, job: Job, shape: Shape, starts: Array, overtime: Array, problem: Problem) -> Array:
        """The column form: points for each start, given the minutes by which it would end past hours.

        Infinity rules a start out. Of the shape, only `duration` and `in_place` may matter.
        """
        return 0

    def room_points(self, job: Job, shape: Shape, rooms: Mapping[str | None, int], problem: Problem) -> Array:
        """The column form: points for each of the rooms, which are numbered."""
        return 0

    def place_points(self, room: str, starts: Array, length: int, problem: Problem) -> Array:
        """The column form: unweighted points for each start in a room, for anything that long that moves."""
        return 0

    def encode(self, vars: AlterationVars, model: Encoder) -> Iterable[tuple[int, Expr]]:
        """The interval form: prices, each with how many times it is due."""
        return ()

    def forgo(self, job: Job) -> Job:
        """The activity as it would be without this remedy."""
        return job
