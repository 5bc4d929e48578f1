from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Literal

from planner.model.job import Job
from planner.model.wording import Say
from planner.rules.base import Breach
from planner.rules.encoding import Encoder, Expr, JobVars, Lit, Penalty, no
from planner.rules.gaps import GappedRule
from planner.rules.problem import Schedule


class Apart(GappedRule):
    """No two of the activities overlap. Each pair that does is a breach."""

    rule: Literal["apart"] = "apart"

    def sentence(self, say: Say) -> str:
        return f"must not overlap{self.gap_words()}"

    def check(self, jobs: Sequence[Job], schedule: Schedule) -> Iterator[Breach]:
        parts = sorted(
            (start, job.end(start, placement.duration), job.id, job.state == "fixed")
            for job, placement in schedule.held([job for job in jobs if not job.ended])
            for start in placement.starts
        )
        worst: dict[tuple[str, ...], Breach] = {}
        for index, (start, end, name, fixed) in enumerate(parts):
            for later in range(index + 1, len(parts)):
                other_start, other_end, other, other_fixed = parts[later]
                if self.max_gap is None and other_start >= end + self.min_gap:
                    break
                gap = max(other_start - end, start - other_end)
                amount = max(self.min_gap - gap, 0 if self.max_gap is None else gap - self.max_gap)
                pair = tuple(sorted((name, other)))
                if amount <= 0 or name == other or (fixed and other_fixed):
                    continue
                if pair not in worst or amount > worst[pair].amount:
                    span = schedule.say.span
                    how = "overlap" if gap < 0 else f"are {gap} min apart"
                    words = f"{name} ({span(start, end)}) and {other} ({span(other_start, other_end)}) {how}"
                    worst[pair] = Breach(pair, words, amount)
        yield from worst.values()

    def encode(self, jobs: Sequence[JobVars], model: Encoder, penalty: Penalty) -> None:
        for one, other in combinations([each for each in jobs if not each.job.ended], 2):
            clear = max(one.reach[0] - other.reach[1], other.reach[0] - one.reach[1]) >= self.min_gap
            if one.job.state == other.job.state == "fixed" or (clear and self.max_gap is None):
                continue
            amounts: list[tuple[Expr, Sequence[Lit]]] = []
            for first, second in product(one.parts, other.parts):
                both, leads = [first.present, second.present], model.flag()
                amounts.append((first.end + self.min_gap - second.start, [*both, leads]))
                amounts.append((second.end + self.min_gap - first.start, [*both, no(leads)]))
                if self.max_gap is not None:
                    amounts.append((second.start - first.end - self.max_gap, both))
                    amounts.append((first.start - second.end - self.max_gap, both))
            penalty.breach(amounts)
