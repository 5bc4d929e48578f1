"""An incident's facts in words, and the times that they take a resource away."""

from collections.abc import Iterator

from planner.model.incident import (
    ActivityFact,
    CancelFact,
    Fact,
    Lateness,
    MoveFact,
    Outage,
    OwnMove,
    ReplaceFact,
    ResourceFact,
    Return,
    SwapFact,
)
from planner.model.job import Job
from planner.model.time import DAY, duration_text, work_text
from planner.model.windows import ALWAYS, EVERY_DAY, Period, Span, common, window_data
from planner.model.wording import Say, counted, names, work_words
from planner.rules.problem import Problem


def _is_midnight(minute: int, say: Say) -> bool:
    return ALWAYS[0] < minute < ALWAYS[1] and say.date(minute) != say.date(minute - 1)


def _window(window: Period, problem: Problem) -> str:
    say, edges = problem.say, (window.start, window.end)
    if window.weekdays:
        daily = window.weekdays == EVERY_DAY and say.only_day is None
        return f"{window_data(window)}{' every day' if daily else ''}"
    if problem.project and all(_is_midnight(edge, say) for edge in edges):
        first, last = say.day(window.start), say.day(window.end - 1)
        return first if first == last else f"{first} to {last}"
    return say.span(*edges).removeprefix("any time ")


def length_text(job: Job, minutes: int, problem: Problem | None = None) -> str:
    """Work that pauses goes by the hour: "2d" would be read as two working days, and is 48 hours."""
    if job.may.pause and problem and problem.project and minutes >= problem.project.workday:
        return work_text(minutes, problem.project.workday)
    if not job.may.pause or minutes < DAY:
        return duration_text(minutes)
    return f"{minutes // 60}h" + (duration_text(minutes % 60) if minutes % 60 else "")


def _news(fact: ResourceFact | ActivityFact, problem: Problem, spelt_out: bool = False) -> Iterator[str]:
    say, project = problem.say, problem.project

    def length(job: Job, minutes: int) -> str:
        if spelt_out and project and job.may.pause:
            return work_words(minutes, project.workday)
        return length_text(job, minutes, problem)

    if isinstance(fact, ResourceFact):
        yield from [] if fact.seats is None else [f"seats {fact.seats:,}"]
        yield from [] if fact.stock is None else [f"has {fact.stock:,} in stock"]
    else:
        if (first := fact.not_before) is not None:
            when = say.day(first) if project and _is_midnight(first, say) else say.time(first)
            yield f"cannot start before {when}"
        if fact.duration is not None:
            job = problem.jobs.get(fact.activity)
            yield f"takes {length(job, fact.duration) if job else duration_text(fact.duration)}"
        yield from [] if fact.actual_start is None else [f"started at {say.time(fact.actual_start)}"]
        yield from [] if fact.actual_finish is None else [f"finished at {say.time(fact.actual_finish)}"]
        if fact.remaining and (job := problem.jobs.get(fact.activity)):
            yield f"has {length(job, fact.remaining)} of work left"
        if fact.audience is not None:
            verb = "is full, with at least" if fact.full else "draws"
            yield f"{verb} {counted(fact.audience, 'person', 'people')}"


def called(name: str, problem: Problem) -> str:
    """An activity, a track, a room or a person."""
    return problem.say.name(name) if name in problem.jobs else problem.say.resource(name)


def _own_move(move: OwnMove, problem: Problem) -> str:
    say = problem.say
    match move:
        case CancelFact():
            return f"{called(move.cancel, problem)} is withdrawn"
        case SwapFact():
            return f"you swap {called(move.swap, problem)} with {called(move.other, problem)}"
        case ReplaceFact():
            return f"you replace {called(move.replace, problem)} with {called(move.other, problem)}"
    place = (move.room and say.resource(move.room), move.start and say.time(move.start))
    where = " at ".join(each for each in place if each)
    length = "" if move.duration is None else f" for {duration_text(move.duration)}"
    whole = "" if move.move in problem.jobs else "all of "
    what = whole + called(move.move, problem)
    if move.full and where:
        return f"{what} is full, so it goes to {where}{length}"
    return f"you move {what} to {where}{length}" if where else f"you run {what}{length}"


def outage_words(fact: Outage, problem: Problem) -> str:
    """As in "unavailable 13:00-17:00" or "2 units short"."""
    when = f" {names(_window(each, problem) for each in fact.during)}" if fact.during else ""
    return (f"{counted(fact.units, 'unit')} short" if fact.units else "unavailable") + when


def fact_sentence(fact: Fact, problem: Problem, *, spelt_out: bool = False) -> str:
    """`spelt_out` is for readers who have never typed "3wd"."""
    say = problem.say
    match fact:
        case Outage():
            return f"{say.resource(fact.unavailable)} is {outage_words(fact, problem)}"
        case Return():
            return f"{say.resource(fact.back)} is back" + (
                "" if fact.at is None else f" at {say.time(fact.at)}"
            )
        case ResourceFact():
            return f"{say.resource(fact.resource)} {names(_news(fact, problem))}"
        case ActivityFact():
            return f"{say.name(fact.activity)} {names(_news(fact, problem, spelt_out))}"
        case Lateness():
            return f"{say.resource(fact.late)} runs {duration_text(fact.by)} late"
        case CancelFact() | MoveFact() | SwapFact() | ReplaceFact():
            when = f", {names(_window(each, problem) for each in fact.during)}" if fact.during else ""
            return _own_move(fact, problem) + when
    return f"the incident behind plan {fact.withdraw[:12]} is withdrawn"


def closures(problem: Problem, resource: str, within: Span) -> list[Span]:
    """When there is no unit of this resource, or of something that it needs and that cannot be rented."""
    needed = problem.demand(resource) if resource in problem.resources else {}
    gone = (
        (stretch.start, stretch.end)
        for each in needed
        for stretch in problem.supply(each)
        if stretch.units <= 0 and not stretch.rentable
    )
    return common(gone, [within])
