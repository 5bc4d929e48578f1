"""The report of a recorded plan, from 1,000 to 10,000 activities: `python -m benchmarks.report`."""

import argparse
import sys
import tempfile
from pathlib import Path

import planner
from benchmarks import generate
from benchmarks.measure import measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1000, 3000, 10000])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print("| Activities | Changes | Whole command, best run | Peak memory | Page |\n|---|---|---|---|---|")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            scenario, page = generate.conference(size, dense=False).write(folder), folder / "report.html"
            best = planner.plan(scenario, state=folder, time_limit=30).best
            assert best, "the report would search again"
            words = (sys.executable, "-m", "planner", "report", scenario, "--state", folder)
            run = min(measure(*words, folder=folder) for _ in range(options.runs))
            assert run.code == 0, run.errors
            print(
                f"| {size:,} | {len(best.changes)} | {run.seconds:.2f} s | {run.peak_mb:.0f} MB "
                f"| {page.stat().st_size / 1e6:.1f} MB |"
            )


if __name__ == "__main__":
    main()
