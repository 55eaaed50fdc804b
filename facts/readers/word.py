"""Word documents, including the transcripts that Teams exports."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from core.text.secrets import mask
from facts.readers import captions
from facts.readers.document import Document, rows_of
from facts.readers.speakers import attribute
from facts.source import UnreadableSource

MAX_XML_BYTES = 30_000_000
MAX_UNPACKED_BYTES = 200_000_000

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_PARAGRAPH, _TABLE_ROW, _CELL, _RUN = map(qn, ("w:p", "w:tr", "w:tc", "w:r"))
_REMOVED = (qn("w:del"), qn("w:moveFrom"))
_STYLE = f"{qn('w:pPr')}/{qn('w:pStyle')}"
_NUMBERING = f"{qn('w:pPr')}/{qn('w:numPr')}"
_TEAMS_NOTICE = re.compile(r".{1,80} (?:started|stopped) transcription\s*")


def read(data: bytes) -> Document:
    _check_archive(data)
    text = "\n".join(_blocks(docx.Document(io.BytesIO(data)).element.body))
    rows = [row for row in rows_of(mask(text)) if not _TEAMS_NOTICE.fullmatch(row)]
    if captions.has_cues(rows[:20]):
        return captions.from_rows(rows, name_above_text=True)
    return Document(*attribute(rows))


def _check_archive(data: bytes) -> None:
    if data.startswith(_OLE_SIGNATURE):
        raise UnreadableSource("is encrypted, or in the old .doc format. Save it as .docx with no password.")
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    xml_bytes = sum(
        part.file_size for part in parts if not re.search("media/|embeddings/|fonts/", part.filename)
    )
    if xml_bytes > MAX_XML_BYTES or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise UnreadableSource(
            f"unpacks to more than the limit of {MAX_XML_BYTES // 10**6} MB of text "
            f"or {MAX_UNPACKED_BYTES // 10**6} MB in all. Split it."
        )


def _blocks(element: Any) -> Iterator[str]:
    # The library's own list of paragraphs leaves out content controls, which templates are made of.
    for child in element:
        if child.tag == _PARAGRAPH:
            if (text := _text(child)).strip():
                yield _marker(child) + text
        elif child.tag == _TABLE_ROW:
            cells = [" ".join(" ".join(_blocks(cell)).split()) for cell in _cells(child)]
            if any(cells):
                yield f"| {' | '.join(cells)} |"
        else:
            yield from _blocks(child)


def _cells(element: Any) -> Iterator[Any]:
    for child in element:
        yield from [child] if child.tag == _CELL else _cells(child)


def _text(element: Any) -> str:
    """The text as it reads with tracked changes accepted."""
    if element.tag == _RUN:
        return str(element.text)
    return "".join(_text(child) for child in element if child.tag not in _REMOVED)


def _marker(paragraph: Any) -> str:
    """The Markdown that marks a heading or a list item."""
    element = paragraph.find(_STYLE)
    style = "" if element is None else element.get(qn("w:val"), "")
    if heading := re.fullmatch(r"Title|Heading([1-6])", style):
        return "#" * int(heading[1] or 1) + " "
    is_item = style.startswith(("ListBullet", "ListNumber")) or paragraph.find(_NUMBERING) is not None
    return "- " if is_item else ""
