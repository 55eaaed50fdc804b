"""Mail: one message (.eml, or in a Maildir) or a mailbox."""

import codecs
import datetime as dt
import email
import re
from collections.abc import Iterator
from email.message import EmailMessage
from email.policy import EmailPolicy
from email.utils import getaddresses, parsedate_tz
from pathlib import Path
from typing import Any, NamedTuple

from core.text.decoding import decode
from core.text.secrets import mask
from facts.dates.calendar import calendar_dates, make_date
from facts.names import same_person
from facts.readers import load
from facts.readers.document import Document, text_of
from facts.readers.mail_body import body_rows
from facts.readers.mail_quoting import Body
from facts.readers.mail_voices import Part, parts_of
from facts.readers.stamps import in_local_time
from facts.source import Line, UnreadableSource

MAX_MESSAGES = 20_000
MAX_HEADER_CHARACTERS = 10_000
LIST_HEADERS = ("List-Id", "List-Post", "Mailing-List")
REPLY_HEADERS = (
    "From",
    "To",
    "Cc",
    "Reply-To",
    "Subject",
    "Message-ID",
    "In-Reply-To",
    "References",
    *LIST_HEADERS,
)

# Thunderbird writes "From " with nothing after it, and its export adds an escaped one below.
_MESSAGE_START = re.compile(
    rb"^From (?:[^\n]{0,300}?\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b[^\n]{0,60}|[ -]{0,3}|\S{1,300}@\S{1,300})\n"
    rb"(?:>From [^\n]{0,300}\n)?(?=[\w-]{1,80}:)",
    re.MULTILINE,
)
# Thunderbird keeps a deleted message in the file, with this bit of its status set.
_DELETED = re.compile(rb"(?:.+\n){0,5}X-Mozilla-Status: \w{3}[89a-f]\n")
_REPLY_PREFIX = r"(?:re|aw|sv|vs|antw|odp|res|r|回复|答复) ?[:：]"
# Gateways put tags such as "[EXT]" or "EXT:" before the subject.
_TAGS = rf"(?:\[[^\]]{{0,80}}\]:? ?|(?!{_REPLY_PREFIX})\w{{1,12}}: ){{0,5}}"
_FORWARD = re.compile(rf"(?i){_TAGS}(?:fwd?|wg|tr|rv|enc|vb|doorst|pd|转发|転送) ?[:：]")
_REPLY = re.compile(rf"(?i){_TAGS}{_REPLY_PREFIX}")
_FAMILY_NAME_FIRST = re.compile(r"(?:^|(?<=>,)) *([\w'’-]+, [\w'’. -]+?) *(?=<)")


class _Policy(EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        # The time to parse a header grows with the square of its length.
        value = value[:MAX_HEADER_CHARACTERS]
        if not value.isascii():
            value = decode(value.encode(errors="surrogateescape")) or ""
        is_addresses = name.lower() in ("from", "to", "cc")
        return super().header_fetch_parse(name, _standard(value) if is_addresses else value)


def _standard(addresses: str) -> str:
    """Rewrite a list as Outlook shows it: "Reyes, Dana [mailto:dana@example.com]; Omar <…>"."""
    addresses = re.sub(r"\[mailto:([^\]]{1,200})\]", r"<\1>", addresses)
    return _FAMILY_NAME_FIRST.sub(r'"\1" ', addresses if ":" in addresses else addresses.replace(";", ","))


_POLICY: Any = _Policy()


class _Message(NamedTuple):
    headers: dict[str, str]
    date: dt.date | None
    lines: list[Line]


def read(data: bytes) -> Document:
    messages, warnings = _messages(data)
    dates = [message.date for message in messages if message.date]
    title = messages[0].headers["Subject"] if len(messages) == 1 else ""
    lines = [line for message in messages for line in message.lines]
    return Document("mail", lines, title, max(dates, default=None), warnings=warnings)


def headers_at(path: Path, line_number: int) -> dict[str, str]:
    """Return REPLY_HEADERS of the message that holds a line of the Source, each on one line or ""."""
    for message in _messages(load(path)[0])[0]:
        if message.lines and message.lines[0].number <= line_number <= message.lines[-1].number:
            return message.headers
    raise UnreadableSource(f"has no line {line_number}. It has changed since it was read.")


def _messages(data: bytes) -> tuple[list[_Message], tuple[str, ...]]:
    chunks = _split(data)
    messages: list[_Message] = []
    unread = []
    number = 1
    for position, chunk in enumerate(chunks, 1):
        if _DELETED.match(chunk):
            continue
        above = messages[-1].headers["Message-ID"] if messages else ""
        try:
            messages.append(_message(chunk, number, f"message {position}" if len(chunks) > 1 else "", above))
        except Exception as error:
            # The parser raises errors of many types on a damaged message, which must cost only itself.
            cause = error if isinstance(error, UnreadableSource) else "is damaged. Export it again."
            if len(chunks) == 1:
                raise UnreadableSource(str(cause)) from error
            unread.append(f"message {position} {cause}")
        else:
            number += len(messages[-1].lines)
    if len(unread) > 5:
        unread[5:] = [f"{len(unread) - 5} more messages could not be read."]
    return messages, tuple(unread)


def _split(data: bytes) -> list[bytes]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = text_of(data).encode()
    data = data.removeprefix(codecs.BOM_UTF8).lstrip().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not _MESSAGE_START.match(data):
        return [data] if data else []
    chunks = _MESSAGE_START.split(data, MAX_MESSAGES + 1)[1:]
    if len(chunks) > MAX_MESSAGES:
        raise UnreadableSource(
            f"has more than the limit of {MAX_MESSAGES:,} messages. Export a shorter period."
        )
    return chunks


def _message(data: bytes, first_number: int, place: str, id_above: str) -> _Message:
    message = email.message_from_bytes(data, EmailMessage, policy=_POLICY)
    headers = {name: _header(message, name) for name in REPLY_HEADERS}
    if not any(headers.values()):
        raise UnreadableSource("has no mail headers. If it is plain text, rename it to end in .txt.")
    is_sealed = message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime")
    if is_sealed or b"\n\n-----BEGIN PGP MESSAGE-----\n" in data:
        raise UnreadableSource("is encrypted. Save a decrypted copy.")
    date = _date(_header(message, "Date"))
    lines: list[Line] = []
    # A quote adds nothing to the mail itself, directly above.
    follows_answered = bool(id_above) and id_above == headers["In-Reply-To"]
    for sender, recipients, day, part in _parts(message, date):
        senders, addressees = _names(sender), _names(recipients)
        speaker = senders[0] if senders else ""
        addressee = addressees[0] if len(addressees) == 1 else ""
        if part.quoted and follows_answered and not lines:
            continue
        for text in part.paragraphs:
            number = first_number + len(lines)
            lines.append(Line(number, text, speaker, "", place, day, addressee, quoted=part.quoted))
    return _Message(headers, date, lines)


def _parts(message: Any, date: dt.date | None) -> Iterator[tuple[str, str, dt.date | None, Part]]:
    """Sender, recipients and date of each part of the message, and of those attached to it."""
    sender, to, subject = (_header(message, name) for name in ("From", "To", "Subject"))
    is_reply, says_forward = bool(_REPLY.match(subject)), bool(_FORWARD.match(subject))

    def is_forward(body: Body) -> bool:
        if says_forward or body.says_forwarded:
            return True
        # With its subject edited, only this tells the two apart: a reply goes back to the author.
        authors = _names(_one_address(body.headers.get("from", "")))
        recipients = _names(to) + _names(_header(message, "Cc"))
        goes_back = any(same_person(author, name) for author in authors for name in recipients)
        return body.has_header_block and not (is_reply or goes_back)

    parts = list(parts_of(body_rows(message), next(iter(_names(sender)), ""), is_forward))
    # A short request is sometimes all in the subject.
    if subject and not (
        is_reply or says_forward or any(part.paragraphs for part in parts if not part.quoted)
    ):
        parts.append(Part(None, [subject]))
    for part in parts:
        if part.headers is None:
            yield sender, to, date, part
        else:
            author, sent = _one_address(part.headers.get("from", "")), _date(part.headers.get("date", ""))
            yield author, _standard(part.headers.get("to", "")), sent or date, part
    # A report of a failed delivery encloses the user's own mail.
    for attached in () if message.get_content_subtype() == "report" else message.iter_attachments():
        if attached.get_content_type() == "message/rfc822":
            inner = attached.get_content()
            yield from _parts(inner, _date(_header(inner, "Date")) or date)


def _one_address(author: str) -> str:
    # One person, so a comma is inside the name.
    return _standard(author if "@" in author or not author else f"{author} <>")


def _header(message: EmailMessage, name: str) -> str:
    return mask(" ".join(str(message.get(name, "")).split()))


def _date(header: str) -> dt.date | None:
    """The day as the sender saw it, which is what their "tomorrow" counts from."""
    if (parts := parsedate_tz(header)) and (day := make_date(*parts[:3])):
        # Servers write UTC whatever the sender's clock showed, and the user's own is the best guess at that.
        if re.search(r"(?:[+-]0000|GMT|UTC?)\)?$", header):
            return dt.date.fromisoformat(in_local_time(f"{day}T{parts[3]:02}:{parts[4]:02}Z")[:10])
        return day
    days = [day for found in calendar_dates(header[:200]) if found.year for day in found.in_year(found.year)]
    return days[0] if len(days) == 1 else None


def _names(header: str) -> list[str]:
    names = []
    for name, address in getaddresses([header[:MAX_HEADER_CHARACTERS]]):
        name = name.strip("'\" ")
        if not name or "@" in name:
            name = address.partition("@")[0].replace(".", " ").title()
        # Directories write "Reyes, Dana".
        family, _, given = name.partition(", ")
        names.append(f"{given} {family}" if given.istitle() and given.isalpha() else name)
    return [name for name in names if name]
