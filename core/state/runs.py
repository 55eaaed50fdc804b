"""The run records: every query on `runs` and `run_facts`.

Ids give the order of runs, since a clock can be wrong. A run dated after now stands for no night.
"""

import sqlite3
import sys
import time
from collections.abc import Iterable
from typing import NamedTuple

from core import clock
from core.fact import Fact
from core.state import incidents, transaction

# Steps of the pipeline that were not tried by hand on something of the person's choosing.
_SCHEDULED = "NOT one_off AND step NOT LIKE 'job %'"
_COLUMNS = "id, step, started, finished, status, summary"


class RunRecord(NamedTuple):
    id: int
    step: str
    started: float
    finished: float | None
    # running, ok, held, failed or killed.
    status: str
    summary: str


class Noted(NamedTuple):
    """A fact that a run left for the brief."""

    run: int
    started: float
    fact: Fact


def begin(db: sqlite3.Connection, step: str, *, one_off: bool = False, alone: bool = True) -> int:
    """Record a start, and return its id. `alone`: no other run of the step is alive, whatever is recorded."""
    with transaction(db):
        if latest := db.execute("SELECT started FROM runs ORDER BY id DESC LIMIT 1").fetchone():
            incidents.check_clock(db, latest["started"])
        if alone:
            db.execute("UPDATE runs SET status = 'killed' WHERE step = ? AND status = 'running'", (step,))
        row = db.execute(
            "INSERT INTO runs (step, started, on_terminal, one_off) VALUES (?, ?, ?, ?)",
            (step, time.time(), sys.stderr.isatty(), one_off),
        )
    return row.lastrowid or 0


def finish(db: sqlite3.Connection, run: int, status: str, summary: str, facts: Iterable[Fact] = ()) -> None:
    with transaction(db):
        db.execute(
            "UPDATE runs SET finished = ?, status = ?, summary = ? WHERE id = ?",
            (time.time(), status, summary, run),
        )
        db.executemany(
            "INSERT INTO run_facts (run, name, level, text) VALUES (?, ?, ?, ?)",
            [(run, fact.name, fact.level, fact.text) for fact in facts],
        )


def forget(db: sqlite3.Connection, run: int) -> None:
    db.execute("DELETE FROM runs WHERE id = ?", (run,))


def forget_step(db: sqlite3.Connection, step: str) -> None:
    db.execute("DELETE FROM runs WHERE step = ?", (step,))


def prune(db: sqlite3.Connection, before: float, keep: int, step: str | None = None) -> None:
    """Forget old runs, of one step or of all. A step's last `keep` stay: they show that it has stopped."""
    db.execute(
        f"""DELETE FROM runs WHERE started < :before AND id IN (
               SELECT id FROM (
                   SELECT id, row_number() OVER (PARTITION BY step, one_off ORDER BY id DESC) AS age
                   FROM runs {"WHERE step = :step" if step else ""}
               ) WHERE age > :keep)""",
        {"before": before, "keep": keep, "step": step},
    )


def of_step(db: sqlite3.Connection, step: str, *, since: float = 0, most: int = -1) -> list[RunRecord]:
    """Return a step's runs, the latest first. One-offs do not count."""
    rows = db.execute(
        f"""SELECT {_COLUMNS} FROM runs WHERE step = ? AND started BETWEEN ? AND ? AND NOT one_off
            ORDER BY id DESC LIMIT ?""",
        (step, since, _latest_start(), most),
    )
    return [RunRecord(*row) for row in rows]


def latest_of_each(db: sqlite3.Connection, *, unattended: bool = False) -> list[RunRecord]:
    """Return each step's latest run, or with `unattended` the latest that ended away from a terminal."""
    where = "NOT (one_off OR on_terminal) AND finished" if unattended else "NOT one_off"
    latest = f"SELECT max(id) FROM runs WHERE {where} GROUP BY step"
    return [
        RunRecord(*row)
        for row in db.execute(f"SELECT {_COLUMNS} FROM runs WHERE id IN ({latest}) ORDER BY step")
    ]


def unfinished(db: sqlite3.Connection) -> set[int]:
    """Return the ids of the runs that have not recorded an end. Their processes may have died."""
    return {run for (run,) in db.execute("SELECT id FROM runs WHERE status = 'running'")}


def facts_of(db: sqlite3.Connection, run: int) -> list[Fact]:
    rows = db.execute("SELECT name, level, text FROM run_facts WHERE run = ? ORDER BY rowid", (run,))
    return [Fact(*row) for row in rows]


def noted(db: sqlite3.Connection, last: RunRecord, since: float) -> list[Noted]:
    """Return the facts of a run and of its step's other runs since then, the latest run first."""
    rows = db.execute(
        """SELECT run, started, name, level, text FROM run_facts JOIN runs ON runs.id = run
           WHERE step = ? AND NOT one_off AND (run = ? OR started BETWEEN ? AND ?)
           ORDER BY run DESC, run_facts.rowid""",
        (last.step, last.id, since, _latest_start()),
    )
    return [Noted(run, started, Fact(*fact)) for run, started, *fact in rows]


def night_starts(db: sqlite3.Connection) -> list[float]:
    """Return when each run of a night started, in order. The brief alone does not make a night."""
    query = (
        f"SELECT started FROM runs WHERE {_SCHEDULED} AND step != 'brief' AND started <= ? ORDER BY started"
    )
    return [started for (started,) in db.execute(query, (_latest_start(),))]


def first_starts(db: sqlite3.Connection, step: str) -> tuple[float | None, float | None]:
    """Return when this step first ran, and when any did."""
    query = f"SELECT min(started) FILTER (WHERE step = ?), min(started) FROM runs WHERE {_SCHEDULED}"
    own, earliest = db.execute(query, (step,)).fetchone()
    return own, earliest


def unattended_starts(db: sqlite3.Connection, step: str) -> list[float]:
    """Return when a step started away from a terminal, the latest first."""
    query = "SELECT started FROM runs WHERE step = ? AND NOT on_terminal AND started <= ? ORDER BY id DESC"
    return [started for (started,) in db.execute(query, (step, _latest_start()))]


def _latest_start() -> float:
    return time.time() + clock.SLACK
