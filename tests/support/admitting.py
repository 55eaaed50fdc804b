"""Kept findings put straight to the queue, with no lane or model."""

import hashlib

from core.report import Evidence, Finding, Report, ReportSource
from core.state import transaction
from review.queue.admission import admit
from review.reports import store


def kept(claim, *spans, day="2027-01-04", **fields):
    """Each span is a line number and its quote. The owner is what stands before the claim's colon."""
    evidence = [Evidence(source=1, quote=quote, lines=(line, line), date=day) for line, quote in spans]
    name = hashlib.sha256(repr((claim, spans, day, fields)).encode()).hexdigest()[:8]
    fields = {"owner": claim.rpartition(": ")[0] or None, "verdict": "KEEP"} | fields
    return Finding(id=name, claim=claim, evidence=evidence, **fields)


def admitted(home, path, *findings, dated=True):
    """Store a report about one file, and return its findings' items."""
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    source = ReportSource(id=1, path=str(path), sha256=sha256, dated=dated)
    with home.open_run() as run, transaction(run.db):
        stored = store.create(run, Report(lane="action-items", sources=[source], findings=list(findings)))
        admit(run.db, run.config, stored)
        store.save(run.db, stored)
    return [finding.item for finding in findings]
