"""What a tool returns: passages of files, queue items, decisions and facts."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Literal

from core.report import Evidence
from facts.passages import Passage
from review.quotes import cut
from review.reports import describe

Kind = Literal["source", "queue", "decision", "fact"]


class ToolError(Exception):
    """The message tells the caller what was wrong, and what to send instead."""


@dataclass(frozen=True)
class Quote:
    kind: Kind
    text: str
    # Where a person finds it.
    location: str
    path: str | None = None
    lines: tuple[int, int] | None = None
    speaker: str | None = None
    date: dt.date | None = None
    # For a queue item or a decision: what the quote stands behind.
    task: str | None = None


@dataclass(frozen=True)
class Entry:
    # What a model reads.
    shown: str
    quote: Quote
    # How much of the words asked for it touches, from 0 to 1.
    coverage: float = 0
    # None for a record: a queue item, a decision or a fact.
    passage: Passage | None = None
    # The decision now in force, if this holds one that was replaced.
    newer: Quote | None = None


@dataclass(frozen=True)
class Found:
    entries: list[Entry]
    # Set when there is more than these. It says how to get the rest.
    partial: str = ""
    # What could not be searched.
    gaps: list[str] = field(default_factory=list)


def first_of(entries: list[Entry], limit: int) -> Found:
    if len(entries) <= limit:
        return Found(entries)
    return Found(entries[:limit], f"These are {limit} of {len(entries)}. Narrow the call to get others.")


def evidence_for(passage: Passage, source_id: int = 0) -> Evidence:
    first = passage.lines[0]
    return Evidence(
        source=source_id,
        quote=cut(passage.lines),
        lines=(first.number, passage.lines[-1].number),
        speaker=first.speaker or None,
        date=passage.source.date_of(first),
        place=first.place or None,
    )


def quote_of(passage: Passage) -> Quote:
    cited, path = evidence_for(passage), str(passage.source.path)
    location = f"{path}, {describe.where(cited)}, {cited.date}"
    return Quote("source", cited.quote, location, path, cited.lines, cited.speaker, cited.date)
