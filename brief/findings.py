"""The queue and the night's reports, as the brief tells of them."""

import datetime as dt
import sqlite3
from collections import Counter, defaultdict
from pathlib import Path

from brief.sheet import Brief, Entry, Findings, ReportLine
from core import clock
from core.config import Config
from core.fact import Fact
from core.report import Evidence, Finding, Report
from core.text.phrases import count, shorten
from review import queue
from review.queue.admission import is_history
from review.reports import describe, store

DUE_WITHIN = dt.timedelta(days=2)


def read_findings(db: sqlite3.Connection, config: Config, previous: Brief) -> tuple[Findings, list[Fact]]:
    """Return what to list, and the facts that make the queue itself need attention."""
    items = queue.items(db, config, "open", "waiting")
    reports = store.since(db, config, previous.told_until)
    listed = [_queued(item) for item in items if item.state == "open"]
    # Decisions and lessons are no tasks, so only their report holds them.
    unqueued = [
        _reported(stored.report, finding, stored.note)
        for stored in reports
        if not stored.report.queued
        for finding in stored.report.with_verdict("KEEP")
        if not (finding.tentative or is_history(db, config, stored.report, finding))
    ]
    horizon, told = clock.today() + DUE_WITHIN, set(previous.findings.told)
    due = {entry.id: entry for entry in listed if entry.due and entry.due <= horizon}
    findings = Findings(
        due=list(due.values()),
        new=[entry for entry in listed + unqueued if entry.id not in told and entry.id not in due],
        waiting=[_queued(item) for item in items if item.state == "waiting"],
        open=len(listed),
        reports=[_report_line(stored.report, stored.note) for stored in reports],
        told=[entry.id for entry in listed + unqueued],
    )
    owed = [stored.report for stored in store.pending(db, config)]
    return findings, _found_by_code(items, owed) + _unreviewed(owed)


def _queued(item: queue.Item) -> Entry:
    return Entry(
        id=item.id,
        lane=item.lane,
        claim=item.claim,
        detail=item.detail,
        owner=item.owner,
        due=item.due,
        flag=item.flag if item.state == "waiting" else None,
        quote=item.quote,
        speaker=item.speaker,
        source=str(item.path) if item.path else None,
        place=describe.where(Evidence(source=0, quote="", lines=item.lines, place=item.place)),
        report=str(item.report),
    )


def _reported(report: Report, finding: Finding, note: Path) -> Entry:
    evidence = finding.evidence[0] if finding.evidence else None
    source = report.source(evidence) if evidence else None
    return Entry(
        id=finding.id,
        lane=report.lane,
        claim=finding.claim,
        detail=finding.detail,
        quote=evidence.quote if evidence else None,
        speaker=evidence.speaker if evidence else None,
        source=source.path if source else None,
        place=describe.where(evidence) if evidence else None,
        report=str(note),
    )


def _report_line(report: Report, note: Path) -> ReportLine:
    text = describe.tally(report.findings).capitalize() + (
        ", but not all was read." if report.outage else "."
    )
    for reason, number in Counter(each.not_queued for each in report.findings if each.not_queued).items():
        text += f" {number:,} not queued: {reason}."
    if report.coverage:
        text += f" {describe.coverage(report.coverage).partition('. ')[0].rstrip('.')}."
    review = ""
    if report.reviewer:
        text += " Self-reviewed." if report.self_review else ""
        review = f"Reviewed by {report.reviewer}"
        review += f", which {report.canaries.removeprefix('reviewer ')}." if report.canaries else "."
    return ReportLine(lane=report.lane, note=str(note), text=text, review=review)


def _found_by_code(items: list[queue.Item], owed: list[Report]) -> list[Fact]:
    """These are true whatever the models did, and also before the review step has queued them."""
    claims: dict[str, dict[str, None]] = defaultdict(dict)
    for item in items:
        if item.origin == "code":
            claims[item.lane][item.claim] = None
    for report in owed:
        for finding in report.with_verdict("PENDING", "HELD"):
            if finding.origin == "code" and not finding.tentative:
                claims[report.lane][finding.claim] = None
    facts = []
    for lane, (first, *others) in claims.items():
        more = f" And {count(len(others), 'other')}." if others else ""
        facts.append(Fact(f"Found by {lane}", "WARN", f"{shorten(first, 200).rstrip('.')}.{more}"))
    return facts


def _unreviewed(owed: list[Report]) -> list[Fact]:
    waiting = sum(len(report.with_verdict("PENDING", "HELD")) for report in owed)
    text = f"{count(waiting, 'finding')} still to be reviewed. The next `nightlanes review` takes this up."
    return [Fact("Unreviewed findings", "WARN", text)] if waiting else []
