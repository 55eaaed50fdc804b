"""Takes up ingest's notes again after the database was lost, so that none is written twice."""

import datetime as dt
import html
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.files import sha256
from core.run import Run
from core.state import transaction
from core.text import frontmatter
from core.text.markdown import MARK
from facts.folders import list_files
from facts.vault.notes import is_note, list_vault
from facts.words import content_words
from vault_ingest.ingest.source_summary import SourceSummary
from vault_ingest.ingest.subjects import key_of, subjects_among
from vault_ingest.rendering import unlinked

_LISTS = {"Source index": "index", "Saved links": "links"}


def take_up_notes(run: Run, inbox: Path) -> None:
    if run.db.execute("SELECT 1 FROM ingest_pages").fetchone():
        return
    files = {unlinked(Path(file.path).name): Path(file.path) for file in list_files([inbox]).files}
    # The person may have moved a source's note. The newest page of a kind is the one in use, and comes last.
    notes = sorted(
        (file for file in list_vault(run.vault.root) if is_note(file.path)), key=lambda f: f.mtime_ns
    )
    with transaction(run.db):
        for file in notes:
            path = run.vault.root / file.path
            with suppress(OSError, ValueError):
                _take_up(run, path, files)


def _take_up(run: Run, path: Path, files: dict[str, Path]) -> None:
    text = path.read_text("utf-8")
    if "generated_by" not in text:
        return
    properties, body, _, _ = frontmatter.split(text)
    if not MARK.items() <= properties.items():
        return
    title = str(properties.get("title", ""))
    if "summarized_by" in properties:
        row = run.db.execute(
            "INSERT INTO ingest_sources (state, sha256, digest) VALUES ('done', ?, ?)",
            (_content(path, properties, files), _summary(title, properties, body).model_dump_json()),
        )
        key = f"source {row.lastrowid}"
    elif path.parent == run.vault.home / "Topics":
        key = f"topic {key_of(title)}"
    elif path.parent == run.vault.home and title in _LISTS:
        key = _LISTS[title]
    else:
        return
    run.db.execute("REPLACE INTO ingest_pages (key, path) VALUES (?, ?)", (key, run.vault.relative(path)))


def _content(note: Path, properties: dict[str, Any], files: dict[str, Path]) -> str:
    """Return the hash of what the note tells of. One that does not state it tells of an older namesake."""
    if stated := properties.get("source_sha256"):
        return str(stated)
    source = files.get(str(properties.get("source")))
    return sha256(source.read_bytes()) if source and source.stat().st_mtime <= note.stat().st_mtime else ""


def _summary(title: str, properties: dict[str, Any], body: str) -> SourceSummary:
    text = html.unescape(re.sub(r"\\(.)", r"\1", body))
    summary = re.search(r"(?m)^## Summary\s+(.+)", text)
    points = re.findall(r"(?m)^- “(.+)”", text)
    keywords = properties.get("keywords")
    subjects = subjects_among(list(map(str, keywords)) if isinstance(keywords, list) else [])
    quotes = {
        key: point
        for key, name in subjects.items()
        for point in reversed(points)
        if content_words(name) & content_words(point)
    }
    return SourceSummary(
        title=title,
        date=dt.date.fromisoformat(str(properties.get("date"))),
        url=str(properties.get("url") or ""),
        summary=summary[1] if summary else "",
        subjects=subjects,
        quotes=quotes,
    )
