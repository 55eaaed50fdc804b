"""Takes over what the person did in the queue note."""

import datetime as dt
import re
import sqlite3
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from core import clock, state
from core.config import Config
from core.errors import Failed
from core.files import sha256
from core.text.secrets import mask
from facts.task_fields import fields_in
from review import queue
from review.queue import CLOSED, OWN, Item, boxes, history
from review.queue.approval import FLAGS
from review.queue.boxes import Box
from review.queue.edits import apply_edits, is_known, named_owner, priority_of
from review.queue.note import APPROVAL, SUGGESTED, Note
from review.queue.pairing import pair
from review.queue.rendering import line_of, remark_of
from review.queue.revisions import Revisions
from review.queue.task_line import TaskLine, id_in, list_items, parse, unmarked

# For so long, the vault is watched for a deleted line: it may have been cut, and not yet pasted.
PASTED_WITHIN = dt.timedelta(days=2)
# For so long, one of the person's own lines is known by its words after it was closed.
OWN_REMEMBERED = dt.timedelta(days=90)


class ReadBack:
    def __init__(
        self, db: sqlite3.Connection, config: Config, path: Path, note: Note, revisions: Revisions
    ) -> None:
        self._db, self._config, self._path, self._note, self._revisions = db, config, path, note, revisions
        self.is_current = note.is_whole and revisions.written <= note.revision <= revisions.recorded
        self._expected = revisions.items_in(note.revision)
        # The row of each item's line.
        self.places: dict[str, int] = {}

    def apply(self) -> None:
        self._drop_cut_row()
        lines = list_items(self._note.rows, self._note.settings)
        self.places = {line.id: at for at, line in reversed(lines.items()) if line.id}
        own = self._db.execute(
            "SELECT id FROM queue WHERE lane = ?1 AND coalesce(closed, ?2) >= ?2",
            (OWN, str(clock.today() - OWN_REMEMBERED)),
        )
        ids = {*self.places, *self._expected, *(row["id"] for row in own)}
        self._revisions.load(ids)
        items = {item.id: item for item in queue.with_ids(self._db, self._config, ids)}
        self._pair_by_words(items, {at: line for at, line in lines.items() if not line.id})
        with state.transaction(self._db):
            for item_id, at in self.places.items():
                if item_id in items:
                    self._read_line(items[item_id], lines[at], at)
            self._adopt_lines(items, lines)
        if self.is_current:
            self._read_deletions([item for item in items.values() if item.id in self._expected])
        self._find_pasted()

    def _drop_cut_row(self) -> None:
        """Half a line would pass for an edit, or for a new task."""
        if self._note.may_be_cut:
            self._revisions.load(self._expected)
            last = self._note.rows[-1]
            rows = [
                shown.line
                for each in self._expected
                for shown in self._revisions.since(each, self._note.revision)
            ]
            if any(row != last and row.startswith(last) for row in rows):
                self._note.rows.pop()

    def _forms(self, item: Item) -> list[TaskLine]:
        """Return the forms of its line that this copy of the note may hold without an edit."""
        shown = self._revisions.since(item.id, self._note.revision)
        lines = [line for each in shown if (line := parse(each.line, self._note.settings))]
        return lines[:1] if self.is_current else lines

    def _pair_by_words(self, items: dict[str, Item], unnamed: dict[int, TaskLine]) -> None:
        absent = [item for item in items.values() if item.id not in self.places]
        absent.sort(key=lambda item: (item.id not in self._expected, item.state in CLOSED))
        known = {item.id: forms for item in absent if (forms := self._forms(item))}
        # In an old copy, a line that is missing and one that is new are no sign of a rewording.
        reworded = [
            each
            for each in known
            if each in self._expected and items[each].state not in CLOSED and self.is_current
        ]
        self.places |= pair(known, unnamed, reworded)

    def _read_line(self, item: Item, line: TaskLine, at: int) -> None:
        shown = self._revisions.since(item.id, self._note.revision)
        forms = self._forms(item) or [line_of(item, self._config, self._note.settings)]
        if item.closed_by == "deletion" and line.state not in CLOSED:
            queue.restore(self._db, item)
            item = queue.find(self._db, item.id)
        was_suggested = shown[0].part == SUGGESTED if shown else item.state == "suggested"
        apply_edits(self._db, self._config, item, line, forms, "note", tick_accepts=was_suggested)
        if self.is_current and item.looks and item.id in self._expected and shown[0].remark:
            under = self._note.rows[at + 1 : self._note.end_of_block(at)]
            # Deleting the remark says that it is wrong, unless a newer one is due in its place.
            if shown[0].remark == remark_of(item, self._config) and not any("Looks " in row for row in under):
                queue.clear_looks(self._db, item)

    def _adopt_lines(self, items: dict[str, Item], lines: dict[int, TaskLine]) -> None:
        """Make items of the person's own tasks, and of lines whose items were lost with the state."""
        taken = set(self.places.values())
        unknown = [at for item_id, at in self.places.items() if item_id not in items]
        own = [at for at, line in lines.items() if at not in taken and line.state == "open" and not line.id]
        parts = self._note.parts() if unknown or own else []
        for at in sorted(unknown + own):
            if lines[at].words:
                self.places[self._adopt(lines[at], at, parts[at])] = at

    def _adopt(self, line: TaskLine, at: int, part: str | None) -> str:
        today, claim = clock.today(), mask(line.words)
        item_id = line.id or sha256(f"{claim} {today} {at}".encode(errors="replace"))[:8]
        while not line.id and queue.with_ids(self._db, self._config, [item_id]):
            item_id = sha256(item_id.encode())[:8]
        flag = (
            re.search(rf" [*_]({'|'.join(FLAGS)})[*_] \(", line.text)
            if line.id and part == APPROVAL
            else None
        )
        owner = named_owner(claim)
        if not (line.id or is_known(self._db, self._config, owner)):
            owner = None
        is_suggested = bool(line.id) and part == SUGGESTED
        queue.insert(
            self._db,
            id=item_id,
            lane=OWN,
            claim=claim,
            owner=mask(unmarked(line.values.get("owner", ""))) or owner,
            due=line.day("due"),
            snoozed=line.snoozed,
            priority=priority_of(line),
            state="suggested" if is_suggested else "waiting" if flag else "open",
            flag=flag and flag[1],
            doubt=queue.UNSURE if is_suggested else None,
            added=today,
            source_date=line.day("created") or today,
            origin="person",
            path=str(self._path),
            report=self._path.relative_to(self._config.vault).as_posix(),
        )
        history.record(self._db, item_id, "said")
        item = queue.find(self._db, item_id)
        apply_edits(
            self._db, self._config, item, line, [replace(line, mark=" ")], "note", tick_accepts=is_suggested
        )
        return item_id

    def _read_deletions(self, expected: list[Item]) -> None:
        missing = [item for item in expected if item.id not in self.places and item.state not in CLOSED]
        if not missing:
            return
        # A line that became a table row, a paragraph or code is still there.
        mentioned = {id_in(fields_in(row)) for row in self._note.rows}
        missing = [item for item in missing if item.id not in mentioned]
        try:
            moved = self._take_up_moved([item for item in missing if not item.box])
        except Failed:
            # They may be in the folder that cannot be read, so their lines are put back.
            return
        with state.transaction(self._db):
            for item in missing:
                if item.id not in moved:
                    queue.set_state(self._db, item, "dismissed", "deletion")

    def _find_pasted(self) -> None:
        since = (clock.now() - PASTED_WITHIN).timestamp()
        rows = self._db.execute(
            "SELECT * FROM queue WHERE closed_by = 'deletion' AND closed_at > ? AND box IS NULL", (since,)
        ).fetchall()
        self._revisions.load([row["id"] for row in rows])
        with suppress(Failed):
            self._take_up_moved([queue.item_of(row, self._config.vault) for row in rows], since)

    def _take_up_moved(self, items: list[Item], saved_after: float = 0) -> set[str]:
        """Track those whose lines are now in another note."""
        lost = {item.id: Box(self._path, forms[-1]) for item in items if (forms := self._forms(item))}
        found = boxes.search(self._db, self._config, self._note.settings, lost, saved_after)
        with state.transaction(self._db):
            for item_id, box in found.items():
                item = queue.find(self._db, item_id)
                if item.state in CLOSED or item.doubt:
                    queue.accept(self._db, item)
                boxes.follow(self._db, self._config, item_id, lost[item_id], box)
        return set(found)
