"""Incidents in projects: how soon the first plan comes, how good the last is, and the memory that it takes.

python -m benchmarks.projects incidents FILE...   # 100 seeded incidents over these project files
python -m benchmarks.projects large               # 2,000 tasks over three years
python -m benchmarks.projects limits              # whole commands on that project, against their time limits
python -m benchmarks.projects dates FILE...       # every overrun, against MPXJ's MicrosoftScheduler
python -m benchmarks.projects exports FILE...     # exports after seeded incidents, as MPXJ reads them
"""

import json
import random
import re
import resource
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

import planner
from benchmarks.commands import PLANNER
from benchmarks.measure import measure
from planner.checker import check
from planner.documents.event import Event
from planner.documents.project_views import ProjectView, TaskView
from planner.formats.yaml.writer import dump, file_data
from planner.model.placement import Repair
from planner.model.time import DAY, utc_text
from planner.model.timetable import Activity
from planner.rules.problem import Problem
from planner.solver import Limits, Progress, Steering, search
from planner.solver.domains import Domains
from planner.solver.projects.serial import levelled_shift
from planner.solver.projects.ways import Ways
from planner.solver.terms import Allowance
from planner.wording.projects import has_moved

FILES = click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))


def _event(path: Path) -> Event:
    if path.suffix == ".yaml":
        return planner.load(path).event
    with tempfile.TemporaryDirectory() as folder:
        planner.import_schedule(path, output := Path(folder, "project.yaml"), timezone="UTC")
        return planner.load(output, state=folder).event


def _shift(problem: Problem) -> Repair | None:
    return levelled_shift(
        Ways(Domains(problem, Steering(), check(problem, Repair()))), Allowance(Limits(600))
    )


def _peak_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10


def _open_tasks(event: Event) -> dict[str, Activity]:
    return {name: each for name, each in event.activities.items() if each.duration and not each.actual_finish}


def incident(event: Event, dice: random.Random, later: int = 0) -> dict[str, Any]:
    """As a task is due to start, or `later`: it overruns, is delayed or loses a crew, by 1 to 10 days."""
    tasks = _open_tasks(event)
    name, days = dice.choice(sorted(tasks)), dice.randint(1, 10)
    task, start = tasks[name], (tasks[name].start or 0) + later
    facts: list[dict[str, Any]] = [
        {"activity": name, "duration": f"{task.duration + days * 480}m"},
        {"activity": name, "not_before": utc_text(start + days * DAY)},
    ]
    during = {"from": utc_text(start), "to": utc_text(start + days * DAY)}
    facts += [{"unavailable": each, "during": during} for each in sorted(task.uses)[:1]]
    # With recorded progress, a clock would make all earlier work overdue, and that would be the incident.
    clock = {} if any(each.has_progress for each in event.activities.values()) else {"now": utc_text(start)}
    return {"incident": [dice.choice(facts)], **clock}


def _solved(event: Event, scenario: dict[str, Any], seconds: float) -> dict[str, Any]:
    began, firsts = time.process_time(), list[float]()

    def note(progress: Progress) -> None:
        firsts.extend([time.process_time() - began] * (progress.points is not None))

    problem = planner.load((event, scenario)).problem
    found = search(problem, Limits(seconds, on_progress=note))
    spent, shift = time.process_time() - began, _shift(problem)
    shifted = shift and check(problem, shift)
    return {
        "first": round(firsts[0], 2) if firsts else None,
        "cpu": round(spent, 2),
        "status": found.status,
        "points": found.points,
        "bound": found.bound,
        "shift": shifted.points if shifted and not shifted.violations else None,
    }


@click.group(help=__doc__)
def main() -> None: ...


@main.command()
@FILES
@click.option("--seeds", default=(0, 100), nargs=2, type=int)
@click.option("--limit", default=10.0)
def incidents(files: Sequence[Path], seeds: tuple[int, int], limit: float) -> None:
    events, runs = [_event(each) for each in files], []
    for seed in range(*seeds):
        event = events[seed % len(events)]
        runs.append(_solved(event, incident(event, random.Random(seed)), limit))
        click.echo(f"{seed} {files[seed % len(events)].name} {json.dumps(runs[-1])}")
    planned = [each for each in runs if each["points"] is not None]
    proved = sum(each["status"] == "OPTIMAL" for each in runs)
    near = sum(each["points"] - each["bound"] <= 0.02 * each["points"] for each in planned)
    worse = sum(each["shift"] is not None and each["points"] > each["shift"] for each in planned)
    click.echo(
        f"{len(planned)} of {len(runs)} have a plan, the slowest first one after "
        f"{max(each['first'] for each in planned)} CPU s; {worse} worse than the levelled shift; "
        f"{proved} proved, {near} within 2%; {_peak_mb()} MB"
    )


def large_project(tasks: int = 2000, crews: int = 40, seed: int = 1) -> Event:
    """Streams of linked tasks that share crews, some with leave or a six-day week, levelled as published."""
    dice, streams = random.Random(seed), max(1, tasks // 100)
    resources: dict[str, Any] = {f"crew-{n}": {"units": dice.choice((1, 1, 2))} for n in range(crews)}
    for name in list(resources)[::4]:
        resources[name]["leave"] = [f"{year}-08-04 to {year}-08-15" for year in (2031, 2032, 2033)]
    resources["crew-1"]["works"] = "six-day"
    activities: dict[str, Any] = {}
    for number in range(tasks):
        earlier = [
            each for each in (number - streams, number - dice.randint(streams + 1, 4 * streams)) if each >= 0
        ]
        links = dice.choices(("FS", "SS+1wd", "FS+2wd", "FF"), (16, 2, 1, 1), k=len(earlier))
        activities[f"t{number:04}"] = {
            "duration": f"{dice.choice((0, 1, 2, 3, 5, 5, 5, 8, 10))}wd",
            "uses": dice.sample(sorted(resources), dice.choice((1, 1, 1, 2))),
            "after": {f"t{each:04}": link for each, link in zip(earlier, links, strict=True)},
        }
    data = {
        "name": "Large",
        "date": "2031-03-03",
        "may": {"cancel": False},
        "holidays": [f"{year}-12-24 to {year}-12-26" for year in (2031, 2032, 2033)],
        "calendars": {"six-day": {"hours": ["Mon-Sat 08:00-12:00", "Mon-Sat 13:00-17:00"]}},
        "resources": resources,
        "activities": activities,
    }
    placed = _shift(planner.load(data).problem)
    for name, placement in placed.changes.items() if placed else ():
        activities[name]["start"] = utc_text(placement.parts[0].start)
    return planner.load(data).event


@main.command()
@click.option("--write", type=click.Path(path_type=Path), help="Only write it, to time whole commands.")
@click.option("--limit", default=10.0)
def large(write: Path | None, limit: float) -> None:
    event = large_project()
    if write:
        write.write_text(dump(file_data(event, event.timezone)), "utf-8")
        return
    for seed in range(5):
        click.echo(
            f"{json.dumps(_solved(event, incident(event, random.Random(seed)), limit))} {_peak_mb()} MB"
        )


@main.command()
def limits() -> None:
    event = large_project()
    late = {"A": {"changes": {}}, "B": {"changes": {"t1999": {"start": "2034-03-01 08:00"}}}}
    scenario = {"commitments": "large.yaml", **incident(event, random.Random(3))}
    runs: list[tuple[Any, ...]] = [("plan", "plain.yaml", limit) for limit in (2, 4, 10)]
    runs += [("why", "plain.yaml", "t1000", 5), ("evaluate", "judged.yaml", 5)]
    runs += [("report", "plain.yaml", "-o", "report.html", 8)]
    for *words, limit in runs:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "large.yaml").write_text(dump(file_data(event, event.timezone)), "utf-8")
            (folder / "plain.yaml").write_text(json.dumps(scenario), "utf-8")
            (folder / "judged.yaml").write_text(json.dumps(scenario | {"plans": late}), "utf-8")
            ended = measure(PLANNER, *words, "--time-limit", limit, "--state", "state", folder=folder)
        points = re.findall(r"[\d,]+ disruption points", ended.output)[:1]
        click.echo(
            f"{words[0]} in {limit} s: {ended.seconds:.2f} s ({ended.cpu_seconds:.2f} of CPU), "
            f"{ended.peak_mb} MB, exit code {ended.code} {''.join(points)}"
        )


def _without_resources(event: Event) -> dict[str, Any]:
    data = file_data(event, event.timezone)
    for task in data["activities"].values():
        for key in ("uses", "actual_start", "actual_finish", "remaining", "resumes"):
            task.pop(key, None)
    return {key: value for key, value in data.items() if key not in ("resources", "source", "status_date")}


def _differences(path: Path) -> Iterator[str]:
    critical_path, microsoft = (import_module(f"tests.support.{x}") for x in ("critical_path", "microsoft"))
    event = _event(path)
    overruns = [
        [name, 3 * 480] for name, each in event.activities.items() if each.duration and not each.parked
    ]
    [answers] = microsoft.ask([{"file": str(path), "overruns": overruns}])
    wrong = list(critical_path.differences(_without_resources(event), overruns, answers))
    yield from map(str, wrong)
    yield f"{path.name}: {len(wrong)} of {len(overruns)} overruns differ or are not proved"


@main.command()
@FILES
def dates(files: Sequence[Path]) -> None:
    for line in (line for path in files for line in _differences(path)):
        click.echo(line)


def _exported(path: Path, seed: int, folder: Path) -> tuple[Path, ProjectView]:
    """A plan as Project XML. Every other incident comes a day into its task, so that work is interrupted."""
    planner.import_schedule(path, folder / "project.yaml", timezone="UTC", state=folder)
    event = planner.load(folder / "project.yaml", state=folder).event
    scenario = {"commitments": "project.yaml", **incident(event, random.Random(seed), seed % 2 * DAY)}
    (folder / "scenario.yaml").write_text(json.dumps(scenario), "utf-8")
    plan = planner.plan(folder / "scenario.yaml", state=folder).plans[0]
    planner.export_schedule(plan, folder / "export.xml", state=folder)
    assert plan.project
    return folder / "export.xml", plan.project


def outcomes(task: TaskView, source: dict[str, Any], export: dict[str, Any]) -> tuple[str, str]:
    """How MPXJ reads a task in an export, and how it recalculates it. `source` is the file as it came."""
    id, planned = task.activity, [f"{moment:%Y-%m-%dT%H:%M}" for moment in (task.start, task.end)]
    read = export["read"].get(id)
    if read != planned and (has_moved(task) or not read or read != source["read"].get(id)):
        return "WRONG", "WRONG"
    reading = "as planned" if read == planned else "unmoved, as in the file"
    if id not in export["moved"] or export["recalculated"][id] == planned:
        return reading, "kept"
    if export["moved"][id] == source["moved"].get(id):
        return reading, "moved by as much in the file as it came"
    ends_early = export["moved"][id][0] == 0 and export["moved"][id][1] < 0
    return reading, "ENDS EARLY, being split or contoured" if ends_early and id in export[
        "uneven"
    ] else "WRONG"


def _tally(results: Iterable[tuple[str, ...]]) -> str:
    sides = (
        ", ".join(f"{n:,} {x}" for x, n in Counter(side).most_common()) for side in zip(*results, strict=True)
    )
    return "read: {}; recalculated: {}".format(*sides)


@main.command()
@FILES
@click.option("--seeds", default=10)
def exports(files: Sequence[Path], seeds: int) -> None:
    """Each task counts once in each export."""
    as_mpxj_sees, every = import_module("tests.support.project_files").as_mpxj_sees, []
    for path in files:
        if not _open_tasks(_event(path)):
            click.echo(f"{path.name}: not checked, since no task is left for an incident to hit")
            continue
        with tempfile.TemporaryDirectory() as name:
            written = dict(_exported(path, seed, Path(tempfile.mkdtemp(dir=name))) for seed in range(seeds))
            source, *seen = as_mpxj_sees(path, *written)
        pairs = zip(written.values(), seen, strict=True)
        results = [outcomes(task, source, export) for project, export in pairs for task in project.tasks]
        click.echo(f"{path.name}: {_tally(results)}")
        every += results
    if every:
        click.echo(f"In all: {_tally(every)}")


if __name__ == "__main__":
    main()
