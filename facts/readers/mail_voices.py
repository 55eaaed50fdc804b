"""Who wrote each part of a mail's text: its sender, or the author of a mail that it forwards or answers."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from facts.readers.document import unwrap
from facts.readers.mail_quoting import Body, split_body
from facts.readers.mail_signature import without_signature
from facts.words import words

# Of a forwarded thread.
MAX_OLDER_MAILS = 100
# Of a quoted mail, before each answer to it.
QUOTED_PARAGRAPHS = 20

_ANSWERS_BELOW = re.compile(
    r"(?i)\bin-?line\b|\bin (?:red|blue|green|bold|caps)\b"
    r"|\b(?:answers?|comments?|repl\w+|responses?) below\b"
)


class Part(NamedTuple):
    # "from", "date" and "to" of an older mail. None for the sender's own words.
    headers: dict[str, str] | None
    paragraphs: list[str]
    # Only there to show what is being answered.
    quoted: bool = False


def parts_of(rows: list[str], sender: str, is_forward: Callable[[Body], bool]) -> Iterator[Part]:
    """Yield the parts in the order to read them: what is answered comes before its answer."""
    body = split_body(rows)
    own = list(_own_parts(body, sender, None))
    if is_forward(body):
        yield from own
        yield from _forwarded(body)
        return
    older = split_body(body.older).own_rows()
    if answered := list(_tagged_answers(older, sender, body.headers)):
        yield from own + answered
    elif body.has_header_block and any(_ANSWERS_BELOW.search(row) for row in body.own_rows()):
        # Only their colour set the answers apart, so the text is kept as nobody's.
        yield from [*own, Part({}, unwrap(older))]
    else:
        if not any(part.quoted for part in own):
            yield _quoted(older, body.headers)
        yield from own


def _own_parts(body: Body, author: str, headers: dict[str, str] | None) -> Iterator[Part]:
    for is_quote, rows in body.runs:
        if is_quote:
            yield _quoted(split_body(rows).own_rows(), body.headers)
        else:
            yield Part(headers, unwrap(without_signature(rows, author)))


def _quoted(rows: list[str], headers: dict[str, str]) -> Part:
    paragraphs = unwrap(without_signature(rows, headers.get("from", "")))
    return Part(headers, paragraphs[:QUOTED_PARAGRAPHS], quoted=True)


def _forwarded(body: Body) -> Iterator[Part]:
    """All of a forwarded thread is new to its reader. The oldest mail comes first."""
    mails: list[list[Part]] = []
    while body.older and len(mails) < MAX_OLDER_MAILS:
        headers, body = body.headers, split_body(body.older)
        mails.append(list(_own_parts(body, headers.get("from", ""), headers)))
    for parts in reversed(mails):
        yield from parts


def _tagged_answers(rows: list[str], sender: str, headers: dict[str, str]) -> Iterator[Part]:
    """Outlook marks no quote, so people put their name or initials before what they write into one."""
    names = words(sender)
    if not names:
        return
    initials = "".join(name[0] for name in names).upper()
    tags = "|".join(map(re.escape, (sender, names[0], initials)))
    # "Dana:" is not among them, since the older mail may address her so.
    tag = re.compile(rf"(?i:\[(?:{tags})\]|<(?:{tags})>|^(?:{tags}) ?>+):? *|^{re.escape(initials)}: +")
    asked: list[str] = []
    answer: list[str] = []
    for row in [*rows, ""]:
        before, *after = tag.split(row, maxsplit=1)
        if answer and not after and len(unwrap([answer[-1], row])) == 1 and row:
            answer.append(row)
            continue
        if answer:
            yield Part(None, unwrap(answer))
        asked.append(before)
        answer = after
        if after:
            yield Part(headers, unwrap(asked)[-QUOTED_PARAGRAPHS:], quoted=True)
            asked = []
