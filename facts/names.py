"""Whether two names mean the same people."""

import re
import unicodedata
from functools import lru_cache

EVERYONE = "Everyone"

_JOINER = re.compile(r",? and |\s*[&/;]\s*", re.IGNORECASE)


def same_person(first: str | None, second: str | None) -> bool:
    """Whether both can name one person: "Dana", "Dana Reyes" and "Reyes, Dana" do, as does "Ben and Dana"."""
    return any(_fits(one, other) for one in _people(first) for other in _people(second))


def same_people(first: str | None, second: str | None) -> bool:
    """Whether each person in one is also in the other. Nobody is the same as nobody."""
    return _all_among(first, second) and _all_among(second, first)


def _all_among(these: str | None, those: str | None) -> bool:
    return all(any(_fits(one, other) for other in _people(those)) for one in _people(these))


def _fits(one: frozenset[str], other: frozenset[str]) -> bool:
    return one <= other or other <= one


def each_person(names: str | None) -> list[str]:
    """Return the name of each person in "Ana, Ben and Cy"."""
    parts = _JOINER.split(unicodedata.normalize("NFKC", names or ""))
    # A comma turns a name round ("Reyes, Dana"), unless it is part of a list.
    if any(part.count(",") != 1 for part in parts):
        parts = [name for part in parts for name in part.split(",")]
    return [part.strip() for part in parts if re.search(r"\w", part)]


@lru_cache(maxsize=4096)
def _people(names: str | None) -> tuple[frozenset[str], ...]:
    """Return the words of each person's name."""
    folded = [name.casefold().replace("’", "'") for name in each_person(names)]
    return tuple(frozenset(re.findall(r"\w[\w'-]*", name)) for name in folded)
