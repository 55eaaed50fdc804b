"""What a broken link was likely meant to be."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from facts.vault.notes import fold, is_note

NEIGHBOURS = 8
LIKENESS = 85
# Out of 100: the likeness of a four-letter name with two of its letters swapped.
SWAP_LIKENESS = 75
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"[^\W_]+")


class Suggester:
    def __init__(self, paths: Iterable[str], aliases: Iterable[tuple[str, str]]) -> None:
        self._paths: dict[str, str] = {}
        for path in sorted(paths, key=lambda path: not is_note(path)):
            # Without its suffix, which links to attachments often lack or have wrong.
            self._paths.setdefault(spelling(path.rpartition("/")[2].rsplit(".", 1)[0]), path)
        for alias, path in aliases:
            self._paths.setdefault(spelling(alias), path)
        self._paths.pop("", None)
        self._forwards = sorted(self._paths)
        self._backwards = sorted(name[::-1] for name in self._paths)

    def likely(self, link: str) -> str:
        """Return the path of the file that is named almost like the link, or nothing."""
        name = link.rpartition("/")[2]
        stem, _, suffix = name.rpartition(".")
        wanted = spelling(
            stem if stem and len(suffix) <= 4 and suffix.isalnum() and suffix[0].isalpha() else name
        )
        if exact := self._paths.get(spelling(name)) or self._paths.get(wanted):
            return exact
        # A slip leaves the start or the end of a name whole, so only its neighbours need comparing.
        near = _around(self._forwards, wanted) + [n[::-1] for n in _around(self._backwards, wanted[::-1])]
        return self._paths.get(closest(wanted, near), "")


def closest(wanted: str, names: list[str]) -> str:
    from rapidfuzz import fuzz, process

    for name, likeness, _ in process.extract(wanted, names, scorer=fuzz.ratio, score_cutoff=SWAP_LIKENESS):
        is_alike = likeness >= LIKENESS or sorted(name) == sorted(wanted)
        # Names with different numbers, such as dates or chapters, are different notes.
        if is_alike and _NUMBER.findall(name) == _NUMBER.findall(wanted):
            return name
    return ""


def spelling(name: str) -> str:
    """Return only the letters and digits, in lower case."""
    return "".join(_WORD.findall(fold(name)))


def _around(names: list[str], name: str) -> list[str]:
    index = bisect_left(names, name)
    return names[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS]
