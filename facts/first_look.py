"""Remembers what a source folder held when a lane first looked at it. Only that can be too old to queue."""

import datetime as dt
import os
import sqlite3
from collections.abc import Collection, Sequence
from pathlib import Path

from core import clock
from core.state import transaction
from facts.folders import Listing, list_files
from facts.ledger import UNREAD, Entry


def first_look_day(db: sqlite3.Connection, lane: str, sha256: str | None) -> dt.date | None:
    """Return the day of the first look that found this content; None if it came later."""
    query = "SELECT max(day) FROM first_look_files WHERE lane = ? AND sha256 = ?"
    (day,) = db.execute(query, (lane, sha256 or None)).fetchone()
    return dt.date.fromisoformat(day) if day else None


class FirstLook:
    def __init__(self, db: sqlite3.Connection, lane: str, edition: str) -> None:
        self._db = db
        self._lane = lane
        self._edition = edition

    def begin(self, sources: Sequence[Path], unknown: Collection[str], skip: Sequence[Path]) -> None:
        """Note which of the lane's unknown files are in none of its sources that it has looked at before."""
        looked = self._looked_at(sources, skip)
        later = {file.path for file in list_files(looked, skip).files}
        rows = [(self._lane, os.fsencode(path), str(clock.today())) for path in unknown if path not in later]
        with transaction(self._db):
            self._db.executemany(
                "INSERT OR IGNORE INTO first_look_files (lane, path, sha256, day) VALUES (?, ?, '', ?)", rows
            )

    def are_new(self, sources: Sequence[Path]) -> bool:
        return not set(map(os.fsencode, sources)) <= self._recorded(inherited=False)

    def finish(self, sources: Sequence[Path], skip: Sequence[Path]) -> None:
        """From now on, whatever turns up in these sources is news. One that cannot be listed has to wait."""
        looked = self._looked_at(sources, skip)
        looked += [each for each in sources if each not in looked and not list_files([each], skip).failures]
        with transaction(self._db):
            self._db.execute("DELETE FROM first_looks WHERE lane = ? AND inherited", (self._lane,))
            self._db.executemany(
                "INSERT OR IGNORE INTO first_looks (lane, edition, source) VALUES (?, ?, ?)",
                [(self._lane, self._edition, os.fsencode(source)) for source in looked],
            )

    def opened(self, entry: Entry, before: Entry | None, *, seen_elsewhere: bool) -> None:
        """A file stays part of the first look until it has been read. What is added after that is news."""
        if not entry.sha256:
            return
        unread = before.sha256 if before and before.depth == UNREAD else ""
        path = os.fsencode(entry.path)
        if not seen_elsewhere:
            self._db.execute(
                """REPLACE INTO first_look_files (lane, path, sha256, day)
                   SELECT lane, path, ?, day FROM first_look_files
                   WHERE lane = ? AND path = ? AND sha256 IN ('', ?)""",
                (entry.sha256, self._lane, path, unread),
            )
        self._db.execute(
            "DELETE FROM first_look_files WHERE lane = ? AND path = ? AND sha256 = ''", (self._lane, path)
        )

    def _looked_at(self, sources: Sequence[Path], skip: Sequence[Path]) -> list[Path]:
        recorded, inherited = self._recorded(inherited=False), self._recorded(inherited=True)
        return [
            source
            for source in sources
            if os.fsencode(source) in recorded
            or (inherited and _holds_any(source, list_files([source], skip), inherited))
        ]

    def _recorded(self, *, inherited: bool) -> set[bytes]:
        query = "SELECT source FROM first_looks WHERE lane = ? AND edition = ? AND inherited = ?"
        return {row[0] for row in self._db.execute(query, (self._lane, self._edition, inherited))}


def _holds_any(source: Path, listing: Listing, paths: set[bytes]) -> bool:
    # The prefix finds files that have gone since, and the listing those of a glob.
    folder = os.fsencode(os.path.realpath(source) + os.sep)
    return any(path.startswith(folder) for path in paths) or any(
        os.fsencode(file.path) in paths for file in listing.files
    )
