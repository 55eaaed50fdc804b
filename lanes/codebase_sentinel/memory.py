"""What the sentinel remembers between nights. It holds no source text."""

import hashlib
import json
import sqlite3
import time
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from core.clock import DAY
from facts.ledger import READ, SKIPPED, UNREAD

# How long a hunk that a small worker skipped waits for a capable one.
SKIPPED_SECONDS = 30 * DAY


@dataclass
class Checkpoint:
    """How far a checkout has been read."""

    tips: list[str] = field(default_factory=list)
    # Commits behind the tips, which show where reading stopped if a rewrite has pruned those.
    behind: list[str] = field(default_factory=list)
    # None before the first run.
    read_at: float | None = None
    # Commits not yet searched for secrets, oldest first.
    owed: list[str] = field(default_factory=list)
    # Where the main branch stood.
    trunk: str = ""
    # The tags that have been seen. None until they have first been listed.
    tags: list[str] | None = None
    # When each uncommitted change was first seen.
    dirty: dict[str, float] = field(default_factory=dict)
    # Counting unpushed commits can walk years of history, so the count is kept until a ref moves.
    refs: str = ""
    unpushed: list[Any] = field(default_factory=list)


class Hunk(NamedTuple):
    key: str
    checkout: str
    commit_id: str
    name: str
    # The numbers of its added lines, as JSON.
    numbers: str
    words: int
    risk: float
    depth: int = UNREAD
    # The file before the change, and as JSON each removed line's number there and its place in the new file.
    old_blob: str = ""
    removed: str = "[]"
    # As JSON, the commit of each changed line: {"+12": …, "-9": …}.
    blame: str = "{}"


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


class Memory:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def checkpoint(self, checkout: str) -> Checkpoint:
        row = self._db.execute("SELECT mark FROM checkouts WHERE path = ?", (checkout,)).fetchone()
        return Checkpoint(**json.loads(row[0])) if row else Checkpoint()

    def save(self, checkout: str, checkpoint: Checkpoint) -> None:
        self._db.execute(
            "REPLACE INTO checkouts (path, mark) VALUES (?, ?)",
            (checkout, json.dumps(asdict(checkpoint))),
        )

    def has_told(self, key: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM sightings WHERE key = ?", (key,)).fetchone())

    def tell(self, key: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO sightings (key) VALUES (?)", (key,))

    def add_hunk(self, hunk: Hunk) -> None:
        """Keep a hunk for a worker. One that a rebase brings back is not read twice."""
        if not self.has_told(hunk.key):
            self._db.execute(
                """REPLACE INTO hunks (key, checkout, commit_id, name, numbers, words, risk, depth,
                       old_blob, removed, blame, added)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                (*hunk, time.time()),
            )

    def hunks(self, checkouts: list[str], below: int) -> list[Hunk]:
        """Return the hunks that wait, the riskiest first."""
        self._db.execute(
            "DELETE FROM hunks WHERE depth = ? AND added < ?", (SKIPPED, time.time() - SKIPPED_SECONDS)
        )
        rows = self._db.execute(
            f"""SELECT {", ".join(Hunk._fields)} FROM hunks
                WHERE depth < ? AND checkout IN (SELECT value FROM json_each(?))
                ORDER BY depth, risk DESC, rowid""",
            (below, json.dumps(checkouts)),
        )
        return [Hunk(*row) for row in rows]

    def finish(self, hunk: Hunk, depth: int) -> None:
        if depth == READ:
            self.tell(hunk.key)
            self.forget(hunk)
        else:
            self._db.execute("UPDATE hunks SET depth = ? WHERE key = ?", (depth, hunk.key))

    def forget(self, hunk: Hunk) -> None:
        self._db.execute("DELETE FROM hunks WHERE key = ?", (hunk.key,))
