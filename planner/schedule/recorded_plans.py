"""Plans as they were proposed, and the history of those that were applied."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from planner.documents.event import Event
from planner.documents.plan import PlanDocument, Stage
from planner.documents.plan_bytes import bytes_of
from planner.documents.scenario import Incident
from planner.documents.views import PlanView, SearchView
from planner.errors import BadInput
from planner.ledger.clock import local_user
from planner.ledger.folder import both_ways
from planner.ledger.log import Damaged, Entry, Ledger
from planner.model.arguments import argument
from planner.model.canonical import data_of, digest
from planner.model.incident import Outage, ResourceFact, SwapFact
from planner.model.time import minutes_of
from planner.schedule.entries import PlanApplied, Proposed, SearchClaim, StoredOrigin, StoredPlan
from planner.schedule.history import in_force
from planner.schedule.review import stage_of

PROPOSED = Proposed.KIND
APPLIED = PlanApplied.KIND
NO_PLAN = "no_plan"
SHORTEST_PREFIX = 8


@dataclass(frozen=True)
class Origin:
    """The files that a plan was made from, which are read again to see whether it is stale."""

    commitments: Path | None = None
    scenario: Path | None = None
    """None if the incident did not come from a file exactly as it stands there."""
    title: str | None = None
    """The scenario's name."""
    real_clock: bool = False
    """The scenario gave no `now`."""


def record_plan(ledger: Ledger, plan: PlanView, origin: Origin, search: SearchView | None = None) -> Entry:
    """Store a plan under its hash. Repeating that adds nothing, unless a search has failed since."""
    event = plan.document.situation.event
    files = {"commitments": origin.commitments, "scenario": origin.scenario}
    source = StoredOrigin(
        files={role: tuple(both_ways(path, ledger.folder)) for role, path in files.items() if path},
        title=origin.title,
        real_clock=origin.real_clock,
    )
    with ledger.locked():
        earlier = ledger.entries(event.name, PROPOSED, subject=plan.hash)
        body = Proposed(
            name=plan.name,
            title=plan.title,
            verdict=plan.verdict,
            points=plan.points,
            previous=plan.document.situation.previous,
            search=SearchClaim(status=search.status, bound=search.bound) if search else None,
            origin=source,
            stored=earlier[0].read(Proposed).stored if earlier else _store(ledger, plan.document),
            by=local_user(),
        )
        if earlier and earlier[-1].read(Proposed).origin == source:
            failed = ledger.last(event.name, NO_PLAN)
            for entry in reversed(earlier):
                same = entry.read(Proposed).model_copy(update={"by": body.by}) == body
                if same and not (failed and failed.number > entry.number):
                    return entry
        return ledger.write(event.name, body, plan.hash)


def _store(ledger: Ledger, document: PlanDocument) -> StoredPlan:
    before, commitments, after = bytes_of(document)
    return StoredPlan(commitments=ledger.keep(commitments), rest=ledger.keep(before + after), at=len(before))


@dataclass(frozen=True)
class Proposal:
    """A stored plan, and every time it was recorded."""

    ledger: Ledger
    entries: list[Entry]

    @property
    def hash(self) -> str:
        return self.entries[0].subject

    @property
    def event(self) -> str:
        return self.entries[0].event

    @property
    def requester(self) -> str:
        return self.entries[0].read(Proposed).by

    @property
    def commitments(self) -> str:
        """The digest of the commitments that it was made from."""
        return self.entries[0].read(Proposed).stored.commitments

    @property
    def records(self) -> list[Proposed]:
        return [entry.read(Proposed) for entry in self.entries]

    @property
    def latest(self) -> Proposed:
        return self.entries[-1].read(Proposed)

    @property
    def search(self) -> SearchClaim | None:
        """The strongest claim that a search made for it."""
        claims = [each.search for each in self.records if each.search]
        return max(claims, key=lambda claim: (claim.status == "OPTIMAL", claim.bound or 0), default=None)

    @property
    def origin(self) -> Origin:
        origin, found = self.latest.origin, {}
        for role, ways in origin.files.items():
            paths = [(self.ledger.folder / way).resolve() for way in ways]
            found[role] = next((path for path in paths if path.exists()), paths[0])
        return Origin(found.get("commitments"), found.get("scenario"), origin.title, origin.real_clock)

    def content(self) -> bytes:
        """The bytes that were hashed."""
        stored = self.entries[0].read(Proposed).stored
        rest = self.ledger.kept(stored.rest)
        content = rest[: stored.at] + self.ledger.kept(stored.commitments) + rest[stored.at :]
        if digest(content) != self.hash:
            raise Damaged(self.ledger.folder, f"the plan of entry {self.entries[0].number} has another hash")
        return content

    def _rest(self) -> dict[str, Any]:
        stored = self.entries[0].read(Proposed).stored
        rest = self.ledger.kept(stored.rest)
        return dict(json.loads(rest[: stored.at] + b"null" + rest[stored.at :]))

    def outline(self) -> dict[str, Any]:
        """Its situation as JSON data, less the commitments: quick however large the event is."""
        return dict(self._rest()["situation"])

    def document(self) -> PlanDocument:
        self.content()  # Its two parts must add up to its hash.
        data = self._rest()
        data["situation"]["event"] = self.ledger.parsed(self.commitments, Event)
        return PlanDocument.model_validate(data)


def find_plan(ledger: Ledger, prefix: str) -> Proposal:
    """The one plan whose hash starts so."""
    if not isinstance(prefix, str):
        remedy = "Pass its .best" if hasattr(prefix, "best") else "A search that found none has no best"
        raise BadInput(f"this {type(prefix).__name__} is not a plan or a plan's hash. {remedy}")
    digits = prefix.strip().lower()
    if not re.fullmatch(rf"[0-9a-f]{{{SHORTEST_PREFIX},64}}", digits):
        raise BadInput(
            f'"{prefix}" is not a plan\'s hash. Give its first {SHORTEST_PREFIX} digits or more; '
            "planner status lists them."
        )
    matches = ledger.subjects(PROPOSED, digits)
    if len(matches) > 1:
        raise BadInput(f"{digits} starts {len(matches)} plans' hashes. Give more digits:", *matches)
    if not matches:
        raise BadInput(
            f"No plan {digits} in {ledger.folder}. Run planner evaluate or planner plan first, or "
            f"name the right folder with {argument('state')}."
        )
    return Proposal(ledger, ledger.entries(None, PROPOSED, subject=matches[0]))


def history(ledger: Ledger, name: str) -> tuple[Stage, ...]:
    """An event's applied plans, oldest first."""
    return tuple(_stage(ledger, each) for each in ledger.entries(name, APPLIED))


def _stage(ledger: Ledger, applied: Entry) -> Stage:
    stage = Stage.model_validate_json(ledger.kept(applied.read(PlanApplied).stage))
    if stage.waived and not stage.waivers:
        # A version 1 stage does not say how far its waivers go, but its plan does.
        document = find_plan(ledger, applied.subject).document()
        stage = stage.model_copy(update={"waivers": stage_of(document).waivers})
    ahead = (stage.scenario.now or 0) > minutes_of(applied.time)
    return stage.model_copy(update={"ahead": True}) if ahead else stage


def already_applied(
    ledger: Ledger, stages: Sequence[Stage], scenario: Incident, origin: Origin
) -> Stage | None:
    """The applied plan that answered this scenario, as written: without `now`, any time matches."""
    if not (standing := in_force(stages)):
        return None
    asked = _essence(scenario, with_clock=scenario.now is not None)
    if not asked.keys() - {"now"}:
        return None
    for index, stage in reversed(list(enumerate(standing))):
        if _essence(stage.scenario, with_clock=scenario.now is not None) != asked:
            continue
        if any(_overrides(later, stage) for later in standing[index + 1 :]):
            return None
        if not can_recur(scenario) or _is_named_alike(find_plan(ledger, stage.hash).origin, origin):
            return stage
    return None


def can_recur(scenario: Incident) -> bool:
    """Whether stating it twice means more than stating it once, as when a second unit breaks."""
    return any(
        (isinstance(fact, Outage) and fact.units)
        or (isinstance(fact, ResourceFact) and fact.stock is not None)
        for fact in scenario.incident
    )


def _is_named_alike(then: Origin, now: Origin) -> bool:
    if then.title or now.title:
        return then.title == now.title
    return then.scenario == (now.scenario and now.scenario.resolve())


def hashed_part(scenario: Incident) -> Incident:
    return Incident.model_construct(**{key: getattr(scenario, key) for key in Incident.model_fields})


def _essence(scenario: Incident, *, with_clock: bool) -> dict[str, Any]:
    """The notice only limits a repair, and the same facts need no second one."""
    ignored = ("notice",) if with_clock else ("notice", "now")
    return {key: value for key, value in data_of(hashed_part(scenario)).items() if key not in ignored}


def _overrides(later: Stage, stage: Stage) -> bool:
    """Whether a later plan changed what a fact says, after which the same news can come again."""
    return any(
        _subject(new) == _subject(old) and not (isinstance(new, Outage) and isinstance(old, Outage))
        for new in later.scenario.incident
        for old in stage.scenario.incident
    )


def _subject(fact: Any) -> Any:
    if isinstance(fact, SwapFact):
        return {fact.swap, fact.other}
    return getattr(fact, next(key for key in type(fact).model_fields if key != "during"))
