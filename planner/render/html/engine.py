"""The templates' environment. Whatever they print is escaped, with control characters spelled out."""

import re
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from planner.context import holding
from planner.documents.event import Event
from planner.model.isolation import event_isolator, isolator
from planner.model.money import show_money
from planner.model.wording import counted, names, timestamp_text
from planner.render.html import budget, chart
from planner.render.text import SHORT_HASH, command_line, safe
from planner.wording import (
    answers,
    approvals,
    approved,
    changes,
    conflicts,
    evidence,
    plans,
    runs,
    search,
    stress,
)

_BREAKS = re.compile(r"\r?\n|\t")
_ANY_NAME = isolator()
_isolate = ContextVar("isolate", default=_ANY_NAME)


def _as_text(value: Any) -> Any:
    if isinstance(value, Markup | int | float):
        return value
    return _isolate.get()(safe(_BREAKS.sub(" ", str(value))))


@cache
def asset(name: str) -> Markup:
    """One of our own files, to be written into the page as it is."""
    return Markup((files("planner.render.html") / "templates" / name).read_text(encoding="utf-8"))


@cache
def _environment() -> Environment:
    made = Environment(
        loader=PackageLoader("planner.render.html"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # Folding constants takes longer than any one page gains.
    )
    made.filters.update(
        money=show_money,
        counted=counted,
        names=names,
        when=timestamp_text,
        number="{:,}".format,
        short=lambda digest: digest[:SHORT_HASH],
        command=lambda words: escape(command_line(*words)),  # To be pasted, so with no isolates.
    )
    made.globals.update(
        asset=asset,
        Canvas=chart.Canvas,
        spending_of=budget.spending_of,
        answer_words=answers,
        change_words=changes,
        plan_words=plans,
        run_words=runs,
        search_words=search,
        conflict_words=conflicts,
        case_counts=stress.case_counts,
        case_outcome=stress.case_outcome,
        scope_note=stress.scope_note,
        baseline_note=stress.baseline_note,
        reserve_advice=stress.reserve_advice,
        extra_advice=stress.extra_advice,
        finding_of=evidence.finding_of,
        claim_of=evidence.claim_of,
        would_void=approved.would_void,
        attempts_left=evidence.attempts_left,
        approval_words=approvals,
        RECORDED=evidence.RECORDED,
    )
    return made


def rendered(template: str, event: Event, **values: Any) -> str:
    with holding(_isolate, event_isolator(event)):
        return _environment().get_template(template).render(values)


def macro(template: str, name: str, *values: Any) -> Markup:
    return Markup(getattr(_environment().get_template(template).module, name)(*values))
