"""Sorts mentions into themes, in time that grows with their number alone."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from facts.words import content_words
from lanes.opportunity_miner.mentions import Mention

# The cosine from which two mentions are about the same thing.
ALIKE = 0.55
# A theme is known by its first mentions only, so that it cannot drift to another subject.
FOUNDERS = 4
# A mention is looked up among the latest so many founders with each of its words, and compared with the best.
LOOKED_UP, COMPARED = 300, 20

# A weight for each word of a claim; their squares add up to 1.
Vector = dict[str, float]


def vectors_of(claims: Sequence[str]) -> list[Vector]:
    """The more claims have a word, the less it weighs."""
    terms = [content_words(claim) for claim in claims]
    spread = Counter(term for each in terms for term in each)
    vectors = []
    for each in terms:
        weights = {term: 1 / math.log(4 + spread[term]) for term in sorted(each)}
        length = math.hypot(*weights.values())
        vectors.append({term: weight / length for term, weight in weights.items()})
    return vectors


def likeness(one: Vector, other: Vector) -> float:
    """Return how alike two mentions are, from 0 to 1."""
    return math.fsum(weight * other.get(term, 0) for term, weight in one.items())


class Themes:
    def __init__(self, mentions: Sequence[Mention]) -> None:
        """Give a theme to each mention that has none."""
        vectors = vectors_of([mention.claim for mention in mentions])
        self._vectors = {mention.id: vector for mention, vector in zip(mentions, vectors, strict=True)}
        self._founders: dict[str, list[int]] = defaultdict(list)
        self._mentions = mentions
        self.members: dict[int, list[Mention]] = defaultdict(list)
        for place, mention in enumerate(mentions):
            theme = mention.theme = mention.theme or self._nearest(mention) or mention.id or 0
            self.members[theme].append(mention)
            if len(self.members[theme]) <= FOUNDERS:
                for term in self._vectors[mention.id]:
                    self._founders[term].append(place)

    def likeness(self, one: Mention, other: Mention) -> float:
        return likeness(self._vectors[one.id], self._vectors[other.id])

    def _nearest(self, mention: Mention) -> int | None:
        shared: Counter[int] = Counter()
        for term in self._vectors[mention.id]:
            shared.update(self._founders[term][-LOOKED_UP:])
        others = [self._mentions[place] for place, _ in shared.most_common(COMPARED)]
        best = max(others, key=lambda other: self.likeness(mention, other), default=None)
        return best.theme if best and self.likeness(mention, best) >= ALIKE else None
