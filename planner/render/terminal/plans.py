"""Plans at the terminal: the verdict first, then what changes, what it costs, and what to do next."""

from collections.abc import Sequence
from io import StringIO

from rich.console import Console
from rich.text import Text

from planner.documents.results import Plans
from planner.documents.views import PlanView, SearchView
from planner.model.incident import OwnMoveFact
from planner.render.gantt import Gantt
from planner.render.terminal.changes import outcome_style, show_rows
from planner.render.terminal.comparison import show_comparison
from planner.render.terminal.conflicts import show_cancellations, show_conflict
from planner.render.terminal.gantt import show_gantt
from planner.render.terminal.parts import (
    MOST_LISTED,
    bullets,
    glyphs,
    listing,
    show_next,
    show_section,
)
from planner.render.terminal.question import show_question
from planner.render.terminal.timeline import show_timeline
from planner.render.text import SHORT_HASH, VERDICT_STYLES, command_line, hanging, line
from planner.wording.answers import ways_back
from planner.wording.changes import change_rows, change_summary
from planner.wording.plans import (
    UNDECIDED,
    assumes,
    brief_sections,
    failures,
    misses,
    money_sentences,
    needs_approval,
    people_sentence,
    points_sentence,
)
from planner.wording.projects import MISSED, ProjectWords, has_moved, project_highlights, project_words
from planner.wording.runs import ShortRow, is_abridged, running_late, short_rows
from planner.wording.search import no_plan

MOST_VIOLATIONS = 30
_BRIEF_CHANGES = 6
_GANTT_ROWS = 10
_PLAN_LINES = 19
"""What a screen of 24 lines has left after the heading, the next step and the prompt."""
_REMARK_LINES = 5


def headline(plan: PlanView) -> Text:
    title = f"  {plan.title}" if plan.title else ""
    return line((plan.name, "bold"), "  ", (plan.verdict, VERDICT_STYLES[plan.verdict]), title)


def show_plan(
    out: Console, plan: PlanView, search: SearchView | None = None, *, in_full: bool = False
) -> None:
    """One plan. Unless `in_full`, a moved run takes one line, and the timeline is drawn only if it fits."""
    if words := project_words(plan):
        _show_project(out, words, search, in_full)
        return
    rows: Sequence[ShortRow] = change_rows(plan.changes) if in_full else short_rows(plan)

    def draw(on: Console, timeline: bool) -> None:
        on.print(headline(plan))
        for sentence in running_late(plan):
            on.print(line((sentence, "bold")))
        on.print(line(change_summary(plan)))
        on.print(line(points_sentence(plan, search)))
        if rows:
            on.print()
            show_rows(on, rows, with_ids=in_full)
        if is_abridged(plan, rows):
            on.print(
                line((f"Each change: {command_line('show', plan.hash[:SHORT_HASH])}", "dim")), soft_wrap=True
            )
        if timeline:
            show_timeline(on, plan)
        _show_terms(on, plan, in_full)

    if in_full or is_abridged(plan, rows) or len(rows) > _lines_for(plan):
        draw(out, in_full)
        return
    trial = Console(file=(drawn := StringIO()), width=out.width)
    draw(trial, True)
    draw(out, drawn.getvalue().count("\n") <= _lines_for(plan))


def _lines_for(plan: PlanView) -> int:
    """What one screen has left for it. A cancellation or a move of one's own is explained below it."""
    facts = plan.document.situation.scenario.incident
    explained = plan.cancelled_ids or any(isinstance(fact, OwnMoveFact) for fact in facts)
    return _PLAN_LINES - len(facts) - _REMARK_LINES * bool(explained)


def _show_project(out: Console, words: ProjectWords, search: SearchView | None, in_full: bool) -> None:
    plan = words.plan
    if plan.verdict == "FAIL":  # Nobody must take its finish for one that can be had.
        out.print(headline(plan))
    finish, *rest = project_highlights(plan, in_full=in_full)
    out.print(line((finish, "bold")))
    for sentence in rest:
        out.print(line((glyphs(out, sentence), "bold red" if MISSED in sentence else "")))
    if plan.changes or any(map(has_moved, words.project.tasks)):
        gantt = Gantt(words, None if in_full else _GANTT_ROWS)
        show_gantt(out, gantt, command_line("show", plan.hash[:SHORT_HASH]))
    listing(out, "Besides new dates", "bold", words.other_changes, None if in_full else MOST_LISTED)
    out.print()
    if plan.verdict != "FAIL":
        out.print(headline(plan))
    out.print(line(f"{change_summary(plan)} {points_sentence(plan, search)}"))
    _show_terms(out, plan, in_full)


def _show_terms(out: Console, plan: PlanView, in_full: bool) -> None:
    show_section(out, failures(plan), "bold red", MOST_VIOLATIONS)
    # Whoever approves must see every exception, however many there are.
    show_section(out, needs_approval(plan, in_full=in_full), "bold yellow")
    show_section(out, misses(plan), most=MOST_LISTED)
    show_section(out, assumes(plan))
    out.print()
    spending, *total = money_sentences(plan)
    out.print(*map(line, [f"{people_sentence(plan)} {spending}".lstrip(), *total]), sep="\n")
    out.print(line(("Plan ", "dim"), plan.hash), soft_wrap=True)


def show_brief(out: Console, plan: PlanView) -> None:
    """One plan among several."""
    out.print(headline(plan))
    bullets(out, failures(plan).lines, MOST_VIOLATIONS, "red")
    if plan.verdict == "FAIL":
        return
    words = project_words(plan)
    rows = [] if words else short_rows(plan)
    for sentence in [words.finish, *words.margins(), *words.other_changes] if words else running_late(plan):
        out.print(hanging(" ", sentence))
    for row in rows[:_BRIEF_CHANGES]:
        becomes = line((glyphs(out, "→ "), "dim"), (row.fate, outcome_style(row)))
        out.print(hanging(" ", line(f"{row.name} ") + becomes, 0))
    if len(rows) > _BRIEF_CHANGES:
        out.print(hanging(" ", line((f"and {len(rows) - _BRIEF_CHANGES:,} more", "dim"))))
    if len(rows) > _BRIEF_CHANGES or not rows:
        out.print(hanging(" ", change_summary(plan)))
    spending, *total = money_sentences(plan)
    for sentence in filter(None, (people_sentence(plan), f"{points_sentence(plan)} {spending}", *total)):
        out.print(hanging(" ", sentence))
    for label, messages in brief_sections(plan):
        for message in messages[:_BRIEF_CHANGES]:
            out.print(hanging(" ", line((f"{label}: ", "yellow"), message)))
        if len(messages) > _BRIEF_CHANGES:
            out.print(hanging(" ", line((f"and {len(messages) - _BRIEF_CHANGES:,} more", "dim"))))
    out.print(line(("  Plan ", "dim"), plan.hash[:SHORT_HASH]))


def show_candidates(out: Console, result: Plans) -> None:
    if not show_question(out, result):
        return
    for plan in result.plans:
        out.print()
        if plan.name in result.undecided:
            out.print(line((plan.name, "bold"), "  ", ("UNDECIDED", "bold"), f"  {plan.title or ''}"))
            out.print(hanging(" ", UNDECIDED))
        else:
            show_brief(out, plan)
    listing(out, "Rejected", "bold red", result.rejection_lines)
    if result.best is None and not result.undecided:
        out.print()
        out.print("None of these can be used. A search may find one that can.")
    show_next(out, result.next, result.voids)


def show_no_plan(out: Console, search: SearchView) -> None:
    headline, detail = no_plan(search)
    out.print(line((headline, "bold red" if search.status == "INFEASIBLE" else "bold yellow"), detail))


def show_best(out: Console, result: Plans) -> bool:
    """The question and its first answer. False if the scenario is already applied."""
    if not show_question(out, result, result.steering):
        return False
    out.print()
    if result.plans:
        show_plan(out, result.plans[0], result.search)
    elif result.search:
        show_no_plan(out, result.search)
    return True


def show_search(out: Console, result: Plans, shown: Plans | None = None) -> None:
    """`shown` is what `show_best` has already been given."""
    if shown is None and not show_best(out, result):
        return
    seen = (shown or result).plans[:1]
    show_section(out, ways_back(result))
    if result.conflict:
        show_conflict(out, result.conflict)
    show_cancellations(out, result.cancellations)
    for plan in result.plans:
        if plan.hash != seen[0].hash:
            out.print()
            show_brief(out, plan)
    if result.choices:
        out.print()
        show_comparison(out, result.plans, result.choices)
    if result.notes:
        out.print()
        out.print(*map(line, result.notes), sep="\n")
    listing(out, "Rejected", "bold red", result.rejection_lines)
    show_next(out, result.next, result.voids)
