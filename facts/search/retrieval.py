"""Finds the passages closest to a question: blocks by the index, then sentences within their surroundings."""

import math
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice

from facts.passages import Passage, word_count
from facts.search.index import MARGIN, Block, Index, is_heading
from facts.words import content_words

# Reading stops at so many blocks with a hit, or at so many in all.
BLOCKS_READ, MOST_BLOCKS = 100, 2000
# What a word of the question counts for, by where it stands.
IN_THE_TITLE, AS_THE_SPEAKER, NEXT_TO_IT, NEARBY = 0.7, 0.7, 0.55, 0.4
# Breaks ties: a sentence gains this much when its surroundings repeat the question's words.
DWELLING = 0.05
# For a sentence that only asks, is only a heading or has next to no words.
SAYS_NOTHING = 0.75
# A passage is a sentence and about this many words on each side.
SIDE_WORDS = 20


@dataclass(frozen=True)
class Hit:
    # `new` holds the sentence that it was found by.
    passage: Passage
    score: float
    # How much of the question it touches, from 0 to 1, rare words counting most.
    coverage: float


class Search:
    def __init__(self, index: Index, question: str) -> None:
        self._index = index
        # By stem.
        self._weights: dict[str, float] = {}
        self._promise = dict.fromkeys(index.newest_first(), 0.0)
        for term in sorted(content_words(question)):
            said = index.blocks_with([term])
            blocks = said | index.blocks_with([term], among="speakers")
            weight = self._weights[term] = math.log(1 + (len(self._promise) + 1) / (len(blocks) + 1))
            for block in blocks:
                self._promise[block] += weight * (1 if block in said else AS_THE_SPEAKER)

    def best(self, most: int, among: Container[int], fits: Callable[[Passage], bool]) -> list[Hit]:
        """Return passages that neither overlap nor repeat each other, the best first, then the newest.

        They come from the blocks `among`, and each `fits`.
        """
        promise = self._promise.__getitem__
        promising = (block for block in self._promise if promise(block) and block in among)
        blocks = map(self._index.block, nlargest(MOST_BLOCKS, promising, key=promise))
        fitting = ([hit for hit in self._hits(block) if fits(hit.passage)] for block in blocks)
        hits = [hit for found in islice(filter(None, fitting), BLOCKS_READ) for hit in found]
        hits.sort(key=lambda hit: (hit.score, hit.passage.source.date_of(hit.passage.lines[0])), reverse=True)
        chosen: list[Hit] = []
        for hit in hits:
            if len(chosen) < most and not any(_repeats(hit.passage, other.passage) for other in chosen):
                chosen.append(hit)
        return chosen

    def _share(self, found: list[float]) -> float:
        weights = self._weights.values()
        return sum(map(math.prod, zip(found, weights, strict=True))) / sum(weights)

    def _hits(self, block: Block) -> Iterator[Hit]:
        source, terms = block.source, self._weights
        title = content_words(source.title)
        titled = [IN_THE_TITLE if term in title else 0 for term in terms]
        stems = [content_words(line.text) for line in source.lines]
        speakers = [content_words(line.speaker or line.label) for line in source.lines]
        found = [
            [1 if term in said else AS_THE_SPEAKER if term in speaker else 0 for term in terms]
            for said, speaker in zip(stems, speakers, strict=True)
        ]
        for at in block.own:
            text = source.lines[at].text
            bears = any(found[at]) or any(titled) or (at and any(found[at - 1]))
            if not (stems[at] and bears):
                continue
            span = _around(block, at)
            nearness = [(other, (1, NEXT_TO_IT, NEARBY)[min(abs(other - at), 2)]) for other in span]
            counts = [
                max(in_title, *(near * found[other][term] for other, near in nearness))
                for term, in_title in enumerate(titled)
            ]
            dwelling = sum(self._share(found[other]) for other in span if other != at)
            score = self._share(counts) + DWELLING * min(dwelling, 2)
            if text.rstrip().endswith("?") or is_heading(source.lines[at]) or len(stems[at]) < 3:
                score *= SAYS_NOTHING
            yield Hit(Passage(source, span, (at,)), score, self._share([count > 0 for count in counts]))


def _around(block: Block, at: int) -> range:
    lines = block.source.lines
    ends = []
    for step in (-1, 1):
        end, size = at, 0
        while size < SIDE_WORDS and abs(end - at) < MARGIN and 0 <= end + step < len(lines):
            # Another section or another mail is about something else.
            upper, lower = lines[min(end, end + step)], lines[max(end, end + step)]
            if is_heading(lower) or (block.source.kind == "mail" and upper.place != lower.place):
                break
            end += step
            size += word_count(lines[end])
        ends.append(end)
    return range(ends[0], ends[1] + 1)


def _repeats(passage: Passage, other: Passage) -> bool:
    sentence = passage.source.lines[passage.new[0]]
    if passage.source.path == other.source.path:
        return sentence in other.lines
    return [line.text for line in passage.lines] == [line.text for line in other.lines]
