"""The inbox note of a bookmark. It has no generated mark, because it is a source for ingest."""

import sqlite3
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from core import clock, state
from core.files import write_file
from core.run import Run
from core.text import frontmatter, markdown
from core.vault import Edited
from facts.folders import list_files
from facts.source import Source
from facts.vault.notes import is_note
from vault_ingest.bookmarks.bookmark import clean, key_of
from vault_ingest.names import Names, survey_vault
from vault_ingest.prose import paragraphs
from vault_ingest.rendering import address_in, unlinked, web_link

_OPENINGS = {"heading": "## ", "item": "- ", "text": "", "code": "> "}
_HEAD_BYTES = 16_000


def render(row: sqlite3.Row, article: Source | None = None) -> str:
    title = row["title"] or (article.title if article and article.title != "page" else _address(row))
    keywords = [unlinked(word.strip()) for word in row["keywords"].split(",") if word.strip()]
    properties = {
        "title": unlinked(title),
        "url": row["url"],
        "saved": clock.local(row["added"]).date() if row["added"] else None,
        "folder": unlinked(row["folder"]) or None,
        # Not `tags`, which would add every one of them to the vault's own.
        "keywords": keywords or None,
        "description": unlinked(row["description"]) or None,
    }
    blocks = [f"# {web_link(title, row['url'])}"]
    if article:
        blocks += [
            _OPENINGS[p.kind] + markdown.inline(p.said) for p in paragraphs(article) if p.text != title
        ]
    return markdown.frontmatter(properties, marked=False) + "\n\n".join(blocks) + "\n"


def _address(row: sqlite3.Row) -> str:
    parts = urlsplit(row["url"])
    return f"{parts.netloc.removeprefix('www.')}{parts.path}".rstrip("/")


def put(run: Run, path: Path, text: str, *, over: bytes = b"") -> None:
    """Write a note where there is none, or over the content given. Raises Edited if there is another."""
    if path.is_relative_to(run.config.vault):
        run.vault.write(path, text, read_back=over)
        return
    data = text.encode(errors="replace")
    if path.is_symlink() or (path.exists() and path.read_bytes() not in (over, data)):
        raise Edited(path)
    write_file(path, data)


def write_new(run: Run, inbox: Path) -> int:
    """Write the notes that are owed, newest first, and return how many."""
    if not run.db.execute("SELECT 1 FROM bookmarks WHERE state = 'new'").fetchone():
        return 0
    _choose_names(run, inbox)
    rows = run.db.execute("SELECT * FROM bookmarks WHERE state = 'new' ORDER BY added DESC").fetchall()
    written = 0
    with run.progress("Bookmarks", len(rows)) as advance:
        for row in rows:
            if run.out_of_time():
                break
            try:
                put(run, inbox / row["name"], render(row))
            except Edited:
                # Its name was taken since it was chosen.
                run.db.execute("UPDATE bookmarks SET name = NULL WHERE key = ?", (row["key"],))
            else:
                run.db.execute("UPDATE bookmarks SET state = 'link' WHERE key = ?", (row["key"],))
                written += 1
            advance(1)
    return written


def _choose_names(run: Run, inbox: Path) -> None:
    """Record each name before its note is written, so that a run after a kill writes no second one."""
    files = [Path(file.path) for file in list_files([inbox], skip=[run.config.home]).files]
    in_vault = inbox.is_relative_to(run.config.vault)
    names = survey_vault(run).names if in_vault else Names(file.name for file in files)
    ours = {row["name"] for row in run.db.execute("SELECT name FROM bookmarks WHERE name IS NOT NULL")}
    names.reserve(ours)
    # Notes from a clipper, or from before the state was lost.
    noted = {_key_in(file) for file in files if is_note(file.name) and file.name not in ours}
    with state.transaction(run.db):
        for row in run.db.execute("SELECT * FROM bookmarks WHERE state = 'new' AND name IS NULL").fetchall():
            if row["key"] in noted:
                run.db.execute("UPDATE bookmarks SET state = 'done' WHERE key = ?", (row["key"],))
            else:
                name = names.claim(row["title"] or _address(row), "link")
                run.db.execute("UPDATE bookmarks SET name = ? WHERE key = ?", (name, row["key"]))


def _key_in(note: Path) -> str | None:
    with suppress(OSError), note.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
        if head.lstrip(b"\xef\xbb\xbf").startswith(b"---") and b"http" in head:
            url = clean(address_in(frontmatter.split(head.decode(errors="replace")).properties))
            return key_of(url) if url else None
    return None
