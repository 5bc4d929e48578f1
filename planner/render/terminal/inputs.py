"""What `validate` and `example` print."""

from rich.console import Console

from planner.documents.results import Examples, Validation
from planner.model.wording import names
from planner.render.terminal.parts import listing, show_next
from planner.render.text import counted, line

MOST_FLAWS = 30


def show_validation(out: Console, result: Validation) -> None:
    name = result.scenario or result.event
    out.print(line((f"Valid {result.kind} file", "bold green"), f": {name}"))
    sizes = [
        counted(result.activities, "activity", "activities"),
        counted(result.resources, "resource"),
        counted(result.commitments, "commitment"),
    ]
    if result.kind == "scenario":
        sizes += [counted(len(result.facts), "incident entry", "incident entries")]
        sizes += [counted(result.candidates, "candidate plan")]
    out.print(line(", ".join(sizes) + "."))
    if result.unplaced:
        out.print(line(f"Still to be placed: {names(result.unplaced)}."))
    flaws, broken = ([each.message for each in found] for found in (result.flaws, result.broken))
    heading = f"{counted(len(flaws), 'flaw')} in the published plan, which a repair may leave alone"
    listing(out, heading, "bold yellow", flaws, MOST_FLAWS)
    listing(out, "The published plan breaks these commitments", "bold red", broken, MOST_FLAWS)
    listing(out, "Worth a look", "bold", result.notes, MOST_FLAWS)
    if not (flaws or broken or result.unplaced):
        out.print("The published plan has no clash and breaks no commitment.")
    show_next(out, result.next)


def show_examples(out: Console, result: Examples) -> None:
    groups = (("wrote", result.written), ("same ", result.unchanged), ("kept ", result.kept))
    for word, paths in groups:
        remark = "  (edited, so left alone)" if paths is result.kept else ""
        for path in paths:
            out.print(line((f"{word} ", "dim"), str(path), (remark, "yellow")), soft_wrap=True)
    show_next(out, result.next)
