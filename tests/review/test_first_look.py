import datetime as dt
from dataclasses import replace

import pytest
import time_machine

from facts import ledger
from facts.ledger import READ, Ledger
from lanes.runner.job import Job
from lanes.runner.step import lane_named
from lanes.runner.unread import entry_for, examine_files, open_source
from tests.support.admitting import admitted, kept

LANE = "action-items"
TALK = "Omar: Who takes what?\nDana: I'll book the room for us.\nOmar: Thank you for that.\n"


@pytest.fixture(autouse=True)
def clock(home):
    home.configure(lanes={LANE: {"sources": ["Meetings"]}})
    with time_machine.travel(dt.datetime(2027, 1, 5, 6).astimezone()) as clock:
        yield clock


def look(home, *paths, read=True):
    """Survey the sources, or these paths as a one-off. Return how many lines were unread, by file."""
    with home.open_run(budget=86400) as run:
        run.step = replace(run.step, one_off=bool(paths))
        job = Job(run, lane_named(run.config, LANE)[0], list(paths) or run.config.lanes[LANE].sources)
        book, unread = Ledger(run.db, LANE, job.lane.edition), {}
        for entry in examine_files(job, book):
            source = open_source(entry.path)
            keys = book.keys(source)
            unread[source.path.stem] = sum(depth < READ for depth in book.depths(keys))
            if read:
                book.mark(source, keys, READ)
                book.save(entry_for(entry, source, [READ] * len(keys)))
        return unread


def meeting(home, day, folder="Meetings", more=""):
    return home.write(f"{folder}/{day} sync.txt", f"Date: {day}\n\n{TALK}{more}")


def is_queued(home, file, **fields):
    finding = kept(f"Dana: Book the room for {file.stem}", (4, "I'll book"), day=file.name[:10], **fields)
    admitted(home, file, finding)
    assert bool(finding.item) != bool(finding.not_queued)
    return bool(finding.item)


def test_only_what_is_old_at_the_first_look_is_left_out(home, clock):
    old, recent = meeting(home, "2026-12-21"), meeting(home, "2026-12-22")
    look(home, read=False)
    clock.shift(dt.timedelta(days=20))
    late = meeting(home, "2026-03-02")
    look(home)
    assert [is_queued(home, file) for file in (old, recent, late)] == [False, True, True]


def test_the_report_and_the_brief_say_what_was_left_out(home):
    old = meeting(home, "2026-03-02")
    look(home)
    assert not is_queued(home, old)
    home.run("review")
    home.run("brief")
    for folder in ("Reports", "Briefs"):
        (note,) = (home.vault / "Nightlanes" / folder).glob("*.md")
        assert "not queued: over 14 days old" in note.read_text()


def test_a_deadline_that_is_ahead_is_always_queued(home):
    old = meeting(home, "2026-03-02")
    look(home)
    assert [is_queued(home, old, due=due) for due in ("2027-01-04", "2027-01-05")] == [False, True]


def test_a_long_first_look_queues_old_meetings(home):
    home.configure(queue={"first_look": "36500d"})
    old = meeting(home, "2005-03-02")
    look(home)
    assert is_queued(home, old)


@pytest.mark.parametrize("was_read", [True, False])
def test_an_edit_is_news_once_the_file_has_been_read(home, was_read):
    meeting(home, "2026-03-02")
    look(home, read=was_read)
    edited = meeting(home, "2026-03-02", more="Dana: I'll call the bank.\n")
    look(home)
    assert is_queued(home, edited) == was_read


def test_a_folder_that_is_added_or_mounted_later_has_its_own_first_look(home):
    meeting(home, "2027-01-04")
    home.configure(lanes={LANE: {"sources": ["Meetings", "Archive"]}})
    look(home)
    archived, late = meeting(home, "2026-03-02", "Archive"), meeting(home, "2026-03-03")
    look(home)
    assert [is_queued(home, file) for file in (archived, late)] == [False, True]


def test_a_one_off_is_a_first_look_only_outside_the_known_sources(home):
    meeting(home, "2027-01-04")
    look(home)
    outside, inside = meeting(home, "2026-03-02", "Archive"), meeting(home, "2026-03-03")
    look(home, outside.parent, inside)
    assert [is_queued(home, file) for file in (outside, inside)] == [False, True]


def test_a_report_may_queue_any_number_of_undated_tasks(home):
    findings = [kept(f"Dana: Order part {number}", (number, "I'll order")) for number in range(1, 31)]
    assert len(set(admitted(home, home.write("notes.txt", TALK), *findings, dated=False)) - {None}) == 30


def test_the_same_sentence_in_another_undated_file_is_read_but_a_renamed_file_is_not(home):
    first = home.write("Meetings/first.txt", TALK)
    look(home)
    home.write("Meetings/second.txt", TALK.replace("what", "the next one"))
    assert look(home, read=False)["second"] == 3
    look(home)
    first.rename(first.with_stem("renamed")).write_text(f"{TALK}Dana: I'll call the bank.\n")
    assert look(home)["renamed"] == 1


def test_a_new_version_of_the_keys_reads_nothing_again(home, monkeypatch):
    meeting(home, "2027-01-04")
    look(home)
    keys = Ledger.keys
    monkeypatch.setattr(Ledger, "keys", lambda *given: [key ^ 1 for key in keys(*given)])
    monkeypatch.setattr(ledger, "KEY_VERSION", ledger.KEY_VERSION + 1)
    look(home, read=False)
    meeting(home, "2027-01-04", more="Dana: I'll call the bank.\n")
    assert look(home) == {"2027-01-04 sync": 1}
