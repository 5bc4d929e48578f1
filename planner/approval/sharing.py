"""Files that carry a plan's hashed bytes, from which nothing can be left out."""

from typing import TYPE_CHECKING

from pydantic import BaseModel

from planner.approval.views import Written
from planner.documents.event import Event
from planner.documents.plan import PlanDocument
from planner.errors import Refused
from planner.formats.exchange import write_document
from planner.ledger.folder import Location
from planner.model.arguments import argument

if TYPE_CHECKING:
    from planner.approval.judged_plan import PlanFile


def _private_parts(plan: PlanDocument, pinned: Event | None) -> list[str]:
    events = [plan.situation.event, *([pinned] if pinned else [])]
    resources = [*plan.situation.known_things()[0].values(), *events[-1].resources.values()]
    held = {
        "the roster of attendees": any(each.roster for each in events),
        "people's access needs": any(each.access for each in resources),
        "people's email addresses": any(each.email for each in resources)
        or any("@" in (each.sender or "") for each in events),
    }
    return [what for what, is_held in held.items() if is_held]


def write_with_plan(
    output: Location, document: BaseModel, carried: "PlanFile", *, force: bool, keep_private: bool
) -> Written:
    """Write a plan file or bundle. With personal details in it, only if asked, and as a private file."""
    private = _private_parts(carried.plan, carried.pinned)
    if private and not keep_private:
        raise Refused(
            f"{output} would hold {' and '.join(private)}, which the plan's hash covers. If its "
            f"reader may see them, add {argument('keep_private')}. A report or a receipt holds none "
            "of them."
        )
    file = write_document(output, document, force=force, private=bool(private))
    return Written(plan_hash=carried.hash, file=file)
