"""What `why` and `save` print."""

from rich.console import Console

from planner.documents.results import SavedPlan, Trial, Why
from planner.model.wording import capitalised, counted
from planner.render.terminal.changes import show_changes
from planner.render.terminal.conflicts import show_conflict, show_ways_out
from planner.render.terminal.parts import (
    MOST_LISTED,
    bullets,
    glyphs,
    listing,
    show_next,
    show_section,
)
from planner.render.terminal.plans import show_no_plan
from planner.render.terminal.question import show_question
from planner.render.text import SHORT_HASH, VERDICT_STYLES, hanging, line
from planner.wording.changes import activity_name, fate, other_id, whereabouts
from planner.wording.plans import effect_summary, misses, needs_approval
from planner.wording.search import with_claim


def _show_trial(out: Console, trial: Trial, best: str, applied: bool) -> None:
    out.print()
    style = "bold green" if trial.plan else "bold red" if trial.conflict else "bold yellow"
    proved = " This is proved." if trial.conflict else ""
    out.print(line((f"{capitalised(trial.sentence)}.", style), proved))
    if trial.conflict:
        # If the incident alone forbids it, the reasons above have said so.
        told = not trial.breaks and sorted(each.kind for each in trial.conflict.causes) == [
            "incident",
            "request",
        ]
        (show_ways_out if told else show_conflict)(out, trial.conflict)
        return
    breaks = [each.message for each in trial.breaks]
    listing(out, "With no other change, it would break this", "bold", breaks, MOST_LISTED)
    if not (plan := trial.plan) or plan.hash == best:
        return
    if trial.differences:
        out.print()
        out.print(line(("What would be different", "bold")))
        show_changes(out, trial.differences)
    if trial.spared:
        out.print(line(f"No longer changed: {plan.say.names(trial.spared, MOST_LISTED)}."))
    show_section(out, needs_approval(plan), "bold yellow")
    show_section(out, misses(plan), most=MOST_LISTED)
    out.print()
    out.print(line(effect_summary(plan)))
    if applied:
        out.print("That was the choice before the plan was applied, and is not recorded.")
        return
    out.print(
        line(("Plan ", "dim"), f"{plan.hash[:SHORT_HASH]}  ", (plan.verdict, VERDICT_STYLES[plan.verdict]))
    )


def show_why(out: Console, result: Why) -> None:
    if not (show_question(out, result, result.steering) and result.activity):
        return
    out.print()
    entry, plan = result.activity, result.plan
    if plan is None and result.search:
        show_no_plan(out, result.search)
        if result.conflict:
            show_conflict(out, result.conflict)
    elif plan:
        points = with_claim(counted(plan.points, "point"), result.search)
        name = f"{plan.name}, applied" if result.applied else plan.name
        out.print(line(f"Plan {plan.hash[:SHORT_HASH]} ({name}) has {points}."))
        out.print()
        also = f" ({entry.activity})" if other_id(entry) else ""
        out.print(line((activity_name(entry), "bold"), (also, "dim"), f", {whereabouts(entry)}"))
        cost = f", for {counted(result.change.points, 'point')}" if result.change else ""
        out.print(hanging(glyphs(out, "→"), line((fate(result.change), "green"), cost), 2))
        out.print(line(("Why", "bold")))
        bullets(out, result.reasons, MOST_LISTED)
        if result.trial:
            _show_trial(out, result.trial, plan.hash, result.applied)
    show_next(out, result.next, result.voids)


def show_saved(out: Console, result: SavedPlan) -> None:
    out.print(line(f"Saved as the candidate {result.name} in {result.file}."), soft_wrap=True)
    out.print("Edit its changes there; evaluate judges and prices the result.")
    show_next(out, result.next)
