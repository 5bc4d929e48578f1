"""Commands that read an incident and answer it."""

import functools
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from planner.cli.common import FILE, Body, command, emit, wants_json
from planner.cli.follow_on import NO_INPUT, follow_on, person_is_typing

if TYPE_CHECKING:
    from rich.console import Console

    from planner.api.planning import Trouble
    from planner.documents.results import Plans

_TROUBLE = {
    "lose": ("RESOURCE", "This room, person or machine is unavailable."),
    "during": (
        "WINDOW",
        'When: 13:00-17:00, "from 13:00", "2026-11-07 13:00-17:00" or "2026-11-07 to 2026-11-09". '
        "Default: always.",
    ),
    "delay": ("ACTIVITY=WHEN", "It cannot start before 14:30, or is 15m late."),
    "overrun": ("ACTIVITY=15m", "It takes this much longer, or ends at this time."),
    "late": ("ROOM=15m", "This room, or all, runs this much behind the programme."),
    "full": ("ACTIVITY[=N]", "Its room is full, or this many people want to come."),
    "cancel": ("ACTIVITY", "This talk, or this track, is withdrawn."),
    "move": ("ACTIVITY=WHERE", "Put this talk or track at a TIME, in a ROOM, or ROOM@TIME; mend the rest."),
    "swap": ("A=B", "These two talks trade places, or these two tracks trade rooms."),
    "replace": ("OLD=NEW", "A reserve or a new title takes this talk's place, or one person another's."),
    "back": ("RESOURCE", "What an applied plan took as lost is available again."),
    "offer": ("ROOM[=SEATS]", "A further room that the repair may use."),
}


def trouble_options(body: Body) -> Body:
    """Options that state an incident without a file. The function is given them as `trouble`."""

    @functools.wraps(body)
    def gathered(**given: Any) -> None:
        from planner.api.planning import Trouble

        trouble = Trouble(**{key: given.pop(key) for key in (*_TROUBLE, "now", "notice", "save_as")})
        body(trouble=trouble, **given)

    options = [
        *(click.option(f"--{k}", multiple=True, metavar=v[0], help=v[1]) for k, v in _TROUBLE.items()),
        click.option("--now", metavar="TIME", help="Default: the real clock, until the event is over."),
        click.option("--notice", metavar="15m", help="Nothing changed starts sooner than this after now."),
        click.option(
            "--save-scenario", "save_as", type=FILE, metavar="FILE", help="Keep this incident as a file."
        ),
    ]
    return functools.reduce(lambda inner, option: option(inner), reversed(options), gathered)


time_limit_option = click.option(
    "--time-limit", type=float, default=10.0, metavar="SECONDS", help="Stop after this long. Default: 10."
)


def steering_options(body: Body) -> Body:
    """The function is given `keep`, `avoid` and `max_spend`."""
    options = [
        click.option("--keep", multiple=True, metavar="ACTIVITY", help="Leave this exactly as it is."),
        click.option(
            "--avoid", multiple=True, metavar="RESOURCE", help="Put nothing new on this; rent none."
        ),
        click.option("--max-spend", metavar="AMOUNT", help="Spend at most this."),
    ]
    return functools.reduce(lambda inner, option: option(inner), reversed(options), body)


@command
@click.argument("directory", type=FILE)
def example(directory: Path, state: Path | None) -> None:
    """Write sample files to try things on.

    A sample that you have edited is left alone.
    """
    from planner.api import planning
    from planner.render.terminal.inputs import show_examples

    emit(planning.example(directory), show_examples)


@command
@click.argument("file", type=FILE)
def validate(file: Path, state: Path | None) -> None:
    """Check a commitments or scenario file.

    Lists every mistake in it or, if there is none, what its published plan already breaks.
    """
    from planner.api import planning
    from planner.render.terminal.inputs import show_validation

    emit(planning.validate(file, state=state), show_validation)


@command
@click.argument("file", type=FILE)
@trouble_options
def impact(file: Path, trouble: "Trouble", state: Path | None) -> None:
    """Show what an incident reaches, and by which path.

    FILE is a scenario, or a commitments file with --lose, --delay or --overrun.
    """
    from planner.api import planning
    from planner.render.terminal.impact import show_impact

    emit(planning.impact(file, trouble=trouble, state=state), show_impact)


@command
@click.argument("scenario", type=FILE)
@time_limit_option
def evaluate(scenario: Path, time_limit: float, state: Path | None) -> None:
    """Judge the plans that a scenario lists.

    Each is completed where it leaves something open, checked, priced and recorded.
    """
    from planner.api import planning
    from planner.render.terminal.plans import show_candidates

    result = planning.evaluate(scenario, time_limit=time_limit, state=state)
    emit(result, show_candidates, result.exit_code)


@command
@click.argument("file", type=FILE)
@trouble_options
@click.option(
    "--options", type=int, default=1, metavar="N", help="Compare this many plans that really differ."
)
@steering_options
@time_limit_option
@NO_INPUT
def plan(file: Path, time_limit: float, no_input: bool, **asked: Any) -> None:
    """Find the least disruptive repair, or say why there is none.

    FILE is a scenario, or a commitments file with options that say what happened. Given a commitments file
    alone, it places what has no start and mends published flaws. Ctrl-C keeps the best plan so far. A unique
    part of a title or a name will do for an id.
    """
    from planner.api import planning
    from planner.render.terminal.progress import progress_line
    from planner.render.text import console

    shown: list[Plans] = []
    with ExitStack() as spinner:

        def on_best(first: "Plans") -> None:
            from planner.render.terminal.plans import show_best

            spinner.close()
            show_best(console(), first)
            shown.append(first)
            doing = "Looking at other plans" if first.plans else "Working out why"
            spinner.enter_context(progress_line(time_limit, f"{doing}. Ctrl-C ends it."))

        report = spinner.enter_context(progress_line(time_limit))
        early = None if wants_json() else on_best
        result = planning.plan(file, time_limit=time_limit, on_progress=report, on_best=early, **asked)

    def show(out: "Console", result: "Plans") -> None:
        from planner.render.terminal.plans import show_search  # With --json, that would waste 0.03 s.

        show_search(out, result, shown=next(iter(shown), None))

    emit(result, show, result.exit_code)
    if not no_input and person_is_typing():
        follow_on(result, asked["state"])


@command
@click.argument("commitments", type=FILE)
@click.option("--now", metavar="TIME", help="Default: the real clock, until the event is over.")
def undo(commitments: Path, now: str | None, state: Path | None) -> None:
    """Propose the way back from the last applied plan.

    It is an ordinary plan, to be approved and applied. Money spent stays spent.
    """
    from planner.api import planning
    from planner.render.terminal.plans import show_search

    result = planning.undo(commitments, now=now, state=state)
    emit(result, show_search, result.exit_code)


COMMANDS = [example, validate, impact, evaluate, plan, undo]
