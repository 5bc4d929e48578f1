"""Whole commands, timed from outside as a user waits for them."""

import json
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.cases import rows, shared_folder
from benchmarks.generate import EXTRAS, conference
from benchmarks.measure import Measured, measure
from benchmarks.race import ROOT
from benchmarks.records import Record

PLANNER = Path(sys.executable).with_name("planner")
FOUNDING = "scenarios/auditorium-lost.yaml"
Timed = tuple[str, str, Callable[[Path], dict[str, object]]]


def _planner(folder: Path, *words: object) -> Measured:
    ended = measure("env", "-u", "PLANNER_STATE", PLANNER, *words, folder=folder)
    if ended.code not in (0, 3):
        raise RuntimeError(f"exit code {ended.code}: {(ended.errors or ended.output)[-600:]}")
    return ended


def _founding(command: str, folder: Path) -> dict[str, object]:
    """The median of five, each in a new folder that has had the steps before it."""
    runs = []
    for number in range(5):
        here = folder / str(number)
        for samples in ("commitments", "scenarios"):
            shutil.copytree(ROOT / samples, here / samples, ignore=shutil.ignore_patterns(".planner"))
        words = [command, FOUNDING] if command == "evaluate" else [command]
        if command in ("status", "approve", "apply"):
            plans = json.loads(_planner(here, "evaluate", FOUNDING, "--json").output)["plans"]
            plan = next(each for each in plans if each["verdict"] != "FAIL")
            approve = [
                "approve",
                plan["hash"],
                "--as",
                "organizer",
                "--max-extra",
                plan["over_budget"],
                "--yes",
            ]
            if command == "apply":
                _planner(here, *approve)
            words = {"approve": approve, "apply": ["apply", plan["hash"]]}.get(command, words)
        runs.append(_planner(here, *words))
    return {
        "status": "DONE",
        "seconds": statistics.median(run.seconds for run in runs),
        "peak_mb": runs[0].peak_mb,
    }


def _plan(scenario: Path, folder: Path) -> dict[str, object]:
    ended = _planner(folder, "plan", scenario, "--json", "--state", folder / "state")
    answer = json.loads(ended.output)
    search, points = answer["search"], answer["plans"][0]["points"] if answer["plans"] else None
    found = {"status": search["status"], "bound": search["bound"], "points": points}
    return found | {"seconds": ended.seconds, "peak_mb": ended.peak_mb}


def _stress(commitments: Path, folder: Path) -> dict[str, object]:
    ended = _planner(folder, "stress", commitments, "--json", "--state", folder / "state")
    cases = json.loads(ended.output)["cases"]
    figures = {
        "cases": len(cases),
        "with a checked plan": sum(case["points"] is not None for case in cases),
        "proved": sum(case["status"] in ("OPTIMAL", "INFEASIBLE") for case in cases),
    }
    return {"status": "DONE", "seconds": ended.seconds, "peak_mb": ended.peak_mb, "figures": figures}


def timed_commands() -> Iterator[Timed]:
    for command in ("--help", "evaluate", "status", "approve", "apply"):
        yield "commands", command, partial(_founding, command)
    yield "commands", "plan 11000-plain", lambda folder: _plan(conference(11000).write(folder), folder)
    if shared := shared_folder():
        for row in rows(shared / "cases" / "expected.csv"):
            if row["best_known_points"] == row["lower_bound"]:
                name = row["scenario"].removesuffix(".yaml")
                yield "commands", f"plan {name}", partial(_plan, shared / "cases" / row["scenario"])
        yield "stress", "fosdem-2025", partial(_stress, shared / "cases" / "fosdem-2025" / "commitments.yaml")
    small = conference(100, extras=EXTRAS, dense=False)
    yield (
        "stress",
        "100-everything",
        lambda folder: _stress(small.write(folder).with_stem("commitments"), folder),
    )


def run_command(suite: str, name: str, action: Callable[[Path], dict[str, object]]) -> Record:
    with tempfile.TemporaryDirectory() as folder:
        try:
            found = action(Path(folder))
        except RuntimeError as error:
            found = {"status": "CRASHED", "note": str(error)}
    return Record(suite=suite, case=name, solver="ours", **found)
