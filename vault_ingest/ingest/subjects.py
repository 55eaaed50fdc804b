"""What a source is about, decided by counting its words."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from facts.words import STOP_WORDS, stem, words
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
    think want good better best time times people text example note notes said says say person part parts
    point points hour hours day days week weeks month months year years rest number lot bit case fact problem
    problems end idea ideas question questions world life work mind place reason result side top stuff feeling
    dollar dollars euro euros
    """.split()  # noqa: SIM905
)
_SHELVES = ("topic", "subject", "area", "theme", "project", "interest")
_BEFORE_NOUNS = frozenset(
    ["a", "an", "the", "of", "on", "these", "its", "their", "your", "my", "each", "every"]
)
# Inside a name, as in "cost per use".
_LINKING = frozenset(["of", "per"])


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
        self._nouns: dict[str, list[str]] = defaultdict(list)
        self._text = "\n".join(sentence.text for sentence in entry.sentences)
        for sentence in entry.sentences:
            terms = list(_terms_in(sentence.text))
            self._counts.update(dict.fromkeys((term.key for term in terms), 1))
            for term in terms:
                if term.looks_like_noun:
                    self._nouns[term.key].append(term.name)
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
        """Return by key the names that deserve a topic page. A proposed one must be in the text."""
        keys = list(filter(self._is_subject, self.mentions()))
        counted = [statistics.mode(self._nouns[key]) for key in keys if not self._is_fragment(key, keys)]
        found: dict[str, str] = {}
        for name in [*counted[:MOST_COUNTED_SUBJECTS], *proposed]:
            name = re.sub(r"[^\w'’+.-]+|_", " ", name).strip(" .'’-")
            key = key_of(name)
            is_used = self._counts[key] * 2 >= self._often if " " in key else self.is_central(key)
            if is_used and any(map(str.isalpha, name)):
                found.setdefault(key, self._as_written(name))
        return dict(list(found.items())[:MOST_SUBJECTS])

    def mentions(self) -> list[str]:
        """Return the keys of the terms it keeps using, by which it joins the topics of other sources."""
        central = filter(self.is_central, self._counts)
        return sorted(central, key=lambda key: -self._counts[key] * (1 + key.count(" ")))[:MOST_MENTIONS]

    def _is_subject(self, key: str) -> bool:
        """A word must earn it by more uses than a phrase."""
        uses = len(self._nouns.get(key, ()))
        return uses > 0 and (
            " " in key or uses + (key in self._in_title) + self._counts[key] >= 2 * self._often
        )

    def _is_fragment(self, key: str, keys: list[str]) -> bool:
        """Whether it is mostly used inside a longer name, as "control" may be in "remote control"."""
        longer = (other for other in keys if other != key and f" {key} " in f" {other} ")
        return any(self._counts[other] > self._counts[key] * 2 / 3 for other in longer)

    def _as_written(self, name: str) -> str:
        """Return "USB-C" for "usb c". The capital that opens a sentence does not count."""
        pattern = r"(?<=[^\n]\W)" + r"[\W_]{1,2}".join(words(name)) + r"\b"
        spellings = Counter(re.findall(pattern, self._text, re.IGNORECASE))
        return spellings.most_common(1)[0][0] if spellings else name.lower()


def _terms_in(text: str) -> Iterator[_Term]:
    """Yield each run of up to three words that neither starts nor ends with a joining word."""
    for clause in re.split(r"[,;:()|–—]", text):
        said = words(clause)
        stems = [stem(word) for word in said]
        for start, first in enumerate(said):
            if first in _JOINING:
                continue
            before = said[max(start - 2, 0) : start]
            # An adjective may stand between.
            follows_article = not _BEFORE_NOUNS.isdisjoint(
                before if before and before[-1] not in _JOINING else before[-1:]
            )
            for end in range(start + 1 + (first in _VAGUE), min(start + LONGEST_TERM, len(said)) + 1):
                if said[end - 1] not in _JOINING:
                    # Or it would be the first half of a longer name.
                    is_whole = end == len(said) or said[end] in _JOINING
                    joints = _JOINING.intersection(said[start:end])
                    is_noun = follows_article and is_whole and joints <= _LINKING
                    yield _Term(" ".join(stems[start:end]), " ".join(said[start:end]), is_noun)
