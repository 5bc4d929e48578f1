"""Timefold: best-fit insertion of the displaced talks into the published plan, then its local search.

The open edition searches on one thread and proves nothing. Starting Java, compiling the constraints and
one small solve to warm both up all happen before the clock starts.
"""

import signal
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Annotated

from jpype import JProxy
from timefold.solver import SolverFactory
from timefold.solver.config import (
    Duration,
    EnvironmentMode,
    ScoreDirectorFactoryConfig,
    SolverConfig,
    SolverConfigOverride,
    TerminationConfig,
)
from timefold.solver.domain import (
    PlanningEntityCollectionProperty,
    PlanningId,
    PlanningScore,
    PlanningVariable,
    ProblemFactCollectionProperty,
    ValueRangeProvider,
    planning_entity,
    planning_solution,
)
from timefold.solver.score import ConstraintCollectors, HardSoftScore, Joiners, constraint_provider

from benchmarks.clock import Clock
from benchmarks.peers.instance import Instance, Plan

WALK, APART, ORDER, BLOCK = range(4)
# Late acceptance, the default, takes no plan worse than its first. This anneals, and adds a move that
# changes room and start at once.
PHASES = """<solver xmlns="https://timefold.ai/xsd/solver"><constructionHeuristic/><localSearch>
  <unionMoveSelector>
    <changeMoveSelector/><swapMoveSelector/>
    <cartesianProductMoveSelector>
      <changeMoveSelector><entitySelector id="talk"/><valueSelector variableName="slot"/></changeMoveSelector>
      <changeMoveSelector>
        <entitySelector mimicSelectorRef="talk"/><valueSelector variableName="room"/>
      </changeMoveSelector>
    </cartesianProductMoveSelector>
  </unionMoveSelector>
  <acceptor>
    <simulatedAnnealingStartingTemperature>0hard/40soft</simulatedAnnealingStartingTemperature>
  </acceptor>
  <forager><acceptedCountLimit>1</acceptedCountLimit></forager>
</localSearch></solver>"""


@dataclass
class Slot:
    at: int
    closes: int


@dataclass
class Room:
    number: int
    changeover: int
    needs: list[int]
    walks: list[int]


@planning_entity
@dataclass
class Talk:
    number: Annotated[int, PlanningId]
    published: int
    home: int
    length: int
    fits: str
    uses: list[int]
    swap: int
    move: int
    step: int
    longest: int
    cancel: int
    slot: Annotated[Slot | None, PlanningVariable] = None
    room: Annotated[Room | None, PlanningVariable(allows_unassigned=True)] = None


@dataclass
class Closure:
    """Keeps one room, or else one talk, out of a span."""

    room: int
    talk: int
    start: int
    end: int


@dataclass
class Pair:
    first: int
    second: int
    kind: int
    promise: int
    points: int


@dataclass
class Deadline:
    talk: int
    end: int
    points: int


@dataclass
class Moment:
    resource: int
    at: int
    units: int


@planning_solution
@dataclass
class Timetable:
    slots: Annotated[list[Slot], ProblemFactCollectionProperty, ValueRangeProvider]
    rooms: Annotated[list[Room], ProblemFactCollectionProperty, ValueRangeProvider]
    closures: Annotated[list[Closure], ProblemFactCollectionProperty]
    pairs: Annotated[list[Pair], ProblemFactCollectionProperty]
    deadlines: Annotated[list[Deadline], ProblemFactCollectionProperty]
    moments: Annotated[list[Moment], ProblemFactCollectionProperty]
    talks: Annotated[list[Talk], PlanningEntityCollectionProperty]
    score: Annotated[HardSoftScore | None, PlanningScore] = field(default=None)


def _price(talk: Talk) -> int:
    if talk.room is None or talk.slot is None:
        return talk.cancel
    shift = min(abs(talk.slot.at - talk.published) * talk.step, talk.longest)
    return (talk.swap if talk.room.number != talk.home else 0) + (talk.move + shift if shift > 0 else 0)


def _misplaced(talk: Talk) -> bool:
    late = talk.slot.at != talk.published and talk.slot.at + talk.length > talk.slot.closes
    return late or talk.fits[talk.room.number] == "0"


def _inside(closure: Closure, talk: Talk) -> bool:
    return talk.slot.at < closure.end and closure.start < talk.slot.at + talk.length


def _broken(pair: Pair, first: Talk, second: Talk) -> bool:
    gap = first.room.walks[second.room.number] if pair.kind == WALK else 0
    ahead = first.slot.at + first.length + gap <= second.slot.at
    if pair.kind <= APART:
        return not ahead and second.slot.at + second.length + gap > first.slot.at
    if pair.kind == ORDER or not ahead:
        return not ahead
    # The generator numbers a track's talks in order. The gap is free across one that is cancelled.
    neighbours = second.number == first.number + 1
    spread = neighbours and second.slot.at - first.slot.at > second.published - first.published
    return spread or first.room.number != second.room.number


def _overlap(pair: Pair, first: Talk, second: Talk) -> int:
    """How far an order is broken, which gives the search a slope to follow."""
    return max(1, first.slot.at + first.length - second.slot.at) if pair.kind == ORDER else 1


@constraint_provider
def _constraints(factory):
    hard, soft = HardSoftScore.ONE_HARD, HardSoftScore.ONE_SOFT
    everyone = factory.for_each_including_unassigned(Talk)
    same_room = Joiners.equal(lambda talk: talk.room.number)
    at_once = Joiners.overlapping(lambda t: t.slot.at, lambda t: t.slot.at + t.length + t.room.changeover)
    closures = factory.for_each(Closure)
    broken = (
        factory.for_each(Pair)
        .join(Talk, Joiners.equal(lambda pair: pair.first, lambda talk: talk.number))
        .join(Talk, Joiners.equal(lambda pair, first: pair.second, lambda talk: talk.number))
        .filter(_broken)
    )
    during = Joiners.overlapping(
        lambda m: m.at, lambda m: m.at + 1, lambda t: t.slot.at, lambda t: t.slot.at + t.length
    )
    streams = {
        "points": everyone.penalize(soft, _price),
        "must happen": everyone.filter(lambda talk: talk.room is None and talk.cancel == 0).penalize(
            HardSoftScore.of_hard(1000)
        ),
        "hours and seats": factory.for_each(Talk).filter(_misplaced).penalize(hard),
        "one talk a room": factory.for_each(Talk)
        .filter(lambda talk: talk.home >= 0)
        .join(Talk, same_room, at_once)
        .filter(lambda first, second: first.number < second.number)
        .penalize(hard),
        "room closed": closures.join(Talk, Joiners.equal(lambda c: c.room, lambda t: t.room.number))
        .filter(_inside)
        .penalize(hard),
        "person away": closures.join(Talk, Joiners.equal(lambda c: c.talk, lambda t: t.number))
        .filter(_inside)
        .penalize(hard),
        "hard pairs": broken.filter(lambda pair, first, second: pair.points == 0).penalize(hard, _overlap),
        "priced pairs": broken.group_by(
            lambda pair, a, b: pair.promise, lambda pair, a, b: pair.points
        ).penalize(soft, lambda promise, points: points),
        "deadlines": factory.for_each(Deadline)
        .join(everyone, Joiners.equal(lambda deadline: deadline.talk, lambda talk: talk.number))
        .filter(lambda d, t: t.room is None or t.slot is None or t.slot.at + t.length > d.end)
        .penalize(soft, lambda deadline, talk: deadline.points),
        "units": factory.for_each(Moment)
        .join(Talk, during)
        .group_by(
            lambda m, t: m.resource,
            lambda m, t: m.at,
            lambda m, t: m.units,
            ConstraintCollectors.sum(lambda m, t: t.uses[m.resource] + t.room.needs[m.resource]),
        )
        .filter(lambda resource, at, units, used: used > units)
        .penalize(hard, lambda resource, at, units, used: used - units),
    }
    return [stream.as_constraint(name) for name, stream in streams.items()]


def _room_names(case: Instance) -> list[str | None]:
    return sorted({room for task in case.tasks.values() for room in task.rooms}) or [None]


def _timetable(case: Instance) -> Timetable:
    names, numbers = _room_names(case), {name: number for number, name in enumerate(case.tasks)}
    needed = {need for each in case.resources.values() for need in each.needs}
    counted = [name for name, each in case.resources.items() if each.units > 1 or name in needed]
    slots = {at: Slot(at, closes) for opens, closes in case.hours for at in range(opens, closes)}
    table = Timetable(list(slots.values()), [], [], [], [], [], [])
    for number, name in enumerate(names):
        room = case.resources.get(name)
        walks = [max((t for t, zones in case.walks if zones[name] != zones[to]), default=0) for to in names]
        needs = [room.needs.get(each, 0) if room else 0 for each in counted]
        table.rooms.append(Room(number, room.changeover if room else 0, needs, walks))
        table.closures += [Closure(number, -1, start, end) for start, end, _ in (room.closed if room else ())]
    users: dict[str, list[int]] = {}
    for number, task in enumerate(case.tasks.values()):
        home = names.index(task.room) if task.room else -1
        fits = "".join("01"[name is None or name in task.rooms] for name in names)
        prices = [
            task.weight * each for each in (case.swap * (home >= 0), case.move, case.step, case.longest_shift)
        ]
        uses = [task.uses.get(name, 0) for name in counted]
        talk = Talk(
            number,
            task.start,
            home,
            task.length,
            fits,
            uses,
            *prices,
            task.weight * case.cancel * task.may_cancel,
        )
        if not task.displaced:
            talk.slot, talk.room = slots[task.start], table.rooms[home]
        table.talks.append(talk)
        table.pairs += [Pair(numbers[earlier], number, ORDER, -1, 0) for earlier in task.after]
        for name in task.uses.keys() - {*counted}:
            kind = WALK if case.resources[name].travels else APART
            table.pairs += [Pair(other, number, kind, -1, 0) for other in users.setdefault(name, [])]
            table.closures += [
                Closure(-1, number, start, end) for start, end, _ in case.resources[name].closed
            ]
            users[name].append(number)
    for number, resource in enumerate(map(case.resources.get, counted)):
        for at in slots:
            missing = sum(units for start, end, units in resource.closed if start <= at < end)
            table.moments.append(Moment(number, at, max(0, resource.units - missing)))
    for number, promise in enumerate(case.promises):
        members = [numbers[name] for name in promise.tasks]
        if promise.rule in ("happens", "window"):
            table.deadlines.append(Deadline(members[0], promise.ends_by or case.horizon, promise.points))
        else:
            kind = {"apart": APART, "order": ORDER, "block": BLOCK}[promise.rule]
            table.pairs += [
                Pair(*pair, kind, number, promise.points or 0) for pair in combinations(members, 2)
            ]
    return table


def _solver(factory: SolverFactory, seconds: float):
    limit = TerminationConfig(spent_limit=Duration(milliseconds=max(1, round(seconds * 1000))))
    return factory.build_solver(SolverConfigOverride(termination_config=limit))


def solve(case: Instance, clock: Clock) -> None:
    config = SolverConfig(
        xml_source_text=PHASES,
        solution_class=Timetable,
        entity_class_list=[Talk],
        environment_mode=EnvironmentMode.NO_ASSERT,
        score_director_factory_config=ScoreDirectorFactoryConfig(constraint_provider_function=_constraints),
    )
    factory = SolverFactory.create(config)
    few = {name: replace(task, after=()) for name, task in list(case.tasks.items())[:10]}
    _solver(factory, 1).solve(_timetable(replace(case, tasks=few, promises=())))

    clock.start()
    table = _timetable(case)
    solver = _solver(factory, clock.left)

    def improved(event) -> None:
        score, whole = event.getNewBestScore(), event.isNewBestSolutionInitialized()
        if whole and score.isFeasible() and clock.found(-score.softScore()):
            solver.terminate_early()

    # The Python listener would copy the whole timetable out of Java at each better plan.
    listener = "ai.timefold.solver.core.api.solver.event.SolverEventListener"
    solver._delegate.addEventListener(JProxy(listener, {"bestSolutionChanged": improved}))
    # Copying the case into Java and the plan out of it lies outside Timefold's own limit.
    signal.setitimer(signal.ITIMER_REAL, clock.left + 30)
    best = solver.solve(table)
    if not best.score.is_feasible:
        clock.finish("UNKNOWN")
        return
    names = _room_names(case)
    plan: Plan = {
        name: (talk.slot.at, names[talk.room.number]) if talk.room else None
        for name, talk in zip(case.tasks, best.talks, strict=True)
        if _price(talk)
    }
    clock.finish("FEASIBLE", points=-best.score.soft_score, plan=plan)
