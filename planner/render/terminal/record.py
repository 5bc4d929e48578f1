"""The receipt of an apply, status, the timeline, and lists of checks."""

import itertools
import re
from operator import attrgetter

from rich.console import Console
from rich.text import Text

from planner.approval.receipts import LOCAL_ONLY, RECEIPT
from planner.approval.views import Applied, Diagnosis, EventStatus, PlanStatus, Status, Timeline, Verification
from planner.model.money import show_money
from planner.model.wording import timestamp_text
from planner.render.terminal.faults import show_faults
from planner.render.terminal.parts import bullets, listing, nearby, show_voids
from planner.render.text import SHORT_HASH, Trimmed, counted, line, next_step, table
from planner.wording.approvals import STATE_WORDS
from planner.wording.approved import voided

STATE_COLOURS = {
    "FAIL": "red",
    "STALE": "red",
    "REJECTED": "red",
    "AWAITING_APPROVAL": "yellow",
    "APPROVED": "cyan",
    "READY": "cyan",
    "APPLIED_LOCALLY": "green",
}
STATES = {state: (STATE_WORDS[state], colour) for state, colour in STATE_COLOURS.items()}
_RESULTS = {"ok": ("ok", "green"), "failed": ("FAILED", "bold red"), "skipped": ("skipped", "dim")}
_KINDS = {
    "incident": "red",
    "no_plan": "red",
    "approved": "cyan",
    "applied": "green",
    "rejected": "red",
    "revoked": "red",
}
_MOST_APPLIED = 10


_entry = attrgetter("entry")


def show_applied(out: Console, result: Applied) -> None:
    short = result.plan_hash[:SHORT_HASH]
    if result.already_applied:
        out.print(
            line(("Already applied", "bold"), ". Its files are as written, and this is the same receipt.")
        )
    for name, aside in result.restored.items():
        out.print(line(f"Restored {name}" + (f"; the edited copy is {aside}" if aside else "")))
    out.print(line((LOCAL_ONLY, "bold green")))
    out.print(line(("In ", "dim"), nearby(result.directory)), soft_wrap=True)
    names = dict.fromkeys("".join(name.partition("/")[:2]) for name in (*result.receipt.files, RECEIPT))
    bullets(out, [", ".join(names)])
    out.print()
    for text in result.receipt.lines:
        out.print(line(text), soft_wrap=True)
    out.print()
    if result.voided:
        out.print(line((voided(result.voided), "bold yellow")))
    if result.post:
        out.print(line(f"The receipt is in chat, as post {result.post}."))
    if result.post_error:
        out.print(line(("The receipt is not confirmed in chat: ", "yellow"), result.post_error))
        next_step(out, "post", short, label="To try again")
    if result.source:
        purpose = (
            "To write it into pretalx" if result.source == "pretalx" else "To list the edits for your tool"
        )
        next_step(out, "push", short, label=purpose)
    next_step(out, "verify", short)


def show_status(out: Console, status: Status) -> None:
    if not status.events:
        out.print(line(f"Nothing is recorded in {nearby(status.folder)} yet."))
        next_step(out, "plan", "FILE", "--lose", "RESOURCE", label="If something fails")
        return
    for event in status.events:
        _show_event(out, event)
        out.print()
    out.print(line((f"{counted(status.entries, 'entry', 'entries')} in {nearby(status.folder)}", "dim")))
    newest_first = sorted(
        (plan for event in status.events for plan in event.plans), key=lambda plan: -plan.entry
    )
    failed = max((each for event in status.events for each in event.unanswered), key=_entry, default=None)
    if status.approved:
        next_step(out, "apply", status.approved[0][:SHORT_HASH])
    elif failed and failed.next and failed.entry > max(map(_entry, newest_first), default=0):
        next_step(out, *failed.next)
    elif usable := [plan for plan in newest_first if plan.state in ("READY", "AWAITING_APPROVAL")]:
        # Options are recorded after the best plan, so the newest is seldom the one to take.
        rivals = (plan for plan in usable if plan.scenario == usable[0].scenario)
        next_step(out, "show", min(rivals, key=lambda plan: plan.points).hash[:SHORT_HASH])
    elif mend := next((each.faults.next for each in status.events if each.faults and each.faults.next), None):
        next_step(out, *mend)
    else:
        next_step(out, "verify" if any(event.applied for event in status.events) else "log")


def _plan_row(plan: PlanStatus) -> tuple[str, Text, Text]:
    named = f"{plan.scenario}, {plan.name}" if plan.scenario else plan.name
    priced = "" if plan.verdict == "FAIL" else f": {counted(plan.points, 'point')}"
    detail = line(f"{named}{priced}. ", (" ".join(plan.reasons[:2]), "dim"))
    return plan.hash[:SHORT_HASH], line(STATES["APPROVED" if plan.approved_by else plan.state]), detail


def _show_event(out: Console, event: EventStatus) -> None:
    notes = ["pinned" if event.pinned else "not pinned yet", f"{counted(len(event.applied), 'plan')} applied"]
    if event.total_cost is not None and event.currency:
        notes.append(f"{show_money(event.total_cost, event.currency)} in all")
    out.print(line((event.name, "bold"), (f"  {', '.join(notes)}", "dim")))
    rows = table("", "", "")
    rows.columns[0].no_wrap = True
    waiting = [plan for plan in event.plans if plan.approved_by]
    for plan in waiting:
        rows.add_row(*_plan_row(plan))
    for applied in event.applied[-_MOST_APPLIED:]:
        approved = f", approved by {', '.join(applied.approved_by)}" if applied.approved_by else ""
        about = f"{applied.scenario}: " if applied.scenario else ""
        detail = line(about, timestamp_text(applied.applied_at), approved)
        rows.add_row(applied.plan_hash[:SHORT_HASH], line(STATES[applied.state]), detail)
    for failed in event.unanswered:
        state = ("no plan", "red") if failed.status == "INFEASIBLE" else ("undecided", "yellow")
        rows.add_row("", line(state), line(f"{timestamp_text(failed.at)}: {failed.summary}"))
    others = [plan for plan in event.plans if not plan.approved_by]
    for plan in others:
        rows.add_row(*_plan_row(plan))
    if rows.row_count:
        out.print(Trimmed(rows))
    if waiting[1:] or any(plan.state in ("READY", "AWAITING_APPROVAL") for plan in others):
        show_voids(out, [plan.hash for plan in waiting])
    if event.faults:
        show_faults(out, event.faults)
    if event.unreadable:
        listing(out, "The current schedule cannot be checked", "bold red", event.unreadable.split("\n"))


def show_timeline(out: Console, timeline: Timeline) -> None:
    if not timeline.moments:
        out.print("Nothing is recorded yet.")
    if timeline.earlier:
        out.print(line(("Earlier entries are left out; --all shows them.", "dim")))
    days = itertools.groupby(
        timeline.moments, lambda each: (each.event, f"{each.at.astimezone():%Y-%m-%d %Z}")
    )
    for (event, day), moments in days:
        out.print(line((event, "bold"), (f"  {day}", "dim")))
        rows = table("", "", "", "", "")
        for column in rows.columns[:3]:
            column.no_wrap = True
        for each in moments:
            subject = (
                each.subject[:SHORT_HASH] if re.fullmatch("[0-9a-f]{64}", each.subject) else each.subject
            )
            stamp = (line((text, "dim")) for text in (str(each.entry), f"{each.at.astimezone():%H:%M}"))
            rows.add_row(
                *stamp, line((each.kind, _KINDS.get(each.kind, ""))), line(subject), line(each.summary)
            )
        out.print(Trimmed(rows))


def show_checks(out: Console, result: Diagnosis) -> None:
    for check in result.checks:
        word, style = _RESULTS[check.result]
        for text in check.detail.split("\n"):
            # One line each, so that a path in it can be copied.
            out.print(line((word.ljust(8), style), (f"{check.name}: ", "bold"), text.strip()), soft_wrap=True)


def show_verification(out: Console, result: Verification) -> None:
    show_checks(out, result)
    out.print()
    if result.ok:
        what = (
            counted(len(result.receipts), "applied plan")
            if result.receipts
            else "the ledger; no plan is applied"
        )
        out.print(line(("Verified", "bold green"), f": {what}."))
        listing(out, "This relies on the following", "bold", result.relies_on)
        return
    out.print(line(("Not verified.", "bold red")))
    for plan_hash in result.restorable:
        short = plan_hash[:SHORT_HASH]
        next_step(out, "apply", short, "--restore", label="To put the files back, keeping edited copies")
