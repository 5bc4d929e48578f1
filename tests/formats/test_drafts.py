"""Who is told what: drafts, the public page and door signs."""

import email
import email.policy
from pathlib import Path

import pytest

import planner
from planner.formats.yaml.loading import load
from planner.model.source import UNCONFIRMED
from planner.render.screen.schedule import schedule_data
from planner.wording.changes import fate
from tests.support.pages import texts
from tests.support.programme import EVENT, RUN_TO_BARN, applied, candidate, delayed, write_event


@pytest.fixture(autouse=True)
def event(run):
    write_event("sender: Programme desk <desk@example.org>\n")


def mail(folder):
    """By the first address or name in the greeting."""
    read = (
        email.message_from_bytes(x.read_bytes(), policy=email.policy.default)
        for x in folder.glob("messages/*")
    )
    return {each.get_content().splitlines()[0].removeprefix("Dear ").rstrip(","): each for each in read}


def lines(path, where="//li"):
    return [" ".join(each.split()) for each in texts(path.read_text("utf-8"), where)]


def test_a_short_slip_is_told_to_the_speaker_and_the_crew_alone():
    drafts = mail(applied(delayed("4511=5m")))
    assert set(drafts) == {"Ada Quill", "Hall crew"}
    crew = drafts["Hall crew"]
    assert (crew["To"], crew["From"]) == ("Hall crew <hall@example.org>", "Programme desk <desk@example.org>")
    body = crew.get_content()
    assert 'The reason: "Opening words" cannot start before 09:05. Hall runs 5 minutes late; back on' in body
    assert body.splitlines()[-1] == "Programme desk"
    assert "confirm" not in drafts["Ada Quill"].get_content()


def test_a_long_slip_is_announced_once_and_not_to_each_attendee():
    assert set(mail(applied(delayed("4513=20m")))) == {"Zoë Marsh", "Hall crew", "attendees"}


def test_an_earlier_start_asks_the_speaker_alone_and_keeps_the_absence_private():
    away = {"unavailable": "p2", "during": "10:00-17:00"}
    folder = applied(candidate({"4513": {"start": "09:00", "room": "Annex"}}, away))
    drafts = mail(folder)
    assert set(drafts) == {"Zoë Marsh", "Hall crew", "Annex crew", "attendees", "Ivy Stone"}
    assert [name for name, each in drafts.items() if "reply to confirm" in each.get_content()] == [
        "Zoë Marsh"
    ]
    assert drafts["Zoë Marsh"]["Subject"].startswith("Please confirm. ")
    assert "Zoë Marsh is unavailable" in drafts["Hall crew"].get_content()
    assert not any("Marsh" in drafts[name].get_content() for name in ("attendees", "Ivy Stone"))
    assert "write to them first: Zoë Marsh" in (folder / "stakeholder-messages.md").read_text("utf-8")


def test_a_move_of_the_organiser_s_own_is_not_put_down_to_the_reader():
    plan = planner.plan("event.yaml", trouble=planner.Trouble(move=["4513=13:00"], now="08:00")).best
    body = mail(applied(plan))["Zoë Marsh"].get_content()
    assert "The reason: the organisers have revised the programme." in body


def test_without_a_sender_the_organisers_sign():
    write_event()
    draft = mail(applied(delayed("4511=5m")))["Ada Quill"]
    assert (draft["From"], draft.get_content().splitlines()[-1]) == (None, "The organisers of Fenfest")


def test_the_page_and_the_signs_hold_every_plan_and_nothing_private():
    applied(candidate({"4513": {"cancel": True}}, {"unavailable": "p2"}))
    folder = applied(candidate({"4523": {"room": "Hall"}}, {"unavailable": "Annex", "during": "12:00-13:00"}))
    assert lines(folder / "changes.html") == [
        "10:30 HallKite physics Cancelled",
        "12:00 AnnexPeat New room in Hall",
    ]
    assert lines(folder / "doors/signs.html", "//section[h1='Hall']//li") == [
        "10:30 Kite physics Cancelled",
        "12:00 Peat Now here was in Annex",
    ]
    for name in ("changes.html", "doors/signs.html"):
        body = lines(folder / name, "//body")[0]
        assert not any(word in body for word in ("Marsh", "Ivy", "@", "unavailable", "4513", "point"))
    assert planner.verify().ok


def test_a_talk_that_does_not_resume_ends_early_and_is_not_called_cancelled():
    plan = planner.plan("event.yaml", trouble=planner.Trouble(lose=["p2"], now="11:10")).best
    assert fate(plan.changes[0]) == "does not resume"
    both = planner.plan("event.yaml", trouble=planner.Trouble(lose=["p2"], cancel="Peat", now="11:10")).best
    assert "1 ended early, 1 cancelled" in repr(both)
    folder = applied(plan)
    assert lines(folder / "changes.html") == ["10:30 HallKite physics Ends early at 11:10"]
    assert "| Kite physics | DOES NOT RESUME |" in (folder / "doors/room-hall.md").read_text("utf-8")
    told = mail(folder)["attendees"].get_content()
    assert "DOES NOT RESUME" in told and "10:30-11:10" in told and "cancelled" not in told.lower()
    (session,) = planner.current_schedule("event.yaml", find="Kite").sessions
    assert (session.status, f"{session.end:%H:%M}") == ("scheduled", "11:10")
    drawn = schedule_data(load("event.yaml").problem)["activities"]
    assert [each["state"] for each in drawn if each["title"] == "Kite physics"] == ["begun"]


def test_the_page_leaves_out_earlier_days_and_lists_a_new_day_under_both():
    Path("event.yaml").write_text(
        EVENT.replace("hours: 09:00-17:00", "hours: 09:00-17:00\nuntil: 2020-05-07 17:00")
    )
    first = applied(candidate({"4513": {"start": "2020-05-07 12:00"}}))
    assert lines(first / "changes.html", "//h2") == ["Wed 6 May", "Thu 7 May"]
    second = applied(candidate({"4513": {"start": "2020-05-07 13:00"}}, now="2020-05-07 08:00"))
    assert lines(second / "changes.html") == [
        "13:00 HallKite physics Another day 13:00-14:00 in Hall; was Wed 6 May 10:30"
    ]


def test_an_unconfirmed_talk_is_not_made_public():
    Path("event.yaml").write_text(
        EVENT.replace("title: Peat", f"title: Peat, tags: [{UNCONFIRMED}]"), "utf-8"
    )
    folder = applied(candidate(RUN_TO_BARN, {"unavailable": "Annex"}))
    public = [(folder / name).read_text("utf-8") for name in ("changes.html", "doors/signs.html")]
    for text in (*public, mail(folder)["attendees"].get_content()):
        assert "Sluices" in text and "Peat" not in text


def test_a_title_stays_text():
    title = "<script>alert(1)</script> & co"
    Path("event.yaml").write_text(EVENT.replace("title: Peat", f'title: "{title}"'), encoding="utf-8")
    folder = applied(candidate(RUN_TO_BARN, {"unavailable": "Annex"}))
    for name in ("changes.html", "doors/signs.html"):
        assert title in lines(folder / name, "//b") and not lines(folder / name, "//script")


ADDRESSES = (
    "Speaker,E-mail\nada quill,Ada <ada@example.org>\nHall,hall@example.org\nNobody,no@example.org\nBo,\n"
)
TALKS = "title,start,end,room,speakers\nKites,2020-05-06 09:00,2020-05-06 10:00,Hall,Ada Quill; Bo\n"


def test_addresses_come_from_a_table():
    Path("talks.csv").write_text(TALKS)
    Path("people.csv").write_text(ADDRESSES)
    result = planner.import_schedule("talks.csv", timezone="UTC", addresses="people.csv")
    emails = {id: each.email for id, each in result.event.resources.items()}
    assert emails == {"Hall": "hall@example.org", "Ada Quill": "ada@example.org", "Bo": None}
    assert any("Nobody" in each for each in result.assumed)


def test_addresses_and_the_sender_outlast_the_next_import(run):
    Path("talks.csv").write_text(TALKS)
    Path("people.csv").write_text(ADDRESSES)
    assert run("import", "talks.csv", "--timezone", "UTC", "--addresses", "people.csv").exit_code == 0
    Path("talks.yaml").write_text(Path("talks.yaml").read_text() + "sender: desk@example.org\n")
    Path("talks.csv").write_text(TALKS.replace("10:00", "10:30"))
    event = planner.import_schedule("talks.csv", "talks.yaml", timezone="UTC").event
    assert (event.sender, event.resources["Ada Quill"].email) == ("desk@example.org", "ada@example.org")


@pytest.mark.parametrize("row", ["Bo,bo at example", ",bo@example.org", "Hall,other@example.org"])
def test_a_wrong_address_is_named_by_its_line(row):
    Path("talks.csv").write_text(TALKS)
    Path("people.csv").write_text(ADDRESSES + row)
    with pytest.raises(planner.BadInput, match=r"people\.csv:6: "):
        planner.import_schedule("talks.csv", timezone="UTC", addresses="people.csv")


def test_the_page_of_drafts_can_be_copied_from_as_it_is():
    page = (applied(delayed("4511=5m")) / "stakeholder-messages.md").read_text("utf-8")
    assert "cannot start before 09:05. Hall runs" in page
