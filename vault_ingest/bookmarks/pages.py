"""Adds each page's text to its note, and tries a failed one again on later days."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from core import clock
from core.run import Run, log
from core.text.phrases import count, shorten
from core.text.secrets import MASK
from core.vault import Edited
from vault_ingest.bookmarks.article import read_article
from vault_ingest.bookmarks.fetch import Download, NotFetched, Refused, download
from vault_ingest.bookmarks.notes import put, render

MAX_TRIES = 4
AT_ONCE = 6
SHOWN = 3


def save_pages(run: Run, inbox: Path) -> int:
    """Fetch what is due, newest first, and return how many pages were saved."""
    rows = run.db.execute(
        "SELECT * FROM bookmarks WHERE state = 'link' AND tried_on != ? ORDER BY tries, added DESC",
        (clock.today().isoformat(),),
    ).fetchall()
    saved = 0
    failures: list[str] = []
    with ThreadPoolExecutor(AT_ONCE) as pool, run.progress("Pages", len(rows)) as advance:
        for start in range(0, len(rows), AT_ONCE):
            if run.out_of_time():
                run.note("bookmark backlog", "INFO", f"Left for later: {count(len(rows) - start, 'page')}.")
                break
            batch = [row for row in rows[start : start + AT_ONCE] if _is_wanted(run, inbox, row)]
            for row, page in zip(batch, pool.map(_download, [row["url"] for row in batch]), strict=True):
                try:
                    saved += _save(run, inbox, row, page)
                except NotFetched as error:
                    failures.append(_count_failure(run, row, error))
            advance(AT_ONCE)
    if failures:
        text = f"{count(len(failures), 'page')} could not be saved: {'; '.join(failures[:SHOWN])}"
        run.note("bookmark pages", "INFO", text + ("; more in the log." if failures[SHOWN:] else "."))
    return saved


def _is_wanted(run: Run, inbox: Path, row: sqlite3.Row) -> bool:
    """A note that the person has changed, moved or deleted is theirs now."""
    try:
        content = (inbox / row["name"]).read_bytes()
    except FileNotFoundError:
        content = b""
    if content != render(row).encode(errors="replace"):
        _close(run, row)
        return False
    return True


def _download(url: str) -> Download | NotFetched:
    if MASK in url:
        return Refused("its address holds a secret")
    try:
        return download(url)
    except NotFetched as error:
        return error


def _save(run: Run, inbox: Path, row: sqlite3.Row, page: Download | NotFetched) -> bool:
    if isinstance(page, NotFetched):
        raise page
    text = render(row, read_article(row["url"], page))
    try:
        put(run, inbox / row["name"], text, over=render(row).encode(errors="replace"))
    except Edited:
        return False
    _close(run, row)
    return True


def _close(run: Run, row: sqlite3.Row) -> None:
    run.db.execute("UPDATE bookmarks SET state = 'done' WHERE key = ?", (row["key"],))


def _count_failure(run: Run, row: sqlite3.Row, error: NotFetched) -> str:
    is_last = isinstance(error, Refused) or row["tries"] + 1 >= MAX_TRIES
    run.db.execute(
        "UPDATE bookmarks SET tries = tries + 1, tried_on = ?, state = ? WHERE key = ?",
        (clock.today().isoformat(), "done" if is_last else "link", row["key"]),
    )
    failure = f"{shorten(row['url'], 80)} ({error}, {'kept as a link' if is_last else 'will try again'})"
    log.info("not saved: %s", failure)
    return failure
