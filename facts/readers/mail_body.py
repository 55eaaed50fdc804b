"""What the sender of a mail wrote: no quoted replies, no signature."""

import re
from email.message import EmailMessage
from typing import NamedTuple

from core.secrets import mask
from facts.readers.document import rows_of, text_of, unwrap

_ATTRIBUTION = re.compile(
    r"(?:On|Am|Le|El|Il|Op|Em) (?=.*\d).{5,250}"
    r"\b(?:wrote|schrieb|écrit|escribió|scritto|schreef|escreveu)\b.{0,100}:"
    r"|.{1,150}> (?:wrote|writes):"
)
_SEPARATOR = re.compile(r"(?i)-{2,} ?(?:original|forwarded) message ?-{2,}|begin forwarded message:|_{20,}")
_HEADER = re.compile(
    r"(?i)\*{0,2}(from|von|de|sent|gesendet|envoyé|date|to|an|à|cc|reply-to|subject) ?:\*{0,2} "
)
_SIGNATURE = re.compile(r"(?i)--|sent from (?:my|mail for|outlook) .{1,40}|get outlook for .{1,80}")
_SIGN_OFF = re.compile(
    r"(?i)(?:(?:best|kind|warm)(?: regards| wishes)?|regards"
    r"|(?:many )?thanks|thank you|cheers|sincerely)[,.!]?"
)
_MAX_SIGNATURE_ROWS = 10
_QUOTED_HTML = (
    "//blockquote[@type='cite' or contains(@class, 'gmail_quote')]"
    " | //*[contains(@class, 'gmail_signature') or contains(@class, 'moz-signature')"
    " or contains(@class, 'yahoo_quoted') or contains(@class, 'protonmail_quote')]"
)


class Forwarded(NamedTuple):
    # Lower-case names, as the sender's mail program wrote them into the text.
    headers: dict[str, str]
    paragraphs: list[str]


def body_rows(message: EmailMessage) -> list[str]:
    part = message.get_body(preferencelist=("plain", "html"))
    payload = part.get_payload(decode=True) if part is not None else None
    if part is None or not isinstance(payload, bytes) or not payload.strip():
        return []
    text = _decode(payload, part.get_content_charset())
    if part.get_content_subtype() == "html":
        text = _html_text(text)
    elif str(part.get_param("format")).lower() == "flowed":
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = _unflow(rows_of(text), joint)
    return [" ".join(row.split()) for row in rows_of(mask(text.replace("\0", "")))]


def own_paragraphs(rows: list[str]) -> list[str]:
    own = []
    index = 0
    while index < len(rows) and not _starts_older_mail(rows, index) and not _SIGNATURE.fullmatch(rows[index]):
        if length := _attribution_length(rows, index):
            index += length
            following = next((row for row in rows[index : index + 5] if row), "")
            # Quoted text that is not marked runs to the end. Marked text may have answers in it.
            if not following.startswith(">"):
                break
            continue
        row = rows[index]
        # A mailbox escapes a row that starts with "From".
        own.append(row[1:] if row.startswith(">From ") else "" if row.startswith(">") else row)
        index += 1
    return unwrap(_without_sign_off(own))


def forwarded(rows: list[str]) -> Forwarded | None:
    """The first older mail in the text of one that passes it on."""
    rows = [row.removeprefix(">").strip() for row in rows] if "> Begin forwarded message:" in rows else rows
    start = next((index for index in range(len(rows)) if _is_header_block(rows, index)), None)
    if start is None:
        return None
    headers = {}
    end = start
    while end < len(rows) and (match := _HEADER.match(rows[end])):
        headers[match[1].lower()] = rows[end][match.end() :]
        end += 1
    return Forwarded(headers, own_paragraphs(rows[end:]))


def _decode(payload: bytes, charset: str | None) -> str:
    # Mail programs often state no charset, or these two whatever they send.
    trusted = None if charset in ("iso-8859-1", "windows-1252") else charset
    try:
        return payload.decode(trusted or "ascii")
    except (LookupError, ValueError):
        return text_of(payload)


def _html_text(text: str) -> str:
    from facts.readers.markup import parse_html, plain_rows

    page = parse_html(text)
    for element in page.xpath(_QUOTED_HTML):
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


def _attribution_length(rows: list[str], index: int) -> int:
    """How many rows "On Monday, Dana wrote:" takes, or 0 if it does not start here."""
    if rows[index].startswith(">"):
        return 0
    if _ATTRIBUTION.fullmatch(rows[index]):
        return 1
    pair = rows[index : index + 2]
    is_wrapped = pair[0][2:3] == " " and not pair[0].endswith(".") and not pair[-1].startswith(("On ", ">"))
    return 2 if is_wrapped and _ATTRIBUTION.fullmatch(" ".join(pair)) else 0


def _starts_older_mail(rows: list[str], index: int) -> bool:
    if rows[index].startswith("_"):
        return bool(_SEPARATOR.fullmatch(rows[index])) and _is_header_block(rows, index + 1)
    return bool(_SEPARATOR.fullmatch(rows[index])) or _is_header_block(rows, index)


def _is_header_block(rows: list[str], index: int) -> bool:
    block = rows[index : index + 3]
    opens = len(block) == 3 and block[0].lstrip("*").lower().startswith(("from:", "von:", "de :", "de:"))
    return opens and all(map(_HEADER.match, block))


def _without_sign_off(rows: list[str]) -> list[str]:
    """Drop "Best regards," and the name and address under it, but never a sentence such as a P.S."""
    filled = [index for index, row in enumerate(rows) if row]
    for index in reversed(filled[1:][-_MAX_SIGNATURE_ROWS:]):
        row = rows[index]
        if _SIGN_OFF.fullmatch(row):
            return rows[:index]
        plain_words = sum(word.islower() and word.strip(".,'’").isalpha() for word in row.split())
        if plain_words + row.endswith((".", "?", "!")) > 1 or re.match(r"(?i)[-*•] \S+ |\d\. |p\.?s\b", row):
            break
    return rows
