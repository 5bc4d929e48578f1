"""plenary: Nothing is moved or placed to overlap a plenary, nor a plenary to overlap anything. Its published
time stays clear, even if it is cut short or cancelled, unless it moves. Amount: the minutes of overlap.
"""

from collections.abc import Iterator
from itertools import product

from planner.model.findings import Finding
from planner.model.job import Job
from planner.model.windows import Span
from planner.rules.encoding import Encoder, JobVars, Lit, PartVars, no
from planner.rules.problem import Schedule


def reserved(plenary: Job) -> list[Span]:
    return [(start, plenary.end(start, plenary.base.duration)) for start in sorted(plenary.base.starts)]


def check(schedule: Schedule) -> Iterator[Finding]:
    problem = schedule.problem
    for plenary in problem.plenaries:
        placement = schedule.of(plenary)
        moved = placement.starts - plenary.base.starts
        spans = [(start, plenary.end(start, placement.duration)) for start in sorted(placement.starts)]
        for span in spans if moved else reserved(plenary):
            for job in problem.jobs.values() if span[0] in moved else (job for job, _ in schedule.changed()):
                other = schedule.of(job)
                for start in sorted(other.starts if span[0] in moved else other.starts - job.base.starts):
                    end = job.end(start, other.duration)
                    if job is not plenary and start < span[1] and span[0] < end:
                        own, taken = schedule.say.span(start, end), schedule.say.span(*span)
                        words = f"{job.id} ({own}) would overlap the plenary {plenary.id} ({taken})"
                        minutes = min(end, span[1]) - max(start, span[0])
                        yield Finding("plenary", (job.id, plenary.id), words, minutes, (job.id, plenary.id))


def stays_put(plenary: Job) -> bool:
    """The solver keeps such a plenary's time out of every other activity's choices."""
    return plenary.state == "fixed" or (plenary.state == "published" and not plenary.may.move)


def _is_new(each: JobVars, part: PartVars, model: Encoder) -> Lit:
    return model.all_of(
        [part.present, *(no(model.equal(part.start, start)) for start in each.job.base.starts)]
    )


def _keep_apart(part: PartVars, span: tuple[object, object], when: list[Lit], model: Encoder) -> None:
    if not any(literal is False for literal in when):
        before = model.flag()
        model.require(part.end <= span[0], [*when, before])
        model.require(part.start >= span[1], [*when, no(before)])


def encode(model: Encoder) -> None:
    problem = model.problem
    for job in (each for each in problem.plenaries if not stays_put(each)):
        plenary = model.vars(job)
        new = [_is_new(plenary, part, model) for part in plenary.parts]
        moved = model.any_of(new)
        others = model.varying if moved is False else [model.vars(each) for each in problem.jobs.values()]
        for other in (each for each in others if each.job is not job):
            other_new = [_is_new(other, part, model) for part in other.parts]
            for (part, is_new), span in product(zip(other.parts, other_new, strict=True), reserved(job)):
                if other.reach[0] < span[1] and span[0] < other.reach[1]:
                    _keep_apart(part, span, [is_new, no(moved)], model)
            if moved is False or other.reach[0] >= plenary.reach[1] or plenary.reach[0] >= other.reach[1]:
                continue
            for own, own_new in zip(plenary.parts, new, strict=True):
                for part, is_new in zip(other.parts, other_new, strict=True):
                    when = [moved, own.present, part.present, model.any_of([own_new, is_new])]
                    _keep_apart(part, (own.start, own.end), when, model)
