"""The scans of a vault's files, kept in the state and read back one at a time, so memory stays small."""

import json
import math
import os
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from core import state
from core.errors import Held
from core.run import Run
from core.text.phrases import count
from facts.folders import File, explain

# Raise it when a scan would come out differently.
VERSION = 2
SUFFIXES = (".md", ".canvas", ".base")
MAX_BYTES = 10_000_000
BATCH = 500


def refresh(run: Run, files: list[File], deadline: float = math.inf) -> list[str]:
    """Scan what is new or changed, and forget what is gone. Return why files could not be opened."""
    failures: list[str] = []
    stamps = {
        os.fsdecode(path): stamp for path, stamp in run.db.execute("SELECT path, stamp FROM garden_scans")
    }
    changed = [
        file
        for file in files
        if stamps.pop(file.path, None) != _stamp(file) and file.path.lower().endswith(SUFFIXES)
    ]
    with state.transaction(run.db):
        run.db.executemany("DELETE FROM garden_scans WHERE path = ?", [(os.fsencode(p),) for p in stamps])
    with run.progress("Reading notes", len(changed)) as advance:
        for start in range(0, len(changed), BATCH):
            if time.monotonic() >= deadline:
                raise Held(f"Out of time with {count(len(changed) - start, 'note')} left to read")
            rows = [_row(run, file, failures) for file in changed[start : start + BATCH]]
            with state.transaction(run.db):
                run.db.executemany(
                    """REPLACE INTO garden_scans (path, stamp, generated, empty, flaws,
                           links, marks, aliases, tags, anchors)
                       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                    rows,
                )
            advance(len(rows))
    return failures


def _stamp(file: File) -> str:
    return f"{VERSION} {file.size} {file.mtime_ns}"


def _row(run: Run, file: File, failures: list[str]) -> tuple[object, ...]:
    from vault_ingest.garden.scan import Scan, scan, unreadable

    stamp, path = _stamp(file), Path(run.config.vault, file.path)
    try:
        if file.size > MAX_BYTES:
            found = unreadable(f"it is over {MAX_BYTES // 10**6} MB")
        else:
            found = scan(file.path, path.read_bytes())
    except FileNotFoundError:
        stamp, found = "", Scan()
    except OSError as error:
        failures.append(f"{path}: {explain(error)}")
        stamp, found = "", unreadable(explain(error))
    lists = (found.flaws, found.links, found.marks, found.aliases, found.tags, found.anchors)
    return (
        os.fsencode(file.path),
        stamp,
        found.generated,
        found.empty,
        *("[]" if each == [] else json.dumps(each) for each in lists),
    )


def scans(db: sqlite3.Connection) -> Iterator[tuple[str, sqlite3.Row]]:
    for row in db.execute("SELECT path, generated, empty, flaws, links, marks, tags FROM garden_scans"):
        yield os.fsdecode(row["path"]), row


def anchors_of(db: sqlite3.Connection, path: str) -> list[str] | None:
    row = db.execute("SELECT anchors FROM garden_scans WHERE path = ?", (os.fsencode(path),)).fetchone()
    anchors: list[str] | None = json.loads(row[0]) if row else None
    return anchors


def aliases(db: sqlite3.Connection) -> Iterator[tuple[str, str]]:
    """Yield each alias with its note."""
    for path, names in db.execute(
        "SELECT path, aliases FROM garden_scans WHERE aliases != '[]' ORDER BY path"
    ):
        for name in json.loads(names):
            yield name, os.fsdecode(path)
