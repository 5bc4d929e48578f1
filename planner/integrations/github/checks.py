"""What a commit's check runs and statuses add up to."""

import contextlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

from planner.delivery.evidence import Value
from planner.integrations.github.replies import (
    CheckRun,
    CheckRuns,
    NoAnswer,
    Source,
    Statuses,
    WorkflowRuns,
    read,
)
from planner.model.proof import Checks

_NEGATIVE = ("failure", "error", "cancelled", "timed_out", "action_required", "startup_failure", "stale")


@dataclass(frozen=True)
class _Result:
    name: str
    app: str
    outcome: str
    link: str | None
    time: str | None


def _workflows(source: Source, base: str, commit: str, runs: list[CheckRun]) -> dict[int | None, object]:
    """Which workflow each suite belongs to, asked only when two suites of one app share a check name."""
    suites = Counter(key[:2] for key in {(run.app, run.name, run.check_suite) for run in runs})
    if any(count > 1 and app and app.slug == "github-actions" for (app, _), count in suites.items()):
        # Without an answer every suite counts by itself, which can only be stricter.
        with contextlib.suppress(NoAnswer):
            found = read(source, f"{base}/actions/runs", WorkflowRuns, "workflow_runs", head_sha=commit)
            return {run.check_suite_id: (run.workflow_id, run.event) for run in found.workflow_runs}
    return {}


def _whole(found: int, total: int, what: str) -> None:
    if found != total:
        raise NoAnswer(f"GitHub counts {total:,} {what} but sent {found:,}; try again", "missing")


def _runs(source: Source, base: str, commit: str) -> list[_Result]:
    reply = read(source, f"{base}/commits/{commit}/check-runs", CheckRuns, "check_runs", filter="latest")
    runs = sorted({run.id: run for run in reply.check_runs}.values(), key=lambda run: run.id)
    _whole(len(runs), reply.total_count, "check runs")
    if stray := next((run for run in runs if run.head_sha != commit), None):
        raise NoAnswer(f"{stray.name} ran on {stray.head_sha[:12]}, not on {commit[:12]}", "mismatched")
    workflows = _workflows(source, base, commit, runs)
    latest: dict[object, _Result] = {}
    for run in runs:
        app = run.app.slug if run.app else ""
        suite = run.check_suite.id if run.check_suite else -run.id
        outcome = (run.conclusion or "without a conclusion") if run.status == "completed" else run.status
        result = _Result(run.name, app, outcome, run.html_url, run.completed_at)
        latest[app, workflows.get(suite, suite), run.name] = result
    return list(latest.values())


def _statuses(source: Source, base: str, commit: str) -> list[_Result]:
    reply = read(source, f"{base}/commits/{commit}/status", Statuses, "statuses")
    _whole(len({each.id for each in reply.statuses}), reply.total_count, "commit statuses")
    return [
        _Result(each.context, "", each.state, each.target_url, each.updated_at) for each in reply.statuses
    ]


def _named(texts: list[str]) -> str:
    return ", ".join(texts[:5]) + (f" and {len(texts) - 5:,} more" if len(texts) > 5 else "")


def tally(source: Source, base: str, commit: str, asked: Checks) -> dict[str, Any]:
    """The fields of the `checks` finding. Only success is a yes, and no checks at all is unknown."""
    results: list[_Result] = []
    gaps: list[NoAnswer] = []
    for part in (_runs,) if asked.apps else (_runs, _statuses):
        try:
            results += part(source, base, commit)
        except NoAnswer as gap:
            gaps.append(gap)
            break
    results = [each for each in results if not asked.required or each.name in asked.required]
    unlisted = [each for each in results if asked.apps and each.app not in asked.apps]
    results = [each for each in results if not asked.apps or each.app in asked.apps]
    failed = [each for each in results if each.outcome in _NEGATIVE]
    if gaps and not failed:
        raise gaps[0]
    absent = sorted(set(asked.required) - {each.name for each in results})
    others = [f"{each.name} {each.outcome}" for each in failed or results if each.outcome != "success"]
    others += [f"{name} did not run" for name in absent]
    green, total = sum(each.outcome == "success" for each in results), len(results) + len(absent)
    value: Value = "no" if failed else "yes" if total and not others else "unknown"
    notes = [f"{green:,} of {total:,} checks succeeded" if total else "no checks ran", _named(others)]
    if unlisted:
        notes.append("not from a listed app: " + _named([f"{each.name} by {each.app}" for each in unlisted]))
    return {
        "value": value,
        "summary": "; ".join(filter(None, notes)),
        "time": max((each.time for each in results if each.time), default=None),
        "defect": "unlisted" if unlisted else None,
        **({"source": failed[0].link} if failed and failed[0].link else {}),
    }
