"""Whatever is typed or pasted gives its value or a clear error, and a forgery never passes."""

import json
import textwrap
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from planner.api import approval, sealed
from planner.approval.approving import _terms_in, reply_for
from planner.approval.mattermost import LONGEST_MESSAGE, post_id, verbatim
from planner.errors import BadInput, Refused
from planner.evidence.records import EvidenceRejected
from planner.evidence.sealed.reviewing import marks_in
from planner.formats.table.cells import Stamp, Stamps, read_count, read_length
from planner.formats.yaml.loading import load
from planner.model.money import plain
from planner.model.reading import parse_json
from planner.model.time import duration_text
from planner.schedule.trouble import Trouble
from tests.support.office import HACKATHON, furnish


def typed(pieces):
    return st.lists(st.sampled_from(pieces.split("|")) | st.text(max_size=2), max_size=6).map("".join)


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    return folder, furnish(folder)


@pytest.fixture(scope="module")
def hackathon(tmp_path_factory):
    return load(Path(__file__).parents[2] / HACKATHON, state=tmp_path_factory.mktemp("state"))


WHEN = typed("10:00|24:00|9|-|+|15m|3660d|0|pm|Mon|2026-11-07|2200-12-31|T|Z| |from|until| to ")
NAMES = st.sampled_from(["keynote", "KEYNOTE ", "hall-a", "Hall-A", "", "nothing"])


@given(
    st.sampled_from(["lose", "during", "delay", "overrun", "now", "notice"]),
    NAMES,
    st.sampled_from(["=", "=", " = ", ""]),
    WHEN,
)
@settings(max_examples=300)
def test_any_words_state_an_incident_or_name_their_option(hackathon, option, name, mark, when):
    words = {"lose": name + when, "delay": name + mark + when, "overrun": name + mark + when}.get(
        option, when
    )
    assume(words)
    try:
        scenario = load(hackathon, trouble=Trouble(**{"lose": "loft", option: words})).scenario
    except BadInput as refused:
        assert all(each.message.startswith(f"`{option}`: ") for each in refused.mistakes)
        assert "pydantic" not in str(refused)
    else:
        assert type(scenario).model_validate_json(scenario.model_dump_json()).incident == scenario.incident


@given(st.integers(1, 600), st.sampled_from(["", "+", " "]))
def test_a_delay_or_overrun_counts_from_the_schedule(hackathon, minutes, sign):
    words, keynote = f"Keynote={sign}{duration_text(minutes)}", hackathon.event.activities["keynote"]
    delay, overrun = load(hackathon, trouble=Trouble(delay=words, overrun=words)).scenario.incident
    assert (delay.not_before, overrun.duration) == (keynote.start + minutes, keynote.duration + minutes)


@pytest.fixture(scope="module")
def need(office):
    return approval.show(office[1]["waiting"], state=office[0] / ".planner").need


@st.composite
def edited(draw, text, alphabet):
    start = draw(st.integers(0, len(text)))
    return text[:start] + draw(st.text(alphabet, max_size=2)) + text[start + draw(st.integers(0, 2)) :]


@given(st.decimals(0, 10**9, places=2), st.text(" \n\t\xa0", min_size=1, max_size=3))
def test_a_chat_approval_gives_its_exact_cap(need, cap, space):
    message = space.join(["", "APPROVE", need.ask.subject, "MAX_EXTRA", "EUR", f"{cap:f}", ""])
    assert _terms_in(message, need) == {"max_extra": plain(cap), "currency": "EUR"}


@given(st.data())
@settings(max_examples=300)
def test_an_edited_chat_approval_counts_only_for_what_it_says(need, data):
    message = data.draw(edited(reply_for(need), "0a9., _-nN\n\u0663"))
    try:
        terms = _terms_in(message, need)
    except Refused as refused:
        assert reply_for(need) in str(refused)
    else:
        words = message.split()
        assert words[:3] == ["APPROVE", need.ask.subject, "MAX_EXTRA"]
        assert (terms["currency"], Decimal(terms["max_extra"])) == (" ".join(words[3:-1]), Decimal(words[-1]))


@given(typed(f"https://chat.example.org|/pl/|{'a' * 26}|{'a' * 13}|/|..|?"))
def test_a_post_is_named_by_26_characters_or_not_at_all(text):
    try:
        found = post_id(text)
    except BadInput as refused:
        assert "26 letters" in str(refused)
    else:
        assert len(found) == 26 and found.isalnum() and found in text


@given(st.lists(typed("```|`|@all|\n|\r|" + "x" * 3000), max_size=5))
def test_posted_text_cannot_leave_its_fence(lines):
    for message in verbatim(lines):
        assert len(message) <= LONGEST_MESSAGE
        assert message.count("```") == 2 and "@all" not in message


@st.composite
def pasted(draw, text):
    """As a chat, a mail or a saved terminal session would pass it on."""
    ways = [
        lambda text: textwrap.fill(text, draw(st.integers(8, 120)), break_on_hyphens=False),
        lambda text: "\n".join(f"\x1b[1;32m{line}\x1b[0m" for line in text.splitlines()),
        lambda text: f"```\n{text}\n```",
        lambda text: textwrap.indent(text, "> "),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("\n", "\r\n"),
    ]
    for way in ways:
        text = way(text) if draw(st.booleans()) else text
    return text


def genuine(folder, name, text):
    if name == "report.txt":
        return sealed.verify_report(text, state=folder / ".planner").genuine
    (folder / "pasted.txt").write_bytes(text.encode())
    try:
        return approval.verify(folder / "pasted.txt", state=folder / ".planner").ok
    except BadInput:
        return False


@pytest.mark.parametrize("name", ["receipt.txt", "report.txt"])
@given(data=st.data())
@settings(max_examples=40)
def test_a_paste_is_genuine_unless_a_character_was_changed(office, name, data):
    text = (office[0] / name).read_text("utf-8").strip()
    assert genuine(office[0], name, data.draw(pasted(text)))
    at = data.draw(st.sampled_from([at for at, each in enumerate(text) if not each.isspace()]))
    other = data.draw(st.sampled_from(["", "0", "1", "x", "\u043e"]).filter(lambda each: each != text[at]))
    assert not genuine(office[0], name, data.draw(pasted(text[:at] + other + text[at + 1 :])))


@given(
    st.sampled_from(["", "- ", "1. ", "**", "  * **", "\ufeff", "\x1b[31m"]),
    st.sampled_from(["ok", "OK", "missing", "Wrong", "NARROW"]),
    st.sampled_from([": ", ":", "**: ", ":** "]),
    st.from_regex(r"[a-z]([a-z: ]*[a-z])?", fullmatch=True),
)
def test_a_reviewers_line_keeps_its_mark_however_it_is_dressed(bullet, mark, colon, part):
    (found,) = marks_in(f"{bullet}{mark}{colon}{part} -- why\r\n")
    assert (found.mark.lower(), found.part, found.note) == (mark.lower(), part, "why")


@given(
    st.text("-*>|#`_[(1.) \u2022", max_size=4),
    st.sampled_from(["missing", "Wrong", "NARROW"]),
    st.text(":-|`_]) ", min_size=1, max_size=3),
)
def test_a_reviewers_objection_is_read_or_refused_and_never_passed_over(before, mark, after):
    try:
        marks = marks_in(f"ok: groups\n{before}{mark}{after}students")
    except EvidenceRejected as refused:
        assert mark in str(refused)
    else:
        assert [each.mark for each in marks] == ["ok", mark.upper()]


CELLS = st.one_of(
    typed("10:00|9.30|1|12|31|2024|99999|pm|a.m.|-|/|.|,|h|Z|+02:00|June|Sat|day|noon|T|TBA|1e9| "),
    st.integers(),
    st.floats(),
    st.booleans(),
    st.dates(),
    st.datetimes(),
    st.times(),
    st.timedeltas(),
)


@given(CELLS, st.sampled_from([None, "day-first"]), st.sampled_from([None, date(2024, 6, 15)]))
@settings(max_examples=500)
@example("20000", None, None)
def test_any_cell_gives_a_value_or_a_remedy(cell, order, first_day):
    readers = (Stamps([cell], order, first_day).read, read_count, lambda cell: read_length(cell, "Length"))
    for read, kind in zip(readers, (Stamp, int, int), strict=True):
        try:
            assert isinstance(read(cell), kind | None)
        except (ValueError, LookupError) as refused:
            assert any(word in str(refused) for word in ("Write", "Pass", "Add", "must be")), refused


@given(
    st.dates(date(2001, 1, 1), date(2068, 1, 1)),
    st.times().map(lambda each: time(each.hour, each.minute)),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%y", "%a %d %b %Y", "%B %d, %Y", "%Y/%m/%d"]),
    st.sampled_from(["%H:%M", "%H:%M:%S", "%I:%M %p", "%Hh%M", "at %I:%M%p"]),
)
def test_a_moment_reads_alike_however_a_sheet_spells_it(day, clock, day_form, clock_form):
    moment = datetime.combine(day, clock)
    serial = (moment - datetime(1899, 12, 30)) / timedelta(days=1)
    for cell in (moment.strftime(f"{day_form} {clock_form}"), moment, serial):
        stamp = Stamps([cell], "day-first", None).read(cell)
        assert (stamp.day, stamp.clocks) == (day, (clock.hour * 60 + clock.minute,))


@given(st.integers(0, 999_999), st.sampled_from(["", ",", ".", " ", "'", "\u202f"]))
def test_a_count_reads_alike_however_it_is_grouped(count, mark):
    assert read_count(f"{count:,}".replace(",", mark)) == read_count(float(count)) == count


@given(typed('{|}|[|]|,|:|"|"a"|1|//|```|\\ud800|\\|\n|\xa0'))
def test_any_text_is_json_or_is_refused_with_its_file(text):
    try:
        assert parse_json(text, "f.json", "Ask again") == json.loads(text)
    except BadInput as refused:
        assert str(refused).startswith("f.json:")
