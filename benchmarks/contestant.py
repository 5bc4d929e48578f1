"""One run of one solver, in a process of its own: `python -m benchmarks.contestant SOLVER FOLDER`."""

import importlib
import pickle
import sys
from pathlib import Path

from benchmarks.clock import Clock
from benchmarks.peers.instance import Inexpressible


def main(solver: str, folder: Path) -> None:
    case, limit, target = pickle.loads((folder / "case.pickle").read_bytes())
    clock = Clock(folder / "events.jsonl", limit, target)
    name = "ours" if solver == "ours" else "peers.with_" + solver.replace("-", "_")
    module = importlib.import_module(f"benchmarks.{name}")
    try:
        (module.shortest if isinstance(case, Path) else module.solve)(case, clock)
    except Inexpressible as what:
        clock.note(status="INEXPRESSIBLE", note=str(what))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
