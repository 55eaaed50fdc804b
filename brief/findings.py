"""The queue and the night's reports, as the brief tells of them."""

import datetime as dt
import sqlite3
from collections import Counter
from pathlib import Path

from brief.entries import SENTINEL, is_fault, of_finding, of_item
from brief.repositories import repositories_in
from brief.sheet import Brief, Findings, Line, ReportLine, Repository, lines
from core import clock
from core.config import Config
from core.fact import Fact
from core.report import Finding, Report
from core.text.phrases import count
from review import queue
from review.queue.admission import is_history
from review.queue.approval import flag_of
from review.reports import describe, store
from review.reports.store import Stored

DUE_WITHIN = dt.timedelta(days=2)


def read_findings(
    db: sqlite3.Connection, config: Config, previous: Brief
) -> tuple[Findings, list[Repository], list[Line]]:
    """Return what to list, what happened in the repositories, and the findings that need attention."""
    items = queue.items(db, config, "open", "waiting", "suggested")
    reports, owed = store.since(db, config, previous.told_until), store.pending(db, config)
    # A later verdict changes a report, but does not make its reading new.
    made = [
        each for each in reports if (each.report.created or clock.now()).timestamp() >= previous.told_until
    ]
    findings = _listed(db, config, items, reports, previous)
    findings.words_read = sum(each.report.coverage.words_read for each in made if each.report.coverage)
    facts = _faults(db, config, items, reports + owed) + lines("note", *_unreviewed(owed))
    return findings, repositories_in(made), facts


def _listed(
    db: sqlite3.Connection, config: Config, items: list[queue.Item], reports: list[Stored], previous: Brief
) -> Findings:
    horizon, told = clock.today() + DUE_WITHIN, set(previous.findings.told)
    # What the person typed into the queue is no news to them.
    told |= {item.id for item in items if item.lane == queue.OWN}
    awake = [item for item in items if not (item.is_snoozed or is_fault(item.lane, item.origin))]
    listed = [of_item(item, config) for item in awake if item.state == "open"]
    # A doubtful task that is about to be due cannot wait for a look at the suggestions.
    pressing = [
        of_item(item, config)
        for item in awake
        if item.state == "suggested" and item.due and clock.today() <= item.due <= horizon
    ]
    # Decisions and lessons are no tasks, so only their report holds them.
    unqueued = [
        of_finding(stored.report, finding, stored.note)
        for stored in reports
        if not stored.report.queued
        for finding in stored.report.with_verdict("KEEP")
        if not (finding.tentative or is_history(db, config, stored.report, finding))
        and not (finding.revisits and finding.revisits.how == "repeats")
    ]
    due = {entry.id: entry for entry in listed if entry.due and entry.due <= horizon and not entry.looks}
    for entry in due.values():
        entry.is_new = entry.id not in told
    closed = queue.closed_since(db, config, clock.local(previous.told_until))
    states = Counter(item.state for item in items)
    return Findings(
        due=[*due.values(), *pressing],
        new=[each for each in listed + unqueued if not (each.id in told or each.id in due or each.looks)],
        waiting=[of_item(item, config) for item in awake if item.state == "waiting"],
        looks=[entry for entry in listed if entry.looks],
        dismissed=[
            of_item(item, config)
            for item in closed
            if item.state == "dismissed" and item.closed_by != "expiry"
        ],
        open=states["open"],
        suggested=states["suggested"],
        not_queued=Counter(
            finding.not_queued for each in reports for finding in each.report.findings if finding.not_queued
        ),
        reports=[_report_line(stored.report, stored.note) for stored in reports],
        told=[entry.id for entry in listed + unqueued],
    )


def _report_line(report: Report, note: Path) -> ReportLine:
    text = describe.tally(report.findings).capitalize() + (
        ", but not all was read." if report.outage else "."
    )
    if report.coverage:
        text += f" {describe.coverage(report.coverage).partition('. ')[0].rstrip('.')}."
    review = ""
    if report.reviewer:
        score = (report.canaries or "reviewed").removeprefix("reviewer ")
        review = f"{'Self-review:' if report.self_review else 'Reviewer'} {report.reviewer} {score}."
    return ReportLine(lane=report.lane, note=str(note), text=text, review=review)


def _faults(
    db: sqlite3.Connection, config: Config, items: list[queue.Item], reports: list[Stored]
) -> list[Line]:
    """Return a fact for each, the worst first. Code's own hold before the review step has queued them."""
    found = {
        item.id: (of_item(item, config), item.origin, item.flag)
        for item in items
        if is_fault(item.lane, item.origin) and (item.state != "suggested" or item.origin == "model")
    }
    for stored in reports:
        for finding in stored.report.findings:
            if _is_unqueued_fault(stored.report, finding) and not _is_known(db, finding):
                entry = of_finding(stored.report, finding, stored.note)
                found[finding.id] = (entry, finding.origin, flag_of(finding))
    # A hole in the code outweighs a skipped test or a stale branch.
    ordered = sorted(found.values(), key=lambda each: (each[1] == "code", each[0].unsure))
    return [
        Line(
            name=f"Found by {entry.lane}",
            level="FAIL" if (entry.lane, flag, entry.unsure) == (SENTINEL, "credential", False) else "WARN",
            text=entry.claim,
            kind="finding",
            entry=entry,
        )
        for entry, _, flag in ordered
    ]


def _is_unqueued_fault(report: Report, finding: Finding) -> bool:
    if finding.item or not is_fault(report.lane, finding.origin):
        return False
    if finding.origin == "model":
        return finding.verdict == "KEEP"
    return finding.verdict in ("PENDING", "HELD") and not finding.tentative


def _is_known(db: sqlite3.Connection, finding: Finding) -> bool:
    """A suggestion is in the queue although its finding names no item."""
    return db.execute("SELECT 1 FROM queue WHERE id = ?", (finding.id,)).fetchone() is not None


def _unreviewed(owed: list[Stored]) -> list[Fact]:
    waiting = sum(len(stored.report.with_verdict("PENDING", "HELD")) for stored in owed)
    text = f"{count(waiting, 'finding')} still to be reviewed. The next `nightlanes review` takes this up."
    return [Fact("Unreviewed findings", "WARN", text)] if waiting else []
