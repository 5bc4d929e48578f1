"""Every command at the terminal, in Python and over MCP, at three sizes: `python -m benchmarks.timings`.

Each way takes its own copy of a generated conference, with every extra, through one speaker's absence.
The terminal's figure is the whole process. The other two are calls to code that is already loaded.
"""

import argparse
import gc
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import yaml
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import planner
from benchmarks.commands import PLANNER
from benchmarks.generate import EXTRAS, conference
from benchmarks.measure import measure

EVENT, SCENARIO, CANDIDATE = "commitments.yaml", "scenario.yaml", "candidate.yaml"
EXPORTS = ("ics", "xml", "json", "csv", "tsv", "xlsx")


class Step(NamedTuple):
    name: str
    words: str
    call: Callable[[], object]
    tool: dict[str, str] | None = None
    """The arguments of the MCP tool of this name, if there is one."""
    needed: bool = False
    """Later steps rely on it, so it is run even where it has no tool."""


class Took(NamedTuple):
    wall: float
    cpu: float


Timer = Callable[[Step], Took | None]


def prepare(size: int, seed: int) -> list[Step]:
    """Write the files here, and return the steps in the order of a bad day."""
    case = conference(size, seed=seed, dense=False, extras=EXTRAS, incident="speaker")
    case.commitments["budget"]["limit"] = "100"
    case.commitments["commitments"]["slides"] = {"proof": {"online": {"attested_by": ["organizer"]}}}
    case.write(Path())
    with tempfile.TemporaryDirectory() as state:
        hit = planner.impact(SCENARIO, state=state).displaced
        # The rental is over budget, so this needs approval.
        mine = {"changes": {name: {"cancel": True} for name in hit}, "rent": {"av-kit": 1}}
        Path(CANDIDATE).write_text(yaml.safe_dump(case.scenario | {"plans": {"mine": mine}}))
        plan = planner.evaluate(CANDIDATE, state=state).best.hash
        for kind in ("csv", "xml"):
            planner.export_schedule(EVENT, f"source.{kind}", state=state)
    return list(steps(plan, hit[0]))


def steps(plan: str, moved: str) -> Iterator[Step]:
    def on(name: str, file: str, tool: bool = False, needed: bool = False) -> Step:
        call = partial(getattr(planner, name), file)
        return Step(name, f"{name} {file}", call, {"file": file} if tool else None, needed)

    for kind, name in (("csv", "CSV"), ("xml", "frab XML")):
        call = partial(planner.import_schedule, f"source.{kind}", f"{kind}.yaml", timezone="UTC")
        yield Step(f"import {name}", f"import source.{kind} -o {kind}.yaml --timezone UTC", call)
    yield on("validate", EVENT)
    yield on("publish", EVENT, needed=True)
    yield on("impact", SCENARIO, tool=True)
    yield on("plan", SCENARIO, tool=True)
    asked = {"file": SCENARIO, "activity": moved}
    yield Step("why", f"why {SCENARIO} {moved}", partial(planner.why, SCENARIO, moved), asked)
    yield on("evaluate", CANDIDATE, tool=True, needed=True)
    yield Step("show", f"show {plan}", partial(planner.show, plan), {"plan_hash": plan})
    yield on("report", SCENARIO)
    call = partial(planner.approve, plan, "organizer", max_extra=300)
    yield Step("approve", f"approve {plan} --as organizer --max-extra 300 --yes", call, needed=True)
    yield Step("status", "status", planner.status, {})
    yield Step("apply", f"apply {plan}", partial(planner.apply, plan), {"plan_hash": plan}, needed=True)
    yield Step("verify", "verify", planner.verify, {})
    yield Step("log", "log", planner.log)
    yield Step("bundle", f"bundle {plan} -o bundle.json", partial(planner.bundle, plan, "bundle.json"))
    for kind in EXPORTS:
        call = partial(planner.export_schedule, EVENT, f"out.{kind}")
        yield Step(f"export .{kind}", f"export {EVENT} -o out.{kind}", call)
    yield on("undo", EVENT)
    yield on("assess", EVENT, tool=True)
    yield on("doctor", EVENT)


def timed(action: Callable[[], object], cpu: Callable[[], float]) -> Took:
    gc.collect()  # What an earlier step left behind is not this one's cost.
    began = Took(time.perf_counter(), cpu())
    action()
    return Took(time.perf_counter() - began.wall, cpu() - began.cpu)


@contextmanager
def terminal() -> Iterator[Timer]:
    def run(step: Step) -> Took:
        ended = measure(PLANNER, *step.words.split(), folder=Path.cwd())
        if ended.errors or ended.code != (step.name == "assess"):  # Nobody has vouched for the promise.
            raise SystemExit(f"{step.name} ended with {ended.code}: {ended.errors or ended.output}")
        return Took(ended.seconds, ended.cpu_seconds)

    yield run


@contextmanager
def python() -> Iterator[Timer]:
    yield lambda step: timed(step.call, time.process_time)


@contextmanager
def agent() -> Iterator[Timer]:
    server = StdioServerParameters(command=str(PLANNER), args=["mcp", "--root", "."], env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        portal.call(client.list_tools)
        (process,) = psutil.Process().children()

        def call(step: Step) -> None:
            result = portal.call(client.call_tool, step.name, step.tool)
            if result.is_error:
                raise SystemExit(f"{step.name} failed: {result.content[0].text}")

        def run(step: Step) -> Took | None:
            if step.tool is not None:
                return timed(partial(call, step), lambda: sum(process.cpu_times()[:4]))
            if step.needed:
                step.call()
            return None

        yield run


WAYS = {"terminal": terminal, "Python": python, "MCP": agent}


def timings(sizes: list[int], ways: list[str], seed: int, scratch: Path) -> dict[str, dict[Any, Took]]:
    days: dict[int, list[Step]] = {}
    for size in dict.fromkeys([10, *sizes]):
        (scratch / str(size)).mkdir()
        with chdir(scratch / str(size)):
            days[size] = prepare(size, seed)
    found: dict[str, dict[Any, Took]] = {step.name: {} for step in days[10]}
    for way in ways:
        here = scratch / way
        here.mkdir()
        with chdir(here), WAYS[way]() as timer:
            # An untimed round loads the code. A new process has nothing to keep from one.
            for size in sizes if way == "terminal" else [10, *sizes]:
                for path in here.iterdir():
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
                shutil.copytree(scratch / str(size), here, dirs_exist_ok=True)
                for step in days[size]:
                    if took := timer(step):
                        found[step.name][way, size] = took
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10, 1000, 10000])
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--seed", type=int, default=4177)
    parser.add_argument("--cpu", action="store_true", help="CPU time, which a busy machine changes less")
    given = parser.parse_args()
    for name in ("PYTHONDONTWRITEBYTECODE", "PLANNER_STATE"):
        os.environ.pop(name, None)
    sys.dont_write_bytecode = False
    with tempfile.TemporaryDirectory() as scratch:
        found = timings(given.sizes, given.ways, given.seed, Path(scratch))
    columns = [(way, size) for way in given.ways for size in given.sizes]
    heads = [f"{way} {size:,}" for way, size in columns]
    print(f"| {'CPU seconds' if given.cpu else 'Seconds'} | {' | '.join(heads)} |")
    print("|---" + "|--:" * len(columns) + "|")
    for name, row in found.items():
        cells = [
            f"{row[key].cpu if given.cpu else row[key].wall:.2f}" if key in row else "" for key in columns
        ]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
