"""Rebuilds the queue, and what the lanes have read, from the reports in the vault."""

import re
from contextlib import suppress
from pathlib import Path

from core.config import Config
from core.report import TASKS, Report
from core.run import Run, log
from core.text.phrases import count
from facts.ledger import READ, SKIPPED, Ledger
from facts.vault.notes import is_note, list_vault
from review import queue
from review.moved import content_of
from review.queue import checklist
from review.queue.admission import admit
from review.reports.store import Stored


def rebuild(run: Run) -> str:
    """Return what was rebuilt, in words. The next look at the queue note takes over its ticks and edits."""
    db, config = run.db, run.config
    reports = _reports(config)
    _remember_reading(run, [stored.report for stored in reports])
    for stored in reports:
        for finding in stored.report.findings:
            finding.item = None
        admit(db, config, stored)
    shown, dates = _ids_in_notes(config), {stored.note: stored.report.created for stored in reports}
    items, closed = queue.items(db, config), 0
    for item in items:
        if created := dates.get(item.report):
            queue.update(db, item.id, added=created.date())
        if created and item.id not in shown and _note_is_later(config, item.report):
            queue.update(db, item.id, state="dismissed", closed=created.date(), closed_by="deletion")
            closed += 1
    restored = count(len(items) - closed, "queue item")
    text = f"It was rebuilt from {count(len(reports), 'report')}, with {restored}."
    if closed:
        text += f" Taken as closed, since no note has them: {closed} more (`nightlanes queue --all`)."
    return text


def _reports(config: Config) -> list[Stored]:
    """Return the lanes' reports, the oldest first. The gardener's and the bench's are passed over."""
    found = []
    for file in (config.home / "Reports").glob("*.json"):
        try:
            report = Report.model_validate_json(file.read_bytes())
        except (OSError, ValueError) as error:
            log.info("%s is no lane's report: %s", file.name, type(error).__name__)
            continue
        if report.created and report.queued:
            found.append((report.created.timestamp(), Stored(0, 0, report, file.with_suffix(".md"))))
    return [stored for _, stored in sorted(found, key=lambda pair: pair[0])]


def _remember_reading(run: Run, reports: list[Report]) -> None:
    """A file counts as read if it is unchanged, and nothing in it still waited for a worker or a verdict."""
    unsettled = {
        (report.lane, source.path)
        for report in reports
        for finding in report.findings
        if finding.verdict in ("PENDING", "HELD") or finding.drop_cause
        for evidence in finding.evidence
        if (source := report.source(evidence))
    }
    latest = {(report.lane, source.path): (report, source) for report in reports for source in report.sources}
    for (lane, path), (report, source) in latest.items():
        covered = report.coverage
        if report.canary_set != TASKS or not covered or covered.words_waiting or (lane, path) in unsettled:
            continue
        if source.sha256 and content_of(path) == source.sha256:
            Ledger(run.db, lane).restore(path, source.sha256, SKIPPED if covered.words_skipped else READ)


def _ids_in_notes(config: Config) -> set[str]:
    """Return the ids in the queue note, and on lines that the person has moved to notes of their own."""
    ids: set[str] = set()
    for file in list_vault(config.vault):
        path = config.vault / file.path
        if is_note(file.path) and (path == checklist.path(config) or not path.is_relative_to(config.home)):
            with suppress(OSError):
                ids.update(re.findall(r"\b[0-9a-f]{8}\b", path.read_text("utf-8", errors="replace")))
    return ids


def _note_is_later(config: Config, report: Path) -> bool:
    """Only a whole queue note that was saved after the report can have lost the report's items on purpose."""
    try:
        note = checklist.path(config)
        is_later = note.stat().st_mtime >= report.with_suffix(".json").stat().st_mtime
    except OSError:
        return False
    return is_later
