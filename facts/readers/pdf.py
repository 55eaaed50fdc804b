"""PDF files that hold text."""

import io
import logging
import time
from dataclasses import replace

import pypdf

from core.text.secrets import mask
from facts.readers.document import MAX_TEXT_BYTES, Document, rows_of, too_much_text, unwrap
from facts.readers.speakers import attribute
from facts.source import UnreadableSource

MAX_PAGES = 2_000
MAX_PAGE_BYTES = 5_000_000
MAX_SECONDS = 120

# It reports each flaw that it works round, which cron would mail to the user.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def read(data: bytes) -> Document:
    pages = _page_texts(_open(data))
    empty = sum(1 for text in pages if not text.strip())
    if empty == len(pages):
        raise UnreadableSource("has no text, so it is probably a scan. Run it through OCR, such as ocrmypdf.")
    rows = [(page, row) for page, text in enumerate(pages, 1) for row in unwrap(rows_of(mask(text)))]
    kind, lines = attribute([row for _, row in rows])
    lines = [replace(line, place=f"page {rows[line.number - 1][0]}") for line in lines]
    warnings = (f"{empty} of {len(pages)} pages have no text. If they are scans, run it through OCR.",)
    return Document(kind, lines, warnings=warnings if empty else ())


def _open(data: bytes) -> pypdf.PdfReader:
    reader = pypdf.PdfReader(io.BytesIO(data))
    # One that only forbids printing or editing opens with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise UnreadableSource("is encrypted. Save a copy with no password.")
    if len(reader.pages) > MAX_PAGES:
        raise UnreadableSource(f"has more than the limit of {MAX_PAGES:,} pages. Split it.")
    return reader


def _page_texts(reader: pypdf.PdfReader) -> list[str]:
    deadline = time.process_time() + MAX_SECONDS

    def check_time(*_: object) -> None:
        # A small file can draw the same content without end.
        if time.process_time() > deadline:
            raise UnreadableSource(f"takes more than the limit of {MAX_SECONDS} s to read. Split it.")

    texts = []
    size = 0
    for number, page in enumerate(reader.pages, 1):
        contents = page.get_contents()
        if contents is not None and len(contents.get_data()) > MAX_PAGE_BYTES:
            raise UnreadableSource(
                f"page {number} unpacks to more than the limit of {MAX_PAGE_BYTES // 10**6} MB. "
                "Remove that page."
            )
        # A broken font table can give half of a character, which could not be stored.
        texts.append(page.extract_text(visitor_operand_before=check_time).encode(errors="replace").decode())
        check_time()
        size += len(texts[-1])
        if size > MAX_TEXT_BYTES:
            raise too_much_text()
    return texts
