"""Which lines the scout cannot rank, because they are not in English."""

import json
import re
from collections.abc import Sequence
from functools import cache

from facts.scout_features import WEIGHTS, word_classes
from facts.source import Line

_LINK_OR_CODE = re.compile(r"`[^`]*`|(?<!\S)[^\s/@]*[/@]\S*")
_LETTERS = re.compile(r"[^\W\d_]+")
# Greek, Cyrillic and everything after them.
_FIRST_NON_LATIN = "\u0370"


def foreign_lines(lines: Sequence[Line]) -> list[bool]:
    """For each line, whether it is in another language.

    A line too short to tell ("Ja.", a name) follows the lines on both sides of it that can.
    """
    verdicts = {text: _is_foreign(text) for text in {line.text for line in lines}}
    own = [verdicts[line.text] for line in lines]
    if False not in own:
        # With no sign of English anywhere, hiding the text would be a guess.
        return [True] * len(lines)
    before, after = _carried(own), _carried(own[::-1])[::-1]
    return [True in sides and False not in sides for sides in zip(before, after, strict=True)]


def _carried(verdicts: list[bool | None]) -> list[bool | None]:
    carried, last = [], None
    for verdict in verdicts:
        last = last if verdict is None else verdict
        carried.append(last)
    return carried


def _is_foreign(text: str) -> bool | None:
    """None where the line gives too little to go on."""
    english, foreign = _vocabularies()
    if "`" in text or "/" in text or "@" in text:
        text = _LINK_OR_CODE.sub(" ", text)
    words = set(_LETTERS.findall(text))
    known = sum(map(english.__contains__, map(str.lower, words)))
    if 2 * known > len(words):
        return False if known > 1 else None
    if 2 * sum(len(word) for word in words if word[0] >= _FIRST_NON_LATIN) > sum(map(len, words)):
        return True
    telling = sum(word.lower() in foreign or (word.islower() and not word.isascii()) for word in words)
    # Capitalised words may be names, and very short ones belong to every language.
    unknown = sum(len(word) > 2 and word.islower() and word not in english for word in words)
    if (telling > known and unknown > 1 and len(words) > 2) or unknown > 4 + 3 * known:
        return True
    return False if known > 1 + telling else None


def foreign_function_words() -> frozenset[str]:
    return _vocabularies()[1]


@cache
def _vocabularies() -> tuple[frozenset[str], frozenset[str]]:
    common = json.loads((WEIGHTS / "english.json").read_text(encoding="utf-8"))
    languages = json.loads((WEIGHTS / "other_languages.json").read_text(encoding="utf-8"))
    foreign = frozenset(" ".join(languages.values()).split())
    # Short words such as "a", "in", "so" and "me" are common in other languages too.
    english = frozenset(word for word in [*common, *word_classes()] if len(word) > 2) | {
        "to",
        "it",
        "is",
        "of",
    }
    return english - foreign, foreign
