"""The command line. It finds each area's commands, and turns every failure into a message and a code."""

import gc
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

import click

from planner.cli.common import print_json

AREAS = ("planning", "trust", "reasons", "files", "pictures", "stress", "delivery", "sealed", "agents")
EVERYDAY = ("import", "plan", "approve", "apply", "status")
HEADINGS = {
    "planning": "Explore",
    "reasons": "Explore",
    "stress": "Explore",
    "trust": "Decide and check",
    "files": "Share",
    "pictures": "Share",
    "agents": "Share",
    "delivery": "Show that promises were kept",
    "sealed": "Show that promises were kept",
}
INTERRUPTED, CLOSED_PIPE = 130, 141


def _commands() -> Iterator[tuple[str, click.Command]]:
    present = {module.name for module in pkgutil.iter_modules(__path__)}
    for area in AREAS:
        if area in present:
            yield from ((area, each) for each in importlib.import_module(f"{__name__}.{area}").COMMANDS)


def _explain(error: BaseException) -> tuple[str, list[str], int]:
    """An expected failure's kind, its lines and its exit code."""
    from planner.errors import BadInput, PlannerError

    if isinstance(error, BadInput):
        return "BadInput", [str(mistake) for mistake in error.mistakes], error.exit_code
    if isinstance(error, PlannerError):
        return type(error).__name__, str(error).split("\n"), error.exit_code
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        advice = [f"See: {context.command_path} --help"] if context else []
        return "Usage", [*error.format_message().split("\n"), *advice], error.exit_code
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return "System", [f"{place}{error.strerror or error}"], 1
    if isinstance(error, click.Abort | KeyboardInterrupt):
        return "Interrupted", ["Stopped."], INTERRUPTED
    raise error


def _fail(error: BaseException, as_json: bool) -> int:
    from planner.render.text import safe

    kind, lines, code = _explain(error)
    if as_json:
        mistakes = [vars(mistake) for mistake in getattr(error, "mistakes", ())]
        print_json({"error": {"kind": kind, "message": "\n".join(lines), "mistakes": mistakes}})
    else:
        click.echo("\n".join(map(safe, lines)), err=True)
    return code


class Planner(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [str(each.name) for _, each in _commands()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return next((each for _, each in _commands() if each.name == cmd_name), None)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if not ctx.resilient_parsing and not args[0].startswith("-") and not self.get_command(ctx, args[0]):
            from difflib import get_close_matches

            close = get_close_matches(args[0].lower(), self.list_commands(ctx), n=1)
            ctx.fail(f'No command "{args[0]}".' + (f' Did you mean "{close[0]}"?' if close else ""))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        shown = {str(each.name): (area, each) for area, each in _commands() if not each.hidden}
        groups = {"Every day, in this order": [name for name in EVERYDAY if name in shown]}
        for name, (area, _) in shown.items():
            if name not in EVERYDAY:
                groups.setdefault(HEADINGS[area], []).append(name)
        width = max(map(len, shown), default=0)
        room = formatter.width - width - 4
        for heading, names in groups.items():
            with formatter.section(heading):
                formatter.write_dl([(n.ljust(width), shown[n][1].get_short_help_str(room)) for n in names])

    def main(self, args: Sequence[str] | None = None, *more: Any, **extra: Any) -> NoReturn:
        words = list(sys.argv[1:] if args is None else args) or ["--help"]
        options = words[: words.index("--")] if "--" in words else words
        try:
            try:
                code = super().main(words, *more, **{**extra, "standalone_mode": False})
                sys.stdout.flush()
            except BrokenPipeError:
                raise
            except (Exception, KeyboardInterrupt) as error:
                code = _fail(error, "--json" in options)
        except OSError as error:
            # Nobody is reading, or nothing can be written. Python must not try again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            code = CLOSED_PIPE if isinstance(error, BrokenPipeError) else _fail(error, as_json=False)
        sys.exit(code if isinstance(code, int) else 0)


@click.group("planner", cls=Planner, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="recovery-planner", message="Recovery Planner %(version)s")
def cli() -> None:
    """Repair a published plan after an incident, and apply the repair once it is approved.

    New here? `planner example demo` writes files to try it on.
    """


def main() -> None:
    gc.set_threshold(100_000)  # Reading a large file makes many objects and next to no garbage.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    cli(prog_name="planner")
