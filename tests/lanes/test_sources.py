"""What the readers find in a file holds through the lane and the filter."""

import datetime as dt
import json
import os
import sys

import pytest

from facts import ledger
from tests.support.models import task_fields, use_pair

CLAIMS = {
    "revised budget": task_fields("Dana will send the revised budget.") | {"due": "by Friday"},
    "brackets": "Lukas will order brackets.",
}
BUDGET = "Dana: I'll send the revised budget to Omar by Friday.\n"


@pytest.fixture(autouse=True)
def set_up(home, server, monkeypatch):
    use_pair(home, server, monkeypatch, CLAIMS, lanes={"action-items": {"sources": ["Meetings"]}})


def save(home, text, day, name="log.md"):
    noon = dt.datetime.fromisoformat(f"{day} 12:00").timestamp()
    os.utime(home.write(f"Meetings/{name}", text), (noon, noon))


def findings(home):
    return [each for report in home.run("lane", "action-items").reports for each in report["findings"]]


def filtered(home):
    return [each for report in home.run("filter").reports for each in report["findings"]]


def told(home):
    home.run("lane", "action-items")
    home.run("brief")
    return json.loads(max((home.state / "outbox").glob("*.json")).read_text())


def test_me_is_the_user_for_lane_and_filter(home):
    home.configure(me="Dana")
    home.write("Meetings/call.txt", "Them: Where are we?\n" + BUDGET.replace("Dana", "Me"))

    (finding,) = findings(home)
    home.configure(me="Somebody Else")

    assert finding["evidence"][0]["speaker"] == "Dana"
    assert [each["verdict"] for each in filtered(home)] == ["PENDING"]


@pytest.mark.parametrize("head", ["", "---\ncreated: 2026-03-02\n---\n"])
def test_an_added_line_is_of_the_day_that_it_appeared(home, head):
    text = f"{head}# Log\n\nWe met about the roof.\n\nIt leaks.\n\n"
    save(home, text, "2026-03-02")
    findings(home)
    save(home, text + BUDGET, "2026-12-28")

    (finding,) = findings(home)
    save(home, text + BUDGET + "\nMore.\n", "2027-01-04")

    assert (finding["evidence"][0]["date"], finding["due"]) == ("2026-12-28", "2027-01-01")
    assert [each["verdict"] for each in filtered(home)] == ["PENDING"]


@pytest.mark.parametrize("head", ["", "---\ncreated: 2026-03-02\n---\n"])
@pytest.mark.parametrize("heading", ["## 2027-01-04", "# 2027-01-04", "4 January 2027"])
def test_a_new_heading_does_not_make_old_lines_new(home, head, heading):
    text = f"{head}# Log\n\nWe met about the roof.\n\n{BUDGET}\n"
    save(home, text, "2026-03-02")
    findings(home)
    save(home, f"{text}{heading}\n\nLukas: I will order brackets.\n", "2027-01-04")

    assert [each["owner"] for each in findings(home)] == ["Lukas"]


def test_a_file_that_grew_while_its_keys_changed_is_not_read_again(home, monkeypatch):
    save(home, BUDGET, "2027-01-04")
    findings(home)
    home.query("DELETE FROM ledger_lines")
    monkeypatch.setattr(ledger, "KEY_VERSION", ledger.KEY_VERSION + 1)
    save(home, f"{BUDGET}Lukas: I will order brackets.\n", "2027-01-04")

    assert [each["owner"] for each in findings(home)] == ["Lukas"]


def test_a_quoted_mail_is_shown_but_gives_no_task(home, server):
    home.write(
        "Meetings/a.eml",
        "From: Lukas <l@example.com>\nTo: d@example.com\nSubject: Re: x\n\nI will order brackets.\n\n"
        "On 1 Jan 2027, Dana wrote:\n> I'll send the revised budget.\n",
    )

    assert [each["owner"] for each in findings(home)] == ["Lukas"]
    assert "Dana: I'll send the revised budget." in server.asked("big")[0]


@pytest.mark.parametrize(
    "name",
    [
        "minutes.rtf",
        "minutes.docx",
        "minutes.xyz",
        pytest.param(
            "minutes\udce9.txt", marks=pytest.mark.skipif(sys.platform == "darwin", reason="no such name")
        ),
    ],
)
def test_an_unread_file_is_told_in_every_run_until_it_is_gone(home, name):
    home.write("Meetings/sync.txt", BUDGET)
    home.write("Meetings/board.png", "")
    file = home.write(f"Meetings/{name}", "words")
    assert len(findings(home)) == 1

    facts = {fact["name"]: fact for fact in told(home)["facts"]}
    file.unlink()

    assert facts["action-items: unread"]["level"] == "WARN"
    assert "1 file not read. minutes" in facts["action-items: unread"]["text"]
    assert facts["action-items: pictures and recordings"]["level"] == "INFO"
    assert not [fact for fact in told(home)["facts"] if "minutes" in fact["text"] and fact["level"] == "WARN"]
