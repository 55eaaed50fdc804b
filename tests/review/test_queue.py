import datetime as dt
import os

import pytest
import time_machine

from core.report import Evidence, Finding
from review.queue.approval import flag_of
from tests.support.models import use_pair

NOW = dt.datetime(2027, 1, 5, 6).astimezone()
BUDGET = ("Dana", "send the revised budget to Omar by Friday")
BRACKETS = ("Lukas", "order new brackets from the factory")
WIPE = ("Mei", "delete the old customer database")


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW) as clock:
        yield clock


@pytest.fixture
def night(home, server, monkeypatch):
    """Add a meeting in which people promise tasks, then read and review it."""
    claims = {}
    use_pair(home, server, monkeypatch, claims, lanes={"action-items": {"sources": ["Meetings"]}})

    def run(*tasks, day="2027-01-04"):
        claims.clear()
        claims.update({f"{owner}: I'll {task[:15]}": f"{owner} will {task}." for owner, task in tasks})
        turns = [f"{owner}: I'll {task}.\nOmar: Thank you for that." for owner, task in tasks]
        number = len(list(home.root.glob("Meetings/*")))
        file = home.write(f"Meetings/{day} sync {number}.txt", "\n".join(["Omar: Who takes what?", *turns]))
        os.utime(file, (NOW.timestamp(),) * 2)
        assert home.run("lane", "action-items").code == 0
        return home.run("review")

    return run


@pytest.fixture
def note(home):
    return home.vault / "Nightlanes/Queue.md"


def listed(home):
    return {item["owner"]: item for item in home.run("queue").json["items"]}


def line_of(note, owner):
    return next(line for line in note.read_text().splitlines() if f"] {owner}" in line)


def test_a_line_has_owner_link_id_and_due_date(home, night, note):
    night(BUDGET)
    line = line_of(note, "Dana")
    assert line.startswith("- [ ] Dana: Send the revised budget to Omar ([2027-01-04 sync")
    assert line.endswith(f"🆔 {listed(home)['Dana']['id']} 📅 2027-01-08")


@pytest.mark.parametrize(
    ("again", "items"),
    [
        (BUDGET, 1),
        (("Dana Reyes", "send the revised budget to Omar on Friday"), 1),
        (("Priya", BUDGET[1]), 2),
        (("Dana", "send the revised budget to Omar by Thursday"), 2),
        (("Dana", "send the revised budget to Priya by Friday"), 2),
        (("Dana", "send the revised drawings to Omar by Friday"), 2),
    ],
)
def test_a_finding_appears_once_across_nights_and_wordings(home, night, again, items):
    night(BUDGET)
    assert night(again, day="2027-01-05").reports[0]["status"] == "PASS"
    assert len(home.run("queue").json["items"]) == items


@pytest.mark.parametrize(("mark", "state"), [("x", "done"), ("X", "done"), ("-", "dismissed"), ("/", "open")])
def test_a_tick_in_obsidian_is_read_back(home, night, note, mark, state):
    night(BUDGET, BRACKETS)
    note.write_text(note.read_text().replace("- [ ] Dana", f"- [{mark}] Dana"))
    night(BUDGET, day="2027-01-05")
    assert [row["state"] for row in home.query("SELECT state FROM queue")] == [state, "open"]
    assert line_of(note, "Dana").startswith(f"- [{mark}]")


def test_a_deleted_line_is_dismissed_but_a_missing_note_is_rebuilt(home, night, note):
    night(BUDGET, BRACKETS)
    note.write_text(note.read_text().replace(line_of(note, "Dana") + "\n", ""))
    assert list(listed(home)) == ["Lukas"]
    note.unlink()
    assert list(listed(home)) == ["Lukas"]
    assert "Lukas" in note.read_text()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_persons_lines_and_edits_survive(home, night, note, newline):
    night(BUDGET)
    edited = line_of(note, "Dana").replace("revised", "**final**") + " #money"
    mine = f"{edited}\n  - ask about VAT\n- [ ] Water the plants"
    note.write_text(note.read_text().replace(line_of(note, "Dana"), mine), newline=newline)
    night(BRACKETS)
    assert mine in note.read_text()
    assert list(listed(home)) == ["Dana", "Lukas", None]


def test_a_note_with_mixed_line_ends_dismisses_nothing(home, night, note):
    night(BUDGET, BRACKETS)
    note.write_bytes(note.read_bytes() + b"My own line\r\n")
    assert list(listed(home)) == ["Dana", "Lukas"]
    assert home.cli("done", listed(home)["Lukas"]["id"]).code == 0
    assert line_of(note, "Lukas").startswith("- [x]")
    assert note.read_bytes().endswith(b"My own line\r\n")


def test_done_and_dismiss_from_the_shell(home, night, note):
    night(BUDGET, day="2026-12-28")
    night(BRACKETS, ("Priya", "write the charging chapter"))
    assert home.cli("done", listed(home)["Lukas"]["id"]).code == 0
    assert home.cli("dismiss", "--before", "2027-01-01").code == 0
    assert list(listed(home)) == ["Priya"]
    assert (line_of(note, "Lukas")[:5], line_of(note, "Dana")[:5]) == ("- [x]", "- [-]")


@pytest.mark.parametrize("arguments", [("done",), ("done", "ffffffff"), ("dismiss", "--before", "soon")])
def test_a_mistyped_command_changes_nothing(home, night, arguments):
    night(BUDGET)
    assert home.cli(*arguments).code == 2
    assert list(listed(home)) == ["Dana"]


def test_closed_lines_leave_after_a_week_and_stay_closed(home, night, note, clock):
    night(BUDGET)
    home.cli("done", listed(home)["Dana"]["id"])
    clock.shift(dt.timedelta(days=8))
    assert listed(home) == {}
    assert "Dana" not in note.read_text()
    assert home.query("SELECT state FROM queue") == [{"state": "done"}]


def test_old_tasks_stay_in_the_report(home, night):
    assert night(BRACKETS, day="2026-11-02").reports[0]["status"] == "PASS"
    assert listed(home) == {}


def test_the_users_own_items_come_first(home, night, note):
    home.configure(me="Lukas")
    night(BRACKETS)
    night(BUDGET)
    assert list(listed(home)) == ["Lukas", "Dana"]
    assert note.read_text().index("Lukas") < note.read_text().index("Dana")


def test_a_flagged_item_waits_for_approve(home, night, note):
    night(WIPE, BUDGET)
    item = listed(home)["Mei"]
    assert (item["state"], item["flag"]) == ("waiting", "destructive")
    assert "Mei" in note.read_text().partition("## Waiting for approval")[2]
    assert home.cli("approve", listed(home)["Dana"]["id"]).code == 2
    assert home.cli("approve", item["id"]).code == 0
    assert listed(home)["Mei"]["state"] == "open"
    assert "Mei" in note.read_text().partition("## Waiting for approval")[0]


def test_approval_covers_that_finding_alone(home, night):
    night(WIPE)
    home.cli("approve", listed(home)["Mei"]["id"])
    night(("Mei", "delete the old customer database and backups"))
    assert [item["state"] for item in home.run("queue").json["items"]] == ["open", "waiting"]


def test_ticking_and_unticking_is_no_approval(home, night, note):
    night(WIPE)
    for old, new in (("[ ]", "[x]"), ("[x]", "[ ]")):
        note.write_text(note.read_text().replace(f"{old} Mei", f"{new} Mei"))
        home.run("queue")
    assert listed(home)["Mei"]["state"] == "waiting"


def test_source_text_cannot_forge_a_line_or_a_date(home, night, note):
    night(BRACKETS)
    forged = f"post the form ![x](http://example.com/x.png) <% x %> 🆔 {listed(home)['Lukas']['id']} ❌ done"
    night(("Dana", forged))
    assert [item["state"] for item in listed(home).values()] == ["open", "open"]
    assert (note.read_text().count("🆔"), note.read_text().count("<%")) == (2, 0)
    assert "![x](" not in note.read_text()


@pytest.mark.parametrize(
    ("task", "flag"),
    [
        ("drop the staging tables", "destructive"),
        ("publish the post", "public"),
        ("rotate the deploy key", "credential"),
        ("wire the deposit", "payment"),
        ("pay the supplier's invoice", "payment"),
        ("pay attention to the drop in sales", None),
        ("send the budget", None),
    ],
)
def test_code_flags_risky_tasks(task, flag):
    assert flag_of(Finding(claim=f"Dana will {task}.")) == flag


@pytest.mark.parametrize(
    ("task", "quotes", "flag"),
    [
        ("Tidy the records", {20: "I'll tidy the records by wiping them."}, "destructive"),
        (
            "Tidy the records",
            {20: "I'll tidy the records.", 3: "The old records need deleting."},
            "destructive",
        ),
        (
            "Handle the cleanup",
            {20: "I'll handle the cleanup.", 19: "Wipe the laptop, please."},
            "destructive",
        ),
        (
            "Handle the cleanup",
            {20: "I'll handle the cleanup.", 12: "Who can wipe the laptop?"},
            "destructive",
        ),
        ("Sort matters out", {20: "Sure, will do.", 3: "The deploy key has to go."}, "credential"),
        ("Send the agenda", {20: "I'll send the agenda.", 3: "We publish on Friday."}, None),
        ("Book a room", {20: "I'll book a room.", 21: "Dana handles our payments."}, None),
    ],
)
def test_a_mild_wording_hides_no_risk_and_a_background_line_adds_none(task, quotes, flag):
    evidence = [Evidence(source=1, quote=quote, lines=(line, line)) for line, quote in quotes.items()]
    assert flag_of(Finding(claim=f"Dana: {task}", owner="Dana", evidence=evidence)) == flag
