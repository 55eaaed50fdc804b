"""Turns each new or changed source in the inbox into a note."""

from core.errors import UsageError
from core.run import Run
from core.state import incidents
from core.text.phrases import count
from vault_ingest.ingest.inbox import waiting_files
from vault_ingest.ingest.pages import Pages


def ingest(run: Run) -> str:
    if not run.config.ingest:
        raise UsageError(f"{run.config.file}: add `ingest: {{inbox: FOLDER}}`.")
    if incidents.has_happened(run.db, incidents.LOST_DATABASE):
        from vault_ingest.ingest.rebuild import take_up_notes

        take_up_notes(run, run.config.ingest.inbox)
    pages = Pages(run)
    done = []
    if files := waiting_files(run, run.config.ingest.inbox):
        from vault_ingest.ingest.loop import IngestLoop

        loop = IngestLoop(run, pages)
        loop.take(files)
        if loop.notes:
            done.append(f"{count(loop.notes, 'note')} written in {run.config.folder}/Sources")
        if loop.links:
            done.append(f"{count(loop.links, 'link')} without page text listed")
    # Also after a run that was killed between a note and the index.
    if run.db.execute("SELECT 1 FROM ingest_sources WHERE NOT listed").fetchone():
        from vault_ingest.ingest.index_pages import write_index_pages

        write_index_pages(run, pages)
    return ", ".join(done) or ("Nothing new in the inbox" if run.outcome.status == "ok" else "")
