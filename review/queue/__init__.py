"""The queue: each kept finding once, until a person closes it."""

import datetime as dt
import json
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from core import clock
from core.config import Config
from core.errors import UsageError
from facts.names import EVERYONE, same_person
from review.queue import history
from review.queue.history import Citation

# `waiting` is for approval. What others owe is `open`.
State = Literal["open", "waiting", "suggested", "done", "dismissed"]
Looks = Literal["done", "dropped"]
Priority = Literal["highest", "high", "medium", "low", "lowest"]
# A mark in the queue note, a line deleted from it, a command, `--before`, a box in a source, or old age.
ClosedBy = Literal["note", "deletion", "command", "cutoff", "source", "expiry"]
CLOSED: tuple[State, ...] = ("done", "dismissed")
MOST_SUGGESTED = 10
# The `lane` of the lines that the person adds to the queue note.
OWN = "queue"
UNSURE = "unsure"
_PRIORITIES = ("highest", "high", "medium", None, "low", "lowest")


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
    # What a later source says of it. Only the person closes it.
    looks: Looks | None = None
    looks_because: Citation | None = None
    # The day on which it is wanted again.
    snoozed: dt.date | None = None
    priority: Priority | None = None
    closed: dt.date | None = None
    closed_by: ClosedBy | None = None
    # Why it is only suggested, until it is accepted.
    doubt: str | None = None
    # Orders the suggestions: higher is better.
    score: float = 0
    # As its source gave them, before any edit.
    said_owner: str | None = None
    said_due: dt.date | None = None
    # The note in the vault that holds its checkbox, if that is not the queue note.
    box: Path | None = None

    @property
    def task(self) -> str:
        """The claim without the owner that leads it."""
        return self.claim.removeprefix(f"{self.owner}: ")

    @property
    def is_snoozed(self) -> bool:
        return self.snoozed is not None and self.snoozed > clock.today()

    def is_theirs(self, config: Config) -> bool:
        """Whether the user waits on someone else for it. Never, while `me` does not say who the user is."""
        return bool(config.me and self.owner) and self.owner != EVERYONE and not self.is_mine(config)

    def is_mine(self, config: Config) -> bool:
        return any(same_person(name, self.owner) for name in config.me)


def items(db: sqlite3.Connection, config: Config, *states: State) -> list[Item]:
    """Return the items in these states, or all: the user's own first, snoozed last, by priority and date."""
    condition = f"state IN ({', '.join('?' * len(states))})" if states else "1"
    query = f"SELECT * FROM queue WHERE {condition} ORDER BY rowid"
    found = [item_of(row, config.vault) for row in db.execute(query, states)]

    def order(item: Item) -> tuple[bool, bool, int, dt.date]:
        is_own = item.is_mine(config) or (item.lane == OWN and not item.is_theirs(config) and bool(config.me))
        return not is_own, item.is_snoozed, _PRIORITIES.index(item.priority), item.due or dt.date.max

    return sorted(found, key=order)


def with_ids(db: sqlite3.Connection, config: Config, ids: Collection[str]) -> list[Item]:
    query = "SELECT * FROM queue WHERE id IN (SELECT value FROM json_each(?)) ORDER BY rowid"
    return [item_of(row, config.vault) for row in db.execute(query, (json.dumps(list(ids)),))]


def find(db: sqlite3.Connection, item_id: str, vault: Path = Path()) -> Item:
    row = db.execute("SELECT * FROM queue WHERE id = ?", (item_id.lower(),)).fetchone()
    if row is None:
        raise UsageError(f"There is no queue item {item_id}. `nightlanes queue` lists the ids.")
    return item_of(row, vault)


def suggestions(db: sqlite3.Connection, config: Config) -> list[Item]:
    """Return every suggestion, best first. The note shows the first `MOST_SUGGESTED`."""
    return sorted(items(db, config, "suggested"), key=lambda item: -item.score)


def closed_since(db: sqlite3.Connection, config: Config, moment: dt.datetime) -> list[Item]:
    """Return what was closed after this moment and still is. `closed_by` tells who did it."""
    rows = db.execute("SELECT * FROM queue WHERE closed_at > ? ORDER BY closed_at", (moment.timestamp(),))
    return [item_of(row, config.vault) for row in rows]


def set_state(
    db: sqlite3.Connection,
    item: Item,
    state: State,
    by: ClosedBy = "command",
    because: Citation | None = None,
) -> None:
    """Close or reopen an item. Reopening never stands in for approval."""
    if state == "open" and item.flag and not item.approved:
        state = "waiting"
    if state == item.state:
        return
    if state in CLOSED:
        # A source that is read again must not close what the person has reopened.
        if history.record(db, item.id, "closed", because, state):
            now = clock.now()
            update(db, item.id, state=state, closed=now.date(), closed_at=now.timestamp(), closed_by=by)
        return
    update(db, item.id, state=state, closed=None, closed_at=None, closed_by=None)
    if item.state in CLOSED:
        history.record(db, item.id, "reopened", because)
        clear_looks(db, item)


def accept(db: sqlite3.Connection, item: Item) -> None:
    """Put a suggested or closed item on the list."""
    set_state(db, item, "open")
    if item.doubt:
        update(db, item.id, doubt=None)
        _name_in_report(db, item)


def _name_in_report(db: sqlite3.Connection, item: Item) -> None:
    report = "SELECT reports.id FROM reports JOIN queue ON queue.report = reports.note WHERE queue.id = ?1"
    db.execute(
        f"""UPDATE report_parts SET json = json_set(json, '$.item', ?1, '$.not_queued', NULL)
            WHERE report = ({report}) AND kind = 'findings' AND json_extract(json, '$.id') = ?1""",
        (item.id,),
    )
    db.execute(f"UPDATE reports SET stale = 1 WHERE id = ({report})", (item.id,))


def restore(db: sqlite3.Connection, item: Item) -> None:
    """Undo a closing. What was never accepted is suggested anew."""
    set_state(db, item, "suggested" if item.doubt else "open")
    if item.doubt:
        update(db, item.id, added=clock.today())


def clear_looks(db: sqlite3.Connection, item: Item) -> None:
    update(db, item.id, looks=None, looks_because=None)


def set_looks(db: sqlite3.Connection, item: Item, looks: Looks, because: Citation) -> None:
    """Note that a later source says it is done or dropped. The item stays open."""
    if history.record(db, item.id, "looks done" if looks == "done" else "looks dropped", because):
        update(db, item.id, looks=looks, looks_because=because.model_dump_json())


def said_again(db: sqlite3.Connection, item: Item, because: Citation) -> None:
    """Note that a source has it as still to do, which outweighs an earlier one in which it looked done."""
    history.record(db, item.id, "said again", because)
    db.execute(
        "UPDATE queue SET last_said = max(coalesce(last_said, source_date), ?) WHERE id = ?",
        (str(because.date), item.id),
    )
    if item.looks_because and item.looks_because.date < because.date:
        clear_looks(db, item)


def move(db: sqlite3.Connection, item: Item, due: dt.date | None, because: Citation | None = None) -> None:
    """Give it another deadline. The latest word holds, whether a source's or the person's."""
    if _is_latest_word(db, item, "moved", because, str(due or "")):
        update(db, item.id, due=due)


def hand_on(db: sqlite3.Connection, item: Item, owner: str | None, because: Citation | None = None) -> None:
    """Give it another owner. The latest word holds, whether a source's or the person's."""
    if _is_latest_word(db, item, "handed on", because, owner or ""):
        claim = item.task
        if owner and item.claim.startswith((f"{item.owner}: ", f"{item.owner} will ")):
            claim = owner + item.claim.removeprefix(f"{item.owner}")
        update(db, item.id, owner=owner, claim=claim)


def _is_latest_word(
    db: sqlite3.Connection, item: Item, kind: history.Kind, because: Citation | None, detail: str
) -> bool:
    earlier = [event for event in history.events(db, item.id) if event.kind == kind]
    if not history.record(db, item.id, kind, because, detail):
        return False
    # On the same day, the person's edit outweighs a source.
    return not because or all(
        event.day < because.date or (event.day == because.date and event.citation) for event in earlier
    )


def insert(db: sqlite3.Connection, **columns: object) -> None:
    db.execute(
        f"INSERT INTO queue ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", _stored(columns)
    )


def update(db: sqlite3.Connection, item_id: str, **columns: object) -> None:
    db.execute(f"UPDATE queue SET {' = ?, '.join(columns)} = ? WHERE id = ?", (*_stored(columns), item_id))


def _stored(columns: dict[str, object]) -> list[object]:
    return [str(value) if isinstance(value, dt.date) else value for value in columns.values()]


def approve(db: sqlite3.Connection, item: Item) -> None:
    """Move a waiting or suggested item onto the list. Nothing is executed."""
    if item.state in ("waiting", "suggested"):
        update(db, item.id, approved=True)
        accept(db, replace(item, approved=True))
    elif not item.approved:
        raise UsageError(f"{item.id} is {item.state}, not suggested or waiting for approval.")


def item_of(row: sqlite3.Row, vault: Path) -> Item:
    evidence = json.loads(row["evidence"] or "{}")
    return Item(
        id=row["id"],
        lane=row["lane"],
        claim=row["claim"],
        detail=row["detail"],
        owner=row["owner"],
        due=_day(row["due"]),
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
        looks=row["looks"],
        looks_because=history.stored_citation(row["looks_because"]),
        snoozed=_day(row["snoozed"]),
        priority=row["priority"],
        closed=_day(row["closed"]),
        closed_by=row["closed_by"],
        doubt=row["doubt"],
        score=row["score"],
        said_owner=row["said_owner"],
        said_due=_day(row["said_due"]),
        box=Path(row["box_path"]) if row["box_path"] and not row["box_missing"] else None,
    )


def _day(text: str | None) -> dt.date | None:
    return dt.date.fromisoformat(text) if text else None
