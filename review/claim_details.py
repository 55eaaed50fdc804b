"""Checks that the names, numbers and dates of a claim are in its evidence."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import Literal, NamedTuple

from text_to_num import alpha2digit

from core import clock
from facts.dates import find_dates
from facts.words import STOP_WORDS, stem, words

_NUMBER = re.compile(
    r"""
    (?<!\d) ( \d{1,3}(?:,\d{3}){1,9}(?!\d) | \d{1,30} )  # 15,000 or 15000
    (\.\d{1,30})?                                        # 2.5
    (?:\ ?(k|m|bn|thousand|million|billion)\b)?          # 40k, 2 million
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
_LOOSE_NUMBERS = {"dozen": 12, "couple": 2, "both": 2, "twice": 2, "half": 50, "noon": 12, "fortnight": 2}
_SELDOM_COUNTS = re.compile(
    r"(?i)(?<!ty[- ])\b(one|first|second)\b(?! (?:hundred|thousand|[mb]illion|point))"
)
# A sentence's first word counts as a name only before one of these: "Dana will", "Omar's".
_ACTS = re.compile(
    r"['’]s |:| (?:will|won't|would|shall|should|must|can|cannot|is to|is going|has to|needs|wants"
    r"|owes|owns|plans|agree[sd]|said|says"
    r"|asked|promised|offered|committed|decided|proposed|reported|and [A-Z])"
)
# Not "Jan" or "Mar", which are also people.
_MONTHS = {
    month[:3]: month
    for month in ("february", "april", "august", "september", "october", "november", "december")
}
_NOBODY = {"everyone", "everybody", "somebody", "nobody", "people", "team", "users", "work", "no", "none"}


class Missing(NamedTuple):
    kind: Literal["date", "number", "name"]
    words: str

    def __str__(self) -> str:
        return f"the number {self.words}" if self.kind == "number" else f"the {self.kind} “{self.words}”"


def unbacked(claim: str, evidence: str, *, date: dt.date | None = None, known: str = "") -> str | None:
    """Say which name, number or date of the claim the evidence, said on `date`, lacks."""
    first = next(missing(claim, f"{evidence}\n{known}", date or clock.today()), None)
    return first and f"{first} is not in the evidence"


def missing(claim: str, evidence: str, date: dt.date) -> Iterator[Missing]:
    claim = unicodedata.normalize("NFKC", claim)
    evidence = unicodedata.normalize("NFKC", evidence)
    backed_dates = dates_in(evidence, date) | {date}
    in_evidence = _in_full(evidence)
    for mention in reversed(find_dates(claim, date)):
        said = claim[mention.start : mention.end]
        # The evidence may give a date in parts, with the year in another sentence.
        if backed_dates.isdisjoint(mention.dates) and not _in_full(said) <= in_evidence:
            yield Missing("date", said)
        claim = f"{claim[: mention.start]}then{claim[mention.end :]}"
    backed_numbers = _numbers_in(evidence) | {Decimal(day.year) for day in backed_dates}
    for match in _NUMBER.finditer(_in_digits(_SELDOM_COUNTS.sub("", claim))):
        if backed_numbers.isdisjoint(_values(match)):
            yield Missing("number", match[0])
    backed_words = {stem(word) for word in in_evidence}
    for name in names_in(claim):
        if not {stem(word) for word in _in_full(name)} <= backed_words:
            yield Missing("name", name)


def pattern_for(thing: Missing) -> re.Pattern[str]:
    """Match a name or a number wherever it stands, however a caption or a handle spaces it."""
    if thing.kind == "number":
        return re.compile(rf"(?<!\d)(?<!\d[.,]){re.escape(thing.words)}(?![.,]?\d)", re.IGNORECASE)
    name = thing.words.removesuffix("s") if len(thing.words) > 2 else thing.words
    # A short name is inside many words, so it has to stand alone.
    if len(name) < 4:
        return re.compile(rf"(?<![^\W\d_]){re.escape(name)}(?-i:s?(?![a-z]))", re.IGNORECASE)
    return re.compile("[ _.-]?".join(map(re.escape, name)), re.IGNORECASE)


def _in_full(text: str) -> set[str]:
    """Return the words, with "9th" as 9 and "Oct" as October."""
    return {_MONTHS.get(word, re.sub(r"(?<=\d)(?:st|nd|rd|th)$", "", word)) for word in words(text)}


def dates_in(text: str, date: dt.date) -> set[dt.date]:
    return {day for mention in find_dates(text, date) for day in mention.dates}


def names_in(claim: str) -> Iterator[str]:
    for match in re.finditer(r"[^\W\d]\w*", claim):
        word = match[0]
        if not word[0].isupper() or len(word) < 2 or word.lower() in STOP_WORDS or word.lower() in _NOBODY:
            continue
        opens_sentence = not re.search(r"[\w,;)]\s*\(?$", claim[max(match.start() - 4, 0) : match.start()])
        if not opens_sentence or _ACTS.match(claim, match.end()):
            yield word


def _in_digits(text: str) -> str:
    # The library leaves "2.5 million" as two numbers.
    names = {"1000": "thousand", "1000000": "million", "1000000000": "billion"}
    return re.sub(r"(?<=\d )1(?:000){1,3}\b", lambda scale: names[scale[0]], alpha2digit(text, "en", 0))


def _values(match: re.Match[str]) -> list[Decimal]:
    value = Decimal(match[1].replace(",", "") + (match[2] or ""))
    scale = (match[3] or "").lower()
    # "5 m" may be five million or five metres, so both count.
    return [value * _SCALES.get(scale, 1), *([value] if len(scale) == 1 else [])]


def _numbers_in(text: str) -> set[Decimal]:
    spelt = _in_digits(text)
    matches = list(_NUMBER.finditer(spelt))
    numbers = {value for match in [*matches, *_NUMBER.finditer(text)] for value in _values(match)}
    # "Twelve fifty" is 12.50, "twenty twenty-seven" is 2027, and 12,5 is 12.5 in half of Europe.
    for first, second in pairwise(matches):
        if (
            first[0].isdecimal()
            and second[0].isdecimal()
            and spelt[first.end() : second.start()] in (" ", ",")
        ):
            numbers |= {Decimal(f"{first[0]}.{second[0]}"), Decimal(first[0] + second[0])}
    return numbers | {Decimal(_LOOSE_NUMBERS[word]) for word in _LOOSE_NUMBERS.keys() & words(text)}
