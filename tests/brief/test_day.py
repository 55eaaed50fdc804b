import datetime as dt
import re

import lxml.html
import pytest

from core.report import Activity
from review import queue
from review.queue.history import Citation
from tests.support.calendars import event
from tests.support.mailbox import body
from tests.support.models import pointing_at, use_pair
from tests.support.mornings import fact, finding

TODAY = dt.date(2027, 1, 16)
SENTINEL = "codebase-sentinel"


@pytest.fixture(autouse=True)
def good_night(home, mailbox, mornings):
    home.configure(me="Omar")
    mornings.night()


def task(number, owner, words, days=None, **fields):
    due = None if days is None else TODAY + dt.timedelta(days)
    return finding(number, f"{owner}: {words}", owner=owner, due=due, speaker=owner, **fields)


def mail(mornings, mailbox):
    mornings.brief()
    return body(mailbox.messages[-1]).replace("\r", "")


def test_a_quiet_night_is_two_lines_on_the_machine(mornings, mailbox):
    mornings.found(reviewer="judge", canaries="reviewer got 19 of 20 right", coverage={"words_read": 1200})
    parts = mail(mornings, mailbox).split("\n\n")
    assert re.fullmatch(
        r"THE MACHINE\n\d+ checks passed. 1,200 words read.\nReviewer judge got 19 of 20 right.", parts[1]
    )
    assert len(parts) == 3


def test_a_meeting_comes_with_what_is_open_with_its_people_and_the_last_decisions(mornings, mailbox):
    last = mornings.meeting(days_ago=7)
    mornings.found(task(1, "Dana Reyes", "Send the budget", -2), task(2, "Omar", "Book the lab"), source=last)
    mornings.decided(last, "The case will be blue.")
    mornings.found(task(3, "Mei", "Call the bank"), task(4, "Omar", "Pay attention to Dana's draft"))
    mornings.found(task(5, "Omar", "Water the plants"))
    mornings.calendar(event("Weekly Sync", ":20270116T100000", "ATTENDEE;CN=Dana Reyes:mailto:d@x.org"))
    text = mail(mornings, mailbox)
    today = text.partition("TODAY")[2].partition("YESTERDAY")[0]
    assert re.search(r"10:00 Weekly Sync.*Dana Reyes: Send the budget \(2 days overdue\)", today, re.DOTALL)
    assert all(words in today for words in ("Book the lab", "Dana's draft", "Decided Sat 9 Jan: The case"))
    assert "bank" not in today and "plants" not in today
    assert text.count("Send the budget") == text.count("will be blue") == 1


def test_a_bad_calendar_needs_attention(home, mornings):
    mornings.calendar()
    home.write("work.ics", "Sign in")
    assert "work.ics" in fact(mornings.brief(), "Calendar")["text"]
    assert mornings.brief()["status"] == "ATTENTION"


def test_the_queue_is_told_by_what_to_do_about_it(mornings, mailbox):
    tasks = [
        ("Omar", "Sign", 0),
        ("Mei", "Ship", -1),
        ("Per", "Paint", -1),
        ("Ida", "Sing"),
        ("Uma", "Nap", -3),
    ]
    mornings.found(*(task(number, *each) for number, each in enumerate(tasks)))
    mornings.change(2, queue.set_looks, "done", Citation(quote="It is painted", date=TODAY))
    mornings.change(3, queue.set_state, "dismissed", "deletion")
    mornings.change(4, lambda db, item: queue.update(db, item.id, snoozed=TODAY + dt.timedelta(9)))
    text = mail(mornings, mailbox)
    order = (
        r"Due\n- Omar: Sign.*Late\n- Mei: Ship.*Looks done.*Per: Paint.*It is painted.*Dismissed\n- Ida: Sing"
    )
    assert re.search(order + ".*reopen 00000003", text, re.DOTALL)
    assert "Nap" not in text
    mornings.next_night()
    assert "Sing" not in mail(mornings, mailbox)


def test_what_is_not_on_the_list_is_counted_and_a_doubtful_deadline_is_named(mornings, mailbox):
    mornings.found(
        task(1, "Per", "Renew the lease", 1, tentative=True),
        task(2, "Ida", "Sing", tentative=True),
        task(3, "Uma", "Nap", not_queued="old"),
    )
    text = mail(mornings, mailbox)
    assert "2 suggestions wait below the queue. 1 task not queued: old." in text
    assert "Renew the lease (due tomorrow) (unsure)" in text and "Sing" not in text


def test_a_task_from_a_checkbox_is_no_warning(mornings):
    mornings.found(task(1, "Dana", "File the report", origin="code"))
    report = mornings.brief()
    assert (report["status"], len(report["findings"]["new"])) == ("ALL_CLEAR", 1)


@pytest.mark.parametrize("tentative", [False, True])
def test_a_kept_hole_in_the_code_is_the_subject_ahead_of_an_old_alarm(mornings, mailbox, tentative):
    mornings.probe(2, "91% full, and " + "so on " * 40)
    mornings.brief()
    mornings.next_night()
    hole = finding(1, "app: any signature is accepted.", "return True", owner=None, tentative=tentative)
    mornings.found(hole, lane=SENTINEL)
    needs = mail(mornings, mailbox).split("\n\n")[1].splitlines()
    assert mailbox.messages[-1]["Subject"] == "2027-01-17 ATTENTION: app: any signature is accepted (+1 more)"
    assert needs[2] == "  > return True"
    assert needs[3].startswith("- RAID (FAIL, open for 1 day): 91% full") and len(needs[3]) < 130


def test_each_fault_ages_and_is_resolved_by_itself(mornings):
    faults = [
        finding(n, f"app: test {n} is skipped.", f"skip({n})", owner=None, origin="code") for n in (1, 2, 3)
    ]
    mornings.found(*faults[:2], lane=SENTINEL)
    mornings.brief()
    mornings.next_night()
    mornings.found(faults[2], lane=SENTINEL)
    mornings.change(1, queue.set_state, "done")
    report = mornings.brief()
    since = {each["text"]: each["since"] for each in report["facts"] if each["level"] == "WARN"}
    assert since == {faults[1].claim: "2027-01-16", faults[2].claim: "2027-01-17"}
    assert [each["text"] for each in report["resolved"]] == [faults[0].claim]


def test_a_repository_gets_one_line_for_one_morning(mornings, mailbox):
    first = Activity(
        repository="app", authors={"Ida": 2}, subjects=["Add carts"], dependencies_added=["rich"]
    )
    second = Activity(repository="app", authors={"Per": 1}, subjects=["Ship"], releases=["v2"], migrations=1)
    for activity in (first, second):
        mornings.found(lane=SENTINEL, activity=[activity])
    line = (
        "app: 3 commits by Per and Ida, including “Ship”, “Add carts”. Tagged v2. Dependencies: added rich."
    )
    assert f"{line} 1 migration." in mail(mornings, mailbox)
    mornings.next_night()
    assert mornings.brief()["repositories"] == []


def test_a_busy_night_has_450_words_and_all_that_needs_the_person(home, mornings, mailbox):
    words = "Send the revised budget for the spring launch to everyone"
    mornings.found(
        *(task(n, f"Owner{n}" if n % 9 else "Omar", f"{words} {n}", n % 7 - 2) for n in range(150))
    )
    faults = [finding(500 + n, f"app: the check in file{n}.py is gone.", owner=None) for n in range(12)]
    mornings.found(*faults, lane=SENTINEL)
    text = mail(mornings, mailbox)
    page = lxml.html.fromstring(body(mailbox.messages[0], "html")).body
    assert 400 < len(text.split()) <= 450 and len(page.text_content().split()) <= 450
    assert all(fault.claim in text for fault in faults)
    note = (home.vault / "Nightlanes/Briefs/2027-01-16 brief.md").read_text()
    cut = int(re.search(r"(\d+) more lines in the vault", text)[1])
    assert (note.count(words), text.count(words) + cut) == (150, 150)
    assert all("color:inherit;text-decoration:none" in link.get("style") for link in page.iter("a"))


def test_a_night_of_real_steps_is_told_with_every_model_down(home, server, monkeypatch, mornings, mailbox):
    use_pair(home, server, monkeypatch, {}, lanes={"action-items": {"sources": ["Meetings"]}})
    server.script["big"] = pointing_at({})
    home.write(
        "Meetings/2027-01-15 Sync.md", "Attendees: Dana, Omar\n\n- [ ] Dana: file the radio test report\n"
    )
    assert [home.run(*step).code for step in (("lane", "action-items"), ("review",))] == [0, 0]
    said = "Kimchi is preserved by fermentation of cabbage."
    summary = {"summary": [{"sentence": said, "quote": said}], "topics": []}
    home.configure(
        models={"big": server.model("big", summary, context=8192)}, roles={}, ingest={"inbox": "in"}
    )
    home.write("in/Kimchi.md", f"{said} Warm rooms speed up fermentation a great deal.\n")
    assert home.run("ingest").code == 0
    home.configure(models={})

    text = mail(mornings, mailbox)

    assert text.startswith("ALL CLEAR")
    assert f"- Sync (Fri 15 Jan: 1 task)\n\nArticles\n- Kimchi: {said}" in text
    assert "radio test report [Sync, line 3]" in text
    note = (home.vault / "Nightlanes/Meetings/2027-01-15 Sync summary.md").read_text()
    assert "Dana and Omar met" in note and "radio test report ([line 3](file://" in note
    mornings.next_night()
    assert "YESTERDAY" not in mail(mornings, mailbox)
