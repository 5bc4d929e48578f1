"""Tools that read an incident and answer it."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from pydantic import Field

from planner.api import planning
from planner.api.trouble import Trouble
from planner.documents.results import Plans, Reach
from planner.ledger.plans import find_plan
from planner.mcp.root import Root
from planner.mcp.summaries import Plan, Question, clipped, plan_of, question_of
from planner.mcp.tool import tool
from planner.model.base import Frozen
from planner.model.findings import SearchStatus
from planner.render.text import SHORT_HASH, command_line

Seconds = Annotated[float, Field(gt=0, le=600, description="Seconds to search for.")]


class Incident(Frozen):
    file: str
    """A scenario file, or a commitments file with lose, delay or overrun. A path from the server's root."""
    lose: tuple[str, ...] = ()
    """Rooms, people or machines that are unavailable, by id or name."""
    during: tuple[str, ...] = ()
    """When they are: "13:00-17:00" or "2026-11-07 13:00-17:00". Default: always."""
    delay: tuple[str, ...] = ()
    """Each as "ACTIVITY=15m" or "ACTIVITY=14:30"."""
    overrun: tuple[str, ...] = ()
    """Each as "ACTIVITY=15m"."""
    now: str | None = None
    """Default: the real clock, while the event is under way."""
    notice: str | None = None
    """Nothing changed starts sooner than this after now, such as "15m"."""

    def trouble(self) -> Trouble:
        return Trouble(**{key: getattr(self, key) for key in Incident.model_fields if key != "file"})


class Reached(Frozen):
    id: str
    label: str | None = None
    detail: str | None = None
    path: str
    """From the incident to it."""


class Impact(Question):
    counts: dict[str, int]
    displaced: list[Reached]
    """Activities that cannot stay as they are."""
    at_risk: list[Reached]
    """Activities that can stay unless a displaced one pushes them."""
    commitments: list[Reached]
    stakeholders: list[str]


def _reached(tree: Iterable[Reach], path: tuple[str, ...] = ()) -> Iterator[tuple[str, Reached]]:
    for each in tree:
        label = None if each.label == each.id else each.label
        label = clipped(label) if each.kind == "activity" else label
        # A chain of tasks can be hundreds long.
        steps = path if len(path) < 5 else (*path[:2], "...", path[-1])
        yield each.kind, Reached(id=each.id, label=label, detail=each.detail or None, path=" > ".join(steps))
        yield from _reached(each.reaches, (*path, each.label if each.kind == "incident" else each.id))


@tool("reads")
def impact(root: Root, given: Incident) -> Impact:
    """The activities, promises and people that an incident reaches, and by which path. It writes nothing."""
    found = planning.impact(root.question(given.file, given.trouble()))
    first: dict[tuple[str, str], Reached] = {}
    for kind, each in _reached(found.tree):
        first.setdefault((kind, each.id), each)
    kinds = {"displaced": "activity", "at_risk": "activity", "commitments": "commitment"}
    return Impact(
        **question_of(found),
        **{key: [first[kind, name] for name in getattr(found, key)] for key, kind in kinds.items()},
        counts={key: len(getattr(found, key)) for key in (*kinds, "stakeholders")},
        stakeholders=list(found.stakeholders),
    )


class Search(Frozen):
    status: SearchStatus
    """Only OPTIMAL and INFEASIBLE are proved. UNKNOWN is out of time, not impossible."""
    bound: int | None = None
    """No plan has fewer points."""


class Judged(Question):
    best: str | None = None
    """The hash of the usable plan with the fewest points. Absent if none is usable."""
    next: str
    plans: list[Plan]


class Evaluation(Judged):
    undecided: list[str]
    """Candidates that fail so far, though more time might save them."""


class Repairs(Judged):
    search: Search | None = None


def _next(result: Plans) -> str:
    if result.already_applied:
        return "A plan for this incident is already applied. Call status."
    if result.best is None:
        undecided = result.exit_code == 3
        return (
            "Time ran out undecided. Try a longer time_limit."
            if undecided
            else "None of these can be applied."
        )
    if result.best.verdict == "PASS":
        return "Nothing is applied yet. The best plan needs no approval: call apply if the user wants it."
    return (
        "Nothing is approved or applied. A person must approve, starting from: "
        f"{command_line('show', result.best.hash[:SHORT_HASH])}. With chat set up, call post instead."
    )


def _judged(root: Root, result: Plans) -> dict[str, object]:
    ledger = root.ledger
    entries = {each.hash: find_plan(ledger, each.hash).entries[0].number for each in result.plans}
    return {
        **question_of(result),
        "best": result.best and result.best.hash,
        "next": _next(result),
        "plans": [plan_of(each, entries[each.hash]) for each in result.plans],
    }


class Candidates(Frozen):
    file: str
    """A scenario file that lists plans. A path from the server's root."""
    time_limit: Seconds = planning.TIME_LIMIT


@tool("records")
def evaluate(root: Root, given: Candidates) -> Evaluation:
    """Judge and price the candidate plans that a scenario file lists, and record them as proposals."""
    result = planning.evaluate(root.question(given.file), time_limit=given.time_limit)
    return Evaluation.model_validate({**_judged(root, result), "undecided": result.undecided})


class Wanted(Incident):
    time_limit: Seconds = planning.TIME_LIMIT
    save_scenario: str | None = None
    """Keep the incident in this new .yaml file."""


@tool("records")
def plan(root: Root, given: Wanted) -> Repairs:
    """Search for the least disruptive repair, and record it as a proposal. It changes no schedule."""
    from dataclasses import replace

    saved = root.output(given.save_scenario) if given.save_scenario else None
    inputs = root.question(given.file, replace(given.trouble(), save_as=saved))
    result = planning.plan(inputs, time_limit=given.time_limit)
    search = result.search and Search(status=result.search.status, bound=result.search.bound)
    return Repairs.model_validate({**_judged(root, result), "search": search})


TOOLS = [impact, evaluate, plan]
