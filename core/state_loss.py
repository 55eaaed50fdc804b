"""Notices that the database has been lost: it knows of no note, and the vault holds generated ones."""

import pkgutil
from itertools import chain
from pathlib import Path

from core import deadline, state
from core.run import Run, log
from core.state import incidents

# Named as a step's work is, since it lies in a layer above this one.
REBUILD = "review.rebuild:rebuild"
# A vault that does not answer must not hold up the brief. A later step looks again.
LOOK_SECONDS = 2


def recover(run: Run) -> None:
    """Tell of a loss, and rebuild what the vault allows, before the step takes the vault for new."""
    if run.state_error or not run.config.file or not _knows_nothing(run):
        return
    try:
        if not deadline.within(LOOK_SECONDS, lambda: _has_generated_notes(run.config.home)):
            return
    except OSError:
        return
    with state.transaction(run.db):
        if not _knows_nothing(run):
            return
        run.db.execute("SAVEPOINT rebuild")
        try:
            rebuilt = pkgutil.resolve_name(REBUILD)(run)
        except Exception as error:
            log.exception("the database was not rebuilt")
            run.db.execute("ROLLBACK TO rebuild")
            rebuilt = f"The reports could not be taken up again: {error!r}."
        text = (
            f"{run.config.state / state.DATABASE} is new, though the vault holds earlier nights. {rebuilt} "
            "Run records, costs and model grades start afresh. If you have a backup of the file, restore it."
        )
        incidents.record(run.db, incidents.LOST_DATABASE, text)


def _knows_nothing(run: Run) -> bool:
    has_written = run.db.execute("SELECT 1 FROM written LIMIT 1").fetchone()
    return not (has_written or incidents.has_happened(run.db, incidents.LOST_DATABASE))


def _has_generated_notes(home: Path) -> bool:
    notes = chain(home.glob("*.md"), home.glob("*/*.md"))
    return any(note.is_file() and b"\ngenerated_by: nightlanes" in note.read_bytes() for note in notes)
