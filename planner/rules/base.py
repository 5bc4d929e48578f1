"""What every rule provides: fields, a sentence, `check` for the checker and an encoding for the solver."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

from pydantic import SerializerFunctionWrapHandler, model_serializer

from planner.model.commitment import Commitment
from planner.model.job import Job
from planner.model.placement import Placement
from planner.model.time import DAY
from planner.model.wording import Say
from planner.rules.encoding import Demand, Encoder, JobVars, Penalty
from planner.rules.problem import Problem, Schedule

MINUTES_IN = {"minute": 1, "hour": 60, "day": DAY}


class Breach(NamedTuple):
    activities: tuple[str, ...]
    message: str
    amount: int = 1


class Rule(Commitment):
    """A commitment that a plan can be tested against. A subclass's docstring is its reference entry."""

    rule: str
    default_per: ClassVar[str | None] = None
    covers_all: ClassVar[bool] = False
    """Whether it applies to every activity when it names none."""
    waived_whole: ClassVar[bool] = False
    """Whether a waiver ends it for all its activities, and not only for those in breach."""

    @model_serializer(mode="wrap")
    def _with_its_name(self, handler: SerializerFunctionWrapHandler) -> Any:
        return {**handler(self), "rule": self.rule}

    @property
    def price(self) -> int:
        return self.points if self.points is not None else 2000 if self.strength == "waivable" else 500

    @property
    def charged_per(self) -> str | None:
        return self.per or self.default_per

    def cost(self, amounts: Sequence[int]) -> int:
        """The points for breaches of these sizes."""
        if self.charged_per in MINUTES_IN:
            return self.price * sum(-(-amount // MINUTES_IN[self.charged_per]) for amount in amounts)
        return self.price * (len(amounts) if self.charged_per else bool(amounts))

    def resource_ids(self) -> Iterable[str]:
        """The resources that its own fields name."""
        return ()

    def moments(self) -> Iterable[int | None]:
        """The instants that its fields name."""
        return ()

    def lengths(self) -> Iterable[int | None]:
        """The durations that its fields name."""
        return ()

    @abstractmethod
    def sentence(self, say: Say) -> str:
        """What it asks, to follow the names of its activities."""

    @abstractmethod
    def check(self, jobs: Sequence[Job], schedule: Schedule) -> Iterator[Breach]: ...


class ActivityRule(Rule):
    """A rule that each activity keeps or breaks by itself. Its encoding is a `Demand`."""

    def check(self, jobs: Sequence[Job], schedule: Schedule) -> Iterator[Breach]:
        for job in jobs:
            # What an applied plan cancelled has been answered for, and counts again only if it comes back.
            if not job.ended and (job.base.parts or job.id in schedule.changes):
                faults = list(self.faults(job, schedule.of(job), schedule))
                if faults:
                    sentences = dict.fromkeys(sentence for sentence, _ in faults)
                    yield Breach((job.id,), "; ".join(sentences), max(amount for _, amount in faults))

    @abstractmethod
    def faults(self, job: Job, placement: Placement, schedule: Schedule) -> Iterator[tuple[str, int]]:
        """Each way in which this activity breaks it, with the amount."""

    @abstractmethod
    def demand(self, job: Job, problem: Problem) -> Demand: ...


class GroupRule(Rule):
    """A rule about how activities stand to each other. Cancelling one of them must never add to its cost:
    the solver's bound relies on that."""

    one_room: ClassVar[bool] = False
    """Whether each further room is a breach. The solver's bound can then take it into account."""

    @abstractmethod
    def encode(self, jobs: Sequence[JobVars], model: Encoder, penalty: Penalty) -> None: ...
