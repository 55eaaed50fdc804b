"""A source as its reader sees it: paragraphs without markup."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from core.text.phrases import one_line
from core.text.secrets import mask
from facts.readers.document import unwrap
from facts.source import Line, Source

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MARKED_UP = (".md", ".markdown", ".html", ".htm")
# The Markdown parser takes more than linear time on some input.
_LONGEST_PARSED = 20_000

_OPENING = re.compile(r"(?:\s*+>)*+\s*+(?:(?P<heading>#{1,6}\s)|(?P<item>(?:[-*+•]|\d{1,3}[.)])\s|(?=\|)))?")
_FENCE = re.compile(r"\s*+(?:```[^`]*+|~~~.*+)$")
_MARKUP = re.compile(r"[\\`*_\[<&]")
_WIKILINK = re.compile(r"(?<!\\)(!?)\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")
_LAYOUT_TAG = re.compile(
    r"(?i)</?(?:a|b|i|u|p|br|hr|em|strong|span|div|img|sup|sub|mark|kbd|small|iframe|figure|details|summary)\b|<!--"
)

Kind = Literal["text", "heading", "item", "code"]


class Paragraph(NamedTuple):
    kind: Kind
    text: str
    first: Line
    last: Line
    speaker: str

    @property
    def said(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text


def paragraphs(source: Source) -> list[Paragraph]:
    marked_up = source.path.suffix.lower() in MARKED_UP
    found = []
    for kind, rows, first, last in _blocks(source):
        text = " ".join(rows)
        # Masked again, since markup may have stood between a secret and the word that gives it away.
        text = mask(_plain(text)) if marked_up and kind != "code" and _MARKUP.search(text) else text
        if any(map(str.isalnum, text)):
            speaker = first.speaker if source.kind in ("transcript", "mail") else ""
            found.append(Paragraph(kind, one_line(text), first, last, speaker))
    return found


def _blocks(source: Source) -> Iterator[tuple[Kind, list[str], Line, Line]]:
    """Join the lines that were broken only to fit a margin."""
    block: tuple[Kind, list[str], Line, Line] | None = None
    in_code = False
    for line in source.lines:
        if _FENCE.match(line.text):
            in_code = not in_code
            continue
        # Outside a transcript, what a reader took for a speaker is part of the text.
        row = line.text if source.kind == "transcript" else line.label + line.text
        kind, row = _opened(row, in_code)
        if block and kind == "text" and _continues(block, row, line):
            block[1].append(row)
            block = (block[0], block[1], block[2], line)
            continue
        if block:
            yield block
        block = (kind, [row], line, line)
    if block:
        yield block


def _opened(row: str, in_code: bool) -> tuple[Kind, str]:
    if in_code:
        return "code", row
    opening = _OPENING.match(row)
    assert opening
    kind: Kind = "heading" if opening["heading"] else "text" if opening["item"] is None else "item"
    return kind, row[opening.end() :].strip()


def _continues(block: tuple[Kind, list[str], Line, Line], row: str, line: Line) -> bool:
    kind, rows, _, last = block
    follows = line.number == last.number + 1 and line.speaker == last.speaker
    return follows and kind in ("text", "item") and len(unwrap([rows[-1], row])) == 1


def _plain(text: str) -> str:
    if len(text) > _LONGEST_PARSED:
        return text
    text = _WIKILINK.sub(lambda link: "" if link[1] else link[2], text)
    pieces = []
    for token in _parser().parseInline(text)[0].children or []:
        if token.type == "html_inline" and _LAYOUT_TAG.match(token.content):
            pieces.append(" " if token.content.lower().startswith("<br") else "")
        elif token.type != "image":
            pieces.append(token.content)
    return "".join(pieces)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt()
