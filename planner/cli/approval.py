"""Commands that take a plan from approval to receipt."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from planner.cli.common import FILE, FORCE, KEEP_PRIVATE, command, emit, wants_json
from planner.cli.signing import AS, KEY, POST, YES, confirm, signing_options

if TYPE_CHECKING:
    from planner.api.approval import Via
    from planner.approval.views import Publication, Shown

HASH = click.argument("plan", metavar="HASH")
REASON = click.option("--reason", default="", metavar="TEXT", help="Kept in the ledger.")


@command
@HASH
@click.option(
    "-o", "--output", type=FILE, metavar="FILE", help="Write it as a file, for an approver elsewhere."
)
@FORCE
@KEEP_PRIVATE
def show(plan: str, output: Path | None, state: Path | None, **options: bool) -> None:
    """Show a plan in full, and where it stands.

    HASH is its first 8 digits or more, or a plan file. The verdict is computed again from the hashed bytes.
    """
    from planner.api import approval
    from planner.render.terminal import decisions

    if output:
        emit(approval.save_plan(plan, output, state=state, **options), decisions.show_plan_file)
    else:
        shown = approval.show(plan, state=state)
        emit(shown, lambda out, result: decisions.show_shown(out, result, None if result.entry else plan))


@command
@HASH
@signing_options
@click.option("--max-extra", metavar="AMOUNT", help="The most it may spend past the budget.")
@click.option("--expires", metavar="2h", help="Let it lapse sooner than the policy does.")
@click.option(
    "-o", "--output", type=FILE, metavar="FILE", help="With a plan file: the approval file to write."
)
@YES
def approve(
    plan: str,
    signer: str | None,
    via: "Via",
    max_extra: str | None,
    expires: str | None,
    output: Path | None,
    yes: bool,
    state: Path | None,
) -> None:
    """Approve one exact plan's exceptions.

    In place of HASH, give a plan file to sign it on another machine, or the approval file that came back.
    """
    from planner.api import approval
    from planner.render.terminal import decisions
    from planner.render.text import console
    from planner.wording.approvals import cap_of

    def ask(shown: "Shown", name: str, terms: dict[str, str]) -> None:
        if not wants_json():
            decisions.show_to_confirm(console(), shown)
        if not yes:
            confirm(f"Approve this plan as {name}{cap_of(terms)}?")

    decision = approval.approve(
        plan,
        signer,
        max_extra=max_extra,
        expires=expires,
        output=output,
        confirm=ask,
        state=state,
        **vars(via),
    )
    emit(decision, decisions.show_decision)


@command
@HASH
@AS
@KEY
@POST
@REASON
@click.option("--withdraw", is_flag=True, help="Take back your own rejection, or an unsigned one.")
def reject(plan: str, **given: Any) -> None:
    """Say no to a plan's changes, until you approve them.

    With a key or chat account on file, sign it: any approver can withdraw an unsigned rejection.
    """
    from planner.api import approval
    from planner.render.terminal.decisions import show_decision

    emit(approval.reject(plan, **given), show_decision)


@command
@HASH
@AS
@KEY
@POST
@REASON
def revoke(plan: str, **given: Any) -> None:
    """Take back your approval of a plan not yet applied.

    In place of HASH, give a commitments file to take back your consent to edits not yet pinned.
    """
    from planner.api import approval
    from planner.render.terminal.decisions import show_decision

    emit(approval.revoke(plan, **given), show_decision)


@command
@HASH
@click.option("--post", metavar="ID", help="First record the approval in this Mattermost post or link.")
@click.option("--restore", is_flag=True, help="Put back files edited or lost since; edited copies are kept.")
def apply(plan: str, post: str | None, restore: bool, state: Path | None) -> None:
    """Write a plan's files and its receipt, once.

    Refuses a plan that fails, lacks approval or is stale. Nothing is booked, paid or sent. Safe to repeat.
    """
    from planner.api import approval
    from planner.render.terminal.record import show_applied

    emit(approval.apply(plan, post=post, restore=restore, state=state), show_applied)


@command
@click.argument("commitments", type=FILE)
@signing_options
@click.option("--request", type=FILE, metavar="FILE", help="Write the edits as a file for `planner sign`.")
@click.option("--accept-clashes", is_flag=True, help="Let new clashes in the file stand as published flaws.")
@YES
def publish(
    commitments: Path, signer: str | None, via: "Via", request: Path | None, yes: bool, **options: Any
) -> None:
    """Pin the commitments, so that edits need approval.

    The first time is free. After that, it lists the edits and takes the pinned approvers' consent.
    """
    from planner.api import approval
    from planner.render.terminal import decisions
    from planner.render.text import console

    asked: list[str] = []

    def ask(edits: "Publication", name: str) -> None:
        asked.append(name)
        if not wants_json():
            decisions.show_edits(console(), edits)
        if not yes:
            confirm(f"Agree to these edits as {name}?")

    result = approval.publish(commitments, signer, request=request, confirm=ask, **options, **vars(via))
    refused = result.state == "AWAITING_APPROVAL" and result.entry is None and request is None
    emit(
        result,
        lambda out, each: decisions.show_publication(out, each, commitments, bool(asked)),
        int(refused),
    )


@command
@click.argument("request", type=FILE)
@click.option(
    "--as", "signer", required=True, metavar="NAME", help="Who you are, as the commitments name you."
)
@click.option("--key", type=FILE, required=True, metavar="FILE", help="Your SSH key.")
@click.option(
    "-o", "--output", type=FILE, required=True, metavar="FILE", help="The signed file to send back."
)
@YES
def sign(request: Path, signer: str, key: Path, output: Path, yes: bool, state: Path | None) -> None:
    """Sign a request that another machine wrote.

    For a plan file, use `planner approve`.
    """
    from planner.api import approval
    from planner.render.terminal import decisions
    from planner.render.text import console

    asked = approval.read_request(request)
    if not wants_json():
        decisions.show_request(console(), asked.ask, asked.content)
    if not yes:
        confirm(f"Sign this as {signer}?")
    emit(
        approval.sign(asked, signer, key=key, output=output),
        lambda out, each: decisions.show_signed(out, each, output),
    )


@command
@HASH
def post(plan: str, state: Path | None) -> None:
    """Post a plan's evaluation, or its receipt, to chat.

    It goes to the pinned Mattermost channel, unless it is there. Set MATTERMOST_URL and MATTERMOST_TOKEN.
    """
    from planner.api import approval
    from planner.render.terminal.decisions import show_posted

    emit(approval.post(plan, state=state), show_posted)


COMMANDS = [show, approve, apply, reject, revoke, publish, post, sign]
