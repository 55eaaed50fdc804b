"""The probes that read files: freshness, status and log."""

import datetime as dt
import gzip

import pytest

from facts.probes import logs
from tests.support.probes import aged, facts_of, probe


@pytest.mark.parametrize(
    ("hours", "content", "level"), [(3, "x", "OK"), (27, "x", "FAIL"), (3, "", "FAIL"), (-9, "x", "UNKNOWN")]
)
@pytest.mark.parametrize("path", ["backups [nas]/new.tar", "backups*/*.tar", "backups [nas]"])
def test_the_newest_backup_must_be_recent_and_hold_something(home, path, hours, content, level):
    aged(home.write("backups [nas]/old.tar", "x"), 100)
    aged(home.write("backups [nas]/new.tar", content), hours)
    home.write("backups [nas]/.DS_Store", "x")
    fact = probe(home, "freshness", path=path)
    assert fact.level == level
    assert "new.tar" in fact.text


@pytest.mark.parametrize("kind", ["freshness", "status"])
@pytest.mark.parametrize("path", ["gone/*.tar", "empty/*.tar", "empty", "dangling"])
def test_finding_nothing_is_unknown(home, kind, path):
    (home.root / "empty").mkdir()
    (home.root / "dangling").symlink_to("nowhere")
    assert probe(home, kind, path=path).level == "UNKNOWN"


def test_an_empty_snapshot_folder_is_no_backup(home):
    (home.root / "snapshots/today").mkdir(parents=True)
    assert probe(home, "freshness", path="snapshots").level == "FAIL"


@pytest.mark.parametrize(
    ("content", "level"),
    [
        ("PASS\n", "OK"),
        ("\ufeffStatus: pass\r\n", "OK"),
        ("PASS".encode("utf-16"), "OK"),
        ("**Result:** PASS (12 passed, 0 failed)", "OK"),
        ("PASS\nFAILED: 0", "OK"),
        ('{\n "status": "ok",\n "error": null,\n "failed": false\n}', "OK"),
        ("OK: no errors", "OK"),
        ("disk: PASS\nmail: WARN", "WARN"),
        ("disk: PASS\nmail: FAIL", "FAIL"),
        ("Status: not ok", "FAIL"),
        ("The check did NOT PASS", "FAIL"),
        ('{"success": false}', "FAIL"),
        ("OK=no", "FAIL"),
        ("Mount: OK\nThe upload failed.", "FAIL"),
        ("ERROR: no space left", "FAIL"),
        ("RUNNING", "UNKNOWN"),
        ("PASSWORD expired, BYPASS used", "UNKNOWN"),
        ("", "UNKNOWN"),
        (b"PASS\n" * 60_000, "UNKNOWN"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_status_file_counts_as_its_worst_verdict(home, content, level):
    home.write("STATUS", content)
    assert probe(home, "status", path="STATUS").level == level


def test_a_stale_pass_is_no_pass_and_a_stale_fail_still_fails(home):
    for name, content, hours in (("a", "PASS", 1), ("b", "PASS", 30), ("c", "FAIL", 30)):
        aged(home.write(f"jobs/{name}/STATUS", content), hours)
    levels = {fact.name: fact.level for fact in facts_of(home, "status", path="jobs/*/STATUS")}
    assert levels == {"Probe a/STATUS": "OK", "Probe b/STATUS": "UNKNOWN", "Probe c/STATUS": "FAIL"}


def line(hours_ago, text, stamp="%Y-%m-%dT%H:%M:%S%z"):
    return f"{(dt.datetime.now().astimezone() - dt.timedelta(hours=hours_ago)).strftime(stamp)} {text}\n"


def errors(home, **settings):
    return facts_of(home, "log", **{"path": "app.log", "patterns": [{"match": "ERROR"}], **settings})


@pytest.mark.parametrize(
    "stamp",
    [
        "%Y-%m-%dT%H:%M:%S.123456%z",
        "%Y-%m-%d %H:%M:%S,123",
        "%Y/%m/%d %H:%M:%S",
        "%b %e %H:%M:%S host",
        "[%a %b %d %H:%M:%S.123 %Y]",
        "192.0.2.1 - - [%d/%b/%Y:%H:%M:%S %z]",
        '{"time":"%Y-%m-%dT%H:%M:%S%z",',
    ],
)
def test_only_lines_in_the_window_are_counted_even_at_new_year(home, time_machine, stamp):
    time_machine.move_to(dt.datetime(2027, 1, 1, 8).timestamp())
    lines = [line(hours, "ERROR", stamp) for hours in (40, 25, 23, 1)]
    aged(home.write("app.log", "".join(lines).encode() + b"  \xff traceback ERROR\n"), 0)
    (fact,) = errors(home)
    assert (fact.level, fact.text) == ("WARN", "3 lines in 24 hours")


def test_each_pattern_has_its_level_and_a_line_counts_once(home):
    home.write("app.log", line(2, "cowrie login root") * 40 + line(1, "sshd login root") * 2)
    patterns = [
        {"match": "cowrie", "name": "honeypot", "level": "info", "note": "It is bait."},
        {"match": "login root", "level": "FAIL", "at_least": 3},
        {"match": "panic", "level": "FAIL"},
    ]
    assert [(fact.name, fact.level, fact.text) for fact in errors(home, patterns=patterns)] == [
        ("Probe: honeypot", "INFO", "40 lines in 24 hours (It is bait.)"),
        ("Probe: login root", "OK", "2 lines in 24 hours"),
        ("Probe: panic", "OK", "0 lines in 24 hours"),
    ]


def test_rotated_logs_are_counted_too(home):
    home.write("app.log", line(1, "ERROR"))
    home.write("app.log.1.gz", gzip.compress((line(30, "ERROR") + line(9, "ERROR")).encode()))
    aged(home.write("app.log.2.xz", "too old to be opened"), 50)
    assert errors(home, path="app.log*")[0].text == "2 lines in 24 hours"


@pytest.mark.parametrize("content", ["", "2020-01-01 00:00:00 started\n"])
def test_a_silent_log_is_unknown_unless_that_is_normal(home, content):
    assert errors(home, may_be_quiet=True)[0].level == "UNKNOWN"
    home.write("app.log", content)
    assert errors(home)[0].level == "UNKNOWN"
    assert errors(home, may_be_quiet=True)[0].level == "OK"


def test_a_log_without_times_is_counted_whole_and_says_so(home):
    home.write("app.log", "ERROR\nfine\n")
    assert errors(home)[0].text == "1 line in a log without times"


def test_a_window_that_was_not_read_whole_is_unknown(home, monkeypatch):
    monkeypatch.setattr(logs, "MAX_BYTES", 500)
    home.write("app.log", line(30, "fine") * 50 + line(1, "fine"))
    assert [fact.level for fact in errors(home)] == ["OK"]
    home.write("app.log", line(2, "ERROR") + line(1, "fine") * 50)
    assert [fact.level for fact in errors(home)] == ["OK", "UNKNOWN"]


def test_a_pattern_that_never_ends_is_stopped(home):
    home.write("app.log", "a" * 5000 + "!\n")
    (fact,) = errors(home, patterns=[{"match": "^(a|aa)+$"}], timeout=0.2)
    assert (fact.level, fact.text) == ("UNKNOWN", "no answer within 0.2 s")


@pytest.mark.parametrize(
    "name", ["backup.log", "backup.log.1", "new.tar.part", "SHA256SUMS", "last-run.status"]
)
def test_a_fresh_file_beside_an_old_backup_is_no_backup(home, name):
    aged(home.write("backups/old.tar", "x"), 720)
    home.write(f"backups/{name}", "x")
    assert probe(home, "freshness", path="backups").level == "FAIL"


@pytest.mark.parametrize(
    ("content", "level"),
    [
        ('{"status":"ok","errors":3}', "WARN"),
        ('{"status": "ok", "errors": ["disk full"]}', "WARN"),
        ("OK, with 2 failures", "WARN"),
        ('{"status":"ok","errors":0,"failures":[]}', "OK"),
    ],
)
def test_a_count_of_errors_outweighs_an_ok(home, content, level):
    home.write("STATUS", content)
    assert probe(home, "status", path="STATUS").level == level
