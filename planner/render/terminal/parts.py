"""Pieces that every screen uses."""

import os
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from planner.render.text import hanging, line, next_step
from planner.wording.approved import would_void
from planner.wording.plans import Section

MOST_LISTED = 12
_ASCII = str.maketrans({"→": "->", "·": "-", "█": "#", "░": ".", "▒": "=", "…": "~", "◆": "*"})


def glyphs(out: Console, text: str) -> str:
    """Our own symbols, in ASCII where the terminal has nothing else."""
    return text.translate(_ASCII) if out.options.ascii_only else text


def nearby(path: Path) -> str:
    """From the working folder, if it lies under that."""
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


def listing(out: Console, heading: str, style: str, items: Sequence[str], most: int | None = None) -> None:
    if not items:
        return
    out.print()
    out.print(line((heading, style)))
    bullets(out, items, most)


def show_section(out: Console, section: Section, style: str = "bold", most: int | None = None) -> None:
    listing(out, section.heading, style, section.lines, most)


def bullets(out: Console, items: Sequence[str], most: int | None = None, style: str = "") -> None:
    shown = items if most is None or len(items) <= most + 1 else items[:most]
    for item in shown:
        out.print(hanging(line(("-", style or "dim")), item, 2))
    if len(shown) < len(items):
        out.print(line((f"    and {len(items) - len(shown):,} more; --json lists them all", "dim")))


def show_voids(out: Console, voids: Sequence[str]) -> None:
    if voids:
        out.print(line((would_void(voids), "bold yellow")))


def show_next(out: Console, words: Sequence[str], voids: Sequence[str] = ()) -> None:
    if words:
        out.print()
        show_voids(out, voids)
        next_step(out, *words)
