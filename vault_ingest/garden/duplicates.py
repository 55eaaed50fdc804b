"""Notes that say the same thing, found without comparing every pair."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from zlib import crc32

from vault_ingest.garden.problem import Problem

SHORTEST = 80
MARKS = 12
# A phrase in more notes than this comes from a template.
BOILERPLATE = 6
LIKENESS = 0.8
# Cuts that depend on the text alone, so that an edit changes only the phrase that it falls in.
_CUTS = (b"\n", b",", b"e ", b"s ", b"a ", "。".encode(), "，".encode())
_WORD = re.compile(r"\w+")


def fingerprints_of(body: str) -> list[int]:
    """Return a hash of the whole text, then the lowest hashes of its phrases. Alike texts share most."""
    data = body.strip().encode().lower()
    if len(data) < SHORTEST:
        return []
    whole = len(data) << 32 | crc32(data)
    for cut in _CUTS:
        data = data.replace(cut, b".")
    return [whole, *sorted({crc32(phrase) for phrase in data.split(b".") if len(phrase) >= 12})[:MARKS]]


def duplicates(root: Path, marks: Mapping[str, Sequence[int]]) -> Iterator[Problem]:
    """Report each copy once, against the note with the shortest name."""
    for copy, originals in _suspects(marks):
        for original in originals:
            likeness = _likeness(root / copy, root / original)
            if likeness >= LIKENESS:
                detail = "the same words" if likeness == 1 else f"{int(likeness * 100)}% alike"
                yield Problem("duplicate", copy, target=original, detail=detail)
                break


def _suspects(marks: Mapping[str, Sequence[int]]) -> Iterator[tuple[str, list[str]]]:
    uses: Counter[int] = Counter()
    for own in marks.values():
        uses.update(own)
    shared = {mark: number for mark, number in uses.items() if number > 1}
    uses.clear()
    holders: dict[int, list[str]] = defaultdict(list)
    suspects = [path for path, own in marks.items() if not shared.keys().isdisjoint(own)]
    for path in sorted(suspects, key=lambda path: (len(path.rpartition("/")[2]), len(path), path)):
        whole, *phrases = marks[path]
        telling = [mark for mark in phrases if shared.get(mark, 1) <= BOILERPLATE]
        votes = Counter(other for mark in telling for other in holders.get(mark, ()))
        alike = [other for other, number in votes.most_common() if number >= max(2, len(telling) / 2)]
        if originals := holders.get(whole, [])[:1] + alike:
            yield path, list(dict.fromkeys(originals))
        for mark in (whole, *telling):
            if mark in shared:
                holders[mark].append(path)


def _likeness(one: Path, other: Path) -> float:
    """The share of word pairs in common. Properties count: they are all that tells some notes apart."""
    try:
        first, second = (
            set(pairwise(_WORD.findall(path.read_text("utf-8", "replace").lower()))) for path in (one, other)
        )
    except OSError:
        return 0  # Changed since it was scanned; the next run sees how.
    return 2 * len(first & second) / (len(first) + len(second) or 1)
