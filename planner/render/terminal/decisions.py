"""The approval screen, and what each decision leads to."""

import json
from pathlib import Path
from typing import Any

from rich.console import Console

from planner.approval.requirement import Need
from planner.approval.state import Approval, ApprovalState
from planner.approval.statements import Ask, Signed, channels_of
from planner.approval.views import Decision, Posted, Publication, Shown, Written
from planner.model.money import plain
from planner.model.wording import timestamp_text
from planner.render.terminal.faults import show_faults
from planner.render.terminal.parts import bullets, listing, nearby, show_section, show_voids
from planner.render.terminal.plans import show_plan
from planner.render.terminal.record import STATES
from planner.render.text import SHORT_HASH, line, next_step
from planner.wording.approvals import cap_of, pinned_edits, recorded_search

OTHER_PLANS = "For another repair, plan again with --options 3, --avoid RESOURCE or --keep ACTIVITY."


def _given(approval: Approval) -> str:
    expires = timestamp_text(approval.expires)
    return f"{approval.signer} ({approval.channel}){cap_of(approval.terms)}, until {expires}"


def _next_signer(need: Need, standing: ApprovalState | None) -> str | None:
    done = {each.signer for each in standing.approvals if not each.objection} if standing else set()
    waiting = [*need.owners, *need.candidates()]
    return next((name for name in waiting if name not in done), None)


def _suggest_approval(
    out: Console, need: Need, standing: ApprovalState | None, target: str, remote: bool = False
) -> None:
    signer = _next_signer(need, standing)
    channel = channels_of(need.policy, signer or "")[0]
    words = [
        "approve",
        target,
        *(["--as", signer] if signer and (need.policy.approvers or need.owners) else []),
    ]
    if need.over_budget and (signer in need.candidates() or not need.policy.approvers):
        words += ["--max-extra", plain(need.over_budget)]
    if remote:
        next_step(out, *words, "--key", "KEY", "-o", "approval.json")
    elif channel == "mattermost":
        next_step(out, "post", target)
    elif channel == "ssh":
        next_step(out, *words, "--key", "KEY")
        next_step(out, "show", target, "-o", "plan.json", label="Or, to send it")
    else:
        next_step(out, *words)


def show_for_approval(out: Console, plan: Shown, *, in_full: bool = False) -> None:
    """All of this is drawn from the hashed bytes, but for the plan's name and the search's claim."""
    out.print(line((plan.event, "bold")))
    bullets(out, plan.incident)
    out.print()
    show_plan(out, plan, recorded_search(plan), in_full=in_full)
    show_section(out, pinned_edits(plan), "bold yellow")


def show_to_confirm(out: Console, plan: Shown) -> None:
    """Approving may lift a rejection that was given under another hash, so that is shown too."""
    show_for_approval(out, plan)
    listing(out, "Rejected", "bold red", plan.standing.rejections)
    out.print()


def show_shown(out: Console, plan: Shown, file: str | None = None) -> None:
    show_for_approval(out, plan, in_full=True)
    listing(
        out, "Approved by", "bold", [_given(each) for each in plan.standing.approvals if not each.objection]
    )
    words, colour = STATES[plan.state]
    out.print()
    out.print(line("Status: ", (words, f"bold {colour}")))
    bullets(out, plan.reasons)
    show_voids(out, plan.voids)
    short = plan.hash[:SHORT_HASH]
    if plan.state == "AWAITING_APPROVAL":
        _suggest_approval(out, plan.need, plan.standing, file or short, remote=plan.entry is None)
    elif plan.state in ("READY", "APPROVED") and plan.entry:
        next_step(out, "apply", short)
    elif plan.state == "APPLIED_LOCALLY":
        next_step(out, "verify", short)
    elif plan.state == "REJECTED":
        out.print(OTHER_PLANS)
    elif plan.source:
        next_step(out, "plan", nearby(plan.source))


def show_plan_file(out: Console, written: Written) -> None:
    out.print(
        line(f"Wrote {written.file}. It holds the whole commitments file; send it only to an approver.")
    )
    next_step(out, "show", written.file, label="On their machine")


def show_bundle(out: Console, written: Written) -> None:
    out.print(line(f"Wrote {written.file}. It holds the whole commitments file and every draft message."))
    next_step(out, "verify", written.file, label="On any machine")


def show_decision(out: Console, decision: Decision) -> None:
    short = decision.plan_hash[:SHORT_HASH]
    who = _given(decision.approval) if decision.approval else decision.signer
    what = {"revoked": "Approval of plan", "withdrawn": "Rejection of plan"}.get(decision.action, "Plan")
    by = f"in the name of {who}, unsigned" if decision.unsigned else f"by {who}"
    what = f"{what} {short}" if short else "Consent to edits that are not pinned yet"
    out.print(line(f"{what} ", (decision.action, "bold"), f" {by}."))
    if decision.unsigned and decision.action == "rejected":
        keyed = "ssh" in channels_of(decision.need.policy, decision.signer)
        proof = "--key KEY" if keyed else f"--post and a post that says: REJECT {decision.plan_hash}"
        out.print(line(f"So that nobody else can withdraw it, {who} rejects it with {proof}"), soft_wrap=True)
    if decision.file:
        out.print(line(f"Wrote {decision.file}. Send it back; it counts once it is recorded there."))
        next_step(out, "approve", decision.file, label="On the planning machine")
    elif decision.state in ("APPROVED", "READY"):
        revoked = decision.action == "revoked"
        out.print("It can still be applied without it." if revoked else "Nothing is applied yet.")
        show_voids(out, decision.voids)
        next_step(out, "apply", short)
    elif decision.standing and decision.state == "AWAITING_APPROVAL":
        bullets(out, [f"It still needs approval by {whom}." for whom in decision.standing.missing])
        _suggest_approval(out, decision.need, decision.standing, short)
    elif decision.standing and decision.state == "REJECTED":
        bullets(out, decision.standing.rejections)
        out.print(OTHER_PLANS)
    else:
        next_step(out, "status")


def show_edits(out: Console, result: Publication) -> None:
    out.print(line((result.event, "bold"), ": the file differs from the pinned commitments."))
    bullets(out, result.differences)
    show_faults(out, result.faults)


def show_publication(out: Console, result: Publication, file: Path, listed: bool) -> None:
    if result.state != "AWAITING_APPROVAL":
        verb = "Pinned" if result.state == "PINNED" else "Already pinned"
        out.print(
            line((verb, "bold green"), f": {result.event}, commitments {result.commitments[:SHORT_HASH]}.")
        )
        out.print("From now on, a plan made from an edited file needs these commitments' approvers.")
        if not listed:
            show_faults(out, result.faults)
        next_step(out, "plan" if result.faults.to_mend else "doctor", file)
        return
    assert result.need and result.standing
    if not listed:
        show_edits(out, result)
    listing(out, "Not pinned yet", "bold yellow", result.standing.reasons)
    signer = _next_signer(result.need, result.standing) or "NAME"
    channel = channels_of(result.need.policy, signer)[0]
    if result.request:
        words = ("sign", result.request, "--as", signer, "--key", "KEY", "-o", "signed.json")
        next_step(out, *words, label="On their machine")
        next_step(out, "publish", file, "--signed", "signed.json", label="Then here")
    elif channel == "mattermost":
        out.print(line(f"To agree, {signer} posts: {result.need.ask.phrase}"), soft_wrap=True)
        next_step(out, "publish", file, "--post", "POST")
    else:
        next_step(out, "publish", file, "--as", signer, *(["--key", "KEY"] if channel == "ssh" else []))


def show_request(out: Console, ask: Ask, content: Any) -> None:
    out.print(line((ask.event, "bold"), f": you are asked to {ask.action} {ask.subject}"))
    bullets(out, [f"{key}: {value}" for key, value in ask.terms.items()])
    if content is None:
        out.print("The file does not say what that hash stands for. Confirm it with whoever sent it.")
    for text in json.dumps(content, indent=2, ensure_ascii=False).split("\n") if content is not None else ():
        out.print(line(text))


def show_signed(out: Console, signed: Signed, file: Path) -> None:
    expires = timestamp_text(signed.statement.expires)
    out.print(line(f"Wrote {file}. Send it back, to be given with --signed before {expires}."))


def show_posted(out: Console, posted: Posted) -> None:
    out.print(
        line(f"The {posted.what} of plan {posted.plan_hash[:SHORT_HASH]} is in chat, as post {posted.post}.")
    )
    if posted.reply:
        out.print(line(f"An approver replies: {posted.reply}"), soft_wrap=True)
        next_step(out, "apply", posted.plan_hash[:SHORT_HASH], "--post", "LINK_TO_THE_REPLY")
