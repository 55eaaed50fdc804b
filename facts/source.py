"""A source as every step sees it: numbered lines with speaker and date."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

T = TypeVar("T")
Kind = Literal["transcript", "note", "mail", "code"]


class UnreadableSource(Exception):
    """One file cannot be read. The message says why and what to do, without the path."""


@dataclass(frozen=True, slots=True)
class Line:
    # 1-based and rising; the line of the file itself for plain text and Markdown.
    number: int
    # Never blank. Secrets are already masked.
    text: str
    speaker: str = ""
    # What stood before the text in the file ("[00:04] Dana: ", or a row of its own), for a quote to include.
    label: str = ""
    # Where a person finds it when the number means nothing to them: "00:12:31", "page 3".
    place: str = ""
    # Set where one file holds several days: a mailbox, or a running log with dated headings.
    date: dt.date | None = None
    # Whom "you" means, where the file says so: the only recipient of a mail.
    addressee: str = ""
    # Of an older mail that a reply quotes. It shows what is answered, and is never read as new text.
    quoted: bool = False
    # The day it was written, as far as that is known, where the file does not date it.
    appeared: dt.date | None = None


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    sha256: str
    kind: Kind
    title: str
    lines: tuple[Line, ...]
    # From the content or the file name when `dated`, else the day it was last saved.
    date: dt.date
    dated: bool
    # Written by this pipeline: the frontmatter has `generated_by: nightlanes`.
    generated: bool = False
    # What the report should say of it, such as a date that can be read two ways.
    warnings: tuple[str, ...] = ()
    # The user's name, where it was put in for a speaker that the file calls "Me" or "You".
    me: str = ""
    # As a note's properties list them.
    attendees: tuple[str, ...] = ()
    # Set when a note says only when it was begun. It may have grown ever since.
    created: dt.date | None = None

    def date_of(self, line: Line) -> dt.date:
        return line.date or line.appeared or self.date

    def dates(self, line: Line) -> bool:
        """Whether the file itself says which day the line is from."""
        return bool(line.date) or (self.dated and not line.appeared)


def once_a_source(work: Callable[[Source], T]) -> Callable[[Source], T]:
    """Remember the result for the latest source, by identity: hashing one would read all its lines."""
    latest: tuple[Source, T] | None = None

    def remembered(source: Source) -> T:
        nonlocal latest
        if latest is None or latest[0] is not source:
            latest = (source, work(source))
        return latest[1]

    return remembered
