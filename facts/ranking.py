"""Lays a source out for the ranker, which says of each line how likely it holds a task, a decision, …"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from string import ascii_uppercase
from typing import NamedTuple

from facts.outline import LIST_ITEM, as_written, parents
from facts.source import Source

# In tokens: a chunk, the context on each side of the lines that it scores, a line, and a heading.
CHUNK, BEFORE, AFTER, LINE, HEADING = 192, 36, 20, 96, 14

_LINK_TARGET = re.compile(r"(?<=\])\([^\s()]{1,2000}(?: \"[^\"]{0,80}\")?\)")
_URL = re.compile(r"<?https?://\S+")


class Chunk(NamedTuple):
    # The tokens of each line shown, by the line's index.
    lines: dict[int, list[int]]
    # The lines that have enough context here to be scored.
    scored: range


def without_urls(text: str) -> str:
    """Addresses cost a model dozens of tokens, and tell it nothing."""
    return _URL.sub("(link)", _LINK_TARGET.sub("", text))


def chunks(source: Source, tokenize: Callable[[list[str]], Sequence[list[int]]]) -> Iterator[Chunk]:
    if not source.lines:
        return
    tokens = [each[:LINE] for each in tokenize(list(_shown(source)))]
    ends = [0, *accumulate(map(len, tokens))]
    start = 0
    while start < len(tokens):
        first = start
        while first and ends[start] - ends[first - 1] <= BEFORE:
            first -= 1
        above = [index for index in parents(source)[start] if index < first][-2:]
        lines = {index: tokens[index][:HEADING] for index in above}
        room = CHUNK - 2 - sum(map(len, lines.values()))
        last = start + 1
        while last < len(tokens) and ends[last + 1] - ends[first] <= room:
            last += 1
        stop = last
        while last < len(tokens) and stop > start + 1 and ends[last] - ends[stop] < AFTER:
            stop -= 1
        yield Chunk(lines | {index: tokens[index] for index in range(first, last)}, range(start, stop))
        start = stop


def _shown(source: Source) -> Iterator[str]:
    letters: dict[str, str] = {}
    for index, line in enumerate(source.lines):
        before = source.lines[index - 1] if index else None
        if before and before.number == line.number:
            text = line.text
        elif source.kind == "note":
            row = as_written(line)
            if item := LIST_ITEM.match(row):
                row = f"{'--' if item['indent'] else '-'} {row[item.end() :]}"
            text = f"| {row}"
        elif line.speaker and (before is None or before.speaker != line.speaker):
            # A letter is one token, and keeps the ranker from learning who tends to take work on.
            letter = letters.setdefault(line.speaker, ascii_uppercase[len(letters) % 26])
            text = f"| {letter}: {line.text}"
        else:
            text = line.text
        yield without_urls(text)
