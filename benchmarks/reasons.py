"""Time the explanations, options and `why` on a schedule of 1,105 talks, each as a whole command.

PLANNER_SHARED=... python -m benchmarks.reasons [--show] [NAME ...]
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.measure import measure

SUNDAY = "2025-02-02"
NO_CANCELLING = "may: {cancel: false}\n"
PROMISES = """commitments:
  early: {rule: window, activities: [t1103], ends_by: 2025-02-02 16:30}
  recap: {rule: order, activities: [t1100, t1102, t1103]}
"""


def lose(*resources: str, during: str | None = None) -> list[str]:
    words = [word for each in resources for word in ("--lose", each)]
    return [*words, "--during", during] if during else words


CASES: dict[str, tuple[str, list[str]]] = {
    "speaker-gone": (NO_CANCELLING, ["plan", *lose("p2")]),
    "speaker-one-slot": (
        NO_CANCELLING,
        ["plan", *lose("p2", during="2025-02-01"), "--during", f"{SUNDAY} 09:30-19:00"],
    ),
    "promises": (NO_CANCELLING + PROMISES, ["plan", "--delay", "t1100=16:00"]),
    "room-no-swap": ("may: {cancel: false, swap: false}\n", ["plan", *lose("r15", during=SUNDAY)]),
    "half-the-rooms": (NO_CANCELLING, ["plan", *lose(*(f"r{number}" for number in range(18)))]),
    "cancellation": ("", ["plan", *lose("p2")]),
    "options": ("", ["plan", *lose("r15", during=SUNDAY), "--options", "3"]),
    "why": ("", ["why", *lose("r34", during=f"{SUNDAY} 14:00-16:00"), "t1102"]),
}
"""What is added to the commitments, and the command."""


def summary(answer: dict[str, Any]) -> str:
    conflict = answer["conflict"] or (answer.get("trial") or {}).get("conflict")
    if not conflict:
        findings = [each["finding"] for each in answer.get("cancellations", ())]
        return f"points {[plan['points'] for plan in answer.get('plans', ())]} {' '.join(findings)}"
    enough = sum(way["enough"] is True for way in conflict["ways_out"])
    return (
        f"{len(conflict['activities'])} activities, {len(conflict['causes'])} causes, "
        f"{'minimal' if conflict['minimal'] else 'not proved minimal'}; {enough} ways out, "
        f"{len(conflict['ways_out']) - enough} partial, {conflict['untried']} undecided"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(CASES))
    parser.add_argument("--show", action="store_true", help="print each screen instead of a summary")
    given = parser.parse_args()
    published = (Path(os.environ["PLANNER_SHARED"]) / "cases/fosdem-2025/commitments.yaml").read_text()
    for name in given.names or CASES:
        added, (command, *words) = CASES[name]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "event.yaml").write_text(published + added)
            line = [sys.executable, "-m", "planner", command, "event.yaml", *words, "--state", "state"]
            done = measure(*line, *([] if given.show else ["--json"]), folder=Path(folder))
        if done.code not in (0, 1, 3) or done.errors:
            raise RuntimeError(f"{name} exited {done.code}: {done.output}{done.errors}")
        if given.show:
            print(f"=== {name}, {done.seconds:.1f} s\n{done.output}")
        else:
            answer = json.loads(done.output)
            print(
                f"{name:18}{done.seconds:5.1f} s  {answer['search']['status']:11}{summary(answer)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
