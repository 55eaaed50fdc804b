"""Sorts mentions into themes by the words they share, in time that grows with their number alone."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from facts.scout_language import foreign_function_words

from lanes.mentions import Mention
from lanes.statements import subject_words

# The cosine from which two mentions are about the same thing.
ALIKE = 0.5
# A theme is known by its first mentions only, so that it cannot drift to another subject.
FOUNDERS = 4
# A mention is looked up among the latest so many founders with each of its words, and compared with the best.
LOOKED_UP, COMPARED = 300, 20

# These say that something is wrong or wanted, or who says so, but not what.
_COMPLAINING = subject_words(
    """complain complaint frustrating frustration annoying irritating painful painfully pain hassle nightmare
    headache struggle fed sick tired mad crazy nuts hand manual manually tedious repetitive spend spent waste
    constantly forever ages consuming trouble request wish love helpful useful feature add customer user
    client buyer staff single needs huge kept hard difficult twice daily weekly hate mess automate eats job"""
)
# Anything can have these, so they count for less.
_SYMPTOMS = subject_words(
    "slow broken crash fail flaky unreliable confusing drop break lost lose stuck copy paste"
)
_FOREIGN = subject_words(" ".join(foreign_function_words()))
_SAME = {"broke": "break", "broken": "break", "fell": "fall", "froze": "freez", "lost": "lose"}


def terms(claim: str) -> set[str]:
    telling = subject_words(claim) - _COMPLAINING - _FOREIGN
    return {_SAME.get(word, word) for word in telling if not word.isdigit()}


class Themes:
    def __init__(self, mentions: Sequence[Mention]) -> None:
        """Give a theme to each mention that has none."""
        self._terms = {m.id: terms(m.claim) - subject_words(m.speaker) for m in mentions}
        spread = Counter(term for each in self._terms.values() for term in each)
        self._weights = {
            term: ((0.5 if term in _SYMPTOMS else 1) / math.log(4 + number)) ** 2
            for term, number in spread.items()
        }
        self._lengths = {key: math.sqrt(self._weight(each)) for key, each in self._terms.items()}
        self._founders: dict[str, list[int]] = defaultdict(list)
        self._mentions = mentions
        self.members: dict[int, list[Mention]] = defaultdict(list)
        for place, mention in enumerate(mentions):
            theme = mention.theme = mention.theme or self._nearest(mention) or mention.id or 0
            self.members[theme].append(mention)
            if len(self.members[theme]) <= FOUNDERS:
                for term in self._terms[mention.id]:
                    self._founders[term].append(place)

    def likeness(self, one: Mention, other: Mention) -> float:
        shared = self._terms[one.id] & self._terms[other.id]
        # Two words may only name a thing, which one person wants and another dislikes.
        least = 2 if (one.kind == "request") == (other.kind == "request") else 3
        if len(shared) < least or shared <= _SYMPTOMS:
            return 0
        return self._weight(shared) / (self._lengths[one.id] * self._lengths[other.id])

    def _weight(self, words: set[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, words))

    def _nearest(self, mention: Mention) -> int | None:
        shared: Counter[int] = Counter()
        for term in sorted(self._terms[mention.id]):
            shared.update(self._founders[term][-LOOKED_UP:])
        others = [self._mentions[place] for place, number in shared.most_common(COMPARED) if number > 1]
        best = max(others, key=lambda other: self.likeness(mention, other), default=None)
        return best.theme if best and self.likeness(mention, best) >= ALIKE else None
