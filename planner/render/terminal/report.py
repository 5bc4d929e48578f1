"""What the terminal says about a page."""

from typing import TYPE_CHECKING

from rich.console import Console

from planner.render.terminal.faults import show_faults
from planner.render.terminal.parts import show_voids
from planner.render.terminal.plans import show_no_plan
from planner.render.terminal.record import STATES
from planner.render.text import SHORT_HASH, line, next_step

if TYPE_CHECKING:
    from planner.reporting.results import Report


def show_report(out: Console, report: "Report") -> None:
    out.print(line("Wrote ", (str(report.output), "bold"), ". Open it in a browser."), soft_wrap=True)
    search = report.searched.search if report.searched else None
    if lead := report.lead:
        state = STATES.get(lead.state, ("not recorded", "dim"))
        out.print(line(f"It opens on plan {lead.hash[:SHORT_HASH]} ({lead.name}): ", state, "."))
    elif report.searched_outdated:
        out.print("The last incident had no plan, and the commitments have been edited since.")
    elif search and not search.found_plan:
        show_no_plan(out, search)
        if report.searched and report.searched.conflict:
            out.print("The page says why.")
    show_faults(out, report.faults)
    show_voids(out, report.voids)
    if report.next:
        next_step(out, *report.next)


def show_addresses(out: Console, url: str, public_url: str, *, read_only: bool, local: bool) -> None:
    out.print(line("For organisers: ", (url, "bold cyan")), soft_wrap=True)
    out.print(line("For everyone:   ", (public_url, "cyan")), soft_wrap=True)
    power = "sees the budget and the log" if read_only else "can approve and apply plans"
    out.print(f"Whoever has the first address {power}. Ctrl-C stops the server.")
    if local:
        out.print("Both open only on this machine. For phones on your network, add --host 0.0.0.0.")
    else:
        out.print("Nothing is encrypted, so use the first only on a network that you trust.")
