"""Finds the decision of another day that is most likely on the same matter, by weighted words."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict

from facts.words import content_words
from review.decisions import Decision

# The share of the shorter decision's words, rare ones counting most, that the other must have.
MAY_BE_RELATED = 0.3
# Of the decisions that have a word, so many on each side are looked at. This keeps a long log linear.
NEAREST = 50


class Candidates:
    def __init__(self, decisions: list[Decision]) -> None:
        self._words = {decision: content_words(decision.claim) for decision in decisions}
        self._having: dict[str, list[Decision]] = defaultdict(list)
        for decision in sorted(decisions, key=lambda decision: decision.day):
            for word in self._words[decision]:
                self._having[word].append(decision)
        self._weights = {
            word: math.log(1 + len(decisions) / len(each)) for word, each in self._having.items()
        }

    def before(self, decision: Decision) -> Decision | None:
        others = []
        for word in sorted(self._words[decision]):
            end = bisect_left(self._having[word], decision.day, key=lambda other: other.day)
            others += self._having[word][max(end - NEAREST, 0) : end]
        return self._closest(decision, others)

    def after(self, decision: Decision) -> Decision | None:
        others = []
        for word in sorted(self._words[decision]):
            start = bisect_right(self._having[word], decision.day, key=lambda other: other.day)
            others += self._having[word][start : start + NEAREST]
        return self._closest(decision, others)

    def _closest(self, decision: Decision, others: list[Decision]) -> Decision | None:
        likeness = {other: self._likeness(decision, other) for other in dict.fromkeys(others)}
        # The log joins decisions in the same words without a question.
        related = [
            other
            for other, share in likeness.items()
            if share >= MAY_BE_RELATED and other.wording != decision.wording
        ]
        # Rounded, so that of two about as like it the nearer in time is taken.
        return max(
            related,
            key=lambda other: (round(likeness[other], 1), -abs(other.day - decision.day)),
            default=None,
        )

    def _likeness(self, one: Decision, other: Decision) -> float:
        these, those = self._words[one], self._words[other]
        return self._weight(these & those) / min(self._weight(these), self._weight(those))

    def _weight(self, words: set[str]) -> float:
        return math.fsum(self._weights[word] for word in words)
