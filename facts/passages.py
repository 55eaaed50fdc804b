"""Cuts a source into the passages that a worker reads."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from facts.source import Line, Source

# A piece is about a sentence, so that a quote is no longer than it need be.
PIECE_CHARACTERS = 500
SHORTEST_WORDS = 4
# Words before a passage that it repeats, so that an answer still follows its question.
OVERLAP = 150

# A stop before a capital, but not in "J. Doe", "Dr. Lee" or "e.g. Bob". The ranker was trained on these
# cuts, and the ledger's keys come from them, so no library makes them.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St)\.)(?<!Mrs\.|\w\.\w\.) +(?=[A-Z])")
_LIST_ITEM = re.compile(r"\s*(?:[-*+•] |\d+[.)] |\|)")


@dataclass(frozen=True)
class Passage:
    source: Source
    # Indexes into the source's lines. Those in `new` are marked read once the worker has answered.
    span: range
    new: tuple[int, ...]

    @property
    def lines(self) -> Sequence[Line]:
        return self.source.lines[self.span.start : self.span.stop]


def word_count(line: Line) -> int:
    # Scripts without spaces would count a paragraph as one word.
    return max(line.text.count(" ") + 1, len(line.text) // 8)


def in_pieces(source: Source) -> Source:
    """Return the source with each line cut into sentences. The pieces of a line share its number."""
    return replace(source, lines=tuple(piece for line in source.lines for piece in _pieces(line)))


def _pieces(line: Line) -> Iterator[Line]:
    # A list item is one thought, and its tick or its owner stands at its start.
    whole = _LIST_ITEM.match(line.label + line.text) and len(line.text) <= PIECE_CHARACTERS
    sentences: list[str] = []
    for sentence in [line.text] if whole else _SENTENCE_END.split(line.text):
        last = sentences[-1] if sentences else ""
        if (
            0 < len(last) < PIECE_CHARACTERS
            and min(len(last.split()), len(sentence.split())) < SHORTEST_WORDS
        ):
            sentences[-1] += f" {sentence}"
        else:
            sentences.append(sentence)
    if len(sentences) == 1 and len(line.text) <= PIECE_CHARACTERS:
        yield line
        return
    for sentence in sentences:
        # Cut at spaces where there are any, since a quote must be whole words.
        for text in re.findall(rf"\S.{{0,{PIECE_CHARACTERS}}}(?=\s|$)|\S{{1,{PIECE_CHARACTERS}}}", sentence):
            yield replace(line, text=text)


def stretches(source: Source, unread: Sequence[int], words: int) -> Iterator[Passage]:
    """Cover the unread lines with passages of about so many words, each led in by what came before."""
    before = [0, *accumulate(map(word_count, source.lines))]
    overlap = min(OVERLAP, words // 4)
    new: list[int] = []

    def passage() -> Passage:
        start = bisect_left(before, before[new[0]] - overlap)
        return Passage(source, range(start, new[-1] + 1), tuple(new))

    for index in unread:
        is_full = new and before[index + 1] - before[new[0]] > words - overlap
        if is_full or (new and before[index] - before[new[-1] + 1] > overlap):
            yield passage()
            new = []
        new.append(index)
    if new:
        yield passage()
