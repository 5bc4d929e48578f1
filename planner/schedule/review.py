"""From a repair to its hashed document, and to what people are shown of it."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from planner.checker.judge import Judgement, check
from planner.documents.plan import VERSION, Concession, PlanDocument, Situation, Stage, Version, Waiver
from planner.documents.plan_bytes import hash_of
from planner.documents.views import ChangeView, PartView, PlanView, ScheduleEntry
from planner.graph.facts import length_text
from planner.model.addresses import without_details
from planner.model.carrying import without_borrowed
from planner.model.findings import Finding
from planner.model.incident import ActivityFact, ResourceFact, Return, Withdrawal
from planner.model.job import Job, Remedies
from planner.model.money import ZERO
from planner.model.placement import Part, Placement, Repair
from planner.model.time import local
from planner.model.timetable import Activity
from planner.model.wording import names
from planner.remedies import REMEDIES
from planner.remedies.alterations import alteration
from planner.remedies.base import Alteration
from planner.rules.problem import Problem
from planner.rules.schedule import Schedule
from planner.schedule.effect import people_affected
from planner.schedule.jobs import basis_of, job_of
from planner.schedule.late_rooms import late_rooms
from planner.schedule.outlook import outlook
from planner.schedule.resolve import resolve


def review(
    situation: Situation,
    repair: Repair,
    *,
    name: str = "plan",
    title: str | None = None,
    problem: Problem | None = None,
    version: Version = VERSION,
) -> PlanView:
    """Pass `problem` only if it is `resolve(situation)`, to save resolving again."""
    problem = problem or resolve(situation)
    laid = Schedule(problem, repair)
    repair = Repair(laid.stated(), {key: count for key, count in sorted(repair.rent.items()) if count})
    judgement = check(problem, repair)
    exceptions = (*judgement.exceptions, *_cancelled_with_host(laid), *_changed_ground(situation))
    document = PlanDocument.model_construct(
        type="recovery-planner/plan",
        version=version,
        situation=situation,
        changes=repair.changes,
        rent=repair.rent,
        extra_cost=judgement.extra_cost,
        exceptions=tuple(Concession(kind=each.rule, subjects=each.subjects) for each in exceptions),
    )
    changes = [_change(problem.jobs[name], laid, judgement) for name in repair.changes]
    return PlanView(
        name=name,
        title=title,
        verdict="FAIL" if judgement.violations else "REQUIRES_APPROVAL" if exceptions else "PASS",
        hash=hash_of(document),
        points=judgement.points,
        currency=problem.purse.currency,
        extra_cost=judgement.extra_cost,
        total_cost=problem.purse.spent + judgement.extra_cost,
        over_budget=judgement.over_budget,
        total_overrun=max(ZERO, judgement.extra_cost - problem.purse.headroom),
        rent=repair.rent,
        violations=judgement.violations,
        exceptions=exceptions,
        missed=judgement.missed,
        assumptions=tuple(_assumptions(situation, problem)),
        changes=tuple(sorted(changes, key=lambda each: [part.start for part in each.before or each.parts])),
        running_late=late_rooms(laid),
        people=people_affected(problem, changes, judgement.signup_clashes),
        project=outlook(problem, repair) if problem.project else None,
        document=document,
    )


def _change(job: Job, laid: Schedule, judgement: Judgement) -> ChangeView:
    """One that its host carries shares the host's new room and time, and costs nothing more."""
    problem, own = laid.problem, job.id in laid.changes
    charges = judgement.charges[job.id if own else job.host or ""]
    return ChangeView.model_construct(
        **_entry(job, laid),
        before=_parts(job, job.base, problem),
        remedies=tuple(name for name in charges if own or name != "without"),
        points=sum(charges.values()) * own,
        manner=_manner(alteration(job, laid.of(job), problem), charges) if own else (),
    )


def _cancelled_with_host(laid: Schedule) -> Iterator[Finding]:
    for host, placement in laid.changed():
        for name in () if placement.parts or host.asked else host.carries:
            yield Finding("cancellation", (name,), f"{laid.say.name(name)} is cancelled", 0, (name,))


def _manner(change: Alteration, used: Container[str]) -> tuple[str, ...]:
    return tuple(
        words for name, each in REMEDIES.items() if name in used and (words := each.sentence(change))
    )


def recheck(document: PlanDocument, problem: Problem | None = None) -> PlanView:
    """Judge a stored plan afresh. If its spending or exceptions were altered, its hash comes out changed."""
    return review(document.situation, document.repair, problem=problem, version=document.version)


def as_recorded(view: PlanView, document: PlanDocument) -> PlanView:
    """A plan of an earlier version, with the exceptions that it was hashed and approved with."""
    today = {(each.rule, each.subjects): each for each in view.exceptions}
    exceptions = tuple(
        today.get((each.kind, each.subjects))
        or Finding(each.kind, each.subjects, f"{each.kind.replace('_', ' ')}: {names(each.subjects)}")
        for each in document.exceptions
    )
    verdict = "FAIL" if view.violations else "REQUIRES_APPROVAL" if exceptions else "PASS"
    stored = view.document.model_copy(update={"exceptions": document.exceptions})
    return view.model_copy(
        update={"exceptions": exceptions, "verdict": verdict, "hash": hash_of(stored), "document": stored}
    )


def _changed_ground(situation: Situation) -> Iterator[Finding]:
    for number, sentence in enumerate(situation.event.unhonoured, 1):
        yield Finding("unhonoured", (situation.event.name, str(number)), f"not honoured: {sentence}")
    if situation.edits:
        words = "the commitments differ from the pinned ones: " + "; ".join(
            map(without_details, situation.edits.differences)
        )
        yield Finding("edited_commitments", (situation.event.name,), words)
    for fact in situation.scenario.incident:
        if isinstance(fact, Withdrawal):
            words = f"it undoes plan {fact.withdraw[:12]}, as if that incident were over"
            yield Finding("withdrawal", (fact.withdraw,), words)


def _assumptions(situation: Situation, problem: Problem) -> Iterator[str]:
    scenario, say = situation.scenario, problem.say
    for name, resource in sorted(scenario.resources.items()):
        seats = "" if resource.seats is None else f" with {resource.seats} seats"
        yield f"{name} is on offer, as a {resource.kind or 'resource'}{seats}"
    for name, activity in sorted(scenario.activities.items()):
        yield f"{say.name(name)} is an extra activity of {activity.duration} min"
    yield from (f"{fact.back} is back" for fact in scenario.incident if isinstance(fact, Return))
    yield from _good_news(situation, problem)


def _good_news(situation: Situation, problem: Problem) -> Iterator[str]:
    """Facts that make planning easier than the file does. A PASS may rest on them, so its receipt says so."""
    event, say = situation.event, problem.say
    for fact in situation.scenario.incident:
        if isinstance(fact, ResourceFact) and (resource := event.resources.get(fact.resource)):
            if (fact.seats or 0) > (resource.seats or 0):
                yield f"{fact.resource} seats {fact.seats}; the file says {resource.seats or 'nothing'}"
            if (fact.stock or 0) > (resource.stock or 0):
                yield f"{fact.resource} has {fact.stock} in stock; the file says {resource.stock or 0}"
        if isinstance(fact, ActivityFact) and (activity := event.activities.get(fact.activity)):
            if fact.duration is not None and fact.duration < activity.duration:
                now, was = f"{fact.duration} min", str(activity.duration)
                if problem.project:
                    job = problem.jobs[fact.activity]
                    now, was = (
                        length_text(job, each, problem) for each in (fact.duration, activity.duration)
                    )
                yield f"{say.name(fact.activity)} takes {now}; the file says {was}"
            if fact.audience is not None and fact.audience < (activity.audience or 0):
                yield f"{say.name(fact.activity)} draws {fact.audience}; the file says {activity.audience}"


def _parts(job: Job, placement: Placement, problem: Problem) -> tuple[PartView, ...]:
    zone, uses = problem.say.timezone, tuple(sorted(without_borrowed(job, placement).uses))
    names = {id: name for id in (*placement.rooms, *uses) if (name := problem.say.resource(id)) != id}
    return tuple(
        PartView(
            start=local(part.start, zone),
            end=local(job.on(placement).end(part.start, placement.duration), zone),
            room=part.room,
            audience=part.audience,
            uses=uses,
            names=names,
        )
        for part in placement.parts
    )


def _entry(job: Job, laid: Schedule) -> dict[str, Any]:
    placement, changed = laid.of(job), job.id in laid.changes or job.id in laid.carried
    return {
        "activity": job.id,
        "title": job.activity.title,
        "track": job.activity.track,
        "is_break": job.is_break,
        "cancelled": not placement.parts and (changed or job.state == "cancelled"),
        "parked": job.state == "parked",
        "parts": _parts(job, placement, laid.problem),
        "done": tuple(part for each in job.done for part in _parts(job, each, laid.problem)),
        "alternative": placement.alternative,
        "revision": len(job.earlier) + changed,
    }


def schedule(
    problem: Problem, repair: Repair | None = None, *, of: Iterable[Job] | None = None
) -> tuple[ScheduleEntry, ...]:
    """Every activity, in order of id, or just those given, as it stands after the repair."""
    laid = Schedule(problem, repair or Repair())
    jobs = problem.jobs.values() if of is None else of
    return tuple(ScheduleEntry(**_entry(job, laid)) for job in jobs)


def _published_place(activity: Activity) -> Placement:
    unplaced = activity.start is None or activity.parked
    parts = () if unplaced else (Part(activity.start or 0, activity.room, activity.audience),)
    return Placement(parts, activity.duration, activity.uses)


def since_published(
    problem: Problem, repair: Repair | None = None, printed: Mapping[str, Activity] | None = None
) -> list[ChangeView]:
    """Whatever is no longer when and where the file has it, through any plan or overrun. It is not priced.

    Entries in `printed` count instead of the file's. One that the file has parked or dropped is cancelled.
    """
    laid, changes, printed = Schedule(problem, repair or Repair()), [], printed or {}
    for job in problem.jobs.values():
        placement, published = laid.of(job), _published_place(printed.get(job.id, job.activity))
        uses = (*job.earlier, job.base)[0].uses if job.unnamed else job.activity.uses
        now, then = (
            [(x.start, x.room, each.duration) for x in each.parts] for each in (placement, published)
        )
        if now != then and job.state != "parked":
            before = _parts(job, replace(published, uses=uses), problem)
            changes.append(ChangeView(**_entry(job, laid), before=before, remedies=(), points=0))
    return [*changes, *_struck_off(problem, printed)]


def _struck_off(problem: Problem, printed: Mapping[str, Activity]) -> Iterator[ChangeView]:
    for name, activity in sorted(printed.items()):
        gone = name not in problem.jobs or problem.jobs[name].state == "parked"
        if gone and (place := _published_place(activity)).parts:
            job = job_of(name, activity, Remedies(), problem.points, None)
            yield ChangeView(
                activity=name,
                title=activity.title,
                cancelled=True,
                parked=False,
                parts=(),
                done=(),
                alternative=None,
                revision=1,
                before=_parts(job, replace(place, uses={}), problem),
                remedies=(),
                points=0,
            )


def stage_of(document: PlanDocument, problem: Problem | None = None) -> Stage:
    """What later plans need to know once this one is applied."""
    situation = document.situation
    problem = problem or resolve(situation)
    jobs = [problem.jobs[name] for name in document.changes]
    facts = situation.scenario.incident if problem.project else ()
    overrun = [
        problem.jobs[each.activity] for each in facts if isinstance(each, ActivityFact) and each.duration
    ]
    waived: dict[str, tuple[str, ...]] = {}
    for each in document.exceptions:
        if each.kind == "waiver":
            waived[each.subjects[0]] = tuple(sorted({*waived.get(each.subjects[0], ()), *each.subjects[1:]}))
    laid = Schedule(problem, document.repair)
    # Or the next plan would pay for it again, and shuffle what its own incident never touched to mend it.
    settles_soft = problem.points.bystander > 1
    waivers = tuple(
        Waiver(commitment=promise.id, key=key, amount=amount)
        for promise in problem.promises
        if promise.id in waived or (promise.rule.strength == "soft" and settles_soft)
        for key, amount in sorted(
            promise.rule.to_waive([problem.jobs[n] for n in promise.jobs], laid).items()
        )
    )
    return Stage(
        hash=hash_of(document),
        scenario=situation.scenario,
        changes=document.changes,
        rent=document.rent,
        spent=document.extra_cost,
        waived=waived,
        done={job.id: job.done[job.recorded :] for job in jobs if job.done[job.recorded :]},
        basis={job.id: basis_of(job.activity) for job in (*jobs, *overrun)},
        waivers=waivers,
        reopened=dict(problem.reopened),
    )
