"""What a source is about: the model's topics, and the vault's tags that its text keeps using."""

import re
from collections import Counter
from collections.abc import Iterable

from facts.words import STOP_WORDS, stem, words
from vault_ingest.ingest.entry import Entry

LONGEST_TAG = 3
MOST_TAGS = 5
MOST_SUBJECTS = 8

# Parents of tags that only sort them.
_GENERIC_PARENTS = ("topic", "subject", "area", "theme", "project", "interest")


def key_of(term: str) -> str:
    """Return what "Neural networks" and "neural-network" share."""
    return " ".join(map(stem, words(term)))


def subjects_among(names: Iterable[str]) -> dict[str, str]:
    """Return by key the names that are given most often, with only the marks that a name may hold."""
    found: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for name in names:
        name = re.sub(r"[^\w'’+.-]+|_", " ", name).strip(" .'’-")
        if any(map(str.isalpha, name)):
            found.setdefault(key_of(name), name)
            counts[key_of(name)] += 1
    return {key: found[key] for key, _ in counts.most_common(MOST_SUBJECTS)}


def fitting_tags(entry: Entry, topics: list[str], in_vault: Counter[str]) -> list[str]:
    """Return the vault's own tags that fit, each in its commonest spelling."""
    counts = Counter(key for sentence in entry.sentences for key in _phrases(sentence.text))
    in_title = _phrases(entry.source.title)
    # The longer the text, the more often it must use a tag's word.
    often = max(2, round(len(entry.sentences) ** 0.5 / 3))
    keywords, named = set(map(key_of, entry.keywords)), set(map(key_of, topics))
    fitting: dict[str, str] = {}
    for tag, _ in in_vault.most_common():
        *parents, key = map(key_of, tag.split("/"))
        # "places/types" is not for every text about types, but "topic/coffee" is for those on coffee.
        is_placed = all(counts[parent] or parent in _GENERIC_PARENTS for parent in parents)
        is_central = key in named or counts[key] + (key in in_title) >= often
        if key and ((is_placed and is_central) or keywords & {key, key_of(tag)}):
            fitting.setdefault(key, tag)
    return [fitting[key] for key in sorted(fitting, key=lambda key: -counts[key])][:MOST_TAGS]


def _phrases(text: str) -> set[str]:
    """Return the keys of the runs of words that could be a tag."""
    said = words(text)
    stems = [stem(word) for word in said]
    return {
        " ".join(stems[start : start + length])
        for start, first in enumerate(said)
        if first not in STOP_WORDS
        for length in range(1, LONGEST_TAG + 1)
    }
