"""What the gardener remembers between nights: when each problem was found, and its latest report."""

import sqlite3
import time
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from core import clock, state
from core.files import sha256
from core.run import Run
from core.vault import free_report_name


@dataclass(frozen=True)
class SavedReport:
    """A report. Each new set of problems gets its own; the same set never gets a second."""

    name: str
    # Problems found from then on are new in it.
    since: float
    baseline: bool
    digest: str
    written: bool = False

    def files(self, run: Run) -> tuple[Path, Path]:
        note = run.config.home / "Reports" / f"{self.name}.md"
        return note, note.with_suffix(".json")


def remember(run: Run, keys: set[str], shown: set[str]) -> tuple[dict[str, float], SavedReport]:
    """Record today's problems. Return when each was found (0 for the baseline), and the report for them."""
    digest = sha256("\n".join(sorted(shown)).encode())
    with state.transaction(run.db):
        saved = _latest(run.db)
        # Later than the last report even if the clock was set back.
        now = max(time.time(), saved.since + 1) if saved else time.time()
        found: dict[str, float] = dict(map(tuple, run.db.execute("SELECT key, found FROM garden_problems")))
        fresh = dict.fromkeys(keys - found.keys(), now if saved else 0)
        run.db.executemany("INSERT INTO garden_problems (key, found) VALUES (?, ?)", fresh.items())
        run.db.executemany("DELETE FROM garden_problems WHERE key = ?", [(k,) for k in found.keys() - keys])
        if saved is None or (saved.written and saved.digest != digest):
            saved = SavedReport(free_name(run), now, saved is None, digest)
        # One that a killed run left unwritten is finished now, with what was new in it.
        saved = replace(saved, digest=digest)
        save(run.db, saved)
    return found | fresh, saved


def free_name(run: Run) -> str:
    return free_report_name(run.config.home / "Reports" / f"{clock.today()} garden.md").stem


def save(db: sqlite3.Connection, saved: SavedReport) -> None:
    db.execute(
        "REPLACE INTO garden_report (id, name, since, baseline, digest, written) VALUES (1, ?, ?, ?, ?, ?)",
        astuple(saved),
    )


def _latest(db: sqlite3.Connection) -> SavedReport | None:
    row = db.execute("SELECT name, since, baseline, digest, written FROM garden_report").fetchone()
    return SavedReport(row[0], row[1], bool(row[2]), row[3], bool(row[4])) if row else None
