"""What each revision of the queue note said of each item. An edit is a difference from that."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, fields


@dataclass(frozen=True)
class Shown:
    line: str
    # The part of the note that the item belonged in.
    part: str
    owner: str | None
    # Whether its words are as they were generated.
    generated: bool
    # The generated line under it.
    remark: str | None


class Revisions:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        # A revision is recorded before it is written, and the write may fail.
        self.recorded, self.written = db.execute("SELECT recorded, written FROM queue_revision").fetchone()
        self._changes: dict[str, list[tuple[int, Shown | None]]] = defaultdict(list)

    def items_in(self, revision: int) -> set[str]:
        query = "SELECT item, line, max(revision) FROM queue_lines WHERE revision <= ? GROUP BY item"
        return {row["item"] for row in self._db.execute(query, (revision,)) if row["line"]}

    def load(self, ids: Collection[str]) -> None:
        rows = self._db.execute(
            "SELECT * FROM queue_lines WHERE item IN (SELECT value FROM json_each(?)) ORDER BY revision",
            (json.dumps([each for each in ids if each not in self._changes]),),
        )
        names = [each.name for each in fields(Shown)]
        for row in rows:
            shown = Shown(*(row[name] for name in names)) if row["line"] else None
            self._changes[row["item"]].append((row["revision"], shown))

    def since(self, item_id: str, revision: int) -> list[Shown]:
        """Return the item's form in that revision, or the last before it, and each that followed."""
        forms = [(number, shown) for number, shown in self._changes.get(item_id, []) if shown]
        earlier = [shown for number, shown in forms if number <= revision]
        return earlier[-1:] + [shown for number, shown in forms if number > revision]

    def latest(self, item_id: str) -> Shown | None:
        changes = self._changes.get(item_id)
        return changes[-1][1] if changes else None

    def record(self, revision: int, changes: Mapping[str, Shown | None]) -> None:
        gone = dict.fromkeys(each.name for each in fields(Shown))
        self._db.executemany(
            """INSERT INTO queue_lines (item, revision, line, part, owner, generated, remark)
               VALUES (:item, :revision, :line, :part, :owner, :generated, :remark)""",
            [
                {"item": key, "revision": revision, **(asdict(shown) if shown else gone)}
                for key, shown in changes.items()
            ],
        )
        self._db.execute("UPDATE queue_revision SET recorded = ?", (revision,))

    def confirm(self, revision: int) -> None:
        self._db.execute("UPDATE queue_revision SET written = ?", (revision,))
