from collections.abc import Iterator
from dataclasses import replace

from planner.model.findings import Finding
from planner.model.job import Job
from planner.remedies.base import Alteration, AlterationVars, Remedy
from planner.rules.encoding import Encoder, Expr, no
from planner.rules.problem import Problem


def price(job: Job, problem: Problem) -> int:
    points = problem.points
    if job.gives_way and points.give_way is not None:
        return max(points.cancel, points.give_way)
    return max(job.factor * points.cancel, job.is_bystander * points.cancel_bystander)


class Cancel(Remedy):
    """Dropping it. Its price stands instead of all the others."""

    name = "cancel"
    label = "cancelled"
    summary = "cancelled"
    doing = "cancelling {}"
    cancels = True

    def faults(self, change: Alteration) -> Iterator[str]:
        if not change.job.may.cancel:
            yield "may not be cancelled"

    def points(self, change: Alteration) -> int | None:
        """A talk that the organiser withdraws is a fact, and facts are free."""
        return 0 if change.job.asked == change.placement else price(change.job, change.problem)

    def exceptions(self, change: Alteration) -> Iterator[Finding]:
        yield change.exception("cancellation", "does not resume" if change.job.done else "is cancelled")

    def encode(self, vars: AlterationVars, model: Encoder) -> Iterator[tuple[int, Expr]]:
        yield price(vars.job, model.problem), no(vars.present)

    def forgo(self, job: Job) -> Job:
        return replace(job, may=job.may._replace(cancel=False))
