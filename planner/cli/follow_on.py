"""At a terminal, going straight on from `plan` to approving and applying the plan that it showed."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from planner.cli.common import wants_json

if TYPE_CHECKING:
    from planner.approval.views import Shown
    from planner.documents.results import Plans
    from planner.documents.views import PlanView

NO_INPUT = click.option("--no-input", is_flag=True, help="Do not offer to approve and apply the plan.")
_NONE = "none"


def person_is_typing() -> bool:
    """A script that is started at a terminal has that terminal too, but a shell gives only a command that
    was typed a process group of its own."""
    if wants_json() or os.environ.get("CI") or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    try:
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpid()
    except (AttributeError, OSError):  # Windows, or a terminal without job control.
        return True


def _picked(usable: "list[PlanView]") -> "PlanView | None":
    if not usable[1:]:
        return usable[0]
    plans = {each.name: each for each in usable}
    choices = click.Choice([*plans, _NONE], case_sensitive=False)
    return plans.get(click.prompt("Go ahead with which plan?", type=choices, default=_NONE))


def follow_on(result: "Plans", state: Path | None) -> None:
    """Nothing is recorded without a typed yes. The approval and the receipt are those of the two commands."""
    from planner.api import approval
    from planner.model.plain_text import SHORT_HASH
    from planner.render.terminal.plans import show_plan
    from planner.render.terminal.record import show_applied
    from planner.render.text import console, safe
    from planner.wording.approvals import cap_of

    steps = {hash: words for hash, words in result.steps.items() if words[:1] in (("apply",), ("approve",))}
    if not (usable := [each for each in result.plans if each.hash in steps]):
        return
    out = console()
    out.print()
    try:
        if (plan := _picked(usable)) is None:
            return
        if plan is not result.plans[0]:
            out.print()
            show_plan(out, plan)
            out.print()
        verb, _, *words = steps[plan.hash]
        given = dict(zip(words[::2], words[1::2], strict=True))
        folder, short = given.get("--state", state), plan.hash[:SHORT_HASH]

        def ask(question: str) -> None:
            if not click.confirm(safe(question)):
                raise click.Abort

        def consent(_: "Shown", name: str, terms: dict[str, str]) -> None:
            ask(f"Approve plan {short} as {name}{cap_of(terms)}, and apply it?")

        if verb == "approve":
            signer, cap = given.get("--as"), given.get("--max-extra")
            approval.approve(plan.hash, signer, max_extra=cap, confirm=consent, state=folder)
        else:
            ask(f"Apply plan {short}?")
    except click.Abort:
        out.print("\nNothing was approved or applied.")
        return
    out.print()
    show_applied(out, approval.apply(plan.hash, state=folder))
