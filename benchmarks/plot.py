"""One picture: each solver's time to the best known points, case by case."""

from pathlib import Path

from benchmarks.records import Results, best_known
from benchmarks.tables import NAMES

STYLES = dict(
    zip(
        NAMES,
        zip("oDs^vP", ("#000000", "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00"), strict=True),
        strict=True,
    )
)


def draw(results: Results, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    cases = [*results.cases("shared").items(), *results.cases("generated").items()]
    cases.sort(key=lambda case: -next(iter(case[1].values())).activities)
    figure = Figure(figsize=(9, 1.6 + 0.26 * len(cases)), layout="constrained")
    axes = figure.subplots()
    for solver, (marker, colour) in STYLES.items():
        axes.plot([], [], marker, color=colour, label=NAMES[solver])
        for row, (_, runs) in enumerate(cases):
            run = runs.get(solver)
            if run and run.status not in ("INEXPRESSIBLE", "CRASHED"):
                seconds = run.time_to(best_known(runs))
                axes.plot(
                    seconds or run.allowed, row, marker, color=colour, fillstyle="full" if seconds else "none"
                )
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("Seconds to the best known points. Hollow: not reached in that time.")
    axes.set_yticks(range(len(cases)), [name for name, _ in cases])
    axes.set_ylim(len(cases) - 0.5, -0.5)
    axes.grid(color="#e6e6e6")
    figure.legend(loc="outside upper center", ncols=len(STYLES), frameon=False, columnspacing=1)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Text as text and fixed ids keep the file small, and the same for the same results.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "benchmarks"}):
        figure.savefig(path, metadata={"Date": None})
