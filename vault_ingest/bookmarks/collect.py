"""Finds the bookmarks that are new, and records that each is owed a note."""

import json
import time
from pathlib import Path

from core import state
from core.config.ingest import BookmarksConfig
from core.run import Run
from core.text.phrases import count, one_line, shorten
from core.text.secrets import mask
from facts.folders import File, explain
from facts.source import UnreadableSource
from facts.vault.notes import fold
from vault_ingest.bookmarks import browsers, firefox
from vault_ingest.bookmarks.bookmark import MAX_URL, Bookmark, clean, key_of

DAY = 86_400
EXPORT_SUFFIXES = (".html", ".htm", ".json", ".csv", ".plist")


def collect(run: Run, settings: BookmarksConfig) -> list[str]:
    """Read each store that has changed. Return what the summary should add."""
    stores = [store for source in settings.sources for store in _stores_at(run, source)]
    if not settings.sources and not (stores := browsers.find_stores()):
        run.fail("No browser's bookmarks were found. Name a file under `bookmarks: sources:`.")
    remarks: list[str] = []
    for store in stores:
        try:
            remarks += _take(run, settings, store)
        except UnreadableSource as error:
            run.fail(f"{store}: {error}")
        except OSError as error:
            run.fail(f"{store}: {explain(error)}")
    return remarks


def _stores_at(run: Run, source: Path) -> list[Path]:
    """A source is a file, a browser's profile or a folder of exports."""
    try:
        files = sorted(source.iterdir())
    except OSError:
        return [source]
    stores = [file for file in files if browsers.is_live(file)]
    stores = stores or [
        f for f in files if f.suffix.lower() in EXPORT_SUFFIXES and not f.name.startswith(".")
    ]
    if not stores:
        run.note(f"bookmarks in {source}", "INFO", f"{source} holds no bookmark files.")
    return stores


def _take(run: Run, settings: BookmarksConfig, store: Path) -> list[str]:
    identity = (str(store).encode(errors="replace").decode(), json.dumps(sorted(settings.folders)))
    signature = _signature(store)
    known = run.db.execute(
        "SELECT signature FROM bookmark_stores WHERE path = ? AND folders = ?", identity
    ).fetchone()
    if known and known["signature"] == signature:
        return []
    from vault_ingest.bookmarks.stores import read_store

    everything = read_store(store)
    chosen = [mark for mark in everything if _is_in(mark, settings.folders)]
    remarks = []
    if everything and not chosen:
        remarks.append(f"No bookmark of {store} is in {' or '.join(settings.folders)}")
    if too_long := sum(len(mark.url) > MAX_URL and mark.url.startswith("http") for mark in chosen):
        remarks.append(f"Left out of {store}: {count(too_long, 'link')} longer than {MAX_URL:,} characters")
    live = browsers.is_live(store)
    since = time.time() - settings.recent_days * DAY if live and not known else None
    with state.transaction(run.db):
        old = _record(run, chosen, since, whole=not live)
        run.db.execute(
            "INSERT OR REPLACE INTO bookmark_stores (path, folders, signature) VALUES (?, ?, ?)",
            (*identity, signature),
        )
    if old:
        remarks.append(
            f"First look at {store}: took the last {count(settings.recent_days, 'day')}, and left "
            f"{count(old, 'older or undated bookmark')}. To take those, name an export under `sources`"
        )
    if remarks:
        run.note(f"bookmarks in {store}", "INFO", ". ".join(remarks) + ".")
    return remarks


def _signature(store: Path) -> str:
    files = [store, *filter(Path.exists, [firefox.log_of(store)])]
    return " ".join(File.at(file).signature for file in files)


def _is_in(mark: Bookmark, folders: list[str]) -> bool:
    path = fold(one_line(f"/{'/'.join(mark.folders)}/"))
    return not folders or any(f"/{fold(one_line(folder).strip('/'))}/" in path for folder in folders)


def _record(run: Run, marks: list[Bookmark], since: float | None, *, whole: bool) -> int:
    """Record the web links, and return how many were left as old."""
    old = 0
    for mark in marks:
        url = clean(mark.url) if len(mark.url) <= MAX_URL else None
        if url is None:
            continue
        is_old = since is not None and (mark.added or 0) < since
        old += is_old
        texts = (mark.title, "/".join(mark.folders), mark.keywords, mark.description)
        # A title is often the address again, secrets and all.
        title, *others = (shorten(mask(text[:5000]), 1000) for text in texts)
        run.db.execute(
            """INSERT INTO bookmarks (key, url, added, state, title, folder, keywords, description)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT (key) DO UPDATE SET state = 'new'
               WHERE state = 'old' AND excluded.state = 'new'
                   AND (? OR excluded.added > coalesce(added, 0))""",
            (
                key_of(url),
                url,
                mark.added,
                "old" if is_old else "new",
                "" if clean(title) else title,
                *others,
                whole,
            ),
        )
    return old
