"""The published plan: resources, activities, and the remedies open to them."""

import datetime
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, SerializerFunctionWrapHandler, model_serializer

from planner.model.base import Count, Counts, Frozen, Id, Ids, Positive
from planner.model.money import ZERO, Money
from planner.model.policy import Policy
from planner.model.project_keys import After, CrewKeys, ProjectKeys, TaskKeys
from planner.model.repeat import Repeat
from planner.model.source import ActivityDetails, EventDetails, ResourceDetails
from planner.model.time import Duration, Time, Timezone
from planner.model.windows import Windows

ROOM = "room"
BREAK, CHANGEOVER = "break", "changeover"
"""Tags of the activities that give way when a room runs late."""
_BUILT_ONCE = ConfigDict(defer_build=False)
"""For a large model that several others hold. Each of them would otherwise build it again.

Files have thousands of these, so their mappings come from a factory: pydantic deep-copies a default `{}`."""
PriceList = Literal["people", "project", "flat", "fewest-changes"]


class May(Frozen):
    """The remedies allowed. An activity's own keys override the file's."""

    swap: bool | None = None
    """Use another resource of the same kind. Default true."""
    move: bool | None = None
    """Start at another time. Default true, except for a plenary."""
    cancel: bool | None = None
    """Default true."""
    shorten: Duration | None = None
    """The least it may last."""
    slip: Duration | None = None
    """How late it may start in its own room without that counting as a move. Default 30m, if the prices have
    slips and `move` is not false."""
    trim: Duration | None = None
    """How much it may lose in its own room to catch up, though never over a fifth. Default 0m. A break may
    lose half, and a changeover all."""
    split: Annotated[int, Field(ge=1, le=20)] | None = None
    """The most parts its audience may be divided into."""
    without: Ids | None = None
    """It may go ahead without any of these that the incident takes, while one remains."""
    pause: bool | None = None
    """It stops outside `hours` and its resources' `available` windows, and goes on when they reopen."""


class Points(Frozen):
    """The price of each remedy, multiplied by the activity's weight. The defaults are the `flat` list."""

    swap: Count = 60
    """For each published room or resource that another replaces."""
    reassign: Count = 1
    """The same for someone who was chosen for an `any KIND`. It is never more than `swap`."""
    move: Count = 120
    """For each part with a new start."""
    minute: Count = 1
    """For each minute that it moves, counting at most 720."""
    shift: Count = 0
    """In a project, for each working day that it moves. A day earlier counts five times."""
    wait: Count = 0
    """In a project, for pausing through an outage."""
    finish: Count = 0
    """Not weighted: for each working day by which a project finishes later than it was going to."""
    milestone: Count = 0
    """The same for each of its milestones."""
    slip: Count | None = None
    """For each minute that it starts late in its own room. Without it, every new start is a move."""
    overtake: Count = 0
    """More for starting so late that a later session in its room goes first."""
    earlier: Count | None = None
    """More for an earlier start. With it, that needs approval and `warning`."""
    other_day: Count | None = None
    """More for another day. With it, that needs approval."""
    smaller: Count = 0
    """Times the square of the share of seats that a new room lacks, if the audience is unknown."""
    unbooked: Count = 0
    """More for a new room that is `unconfirmed`."""
    squeeze: Count = 0
    """Not weighted: for a new place that does not keep the room's `usual_gap`."""
    bystander: Annotated[int, Field(ge=1, le=100)] = 1
    """Multiplies a new room or time for an activity that the incident did not hit."""
    disturb: Count = 0
    """More for such a change, however small."""
    cancel_bystander: Count = 0
    """The least for cancelling such an activity."""
    give_way: Count | None = None
    """Instead, while a `run` has lost its room, for one in a smaller room. It is never less than `cancel`."""
    run: Annotated[int, Field(ge=1, le=100)] = 1
    """Multiplies the changes that would break up a `run`."""
    hop: Count = 0
    """Not weighted: for each time that a `run` changes rooms, beyond leaving its own and coming back."""
    split: Count = 200
    """For each further part."""
    shorten: Count = 10
    """For each minute cut."""
    shorten_break: Count | None = None
    """The same for a break, if it differs."""
    overtime: Count = 10
    """For each minute past `hours`."""
    without: Count = 2000
    """For each resource it goes without."""
    alternative: Count = 100
    """For switching to an alternative that states no points of its own."""
    again: Count = 60
    """For changing an activity that an applied plan has already changed."""
    cancel: Count = 5000
    """Instead of all the others."""
    access: Count | None = None
    """For a new room that may shut out a listed attendee or a speaker. With it, that needs approval."""
    signup: Count = 0
    """Not weighted: for each person on the roster who can no longer attend both of two choices."""
    money: Count = 0
    """Not weighted: for each 1% of the budget's `limit` that a plan spends. See `budget.per_point`."""
    any_change: Count = 0
    """For any change but a cancellation, on top of the others."""

    # A stated price overrides the list's, so it counts even where it equals the default.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Points) and self.stated == other.stated

    def __hash__(self) -> int:
        return hash(frozenset(self.stated.items()))

    @property
    def stated(self) -> dict[str, int | None]:
        return {key: value for key, value in self if key in self.model_fields_set}

    @model_serializer(mode="wrap")
    def _with_all_stated(self, handler: SerializerFunctionWrapHandler) -> Any:
        return {**handler(self), **self.stated}


class Rent(Frozen):
    units: Positive = 1
    """The most that can be rented, over all plans."""
    price: Money
    """For each unit, paid once."""
    lead: Duration = 0
    """How long after `now` a rented unit arrives."""


class Resource(CrewKeys, ResourceDetails):
    model_config = _BUILT_ONCE

    kind: Id | None = None
    """Resources of one kind can replace each other. Rooms have `kind: room`."""
    units: Count | Literal["unlimited"] | None = None
    """Default 1, but required on one that is rentable or that another needs."""
    seats: Count | None = None
    rank: Annotated[int, Field(ge=1, le=5)] | None = None
    """A guess at its size where `seats` is unknown: 1 for a workshop room, up to 5 for the main hall. It
    affects prices, and never confirms a fit."""
    usual_gap: Duration = 0
    """The time that the programme leaves between sessions here. A moved session prefers to keep it."""
    features: Ids = ()
    access: Ids = ()
    """For a person: the features that their room must have, such as step-free."""
    available: Windows | None = None
    """Always, if left out."""
    needs: Counts = Field(default_factory=dict)
    """Using this also uses these."""
    rent: Rent | None = None
    changeover: Duration = 0
    """How long a unit stays busy after each use."""
    cost: Money = ZERO
    """Paid for each unit that an activity newly uses."""
    cost_per_hour: Money = ZERO
    """The same, for each started hour of that activity."""
    call_out: Money = ZERO
    """Paid once by a plan that gives it new work, however much."""
    stock: Count | None = None
    """How much there is for activities to consume."""
    travels: bool | None = None
    """Whether `travel` times apply. Default true for a single unit that is not a room."""
    unconfirmed: bool = False
    """A room that may not be yours to use. A move there needs approval."""
    was: Ids = ()
    """Its earlier ids, so that applied plans and their facts follow a rename."""

    @property
    def is_paid(self) -> bool:
        """Whether using it can cost money."""
        return bool(self.cost or self.cost_per_hour or self.call_out)


class Alternative(Frozen):
    """Another way to do an activity. What it leaves out is as the activity has it."""

    duration: Duration | None = None
    room: Id | None = None
    needs_room: bool | None = None
    """False to do without a room, as when going remote."""
    uses: Counts | None = None
    consumes: Counts | None = None
    cost: Money = ZERO
    points: Count | None = None


class Activity(TaskKeys, ActivityDetails):
    model_config = _BUILT_ONCE

    start: Time | None = None
    """Leave it out to have the activity placed."""
    duration: Duration
    room: Id | None = None
    needs_room: bool | None = None
    """For one with no start and no room: whether to find it a room. By default, yes if it has an
    audience or every published activity has a room."""
    uses: Counts = Field(default_factory=dict)
    """An entry may be `any KIND` or `any KIND with FEATURE`, to have someone who is free chosen."""
    deadline: Time | None = None
    """It must take place, and end by then."""
    urgent: bool = False
    """It starts as early as it can, at 1,000 points for each minute of waiting, and is not cancelled."""
    consumes: Counts = Field(default_factory=dict)
    """Amounts taken from resources' `stock`."""
    audience: Count | None = None
    after: After = Field(default_factory=dict)
    """What must end first: a list of ids, or id: the lag to leave after it. In a project the lag may be a
    link, such as `SS+2wd` or `50%`, and the id a phase."""
    tags: Ids = ()
    weight: Count | None = None
    """Default one for each started hundred of `audience`, at least 1. Without an audience, the `people`
    prices go by its room's seats or rank."""
    may: May = May()
    alternatives: dict[Id, Alternative] = Field(default_factory=dict)
    plenary: bool = False
    """Nothing may be moved to overlap it."""
    inside: Id | None = None
    """Its umbrella session, or another poster in its slot. They share a room and move as one."""
    repeat: Repeat | None = None
    """Makes it a series, of which `start` is the first. Each occurrence has the id ID/DATE."""
    parked: bool = False
    """Kept, but not scheduled."""
    was: Ids = ()
    """Its earlier ids, so that applied plans and their facts follow a rename."""

    @property
    def total_lag(self) -> int:
        return sum(lag for lag in self.after.values() if isinstance(lag, int))


class Route(Frozen):
    between: Ids
    """Rooms, any two of which are this far apart."""
    to: Ids = ()
    """If given, the time is from each of `between` to each of these, and back."""
    time: Duration


class Travel(Frozen):
    """The time that people and equipment need to get from one room to another."""

    default: Duration = 0
    routes: tuple[Route, ...] = ()
    """The last that matches counts."""


class Timetable(ProjectKeys, Policy, EventDetails):
    """A commitments file, less its promises."""

    version: Annotated[int, Field(ge=1, le=1)] = 1
    """Of the file format."""
    name: Id
    timezone: Timezone = "UTC"
    date: datetime.date | None = None
    """The day of every time written without one."""
    step: Annotated[Duration, Field(gt=0)] = 5
    """A new start is a multiple of this on the local clock."""
    hours: Windows | None = None
    """Where a moved or new activity must lie. Default: each day's published span."""
    overtime: Duration | None = None
    """How far past `hours` it may run, with approval. Default 0m with `hours`, else 1h."""
    until: Time | None = None
    """When hours that repeat every day run out."""
    may: May = May()
    prices: PriceList | None = None
    """The price list. Default: people, or project for a project."""
    points: Points = Points()
    """Prices that override the list's."""
    warning: Duration | None = None
    """The least time from now to an earlier start. Default 1h, or 1d to an earlier day. Needs `earlier`."""
    travel: Travel = Travel()
    resources: dict[Id, Resource] = {}
    activities: dict[Id, Activity] = {}
