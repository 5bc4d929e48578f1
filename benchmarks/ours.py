"""Recovery Planner under the benchmark's clock. Resolving the case counts as building the model."""

from planner.solver import Limits, Progress, search
from pydantic import TypeAdapter

from benchmarks.clock import Clock
from planner.documents.plan import Situation
from planner.documents.resolve import resolve
from planner.model.placement import Repair


def solve(situation: Situation, clock: Clock) -> None:
    def heard(progress: Progress) -> None:
        clock.note(seconds=clock.seconds, bound=progress.bound)
        if progress.points is not None:
            clock.found(progress.points)

    clock.start()
    outcome = search(resolve(situation), Limits(seconds=clock.left, on_progress=heard))
    clock.finish(outcome.status, outcome.bound)
    if outcome.repair is not None:
        plan = TypeAdapter(Repair).dump_python(outcome.repair, mode="json")
        clock.note(points=outcome.points, plan=plan)
