"""Makes what the person changed on a task's line true of its item."""

import re
import sqlite3
from collections.abc import Callable, Sequence

from core.config import Config
from core.text.markdown import inline
from core.text.secrets import mask
from facts.names import same_person
from facts.structure import is_name
from facts.task_fields import PRIORITIES
from review import queue
from review.queue import CLOSED, ClosedBy, Item
from review.queue.task_line import TaskLine, unmarked

_OPENS_WITH_OWNER = re.compile(r"(.{1,80}?)(?:: | will )")


def apply_edits(
    db: sqlite3.Connection,
    config: Config,
    item: Item,
    line: TaskLine,
    seen: Sequence[TaskLine],
    by: ClosedBy,
    *,
    tick_accepts: bool = False,
) -> None:
    """An edit is a value that none of the `seen` forms of the line had, so an old copy undoes nothing."""
    if line in seen:
        return

    def is_new(part: Callable[[TaskLine], object]) -> bool:
        return part(line) not in map(part, seen)

    if line.words and is_new(lambda each: each.words):
        _reword(db, config, item, line)
        item = queue.find(db, item.id)
    if line.values.get("owner") and is_new(lambda each: each.values.get("owner")):
        queue.hand_on(db, item, mask(unmarked(line.values["owner"])))
    if is_new(lambda each: each.day("due")) and has_readable_due(line) and line.day("due") != item.due:
        queue.move(db, item, line.day("due"))
    if is_new(lambda each: each.snoozed):
        queue.update(db, item.id, snoozed=line.snoozed)
    if is_new(priority_of):
        queue.update(db, item.id, priority=priority_of(line))

    state = line.state if is_new(lambda each: each.state) else None
    if line.state == "open" and line.day("cancelled") and is_new(lambda each: each.day("cancelled")):
        state = "dismissed"
    if state == "done" and tick_accepts:
        if item.state == "suggested":
            queue.accept(db, item)
    elif state and state in CLOSED:
        queue.set_state(db, item, state, by)
    elif state and item.state in CLOSED:
        queue.restore(db, item)


def has_readable_due(line: TaskLine) -> bool:
    """A mistyped date is left on the line, and the item keeps the one it had."""
    return "due" not in line.values or line.day("due") is not None


def priority_of(line: TaskLine) -> str | None:
    priority = line.values.get("priority", "").lower()
    return priority if priority in PRIORITIES.values() else None


def _reword(db: sqlite3.Connection, config: Config, item: Item, line: TaskLine) -> None:
    claim = mask(line.words.replace(f" · {unmarked(inline(item.detail))}", "") if item.detail else line.words)
    owner = named_owner(claim)
    # A name that takes the place of the owner's is the new owner, whoever it is.
    replaces = (
        owner
        and item.owner
        and (
            claim.startswith(f"{owner}: ") or claim.removeprefix(owner) == item.claim.removeprefix(item.owner)
        )
    )
    if not (replaces or is_known(db, config, owner)):
        owner = None
    # The person may have taken the owner's name out.
    if not owner and item.owner and not (item.owner in item.claim and item.owner not in claim):
        owner = item.owner
    if owner != item.owner and not line.values.get("owner"):
        queue.hand_on(db, item, owner)
    queue.update(db, item.id, claim=claim)


def named_owner(claim: str) -> str | None:
    """Return the name that a claim opens with. "Groceries: milk" has the same shape; see `is_known`."""
    opening = _OPENS_WITH_OWNER.match(claim)
    return opening[1] if opening and all(map(is_name, re.split(r", | and | & ", opening[1]))) else None


def is_known(db: sqlite3.Connection, config: Config, name: str | None) -> bool:
    owners = [row["owner"] for row in db.execute("SELECT DISTINCT owner FROM queue")] if name else []
    return any(same_person(name, known) for known in (*config.me, *owners))
