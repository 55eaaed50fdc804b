"""The weekly review: done, slipped, decided, still waiting."""

import datetime as dt
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from brief.entries import SENTINEL, cited, of_finding, of_item
from brief.sheet import Entry, Week
from brief.watch import day_name
from core import clock
from core.config import Config
from core.config.lanes import BUILTIN_LANES
from core.run import Run
from core.schedule import due
from core.schedule.steps import lane_step
from core.text.markdown import frontmatter, inline
from core.vault import Edited, numbered
from review import queue
from review.queue import history
from review.reports import store

DISTILLER = "knowledge-distiller"
WEEK = dt.timedelta(days=7)
# The review may be forwarded, and these name open holes and leaked keys.
LEFT_OUT = (SENTINEL, "report-qa")


def is_due(config: Config, last_brief: dt.date) -> bool:
    """On the distiller's day, or in the first brief after it. Where that lane runs daily, on Fridays."""
    step = lane_step(config, DISTILLER)
    schedule = BUILTIN_LANES[DISTILLER] if due.is_nightly(step) else step.schedule
    tonight = dt.datetime.combine(clock.today(), dt.time.max).timestamp() - 1
    day = clock.local(due.last_due(schedule, tonight)).date()
    return day == clock.today() or day > last_brief


def read(db: sqlite3.Connection, config: Config) -> Week | None:
    """Return None for a week in which nothing happened."""
    start = clock.now() - WEEK
    closed = [item for item in queue.closed_since(db, config, start) if item.lane not in LEFT_OUT]
    slipped, waiting = [], []
    for item in queue.items(db, config, "open"):
        if item.lane in LEFT_OUT or item.looks:
            continue
        if (item.due and item.due < clock.today()) or _was_put_off(db, item, start.date()):
            slipped.append(of_item(item, config))
        elif item.is_theirs(config) or not config.me:
            waiting.append(of_item(item, config))
    decided = {
        finding.id: of_finding(stored.report, finding, stored.note)
        for stored in store.select(
            db, config, "lane = ? AND changed >= ?", DISTILLER, time.time() - 7 * clock.DAY
        )
        for finding in stored.report.with_verdict("KEEP")
        if finding.detail == "decision" and not finding.tentative
        if stored.report.date_of(finding) >= start.date()
    }
    done = [of_item(item, config) for item in closed if item.state == "done"]
    week = Week(
        first=start.date(), done=done, slipped=slipped, decided=list(decided.values()), waiting=waiting
    )
    return week if any(parts(week).values()) else None


def parts(week: Week) -> dict[str, list[Entry]]:
    return {
        "Done": week.done,
        "Slipped": week.slipped,
        "Decided": week.decided,
        "Still waiting": week.waiting,
    }


def write_note(run: Run, week: Week) -> Path:
    """It has no links and no quotes, so that it reads the same outside the vault."""
    today = clock.today()
    blocks = [f"# The week of {day_name(week.first)} to {day_name(today)} {today.year}"]
    for heading, entries in parts(week).items():
        if entries:
            rows = [_row(entry, with_due=heading != "Done") for entry in entries]
            blocks += [f"## {heading}", "\n".join(rows)]
    text = frontmatter({"type": "week", "date": today}) + "\n\n".join(blocks) + "\n"
    names = numbered(run.config.home / "Weeks" / f"{today} weekly review.md")
    while True:
        with suppress(Edited):
            run.vault.write(note := next(names), text)
            return note


def _was_put_off(db: sqlite3.Connection, item: queue.Item, since: dt.date) -> bool:
    """Whether its date was moved this week, to a later one than its report gave it."""
    if not any(event.kind == "moved" and event.day >= since for event in history.events(db, item.id)):
        return False
    row = db.execute(
        """SELECT json_extract(json, '$.due') FROM report_parts JOIN reports ON reports.id = report
           WHERE lane = ? AND kind = 'findings' AND json_extract(json, '$.id') = ?""",
        (item.lane, item.id),
    ).fetchone()
    return bool(row and row[0] and item.due and str(item.due) > row[0])


def _row(entry: Entry, *, with_due: bool) -> str:
    remarks = [f"due {day_name(entry.due)}"] if entry.due and with_due else []
    if entry.source:
        remarks.append(cited(entry))
    claim = entry.claim.removesuffix(".")
    return "- " + inline(f"{claim} ({'; '.join(remarks)})" if remarks else claim)
