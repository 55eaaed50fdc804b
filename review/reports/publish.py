"""Writes stored reports into the vault, and repairs the ones a crash or an outage left behind."""

import time

from core.clock import DAY
from core.run import Run
from core.state import transaction
from core.vault import Edited
from review.reports import store
from review.reports.note import render

# An older report that is missing was cleared away on purpose.
REPAIR_SECONDS = 2 * DAY


def publish(run: Run) -> None:
    vault = run.vault
    recent = run.db.execute("SELECT id, note FROM reports WHERE changed > ?", (time.time() - REPAIR_SECONDS,))
    for report_id, name in recent.fetchall():
        note = vault.root / name
        if not (note.exists() and note.with_suffix(".json").exists()):
            run.db.execute("UPDATE reports SET stale = 1 WHERE id = ?", (report_id,))
    for report_id, changed in run.db.execute("SELECT id, changed FROM reports WHERE stale").fetchall():
        (stored,) = store.select(run.db, run.config, "id = ?", report_id)
        try:
            _write(run, stored)
        except Edited:
            _move_on(run, stored)
            _write(run, stored)
        run.db.execute("UPDATE reports SET stale = 0 WHERE id = ? AND changed = ?", (report_id, changed))


def _write(run: Run, stored: store.Stored) -> None:
    text, data = render(stored.report, run.config), stored.report.model_dump_json(indent=1) + "\n"
    if run.vault.write_report(stored.note, text, data):
        run.wrote(stored.note.with_suffix(".json"))


def _move_on(run: Run, stored: store.Stored) -> None:
    """Leave a report that a person edited, and carry on under a new name."""
    with transaction(run.db):
        edited, old = stored.note, run.vault.relative(stored.note)
        stored.note = store.free_name(run.db, run.config, stored.report)
        new = run.vault.relative(stored.note)
        run.db.execute("UPDATE reports SET note = ? WHERE id = ?", (new, stored.id))
        run.db.execute("UPDATE queue SET report = ? WHERE report = ?", (new, old))
    run.note_edited(edited, stored.note)
