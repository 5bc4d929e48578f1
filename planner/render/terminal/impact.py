"""The reach of an incident, as a tree."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text
from rich.tree import Tree

from planner.documents.results import Impact, Reach
from planner.model.wording import names
from planner.render.terminal.parts import show_next
from planner.render.terminal.question import show_question
from planner.render.text import counted, line

MOST_BRANCHES = 40
_ONE_LINE = 66
_STATES = {"displaced": (" DISPLACED", "bold red"), "at_risk": (" at risk", "yellow")}


def _label(reach: Reach) -> Text:
    if reach.kind == "commitment":
        promised = names(each.label for each in reach.reaches)
        label = line(
            ("promise ", "dim"), (reach.label, "magenta"), (f", to {promised}" if promised else "", "cyan")
        )
    else:
        style = "" if reach.kind == "activity" else "bold"
        label = line((reach.label, style), _STATES.get(reach.state or "", ""))
    detail = "as above" if reach.repeated else reach.detail
    if detail:
        label.append("  " if label.cell_len + len(detail) <= _ONE_LINE else "\n")
    return label + line((detail, "dim"))


def _grow(tree: Tree, reaches: Sequence[Reach]) -> None:
    again = [each for each in reaches if each.kind == "commitment" and each.repeated]
    branches = [each for each in reaches if each.kind != "stakeholder" and each not in again]
    shown = branches[:MOST_BRANCHES]
    if again:
        tree.add(
            line(
                (
                    f"{'promises' if again[1:] else 'promise'} {names(each.id for each in again)}, as above",
                    "dim",
                )
            )
        )
    for reach in shown:
        _grow(tree.add(_label(reach)), reach.reaches)
    if len(shown) < len(branches):
        tree.add(line((f"and {len(branches) - len(shown):,} more; --json lists them all", "dim")))


def show_impact(out: Console, result: Impact) -> None:
    if not show_question(out, result.model_copy(update={"facts": ()})):
        return
    for root in result.tree:
        tree = Tree(_label(root), guide_style="dim")
        _grow(tree, root.reaches)
        out.print()
        out.print(tree)
    out.print()
    if not (result.displaced or result.at_risk or result.commitments):
        out.print("Nothing is displaced, and no promise is at risk.")
    else:
        displaced = f"{counted(len(result.displaced), 'activity', 'activities')} displaced"
        more = f", {len(result.at_risk):,} more at risk" if result.at_risk else ""
        promises = counted(len(result.commitments), "promise") if result.commitments else "No promise"
        out.print(line((displaced, "bold"), f"{more}. {promises} at risk."))
        if result.stakeholders:
            out.print(line(f"Promised to: {names(result.stakeholders, 12)}."))
    show_next(out, result.next)
