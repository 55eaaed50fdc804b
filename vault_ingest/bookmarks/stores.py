"""Reads a browser's store or an export, told apart by content."""

import json
import plistlib
import sqlite3
from pathlib import Path

from core.text.decoding import decode
from core.text.phrases import shorten
from facts.readers import load
from facts.source import UnreadableSource
from vault_ingest.bookmarks import firefox
from vault_ingest.bookmarks.bookmark import MAX_DEPTH, Bookmark
from vault_ingest.bookmarks.html_export import read_html
from vault_ingest.bookmarks.records import MAX_RECORDS, read_table, read_tree, too_many_records

EXPORT_AGAIN = "Export the bookmarks as HTML, and name that file."


def read_store(path: Path) -> list[Bookmark]:
    """Return every bookmark in a file, web link or not. Raises UnreadableSource."""
    try:
        if firefox.is_database(path):
            return firefox.read_places(path)
        return _parse(load(path)[0])
    except RecursionError:
        raise UnreadableSource(f"is nested more than the limit of {MAX_DEPTH} deep. {EXPORT_AGAIN}") from None
    except (UnreadableSource, OSError):
        raise
    except Exception as error:
        # The parsers raise errors of every type on a damaged file, and it must cost only itself.
        cause = "not a Firefox profile" if isinstance(error, sqlite3.OperationalError) else "damaged"
        raise UnreadableSource(f"is {cause} ({shorten(str(error), 120)}). {EXPORT_AGAIN}") from error


def _parse(data: bytes) -> list[Bookmark]:
    if data.startswith(b"bplist") or b"<plist" in data[:400]:
        return read_tree(plistlib.loads(data))
    if data.startswith(b"PK\x03\x04"):
        raise UnreadableSource("is an archive or a workbook. Name the HTML or CSV file instead.")
    text = decode(data)
    if text is None or data.startswith(b"mozLz4"):
        raise UnreadableSource(f"is compressed or encrypted. {EXPORT_AGAIN}")
    start = text.lstrip()[:1]
    if not start:
        raise UnreadableSource(f"is empty. {EXPORT_AGAIN}")
    # Counted before parsing, which takes many times a record's size in memory.
    marks = ["{"] if start in "{[" else ["<A", "<a"] if start == "<" else ["\n"]
    if sum(map(text.count, marks)) > MAX_RECORDS:
        raise too_many_records()
    if start in "{[":
        return read_tree(json.loads(text))
    return read_html(text) if start == "<" else read_table(text)
