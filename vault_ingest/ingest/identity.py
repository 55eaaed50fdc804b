"""Whether a changed file is a new version of its document, or another document under the same name."""

import heapq
import zlib

from facts.words import words
from vault_ingest.ingest.entry import Entry
from vault_ingest.ingest.source_summary import SourceSummary

SAMPLE_SIZE = 64
# The share of the old wording that a new version keeps. When in doubt, a second note loses nothing.
KEPT_UNDER_SAME_TITLE = 0.5
KEPT_UNDER_NEW_TITLE = 0.8


def sample_of(entry: Entry) -> list[int]:
    return heapq.nsmallest(SAMPLE_SIZE, _word_pairs([sentence.text for sentence in entry.sentences]))


def is_new_version(entry: Entry, old: SourceSummary) -> bool:
    if entry.url and old.url and entry.url != old.url:
        return False
    if old.dated and entry.source.dated and entry.date != old.date and entry.source.title != old.title:
        return False
    now = _word_pairs([sentence.text for sentence in entry.sentences])
    before = set(old.sample) or _word_pairs(list(old.quotes.values()))
    if not before:
        # Only a title that the document states can vouch for it.
        return entry.source.title == old.title != entry.file.path.stem
    least = KEPT_UNDER_SAME_TITLE if entry.source.title == old.title else KEPT_UNDER_NEW_TITLE
    return len(before & now) >= least * len(before)


def _word_pairs(sentences: list[str]) -> set[int]:
    pairs = set()
    for sentence in sentences:
        own = words(sentence)
        for at in range(max(len(own) - 1, 1)):
            pairs.add(zlib.crc32(" ".join(own[at : at + 2]).encode(errors="replace")))
    return pairs
