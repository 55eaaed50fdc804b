"""Brings the queue note's rows up to date, line by line. What the person wrote stays as it is."""

import datetime as dt
import sqlite3
import textwrap
from collections import defaultdict
from dataclasses import replace

from core import clock
from core.config import Config
from core.text.markdown import inline
from facts.task_fields import SIGNS
from review import queue
from review.queue import CLOSED, MOST_SUGGESTED, OWN, Item
from review.queue.edits import has_readable_due, priority_of
from review.queue.note import MINE, SUGGESTED, THEIRS, Note
from review.queue.rendering import REMARK, age_of, line_of, part_for, remark_of, text_of
from review.queue.revisions import Revisions, Shown
from review.queue.task_line import MARKS, TaskLine, list_items, parse, unmarked

CLEAR_AFTER = dt.timedelta(days=7)


class WriteOut:
    def __init__(
        self, db: sqlite3.Connection, config: Config, note: Note, revisions: Revisions, places: dict[str, int]
    ) -> None:
        self._config, self._note, self._revisions, self._places = config, note, revisions, places
        self._wanted = {
            item.id: item
            for item in queue.items(db, config, "open", "waiting")
            + queue.suggestions(db, config)[:MOST_SUGGESTED]
        }
        self._before = revisions.items_in(revisions.recorded)
        self._items = self._wanted | {item.id: item for item in queue.with_ids(db, config, places)}
        revisions.load({*self._items, *self._before})
        self._parts = note.parts()
        # For each row of the note, the rows that take its place.
        self._slots = [[row] for row in note.rows]
        self._arrivals: list[tuple[Item, list[str]]] = []

    def apply(self) -> dict[str, Shown | None]:
        """Change the note. Return how each item is now shown, where that differs from the last revision."""
        shown: dict[str, Shown | None] = dict.fromkeys(self._before)
        # From the bottom, so that a task is up to date before the one that it is nested in moves.
        for item_id, at in sorted(self._places.items(), key=lambda place: -place[1]):
            if item_id in self._items:
                shown[item_id] = self._update(self._items[item_id], at)
        for item in self._wanted.values():
            if item.id not in self._places:
                shown[item.id] = self._add(item)
        self._note.rows = [row for slot in self._slots for row in slot]
        self._insert_arrivals()
        self._sort_suggestions()
        self._update_people()
        return {key: now for key, now in shown.items() if now != self._revisions.latest(key)}

    def _add(self, item: Item) -> Shown:
        earlier = self._revisions.since(item.id, self._revisions.recorded)
        line = parse(earlier[-1].line, self._note.settings) if earlier else None
        line = replace(line, bullet="- ") if line else line_of(item, self._config, self._note.settings)
        line, shown = self._up_to_date(item, line)
        if item.box:
            shown = replace(shown, line=str(replace(line, mark=None)))
        self._arrivals.append((item, [shown.line, *_remark_rows(shown, line)]))
        return shown

    def _update(self, item: Item, at: int) -> Shown | None:
        rows = self._note.rows
        found = parse(rows[at], self._note.settings)
        assert found
        line, shown = self._up_to_date(item, found)
        block = range(at, self._note.end_of_block(at))
        if at + 1 in block and REMARK.fullmatch(rows[at + 1]):
            self._slots[at + 1] = []
        is_all_ours = shown.generated and not any(self._slots[each] for each in block[1:])
        if is_all_ours and self._has_had_its_time(item) and {*line.values} <= {*SIGNS.values()} - {"block"}:
            self._slots[at] = []
            return None
        self._slots[at] = [rows[at] if line == found else shown.line, *_remark_rows(shown, line)]
        if self._must_move(item, shown, at):
            moved = "\n".join(row for each in block for row in self._slots[each])
            self._arrivals.append((item, textwrap.dedent(moved).split("\n")))
            self._slots[block.start : block.stop] = [[] for _ in block]
        return shown

    def _has_had_its_time(self, item: Item) -> bool:
        if item.state not in CLOSED:
            return item.id not in self._wanted
        if item.box or item.closed_by == "expiry":
            return True
        return item.closed is not None and clock.today() - item.closed >= CLEAR_AFTER

    def _must_move(self, item: Item, shown: Shown, at: int) -> bool:
        """A line moves when its item changes part. Where the person has put it, it stays."""
        earlier = self._revisions.since(item.id, self._note.revision)
        if item.state in CLOSED or not earlier:
            return False
        if self._parts[at] is None or (item.lane == OWN and self._parts[at] == MINE):
            return False
        return earlier[0].part != shown.part or (shown.part == THEIRS and earlier[0].owner != shown.owner)

    def _up_to_date(self, item: Item, line: TaskLine) -> tuple[TaskLine, Shown]:
        settings = self._note.settings
        fresh = text_of(item, self._config, settings)
        earlier = self._revisions.since(item.id, self._note.revision)
        forms = [form for each in earlier if (form := parse(each.line, settings))]
        if any(form.text == line.text for form in forms):
            line = line.with_text(fresh if earlier[-1].generated else forms[-1].text)
        if earlier and item.owner:
            line = _with_owner(line, [each.owner for each in earlier], item.owner)
        generated = line.text == fresh
        line = _with_fields(_with_mark(line, item, generated), item)
        remark = remark_of(item, self._config)
        return line, Shown(str(line), part_for(item, self._config), item.owner, generated, remark)

    def _insert_arrivals(self) -> None:
        groups: dict[tuple[str, str | None], list[str]] = defaultdict(list)
        for item, rows in sorted(self._arrivals, key=lambda arrival: arrival[0].due or dt.date.max):
            part = part_for(item, self._config)
            groups[part, inline(item.owner or "") if part == THEIRS else None] += rows
        for (part, person), rows in groups.items():
            self._note.add(part, rows, person=person)

    def _sort_suggestions(self) -> None:
        note, blocks = self._note, list[tuple[range, Item]]()
        parts = note.parts()
        for at, line in list_items(note.rows, note.settings).items():
            if parts[at] == SUGGESTED and line.bullet[0] not in " \t" and line.id in self._wanted:
                blocks.append((range(at, note.end_of_block(at)), self._wanted[line.id]))
        best = sorted(blocks, key=lambda block: -block[1].score)
        ordered = [note.rows[block.start : block.stop] for block, _ in best]
        for (block, _), rows in reversed(list(zip(blocks, ordered, strict=True))):
            note.rows[block.start : block.stop] = rows

    def _update_people(self) -> None:
        """Give each person's heading the age of their oldest item, or remove it if nothing is under it."""
        rows = self._note.rows
        for at, name, under in reversed(self._note.people()):
            lines = list_items(rows[under.start : under.stop], self._note.settings).values()
            if owed := [self._wanted[line.id] for line in lines if line.id in self._wanted]:
                rows[at] = f"### {name} · {age_of(min(owed, key=lambda item: item.source_date))}"
            elif not any(rows[under.start : under.stop]):
                del rows[at : under.stop]


def _remark_rows(shown: Shown, line: TaskLine) -> list[str]:
    margin = line.bullet[: len(line.bullet) - len(line.bullet.lstrip(" \t"))]
    # Inside a quote or a callout, an indented row would end it.
    return [f"{margin}    {shown.remark}"] if shown.remark and ">" not in line.bullet else []


def _with_owner(line: TaskLine, earlier: list[str | None], owner: str) -> TaskLine:
    if all(each == owner for each in earlier) or owner == unmarked(line.values.get("owner", "")):
        return line
    if "owner" in line.values:
        return line.with_field("owner", inline(owner).replace(")", "").replace("\\]", ""))
    if line.words.startswith(owner):
        return line
    for old in map(inline, filter(None, earlier)):
        if line.text.startswith((f"{old}: ", f"{old} will ")):
            return line.with_text(inline(owner) + line.text.removeprefix(old))
    return line if owner in line.words else line.with_text(f"{inline(owner)}: {line.text}")


def _with_mark(line: TaskLine, item: Item, generated: bool) -> TaskLine:
    if item.box and (generated or line.mark is None) and item.state not in CLOSED:
        return replace(line, mark=None)
    if line.state is None or MARKS[line.state] != MARKS[item.state]:
        line = replace(line, mark=MARKS[item.state])
    if item.state in CLOSED:
        return line
    return line.with_field("completion", None).with_field("cancelled", None)


def _with_fields(line: TaskLine, item: Item) -> TaskLine:
    # The person's own lines are known by their words.
    if not line.id and item.lane != OWN:
        line = line.with_field("id", item.id)
    # A suggestion stays out of the queries for what is due.
    if line.day("due") != item.due and has_readable_due(line) and not item.doubt:
        line = line.with_field("due", item.due)
    if line.snoozed != item.snoozed:
        line = line.with_field("start", None).with_field("scheduled", item.snoozed)
    if priority_of(line) != item.priority:
        line = line.with_field("priority", item.priority)
    return line
