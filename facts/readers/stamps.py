"""The times and dates that meeting and chat apps write beside a turn."""

import datetime as dt
import re

from facts.dates.calendar import MONTH

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?"
_HALF_OF_DAY = r" ?[AaPp](?:[Mm]\b|\. ?[Mm]\.)"
_ZONE = r"(?:Z|[+-]\d\d:?\d\d| UTC| GMT)"

TIME = rf"{_CLOCK}(?:[.,]\d{{1,6}})?(?:{_HALF_OF_DAY})?"
NUMERIC_DATE = r"\d{1,4}[/.-] ?\d\d?[/.-] ?\d{1,4}"
DATE = (
    rf"(?:{NUMERIC_DATE}\.?|\d\d?/\d\d?"
    rf"|(?:[A-Z][a-z]{{2,8}},? )?(?i:{MONTH}\.? \d\d?(?:st|nd|rd|th)?|\d\d?[ -]{MONTH})(?:(?:,? |-)\d{{4}})?)"
)
# Beside a date, a time may be written as in any locale: "klo 9.14", "下午3:02".
DAY_AND_TIME = (
    rf"(?:{DATE}(?:T|(?: ?[,;])?\s++(?:[^\W\d]{{1,3}}\.? ?)?)"
    rf"(?:{TIME}|\d\d?\.\d\d(?:\.\d\d)?){_ZONE}?|{TIME}, {DATE})"
)
STAMP = rf"[\[(]?(?:{DAY_AND_TIME}|(?:(?:Today|Yesterday)(?: at)? )?{TIME}(?: ?(?:-->|-|–) ?{TIME})?)[\])]?"

ONLY_A_TIME = re.compile(rf"\s*+(?:#{{1,6}} )?(?:\*\*)?[\[(]?{TIME}[\])]?(?:\*\*)?(?: \{{#[\d:]++\}})?\s*+")
_IN_UTC = re.compile(
    r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(?:Z\b|\+00:?00|(?:UTC|GMT)\b(?![+-]))"
)
_FIRST_TIME = re.compile(rf"{_CLOCK}(?:{_HALF_OF_DAY})?")


def clock(stamp: str) -> str:
    """The first time in a stamp, as it was written, without fractions of a second."""
    match = _FIRST_TIME.search(stamp) if stamp else None
    return match[0] if match else ""


def in_local_time(text: str) -> str:
    """Rewrite times in UTC, since an evening in America is already the next day there.

    A time with another offset is what its author's clock showed, and midnight stands for a whole day.
    """

    def local(match: re.Match[str]) -> str:
        if not match[2].strip("0:"):
            return match[0]
        try:
            return f"{dt.datetime.fromisoformat(f'{match[1]}T{match[2]}Z').astimezone():%Y-%m-%d %H:%M}"
        except (ValueError, OverflowError):
            return match[0]

    return _IN_UTC.sub(local, text)


def seconds_of(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * unit for part, unit in zip(parts, (1, 60, 3600), strict=False))


def clock_at(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"
