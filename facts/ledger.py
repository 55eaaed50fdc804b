"""What each lane has read. Lines are keyed by content, so a rename or an edit costs only what is new."""

import datetime as dt
import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from facts.source import Source

UNREAD, SKIPPED, READ = 0, 1, 2
# Raise it when a file's lines get other keys: by how it is split, or by their speakers or dates.
# Files that have not changed then keep their depth under the new keys, and are not read again.
KEY_VERSION = 2
# The key of a line that is only context.
_NEVER_NEW = 0


class Entry(NamedTuple):
    path: str
    size: int
    mtime_ns: int
    sha256: str
    date: str
    depth: int
    words_left: int
    problem: str | None = None


class Ledger:
    def __init__(self, db: sqlite3.Connection, lane: str, edition: str = "") -> None:
        self._db = db
        self._edition = edition
        self._lane = lane

    def files(self) -> dict[str, Entry]:
        rows = self._db.execute(
            f"SELECT {', '.join(Entry._fields)} FROM ledger_files WHERE lane = ?", (self._lane,)
        )
        return {row[0]: Entry(*row) for row in rows}

    def outdated(self) -> set[str]:
        """Return the files whose lines are stored under keys of another version."""
        query = "SELECT path FROM ledger_files WHERE lane = ? AND key_version != ?"
        return {row[0] for row in self._db.execute(query, (self._lane, KEY_VERSION))}

    def save(self, entry: Entry) -> None:
        row = entry._asdict() | {"lane": self._lane, "key_version": KEY_VERSION}
        self._db.execute(f"REPLACE INTO ledger_files ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)

    def restore(self, path: str, sha256: str, depth: int) -> None:
        """Record a file without its lines. As an outdated file, it gets their keys when next opened."""
        self.save(Entry(path, -1, 0, sha256, "", depth, 0))
        self._db.execute(
            "UPDATE ledger_files SET key_version = 0 WHERE lane = ? AND path = ?", (self._lane, path)
        )

    def remove(self, paths: Iterable[str]) -> None:
        rows = [(self._lane, path) for path in paths]
        self._db.executemany("DELETE FROM ledger_files WHERE lane = ? AND path = ?", rows)

    def keys(self, source: Source) -> list[int]:
        """Return a key for each line. The same words on another day, or said once more, are another line."""
        seen: Counter[str] = Counter()
        keys = []
        for line in source.lines:
            if line.quoted:
                keys.append(_NEVER_NEW)
                continue
            day = source.date_of(line) if source.dates(line) else source.created
            # A change of the user's name in the config changes no line.
            speaker = "Me" if source.me and line.speaker == source.me else line.speaker
            content = f"{self._lane}{self._edition}\0{day}\0{speaker}\0{' '.join(line.text.split())}"
            seen[content] += 1
            keys.append(_number(f"{content}\0{seen[content]}"))
        return keys

    def depths(self, keys: list[int]) -> list[int]:
        query = "SELECT key, depth FROM ledger_lines WHERE key IN (SELECT value FROM json_each(?))"
        known = dict(map(tuple, self._db.execute(query, (json.dumps(keys),))))
        return [READ if key == _NEVER_NEW else known.get(key, UNREAD) for key in keys]

    def note_days(self, days: dict[int, dt.date], *, anew: bool) -> None:
        """Remember the day that the lines with these keys appeared. Only `anew` replaces an earlier one."""
        self._db.executemany(
            f"INSERT OR {'REPLACE' if anew else 'IGNORE'} INTO ledger_days (key, day) VALUES (?, ?)",
            [(key, str(day)) for key, day in days.items()],
        )

    def with_days(self, source: Source) -> Source:
        """Give each line that its file does not date the day that it appeared."""
        if all(map(source.dates, source.lines)):
            return source
        keys = self.keys(source)
        query = "SELECT key, day FROM ledger_days WHERE key IN (SELECT value FROM json_each(?))"
        days = {key: dt.date.fromisoformat(day) for key, day in self._db.execute(query, (json.dumps(keys),))}
        lines = (
            replace(line, appeared=days[key]) if key in days else line
            for line, key in zip(source.lines, keys, strict=True)
        )
        return replace(source, lines=tuple(lines))

    def mark(self, source: Source, keys: Iterable[int], depth: int) -> None:
        origin = self._origin(source.sha256)
        self._db.executemany(
            "REPLACE INTO ledger_lines (key, depth, origin) VALUES (?, ?, ?)",
            [(key, depth, origin) for key in keys],
        )

    def unmark(self, keys: Iterable[int]) -> None:
        self._db.executemany("DELETE FROM ledger_lines WHERE key = ?", [(key,) for key in keys])

    def forget(self, sha256: str) -> None:
        """Have a file read again, wherever it turns up."""
        self._db.execute("DELETE FROM ledger_lines WHERE origin = ?", (self._origin(sha256),))
        self._db.execute("DELETE FROM ledger_files WHERE lane = ? AND sha256 = ?", (self._lane, sha256))
        # Its lines may by now be in a file that counts as read. With no size, each is looked at again.
        self._db.execute("UPDATE ledger_files SET size = -1 WHERE lane = ?", (self._lane,))

    def _origin(self, sha256: str) -> int:
        return _number(f"{self._lane}\0{sha256}") >> 32


def _number(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
