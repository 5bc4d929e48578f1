"""`planner why`."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from planner import checker
from planner.api.inputs import Inputs, Source, load
from planner.api.interrupts import interruptible
from planner.api.planning import TIME_LIMIT, Amount, checked_seconds, step_after
from planner.api.trouble import Trouble
from planner.documents.results import Why
from planner.errors import BadInput
from planner.ledger.folder import Location
from planner.model.job import Job
from planner.model.time import parse_time, reading_in
from planner.model.timetable import ROOM
from planner.render.text import SHORT_HASH

if TYPE_CHECKING:
    from planner.solver import Progress


def _start(typed: str, job: Job, inputs: Inputs) -> int:
    """A time with no day is on the activity's own."""
    say = inputs.problem.say
    day = say.date(min(job.base.starts)) if job.base.parts else say.only_day or inputs.event.date
    try:
        with reading_in(say.timezone, day):
            return parse_time(typed)
    except ValueError as error:
        raise BadInput(f"--at: {error}") from None


def why(
    source: Source,
    activity: str,
    *,
    room: str | None = None,
    at: str | None = None,
    trouble: Trouble | None = None,
    keep: Sequence[str] = (),
    avoid: Sequence[str] = (),
    max_spend: Amount | None = None,
    time_limit: float = TIME_LIMIT,
    on_progress: "Callable[[Progress], None] | None" = None,
    record: bool | None = None,
    state: Location | None = None,
    clock: datetime | None = None,
) -> Why:
    """Why the best plan changes an activity, or does not, and what keeping it, or putting it in that room or
    at that time, would break or cost."""
    seconds, inputs = checked_seconds(time_limit), load(source, state=state, trouble=trouble, clock=clock)
    if inputs.applied:
        return Why(**inputs.answer(), next=inputs.by_hash("status"))
    from planner.api.steering import find_activity, find_resource, question_of, steering_words
    from planner.reasons.effort import Effort
    from planner.reasons.why import answer_why

    problem, question = inputs.problem, question_of(inputs, keep, avoid, max_spend)
    job = problem.jobs[find_activity(activity, problem)]
    room = None if room is None else find_resource(room, problem)
    if room and not any(mode.needs_room for mode in job.modes.values()):
        raise BadInput(f"--room: {job.id} takes no room")
    if room and problem.resources[room].kind not in {
        ROOM,
        *(problem.resources[own].kind for own in job.mode.rooms),
    }:
        raise BadInput(f'--room: "{room}" is not a room')
    start = None if at is None else _start(at, job, inputs)
    entry = next(each for each in checker.schedule(problem) if each.activity == job.id)
    asked, effort = Why(**inputs.answer(), activity=entry), Effort.of(seconds)

    def work(stop: threading.Event) -> Why:
        return answer_why(asked, question, job, room, start, replace(effort, stop=stop), on_progress)

    result = interruptible(work)
    other = result.trial.plan if result.trial else None
    recorded = inputs.record(
        filter(None, [result.plan]), None if result.steering else result.search, wanted=record
    )
    following: tuple[str, ...] = ()
    if other and inputs.record([other], wanted=record):
        following = inputs.by_hash("show", other.hash[:SHORT_HASH])
    elif result.exit_code == 3:
        more = [*(("--room", room) if room else ()), *(("--at", at) if at else ()), *steering_words(question)]
        following = inputs.again("why", job.id, *more, "--time-limit", f"{seconds * 6:g}")
    elif recorded and result.plan:
        following = step_after(inputs, result.plan)
    return result.model_copy(update={"recorded": recorded, "next": following})
