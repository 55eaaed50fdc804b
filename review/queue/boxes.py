"""Checkboxes in the person's other notes. Each is tracked where it is, and its note is only read."""

import datetime as dt
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from core import clock, state
from core.config import Config
from core.report import Finding, Report
from core.text import frontmatter
from core.text.decoding import decode
from core.text.secrets import mask
from facts.vault.notes import is_note, list_vault
from review import queue
from review.queue import CLOSED
from review.queue.edits import apply_edits, priority_of
from review.queue.pairing import pair
from review.queue.task_line import Settings, TaskLine, list_items, parse, settings_of
from review.quotes import fold

# For so long, unticking a box reopens its item.
WATCHED_WHEN_CLOSED = dt.timedelta(days=30)
LARGEST_NOTE = 10_000_000


@dataclass(frozen=True)
class Box:
    path: Path
    line: TaskLine


def track(db: sqlite3.Connection, item_id: str, box: Box) -> None:
    queue.update(db, item_id, box_path=str(box.path), box=str(box.line), box_missing=False)


def begin_tracking(db: sqlite3.Connection, item_id: str, box: Box) -> None:
    # A tick since the lane read it is then an edit like any other.
    track(db, item_id, Box(box.path, replace(box.line, mark=" ")))
    if box.line.snoozed:
        queue.update(db, item_id, snoozed=box.line.snoozed)
    if priority := priority_of(box.line):
        queue.update(db, item_id, priority=priority)


class CitedBoxes:
    """Finds the checkbox in the vault that a finding was made of, and the item that it already has."""

    def __init__(self, db: sqlite3.Connection, config: Config, report: Report) -> None:
        self._db, self._report = db, report
        self._vault = config.vault.resolve()
        self._settings = settings_of(config.vault)
        self._notes: dict[Path, tuple[dict[int, TaskLine], dict[int, str]]] = {}

    def find(self, finding: Finding) -> tuple[Box | None, str | None]:
        first = finding.evidence[0] if finding.evidence else None
        source = first and self._report.source(first)
        if not (first and first.lines and source and is_note(source.path)) or source.repository:
            return None, None
        path = Path(source.path)
        if not path.is_relative_to(self._vault):
            return None, None
        lines, items = self._note(path)
        quoted, at = fold(first.quote.partition("\n")[0]), first.lines[0] - 1
        if at not in lines or quoted not in fold(str(lines[at])):
            # Lines were added above since the lane read it. Words alone could be part of another task.
            cited = parse(f"- {first.quote}".partition("\n")[0], self._settings)
            moved = [at for at, line in lines.items() if cited and cited.mark and line.words == cited.words]
            if len(moved) != 1:
                return None, None
            (at,) = moved
        return Box(path, lines[at]), items.get(at) or lines[at].id

    def _note(self, path: Path) -> tuple[dict[int, TaskLine], dict[int, str]]:
        if path not in self._notes:
            lines = {}
            with suppress(OSError):
                lines = _boxes_in(path.read_bytes(), self._settings)
            rows = self._db.execute("SELECT * FROM queue WHERE box_path = ?", (str(path),)).fetchall()
            self._notes[path] = lines, {at: key for key, at in _pair(rows, lines, self._settings).items()}
        return self._notes[path]


def read_boxes(db: sqlite3.Connection, config: Config, settings: Settings) -> None:
    """Take over what the person changed in the tracked boxes. One that is gone closes nothing."""
    by_note = defaultdict(list)
    since = str(clock.today() - WATCHED_WHEN_CLOSED)
    for row in db.execute(
        "SELECT * FROM queue WHERE box_path NOT NULL AND coalesce(closed, ?1) >= ?1", (since,)
    ):
        by_note[Path(row["box_path"])].append(row)
    lost = {}
    for path, rows in by_note.items():
        try:
            lines = _boxes_in(path.read_bytes(), settings)
        except OSError:
            lines = {}
        paired = _pair(rows, lines, settings)
        for row in rows:
            if row["id"] in paired:
                follow(db, config, row["id"], _box_of(row, settings), Box(path, lines[paired[row["id"]]]))
                if row["box_missing"]:
                    queue.update(db, row["id"], box_missing=False)
            elif not row["box_missing"] and row["state"] not in CLOSED:
                lost[row["id"]] = _box_of(row, settings)
    found = search(db, config, settings, lost)
    for item_id, old in lost.items():
        if item_id in found:
            follow(db, config, item_id, old, found[item_id])
        else:
            queue.update(db, item_id, box_missing=True)


def follow(db: sqlite3.Connection, config: Config, item_id: str, old: Box, new: Box) -> None:
    if old == new:
        return
    with state.transaction(db):
        item = queue.find(db, item_id)
        apply_edits(db, config, item, new.line, [old.line], "source")
        track(db, item_id, new)
        if item.path == old.path:
            queue.update(db, item_id, path=str(new.path))


def search(
    db: sqlite3.Connection,
    config: Config,
    settings: Settings,
    lost: Mapping[str, Box],
    saved_after: float = 0,
) -> dict[str, Box]:
    """Look through the vault for boxes that have moved: by id, or else for the only one with their words."""
    if not lost:
        return {}
    by_words = {box.line.words: item_id for item_id, box in lost.items() if not box.line.id}
    tracked = {
        (row["box_path"], row["box"])
        for row in db.execute("SELECT box_path, box FROM queue WHERE box NOT NULL")
    }
    found, alike = {}, defaultdict(list)
    for box in _all_boxes(config, settings, saved_after):
        if box.line.id and box.line.id in lost:
            found[box.line.id] = box
            continue
        item_id = by_words.get(box.line.words)
        if not item_id or (str(box.path), str(box.line)) in tracked:
            continue
        # A ticked box in another note may be last month's.
        if box.line.state == "open" or box.path.name == lost[item_id].path.name:
            alike[item_id].append(box)
    return {item_id: boxes[0] for item_id, boxes in alike.items() if len(boxes) == 1} | found


def _all_boxes(config: Config, settings: Settings, saved_after: float) -> Iterator[Box]:
    vault = config.vault.resolve()
    for file in list_vault(vault):
        if is_note(file.path) and file.size <= LARGEST_NOTE and file.mtime_ns >= saved_after * 1e9:
            with suppress(OSError):
                for line in _boxes_in((vault / file.path).read_bytes(), settings).values():
                    yield Box(vault / file.path, line)


def _boxes_in(data: bytes, settings: Settings) -> dict[int, TaskLine]:
    text = decode(data) or ""
    items = list_items(text.replace("\r\n", "\n").split("\n"), settings) if "] " in text else {}
    boxes = {at: line for at, line in items.items() if line.mark}
    # The queue note and its copies hold the same ids.
    if not boxes or str(frontmatter.split(text).properties.get("generated_by")).startswith("nightlanes"):
        return {}
    return {at: replace(line, body=mask(line.body)) for at, line in boxes.items()}


def _box_of(row: sqlite3.Row, settings: Settings) -> Box:
    line = parse(row["box"], settings)
    assert line
    return Box(Path(row["box_path"]), line)


def _pair(rows: list[sqlite3.Row], lines: dict[int, TaskLine], settings: Settings) -> dict[str, int]:
    rows = sorted(rows, key=lambda row: row["state"] in CLOSED)
    known = {row["id"]: [_box_of(row, settings).line] for row in rows}
    return pair(
        known, lines, [row["id"] for row in rows if row["state"] not in CLOSED and not row["box_missing"]]
    )
