"""Turns new bookmarks into inbox notes."""

from pathlib import Path

from core.errors import Failed, UsageError
from core.run import Run
from core.text.phrases import count


def bookmarks(run: Run) -> str:
    from vault_ingest.bookmarks.collect import collect
    from vault_ingest.bookmarks.notes import write_new

    settings, ingest = run.config.bookmarks, run.config.ingest
    if not settings or not ingest:
        raise UsageError(
            f"{run.config.file}: add `bookmarks: {{sources: [FILE]}}` and `ingest: {{inbox: FOLDER}}`."
        )
    _open_inbox(run, ingest.inbox)
    remarks = collect(run, settings)
    written = write_new(run, ingest.inbox)
    summary = f"{count(written, 'new link')} in {ingest.inbox}" if written else "No new links"
    if settings.fetch:
        from vault_ingest.bookmarks.pages import save_pages

        summary += f", {count(save_pages(run, ingest.inbox), 'page')} saved"
    (owed,) = run.db.execute("SELECT count(*) FROM bookmarks WHERE state = 'new'").fetchone()
    if owed:
        run.hold(f"Left for the next run: {count(owed, 'link')}")
    # Beside a store that could not be read, "no new links" is not known.
    return ". ".join([summary, *remarks] if written or run.outcome.status == "ok" else remarks)


def _open_inbox(run: Run, inbox: Path) -> None:
    in_vault = inbox.is_relative_to(run.config.vault) and run.vault.root.is_dir()
    try:
        # Outside the vault its parents are not created: they may be a disk that is not mounted.
        inbox.mkdir(exist_ok=True, parents=in_vault)
    except OSError as error:
        raise Failed(
            f"The inbox {inbox} cannot be made: {error.strerror}. Create it, or mount its disk."
        ) from None
