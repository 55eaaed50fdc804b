"""Which files of the inbox are new or changed, and what has become of each. The files are only read."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from core import state
from core.run import Run
from core.text.phrases import count, one_line
from facts.folders import list_files
from vault_ingest.ingest.source_summary import SourceSummary


class Waiting(NamedTuple):
    id: int
    path: Path
    signature: str
    failures: int


def waiting_files(run: Run, inbox: Path) -> list[Waiting]:
    """Return the newest first, and last whatever has been tried before, so that none blocks the rest."""
    listing = list_files([inbox], skip=[run.config.home])
    for failure in listing.failures:
        run.fail(f"The inbox cannot be read in full. {failure}")
    if listing.passed_over:
        (path, why), *others = listing.passed_over
        more = f" So were {count(len(others), 'other file')}." if others else ""
        run.note("ingest passed over", "INFO", f"{one_line(Path(path).name)} was passed over: {why}.{more}")
    files = {os.fsencode(file.path): file for file in listing.files}
    select = "SELECT id, path, signature, state, failures, tried FROM ingest_sources WHERE path IS NOT NULL"
    with state.transaction(run.db):
        known = {row["path"] for row in run.db.execute(select)}
        if not listing.failures:
            _forget(run, known - files.keys())
        run.db.executemany(
            "INSERT INTO ingest_sources (path) VALUES (?)", [(p,) for p in files if p not in known]
        )
    due = [
        (row, file)
        for row in run.db.execute(select)
        if (file := files.get(row["path"]))
        and (row["state"] == "waiting" or row["signature"] != file.signature)
    ]
    due.sort(key=lambda pair: (pair[0]["tried"], -pair[1].mtime_ns, pair[1].path))
    return [Waiting(row["id"], Path(file.path), file.signature, row["failures"]) for row, file in due]


def _forget(run: Run, paths: set[bytes]) -> None:
    """A note outlives its source, and another file of the same name will be another source."""
    for path in paths:
        run.db.execute(
            "UPDATE ingest_sources SET path = NULL, listed = listed AND NOT is_link WHERE path = ?", (path,)
        )
    if paths:
        run.db.execute("DELETE FROM ingest_sources WHERE path IS NULL AND digest IS NULL")


def is_known(run: Run, file: Waiting, content: str) -> bool:
    """Whether this content already has its note: the file was only touched, renamed or copied."""
    twin = run.db.execute(
        "SELECT id, path FROM ingest_sources WHERE sha256 = ? AND digest IS NOT NULL ORDER BY id != ?",
        (content, file.id),
    ).fetchone()
    if twin is None:
        return False
    with state.transaction(run.db):
        if twin["id"] == file.id:
            _close(run, file.id, file.signature)
        elif twin["path"] is None:
            # The note follows its source to the new name.
            run.db.execute("UPDATE ingest_sources SET path = NULL WHERE id = ?", (file.id,))
            run.db.execute("DELETE FROM ingest_sources WHERE id = ? AND digest IS NULL", (file.id,))
            run.db.execute(
                "UPDATE ingest_sources SET path = ? WHERE id = ?", (os.fsencode(file.path), twin["id"])
            )
            _close(run, twin["id"], file.signature)
        else:
            _close(run, file.id, file.signature)
    return True


def summary_of(run: Run, file: Waiting) -> SourceSummary | None:
    """Return what the note that was written for this file name tells of."""
    query = "SELECT digest FROM ingest_sources WHERE id = ? AND digest IS NOT NULL AND NOT is_link"
    row = run.db.execute(query, (file.id,)).fetchone()
    return SourceSummary.model_validate_json(row["digest"]) if row else None


def start_afresh(run: Run, file: Waiting) -> Waiting:
    """Make the file another source. The one that had its name keeps its note."""
    path = os.fsencode(file.path)
    with state.transaction(run.db):
        _forget(run, {path})
        row = run.db.execute("INSERT INTO ingest_sources (path) VALUES (?)", (path,))
    return file._replace(id=row.lastrowid or 0, failures=0)


def pass_over(run: Run, file: Waiting) -> None:
    _close(run, file.id, file.signature)


def settle(run: Run, file: Waiting, content: str, digest: str, *, is_link: bool) -> None:
    """Mark a source as done, and as news for the index."""
    with state.transaction(run.db):
        _close(run, file.id, file.signature)
        run.db.execute(
            "UPDATE ingest_sources SET sha256 = ?, digest = ?, is_link = ?, listed = 0 WHERE id = ?",
            (content, digest, is_link, file.id),
        )


def requeue(run: Run, file: Waiting, *, failed: bool) -> None:
    run.db.execute(
        "UPDATE ingest_sources SET state = 'waiting', tried = ?, failures = failures + ? WHERE id = ?",
        (time.time(), failed, file.id),
    )


def _close(run: Run, source: int, signature: str) -> None:
    run.db.execute(
        "UPDATE ingest_sources SET state = 'done', signature = ?, failures = 0, tried = 0 WHERE id = ?",
        (signature, source),
    )
