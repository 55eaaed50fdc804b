"""What a reviewer is shown of a source: the cited lines, and enough around them to decide."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from facts.outline import continues, parents
from facts.ranking import without_urls
from facts.source import Line, Source

# Lines around a finding's first quote, where a request, a refusal or a correction would stand.
BEFORE, AFTER = 2, 2
# Characters of each such line, and of a long cited line on each side of the quote.
NEIGHBOUR, AROUND_QUOTE = 140, 200


@dataclass(frozen=True)
class Citation:
    source: Source
    # Indexes into the source's lines.
    span: range
    quote: str
    # When the lane first saw the lines, if the file does not date them.
    appeared: dt.date | None = None

    @property
    def lines(self) -> Sequence[Line]:
        return self.source.lines[self.span.start : self.span.stop]

    @property
    def date(self) -> dt.date:
        return self.appeared or self.source.date_of(self.lines[0])


def context(citations: Sequence[Citation], also: Iterable[tuple[int, str]] = ()) -> str:
    """Return the citations of one source in its order. `also` are more lines, each with a word to show."""
    source, first = citations[0].source, citations[0].span
    lines = source.lines
    shown: dict[int, str] = {}
    for index in range(max(first.start - BEFORE, 0), first.start):
        shown[index] = _end_of(_text(source, index))
    last = max(citation.span.stop for citation in citations)
    for index in (*parents(source)[first.start], *range(first.stop, first.stop + AFTER), last):
        if index < len(lines):
            shown[index] = _start_of(_text(source, index))
    for index, word in also:
        shown[index] = _around(_text(source, index), [word], NEIGHBOUR // 3)
    for citation in citations:
        for index in citation.span:
            quotes = [each.quote for each in citations if index in each.span]
            whole = len(citation.span) > 1
            shown[index] = (
                _text(source, index) if whole else _around(_text(source, index), quotes, AROUND_QUOTE)
            )
    rows = [f"To: {lines[first.start].addressee}"] if lines[first.start].addressee else []
    previous = None
    for index in sorted(shown):
        speaker = lines[index].speaker
        if previous == index - 1 and (
            continues(lines, index) or (speaker and speaker == lines[previous].speaker)
        ):
            rows[-1] += f" {shown[index].strip()}"
        else:
            if previous not in (None, index - 1):
                rows.append("…")
            rows.append(f"{speaker}: {shown[index]}" if speaker else shown[index])
        previous = index
    return "\n".join(rows)


def _text(source: Source, index: int) -> str:
    line = source.lines[index]
    text = line.text if line.speaker else line.label + line.text
    return text if source.kind == "code" else without_urls(text)


def _start_of(text: str) -> str:
    return text if len(text) <= NEIGHBOUR else text[:NEIGHBOUR].rsplit(" ", 1)[0] + "…"


def _end_of(text: str) -> str:
    return text if len(text) <= NEIGHBOUR else "…" + text[-NEIGHBOUR:].split(" ", 1)[-1]


def _around(text: str, quotes: list[str], margin: int) -> str:
    """Cut a long line down to its quotes and some characters on each side."""
    if len(text) <= sum(map(len, quotes)) + 2 * margin:
        return text
    from rapidfuzz import fuzz

    starts, ends = [], []
    for quote in map(without_urls, quotes):
        found = fuzz.partial_ratio_alignment(quote[:200].lower(), text.lower())
        starts.append(found.dest_start if found else 0)
        ends.append(starts[-1] + len(quote))
    start, end = max(min(starts) - margin, 0), max(ends) + margin
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
