"""Run what has not been run yet, the most informative first, then print the tables."""

import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from benchmarks import race
from benchmarks.cases import PEERS, Case, all_cases, shared_folder
from benchmarks.commands import run_command, timed_commands
from benchmarks.plot import draw
from benchmarks.records import Key, Record, Results, best_known, fastest_peer
from benchmarks.tables import markdown

SUITES = ("shared", "commands", "generated", "stress", "scale", "outage", "psplib", "deadline")
SHORTEST_LIMIT = 2


def _race(
    case: Case, solver: str, results: Results, limit: float, quick: bool, enough: float | None
) -> Record:
    if solver == "ours":
        return race.run(case, solver, min(limit, case.our_limit))
    limit = min(limit, case.peer_limit)
    if case.suite == "psplib":
        return race.run(case, solver, limit)
    runs = {name: run for name, run in results.cases(case.suite).get(case.name, {}).items() if name != solver}
    best, leader = best_known(runs) or case.known, fastest_peer(runs)
    if quick and leader and leader[2]:
        limit = min(limit, max(SHORTEST_LIMIT, leader[1] * 1.5))
    if enough and "ours" in runs and (ours := runs["ours"].time_to(best)):
        limit = min(limit, max(SHORTEST_LIMIT, enough * ours))
    return race.run(case, solver, limit, best if quick else None)


def _done(results: Results, key: Key) -> bool:
    run = results.records.get(key)
    if run is None or run.status == "CRASHED":
        return False
    return not run.stopped or run.points == best_known(results.cases(run.suite)[run.case])


def _runs(contest: Callable[[Case, str], Record]) -> Iterator[tuple[Key, Callable[[], Record]]]:
    """Ours first, then each suite's strongest peer, and so on down."""
    cases = all_cases()
    for rank in range(1 + len(PEERS)):
        for suite in SUITES:
            for case in cases:
                for solver in ("ours", *case.peers)[rank : rank + 1] if case.suite == suite else ():
                    yield (suite, case.name, solver), partial(contest, case, solver)
            for group, name, action in timed_commands() if rank == 0 else ():
                if group == suite:
                    yield (suite, name, "ours"), partial(run_command, suite, name, action)


@click.command(help=__doc__)
@click.option("--suite", "suites", multiple=True, type=click.Choice(SUITES), help="Default: all. Repeatable.")
@click.option("--solver", "solvers", multiple=True, type=click.Choice(("ours", *PEERS)), help="Repeatable.")
@click.option(
    "--case", "parts", multiple=True, metavar="TEXT", help="Cases with this in their name. Repeatable."
)
@click.option(
    "--limit", type=click.FloatRange(0.1, 60), default=60, help="The most seconds for a solver's run."
)
@click.option(
    "--quick",
    is_flag=True,
    help="Stop a peer at the best known points, or at 1.5 times the time that another took to reach them.",
)
@click.option("--enough", type=float, metavar="RATIO", help="Stop a peer at this many times our time.")
@click.option("--minutes", type=float, help="Start no run after this long. Run again to go on.")
@click.option("--again", is_flag=True, help="Repeat runs that are already in the results.")
@click.option("--list", "listing", is_flag=True, help="Name the runs that would be made.")
@click.option("--report", is_flag=True, help="Make no runs: only print the tables and draw the plot.")
@click.option("--results", "path", type=Path, default=race.ROOT / "benchmarks/results/runs.jsonl")
@click.option("--plot", type=Path, help="Where to write the SVG. Default: beside the results.")
def main(
    suites: tuple[str, ...],
    solvers: tuple[str, ...],
    parts: tuple[str, ...],
    limit: float,
    quick: bool,
    enough: float | None,
    minutes: float | None,
    again: bool,
    listing: bool,
    report: bool,
    path: Path,
    plot: Path | None,
) -> None:
    results, started = Results(path), time.monotonic()
    if not shared_folder():
        click.echo("PLANNER_SHARED is not set, so the real schedules and PSPLIB are left out.", err=True)
    describe = ["git", "describe", "--always", "--dirty"]
    commit = subprocess.run(describe, cwd=race.ROOT, capture_output=True, text=True).stdout.strip()
    contest = partial(_race, results=results, limit=limit, quick=quick, enough=enough)
    for key, run in () if report else _runs(contest):
        suite, case, solver = key
        chosen = suite in (suites or SUITES) and (not solvers or solver in solvers)
        if (
            not chosen
            or (_done(results, key) and not again)
            or (parts and not any(part in case for part in parts))
        ):
            continue
        if minutes is not None and time.monotonic() - started > minutes * 60:
            click.echo("Out of time. Run it again to go on.", err=True)
            break
        click.echo(f"{suite:10}{case:36}{solver:21}", nl=listing, err=not listing)
        if not listing:
            record = run().model_copy(update={"commit": commit})
            results.add(record)
            best = f"{record.points} at {record.time_to(record.points):.3f} s" if record.plans else ""
            click.echo(f"{record.status} in {record.seconds or 0:.3f} s  {best} {record.note}", err=True)
    if not listing:
        click.echo(markdown(results))
        if results.cases("shared") or results.cases("generated"):
            draw(results, plot or path.with_suffix(".svg"))


if __name__ == "__main__":
    main()
