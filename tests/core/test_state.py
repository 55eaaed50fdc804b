import shutil
import sqlite3
from contextlib import closing

import pytest

from core import state

LATEST = 2


def test_state_is_private_and_versioned(home):
    assert home.query("PRAGMA user_version") == [{"user_version": LATEST}]
    assert home.state.stat().st_mode & 0o077 == (home.state / "state.db").stat().st_mode & 0o077 == 0


def test_a_later_schema_is_applied_whole_or_not_at_all(home, monkeypatch):
    home.query("INSERT INTO runs (step, started) VALUES ('garden', 1)")
    monkeypatch.setattr(state, "SCHEMA", shutil.copytree(state.SCHEMA, home.root / "schema"))
    home.write(f"schema/{LATEST + 1}/more.sql", "CREATE TABLE more (x); NONSENSE;")
    with pytest.raises(sqlite3.Error):
        state.open_state(home.state)
    home.write(f"schema/{LATEST + 1}/more.sql", "CREATE TABLE more (x);")
    assert home.query("PRAGMA user_version") == [{"user_version": LATEST + 1}]
    assert home.query("SELECT step FROM runs") == [{"step": "garden"}]


def test_state_from_a_newer_release_is_left_alone(home):
    home.query("PRAGMA user_version = 99")
    result = home.run("garden")
    assert result.code == 1
    assert "newer nightlanes" in result.json["summary"]


def test_a_damaged_database_is_named_and_kept(home):
    file = home.write("state/state.db", b"not a database" * 100)
    result = home.run("garden")
    assert result.code == 1
    assert "state.db is damaged" in result.json["summary"]
    assert file.read_bytes() == b"not a database" * 100


def test_an_inner_transaction_falls_with_the_outer(home):
    with closing(state.open_state(home.state)) as db, pytest.raises(KeyError), state.transaction(db):
        with state.transaction(db):
            db.execute("INSERT INTO runs (step, started) VALUES ('garden', 1)")
        raise KeyError
    assert home.query("SELECT * FROM runs") == []
