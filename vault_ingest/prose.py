"""A source as its reader sees it: paragraphs without markup."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import pyromark

from core.text.markdown_syntax import BULLET, WIKILINK, code_rows, is_fence
from core.text.phrases import one_line
from core.text.secrets import mask
from facts.readers.document import unwrap
from facts.source import Line, Source

MARKED_UP = (".md", ".markdown", ".html", ".htm")
# The Markdown parser takes more than linear time on some input.
_LONGEST_PARSED = 20_000
_LEAD = "x "

_OPENING = re.compile(
    rf"""(?: \s*+ > )*+ \s*+                        # any depth of quotation
         (?: (?P<heading> \#{{1,6}} \s )
           | (?P<item> {BULLET} \s | (?=\|) )       # a list item, or a row of a table
         )?""",
    re.VERBOSE,
)
_MARKUP = re.compile(r"[\\`*_\[<&]")
_LINK_OR_EMBED = re.compile(rf"(?<!\\)(!?){WIKILINK}")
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
    code, _ = code_rows(line.text for line in source.lines)
    for number, line in enumerate(source.lines, 1):
        if is_fence(line.text):
            continue
        # Outside a transcript, what a reader took for a speaker is part of the text.
        row = line.text if source.kind == "transcript" else line.label + line.text
        kind, row = _opened(row, number in code)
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
    text = _LINK_OR_EMBED.sub(_shown, text).replace("\n", " ").replace("\r", " ")
    pieces: list[str] = []
    images = 0
    # Behind a word, no text can open a block such as a list or raw HTML.
    events: Any = pyromark.events(_LEAD + text.encode(errors="replace").decode())
    for event in events:
        match event:
            case {"Start": {"Image": _}}:
                images += 1
            case {"End": "Image"}:
                images -= 1
            case _ if images:
                continue
            case {"InlineHtml": tag} if _LAYOUT_TAG.match(tag):
                pieces.append(" " if tag.lower().startswith("<br") else "")
            case {"Text": piece} | {"Code": piece} | {"InlineHtml": piece}:
                pieces.append(piece)
    return "".join(pieces)[len(_LEAD) :]


def _shown(link: re.Match[str]) -> str:
    """Return a wikilink's label, or else its target. An embed shows no words."""
    is_embed, inside = link.groups()
    return "" if is_embed else inside.split("|", 1)[-1]
