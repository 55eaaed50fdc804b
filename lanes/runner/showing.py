"""How a source is shown to a worker."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from facts.outline import as_written, continues, parents
from facts.passages import word_count
from facts.ranking import without_urls
from facts.source import Source

# The words shown before and after a place. In talk, the subject is often several turns back.
AROUND = {"transcript": (130, 35), "mail": (100, 30)}
AROUND_IN_A_NOTE = (45, 25)


def numbered(source: Source, span: range) -> str:
    """Return the lines under the source's title, each after its number, for a worker to cite."""
    rows = [] if source.kind == "code" else [f"Title: {source.title}"]
    for number, indexes in groupby(_with_parents(source, span), lambda index: source.lines[index].number):
        first, *rest = indexes
        rows.append(" ".join([str(number), _row(source, first), *(_text(source, index) for index in rest)]))
    return "\n".join(rows)


def excerpt(source: Source, indexes: Iterable[int]) -> str:
    """Return the lines in few tokens: no numbers, and a speaker's name only where it changes."""
    rows: list[str] = []
    previous = None
    for index in indexes:
        if previous == index - 1 and _runs_on(source, index):
            rows[-1] += f" {_text(source, index).strip()}"
        else:
            if previous not in (None, index - 1):
                rows.append("…")
            rows.append(_row(source, index))
        previous = index
    return "\n".join(rows)


def window_text(source: Source, window: range) -> str:
    title = [f"Subject: {source.title}"] if source.kind == "mail" else []
    return "\n".join([*title, excerpt(source, _with_parents(source, window))])


def sentence(source: Source, index: int) -> range:
    """Return the line with the rest of its sentence, where a note was wrapped to fit a margin."""
    start, stop = index, index + 1
    if source.kind != "transcript":
        while index - start < 2 and continues(source.lines, start):
            start -= 1
        while stop - index < 4 and continues(source.lines, stop):
            stop += 1
    return range(start, stop)


def windows(source: Source, places: Iterable[int]) -> Iterator[range]:
    """Yield the lines to show for each place, which must be in order.

    A place close to the last keeps that window's start, so that the server has read most of it already.
    """
    before, after = AROUND.get(source.kind, AROUND_IN_A_NOTE)
    last = range(0)
    for index in places:
        own = sentence(source, index)
        start = _reach(source, own.start, -1, before)
        stop = _reach(source, own.stop - 1, 1, after) + 1
        if start < last.stop and _words(source, range(last.start, index)) <= 2 * before + after:
            start = last.start
        last = range(start, stop)
        yield last


def _reach(source: Source, index: int, step: int, words: int) -> int:
    while 0 <= index + step < len(source.lines) and words > word_count(source.lines[index + step]) / 2:
        index += step
        words -= word_count(source.lines[index])
    return index


def _words(source: Source, span: range) -> int:
    return sum(word_count(source.lines[index]) for index in span)


def _with_parents(source: Source, span: range) -> list[int]:
    return [*parents(source)[span.start], *span]


def _runs_on(source: Source, index: int) -> bool:
    line, before = source.lines[index], source.lines[index - 1]
    same_turn = source.kind != "note" and line.speaker and line.speaker == before.speaker
    return line.number == before.number or bool(same_turn) or continues(source.lines, index)


def _text(source: Source, index: int) -> str:
    text = source.lines[index].text
    return text if source.kind == "code" else without_urls(text)


def _row(source: Source, index: int) -> str:
    line = source.lines[index]
    if not line.speaker:
        return line.text if source.kind == "code" else without_urls(as_written(line)).rstrip()
    to_whom = f" (to {line.addressee})" if line.addressee else ""
    return f"{line.speaker}{to_whom}: {_text(source, index)}"
