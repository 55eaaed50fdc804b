"""Applies what other sources say of a task: that it is carried over, or what became of it."""

import datetime as dt
import sqlite3
from pathlib import Path

from core import clock
from core.report import Finding, Report
from facts.names import same_people
from review import queue
from review.queue import Item, history
from review.queue.approval import flag_of

# An update is forgotten if its task has not reached the queue by then.
WAITS_FOR_ITS_TASK = dt.timedelta(days=90)


def item_for(db: sqlite3.Connection, report: Report, finding: Finding, repeated: str | None) -> str | None:
    """Return the item of the task that a finding carries over. `repeated` is one that it plainly repeats."""
    task = finding.carries_on or finding.id
    item = None if repeated else _item_of_task(db, task)
    # An approval is for that task exactly, so a riskier twin must wait for its own.
    if item and item.flag == flag_of(finding):
        _take_over_news(db, item, report, finding)
        return item.id
    if finding.carries_on or repeated:
        db.execute(
            "INSERT OR IGNORE INTO same_tasks (task, item) VALUES (?, ?)", (task, repeated or finding.id)
        )
    return repeated


def _item_of_task(db: sqlite3.Connection, task: str) -> Item | None:
    row = db.execute(
        """SELECT * FROM queue WHERE id IN (SELECT ?1 UNION SELECT item FROM same_tasks WHERE task = ?1)
           ORDER BY rowid""",
        (task,),
    ).fetchone()
    return queue.item_of(row, Path()) if row else None


def _take_over_news(db: sqlite3.Connection, item: Item, report: Report, finding: Finding) -> None:
    """A later mention may give a deadline or an owner. An earlier one only fills in what is missing."""
    citation = history.citation_of(report, finding)
    if not citation or finding.tentative:
        return
    queue.said_again(db, item, citation)
    is_later = citation.date > item.source_date
    # What was only copied from the first source must not undo a change since.
    if finding.due and finding.due not in (item.due, item.said_due) and (is_later or not item.due):
        queue.move(db, item, finding.due, citation)
    is_known = any(same_people(finding.owner, owner) for owner in (item.owner, item.said_owner))
    if finding.owner and not is_known and (is_later or not item.owner):
        queue.hand_on(db, item, finding.owner, citation)


def apply_updates(db: sqlite3.Connection, report: Report) -> None:
    """Apply the report's kept updates, and earlier ones whose task has reached the queue since."""
    today = clock.today()
    for finding in report.with_verdict("KEEP"):
        if (update := finding.update_of) and (citation := history.citation_of(report, finding)):
            db.execute(
                """INSERT OR IGNORE INTO task_updates (finding, task, now, owner, due, citation, added)
                   VALUES (?, ?, ?, ?, ?, ?, ?)""",
                (
                    finding.id,
                    update.task,
                    update.now,
                    finding.owner,
                    finding.due and str(finding.due),
                    citation.model_dump_json(),
                    str(today),
                ),
            )
    query = "SELECT * FROM task_updates WHERE NOT applied AND added >= ? ORDER BY added, rowid"
    for row in db.execute(query, (str(today - WAITS_FOR_ITS_TASK),)).fetchall():
        if item := _item_of_task(db, row["task"]):
            if item.state not in queue.CLOSED:
                _apply(db, item, row)
            db.execute("UPDATE task_updates SET applied = 1 WHERE finding = ?", (row["finding"],))


def _apply(db: sqlite3.Connection, item: Item, update: sqlite3.Row) -> None:
    because = history.Citation.model_validate_json(update["citation"])
    now = update["now"]
    if now in ("moved", "handed on"):
        if update["owner"]:
            queue.hand_on(db, item, update["owner"], because)
        if update["due"]:
            queue.move(db, item, dt.date.fromisoformat(update["due"]), because)
        if not (update["owner"] or update["due"]):
            queue.said_again(db, item, because)
    elif any(
        event.day > because.date and event.kind in ("said", "said again")
        for event in history.events(db, item.id)
    ):
        # A still later source has it as open.
        return
    elif now in ("ticked", "cancelled"):
        queue.set_state(db, item, "done" if now == "ticked" else "dismissed", "source", because)
    else:
        queue.set_looks(db, item, now, because)
