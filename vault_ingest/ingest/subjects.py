"""What a source is about, decided by counting its words."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from facts.scout_features import WEIGHTS
from review.words import STOP_WORDS, stem, words
from vault_ingest.ingest.entry import Entry

LONGEST_TERM = 3
MOST_TAGS = 5
MOST_SUBJECTS = 8
MOST_COUNTED_SUBJECTS = 3
MOST_MENTIONS = 25

_JOINING = STOP_WORDS | frozenset(
    """not no don doesn didn isn aren won cannot never always often because only other others same such many
    much most less even still something anything everything without within through between per why now masked
    """.split()  # noqa: SIM905 - a list of this length reads better as prose
)
# No text is about one of these alone, however often it uses it.
_VAGUE = frozenset(
    """one two three first last new way ways use used uses using make makes made get gets take takes see know
    think want good better best time times people text example note notes said says say
    """.split()  # noqa: SIM905
)
_SHELVES = ("topic", "subject", "area", "theme", "project", "interest")
_BEFORE_NOUNS = ("a", "an", "the", "of", "these", "its", "their", "your", "about")


class _Term(NamedTuple):
    key: str
    name: str
    looks_like_noun: bool


def key_of(term: str) -> str:
    """Return what "Neural networks" and "neural-network" share."""
    return " ".join(map(stem, words(term)))


class Terms:
    """The words and short phrases of a source, and how many of its sentences use each."""

    def __init__(self, entry: Entry) -> None:
        self._keywords = {key_of(keyword) for keyword in entry.keywords}
        self._in_title = {term.key for term in _terms_in(entry.source.title)}
        self._counts: Counter[str] = Counter()
        self._nouns: dict[str, str] = {}
        for sentence in entry.sentences:
            terms = list(_terms_in(sentence.text))
            self._counts.update(dict.fromkeys((term.key for term in terms), 1))
            for term in terms:
                if term.looks_like_noun:
                    self._nouns.setdefault(term.key, term.name)
        # In a long text, a few uses are chance.
        self._often = max(2, round(len(entry.sentences) ** 0.5 / 3))

    def is_central(self, key: str) -> bool:
        return self._counts[key] + (key in self._in_title) >= self._often

    def tags(self, in_vault: Counter[str]) -> list[str]:
        """Return the vault's own tags that fit, each in its commonest spelling."""
        fitting: dict[str, str] = {}
        for tag, _ in in_vault.most_common():
            *parents, key = map(key_of, tag.split("/"))
            # "places/types" is not for every text about types, but "topic/coffee" is for those on coffee.
            is_placed = all(self._counts[parent] or parent in _SHELVES for parent in parents)
            if key and ((is_placed and self.is_central(key)) or self._keywords & {key, key_of(tag)}):
                fitting.setdefault(key, tag)
        return [fitting[key] for key in sorted(fitting, key=lambda key: -self._counts[key])][:MOST_TAGS]

    def subjects(self, proposed: Iterable[str]) -> dict[str, str]:
        """Return by key the names that deserve a topic page. A proposed one must be central to the text."""
        counted = [self._nouns[key] for key in self.mentions() if self._is_subject(key)]
        found: dict[str, str] = {}
        for name in [*counted[:MOST_COUNTED_SUBJECTS], *proposed]:
            name = re.sub(r"[^\w'’+.-]+|_", " ", name).strip(" .'’-")
            if self.is_central(key_of(name)) and any(map(str.isalpha, name)):
                found[key_of(name)] = name
        return dict(list(found.items())[:MOST_SUBJECTS])

    def mentions(self) -> list[str]:
        """Return the keys of the terms it keeps using, by which it joins the topics of other sources."""
        central = filter(self.is_central, self._counts)
        return sorted(central, key=lambda key: -self._counts[key] * (1 + key.count(" ")))[:MOST_MENTIONS]

    def _is_subject(self, key: str) -> bool:
        return key in self._nouns and (" " in key or self._nouns[key] not in _common_words())


@cache
def _common_words() -> frozenset[str]:
    return frozenset(json.loads((WEIGHTS / "english.json").read_bytes()))


def _terms_in(text: str) -> Iterator[_Term]:
    """Yield each run of up to three words that neither starts nor ends with a joining word."""
    for clause in re.split(r"[,;:()|–—]", text):
        said = words(clause)
        stems = [stem(word) for word in said]
        for start, first in enumerate(said):
            if first in _JOINING:
                continue
            follows_article = start > 0 and said[start - 1] in _BEFORE_NOUNS
            for end in range(start + 1 + (first in _VAGUE), min(start + LONGEST_TERM, len(said)) + 1):
                if said[end - 1] not in _JOINING:
                    # Or it would be the first half of a longer name.
                    is_whole = end == len(said) or said[end] in _JOINING
                    is_noun = follows_article and is_whole and _JOINING.isdisjoint(said[start:end])
                    yield _Term(" ".join(stems[start:end]), " ".join(said[start:end]), is_noun)
