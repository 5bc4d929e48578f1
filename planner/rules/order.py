from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from planner.model.job import Job
from planner.model.wording import Say
from planner.rules.base import Breach
from planner.rules.encoding import Encoder, Expr, JobVars, Lit, Penalty, no
from planner.rules.gaps import GappedRule
from planner.rules.problem import Schedule


class Sequenced(GappedRule):
    """The order that `order` and `block` both ask for."""

    def widest(self, earlier: Job, later: Job) -> int | None:
        return self.max_gap

    def check(self, jobs: Sequence[Job], schedule: Schedule) -> Iterator[Breach]:
        time = schedule.say.time
        held = [(index, job, schedule.of(job)) for index, job in enumerate(jobs) if schedule.of(job).parts]
        for (first, earlier, before), (second, later, after) in pairwise(held):
            end, start = earlier.extent(before)[1], later.extent(after)[0]
            widest = self.widest(earlier, later) if second == first + 1 else None
            facts = f"{earlier.id} ends at {time(end)} and {later.id} starts at {time(start)}"
            if later.started:
                continue
            if start - end < self.min_gap:
                needed = f"; {self.min_gap} min must lie between" if self.min_gap else ""
                yield Breach((earlier.id, later.id), facts + needed, self.min_gap - (start - end))
            elif widest is not None and start - end > widest:
                words = f"{facts}; at most {widest} min may lie between"
                yield Breach((earlier.id, later.id), words, start - end - widest)

    def encode(self, jobs: Sequence[JobVars], model: Encoder, penalty: Penalty) -> None:
        last_end: Expr = 0
        any_before: Lit = False
        for earlier, later in pairwise(jobs):
            if earlier.present is True or any_before is False:
                last_end = earlier.end
            else:
                carried, last_end = last_end, model.time()
                model.require(last_end == earlier.end, [earlier.present])
                model.require(last_end == carried, [no(earlier.present)])
            any_before = model.any_of([any_before, earlier.present])
            if later.job.started:
                continue
            amounts = [(last_end + self.min_gap - later.start, [any_before, later.present])]
            if (widest := self.widest(earlier.job, later.job)) is not None:
                amounts.append((later.start - earlier.end - widest, [earlier.present, later.present]))
            penalty.breach(amounts)


class Order(Sequenced):
    """Each activity ends before the next listed starts. `max_gap` lapses across one that is cancelled."""

    rule: Literal["order"] = "order"

    def sentence(self, say: Say) -> str:
        return f"must keep that order{self.gap_words()}"
