"""Firefox's places.sqlite, which is locked while Firefox runs."""

import shutil
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from vault_ingest.bookmarks.bookmark import MAX_DEPTH, Bookmark, instant

_TAGS_ROOT = "tags________"


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


def log_of(path: Path) -> Path:
    """The write-ahead log, where the latest bookmarks are."""
    return path.with_name(path.name + "-wal")


def read_places(path: Path) -> list[Bookmark]:
    with tempfile.TemporaryDirectory(prefix="nightlanes-") as folder:
        copy = Path(folder) / path.name
        shutil.copyfile(path, copy)
        with suppress(FileNotFoundError):
            shutil.copyfile(log_of(path), log_of(copy))
        with closing(sqlite3.connect(copy)) as db:
            db.row_factory = sqlite3.Row
            rows = db.execute(
                """SELECT b.*, p.url FROM moz_bookmarks b LEFT JOIN moz_places p ON p.id = b.fk
                   ORDER BY b.id"""
            ).fetchall()
    return _bookmarks({row["id"]: dict(row) for row in rows})


def _bookmarks(rows: dict[int, dict[str, Any]]) -> list[Bookmark]:
    tags = defaultdict(list)
    found = []
    for row in rows.values():
        if not row["url"]:
            continue
        above = _ancestors(row, rows)
        # Firefox stores a tag as a second bookmark, in a folder named after the tag.
        if any(folder.get("guid") == _TAGS_ROOT for folder in above):
            tags[row["url"]].append(above[-1]["title"] or "")
        else:
            found.append((row, tuple(folder["title"] for folder in above if folder["title"])))
    return [
        Bookmark(
            row["url"], row["title"] or "", instant(row["dateAdded"]), folders, ",".join(tags[row["url"]])
        )
        for row, folders in found
    ]


def _ancestors(row: dict[str, Any], rows: dict[int, dict[str, Any]]) -> list[dict[str, Any]]:
    above: list[dict[str, Any]] = []
    while row.get("parent") in rows and len(above) < MAX_DEPTH:
        row = rows[row["parent"]]
        above.append(row)
    return above[::-1]
