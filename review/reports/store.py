"""Reports in the state. The files in the vault are views of these."""

import json
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core import clock
from core.config import Config
from core.report import Finding, Report
from core.run import Run
from core.state import transaction
from core.vault import free_report_name

PARTS = ("sources", "findings")


@dataclass
class Stored:
    id: int
    # The run that made it.
    run: int
    report: Report
    note: Path
    # How many sources and findings the state holds.
    saved: dict[str, int] = field(default_factory=lambda: dict.fromkeys(PARTS, 0))


def create(run: Run, report: Report) -> Stored:
    report.created = clock.now().replace(microsecond=0)
    with transaction(run.db):
        note = free_name(run.db, run.config, report)
        row = run.db.execute(
            "INSERT INTO reports (run, lane, head, note, changed) VALUES (?, ?, '', ?, 0)",
            (run.id, report.lane, note.relative_to(run.config.vault).as_posix()),
        )
        stored = Stored(row.lastrowid or 0, run.id, report, note)
        save(run.db, stored)
    return stored


def free_name(db: sqlite3.Connection, config: Config, report: Report) -> Path:
    def is_reserved(note: Path) -> bool:
        name = note.relative_to(config.vault).as_posix()
        return bool(db.execute("SELECT 1 FROM reports WHERE note = ?", (name,)).fetchone())

    first = config.home / "Reports" / f"{report.created or clock.now():%Y-%m-%d} {report.lane}.md"
    return free_report_name(first, is_reserved)


def save(db: sqlite3.Connection, stored: Stored, changed: Sequence[Finding] | None = None) -> None:
    """Store what is new in a report, and the findings that have changed; by default, all may have."""
    report = stored.report
    again = set(map(id, [*report.sources, *report.findings] if changed is None else changed))
    report.settle()
    with transaction(db):
        db.execute(
            "UPDATE reports SET head = ?, changed = ?, owed = ?, stale = 1 WHERE id = ?",
            (
                report.model_dump_json(exclude=set(PARTS)),
                time.time(),
                bool(report.with_verdict("PENDING", "HELD")),
                stored.id,
            ),
        )
        for kind in PARTS:
            first = 0 if changed is None or (again and kind == "findings") else stored.saved[kind]
            rows = [
                (stored.id, kind, position, part.model_dump_json())
                for position, part in enumerate(getattr(report, kind)[first:], first)
                if position >= stored.saved[kind] or id(part) in again
            ]
            db.executemany(
                "REPLACE INTO report_parts (report, kind, position, json) VALUES (?, ?, ?, ?)", rows
            )
    stored.saved = {kind: len(getattr(report, kind)) for kind in PARTS}


def since(db: sqlite3.Connection, config: Config, seconds: float) -> list[Stored]:
    return select(db, config, "changed >= ?", seconds)


def pending(db: sqlite3.Connection, config: Config) -> list[Stored]:
    return select(db, config, "owed")


def select(db: sqlite3.Connection, config: Config, condition: str, *values: Any) -> list[Stored]:
    found = []
    for row in db.execute(f"SELECT * FROM reports WHERE {condition} ORDER BY id", values).fetchall():
        document = json.loads(row["head"]) | {kind: [] for kind in PARTS}
        query = "SELECT kind, json FROM report_parts WHERE report = ? ORDER BY kind, position"
        for kind, part in db.execute(query, (row["id"],)):
            document[kind].append(json.loads(part))
        saved = {kind: len(document[kind]) for kind in PARTS}
        found.append(
            Stored(row["id"], row["run"], Report.model_validate(document), config.vault / row["note"], saved)
        )
    return found
