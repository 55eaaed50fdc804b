"""The meetings' notes and the weekly review."""

import datetime as dt
import re

import pytest

from core.text import frontmatter
from review import queue
from tests.support.mailbox import body
from tests.support.mornings import finding


@pytest.fixture(autouse=True)
def good_night(home, mailbox, mornings):
    home.configure(me="Omar")
    mornings.night()


def notes(home, folder="Meetings"):
    return {note.stem: note.read_text() for note in (home.vault / "Nightlanes" / folder).glob("*.md")}


def test_a_note_holds_what_was_kept_of_its_meeting(home, mornings, mailbox):
    source = mornings.meeting("Sync", people=["Dana", "Omar"])
    mornings.found(finding(1, "Dana: File the report"), finding(2, verdict="REJECT"), source=source)
    mornings.found(finding(3, verdict="HELD"), source=source)
    mornings.brief()
    note = notes(home)["2027-01-15 Sync summary"]
    properties = frontmatter.split(note).properties
    assert (properties["date"], properties["people"]) == (dt.date(2027, 1, 15), ["Dana", "Omar"])
    assert "Dana and Omar met on Fri 15 Jan 2027: 1 task, 1 finding to review." in note
    assert "- Dana: File the report ([[Meetings/2027-01-15 Sync|line 41]])" in note
    assert not re.search(r"Owner\d|\[ \]", note)
    assert "Meetings%2F2027-01-15%20Sync%20summary.md" in body(mailbox.messages[0], "html")


def test_a_later_lane_adds_to_the_note_even_after_the_first_report_is_pruned(home, mornings):
    source = mornings.meeting()
    mornings.found(finding(1), source=source)
    assert len(mornings.brief()["meetings"]) == 1
    home.query("DELETE FROM reports")
    mornings.next_night()
    mornings.decided(source.model_copy(update={"path": f"{source.path}.moved.md"}), "The case will be blue.")
    assert mornings.brief()["meetings"] == []
    (note,) = notes(home).values()
    assert re.search(r"## Decisions\n\n- The case will be blue.*## Tasks\n\n- Owner1", note, re.DOTALL)


def test_an_edited_note_is_left_and_gets_a_successor_only_with_news(home, mornings):
    source = mornings.meeting()
    mornings.found(finding(1), source=source)
    mornings.brief()
    home.write("vault/Nightlanes/Meetings/2027-01-15 Weekly sync summary.md", "Mine")
    mornings.decided(source)
    mornings.brief()
    assert list(notes(home).values()) == ["Mine"]
    mornings.decided(source, "The case will be blue.")
    mornings.brief()
    assert notes(home)["2027-01-15 Weekly sync summary"] == "Mine"
    assert "blue" in notes(home)["2027-01-15 Weekly sync summary 2"]


def test_a_note_links_to_the_previous_of_its_series_in_whatever_order_they_are_read(home, mornings):
    for title, days_ago in (("Weekly sync", 1), ("Weekly sync", 60), ("Board", 3), ("Weekly sync", 8)):
        mornings.found(source=mornings.meeting(title, days_ago))
        report = mornings.brief()
    previous = {name[:10]: re.findall(r"Previous: .*/([\d-]+)", text) for name, text in notes(home).items()}
    assert previous == {
        "2027-01-15": ["2027-01-08"],
        "2027-01-08": ["2026-11-17"],
        "2026-11-17": [],
        "2027-01-13": [],
    }
    assert len(report["meetings"]) == 3


def test_source_text_stays_text_in_a_meeting_s_note(home, mornings):
    hostile = "<% run() %> [[Diary]] - [ ] x"
    source = mornings.meeting(hostile, people=[hostile])
    source.path = str(home.vault / "Sync.md")
    mornings.found(finding(1, hostile, f"{hostile} and four more words besides"), source=source)
    mornings.brief()
    (note,) = notes(home).values()
    assert not re.search(r"<%|\[\[Diary|\[ \]", note)


def test_the_week_is_reviewed_on_the_distillers_day_and_is_fit_to_forward(home, mornings, mailbox):
    day = mornings.now.date()
    dues = [None, day, None, day + dt.timedelta(9), day + dt.timedelta(20)]
    mornings.found(*(finding(number, due=due) for number, due in enumerate(dues)))
    mornings.found(finding(9, "app: any signature is accepted."), lane="codebase-sentinel")
    mornings.decided(mornings.meeting(), "The case will be blue.")
    mornings.change(0, queue.set_state, "done")
    for number in (3, 4):
        mornings.change(number, queue.move, day + dt.timedelta(15))
    assert mornings.brief()["week"] is None
    mornings.wait(days=5)
    mornings.next_night()
    week = mornings.brief()["week"]
    owners = [[each["owner"] for each in week[part]] for part in ("done", "slipped", "waiting")]
    assert owners == [["Owner0"], ["Owner1", "Owner3"], ["Owner4", "Owner2"]]
    assert "Weekly review: 1 done, 2 slipped, 1 decided, 2 still waiting." in body(mailbox.messages[-1])
    note = notes(home, "Weeks")["2027-01-22 weekly review"]
    assert re.findall("## (.*)", note) == ["Done", "Slipped", "Decided", "Still waiting"]
    assert not re.search(r"\[|signature", note)
    mornings.next_night()
    assert mornings.brief()["week"] is None
    mornings.wait(days=7)
    assert mornings.brief()["week"], "a Friday that was slept through is made up for"
