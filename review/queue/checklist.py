"""The queue as a checklist in Obsidian Tasks format.

The note is the person's: it is read back first, then changed line by line, never rewritten from the state.
"""

import datetime as dt
import re
import sqlite3
from pathlib import Path

from core import clock, state
from core.config import Config
from core.errors import Failed, Held
from core.run import Run
from core.text.decoding import decode
from core.text.markdown import frontmatter, inline, link, source_link
from core.vault import Edited
from review import queue
from review.queue import Item, State

LIST, APPROVAL = "## To do", "## Waiting for approval"
EMPTY_NOTE = f"""# Queue

Tick a line when it is done, and cancel or delete it if it is not wanted. Your own lines are kept.

{LIST}

{APPROVAL}

Destructive, public, credential and payment items. `nightlanes approve ID` only moves one onto the list.
"""
MARKS: dict[State, str] = {"open": " ", "waiting": " ", "done": "x", "dismissed": "-"}
CLEAR_AFTER = dt.timedelta(days=7)
IN_PLAY = "SELECT * FROM queue WHERE shown IS NOT NULL OR state IN ('open', 'waiting') ORDER BY rowid"

_TASK = re.compile(r"[\s>]*(?:[-*+]|\d+[.)]) +\[(.)\]")
_ID = re.compile(r"🆔\ufe0f?\s*([0-9a-f]{8})\b")


def path(config: Config) -> Path:
    return config.home / "Queue.md"


def sync(run: Run) -> None:
    """Read the person's ticks back, then bring the note up to date."""
    with state.lock(run.config.state, "queue-note").acquire(timeout=10):
        for _ in range(3):
            try:
                return _sync_once(run)
            except Edited:
                run.note("edited Queue", "INFO", "You edited Queue while it was updated. Your edit was kept.")
    raise Held(f"{path(run.config)} kept changing while it was updated. The next run will update it.")


def _sync_once(run: Run) -> None:
    note, db, vault = path(run.config), run.db, run.vault
    data = note.read_bytes() if note.exists() else b""
    text = decode(data)
    if text is None:
        raise Failed(f"{note} is not text. Move it aside, and it will be rebuilt.")
    if not text.strip():
        # A missing or damaged note must not dismiss the items that it showed.
        db.execute("UPDATE queue SET shown = NULL WHERE shown IS NOT NULL")
        text = frontmatter({"type": "queue"}) + EMPTY_NOTE
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    with state.transaction(db):
        _read_back(db, run.config, lines)
    rows = db.execute(IN_PLAY).fetchall()
    shown = _update(run.config, lines, rows)
    updated = newline.join(lines) + newline
    vault.write(note, updated, read_back=data)
    with state.transaction(db):
        db.executemany(
            "UPDATE queue SET shown = ?, line = coalesce(?, line) WHERE id = ?",
            [(*shown.get(row["id"], (None, None)), row["id"]) for row in rows],
        )


def _positions(lines: list[str]) -> dict[str, int]:
    found = [(match[1], index) for index, line in enumerate(lines) if (match := _ID.search(line))]
    return dict(reversed(found))


def _state_of(line: str) -> State:
    task = _TASK.match(line)
    mark = task[1].lower() if task else " "
    return "done" if mark == "x" else "dismissed" if mark == "-" or "❌" in line else "open"


def _read_back(db: sqlite3.Connection, config: Config, lines: list[str]) -> None:
    positions = _positions(lines)
    for row in db.execute(IN_PLAY).fetchall():
        item = queue.item_of(row, config.vault)
        if item.id in positions:
            marked = _state_of(lines[positions[item.id]])
            if MARKS[marked] != MARKS[row["shown"] or "open"]:
                queue.set_state(db, item, marked)
                db.execute("UPDATE queue SET shown = ? WHERE id = ?", (marked, item.id))
        elif row["shown"]:
            if item.state in ("open", "waiting"):
                queue.set_state(db, item, "dismissed")
            db.execute("UPDATE queue SET shown = NULL WHERE id = ?", (item.id,))


def _update(config: Config, lines: list[str], rows: list[sqlite3.Row]) -> dict[str, tuple[State, str | None]]:
    """Change the lines in place. Return each shown item's state, and its line if that is new."""
    positions = _positions(lines)
    shown: dict[str, tuple[State, str | None]] = {}
    arrivals: list[tuple[Item, list[str]]] = []
    leaving: set[int] = set()
    for row in rows:
        item = queue.item_of(row, config.vault)
        at = positions.get(item.id)
        shown[item.id] = (item.state, None)
        if at is None:
            arrivals.append((item, [_line(item, config)]))
            shown[item.id] = (item.state, _line(item, config))
            continue
        if MARKS[_state_of(lines[at])] != MARKS[item.state] and (task := _TASK.match(lines[at])):
            lines[at] = lines[at][: task.start(1)] + MARKS[item.state] + lines[at][task.end(1) :]
        block = range(at, _end_of_block(lines, at))
        if row["shown"] == "waiting" and item.state == "open":
            arrivals.append((item, lines[block.start : block.stop]))
            leaving.update(block)
        elif len(block) == 1 and _can_be_cleared(row, lines[at]):
            del shown[item.id]
            leaving.add(at)
    lines[:] = [line for index, line in enumerate(lines) if index not in leaving]
    mine = {row["id"] for row in rows if queue.item_of(row, config.vault).is_mine(config)}
    arrivals.sort(key=lambda arrival: arrival[0].due or dt.date.max)
    for heading, wanted in ((LIST, "open"), (APPROVAL, "waiting")):
        for own in (False, True):
            new = [
                line
                for item, moved in arrivals
                if item.state == wanted and (item.id in mine) == own
                for line in moved
            ]
            if new:
                _insert(lines, heading, new, below=set() if own else mine)
    return shown


def _insert(lines: list[str], heading: str, new: list[str], below: set[str]) -> None:
    """Put lines at the top of a section's list, but under the items with the ids in `below`."""
    if heading not in lines:
        lines += ["", heading]
    start = lines.index(heading) + 1
    end = next((at for at in range(start, len(lines)) if lines[at].startswith("#")), len(lines))
    at = next((at for at in range(start, end) if _TASK.match(lines[at])), None)
    if at is None:
        lines[end:end] = [*([""] if lines[end - 1] else []), *new, *([""] if end < len(lines) else [])]
        return
    while at < end and not below.isdisjoint(_ID.findall(lines[at])):
        at = _end_of_block(lines, at)
    lines[at:at] = new


def _end_of_block(lines: list[str], at: int) -> int:
    """Return the index after a task and whatever the person has indented under it."""
    return next(
        (end for end in range(at + 1, len(lines)) if not lines[end].startswith((" ", "\t"))), len(lines)
    )


def _can_be_cleared(row: sqlite3.Row, line: str) -> bool:
    """Whether it was closed a while ago, and holds nothing that the person wrote."""
    if not row["closed"] or clock.today() - dt.date.fromisoformat(row["closed"]) < CLEAR_AFTER:
        return False
    return bool(re.sub(r" [✅❌] [\d-]{10}", "", line)[6:] == (row["line"] or "")[6:])


def _line(item: Item, config: Config) -> str:
    text = inline(item.claim)
    if item.owner and item.owner not in item.claim:
        text = f"{inline(item.owner)}: {text}"
    links = [source_link(config.vault, item.path)] if item.path else []
    links.append(link(config.vault, item.report, "report"))
    text += f" · {inline(item.detail)}" if item.detail else ""
    flag = f" *{item.flag}*" if item.flag else ""
    due = f" 📅 {item.due}" if item.due else ""
    return f"- [ ] {text}{flag} ({', '.join(links)}) 🆔 {item.id}{due}"
