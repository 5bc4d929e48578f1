from collections.abc import Iterator, Sequence
from typing import Literal

from planner.model.job import Job
from planner.model.wording import Say, names
from planner.rules.base import Breach, GroupRule
from planner.rules.encoding import Encoder, JobVars, Penalty
from planner.rules.problem import Schedule


class Together(GroupRule):
    """The activities, and all their parts, have one start."""

    rule: Literal["together"] = "together"

    def sentence(self, say: Say) -> str:
        return "must start together"

    def check(self, jobs: Sequence[Job], schedule: Schedule) -> Iterator[Breach]:
        held = schedule.held([job for job in jobs if not (job.ended or job.done)])
        starts = sorted({start for _, placement in held for start in placement.starts})
        if len(starts) > 1:
            who = tuple(job.id for job, _ in held)
            when = names(map(schedule.say.time, starts))
            yield Breach(who, f"{names(who)} would start at {when}", starts[-1] - starts[0])

    def encode(self, jobs: Sequence[JobVars], model: Encoder, penalty: Penalty) -> None:
        first, last = model.time(), model.time()
        for each in jobs:
            for part in () if each.job.ended or each.job.done else each.parts:
                model.require(first <= part.start, [part.present])
                model.require(last >= part.start, [part.present])
        penalty.breach([(last - first, ())])
