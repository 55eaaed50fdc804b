"""What the sender of a mail wrote: no quoted replies, no signature."""

import re
from typing import NamedTuple

from facts.readers.document import unwrap

_ATTRIBUTION = re.compile(
    r"(?:On|Am|Le|El|Il|Op|Em|Den) (?=.*(?:\d{4}|\d:\d\d|@)).{5,250}"
    r"\b(?:(?:wrote|écrit|escribió|scritto|escreveu) ?|(?:schrieb|schreef|skrev)\b.{0,100}):"
    r"|.{1,150}> (?:wrote|writes):"
    r"|-{2,} On .{5,250} wrote -{2,}"
    # In any language, Gmail gives the time and then the address.
    r"|(?=.{0,60}\d:\d\d)(?=.{0,40}\d{4}).{5,200}<\S+@\S+>:"
)
_SEPARATOR = re.compile(r"(?i)-{2,} ?(?:original|forwarded) message ?-{2,}|begin forwarded message:")
_RULE = re.compile(r"-{4,}+|-{2,}+[^-]{1,40}+-{2,}+|_{20,}+")
# What mail programs call each header when they write it into the text.
_FIELDS = {
    word: field
    for field, words in {
        "from": "from,von,de,da,van,från,fra,от,差出人,发件人",
        "date": "date,sent,datum,gesendet,envoyé,fecha,enviado,enviado el,enviada em,data,inviato,verzonden,"
        "skickat,sendt,отправлено,送信日時,发送时间",
        "to": "to,an,à,para,a,aan,till,til,кому,宛先,收件人",
        "subject": "subject,betreff,objet,asunto,assunto,oggetto,onderwerp,ämne,emne,тема,件名,主题",
        "cc": "cc",
        "reply-to": "reply-to",
        "importance": "importance",
        "attachments": "attachments",
    }.items()
    for word in words.split(",")
}
_HEADER = re.compile(r"\*{0,2}([\w -]{1,12}?) ?(?::\*{0,2}(?: |$)|：)")
_MAX_HEADER_ROWS = 40
_DEVICE = re.compile(
    r"(?i)sent from (?:my \w+(?: \w+){0,3}|(?:mail|outlook) for .{1,40})\.?|get outlook for .{1,80}"
)
_SIGN_OFF = re.compile(
    r"(?i)--|(?:(?:best|kind|warm)(?: regards| wishes)?|regards"
    r"|(?:many )?thanks|thank you|cheers|sincerely)[,.!]?"
)
_DISCLAIMER = re.compile(
    r"(?i)not the intended recipient|intended (?:solely|only) for the|received this (?:\S+ )?in error"
)
_MAX_SIGNATURE_ROWS = 10


class Older(NamedTuple):
    # "from", "date", "to" and others.
    headers: dict[str, str]
    # The row after them.
    end: int


def own_paragraphs(rows: list[str]) -> list[str]:
    own = []
    index = 0
    while index < len(rows) and rows[index] != "-- " and not _starts_older_mail(rows, index):
        if length := _attribution_length(rows, index):
            index += length
            # Quoted text that is not marked runs to the end. Marked text may have answers in it.
            if not _following(rows, index).startswith(">"):
                break
            continue
        row = rows[index]
        index += 1
        introduces_quote = row.endswith(" wrote:") and _following(rows, index).startswith(">")
        if row.startswith(">From "):  # An mbox file writes a line that starts with "From" as ">From".
            own.append(row[1:])
        else:
            own.append("" if row.startswith(">") or introduces_quote or _DEVICE.fullmatch(row) else row)
    return unwrap(_without_sign_off(_without_disclaimer(own)))


def forwarded(rows: list[str]) -> tuple[dict[str, str], list[str]] | None:
    """The headers and paragraphs of the first older mail in the text of one that passes it on."""
    rows = [row.removeprefix(">").strip() for row in rows] if "> Begin forwarded message:" in rows else rows
    older = next(filter(None, (_older_at(rows, index) for index in range(len(rows)))), None)
    return (older.headers, own_paragraphs(rows[older.end :])) if older else None


def _following(rows: list[str], index: int) -> str:
    return next(filter(None, rows[index : index + 5]), "")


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
    if _SEPARATOR.fullmatch(rows[index]):
        return True
    starts = (index + 1, index + 2) if _RULE.fullmatch(rows[index]) else (index,)
    return any(_older_at(rows, start) for start in starts if start < len(rows))


def _field(row: str) -> tuple[str, str]:
    match = _HEADER.match(row)
    return (_FIELDS.get(match[1].lower(), ""), row[match.end() :]) if match else ("", "")


def _older_at(rows: list[str], start: int) -> Older | None:
    """Read a block of headers, which may have blank rows in it and long values wrapped."""
    if _field(rows[start])[0] != "from":
        return None
    headers: dict[str, str] = {}
    last, end = "", start
    for index in range(start, min(start + _MAX_HEADER_ROWS, len(rows))):
        row = rows[index]
        field, value = _field(row)
        if field and field not in headers:
            last, headers[field] = field, value
        elif not row:
            continue
        elif index == end and not field and _is_wrapped(headers[last], rows[index : index + 2]):
            headers[last] += f" {row}"
        else:
            break
        end = index + 1
    # Such fields alone make no mail header: "From: Berlin, To: Paris, Date: 4 May".
    is_mail = "subject" in headers or bool(re.search(r"@|\d:\d\d", " ".join(headers.values())))
    return Older(headers, end) if len(headers) >= 3 and is_mail else None


def _is_wrapped(value: str, following: list[str]) -> bool:
    if "@" in following[0] and (value.endswith((",", ";", "<")) or following[0].startswith("<")):
        return True
    return bool(_field(following[-1])[0])


def _without_disclaimer(rows: list[str]) -> list[str]:
    """Drop the last paragraph if it is a legal notice."""
    text, _, last = "\n".join(rows).rstrip().rpartition("\n\n")
    return text.split("\n") if text and _DISCLAIMER.search(last.replace("\n", " ")) else rows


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
