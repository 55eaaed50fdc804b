"""The meetings that the lanes have read, with their kept findings."""

import datetime as dt
import json
import sqlite3
from collections import defaultdict
from typing import Any

from brief.entries import of_finding
from brief.sheet import Entry, Meeting
from core import clock
from core.config import Config
from core.report import Finding, ReportSource
from core.state import transaction
from facts.meetings import series_of
from facts.names import same_person
from review.reports import store
from review.reports.store import Stored

LANES = ("action-items", "knowledge-distiller")
# The kind of a point that says what became of an earlier task.
UPDATE = "update"
# How far back the last meeting with the same people is looked for.
SAME_PEOPLE_DAYS = 90


def take_in(db: sqlite3.Connection, config: Config) -> None:
    """Bring the meetings up to date with the reports that are new or have changed."""
    behind = db.execute(
        """SELECT id, reports.changed FROM reports LEFT JOIN meeting_reports AS taken ON taken.report = id
           WHERE lane IN (?, ?) AND reports.changed IS NOT taken.changed ORDER BY id""",
        LANES,
    )
    for report_id, changed in behind.fetchall():
        (stored,) = store.select(db, config, "id = ?", report_id)
        with transaction(db):
            _take_report(db, stored)
            db.execute("REPLACE INTO meeting_reports (report, changed) VALUES (?, ?)", (report_id, changed))


def new(db: sqlite3.Connection, config: Config, last_brief: dt.date) -> list[Meeting]:
    """Return those that no earlier day's brief knew, the latest first, without a first look's old ones."""
    today = clock.today()
    oldest = min(today - dt.timedelta(config.queue.first_look_days), last_brief)
    condition = "(seen > ? OR seen = ?) AND date >= ? ORDER BY date DESC, id"
    return select(db, config, condition, str(last_brief), str(today), str(oldest))


def last_like(db: sqlite3.Connection, config: Config, title: str, people: list[str]) -> Meeting | None:
    """Return the latest meeting of this series, or else the latest with just these people and the user."""
    today = clock.today()
    query = "series = ? AND date < ? ORDER BY date DESC, id DESC LIMIT 1"
    found = select(db, config, query, series_of(title), str(today))
    if found or not people:
        return next(iter(found), None)
    query = "SELECT id, people FROM meetings WHERE date >= ? AND date < ? ORDER BY date DESC, id DESC"
    for meeting_id, listed in db.execute(query, (str(today - dt.timedelta(SAME_PEOPLE_DAYS)), str(today))):
        there = json.loads(listed)
        if _all_among(people, there) and _all_among(there, people + config.me):
            return select(db, config, "id = ?", meeting_id)[0]
    return None


def before(db: sqlite3.Connection, config: Config, meeting: Meeting) -> Meeting | None:
    """Return the previous meeting of its series that has a note."""
    query = "series = ? AND (date, id) < (?, ?) AND note IS NOT NULL ORDER BY date DESC, id DESC LIMIT 1"
    return next(
        iter(select(db, config, query, series_of(meeting.title), str(meeting.date), meeting.id)), None
    )


def note_written(db: sqlite3.Connection, meeting: Meeting, note: str, digest: str) -> None:
    with transaction(db):
        moved = db.execute(
            "UPDATE meetings SET note = ?1 WHERE id = ?2 AND note IS NOT ?1", (note, meeting.id)
        )
        if moved.rowcount:
            # The next of its series links to it.
            db.execute(
                """UPDATE meetings SET stale = 1 WHERE id = (
                       SELECT id FROM meetings WHERE series = ? AND (date, id) > (?, ?) ORDER BY date, id)""",
                (series_of(meeting.title), str(meeting.date), meeting.id),
            )
        db.execute("UPDATE meetings SET digest = ?, stale = 0 WHERE id = ?", (digest, meeting.id))


def select(db: sqlite3.Connection, config: Config, condition: str, *values: Any) -> list[Meeting]:
    found = []
    for row in db.execute(f"SELECT * FROM meetings WHERE {condition}", values).fetchall():
        query = "SELECT points, unreviewed FROM meeting_readings WHERE meeting = ? ORDER BY report"
        readings = db.execute(query, (row["id"],)).fetchall()
        # Text that is read again may give the same finding again.
        points = {point["id"]: point for each in readings for point in json.loads(each["points"])}
        found.append(
            Meeting(
                id=row["id"],
                title=row["title"],
                date=row["date"],
                people=json.loads(row["people"]),
                source=row["path"],
                note=str(config.vault / row["note"]) if row["note"] else None,
                points=[Entry.model_validate(point) for point in points.values()],
                unreviewed=sum(each["unreviewed"] for each in readings),
            )
        )
    return found


def _all_among(these: list[str], those: list[str]) -> bool:
    return all(any(same_person(one, other) for other in those) for one in these)


def _take_report(db: sqlite3.Connection, stored: Stored) -> None:
    report = stored.report
    days: dict[int | str, dict[dt.date, list[Finding]]] = defaultdict(dict)
    for finding in report.findings:
        source = report.source(finding.evidence[0]) if finding.evidence else None
        if source and source.meeting:
            days[source.id].setdefault(source.meeting.date or report.date_of(finding), []).append(finding)
    for source in report.sources:
        if source.meeting and source.meeting.date:
            days[source.id].setdefault(source.meeting.date, [])
        for day, findings in days[source.id].items():
            _take_reading(db, stored, source, day, findings)


def _take_reading(
    db: sqlite3.Connection, stored: Stored, source: ReportSource, day: dt.date, findings: list[Finding]
) -> None:
    assert source.meeting
    # The later decision is a point already.
    points = [_point(stored, each) for each in findings if each.verdict == "KEEP" and not each.revisits]
    unreviewed = sum(each.verdict in ("PENDING", "HELD") for each in findings)
    meeting = _find(db, source, day)
    # A dated note that names nobody shows only by its findings that it is about a meeting.
    if not (meeting or points or source.meeting.people):
        return
    path = source.path.encode(errors="replace").decode()
    title = source.meeting.title
    known = (path, source.sha256, title, series_of(title), json.dumps(source.meeting.people))
    if meeting:
        columns = "path = ?, sha256 = ?, title = ?, series = ?, people = ?"
        db.execute(f"UPDATE meetings SET {columns}, stale = 1 WHERE id = ?", (*known, meeting))
    else:
        meeting = db.execute(
            """INSERT INTO meetings (path, sha256, title, series, people, date, seen)
               VALUES (?, ?, ?, ?, ?, ?, ?)""",
            (*known, str(day), str(clock.today())),
        ).lastrowid
    db.execute(
        "REPLACE INTO meeting_readings (meeting, report, points, unreviewed) VALUES (?, ?, ?, ?)",
        (meeting, stored.id, json.dumps([point.model_dump(mode="json") for point in points]), unreviewed),
    )


def _point(stored: Stored, finding: Finding) -> Entry:
    point = of_finding(stored.report, finding, stored.note)
    if finding.update_of:
        point.detail = UPDATE
    else:
        point.id = finding.item or finding.id
        # The queue may have its own doubts, and only suggest it.
        point.unsure |= stored.report.queued and not (finding.item or finding.not_queued)
    return point


def _find(db: sqlite3.Connection, source: ReportSource, day: dt.date) -> int | None:
    """A file may have grown, moved, or been saved again on another day since a lane last read it."""
    row = db.execute(
        "SELECT id FROM meetings WHERE (path = ?1 AND date = ?2) OR (sha256 = ?3 AND (date = ?2 OR NOT ?4))",
        (source.path.encode(errors="replace").decode(), str(day), source.sha256, source.dated),
    ).fetchone()
    return row["id"] if row else None
