"""Keeps years of nights small. Logs need nothing here: each is rotated as it is written."""

import datetime as dt
import sqlite3
import time
from pathlib import Path

from core import clock, state
from core.clock import DAY
from core.state import runs

KEPT_DAYS = 90
KEPT_RUNS = 5
OUTBOX_DAYS = 30


def prune(db: sqlite3.Connection, folder: Path) -> None:
    _prune_outbox(folder / "outbox")
    cutoff = time.time() - KEPT_DAYS * DAY
    with state.transaction(db):
        runs.prune(db, cutoff, KEPT_RUNS)
        _prune_reports(db, cutoff)
        _fold_calls(db, cutoff)


def _prune_outbox(outbox: Path) -> None:
    oldest = (clock.today() - dt.timedelta(days=OUTBOX_DAYS)).isoformat()
    for file in outbox.glob("????-??-??*"):
        if file.name < oldest:
            file.unlink()
    # Drafts that a killed brief left; the brief's lock is held, so none is in use.
    for file in outbox.glob(".*.tmp"):
        file.unlink()


def _prune_reports(db: sqlite3.Connection, cutoff: float) -> None:
    """Forget settled reports; their files stay in the vault. A theme needs its last verdict for good."""
    db.execute(
        "DELETE FROM reports WHERE changed < ? AND NOT (owed OR stale OR id IN (SELECT report FROM themes))",
        (cutoff,),
    )


def _fold_calls(db: sqlite3.Connection, cutoff: float) -> None:
    """Replace old calls with their sums, so that the all-time cost stays right."""
    sums = db.execute(
        """SELECT max(at), NULL, step, model, identity, sum(requests), sum(prompt_tokens), sum(output_tokens),
                  estimated, sum(seconds), outcome
           FROM calls WHERE at < ? GROUP BY step, model, identity, estimated, outcome""",
        (cutoff,),
    ).fetchall()
    db.execute("DELETE FROM calls WHERE at < ?", (cutoff,))
    db.executemany(
        """INSERT INTO calls (at, run, step, model, identity,
               requests, prompt_tokens, output_tokens, estimated, seconds, outcome)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        sums,
    )
