"""Incidents on schedules imported with defaults, against CP-SAT alone on the whole timetable.

    PLANNER_SHARED=... python -m benchmarks.imported [--schedule NAME] [--kind KIND] [--limit SECONDS]

The peer gets our own interval model, so it has every rule and price. It runs on two workers, from the
published plan less what is displaced. Building that model is not on its clock. Ours includes everything.
"""

import math
import statistics
import tempfile
import time
from itertools import product

import click
from ortools.sat.python import cp_model

import planner
from benchmarks.cases import shared_folder
from benchmarks.sweep.__main__ import imported
from benchmarks.sweep.incidents import KINDS, incident
from benchmarks.sweep.published import Published
from planner.documents.plan import Situation
from planner.formats.yaml.loading import load
from planner.model.placement import CANCELLED, Repair
from planner.schedule.resolve import resolve
from planner.solver import Limits, Steering, search
from planner.solver.run import SearchRun

SCHEDULES = ("debconf23.xml", "emf-2024.xml", "fosdem-2025.xml")
SETTINGS = {"num_workers": 2, "cp_model_presolve": False, "cp_model_probing_level": 0, "symmetry_level": 0}
"""Those that suit CP-SAT best on a whole timetable. See peers/with_cpsat.py."""
Trace = list[tuple[float, int]]
"""Seconds and points, for each better plan."""


def with_ours(situation: Situation) -> Trace:
    trace: Trace = []
    began = time.perf_counter()
    limits = Limits(on_progress=lambda x: trace.append((time.perf_counter() - began, x.points)))
    search(resolve(situation), limits)
    return [each for each in trace if each[1] is not None]


class _Watcher(cp_model.CpSolverSolutionCallback):
    def __init__(self, target: int) -> None:
        super().__init__()
        self._target, self._began = target, time.perf_counter()
        self.trace: Trace = []

    def on_solution_callback(self) -> None:
        self.trace.append((time.perf_counter() - self._began, round(self.objective_value)))
        if self.objective_value <= self._target:
            self.stop_search()


def with_cpsat(situation: Situation, seconds: float, target: int) -> Trace:
    run = SearchRun(resolve(situation), Limits(seconds=math.inf), Steering())
    model = run.model(run.opening((job.id for job in run.domains.free), None))
    model.suggest(Repair(dict.fromkeys(run.domains.displaced, CANCELLED)))
    model.cp.minimize(model.points)
    solver = cp_model.CpSolver()
    for name, value in (SETTINGS | {"max_time_in_seconds": seconds}).items():
        setattr(solver.parameters, name, value)
    solver.solve(model.cp, watcher := _Watcher(target))
    return watcher.trace


def _time_to(points: int, trace: Trace) -> float | None:
    return next((seconds for seconds, found in trace if found <= points), None)


@click.command(help=__doc__)
@click.option("--schedule", "names", multiple=True, default=SCHEDULES, show_default=True)
@click.option("--kind", "kinds", multiple=True, default=KINDS, type=click.Choice(KINDS))
@click.option("--limit", default=60.0, show_default=True, help="The peer's seconds.")
@click.option("--number", default=0, help="Which of the sweep's incidents of each kind.")
def main(names: tuple[str, ...], kinds: tuple[str, ...], limit: float, number: int) -> None:
    if (shared := shared_folder()) is None:
        raise click.UsageError("set PLANNER_SHARED to the folder that holds data/schedules")
    click.echo("| Case | Activities | Points | Ours | CP-SAT | CP-SAT / ours |\n" + "|---" * 6 + "|")
    ratios: dict[str, list[float]] = {name: [] for name in names}
    for name, kind in product(names, kinds):
        event = imported(shared / "data/schedules" / name)
        if (case := incident(Published(event), kind, f"{name}/{kind}/{number}")) is None:
            continue
        with tempfile.TemporaryDirectory() as state:
            situation = load(event, state=state, trouble=planner.Trouble(**case.options)).situation
        ours = with_ours(situation)
        theirs = with_cpsat(situation, limit, ours[-1][1])
        best = min(points for _, points in (*ours, *theirs))
        own, peer = _time_to(best, ours), _time_to(best, theirs)
        ratios[name].append((peer or limit) / own if own else 0)
        short = f">{limit:g} ({theirs[-1][1]:,})" if theirs else f">{limit:g} (no plan)"
        cells = [f"{name}, {kind}", f"{len(event.activities):,}", f"{best:,}"]
        cells += [f"{own:.3f}" if own else f"({ours[-1][1]:,})", f"{peer:.2f}" if peer else short]
        click.echo(f"| {' | '.join(cells)} | {'' if peer else 'at least '}{ratios[name][-1]:,.1f}x |")
    for name, each in ratios.items():
        click.echo(f"{name}: {statistics.median(each):,.1f}x at the median, {min(each):,.1f}x at the least")


if __name__ == "__main__":
    main()
