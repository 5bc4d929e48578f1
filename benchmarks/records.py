"""The results file: one JSON line a run. A later run of the same solver and case replaces an earlier one."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

Key = tuple[str, str, str]


class Record(BaseModel):
    version: Literal[1] = 1
    suite: str
    case: str
    solver: str
    status: str
    """A search status, or INEXPRESSIBLE, REJECTED (by the checker) or CRASHED."""
    activities: int | None = None
    limit: float | None = None
    seconds: float | None = None
    peak_mb: int | None = None
    points: int | None = None
    """By the checker."""
    bound: int | None = None
    plans: list[tuple[float, int]] = []
    """When each better plan was found, and its points."""
    bounds: list[tuple[float, int]] = []
    known: int | None = None
    lower: int | None = None
    stopped: bool = False
    """It was stopped on reaching the best known points, so it had no chance of a proof."""
    note: str = ""
    figures: dict[str, Any] = {}
    commit: str = ""

    @property
    def key(self) -> Key:
        return self.suite, self.case, self.solver

    def time_to(self, points: int | None) -> float | None:
        return next(
            (seconds for seconds, found in self.plans if points is not None and found <= points), None
        )

    def points_at(self, seconds: float) -> int | None:
        return min((points for at, points in self.plans if at <= seconds), default=None)

    @property
    def allowed(self) -> float | None:
        """The time it had. One that was stopped at points since bettered had less than its limit."""
        return self.seconds if self.stopped else self.limit

    @property
    def proof(self) -> float | None:
        return self.seconds if self.status in ("OPTIMAL", "INFEASIBLE") else None


class Results:
    def __init__(self, path: Path) -> None:
        self.path = path
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        self.records = {record.key: record for record in map(Record.model_validate_json, lines)}

    def add(self, record: Record) -> None:
        self.records[record.key] = record
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="utf-8") as file:
            file.write(record.model_dump_json() + "\n")

    def cases(self, suite: str) -> dict[str, dict[str, Record]]:
        """Each case's records, by solver."""
        found: dict[str, dict[str, Record]] = {}
        for record in self.records.values():
            if record.suite == suite:
                found.setdefault(record.case, {})[record.solver] = record
        return found


def best_known(runs: dict[str, Record]) -> int | None:
    found = (points for run in runs.values() for points in (run.known, run.points) if points is not None)
    return min(found, default=None)


def fastest_peer(runs: dict[str, Record]) -> tuple[str, float, bool] | None:
    """Its name, its time to the best known points, and whether it got there. If not, its limit counts."""
    best = best_known(runs)
    times = [
        (run.time_to(best) or run.allowed, run.time_to(best) is None, name)
        for name, run in runs.items()
        if name != "ours" and run.status not in ("INEXPRESSIBLE", "CRASHED")
    ]
    if not times:
        return None
    seconds, missed, name = min(times)
    return name, seconds, not missed
