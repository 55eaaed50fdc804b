"""What has befallen the pipeline itself: a lost database, or a clock that went back."""

import sqlite3
import time

from core import clock
from core.fact import Fact

LOST_DATABASE, WRONG_CLOCK = "Lost database", "Wrong clock"
# They are told, and never "resolved": what they cost does not come back.
NAMES = (LOST_DATABASE, WRONG_CLOCK)


def record(db: sqlite3.Connection, name: str, text: str) -> None:
    db.execute("REPLACE INTO incidents (name, at, text) VALUES (?, ?, ?)", (name, time.time(), text))


def has_happened(db: sqlite3.Connection, name: str) -> bool:
    return db.execute("SELECT 1 FROM incidents WHERE name = ?", (name,)).fetchone() is not None


def check_clock(db: sqlite3.Connection, before: float) -> None:
    """Record it if an earlier run started after now. Which of the two times is wrong is not known."""
    if before > time.time() + clock.SLACK:
        text = (
            f"The clock went back from {clock.local(before):%Y-%m-%d %H:%M} to {clock.now():%Y-%m-%d %H:%M}. "
            "Check that it is right now. Deadlines and notes from the time that it was wrong may be misdated."
        )
        record(db, WRONG_CLOCK, text)


def since(db: sqlite3.Connection, moment: float) -> list[Fact]:
    """Return those from this moment on; with 0, those of the last day."""
    rows = db.execute(
        "SELECT name, text FROM incidents WHERE at BETWEEN ? AND ? ORDER BY at",
        (min(moment, time.time()) or time.time() - clock.DAY, time.time() + clock.SLACK),
    )
    return [Fact(name, "WARN", text) for name, text in rows]
