"""The kept decisions, each once, and which of them a later one replaces."""

import datetime as dt
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from core.config import Config
from core.report import Finding, Report, Verdict
from core.state import transaction
from facts.words import words
from review.queue.history import Citation
from review.reports import store

LANE, LABEL = "knowledge-distiller", "decision"

_CITATIONS = TypeAdapter(list[Citation])


@dataclass(eq=False)
class Decision:
    id: str
    claim: str
    citations: list[Citation]
    said_again: list["Decision"] = field(default_factory=list)
    replaced_by: "Decision | None" = None

    @property
    def day(self) -> dt.date:
        return self.citations[0].date

    @property
    def wording(self) -> str:
        return " ".join(words(self.claim))

    @property
    def in_force(self) -> "Decision":
        """Itself, or the last of those that replaced it in turn."""
        latest = self
        while latest.replaced_by:
            latest = latest.replaced_by
        return latest


def in_report(report: Report, *verdicts: Verdict) -> list[Decision]:
    """Return the report's firm decisions that have one of these verdicts."""
    return [
        Decision(finding.id, finding.claim, _citations(report, finding))
        for finding in report.with_verdict(*verdicts)
        if finding.detail == LABEL and finding.evidence and not finding.tentative
    ]


def _citations(report: Report, finding: Finding) -> list[Citation]:
    return [
        Citation(
            quote=evidence.quote,
            date=evidence.date or report.date_of(finding),
            path=Path(source.path) if source else None,
            lines=evidence.lines,
            speaker=evidence.speaker,
        )
        for evidence in finding.evidence
        for source in [report.source(evidence)]
    ]


def record(db: sqlite3.Connection, config: Config) -> None:
    """Take in what the stored reports have kept. Doing so again changes nothing."""
    reports = store.select(db, config, "lane = ?", LANE)
    with transaction(db):
        for stored in reports:
            for decision in in_report(stored.report, "KEEP"):
                _insert(db, stored.id, decision)
            db.executemany(
                "INSERT OR IGNORE INTO decision_marks (earlier, later, how) VALUES (?, ?, ?)",
                [
                    (mark.earlier, mark.later, mark.how)
                    for finding in stored.report.with_verdict("KEEP")
                    if (mark := finding.revisits)
                ],
            )


def _insert(db: sqlite3.Connection, report: int, decision: Decision) -> None:
    # Lines that are read again give their decision in new words. One reading may find two in them.
    db.execute(
        """INSERT OR IGNORE INTO decisions (id, report, day, claim, quotes, citations)
           SELECT :id, :report, :day, :claim, :quotes, :citations
           WHERE NOT EXISTS (
               SELECT 1 FROM decisions WHERE day = :day AND quotes = :quotes AND report != :report)""",
        {
            "id": decision.id,
            "report": report,
            "day": str(decision.day),
            "claim": decision.claim,
            "quotes": "\n".join(citation.quote for citation in decision.citations),
            "citations": _CITATIONS.dump_json(decision.citations).decode(),
        },
    )


def logged(db: sqlite3.Connection) -> list[Decision]:
    """Return the decisions, oldest first. One that only repeats another is in that one's `said_again`."""
    marks: dict[tuple[str, str], list[str]] = {}
    for earlier, later, how in db.execute("SELECT earlier, later, how FROM decision_marks"):
        marks.setdefault((later, how), []).append(earlier)
    log = []
    # The entry that stands for a decision, by its id and by its wording.
    by_id: dict[str, Decision] = {}
    by_wording: dict[str, Decision] = {}
    for row in db.execute("SELECT id, claim, citations FROM decisions ORDER BY day, rowid"):
        decision = Decision(row["id"], row["claim"], _CITATIONS.validate_json(row["citations"]))
        repeated = [
            by_wording.get(decision.wording),
            *map(by_id.get, marks.get((decision.id, "repeats"), [])),
        ]
        # To go back to what was replaced is a decision of its own.
        entry = next((each for each in repeated if each and not each.replaced_by), decision)
        if entry is decision:
            log.append(decision)
        else:
            entry.said_again.append(decision)
        by_id[decision.id] = by_wording[decision.wording] = entry
        for earlier in map(by_id.get, marks.get((decision.id, "replaces"), [])):
            if earlier and earlier is not entry and not earlier.replaced_by:
                earlier.replaced_by = entry
    return log
