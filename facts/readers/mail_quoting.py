"""Parts what a mail's sender wrote from the older mail that it quotes or forwards."""

import re
from typing import NamedTuple

from facts.readers.display_names import could_be_name

_ATTRIBUTION = re.compile(
    r"(?:On|Am|Le|El|Il|Op|Em|Den) (?=.*(?:\d{4}|\d:\d\d|@)).{5,250}"
    r"\b(?:(?:wrote|écrit|escribió|scritto|escreveu) ?|(?:schrieb|schreef|skrev)\b.{0,100}):"
    r"|.{1,150}> (?:wrote|writes):"
    r"|-{2,}+ On .{5,250} wrote -{2,}+"
    # In any language, Gmail gives the time and then the address.
    r"|(?=.{0,60}\d:\d\d)(?=.{0,40}\d{4}).{5,200}<\S+@\S+>:"
)
_SEPARATOR = re.compile(r"(?i)-{2,}+ ?(?:original|forwarded) message ?-{2,}+|begin forwarded message:")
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
_WROTE = re.compile(r"\b(?:wrote|writes|a écrit|escribió|ha scritto|escreveu|schrieb|schreef|skrev)\b|<.*")


class Older(NamedTuple):
    # "from", "date", "to" and others.
    headers: dict[str, str]
    # The row after them.
    end: int


class Body(NamedTuple):
    # In order: whether the rows were marked as quoted, and the rows without the marks.
    runs: list[tuple[bool, list[str]]]
    # The older mail that follows them, and what is said of it or of the quoted rows.
    older: list[str]
    headers: dict[str, str]
    has_header_block: bool
    says_forwarded: bool

    def own_rows(self) -> list[str]:
        return [row for is_quote, rows in self.runs if not is_quote for row in rows]


def split_body(rows: list[str]) -> Body:
    runs: list[tuple[bool, list[str]]] = []
    attribution = ""
    in_signature = False
    index = 0
    while index < len(rows) and not _starts_older_mail(rows, index):
        if length := _attribution_length(rows, index):
            attribution = " ".join(rows[index : index + length])
            index += length
            # Quoted text that is not marked runs to the end. Marked text may have answers in it.
            if not _following(rows, index).startswith(">"):
                break
            continue
        row = rows[index]
        index += 1
        # A mailbox escapes a row that starts with "From ".
        is_quote = row.startswith(">") and not row.startswith(">From ")
        in_signature |= row == "-- "
        if in_signature and not is_quote:
            continue
        if runs and (not row or runs[-1][0] == is_quote):
            runs[-1][1].append(_unmarked(row))
        elif row:
            runs.append((is_quote, [_unmarked(row)]))
    older = rows[index:]
    if not older and runs and runs[-1][0]:
        older = runs.pop()[1]
    return _with_older(runs, older, attribution)


def _with_older(runs: list[tuple[bool, list[str]]], older: list[str], attribution: str) -> Body:
    start = 0
    while start < len(older) and (
        not older[start] or _SEPARATOR.fullmatch(older[start]) or _RULE.fullmatch(older[start])
    ):
        start += 1
    says_forwarded = any("forwarded" in row.lower() for row in older[:start])
    older = older[start:]
    # Apple Mail marks a forwarded mail as quoted, and Yahoo quotes the attribution too.
    if older and says_forwarded and older[0].startswith(">"):
        older = [_unmarked(row) for row in older]
        older = older[next((at for at, row in enumerate(older) if row), 0) :]
    if older and (block := _older_at(older, 0)):
        return Body(runs, older[block.end :], block.headers, True, says_forwarded)
    if older and not attribution and (length := _attribution_length(older, 0)):
        attribution, older = " ".join(older[:length]), older[length:]
    return Body(runs, older, {"from": _author(attribution), "date": attribution}, False, says_forwarded)


def _unmarked(row: str) -> str:
    return row.removeprefix(">").lstrip()


def _author(attribution: str) -> str:
    """The name stands after the date and time."""
    name = re.split(r"\d(?: ?[AP]M)?\)?,? ", _WROTE.sub("", attribution[:300]))[-1].strip(' ,:-"')
    return name if could_be_name(name) else ""


def _following(rows: list[str], index: int) -> str:
    return next(filter(None, rows[index : index + 5]), "")


def _attribution_length(rows: list[str], index: int) -> int:
    """How many rows "On Monday, Dana wrote:" takes, or 0 if it does not start here."""
    if rows[index].startswith(">"):
        return 0
    if _ATTRIBUTION.fullmatch(rows[index]):
        return 1
    if rows[index].endswith(" wrote:") and _following(rows, index + 1).startswith(">"):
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
