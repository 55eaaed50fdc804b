"""Turns each new or changed source in the inbox into a note."""

from core.errors import UsageError
from core.run import Run
from core.wording import count
from vault_ingest.ingest.inbox import waiting_files
from vault_ingest.ingest.shelf import Shelf


def ingest(run: Run) -> str:
    if not run.config.ingest:
        raise UsageError(f"{run.config.file}: add `ingest: {{inbox: FOLDER}}`.")
    shelf = Shelf(run)
    done = []
    if files := waiting_files(run, run.config.ingest.inbox):
        from vault_ingest.ingest.intake import Intake

        intake = Intake(run, shelf)
        intake.take(files)
        if intake.notes:
            done.append(f"{count(intake.notes, 'note')} written in {run.config.folder}/Sources")
        if intake.links:
            done.append(f"{count(intake.links, 'link')} without page text listed")
    # Also after a run that was killed between a note and the index.
    if run.db.execute("SELECT 1 FROM ingest_sources WHERE NOT listed").fetchone():
        from vault_ingest.ingest.library import write_library

        write_library(run, shelf)
    return ", ".join(done) or ("Nothing new in the inbox" if run.outcome.status == "ok" else "")
