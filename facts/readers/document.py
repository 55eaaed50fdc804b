"""What a reader makes of a file, and the helpers that readers share."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from core.text.decoding import decode
from core.text.markdown_syntax import BULLET
from facts.source import Kind, Line, UnreadableSource

MAX_TEXT_BYTES = 20_000_000
MAX_LINES = 500_000

# Whisper colours its output, and people save it with a redirect.
_COLOUR_CODE = re.compile(rb"\x1b\[[\d;]{0,20}m")
# Almost any bytes decode in some encoding. Binary data then holds these characters.
_NOT_TEXT = re.compile("[\x01-\x06\x0e-\x19\x1c-\x1f\x7f-\x9f\ufffd]")
# Chat exports and joined files have these before a name.
_UNSEEN_OPENING = re.compile("\n[\u200b\u200e\u200f\ufeff]+")
_LIST_ITEM = re.compile(rf"\s*(?:{BULLET}|[#|])\s|\s*[A-Z][\w .'’-]{{0,30}}:\s")

_TURN_HEADER = re.compile(r"[A-Z][\w .'’-]{0,40} \d\d?:\d\d(?::\d\d)?")


@dataclass(frozen=True, slots=True)
class Document:
    kind: Kind
    lines: list[Line]
    title: str = ""
    # A date that the format itself states, as mail does.
    date: dt.date | None = None
    # Frontmatter, with names in lower case.
    properties: dict[str, object] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    # The frontmatter as it is written.
    head: str = ""


def text_of(data: bytes) -> str:
    if len(data) > MAX_TEXT_BYTES:
        raise too_much_text()
    text = decode(_COLOUR_CODE.sub(b"", data))
    if text is None or len(_NOT_TEXT.findall(text, 0, 1000)) > len(text[:1000]) / 20:
        raise UnreadableSource("is binary, not text. Export it as text, or move it out of the sources.")
    return text.replace("\0", "")


def too_much_text() -> UnreadableSource:
    return UnreadableSource(
        f"holds more than the limit of {MAX_TEXT_BYTES // 10**6} MB or {MAX_LINES:,} lines of text. Split it."
    )


def rows_of(text: str) -> list[str]:
    """Split where an editor does. `splitlines` also splits at form feeds and other marks.

    No-break spaces become plain ones, and accents are composed, so that no later pattern meets either.
    """
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        text = _UNSEEN_OPENING.sub("\n", f"\n{text}")[1:].replace("\xa0", " ").replace("\u202f", " ")
    rows = text.split("\n", MAX_LINES + 1)
    if len(rows) > MAX_LINES + 1:
        raise too_much_text()
    return rows


def unwrap(rows: Iterable[str]) -> list[str]:
    """Join rows that were broken only to fit a page or a mail window, and drop blank ones."""
    paragraphs: list[list[str]] = []
    previous = ""
    for row in rows:
        row = row.strip()
        if row and previous and _continues(previous, row):
            paragraphs[-1].append(row)
        elif row:
            paragraphs.append([row])
        previous = row
    return [" ".join(paragraph) for paragraph in paragraphs]


def _continues(previous: str, row: str) -> bool:
    if _LIST_ITEM.match(row) or _TURN_HEADER.fullmatch(row) or previous.endswith((".", "!", "?", ":")):
        return False
    # A row was full if the next word would have run past the narrowest usual margin.
    # One far past the widest was never wrapped.
    was_full = len(previous) + len(row.split(maxsplit=1)[0]) >= 64 and len(previous) <= 130
    return was_full or (row[0].islower() and len(previous) >= 25)
