"""Dates that name their month: "8 January", "Jan 8, 2027", "2027-01-08", "1/8/27"."""

import datetime as dt
import re
from collections.abc import Iterator
from typing import NamedTuple

# A date without a year that is this recent has passed. An older one means next year's.
RECENT = dt.timedelta(90)

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_UNITS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_TEENS = "tenth|eleventh|twelfth|thirteenth|fourteenth|fifteenth|sixteenth|seventeenth|eighteenth|nineteenth"
_SPOKEN_DAYS = [
    *f"{_UNITS}|{_TEENS}|twentieth".split("|"),
    *(f"twenty {unit}" for unit in _UNITS.split("|")),
    "thirtieth",
    "thirty first",
]
ORDINAL = (
    rf"(?:\d\d?(?:st|nd|rd|th)|(?:twenty[- ])?(?:{_UNITS})|{_TEENS}|twentieth|thirtieth|thirty[- ]first)"
)

_YEAR = r"(?:19|20)\d\d"
_DAY = rf"(?P<day>{ORDINAL}|\d\d?)"
_END = r"(?![^\W_]|[.,:/]\d|%)"
_NAMED = (
    rf"(?i)(?<![\w:.]){_DAY}(?: of |\.? |[-/]|)(?P<month>{MONTH})"
    rf"(?:(?:\.?,? |[-/]|)(?P<year>{_YEAR}|(?<=[-/])\d\d){_END}|\b)",
    rf"(?i)\b(?P<month>{MONTH})(?: the |\.? |-|){_DAY}(?:(?:, ?| |-)(?P<year>{_YEAR}))?{_END}",
    rf"(?i)\b(?P<year>{_YEAR})[- /](?P<month>{MONTH})[- /]{_DAY}{_END}",
)
_YEAR_FIRST = rf"(?<![\d.])({_YEAR})(?:([-/.])|年)(\d\d?)(?:\2|月)(\d\d?)(?!\d)"
_YEAR_LAST = rf"(?<![\w./-])(\d\d?)([-/.])(\d\d?)(?:\2({_YEAR}|(?<=/)\d\d))?(?![\w/]|[-.]\d)"
_LEADS_TO_DATE = r"(?i)\b(?:by|on|due|before|until|till|from|since|deadline|date|\w+day):?,? (?:the )?$"


class CalendarDate(NamedTuple):
    start: int
    end: int
    # (month, day). Two where either may be the month, as in 1/8/2027.
    readings: tuple[tuple[int, int], ...]
    year: int | None

    def in_year(self, year: int) -> list[dt.date]:
        days = (make_date(year, month, day) for month, day in self.readings)
        return [day for day in days if day]


def make_date(year: int, month: int, day: int) -> dt.date | None:
    try:
        return dt.date(year, month, day)
    except ValueError:
        return None


def month_number(name: str) -> int:
    return MONTHS.index(name[:3].casefold()) + 1


def day_number(words: str) -> int:
    if words[0].isdigit():
        return int(re.sub(r"\D", "", words))
    return _SPOKEN_DAYS.index(words.lower().replace("-", " ")) + 1


def follows_preposition(text: str, start: int) -> bool:
    return bool(re.search(_LEADS_TO_DATE, text[max(0, start - 20) : start]))


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether the words fill a table cell, a bracket, a field or the whole text."""
    before, after = text[max(0, start - 20) : start].strip(), text[end : end + 20].strip()
    return before[-1:] in ("", *"|([:📅") and after[:1] in ("", *"|)]")


def calendar_dates(text: str) -> list[CalendarDate]:
    """Return those that exist in the calendar, in order. Of two that overlap, one with a year wins."""
    kept: list[CalendarDate] = []
    for found in sorted([*_numeric(text), *_named(text)], key=lambda found: found.start):
        if not found.in_year(found.year or 2000):
            continue
        if not kept or found.start >= kept[-1].end:
            kept.append(found)
        elif found.year and not kept[-1].year:
            kept[-1] = found
    return kept


def _full_year(digits: str | None) -> int | None:
    if digits is None:
        return None
    return int(digits) if len(digits) == 4 else 2000 + int(digits)


def _named(text: str) -> Iterator[CalendarDate]:
    lowered = text.lower()
    if not any(month in lowered for month in MONTHS):
        return
    for pattern in _NAMED:
        for match in re.finditer(pattern, text, re.ASCII):
            # "Step 5 may fail", "the first march": these are also ordinary words.
            is_word = match["month"] in ("may", "march", "mar") or match["day"].lower() in ("first", "second")
            is_plain = match["year"] or " of " in match[0] or follows_preposition(text, match.start())
            if is_plain or not is_word:
                reading = (month_number(match["month"]), day_number(match["day"]))
                yield CalendarDate(*match.span(), (reading,), _full_year(match["year"]))


def _numeric(text: str) -> Iterator[CalendarDate]:
    for match in re.finditer(_YEAR_FIRST, text):
        yield CalendarDate(*match.span(), ((int(match[3]), int(match[4])),), int(match[1]))
    for match in re.finditer(_YEAR_LAST, text):
        first, separator, second, year = int(match[1]), match[2], int(match[3]), match[4]
        is_fraction = text.startswith(" of ", match.end()) or not follows_preposition(text, match.start())
        if not year and (separator != "/" or is_fraction):
            continue
        # Those who write dots put the day first.
        day_first = separator == "." and second <= 12
        readings = [(second, first)] if day_first else [(first, second), (second, first)]
        possible = tuple(dict.fromkeys(reading for reading in readings if reading[0] <= 12))
        yield CalendarDate(*match.span(), possible, _full_year(year))
