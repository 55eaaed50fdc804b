"""Which sentences carry a text: those that use the words it keeps returning to."""

import math
import re
from collections import Counter

from facts.words import content_words
from vault_ingest.ingest.sentences import Sentence

# These lean on the sentence before, or tell an anecdote, so they say little when quoted alone.
_DEPENDENT = re.compile(
    r"(?:it|its|this|that|these|those|they|he|she|but|and|or|so|then|also|however|instead|otherwise|thus"
    r"|therefore|here|for (?:example|instance)|see|note that|even|i|other|sometimes)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"(?i)https?://|\b(?:subscribe|copyright|all rights reserved|click here|thanks for|for more)\b"
)
_TAKES_BACK = re.compile(r"(?i).{0,20}(?:\bnot|n['’]t|\bno|\bwrong|\bfalse|\bmyth)(?: true| so| really)?[.!]")
_STATES = re.compile(r"(?:\S++ ){1,4}?(?:is|are|means|lets|allows) (?!not |never )")
_HESITATION = re.compile(r"(?i)\b(?:u[hm]|yeah|you know|i mean|i guess)\b")
FULL_LENGTH = 8
OPENING = 3


def best_first(sentences: list[Sentence], title: str, limit: int) -> list[int]:
    """Return the indexes of the `limit` best sentences, each adding what the ones before it lack."""
    counts = Counter(word for sentence in sentences for word in sentence.words)
    weights = {word: math.log(count) + 0.2 for word, count in counts.items()}
    for word in content_words(title) & weights.keys():
        weights[word] += 1
    fitness = {index: _fitness(index, sentences) for index in range(len(sentences))}
    chosen: list[int] = []
    while fitness and len(chosen) < limit:
        best = max(fitness, key=lambda i: fitness[i] * math.fsum(weights[w] for w in sentences[i].words))
        chosen.append(best)
        del fitness[best]
        for word in sentences[best].words:
            weights[word] *= 0.5
    return chosen


def _fitness(index: int, sentences: list[Sentence]) -> float:
    sentence, *after = sentences[index : index + 2]
    fitness: float = max(len(sentence.words), FULL_LENGTH) ** -0.75
    if _DEPENDENT.match(sentence.text):
        fitness *= 0.6
    elif _STATES.match(sentence.text) and len(sentence.words) > FULL_LENGTH / 2:
        fitness *= 1.25
    if not sentence.text.rstrip('"”’)').endswith((".", "!", "。")) or sentence.text[0].islower():
        fitness *= 0.5
    if _ASIDE.search(sentence.text) or any(_TAKES_BACK.fullmatch(next_one.text) for next_one in after):
        fitness *= 0.2
    fitness *= 0.85 ** len(_HESITATION.findall(sentence.text))
    return fitness * (1.2 if sentence.opens_paragraph else 1) * (1.3 if index < OPENING else 1)
