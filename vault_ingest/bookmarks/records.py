"""Stores made of records with named fields: JSON, Safari's property list and CSV."""

import csv
import datetime as dt
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from facts.source import UnreadableSource
from vault_ingest.bookmarks.bookmark import MAX_DEPTH, Bookmark, instant

MAX_RECORDS = 500_000
# What each browser or service calls a field, in lower case and without punctuation.
_URL = ("url", "uri", "urlstring", "href", "link", "address")
_TITLE = ("title", "name")
_ADDED = (
    "dateadded",
    "timeadded",
    "adddate",
    "added",
    "created",
    "createdat",
    "savedat",
    "saveddate",
    "datesaved",
    "saved",
    "createddate",
    "datecreated",
    "addedat",
    "timestamp",
    "time",
    "date",
)
_DESCRIPTION = ("note", "notes", "description", "extended", "excerpt", "selection", "previewtext")
_KEYWORDS = ("tags", "labels", "documenttags", "keywords", "tag")
_FOLDER = ("folder", "collection")
_CHILDREN = ("roots", "children", "bookmarks", "items", "links", "results", "list")
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 20


def read_tree(root: Any) -> list[Bookmark]:
    if isinstance(root, dict) and _fields(root).keys().isdisjoint(
        (*_CHILDREN, *_URL, "webbookmarktype", "guid")
    ):
        raise UnreadableSource(
            "holds no list of bookmarks. Export the bookmarks as HTML, and name that file."
        )
    found: list[Bookmark] = []
    waiting: list[tuple[Any, tuple[str, ...], int]] = [(root, (), 0)]
    # Counted, because a property list can hold one folder many times over.
    for _ in range(MAX_RECORDS):
        if not waiting:
            return found
        node, folders, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise RecursionError
        fields = _fields(node) if isinstance(node, dict) else {}
        if _text(fields, _URL):
            found.append(_bookmark(fields, folders))
            continue
        name = _text(fields, _TITLE).replace("com.apple.ReadingList", "Reading List")
        children = node if isinstance(node, list) else list(_children(fields))
        waiting += [(child, (*folders, name) if name else folders, depth + 1) for child in reversed(children)]
    raise too_many_records()


def too_many_records() -> UnreadableSource:
    return UnreadableSource(f"holds more than the limit of {MAX_RECORDS:,} records. Split it.")


def read_table(text: str) -> list[Bookmark]:
    for separator in _SEPARATORS:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        for _, header in zip(range(_TITLE_ROWS), rows, strict=False):
            names = [_plain(name) for name in header]
            if any(name in _URL for name in names) and not any("://" in cell for cell in header):
                return [_bookmark(dict(zip(names, row, strict=False)), ()) for row in rows if any(row)]
    lines = text.split()
    if all("://" in line for line in lines):
        return [Bookmark(line) for line in lines]
    raise UnreadableSource(
        "is not HTML, JSON or a table with a column named `url`. Export the bookmarks as HTML."
    )


@lru_cache(maxsize=1024)
def _plain(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name)).lower()


def _fields(node: dict[Any, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    # Safari keeps the title and the date one level down.
    for record in (node, node.get("URIDictionary"), node.get("ReadingList")):
        if isinstance(record, dict):
            fields |= {_plain(name): value for name, value in record.items()}
    if not _text(fields, _URL) and not any(fields.get(name) for name in _CHILDREN):
        # Some services keep the address in a record of its own, under a name of their own.
        for inner in node.values():
            own = {_plain(name): value for name, value in inner.items()} if isinstance(inner, dict) else {}
            if _text(own, _URL):
                return own | {name: value for name, value in fields.items() if value and name not in _URL}
    return fields


def _children(fields: dict[str, Any]) -> Iterator[Any]:
    for name in _CHILDREN:
        value = fields.get(name)
        if isinstance(value, dict | list):
            yield from value.values() if isinstance(value, dict) else value


def _first(fields: dict[str, Any], names: tuple[str, ...]) -> Any:
    return next((fields[name] for name in names if fields.get(name)), "")


def _text(fields: dict[str, Any], names: tuple[str, ...]) -> str:
    value = _first(fields, names)
    values = value if isinstance(value, list) else [value]
    # A tag may be a record with a name.
    values = [item.get("name") or item.get("label") if isinstance(item, dict) else item for item in values]
    return ",".join(item for item in values if isinstance(item, str))


def _bookmark(fields: dict[str, Any], folders: tuple[str, ...]) -> Bookmark:
    added = _first(fields, _ADDED)
    if isinstance(added, dt.datetime):
        added = added.replace(tzinfo=dt.UTC)
    own_folders = tuple(filter(None, map(str.strip, _text(fields, _FOLDER).split("/"))))
    title, description = _text(fields, _TITLE), _text(fields, _DESCRIPTION)
    # Pinboard calls the title a description.
    if "extended" in fields and not title:
        title, description = _text(fields, ("description",)), _text(fields, ("extended",))
    keywords = _text(fields, _KEYWORDS).replace("|", ",")
    # A table may hold a list as a program prints it: ['garden', 'diy'].
    if keywords.startswith("[") and keywords.endswith("]"):
        keywords = ",".join(word.strip(" '\"") for word in keywords[1:-1].split(","))
    return Bookmark(_text(fields, _URL), title, instant(added), folders + own_folders, keywords, description)
