"""The results as Markdown."""

import statistics
from collections.abc import Iterable, Iterator

from benchmarks.cases import PEERS
from benchmarks.records import Record, Results, best_known, fastest_peer

NAMES = {
    "ours": "Ours",
    "cpsat": "CP-SAT",
    "timefold": "Timefold",
    "pyjobshop": "PyJobShop",
    "cpmpy": "CPMpy",
    "conference-scheduler": "conference-scheduler",
}
WORDS = {"INEXPRESSIBLE": "cannot express", "CRASHED": "crashed", "REJECTED": "plan fails the check"}
Runs = dict[str, Record]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if value < 0.1 else f"{value:.2f}" if value < 10 else f"{value:.0f}"
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def _table(title: str, headers: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    headers, body = list(headers), [[_cell(value) for value in row] for row in rows]
    lines = ("| " + " | ".join(row) + " |" for row in (headers, ["---"] * len(headers), *body))
    return "\n".join([f"### {title}", "", *lines]) if body else ""


def _reached(runs: Runs, solver: str) -> object:
    run = runs.get(solver)
    if run is None or run.status in WORDS:
        return WORDS[run.status] if run else "not run"
    return run.time_to(best_known(runs)) or f">{run.allowed:.3g} ({_cell(run.points or 'no plan')})"


def _proved(run: Record | None) -> object:
    if run is None or run.status in WORDS:
        return None
    return run.proof or ("stopped" if run.stopped else f">{run.limit:.3g}")


def _ratio(runs: Runs) -> str | None:
    peer, ours = fastest_peer(runs), runs["ours"].time_to(best_known(runs)) if "ours" in runs else None
    if not peer or "ours" not in runs:
        return None
    if ours is None:
        return "behind" if peer[2] else None
    return f"{'' if peer[2] else 'at least '}{peer[1] / ours:,.{0 if peer[1] > 10 * ours else 1}f}x"


def _gap(points: int | None, bound: int | None) -> str | None:
    return None if points is None or bound is None else f"{(points - bound) / max(points, 1):.1%}"


def _side_by_side(title: str, cases: dict[str, Runs], peers: tuple[str, ...]) -> Iterator[str]:
    solvers = ("ours", *peers)
    names = [NAMES[solver] for solver in solvers]
    yield _table(
        f"{title}: seconds to the best known points (in brackets, the points of a run that fell short)",
        ["Case", "Activities", "Points", *names, "Fastest peer / ours"],
        (
            [
                case,
                next(iter(runs.values())).activities,
                best_known(runs),
                *(_reached(runs, solver) for solver in solvers),
                _ratio(runs),
            ]
            for case, runs in cases.items()
        ),
    )

    def cell(run: Record | None) -> str | None:
        return f"{_cell(_proved(run))}; {run.peak_mb:,}" if _proved(run) else None

    rows = ([case, *(cell(runs.get(solver)) for solver in solvers)] for case, runs in cases.items())
    yield _table(f"{title}: seconds to proof; peak MB", ["Case", *names], rows)


def _over_time(run: Record) -> list[object]:
    """Points and gap after 10 s, which allows for a search that takes a moment to stop."""
    seconds = 10 if run.limit > 10 else run.seconds
    early, bound = run.points_at(seconds), max((b for at, b in run.bounds if at <= seconds), default=None)
    first = run.plans[0][0] if run.plans else None
    return [run.case, first, early, _gap(early, bound), run.seconds, run.points, _gap(run.points, run.bound)]


def _projects(cases: dict[str, Runs], deadlines: dict[str, Runs]) -> Iterator[list[object]]:
    for case, runs in cases.items():
        row: list[object] = [case, best_known(runs)]
        for solver in ("ours", "pyjobshop"):
            run = runs.get(solver)
            row += [_reached(runs, solver), _proved(run), run and _gap(run.points, run.bound)]
        shorter = deadlines.get(case, {}).get("ours")
        yield [*row, shorter and (shorter.proof if shorter.status == "INFEASIBLE" else shorter.status)]


def _alarms(results: Results) -> Iterator[list[object]]:
    """Whatever would make a figure wrong, then what the peers could not state."""
    for run in results.records.values():
        runs = results.cases(run.suite)[run.case]
        best = best_known(runs)
        if (
            best is not None
            and run.status != "CRASHED"
            and (run.status == "INFEASIBLE" or (run.bound or 0) > best)
        ):
            yield [
                run.suite,
                run.case,
                NAMES[run.solver],
                f"WRONG: its proof rules out the known plan of {best}",
            ]
        if run.points is not None and run.points < (run.lower or 0):
            yield [run.suite, run.case, NAMES[run.solver], f"WRONG: below the published bound of {run.lower}"]
        if run.note:
            note = f"{WORDS.get(run.status, 'note')}: {run.note.strip().splitlines()[-1]}"
            yield [run.suite, run.case, NAMES[run.solver], note]


def _summary(results: Results) -> Iterator[list[object]]:
    ours = [run for run in results.records.values() if run.solver == "ours"]
    if plans := [run for run in ours if run.suite == "commands" and "/" in run.case and run.seconds]:
        times, proved = [run.seconds for run in plans], sum(run.status == "OPTIMAL" for run in plans)
        figures = f"median {statistics.median(times):.2f} s, worst {max(times):.2f} s"
        yield [
            "`planner plan`, shared cases with a known optimum",
            f"{proved} of {len(plans)} proved; {figures}",
        ]
    repairs = [*results.cases("shared").values(), *results.cases("generated").values()]
    groups = {
        "Repairs from 400 activities up": [r for r in repairs if "ours" in r and r["ours"].activities >= 400],
        "Repairs below 400 activities": [r for r in repairs if "ours" in r and r["ours"].activities < 400],
        "PSPLIB": list(results.cases("psplib").values()),
        "PSPLIB after an outage": list(results.cases("outage").values()),
    }
    for title, group in groups.items():
        raced = [
            (fastest_peer(runs), runs["ours"].time_to(best_known(runs))) for runs in group if _ratio(runs)
        ]
        if ratios := [peer[1] / seconds if seconds else 0 for peer, seconds in raced]:
            figures = f"least {min(ratios):.1f}x, median {statistics.median(ratios):.1f}x"
            yield [f"{title}: fastest peer's time / ours", f"{figures}, over {len(ratios)} cases"]


def markdown(results: Results) -> str:
    def ours(*suites: str) -> list[Record]:
        return [run for run in results.records.values() if run.solver == "ours" and run.suite in suites]

    hard = [
        run for run in ours("shared", "generated") if run.seconds and (run.proof is None or run.proof > 1)
    ]
    each_solver = [
        f"{name}: {what}" for name in ("Ours", "PyJobShop") for what in ("best, s", "proof, s", "gap")
    ]
    stress_columns = ("cases", "with a checked plan", "proved")
    parts = [
        _table("In short", ["Work", "Result"], _summary(results)),
        *_side_by_side("Real schedules", results.cases("shared"), PEERS),
        *_side_by_side("Generated cases", results.cases("generated"), PEERS),
        _table(
            "Our longer searches",
            ["Case", "First plan, s", "Points at 10 s", "Gap at 10 s", "Ended, s", "Points", "Gap"],
            map(_over_time, hard),
        ),
        _table(
            "Scale: one room lost for a day",
            ["Case", "First plan, s", "Best plan, s", "Proof, s", "Points", "Gap", "Peak MB"],
            (
                [
                    run.case,
                    run.plans[0][0] if run.plans else None,
                    run.time_to(run.points),
                    _proved(run),
                    run.points,
                    _gap(run.points, run.bound),
                    run.peak_mb,
                ]
                for run in ours("scale")
            ),
        ),
        _table(
            "PSPLIB: shortest makespan",
            ["Instance", "Best known", *each_solver, "One step shorter proved infeasible, s"],
            _projects(results.cases("psplib"), results.cases("deadline")),
        ),
        *_side_by_side("PSPLIB after an outage", results.cases("outage"), ("cpsat",)),
        _table(
            "Whole commands",
            ["Command", "Seconds", "Peak MB", "Status", "Points"],
            ([f"`{run.case}`", run.seconds, run.peak_mb, run.status, run.points] for run in ours("commands")),
        ),
        _table(
            "Stress",
            ["Event", "Seconds", "Peak MB, largest process", *map(str.capitalize, stress_columns)],
            ([r.case, r.seconds, r.peak_mb, *map(r.figures.get, stress_columns)] for r in ours("stress")),
        ),
        _table("Notes", ["Suite", "Case", "Solver", "Note"], _alarms(results)),
        "Measured at: " + ", ".join(sorted({run.commit for run in results.records.values()})),
    ]
    return "\n\n".join(filter(None, parts))
