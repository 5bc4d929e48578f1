"""The heading of an answer: the event, the clock and the incident."""

from collections.abc import Sequence

from rich.console import Console

from planner.documents.results import Answer
from planner.render.terminal.parts import MOST_LISTED, bullets, glyphs, show_next
from planner.render.text import line
from planner.wording.answers import SEPARATOR, already_applied, answer_heading, limit_lines

PLAN_AGAIN = (
    "Any other incident starts from that plan. If this one has happened again, give the new time, "
    'as in --delay "Talk=14:30", or give the scenario another name.'
)


def show_question(out: Console, answer: Answer, steering: Sequence[str] = ()) -> bool:
    """The heading of an answer. False if the scenario is already applied, which leaves no more to say."""
    heading, dot = answer_heading(answer), glyphs(out, SEPARATOR)
    title, rest = line((heading.title, "bold")), line((dot.join(heading.context), "dim"))
    fits = title.cell_len + len(dot) + rest.cell_len <= out.width
    out.print(*filter(None, (title, rest)), sep=dot if fits else "\n")
    bullets(out, answer.facts, MOST_LISTED)
    bullets(out, limit_lines(steering))
    if answer.saved_scenario:
        out.print(line((f"Saved as {answer.saved_scenario}", "dim")), soft_wrap=True)
    if answer.already_applied:
        out.print()
        headline, detail = already_applied(answer.already_applied)
        out.print(line((headline, "bold green"), detail))
        out.print(PLAN_AGAIN)
        show_next(out, answer.next)
    return not answer.already_applied
