"""The queue: each kept finding once, until a person closes it."""

import datetime as dt
import json
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from core import clock
from core.config import Config
from core.errors import UsageError
from facts.names import same_person

State = Literal["open", "waiting", "done", "dismissed"]


@dataclass(frozen=True)
class Item:
    id: str
    lane: str
    claim: str
    detail: str | None
    owner: str | None
    due: dt.date | None
    state: State
    # Why it needs approval: destructive, public, credential or payment.
    flag: str | None
    approved: bool
    added: dt.date
    source_date: dt.date
    origin: str
    quote: str
    speaker: str | None
    path: Path | None
    lines: tuple[int, int] | None
    place: str | None
    report: Path

    def is_mine(self, config: Config) -> bool:
        return any(same_person(name, self.owner) for name in config.me)


def items(db: sqlite3.Connection, config: Config, *states: State) -> list[Item]:
    """Return the items in these states, or all: the user's own first, then by due date."""
    condition = f"state IN ({', '.join('?' * len(states))})" if states else "1"
    query = f"SELECT * FROM queue WHERE {condition} ORDER BY rowid"
    found = [item_of(row, config.vault) for row in db.execute(query, states)]
    return sorted(found, key=lambda item: (not item.is_mine(config), item.due or dt.date.max))


def find(db: sqlite3.Connection, item_id: str, vault: Path = Path()) -> Item:
    row = db.execute("SELECT * FROM queue WHERE id = ?", (item_id.lower(),)).fetchone()
    if row is None:
        raise UsageError(f"There is no queue item {item_id}. `nightlanes queue` lists the ids.")
    return item_of(row, vault)


def set_state(db: sqlite3.Connection, item: Item, state: State) -> None:
    """Reopening never stands in for approval."""
    if state == "open" and item.flag and not item.approved:
        state = "waiting"
    closed = clock.today().isoformat() if state in ("done", "dismissed") else None
    db.execute("UPDATE queue SET state = ?, closed = ? WHERE id = ?", (state, closed, item.id))


def approve(db: sqlite3.Connection, item: Item) -> None:
    """Move a waiting item onto the list. Nothing is executed."""
    if item.state != "waiting" and not item.approved:
        raise UsageError(f"{item.id} is {item.state}, not waiting for approval.")
    db.execute("UPDATE queue SET approved = 1, state = 'open' WHERE id = ? AND state = 'waiting'", (item.id,))


def item_of(row: sqlite3.Row, vault: Path) -> Item:
    evidence = json.loads(row["evidence"] or "{}")
    return Item(
        id=row["id"],
        lane=row["lane"],
        claim=row["claim"],
        detail=row["detail"],
        owner=row["owner"],
        due=dt.date.fromisoformat(row["due"]) if row["due"] else None,
        state=row["state"],
        flag=row["flag"],
        approved=bool(row["approved"]),
        added=dt.date.fromisoformat(row["added"]),
        source_date=dt.date.fromisoformat(row["source_date"]),
        origin=row["origin"],
        quote=evidence.get("quote", ""),
        speaker=evidence.get("speaker"),
        path=Path(row["path"]) if row["path"] else None,
        lines=tuple(evidence["lines"]) if evidence.get("lines") else None,
        place=evidence.get("place"),
        report=vault / row["report"],
    )
