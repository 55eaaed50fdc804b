"""Today's code in a home that release 0.1.0 wrote."""

import datetime as dt
import hashlib
import json
import sqlite3
from contextlib import closing

import pytest
import time_machine

from core.state import SCHEMA
from facts.ledger import READ, Ledger
from facts.search import index
from lanes.opportunity_miner import mentions
from lanes.runner.unread import open_source
from tests.nights import models
from tests.support.admitting import admitted, kept
from tests.upgrade import frozen
from vault_ingest.ingest import topic_keys

LANES = {
    name: {"sources": ["Meetings"]} for name in ("action-items", "opportunity-miner", "knowledge-distiller")
}
LANES["codebase-sentinel"] = {"sources": ["app"]}
LANES["report-qa"] = {"sources": ["Agents"]}
LANES["risks"] = {"sources": ["Meetings"], "find": "Risks to a deadline"}
STATES = {"Dana": "open", "Lukas": "done", "Priya": "dismissed", "Mei": "waiting", None: "open"}
SYNC = "Meetings/2027-01-04 Sync.txt"


@pytest.fixture(autouse=True)
def released(home, server):
    frozen.thaw(home)
    home.configure(
        models={
            "big": server.model("big", models.model, grade="capable"),
            "judge": server.model("judge", models.model),
        },
        roles={"worker": ["big"], "reviewer": ["judge"], "narrator": []},
        lanes=LANES,
        ingest={"inbox": "Inbox"},
        bookmarks={"sources": ["bookmarks.html"]},
    )
    with time_machine.travel(dt.datetime(2027, 1, 6, 6).astimezone()):
        yield


def states(home):
    return [(row["owner"], row["state"]) for row in home.query("SELECT owner, state FROM queue")]


def test_the_released_schema_never_changes():
    text = b"".join(file.name.encode() + file.read_bytes() for file in sorted((SCHEMA / "1").iterdir()))
    assert (
        hashlib.sha256(text).hexdigest() == "8620627868ed98c3f0e1d8e7cd17f5e862c892af153ae69490f322e0b91bc98d"
    )


def test_migrating_loses_no_row(home):
    with closing(sqlite3.connect(home.state / "state.db")) as db:
        counts = {
            table: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in frozen.tables(db)
        }
    assert all(counts.values())
    assert {table: len(home.query(f"SELECT 1 FROM {table}")) for table in counts} == counts
    assert home.query("PRAGMA foreign_key_check") == []


def test_a_night_settles_what_was_owed_and_repeats_nothing(home):
    notes = {path: path.read_bytes() for path in home.vault.glob("Nightlanes/[ST]*/*.md")}
    steps = ["garden", *(f"lane {name}" for name in LANES), "review", "bookmarks", "ingest", "brief"]
    for step in steps:
        result = home.run(*step.split())
        assert result.code == 0, (step, result)
    # The task of 2025 was owed a verdict too, but it was old at the first look.
    assert states(home) == [*STATES.items(), ("Tomas", "open")]
    assert home.query("SELECT id FROM reports WHERE owed") == []
    assert {path: path.read_bytes() for path in home.vault.glob("Nightlanes/[ST]*/*.md")} == notes
    assert home.query("SELECT text FROM run_facts WHERE name LIKE 'edited%'") == []
    assert "revised budget" in json.dumps(home.run("ask", "budget").json["passages"])


def test_a_tick_in_the_released_note_is_read_back(home):
    note = home.vault / "Nightlanes/Queue.md"
    note.write_text(note.read_text().replace("- [ ] Dana", "- [x] Dana"))
    home.run("queue")
    assert dict(states(home)) == STATES | {"Dana": "done"}


def test_the_released_note_carries_over_with_every_edit(home):
    home.configure(me="Omar")
    note = home.vault / "Nightlanes/Queue.md"
    text = note.read_text().replace("[x] Lukas", "[ ] Lukas").replace("revised budget", "**final** budget")
    text = text.replace("📅 2027-01-08", "⏫ 📅 2027-03-01\n  - ask about VAT\n- [ ] Water the plants")
    rows = [row for row in text.splitlines() if "] job runs" not in row]
    note.write_text("\n".join([*rows, "", "## My notes", "Keep calm.", ""]))
    items = {item["claim"][:5]: item for item in home.run("queue", "--all").json["items"]}
    assert {key: item["state"] for key, item in items.items()} == {
        **dict.fromkeys(["Dana ", "Lukas", "Water"], "open"),
        **dict.fromkeys(["Priya", "job r"], "dismissed"),
        "Mei w": "waiting",
    }
    dana = items["Dana "]
    assert (dana["due"], dana["priority"], dana["owner"]) == ("2027-03-01", "high", "Dana")
    assert dana["claim"] == "Dana will send the final budget to Omar by Friday."
    assert {*rows, "Keep calm."} <= set(note.read_text().splitlines())
    assert "ask about VAT" in note.read_text().partition("### Dana")[2]


def test_lines_that_were_read_still_have_their_keys(home):
    """If this fails, the keys have changed: raise KEY_VERSION in facts/ledger.py."""
    home.run("lane", "action-items")
    with home.open_run() as run:
        ledger = Ledger(run.db, "action-items")
        assert set(ledger.depths(ledger.keys(open_source(str(home.root / SYNC))))) == {READ}


def test_tasks_found_again_in_new_words_neither_double_nor_reopen(home):
    admitted(
        home,
        home.root / SYNC,
        kept("Dana Reyes: Get Omar the new figures", (2, "I'll send the revised budget to Omar by Friday.")),
        kept("Lukas and Gus: Buy brackets", (3, "I'll order new brackets"), (1, "Who takes what this week?")),
        kept("Everyone: Find a place to meet", (4, "I'll book a venue for the workshop.")),
        kept("Mei: Retire the customer records", (5, "I'll delete the old customer database.")),
    )
    assert states(home) == list(STATES.items())


def test_a_released_claim_is_known_in_todays_form(home):
    recap = kept("Dana Reyes: Send the revised budget to Omar", (1, "As I said."), due="2027-01-08")
    admitted(home, home.write("recap.txt", "As I said."), recap)
    assert states(home) == list(STATES.items())


def test_a_folder_that_was_read_has_had_its_first_look(home):
    late = home.write("Meetings/2026-03-02 Late.txt", "Gus: Who?\nYusuf: I'll fix the broken login page.\n")
    home.run("lane", "action-items")
    assert all(admitted(home, late, kept("Yusuf: Fix the login page", (2, "I'll fix"), day="2026-03-02")))


def test_the_index_is_built_again_when_its_version_changes(home, monkeypatch):
    home.run("ask", "budget")
    home.query("UPDATE index_stems SET words = 'stale'")
    monkeypatch.setattr(index, "KEY_VERSION", index.KEY_VERSION + 1)
    assert home.run("ask", "budget").json["passages"]
    assert home.query("SELECT rowid FROM index_stems('stale')") == []


def test_a_topic_keeps_its_page_when_its_key_changes(home, monkeypatch):
    monkeypatch.setattr(topic_keys, "KEY_VERSION", topic_keys.KEY_VERSION + 1)
    monkeypatch.setattr(topic_keys, "key_of", str.upper)
    with home.open_run() as run:
        topic_keys.update_topic_keys(run.db)
    assert home.query("SELECT key FROM ingest_pages WHERE path LIKE '%/Cabbage.md'") == [
        {"key": "topic CABBAGE"}
    ]
    digests = home.query("SELECT digest FROM ingest_sources WHERE digest NOT NULL AND NOT is_link")
    assert ["CABBAGE" in json.loads(row["digest"])["quotes"] for row in digests] == [True, True]


def test_a_mention_is_still_known_when_its_key_changes(home, monkeypatch):
    with home.open_run() as run:
        known = mentions.recall(run.db)
        run.db.execute("UPDATE mentions SET words = 'stale'")
        monkeypatch.setattr(mentions, "KEY_VERSION", mentions.KEY_VERSION + 1)
        mentions.remember(run.db, known[0])
        assert [each.words for each in mentions.recall(run.db)] == [each.words for each in known]


def test_a_released_drop_for_a_moved_file_gets_its_cause(home):
    with closing(sqlite3.connect(home.state / "state.db")) as db, db:
        db.execute(
            """UPDATE report_parts
               SET json = json_set(json, '$.verdict', 'DROP', '$.reason', 'The source cannot be read: a.txt')
               WHERE kind = 'findings' AND report IN (SELECT report FROM themes)"""
        )
    caused = home.query(
        "SELECT report FROM report_parts WHERE json_extract(json, '$.drop_cause') = 'source_gone'"
    )
    assert caused == home.query("SELECT report FROM themes") != []
