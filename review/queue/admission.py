"""Which kept findings join the queue."""

import sqlite3

from core import clock
from core.config import Config
from core.report import Finding, Report
from facts.first_look import first_look_day
from review.queue import following, history
from review.queue.approval import flag_of
from review.queue.repeats import Repeats, wording
from review.reports.store import Stored


def admit(db: sqlite3.Connection, config: Config, stored: Stored) -> None:
    """Queue a report's firm, kept findings. Call it in the transaction that stores their verdicts."""
    _queue_tasks(db, config, stored)
    following.apply_updates(db, stored.report)


def _queue_tasks(db: sqlite3.Connection, config: Config, stored: Stored) -> None:
    report = stored.report
    kept = [finding for finding in report.with_verdict("KEEP") if not finding.update_of]
    waiting = [finding for finding in kept if not (finding.item or finding.tentative or finding.not_queued)]
    if not (report.queued and waiting):
        return
    note = stored.note.relative_to(config.vault).as_posix()
    repeats = Repeats(db, report, note, waiting)
    for finding in waiting:
        finding.item = repeats.item_for(finding)
        if finding.item:
            continue
        if is_history(db, config, report, finding):
            days = f"{config.queue.first_look_days:g}"
            finding.not_queued = f"over {days} days old at the first look at its folder (queue.first_look)"
        else:
            finding.item = finding.id
            _insert(db, report, finding, note)


def is_history(db: sqlite3.Connection, config: Config, report: Report, finding: Finding) -> bool:
    """A first look may read years of notes. What was old by then, and is not due since, is no news."""
    source = report.source(finding.evidence[0]) if finding.evidence else None
    looked = source and first_look_day(db, report.lane, source.sha256)
    if source and source.is_report and finding.origin == "model":
        # report-qa reads each report once and whole, so its findings always count as a first look.
        looked = (report.created or clock.now()).date()
    dates = [evidence.date for evidence in finding.evidence if evidence.date]
    if not (looked and dates) or (finding.due and finding.due >= looked):
        return False
    return (looked - max(dates)).days > config.queue.first_look_days


def _insert(db: sqlite3.Connection, report: Report, finding: Finding, note: str) -> None:
    evidence = finding.evidence[0] if finding.evidence else None
    source = evidence and report.source(evidence)
    flag, date = flag_of(finding), report.date_of(finding)
    row = {
        "id": finding.id,
        "lane": report.lane,
        "claim": finding.claim,
        "wording": wording(finding.claim, finding.owner, finding.due, date),
        "detail": finding.detail,
        "owner": finding.owner,
        "due": finding.due and str(finding.due),
        "state": "waiting" if flag else "open",
        "flag": flag,
        "added": str(clock.today()),
        "source_date": str(date),
        "origin": finding.origin,
        "evidence": evidence and evidence.model_dump_json(),
        "path": source and source.path,
        "sha256": source and source.sha256,
        "report": note,
    }
    db.execute(f"INSERT OR IGNORE INTO queue ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
    history.record(db, finding.id, "said", history.citation_of(report, finding))
