"""Whole commands on a schedule as a user has it: imported with defaults, and planned at the default prices.

PLANNER_SHARED=... python -m benchmarks.everyday [--schedule NAME] [--kind KIND] [--count N]
"""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

import click

import planner
from benchmarks.measure import measure
from benchmarks.sweep.incidents import KINDS, Incident, incident
from benchmarks.sweep.published import Published

FOSDEM = ("fosdem-2025.xml", "fosdem-2026-before.xml")
NEAR = 0.02


def _timed(case: Incident, file: Path, state: Path) -> tuple[float, float]:
    """Seconds, and the gap between the plan's points and the bound."""
    options = [word for option, value in case.options.items() for word in (f"--{option}", value)]
    command = (sys.executable, "-m", "planner", "plan", file, *options, "--state", state, "--json")
    ended = measure(*command, folder=file.parent)
    answer = json.loads(ended.output)
    if not answer["plans"]:
        return ended.seconds, 1
    points = answer["plans"][0]["points"]
    return ended.seconds, (points - answer["search"]["bound"]) / max(points, 1)


@click.command(help=__doc__)
@click.option("--schedule", "names", multiple=True, default=FOSDEM, show_default=True)
@click.option("--kind", "kinds", multiple=True, default=KINDS, type=click.Choice(KINDS))
@click.option("--count", default=6, show_default=True, help="Incidents of each kind on each schedule.")
def main(names: tuple[str, ...], kinds: tuple[str, ...], count: int) -> None:
    if "PLANNER_SHARED" not in os.environ:
        raise click.UsageError("set PLANNER_SHARED to the folder that holds data/schedules")
    found: dict[str, list[tuple[float, float]]] = {kind: [] for kind in kinds}
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            source, file = Path(os.environ["PLANNER_SHARED"], "data/schedules", name), Path(folder, "e.yaml")
            published = Published(planner.import_schedule(source, file).event)
            for kind in kinds:
                cases = (incident(published, kind, f"{name}/{kind}/{number}") for number in range(count))
                for number, case in enumerate(filter(None, cases)):
                    found[kind].append(_timed(case, file, Path(folder, f"{kind}-{number}")))
    click.echo(
        "| Incident | Cases | Median s | Worst s | Proved | Within 2% | Worst gap |\n" + "|---" * 7 + "|"
    )
    for kind, runs in found.items():
        seconds, gaps = zip(*runs, strict=True)
        cells = [kind, len(runs), f"{statistics.median(seconds):.2f}", f"{max(seconds):.1f}", gaps.count(0)]
        cells += [sum(gap <= NEAR for gap in gaps), f"{max(gaps):.0%}"]
        click.echo(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
