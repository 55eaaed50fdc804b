import contextlib
import time

import pytest

from core import state
from core.schedule import recorded_jobs
from tests.support.mornings import fact, finding


def test_a_good_night_is_all_clear(mornings):
    mornings.night()
    report = mornings.brief()
    assert report["status"] == "ALL_CLEAR"
    assert fact(report, "review")["level"] == "OK"


@pytest.mark.parametrize(("code", "level"), [(1, "WARN"), (2, "FAIL"), (3, "UNKNOWN")])
def test_a_probe_that_is_not_fine_needs_attention_whatever_it_says(mornings, code, level):
    mornings.probe(code, "ALL CLEAR")
    mornings.night()
    report = mornings.brief()
    assert (report["status"], fact(report, "RAID")["level"]) == ("ATTENTION", level)
    assert mornings.result.json["status"] == "ok"


@pytest.mark.parametrize(("status", "words"), [("held", "Held"), ("failed", "Failed"), ("running", "killed")])
def test_a_step_that_ended_badly_needs_attention(mornings, status, words):
    mornings.night()
    mornings.ran("review", status)
    mornings.ran("review", one_off=True)
    report = mornings.brief()
    assert report["status"] == "ATTENTION"
    assert words in fact(report, "review")["text"]


def test_a_running_step_is_named_and_its_later_death_is_too(home, mornings):
    mornings.night()
    mornings.ran("review", "running")
    mornings.wait(minutes=1)
    with state.lock(home.state, "review"):
        report = mornings.brief()
    assert report["status"] == "ATTENTION"
    assert "Still running" in fact(report, "review")["text"]
    home.query("UPDATE runs SET status = 'killed' WHERE status = 'running'")
    mornings.next_night()
    assert "killed" in fact(mornings.brief(), "review, earlier")["text"]


def test_a_missed_step_needs_attention_but_a_day_off_does_not(home, mornings):
    home.configure(lanes={"knowledge-distiller": {"sources": ["vault"]}})
    mornings.night()
    mornings.brief()
    mornings.next_night(without=["garden", "lane knowledge-distiller"])
    report = mornings.brief()
    assert [each["name"] for each in report["facts"] if each["level"] == "FAIL"] == ["garden"]
    assert fact(report, "lane knowledge-distiller")["level"] == "OK"


def test_a_night_on_which_nothing_ran_is_not_all_clear(mornings):
    mornings.ran("job backup")
    mornings.ran("review", one_off=True)
    assert fact(mornings.brief(), "Night")["level"] == "UNKNOWN"
    mornings.night()
    mornings.wait(days=2)
    assert fact(mornings.brief(), "Night")["level"] == "FAIL"


def test_nights_asleep_are_named_once_after_catching_up(mornings):
    mornings.night()
    mornings.brief()
    mornings.wait(days=3)
    mornings.next_night()
    report = mornings.brief()
    assert report["status"] == "ALL_CLEAR"
    assert "3 nights" in fact(report, "Missed nights")["text"]
    assert report["trend"][-4:] == ["ALL_CLEAR", None, None, None]
    mornings.next_night()
    assert fact(mornings.brief(), "Missed nights") is None


def test_a_clock_change_is_named(mornings, monkeypatch):
    with contextlib.ExitStack() as stack:
        stack.callback(time.tzset)
        stack.enter_context(monkeypatch.context()).setenv("TZ", "Europe/Berlin")
        time.tzset()
        mornings.wait(days=71)
        mornings.night()
        assert "+0100 to UTC+0200" in fact(mornings.brief(), "Clock")["text"]


def test_a_repaired_failure_is_told_once(mornings):
    mornings.ran("garden", "failed", "The disk is full.")
    mornings.wait(minutes=1)
    mornings.night()
    report = mornings.brief()
    assert report["status"] == "ALL_CLEAR"
    assert "The disk is full" in fact(report, "garden, earlier")["text"]
    mornings.next_night()
    assert fact(mornings.brief(), "garden, earlier") is None


def test_what_a_step_noted_reaches_the_sheet(mornings):
    mornings.night()
    mornings.ran("review", notes=[("Reviewer", "WARN", "voided")])
    assert mornings.brief()["status"] == "ATTENTION"
    mornings.ran("review")
    assert fact(mornings.brief(), "Reviewer")["level"] == "INFO"


def test_a_recorded_job_is_watched(home, mornings):
    mornings.night()
    home.cli("record", "backup", "--every", "1d", "--", "false")
    assert fact(mornings.brief(), "job backup")["level"] == "FAIL"
    mornings.wait(minutes=1)
    mornings.ran("job backup", "running")
    with recorded_jobs.running(home.state, "job backup"):
        assert mornings.brief()["status"] == "ATTENTION"


@pytest.mark.parametrize("verdict", ["KEEP", "PENDING"])
def test_what_code_found_needs_attention_with_no_model(mornings, verdict):
    mornings.night()
    mornings.found(
        finding(1, "A key is in app.py.", origin="code", verdict=verdict), lane="codebase-sentinel"
    )
    report = mornings.brief()
    assert report["status"] == "ATTENTION"
    assert "app.py" in fact(report, "Found by codebase-sentinel")["text"]


def test_an_issue_is_new_then_open_then_resolved(mornings):
    mornings.probe(2)
    mornings.night()
    mornings.brief()
    for _ in range(2):
        mornings.next_night()
        assert fact(mornings.brief(), "RAID")["since"] == "2027-01-16"
    assert "open for 2 days" in (mornings.home.state / "outbox/2027-01-18.html").read_text()
    mornings.probe(0)
    mornings.next_night()
    assert [each["name"] for each in mornings.brief()["resolved"]] == ["RAID"]
    mornings.next_night()
    assert mornings.brief()["resolved"] == []
