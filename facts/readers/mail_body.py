"""The text of a mail's body, as rows."""

from typing import Any

from core.text.secrets import mask
from facts.readers.document import rows_of, text_of

# Mail programs state these whatever they send, or send the larger set that Windows has.
_MEANT = {"iso-8859-1": "ascii", "windows-1252": "ascii", "gb2312": "gb18030", "shift_jis": "cp932"}
_QUOTED_HTML = (
    "//blockquote[@type='cite' or contains(@class, 'gmail_quote')]"
    " | //*[contains(@class, 'gmail_signature') or contains(@class, 'moz-signature')"
    " or contains(@class, 'yahoo_quoted') or contains(@class, 'protonmail_quote')]"
)


def body_rows(message: Any, *, is_forward: bool) -> list[str]:
    rows = rows_of(mask(_text(message, is_forward).replace("\0", "")))
    # Only with its space is "--" sure to start a signature.
    return [row if row == "-- " else " ".join(row.split()) for row in rows]


def _text(part: Any, is_forward: bool) -> str:
    kind = part.get_content_type()
    if part.is_attachment() or not kind.startswith(("text/plain", "text/html", "multipart/")):
        return ""
    if part.is_multipart():
        texts = (text for inner in part.iter_parts() if (text := _text(inner, is_forward)).strip())
        # Apple Mail cuts the text in two at each picture.
        return next(texts, "") if kind == "multipart/alternative" else "\n\n".join(texts)
    text = _decode(part.get_payload(decode=True), part.get_content_charset("ascii"))
    if kind == "text/html" and text.strip():
        return _html_text(text, is_forward)
    if str(part.get_param("format")).lower() == "flowed":
        return _unflow(rows_of(text), "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return text


def _decode(payload: bytes, charset: str) -> str:
    try:
        return payload.decode(_MEANT.get(charset, charset))
    except (LookupError, ValueError):
        return text_of(payload)


def _html_text(text: str, is_forward: bool) -> str:
    from facts.readers.markup import parse_html, plain_rows

    page = parse_html(text)
    for element in page.xpath(_QUOTED_HTML):
        # A forwarded mail is quoted like a reply, but is there to be read.
        if not is_forward or "signature" in element.get("class", "") or element.xpath("ancestor::blockquote"):
            element.clear(keep_tail=True)
            element.text = ">"
    return "\n".join(plain_rows(page))


def _unflow(rows: list[str], joint: str) -> str:
    """In format=flowed, a row that ends in a space goes on in the next."""
    pieces = []
    for row, following in zip(rows, [*rows[1:], ""], strict=True):
        flows = row.endswith(" ") and row != "-- " and not row.startswith(">") and following[:1] not in ">"
        pieces.append(row[:-1] + joint if flows else f"{row}\n")
    return "".join(pieces)
