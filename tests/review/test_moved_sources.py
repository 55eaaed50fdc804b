"""A source that moves or changes between its lane and the review loses nothing."""

import datetime as dt
import shutil

import pytest
import time_machine

from tests.support.models import use_pair

TALK = "Omar: Where are we?\nDana: I'll send the budget to Omar.\n"
CLAIM = "Dana: Send the budget to Omar"


@pytest.fixture
def source(home, server, monkeypatch):
    use_pair(home, server, monkeypatch, {"budget": CLAIM}, lanes={"action-items": {"sources": ["Meetings"]}})
    home.write("Meetings/other.md", "Nothing was decided here.\n")
    path = home.write("Meetings/Team/sync.md", TALK)
    home.run("lane", "action-items")
    return path


def queued(home):
    return [item["path"] for item in home.run("queue").json["items"]]


def night(home):
    home.run("lane", "action-items")
    return home.run("review")


def test_renamed_and_added_to(home, source):
    source.unlink()
    moved = home.write("Meetings/weekly.md", TALK + "Omar: Thanks.\n")
    assert night(home).code == 0
    assert queued(home) == [str(moved)]


def test_its_folder_is_renamed(home, source):
    source.parent.rename(home.root / "Meetings/Crew")
    home.run("filter")
    assert home.query("SELECT json ->> 'path' AS path FROM report_parts WHERE json LIKE '%Crew%'")
    assert home.run("review").code == 0
    assert queued(home) == [str(home.root / "Meetings/Crew/sync.md")]


@pytest.mark.parametrize("meanwhile", ["", TALK[:20]])
def test_empty_or_half_written_during_the_filter(home, source, meanwhile):
    source.write_text(meanwhile)
    home.run("filter")
    source.write_text(TALK)
    night(home)
    assert queued(home) == [str(source)]


def test_a_folder_that_stays_away_is_given_up_and_read_when_it_returns(home, source):
    shutil.rmtree(source.parent)
    assert home.run("review").code == 75
    with time_machine.travel(dt.datetime.now() + dt.timedelta(days=8)):
        assert home.run("review").code == 0
        assert home.query("SELECT 1 FROM run_facts WHERE level = 'WARN' AND text LIKE '%sync.md%'")
        home.write("Meetings/Team/sync.md", TALK)
        night(home)
        assert queued(home) == [str(source)]
