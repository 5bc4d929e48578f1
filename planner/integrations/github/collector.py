"""Turns a pull request, its checks and its deployment into findings: yes, no or unknown."""

from collections.abc import Callable, Mapping
from typing import Any

from planner.delivery.evidence import Evidence, Kind, Observation
from planner.integrations.github.checks import tally
from planner.integrations.github.replies import (
    Comparison,
    Deployments,
    DeploymentStatuses,
    Issue,
    NoAnswer,
    Pull,
    Source,
    read,
)
from planner.model.proof import Checks, Deployed, Merged, Requirement

Fields = dict[str, Any]


def _pull(source: Source, base: str, number: int | None) -> Pull:
    if number is None:
        raise NoAnswer("no pull request is named yet. Name it with assess --pull NUMBER")
    pull = read(source, f"{base}/pulls/{number}", Pull)
    if pull.number != number:
        raise NoAnswer(f"asked for pull request {number}, got {pull.number}", "mismatched")
    if pull.merged and not pull.merge_commit_sha:
        raise NoAnswer(f"pull request {number} is merged, but GitHub names no merge commit", "malformed")
    return pull


def _merged(pull: Pull, asked: Merged) -> Fields:
    name, branch = f"{asked.github}#{pull.number}", pull.base.ref if pull.base else ""
    about = {"source": pull.html_url, "commit": pull.head.sha}
    if not pull.merged:
        waiting = pull.state == "open"
        summary = f"{name} is open, not merged" if waiting else f"{name} was closed without merging"
        return about | {"value": "no", "summary": summary, "pending": waiting}
    about |= {"commit": pull.merge_commit_sha, "time": pull.merged_at}
    if asked.into not in (None, branch):
        return about | {"value": "no", "summary": f"{name} was merged into {branch}, not {asked.into}"}
    return about | {"value": "yes", "summary": f"{name} is merged" + (f" into {branch}" if branch else "")}


def _merge_commit(pull: Pull) -> str:
    if not (pull.merged and pull.merge_commit_sha):
        raise NoAnswer("the pull request is not merged")
    return pull.merge_commit_sha


def _checks(source: Source, base: str, pull: Pull, asked: Checks) -> Fields:
    commit = pull.head.sha if asked.commit == "head" else _merge_commit(pull)
    page = (
        pull.html_url and f"{pull.html_url.rpartition('/pull/')[0] or pull.html_url}/commit/{commit}/checks"
    )
    return {"source": page, "commit": commit} | tally(source, base, commit, asked)


def _deployed(source: Source, base: str, pull: Pull, asked: Deployed) -> Fields:
    merge, place = _merge_commit(pull), asked.environment
    listed = read(source, f"{base}/deployments", Deployments, "items", environment=place).items
    there = [each for each in listed if each.environment.casefold() == place.casefold()]
    if not there:
        raise NoAnswer(f"GitHub records no deployment to {place}")
    # They come in no promised order, and an old success says nothing about what runs now.
    newest = max(there, key=lambda each: (each.created_at, each.id))
    statuses = read(source, f"{base}/deployments/{newest.id}/statuses", DeploymentStatuses, "items").items
    name = f"the newest deployment to {place}"
    if not statuses:
        raise NoAnswer(f"{name} has no status yet")
    status = max(statuses, key=lambda each: (each.created_at, each.id))
    about = {
        "source": status.log_url or status.target_url or status.url,
        "commit": newest.sha,
        "time": status.created_at.isoformat().replace("+00:00", "Z"),
    }
    if status.state in ("failure", "error"):
        return about | {"value": "no", "summary": f"{name} ended in {status.state}", "pending": True}
    if status.state != "success":
        return about | {"value": "unknown", "summary": f"{name} is {status.state}"}
    relation = "identical"
    if newest.sha != merge:
        relation = read(source, f"{base}/compare/{merge}...{newest.sha}", Comparison, per_page="1").status
    if relation in ("ahead", "identical"):
        return about | {"value": "yes", "summary": f"{name} succeeded and contains the merge"}
    if relation in ("behind", "diverged"):
        return about | {"value": "no", "summary": f"{name} does not contain the merge", "pending": True}
    raise NoAnswer(f'GitHub compares the deployment with the merge as "{relation}"', "malformed")


def observe(source: Source, proof: Mapping[str, Requirement], number: int | None) -> Observation:
    """A finding for each item of a proof that GitHub can answer. A failure to ask is an unknown."""
    merged = proof["merged"]
    assert isinstance(merged, Merged)
    base = f"repos/{merged.github}"
    pull: Pull | NoAnswer
    try:
        pull = _pull(source, base, number)
    except NoAnswer as gap:
        pull = gap

    def finding(kind: Kind, find: Callable[[Pull], Fields]) -> Evidence:
        try:
            if isinstance(pull, NoAnswer):
                raise NoAnswer(str(pull), pull.defect if kind == "merged" else None)
            fields = find(pull)
        except NoAnswer as gap:
            fields = {"value": "unknown", "summary": str(gap), "defect": gap.defect}
        return Evidence(name=kind, kind=kind, producer="github", recorded=source.recorded, **fields)

    found = {"merged": finding("merged", lambda pull: _merged(pull, merged))}
    if isinstance(checks := proof.get("checks"), Checks):
        found["checks"] = finding("checks", lambda pull: _checks(source, base, pull, checks))
    if isinstance(deployed := proof.get("deployed"), Deployed):
        found["deployed"] = finding("deployed", lambda pull: _deployed(source, base, pull, deployed))
    if isinstance(pull, NoAnswer):
        return Observation(repository=merged.github, pull=number, evidence=tuple(found.values()))
    live = found.get("deployed")
    return Observation(
        repository=merged.github,
        pull=number,
        title=pull.title,
        author=pull.user.login if pull.user else None,
        head=pull.head.sha,
        merge=pull.merge_commit_sha if pull.merged else None,
        deployed=live.commit if live and live.value == "yes" else None,
        evidence=tuple(found.values()),
    )


def read_issue(source: Source, repository: str, number: int) -> Issue:
    return read(source, f"repos/{repository}/issues/{number}", Issue)
