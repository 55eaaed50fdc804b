"""What has happened to a queue item, and the words that say so."""

import datetime as dt
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from core import clock
from core.report import Finding, Report

Kind = Literal[
    "said", "said again", "moved", "handed on", "looks done", "looks dropped", "closed", "reopened"
]


class Citation(BaseModel, frozen=True):
    quote: str
    date: dt.date
    path: Path | None = None
    lines: tuple[int, int] | None = None
    speaker: str | None = None


@dataclass(frozen=True)
class Event:
    kind: Kind
    day: dt.date
    # The new date of "moved", the new owner of "handed on", the state of "closed".
    detail: str
    # None for what the person did themselves.
    citation: Citation | None


def citation_of(report: Report, finding: Finding) -> Citation | None:
    """Return a finding's first quote."""
    if not finding.evidence:
        return None
    first = finding.evidence[0]
    source = report.source(first)
    return Citation(
        quote=first.quote,
        date=report.date_of(finding),
        path=Path(source.path) if source else None,
        lines=first.lines,
        speaker=first.speaker,
    )


def record(
    db: sqlite3.Connection, item_id: str, kind: Kind, citation: Citation | None = None, detail: str = ""
) -> bool:
    """Add an event. Return False if the item has it already, as when a source is read again."""
    if citation and any(
        (event.kind, event.detail, event.day, event.citation.quote)
        == (kind, detail, citation.date, citation.quote)
        for event in events(db, item_id)
        if event.citation
    ):
        return False
    db.execute(
        "INSERT INTO queue_events (item, kind, day, recorded, detail, citation) VALUES (?, ?, ?, ?, ?, ?)",
        (
            item_id,
            kind,
            str(citation.date if citation else clock.today()),
            clock.now().timestamp(),
            detail,
            citation and citation.model_dump_json(),
        ),
    )
    return True


def events(db: sqlite3.Connection, item_id: str) -> list[Event]:
    """Return an item's history, oldest first."""
    rows = db.execute("SELECT * FROM queue_events WHERE item = ? ORDER BY day, rowid", (item_id,))
    return [
        Event(row["kind"], dt.date.fromisoformat(row["day"]), row["detail"], stored_citation(row["citation"]))
        for row in rows
    ]


def stored_citation(text: str | None) -> Citation | None:
    return Citation.model_validate_json(text) if text else None
