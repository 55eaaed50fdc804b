import errno
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from brief import gather, step
from brief.delivery import outbox
from core import state
from tests.support.mailbox import body, parse
from tests.support.mornings import fact, finding


@pytest.fixture(autouse=True)
def good_night(mailbox, mornings):
    mornings.night()


def only_text(mailbox):
    (message,) = mailbox.messages
    assert "ATTENTION" in message["Subject"]
    return body(message)


def test_an_unchanged_brief_is_not_mailed_twice_but_news_is(home, mailbox, mornings):
    mornings.probe(1, "91% full")
    mornings.brief()
    mornings.wait(hours=2)
    mornings.night()
    mornings.probe(1, "92% full")
    assert "92%" in fact(mornings.brief(), "RAID")["text"]
    assert len(mailbox.messages) == 1
    mornings.found(finding(1))
    mornings.brief()
    mornings.next_night()
    mornings.brief()
    saved = [parse(file.read_bytes()) for file in sorted((home.state / "outbox").glob("*.eml"))]
    assert len(mailbox.messages) == 3
    assert [each["Message-ID"] for each in saved] == [each["Message-ID"] for each in mailbox.messages]


def test_a_failed_send_is_held_and_retried_as_the_same_message(home, mailbox, mornings):
    mailbox.answer = "451 Try later"
    assert "451 Try later" in fact(mornings.brief(), "Mail")["text"]
    assert mornings.result.code == 75
    (saved,) = (home.state / "outbox").glob("*.eml")
    mailbox.answer = "250 OK"
    for _ in range(2):
        assert mornings.brief()["status"] == "ALL_CLEAR"
    assert [each["Message-ID"] for each in mailbox.messages] == [parse(saved.read_bytes())["Message-ID"]]


def test_the_next_morning_sends_both_and_names_the_outage(mailbox, mornings):
    mailbox.answer = "451 Try later"
    mornings.brief()
    mailbox.answer = "250 OK"
    mornings.next_night()
    assert mornings.brief()["status"] == "ALL_CLEAR"
    assert [each["Subject"][:10] for each in mailbox.messages] == ["2027-01-16", "2027-01-17"]
    assert "451 Try later" in body(mailbox.messages[1])


def test_a_refused_address_does_not_repeat_the_mail_to_the_others(home, mailbox, mornings):
    mailbox.unknown = {"gone@example.com"}
    home.configure(mail=mailbox.settings(to=["me@example.com", "gone@example.com"]))
    assert "gone@example.com" in fact(mornings.brief(), "Mail")["text"]
    mornings.brief()
    assert len(mailbox.messages) == 1


def test_without_mail_settings_it_is_written_and_mailed_once_there_are_some(home, mailbox, mornings):
    home.configure(mail=None)
    mornings.brief()
    assert mornings.result.code == 0
    assert "All clear" in Path(mornings.result.json["html"]).read_text()
    assert len(list((home.state / "outbox").glob("*.eml"))) == 1
    home.configure(mail=mailbox.settings())
    mornings.brief()
    assert len(mailbox.messages) == 1


def test_an_unmounted_vault_is_named_and_not_made_again(home, mailbox, mornings):
    shutil.rmtree(home.vault)
    assert fact(mornings.brief(), "Vault")["level"] == "FAIL"
    assert "Is it mounted?" in only_text(mailbox)
    assert not home.vault.exists()


@pytest.mark.parametrize(("tasks", "told_again"), [(2, 0), (120, 120)])
def test_new_tasks_that_neither_a_note_nor_the_mail_held_are_told_next_day(home, mornings, tasks, told_again):
    mornings.found(*map(finding, range(1, tasks + 1)))
    away = home.vault.rename(home.root / "unmounted")
    mornings.brief()
    away.rename(home.vault)
    mornings.next_night()
    assert len(mornings.brief()["findings"]["new"]) == told_again


def overwrite(file):
    file.write_bytes(b"not a database" * 100)


def tear_a_table(file):
    with closing(sqlite3.connect(file)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'run_facts_by_run'").fetchone()
    with file.open("r+b") as stream:
        stream.seek((page - 1) * 4096)
        stream.write(b"\xff" * 4096)


@pytest.mark.parametrize("damage", [overwrite, tear_a_table])
def test_a_damaged_database_is_named_once_and_nothing_counts_as_resolved(home, mailbox, mornings, damage):
    mornings.ran("review", "failed")
    mornings.brief()
    mailbox.messages.clear()
    mornings.next_night()
    damage(home.state / "state.db")
    mornings.brief()
    report = mornings.brief()
    assert mornings.result.code == 0
    assert "damaged" in only_text(mailbox)
    assert report["resolved"] == []


def test_a_full_disk_is_named_and_the_mail_still_goes_once(home, mailbox, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert [home.run("brief").code for _ in range(2)] == [0, 0]
    assert "No space left" in only_text(mailbox)


def test_a_state_folder_that_cannot_be_made_is_named(home, mailbox):
    home.configure(state="nightlanes.yaml/state")
    assert home.run("brief").code == 0
    assert "cannot be used" in only_text(mailbox)


@pytest.mark.parametrize("broken", ["probes: [{kind: dsik}]", "lanes: [unclosed", "probse: []"])
def test_a_broken_config_section_is_mailed(home, mailbox, broken):
    home.file.write_text(f"{broken}\n{home.file.read_text()}", newline="\r\n")
    assert home.run("brief").code == 0
    assert "Config (FAIL" in only_text(mailbox)


def test_a_broken_config_that_nobody_is_mailed_about_exits_2(home, mailbox):
    home.configure(mail={"too": "me@example.com"})
    result = home.cli("brief")
    assert (result.code, "Did you mean `to`" in result.err) == (2, True)
    assert list((home.state / "outbox").glob("*.html"))


def test_a_hung_probe_is_unknown(home, mailbox, mornings):
    home.configure(probes=[{"kind": "command", "name": "NAS", "run": "sleep 600", "timeout": "0.2s"}])
    assert fact(mornings.brief(), "NAS")["level"] == "UNKNOWN"
    assert "NAS" in only_text(mailbox)


def test_it_does_not_wait_for_the_queue_note(home, mailbox, mornings, monkeypatch):
    monkeypatch.setattr(gather, "VAULT_SECONDS", 0.5)
    mornings.found(finding(1))
    before = set(threading.enumerate())
    with state.lock(home.state, "queue"):
        report = mornings.brief()
    assert (report["status"], len(report["findings"]["new"])) == ("ALL_CLEAR", 1)
    for thread in set(threading.enumerate()) - before:
        thread.join(2)


@pytest.mark.parametrize(
    ("owner", "name"), [(outbox.Outbox, "keep"), (outbox.Outbox, "send"), (step, "prune")]
)
def test_a_brief_that_dies_half_way_is_mailed_exactly_once(home, mailbox, mornings, monkeypatch, owner, name):
    def die(*_):
        raise SystemExit

    mornings.found(finding(1))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(owner, name, die)
        home.run("brief")
    mornings.next_night()
    report = mornings.brief()
    assert "killed" in fact(report, "brief, earlier")["text"]
    assert sum("Owner1" in body(message) for message in mailbox.messages) == 1
