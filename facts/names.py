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


@lru_cache(maxsize=4096)
def _people(names: str | None) -> tuple[frozenset[str], ...]:
    """Return the words of each person's name."""
    parts = _JOINER.split(unicodedata.normalize("NFKC", names or "").casefold().replace("’", "'"))
    # A comma turns a name round ("Reyes, Dana"), unless it is part of a list ("Ana, Ben and Cy").
    if any(part.count(",") != 1 for part in parts):
        parts = [name for part in parts for name in part.split(",")]
    people = [frozenset(re.findall(r"\w[\w'-]*", part)) for part in parts]
    return tuple(person for person in people if person)
