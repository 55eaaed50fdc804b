"""All the visible text of HTML, a row for each block."""

import re
from collections.abc import Container
from typing import Any

from lxml import etree, html

from facts.source import UnreadableSource

_BLOCKS = (
    "p",
    "div",
    "br",
    "tr",
    "li",
    "dt",
    "dd",
    "hr",
    "pre",
    "blockquote",
    "section",
    "table",
    "ul",
    "ol",
)
_MARKERS = {"li": "- ", "tr": "| ", "h1": "# ", "h2": "## ", "h3": "### ", "h4": "#### ", "h5": "##### "}
_UNSEEN = (
    "//head | //script | //style | //template | //svg | //nav | //footer"
    " | //body//*[@hidden or contains(translate(@style, ' ', ''), 'display:none')]"
)
# Characters that lxml reads but refuses to store.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# No text holds these, since they are among the characters above.
_QUOTE_START, _QUOTE_END = "\x0e", "\x0f"


def parse_html(text: str) -> Any:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = html.document_fromstring(_CONTROLS.sub(" ", text).encode(), parser)
    # The parser gives up on the rest of such a page without raising.
    if any("depth" in error.message for error in parser.error_log):
        raise UnreadableSource("has tags nested more than the limit of 255 deep. Save it as text.")
    return page


def plain_rows(page: Any, quotes: Container[Any] = ()) -> list[str]:
    """The rows of the elements in `quotes` are marked with ">", as in plain mail."""
    for element in page.xpath(_UNSEEN):
        element.clear(keep_tail=True)
    pieces: list[str] = []
    in_row = preformatted = 0
    for event, element in etree.iterwalk(page, events=("start", "end")):
        opens = event == "start"
        if element in quotes:
            pieces.append(f"\n{_QUOTE_START if opens else _QUOTE_END}\n")
        # A table row is one row of text, unless the table only lays out the page.
        is_data_row = element.tag == "tr" and len(element) > 1 and element.find(".//table") is None
        if element.tag in _BLOCKS or element.tag in _MARKERS:
            in_row -= is_data_row and not opens
            starts_item = element.tag == "p" and opens and pieces[-1:] == ["- "]
            if not starts_item:
                pieces.append(" " if in_row else "\n")
            if opens and not in_row and element.tag in _MARKERS and (is_data_row or element.tag != "tr"):
                pieces.append(_MARKERS[element.tag])
            in_row += is_data_row and opens
        elif element.tag in ("td", "th") and in_row and not opens:
            pieces.append(" | ")
        if element.tag == "pre":
            preformatted += 1 if opens else -1
        text = (element.text if opens else element.tail) or ""
        if text.strip() or (text and pieces[-1:] != ["- "]):
            pieces.append(text if preformatted else re.sub(r"\s+", " ", text))
    rows = []
    depth = 0
    for row in (" ".join(row.split()) for row in "".join(pieces).split("\n")):
        if row in (_QUOTE_START, _QUOTE_END):
            depth += 1 if row == _QUOTE_START else -1
        elif row.strip("-#| ") or row == "--":
            rows.append("> " * depth + row)
    return rows
