"""The assumptions that a conflict can rest on: the sentence for each, and how to lift it."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from planner.documents.explanations import Cause
from planner.documents.plan import Situation
from planner.explain.edits import with_entries, with_event, with_fact
from planner.explain.question import AtTime, InRoom, Question, Request
from planner.graph.facts import fact_sentence, outage_words
from planner.model.incident import ActivityFact, Fact, Outage, ResourceFact
from planner.model.job import Job
from planner.model.money import ZERO, show_money
from planner.model.supply import UNLIMITED
from planner.model.time import DAY, duration_text, local
from planner.model.timetable import ROOM, Travel
from planner.model.windows import ALWAYS, Period
from planner.model.wording import counted, names
from planner.rules.limits.crews import PER_CENT
from planner.rules.limits.own_moves import as_asked
from planner.rules.periods import describe
from planner.rules.problem import Problem

FORBIDDEN_WORDS = {
    "cancel": "may not be cancelled",
    "move": "may not move",
    "swap": "may not swap rooms or resources",
}
LONGEST_EXTENSION = 60 * DAY
_PLENTY = 100


@dataclass(frozen=True, eq=False)
class Assumption:
    """A fact, promise, limit or request that rules out plans. It is lifted by editing the situation or the
    problem, or by dropping the request."""

    kind: Literal["incident", "promise", "limit", "request"]
    rule: str
    subjects: tuple[str, ...]
    sentence: str
    in_situation: Callable[[Situation], Situation] | None = None
    in_problem: Callable[[Problem], Problem] | None = None
    source: Request | Fact | None = None
    complement: str = ""
    """For an outage or a link, the words after the verb, from which like ones are joined."""
    lag: int = 0
    """For a link."""

    def cause(self) -> Cause:
        return Cause(kind=self.kind, rule=self.rule, subjects=self.subjects, sentence=self.sentence)


def _resources(problem: Problem, ids: Collection[str], **values: Any) -> Problem:
    changed = {
        name: problem.resources[name].model_copy(update={"travels": problem.travels(name), **values})
        for name in ids
    }
    return replace(problem, resources={**problem.resources, **changed})


def _jobs(problem: Problem, ids: Collection[str], edit: Callable[[Job], Job]) -> Problem:
    changed = {name: edit(problem.jobs[name]) for name in ids if name in problem.jobs}
    return replace(problem, jobs={**problem.jobs, **changed})


def _allowing(problem: Problem, ids: Collection[str], remedy: str) -> Problem:
    allowed: dict[str, Any] = {remedy: True}
    return _jobs(problem, ids, lambda job: replace(job, may=job.may._replace(**allowed)))


def _unasked(problem: Problem, name: str) -> Problem:
    jobs = {id: replace(job, asked=None) if id == name else job for id, job in problem.jobs.items()}
    return replace(problem, jobs=jobs)


def _unpromised(problem: Problem, name: str) -> Problem:
    return replace(problem, promises=[each for each in problem.promises if each.id != name])


def _limit(
    rule: str, subjects: Sequence[str], sentence: str, lift: Callable[[Problem], Problem]
) -> Assumption:
    return Assumption("limit", rule, tuple(subjects), sentence, in_problem=lift)


class Assumptions:
    """The assumptions that bear on some activities. `minimal_core` drops earlier ones first, so technical
    limits such as the step come first, and promises, facts and requests last."""

    def __init__(self, question: Question, activities: Collection[str], *, one_by_one: bool) -> None:
        self.question, self.problem, self.one_by_one = question, question.problem, one_by_one
        self.say = self.problem.say
        self.jobs = [job for job in self.problem.jobs.values() if job.id in activities]
        self.ids = {job.id for job in self.jobs}
        self.asked_rooms = {each.room for each in question.requests if isinstance(each, InRoom)}
        direct = set(self.asked_rooms)
        for job in self.jobs:
            for mode in job.modes.values():
                direct.update(mode.rooms, mode.uses, mode.consumes, self.problem.rooms_for(job, mode))
        kinds = {self.problem.resources[name].kind for name in direct} - {None}
        direct.update(name for kind in kinds for name in self.problem.of_kind[kind])
        self.reached = sorted({each for name in direct for each in self.problem.demand(name)})

    def __iter__(self) -> Iterator[Assumption]:
        yield from self.step()
        yield from self.general()
        groups: dict[tuple[bool, str, bool], list[str]] = {}
        # Where nothing may swap, its own rooms can be in the core without the rest of their kind.
        rigid = not any(job.may.swap for job in self.jobs)
        own = {name for job in self.jobs for name in (*job.mode.rooms, *job.mode.uses)} if rigid else set()
        for name in self.reached:
            kind = self.problem.resources[name].kind
            groups.setdefault((kind is None, kind or name, name in own), []).append(name)
        for _, members in sorted(groups.items()):
            yield from self.supplies(members)
        yield from self.hours()
        yield from self.remedies()
        yield from self.links()
        yield from self.promises()
        yield from self.facts()
        for each in self.question.requests:
            subjects = (each.subject,) if each.subject else ()
            yield Assumption("request", each.rule, subjects, each.sentence(self.problem), source=each)

    def _moments(self) -> list[int]:
        """The instants that anything about these activities names."""
        problem = self.problem
        moments = [job.not_before for job in self.jobs]
        moments += [each.start for each in self.question.requests if isinstance(each, AtTime)]
        for promise in (each for each in problem.promises if not self.ids.isdisjoint(each.jobs)):
            moments += filter(None, promise.rule.moments())
        for name in self.reached:
            once = (each for each in problem.resources[name].available or () if not each.weekdays)
            moments += [edge for each in once for edge in (each.start, each.end)]
            moments += [
                edge for shift in problem.shifts.get(name, ()) for span in shift.spans for edge in span
            ]
        return [each for each in set(moments) if ALWAYS[0] < each < ALWAYS[1]]

    def step(self) -> Iterator[Assumption]:
        problem = self.problem
        moments = [*self._moments(), problem.earliest, *(edge for span in problem.hours for edge in span)]
        clocks = (local(each, problem.say.timezone) for each in moments if each)
        lengths = [mode.duration for job in self.jobs for mode in job.modes.values()]
        daily = (w for name in self.reached for w in problem.resources[name].available or () if w.weekdays)
        lengths += [edge for each in daily for edge in (each.start, each.end)]
        finest = math.gcd(problem.step, *lengths, *(each.hour * 60 + each.minute for each in clocks))
        if finest < problem.step:
            words = f"a new start is a multiple of {duration_text(problem.step)} on the clock"
            yield _limit("step", (), words, lambda each: replace(each, step=finest))

    def general(self) -> Iterator[Assumption]:
        problem, purse = self.problem, self.problem.purse
        if problem.earliest:
            words = f"nothing changed may start before {problem.say.time(problem.earliest)}"
            yield _limit("clock", (), words, lambda each: replace(each, earliest=0))
        if purse.signable is not None:
            most = show_money(max(ZERO, purse.headroom + purse.signable), purse.currency)
            words = f"the budget, with all that an approver may sign, leaves {most} to spend"
            yield _limit(
                "budget", ("budget",), words, lambda each: replace(each, purse=purse._replace(signable=None))
            )
        if problem.longest_walk:
            words = f"getting from one room to another takes up to {duration_text(problem.longest_walk)}"
            yield _limit("travel", (), words, lambda each: replace(each, travel=Travel()))
        sized = sorted((-seats, n) for n in self.reached if (seats := problem.resources[n].seats) is not None)
        crowds = [job for job in self.jobs if job.audience and sized and job.audience > -sized[-1][0]]
        if crowds:
            who = names(f"{self.say.name(job.id)} draws {job.audience:,}" for job in crowds)
            sized.sort(key=lambda each: each[1] not in self.asked_rooms)
            sizes = (f"{name} {'seats ' * (not n)}{-size:,}" for n, (size, name) in enumerate(sized))
            where = names(sizes, 5)
            rooms = [name for _, name in sized]
            lift = partial(_resources, ids=rooms, seats=None)
            yield _limit("seats", [*(job.id for job in crowds), *rooms], f"{who}; {where}", lift)

    def supplies(self, members: list[str]) -> Iterator[Assumption]:
        """The limits of one resource, or of all those of one kind."""
        problem, resources = self.problem, self.problem.resources
        if slow := [name for name in members if resources[name].changeover]:
            words = names(f"{n} needs {duration_text(resources[n].changeover)} between uses" for n in slow)
            yield _limit("changeover", slow, words, partial(_resources, ids=slow, changeover=0))
        for name in members:
            if (stock := resources[name].stock) is not None:
                takers = (job for job in self.jobs if name in job.mode.consumes and not job.started)
                amounts = names(
                    f"{self.say.name(job.id)} takes {job.mode.consumes[name]:,}" for job in takers
                )
                words = f"{stock:,} of {name} is left" + (f"; {amounts}" if amounts else "")
                yield _limit("stock", [name], words, partial(_resources, ids=[name], stock=UNLIMITED // 10))
            if rent := resources[name].rent:
                late = rent.lead and problem.now is not None
                arrives = (
                    f", and not before {problem.say.time((problem.now or 0) + rent.lead)}" if late else ""
                )
                words = (
                    f"{f'only {rent.units}' if rent.units else 'no'} more of {name} can be rented{arrives}"
                )
                plenty = rent.model_copy(update={"units": rent.units + _PLENTY, "lead": 0})
                yield _limit("rent", [name], words, partial(_resources, ids=[name], rent=plenty))
        if timed := [name for name in members if resources[name].available is not None]:
            by_times: dict[str, list[str]] = {}
            for name in timed:
                times = describe(resources[name].available or (), problem.say.span)
                by_times.setdefault(f"available only {times}" if times else "never available", []).append(
                    name
                )
            words = "; ".join(
                f"{self.say.resources(who, 4)} {'are' if who[1:] else 'is'} {when}"
                for when, who in by_times.items()
            )
            lift = partial(with_entries, section="resources", ids=timed, edit=lambda _: {"available": None})
            yield Assumption("limit", "availability", tuple(timed), words, in_situation=lift)
        if few := [name for name in members if problem.units(name) < UNLIMITED]:
            yield _limit("units", few, self._units(few), partial(_resources, ids=few, units="unlimited"))

    def _units(self, members: list[str]) -> str:
        problem = self.problem
        who = self.say.resources(members, 4)
        total, first = sum(map(problem.units, members)), problem.resources[members[0]]
        if total == len(members) and (first.units is None or first.kind == ROOM):
            verb = "hold" if first.kind == ROOM else "be in"
            return f"{who} can {'each ' * (total > 1)}{verb} only one activity at a time"
        if problem.project and total == PER_CENT and not members[1:]:
            return f"{who} can be booked to at most 100%"
        return f"there {'is' if total == 1 else 'are'} only {counted(total, 'unit')} of {who}"

    def hours(self) -> Iterator[Assumption]:
        problem, event = self.problem, self.question.situation.event
        if not problem.hours:
            return
        opens, closes = problem.hours[0][0], problem.hours[-1][1]
        windows = event.hours or [Period(*span) for span in problem.hours]
        stated = names(describe([each], problem.say.span) for each in windows)
        # A project's days run on for longer than anything could need.
        bounded = event.until or closes - opens < 14 * DAY or max(self._moments(), default=0) > closes
        if bounded and any(each.weekdays for each in event.hours or ()) and not problem.say.only_day:
            stated += f", up to {problem.say.day(closes - 1)}"
        stated += f" on {problem.say.day(opens)}" if problem.say.only_day else ""
        extra = f", with at most {duration_text(problem.overtime)} of overtime" if problem.overtime else ""
        work = sum(job.mode.duration + job.activity.total_lag for job in self.jobs)
        last = min(max([closes, *self._moments()]) + work + DAY, closes + LONGEST_EXTENSION)
        wide = (Period(opens - DAY * (problem.step <= DAY), last),)
        lift = partial(with_event, hours=wide, until=None)
        yield Assumption("limit", "hours", (), f"the hours are {stated}{extra}", in_situation=lift)

    def remedies(self) -> Iterator[Assumption]:
        for remedy, words in FORBIDDEN_WORDS.items():
            barred = [job.id for job in self.jobs if job.changeable and not getattr(job.may, remedy)]
            for ids in [[name] for name in barred] if self.one_by_one else filter(None, [barred]):
                sentence = f"{self.say.names(ids)} {words}"
                yield _limit(remedy, ids, sentence, partial(_allowing, ids=ids, remedy=remedy))

    def links(self) -> Iterator[Assumption]:
        for earlier, later, lag in self.problem.links:
            if earlier.id in self.ids and later.id in self.ids:
                when = (f"{duration_text(lag)} " if lag else "") + f"after {self.say.name(earlier.id)}"
                words = f"{self.say.name(later.id)} comes {when}"
                lift = partial(_jobs, ids=[later.id], edit=partial(Job.unlinked, gone=[earlier.id]))
                yield replace(_limit("after", (later.id, earlier.id), words, lift), complement=when, lag=lag)

    def promises(self) -> Iterator[Assumption]:
        for name, rule, jobs, _ in self.problem.promises:
            if rule.strength == "hard" and (held := [each for each in jobs if each in self.ids]):
                said = f' ("{rule.promise}")' if rule.promise else ""
                words = f"{name}{said}: {self.say.names(held)} {rule.sentence(self.problem.say)}"
                yield Assumption(
                    "promise", rule.rule, (name, *held), words, in_problem=partial(_unpromised, name=name)
                )

    def facts(self) -> Iterator[Assumption]:
        situation = self.question.situation
        for name in (each for each in self.problem.asked if each in self.ids):
            words, lift = as_asked(name, self.problem), partial(_unasked, name=name)
            yield Assumption("incident", "own_move", (name,), words, in_problem=lift)
        stated = [(stage.scenario, " (from an earlier incident)") for stage in situation.history]
        for incident, remark in [*stated, (situation.scenario, "")]:
            for fact in incident.incident:
                if isinstance(fact, ActivityFact) and fact.activity in self.ids:
                    rule, subject = "activity", fact.activity
                elif isinstance(fact, Outage) and fact.unavailable in self.reached:
                    rule, subject = "unavailable", fact.unavailable
                elif isinstance(fact, ResourceFact) and fact.resource in self.reached:
                    rule, subject = "resource", fact.resource
                else:
                    continue
                words = fact_sentence(fact, self.problem) + remark
                state = outage_words(fact, self.problem) + remark if isinstance(fact, Outage) else ""
                lifted = partial(with_fact, old=fact)
                yield Assumption("incident", rule, (subject,), words, lifted, source=fact, complement=state)
