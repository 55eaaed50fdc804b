"""Read a file of any supported format as a Source."""

import datetime as dt
import hashlib
import importlib
import re
import stat
from dataclasses import replace
from pathlib import Path

from core.text.secrets import mask
from facts.folders import explain
from facts.formats import reader_for
from facts.readers.dating import date_document
from facts.readers.display_names import USER_LABELS
from facts.readers.document import MAX_LINES, MAX_TEXT_BYTES, Document, rows_of, too_much_text
from facts.readers.speakers import ATTENDEES
from facts.source import Line, Source, UnreadableSource

MAX_FILE_BYTES = 100_000_000
# From a typo or a justified PDF. Left in, "next  Friday" would be read as "Friday".
_DOUBLED_SPACE = re.compile(r"  (?<=\w  )(?=\w)")


def read_source(
    path: Path, *, with_properties: bool = False, me: str = "", with_quoted: bool = False
) -> Source:
    """Read one file, with its secrets masked. Raises UnreadableSource, whatever is wrong with it.

    `with_properties` adds a line for each property of a note that has a value.
    `me` is the name for what is said by "Me" or "You".
    `with_quoted` keeps what a reply quotes of the mail that it answers.
    """
    reader = reader_for(str(path)) or "text"
    data, saved = load(path, MAX_FILE_BYTES if reader in ("word", "pdf", "mail") else MAX_TEXT_BYTES)
    document = _parse(reader, data, path.absolute().parent)
    dating = date_document(document, path.absolute(), saved)
    me = me if any(line.speaker.lower() in USER_LABELS for line in dating.lines) else ""
    lines = [
        replace(line, speaker=me) if me and line.speaker.lower() in USER_LABELS else line
        for line in dating.lines
    ]
    if not with_quoted:
        lines = [line for line in lines if not line.quoted]
    return Source(
        path=path,
        sha256=hashlib.sha256(data).hexdigest(),
        kind=document.kind,
        title=mask(_title(document) or path.stem)[:200],
        lines=_cleaned(_property_lines(document.head) + lines if with_properties else lines),
        date=dating.date or saved,
        dated=dating.date is not None,
        generated=str(document.properties.get("generated_by")).startswith("nightlanes"),
        warnings=tuple(mask(warning) for warning in document.warnings + dating.warnings),
        me=me,
        attendees=_attendees(document),
        created=dating.created,
    )


def load(path: Path, limit: int = MAX_FILE_BYTES) -> tuple[bytes, dt.date]:
    """Return a file's bytes and the day it was last saved."""
    try:
        status = path.stat()
        # Opening a pipe or a device can wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableSource("is not a regular file. Name a file, or move this out of the sources.")
        if status.st_size > limit:
            raise UnreadableSource(
                f"is larger than the limit of {limit // 10**6} MB for its format. Split it."
            )
        return path.read_bytes(), dt.date.fromtimestamp(status.st_mtime)
    except OSError as error:
        raise UnreadableSource(explain(error)) from error


def _parse(reader: str, data: bytes, folder: Path) -> Document:
    module = importlib.import_module(f"{__name__}.{reader}")
    try:
        document: Document = module.read(data, folder) if reader == "json_export" else module.read(data)
    except (UnreadableSource, ImportError):
        raise
    except Exception as error:
        # The libraries raise errors of every type on a damaged file, and it must cost only itself.
        cause = mask(f"{type(error).__name__}: {error}")[:200]
        raise UnreadableSource(
            f"is damaged or not what its suffix says ({cause}). Export it again."
        ) from error
    if len(document.lines) > MAX_LINES:
        raise too_much_text()
    return document


def _title(document: Document) -> str:
    stated = document.properties.get("title") or document.title
    if isinstance(stated, str) and stated.strip():
        return " ".join(stated.split())
    return next((line.text[2:].strip() for line in document.lines[:5] if line.text.startswith("# ")), "")


def _attendees(document: Document) -> tuple[str, ...]:
    given = next(filter(None, map(document.properties.get, ATTENDEES)), [])
    names = given if isinstance(given, list) else [given]
    return tuple(mask(name) for name in names if isinstance(name, str))


def _property_lines(head: str) -> list[Line]:
    properties: list[tuple[int, str, list[str]]] = []
    mark = "=" if head.startswith("+++") else ":"
    for number, row in enumerate(rows_of(mask(head.rstrip()))[1:-1], 2):
        name, colon, row = row.partition(mark) if row[:1].strip(" \t-#") else ("", "", row)
        if colon:
            properties.append((number, name.strip(), []))
        if properties and (value := row.strip().removeprefix("- ").strip("|>")):
            properties[-1][2].append(value)
    return [Line(number, f"{name}: {', '.join(values)}") for number, name, values in properties if values]


def _cleaned(lines: list[Line]) -> tuple[Line, ...]:
    # As one text, because a private key spans lines.
    text = "\n".join([line.text for line in lines])
    masked = _DOUBLED_SPACE.sub(" ", mask(text))
    if masked == text:
        return tuple(lines)
    return tuple(replace(line, text=row) for line, row in zip(lines, masked.split("\n"), strict=True))
