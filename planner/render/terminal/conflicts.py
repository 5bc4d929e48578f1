"""Why something is impossible, and the ways out."""

from collections.abc import Sequence

from rich.console import Console

from planner.documents.reasons import Cancellation, Conflict, WayOut
from planner.model.money import show_money
from planner.model.wording import capitalised, counted, names
from planner.render.terminal.parts import MOST_LISTED, bullets
from planner.render.text import hanging, line

MOST_WAYS = 8
_LABELS = {"incident": "incident", "promise": "promise", "limit": "limit", "request": "you ask"}


def show_causes(out: Console, conflict: Conflict, indent: int = 2) -> None:
    for cause in conflict.causes[:MOST_LISTED]:
        out.print(hanging(line((_LABELS[cause.kind].ljust(8), "dim")), cause.sentence, indent))
    if more := len(conflict.causes[MOST_LISTED:]):
        out.print(line((f"{' ' * indent}and {more:,} more; --json lists them all", "dim")))


def _consequence(way: WayOut) -> str:
    if not way.enough:
        return (
            "Another conflict would remain."
            if way.enough is False
            else "Time ran out on the rest of the plan."
        )
    spends = (
        f", spends {show_money(way.extra_cost, way.currency)}"
        if way.extra_cost and way.kind != "budget"
        else ""
    )
    cancels = f", cancels {names(way.cancelled, 3)}" if way.cancelled else ""
    rough = "" if way.optimal else " A better one may exist."
    return f"Gives a plan of {counted(way.points or 0, 'point')}{spends}{cancels}.{rough}"


def _show_ways(out: Console, heading: str, ways: Sequence[WayOut]) -> None:
    if not ways:
        return
    out.print()
    out.print(line((heading, "bold")))
    for number, way in enumerate(ways[:MOST_WAYS], 1):
        sentence = capitalised(way.sentence)
        out.print(hanging(f"{number}.", line((f"{sentence}.", "green" if way.enough else "")), 2))
        out.print(hanging(" ", _consequence(way), 3))
        if way.edit:
            out.print(hanging(" ", line((f"Edit: {way.edit}", "dim")), 3))
    if more := len(ways[MOST_WAYS:]):
        out.print(line((f"  and {more:,} more; --json lists them all", "dim")))


def show_conflict(out: Console, conflict: Conflict) -> None:
    out.print()
    if conflict.shortage:
        out.print(line((f"{conflict.shortage}.", "bold")))
    out.print(line(f"For {conflict.summary}, these cannot all hold:"))
    show_causes(out, conflict)
    if conflict.minimal:
        out.print(line(("Each is needed: without any one of them, this conflict is gone.", "dim")))
    else:
        out.print(line(("That is proved. It is not proved that every one of them is needed.", "dim")))
    show_ways_out(out, conflict)


def show_ways_out(out: Console, conflict: Conflict) -> None:
    enough = [way for way in conflict.ways_out if way.enough]
    _show_ways(out, "Ways out, each tested. Any one is enough", enough)
    partial = [way for way in conflict.ways_out if not way.enough]
    _show_ways(
        out,
        "These end this conflict, but are not shown to be enough",
        partial[: max(0, MOST_WAYS - len(enough))],
    )
    if conflict.untried or not conflict.ways_out:
        out.print()
        late = f"Time ran out on {counted(conflict.untried, 'possible way')} out; raise --time-limit."
        out.print(late if conflict.untried else "No single small change was found that ends it.")


def show_cancellations(out: Console, cancellations: Sequence[Cancellation]) -> None:
    """Only the first has its causes listed; `why` lists any other's."""
    if not cancellations:
        return
    out.print()
    out.print(line(("Why it cancels", "bold")))
    unproved = [each.activity for each in cancellations if each.finding == "unproved"]
    known = [each for each in cancellations if each.finding != "unproved" or len(unproved) == 1]
    detailed = next((each for each in known if each.conflict), None)
    for each in known[:MOST_LISTED]:
        bullets(out, [each.sentence])
        if each is detailed and each.conflict:
            own = ("happens", "cancel_only")
            causes = tuple(c for c in each.conflict.causes if not (c.kind == "request" and c.rule in own))
            show_causes(out, each.conflict.model_copy(update={"causes": causes}), 6)
    if more := len(known[MOST_LISTED:]):
        bullets(out, [f"and {more:,} more; --json lists them all"])
    if len(unproved) > 1:
        bullets(out, [f"time ran out before it was proved that {names(unproved)} had to go"])
