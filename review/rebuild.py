"""Rebuilds the queue, and what the lanes have read, from the reports in the vault."""

import re
from contextlib import suppress

from core import clock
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
from review.queue.note import SUGGESTED, Note
from review.queue.task_line import list_items, settings_of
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
    dates = {stored.note: (stored.report.created or clock.now()).date() for stored in reports}
    shown, (parts, saved) = _ids_in_notes(config), _queue_note(config)
    items, closed = [item for item in queue.items(db, config) if item.report in dates], 0
    for item in items:
        queue.update(db, item.id, added=dates[item.report])
        if item.state == "suggested":
            if parts.get(item.id, SUGGESTED) != SUGGESTED:
                queue.accept(db, item)
        # Only a note that was saved after the report can have lost the report's items on purpose.
        elif item.id not in shown and saved >= item.report.with_suffix(".json").stat().st_mtime:
            queue.update(db, item.id, state="dismissed", closed=dates[item.report], closed_by="deletion")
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


def _queue_note(config: Config) -> tuple[dict[str, str | None], float]:
    """Return the part that each id is in, and when the note was saved: 0 if it is missing or cut short."""
    file = checklist.path(config)
    if not file.is_file():
        return {}, 0
    note = Note(file.read_text("utf-8", errors="replace"), settings_of(config.vault))
    parts = note.parts()
    places = {line.id: parts[at] for at, line in list_items(note.rows, note.settings).items() if line.id}
    return places, file.stat().st_mtime if note.is_whole else 0
