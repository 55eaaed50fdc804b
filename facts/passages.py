"""Cuts a source into the passages that a worker reads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from facts.source import Line, Source

# A piece is about a sentence, so that a quote is no longer than it need be.
PIECE_CHARACTERS = 500
SHORTEST_WORDS = 4
# Lines already read that a passage repeats, so that an answer still follows its question.
OVERLAP = 2

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St)\.)(?<!Mrs\.|\w\.\w\.) +(?=[A-Z])")
_LIST_ITEM = re.compile(r"\s*(?:[-*+•] |\d+[.)] |\|)")
_FILLER = re.compile(r"(?i)\b(?:u+[hm]+|erm?|hm+|mm+(?:-hmm)?|uh-huh)\b(?!-)[,.]? ?|\byou know, ")
# The comma in "I'll, um, send" is there only for the filler.
_BEFORE_FILLER = re.compile(
    r"(?i)(['’]ll|\b(?:I|you|will|can|could|should|gonna|to|the|a)),"
    r"(?= (?:u+[hm]+|erm?|you know|like),)(?: like,)?"
)
_STUTTER = re.compile(r"(?i)\b((?:[^\W\d]{1,12}(?:'\w\w?)? ){1,3})(?:\1){1,4}")


@dataclass(frozen=True)
class Passage:
    source: Source
    # Indexes into the source's lines. Those in `new` are marked read once the worker has answered.
    span: range
    new: tuple[int, ...]
    # A single line that the scout chose, as against a stretch of text to search.
    picked: bool = False
    # More findings than this would be a model repeating itself.
    most: int | None = None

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
    """Cover the unread lines with passages of about so many words."""
    new: list[int] = []
    size = 0
    for index in unread:
        if new and (size >= words or index - new[-1] > 2 * OVERLAP):
            yield _stretch(source, new)
            new, size = [], 0
        size += sum(map(word_count, source.lines[new[-1] + 1 if new else index : index + 1]))
        new.append(index)
    if new:
        yield _stretch(source, new)


def _stretch(source: Source, new: list[int]) -> Passage:
    # Only talk runs on from line to line; a paragraph stands alone.
    start = max(new[0] - OVERLAP, 0) if source.kind == "transcript" else new[0]
    return Passage(source, range(start, new[-1] + 1), tuple(new))


def without_fillers(text: str) -> str:
    """Return speech without its ums and stutters: for the model, never for a quote."""
    return _STUTTER.sub(r"\1", _FILLER.sub("", _BEFORE_FILLER.sub(r"\1", text))).strip()
