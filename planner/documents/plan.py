"""The plan document: everything a verdict depends on, and nothing else. Its digest is the plan's hash."""

from typing import Literal

from planner.documents.event import Event
from planner.documents.promises import implied_by
from planner.documents.scenario import Incident
from planner.model.base import Frozen
from planner.model.commitment import Commitment
from planner.model.incident import OwnMove, Withdrawal
from planner.model.money import ZERO, Total
from planner.model.placement import Placement, Repair
from planner.model.policy import Policy
from planner.model.prices import Prices
from planner.model.time import Time
from planner.model.timetable import Activity, Resource
from planner.model.wording import Say

Version = Literal[1, 2]
VERSION: Version = 2
"""Of the plan document. One of an earlier version may have been judged by other rules."""


class Basis(Frozen):
    """An activity's entry in the file when a plan changed it. Whatever is edited later, the file wins."""

    place: str
    """A digest of its start, its room and whether it is parked."""
    duration: int
    uses: str
    """A digest."""


class Waiver(Frozen):
    """One breach of a commitment that its owner has signed."""

    commitment: str
    key: tuple[str, ...] = ()
    amount: int


class Stage(Frozen):
    """An applied plan, as far as later plans need it."""

    hash: str
    scenario: Incident
    changes: dict[str, Placement] = {}
    rent: dict[str, int] = {}
    spent: Total = ZERO
    waived: dict[str, tuple[str, ...]] = {}
    """Commitment: the activities for which it was signed away."""
    done: dict[str, tuple[Placement, ...]] = {}
    """What had been done of each interrupted activity; `changes` places the remainder."""
    basis: dict[str, Basis] = {}
    waivers: tuple[Waiver, ...] = ()
    """How far each of `waived` goes."""
    ahead: bool = False
    """Its `now` had not yet come when it was applied, so what lay before that was not really past."""
    ordered: Time | None = None
    """When its rentals were ordered, if later than its `now`."""
    reopened: dict[str, int] = {}
    """Activities that it planned afresh, each with the position of the first stage whose change lapsed."""


class Edits(Frozen):
    """How the commitments differ from the pinned ones, whose policy still governs."""

    pinned: str
    """The digest of the pinned commitments."""
    policy: Policy
    differences: tuple[str, ...]
    """One sentence for each."""


class Situation(Frozen):
    """Everything that is known before a plan is chosen."""

    event: Event
    scenario: Incident = Incident.model_construct()
    """With `now` settled: the scenario's own, or the real clock if that counts."""
    history: tuple[Stage, ...] = ()
    """The plans applied so far, oldest first."""
    edits: Edits | None = None
    clashes: dict[str, tuple[str, ...]] = {}
    """For each activity, the resources and earlier activities over which edits have made it clash."""
    overruled: dict[str, int] = {}
    """Activities that a pinned edit has placed, each with how many of the first stages that set aside."""
    rota: dict[str, tuple[str, ...]] = {}
    """Who filled each activity's `any KIND` before the file was edited, and so still does."""
    prices: Prices | None = None
    """What judges its plans. Left out, as in a version 1 plan, it is the file's list or else `flat`."""
    chosen: tuple[OwnMove, ...] = ()
    """Own moves that one option adds to the scenario's, such as filling a slot from the reserve list."""
    mend: bool = False
    """Tolerate no published flaw, as when planning a commitments file by itself."""

    @property
    def policy(self) -> Policy:
        return self.edits.policy if self.edits else self.event

    @property
    def commitments(self) -> dict[str, Commitment]:
        """The file's, those of the scenarios in force, and those that activities' own keys stand for."""
        scenarios = [*(stage.scenario for stage in self.history), self.scenario]
        undone = {x.withdraw for each in scenarios for x in each.incident if isinstance(x, Withdrawal)}
        activities: dict[str, Activity] = {}
        added: dict[str, Commitment] = {}
        for each in (*(x.scenario for x in self.history if x.hash not in undone), self.scenario):
            activities |= each.activities
            added |= each.promises
        resources = {id: x for each in scenarios for id, x in each.resources.items()} | self.event.resources
        implied = dict(implied_by(activities | self.event.activities, resources))
        return added | implied | self.event.commitments

    @property
    def say(self) -> Say:
        """Names for what the file and the scenarios hold, where no `Problem` is at hand."""
        offers: list[Incident | Event] = [
            *(each.scenario for each in self.history),
            self.scenario,
            self.event,
        ]
        return Say(
            self.event.timezone,
            self.event.date,
            {id: each for offer in offers for id, each in offer.activities.items()},
            {id: each for offer in offers for id, each in offer.resources.items()},
        )

    def known_things(self) -> tuple[dict[str, Resource], dict[str, Activity]]:
        """The file's resources and activities, with those that scenarios have offered."""
        offers: list[Event | Incident] = [self.event, *(x.scenario for x in self.history), self.scenario]
        return (
            {id: resource for offer in offers for id, resource in offer.resources.items()},
            {id: activity for offer in offers for id, activity in offer.activities.items()},
        )

    def before(self, index: int) -> "Situation":
        """The same commitments, with only the plans that came before that stage."""
        return Situation(
            event=self.event,
            history=self.history[:index],
            clashes=self.clashes,
            overruled=self.overruled,
            rota=self.rota,
        )

    @property
    def previous(self) -> str | None:
        return self.history[-1].hash if self.history else None


class Concession(Frozen):
    """An exception that needs approval. Its wording is not hashed, so it can improve."""

    kind: str
    subjects: tuple[str, ...]


class PlanDocument(Frozen):
    type: Literal["recovery-planner/plan"]
    version: Version
    situation: Situation
    changes: dict[str, Placement] = {}
    rent: dict[str, int] = {}
    extra_cost: Total = ZERO
    exceptions: tuple[Concession, ...] = ()

    @property
    def repair(self) -> Repair:
        return Repair(self.changes, self.rent)
