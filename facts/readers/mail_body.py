"""The text of a mail's body, as rows."""

from typing import Any

from core.text.decoding import decode
from core.text.secrets import mask
from facts.readers.document import MAX_TEXT_BYTES, rows_of, too_much_text
from facts.source import UnreadableSource

_SIGNATURES = "//*[contains(@class, 'gmail_signature') or contains(@class, 'moz-signature')]"
_QUOTES = (
    "//blockquote[@type='cite' or contains(@class, 'gmail_quote')]"
    " | //*[contains(@class, 'yahoo_quoted') or contains(@class, 'protonmail_quote')][not(blockquote)]"
)


def body_rows(message: Any) -> list[str]:
    rows = rows_of(mask(_text(message).replace("\0", "")))
    # Only with its space is "--" sure to start a signature.
    return [row if row == "-- " else " ".join(row.split()) for row in rows]


def _text(part: Any) -> str:
    kind = part.get_content_type()
    if part.is_attachment() or not kind.startswith(("text/plain", "text/html", "multipart/")):
        return ""
    if part.is_multipart():
        texts = filter(str.strip, map(_text, part.iter_parts()))
        # Apple Mail cuts the text in two at each picture.
        return next(texts, "") if kind == "multipart/alternative" else "\n\n".join(texts)
    payload = part.get_payload(decode=True)
    if len(payload) > MAX_TEXT_BYTES:
        raise too_much_text()
    text = decode(payload, part.get_content_charset(""))
    if text is None:
        raise UnreadableSource("has a body that is binary, not text. Export it again.")
    if kind == "text/html" and text.strip():
        return _html_text(text)
    if str(part.get_param("format")).lower() == "flowed":
        return _unflow(rows_of(text), "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return text


def _html_text(text: str) -> str:
    from facts.readers.markup import parse_html, plain_rows

    page = parse_html(text)
    for element in page.xpath(_SIGNATURES):
        element.clear(keep_tail=True)
    return "\n".join(plain_rows(page, quotes=set(page.xpath(_QUOTES))))


def _unflow(rows: list[str], joint: str) -> str:
    """In format=flowed, a row that ends in a space goes on in the next."""
    pieces = []
    for row, following in zip(rows, [*rows[1:], ""], strict=True):
        flows = row.endswith(" ") and row != "-- " and not row.startswith(">") and following[:1] not in ">"
        pieces.append(row[:-1] + joint if flows else f"{row}\n")
    return "".join(pieces)
