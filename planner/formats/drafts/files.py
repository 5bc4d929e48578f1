"""Drafts and door lists as files: Markdown to read or print, and .eml to open in a mail program."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from planner.documents.event import Event
from planner.documents.views import ChangeView, PlanView
from planner.formats.drafts.messages import DraftMessage, Namer, Notice, when, whereabouts
from planner.model.addresses import ADDRESS, without_address
from planner.model.plain_text import safe
from planner.model.prices import is_project
from planner.model.wording import counted, names

_MARKUP = re.compile(r"[\\`*_\[\]<>|~#&$]|^[-+]")
_LIST_NUMBER = re.compile(r"^(\s*\d+)([.)] )")
_CONFIRM = "Please reply to confirm that you can make this. If you cannot, tell us at once."
_ADDRESS = re.compile(r"[\w.+'-]+@[A-Za-z0-9.-]+", re.ASCII)


def _plain(text: str) -> str:
    """Text that Markdown shows as typed, and that mentions nobody if pasted into chat."""
    escaped = _MARKUP.sub(lambda found: "\\" + found[0], safe(text))
    return _LIST_NUMBER.sub(r"\1\\\2", escaped).replace("@", "@\u200b")


def file_stem(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:60].strip("-") or "x"


def _opening(event: Event, draft: DraftMessage) -> str:
    changes = counted(len(draft.notices), "change")
    said = f"The schedule of {event.name} has {changes} for you.", draft.reason, *draft.delays
    return " ".join([*filter(None, said), f"Times are local ({event.timezone})."])


def _details(notice: Notice) -> list[str]:
    return [*notice.details, *([_CONFIRM] if notice.asks else [])]


def _sender(event: Event) -> tuple[str, str | None]:
    """A name, and an address if the file gives one."""
    address = ADDRESS.search(event.sender or "")
    name = ADDRESS.sub("", event.sender or "").strip('<>()" ')
    who = "project team" if is_project(event) else "organisers"
    return name or f"The {who} of {event.name}", address[0] if address else None


def _to_settle(drafts: list[DraftMessage]) -> Iterator[str]:
    if asked := [draft.to for draft in drafts if draft.asks]:
        yield f"These are asked to confirm, so write to them first: {names(asked, len(asked))}."


def messages_page(event: Event, plan_hash: str, drafts: list[DraftMessage], warnings: Iterable[str]) -> bytes:
    lines = [
        f"# Draft messages: {_plain(event.name)}",
        "",
        "**DRAFTS, NOT SENT.** These messages were not sent to anyone. The most urgent come first.",
        "",
        f"Plan `{plan_hash}`",
    ]
    if unsettled := [f"- {_plain(warning)}" for warning in (*warnings, *_to_settle(drafts))]:
        lines += ["", "## Settle before sending", "", *unsettled]
    for draft in drafts:
        address = f" ({_plain(draft.email)})".replace("\u200b", "") if draft.email else ""
        lines += ["", f"## To {_plain(draft.to)}{address}", "", _plain(_opening(event, draft)), ""]
        for notice in draft.notices:
            lines += [
                f"- **{_plain(notice.headline.strip())}**",
                *(f"  - {_plain(x)}" for x in _details(notice)),
            ]
        for promise in draft.promises:
            lines += ["", _plain(promise)]
        lines += ["", _plain(_sender(event)[0])]
    if not drafts:
        lines += ["", "Nobody is affected."]
    return "\n".join([*lines, ""]).encode()


def emails(event: Event, plan_hash: str, drafts: list[DraftMessage]) -> dict[str, bytes]:
    from email.charset import QP, Charset
    from email.header import Header
    from email.message import Message
    from email.policy import compat32
    from email.utils import formataddr

    charset, policy, files = Charset("utf-8"), compat32.clone(linesep="\r\n"), {}
    charset.body_encoding = QP
    sender, address = _sender(event)
    for number, draft in enumerate(drafts, 1):
        message = Message(policy)
        for header, name, email in (("From", sender, address), ("To", draft.to, draft.email)):
            if email and _ADDRESS.fullmatch(email):
                message[header] = formataddr((safe(name).replace("=?", "= ?"), email))
        asks = "Please confirm. " if draft.asks else ""
        more = f" (and {len(draft.notices) - 1} more)" if len(draft.notices) > 1 else ""
        # Always encoded, so that a title that looks like an encoded word is not decoded as one.
        subject = Header(
            safe(f"{asks}{event.name}: {draft.notices[0].headline}{more}"), "utf-8", header_name="Subject"
        )
        message["Subject"] = subject.encode()
        message["X-Unsent"] = "1"  # mail programs then open it as a draft
        message["X-Planner-Plan"] = plan_hash
        body = [f"Dear {draft.to},", "", _opening(event, draft)]
        for notice in draft.notices:
            body += ["", notice.headline, *(f"  {detail}" for detail in _details(notice))]
        body += ["", *draft.promises] if draft.promises else []
        message.set_payload("\n".join([*map(safe, body), "", safe(sender), ""]), charset)
        # The receipt lists these names.
        reader = "attendee" if draft.is_attendee else file_stem(without_address(draft.to))
        stem = f"{number:0{len(str(len(drafts)))}}-{reader}"
        files[f"messages/{stem}.eml"] = message.as_bytes()
    return files


def _door_lines(change: ChangeView, room: str, name: Namer) -> list[tuple[float, str]]:
    title = _plain(change.title or change.activity)
    here = [part for part in change.parts if part.room == room]
    were_here = [part for part in change.before if part.room == room]
    old, new = ([(p.start, p.end, p.room) for p in parts] for parts in (change.before, change.parts))
    if old == new:
        return []
    dropped = "DOES NOT RESUME" if change.done else "CANCELLED"
    fate = f"MOVED to {whereabouts(change.parts, name)}" if change.parts else dropped
    origin = f" (was {whereabouts(change.before, name)})" if change.before else ""
    split = f". All parts: {whereabouts(change.parts, name)}" if len(change.parts) > 1 else ""
    starts = {part.start for part in here}
    rows = [(part, fate) for part in were_here if part.start not in starts]
    rows += [(part, f"NOW HERE{origin}{split}") for part in here]
    return [(part.start.timestamp(), f"| {when(part)} | {title} | {_plain(what)} |") for part, what in rows]


def door_lists(plan: PlanView, name: Namer) -> dict[str, bytes]:
    rows: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for change in plan.changes:
        for room in {part.room for part in (*change.before, *change.parts) if part.room}:
            rows[room] += _door_lines(change, room, name)
    files: dict[str, bytes] = {}
    for room in sorted(room for room in rows if rows[room]):
        path = f"doors/room-{file_stem(room)}.md"
        if path in files:
            path = f"{path[:-3]}-{hashlib.sha256(room.encode()).hexdigest()[:8]}.md"
        head = [f"# {_plain(name(room))}: changes", "", "| When | What | Change |", "|---|---|---|"]
        files[path] = "\n".join([*head, *(row for _, row in sorted(rows[room])), ""]).encode()
    return files
