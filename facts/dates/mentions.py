"""The dates that a sentence mentions."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass

from facts.dates.calendar import calendar_dates
from facts.dates.relative import PHRASES

# A date without a year that is this recent has passed. An older one means next year's.
_RECENT = dt.timedelta(90)

_END_OF_DAY = r"(?i)eod|cob|end of (?:the )?day|close of \w+"
_WEEKDAY = r"(?i)(?:(?:this|next|last) )?(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    # Every date that the words can fairly mean, likeliest first.
    dates: tuple[dt.date, ...]


def find_dates(text: str, today: dt.date) -> list[Mention]:
    """Return the dates in English text that was said or written on `today`, in order."""
    # Spaces of every kind become plain ones, one for one, so that the offsets hold.
    text = re.sub(r"[^\S ]", " ", text)
    mentions: list[Mention] = []
    for mention in sorted(_candidates(text, today), key=lambda mention: (mention.start, -mention.end)):
        if mentions and mention.start < mentions[-1].end:
            continue
        if mentions and _leads_into(text, mentions[-1], mention):
            mention = Mention(mentions.pop().start, mention.end, mention.dates)
        mentions.append(mention)
    return mentions


def _candidates(text: str, today: dt.date) -> Iterator[Mention]:
    for found in calendar_dates(text):
        if found.year:
            days = found.in_year(found.year)
        else:
            near = [day for shift in (-1, 0, 1) for day in found.in_year(today.year + shift)]
            near = [day for day in near if abs((day - today).days) <= 365]
            days = sorted(near, key=lambda day: (day < today - _RECENT, abs(day - today)))
        if days:
            yield Mention(found.start, found.end, tuple(days))
    for pattern, resolve in PHRASES:
        for match in re.finditer(pattern, text, re.IGNORECASE | re.ASCII):
            if days := resolve(match, today):
                yield Mention(*match.span(), tuple(dict.fromkeys(days)))


def _leads_into(text: str, first: Mention, second: Mention) -> bool:
    """Whether two mentions are one date, which the second gives: "EOD Friday", "Friday, 15 January"."""
    if not re.fullmatch(r"\.?,? (?:\(|on |the )?", text[first.end : second.start]):
        return False
    words = text[first.start : first.end]
    if re.fullmatch(_END_OF_DAY, words):
        return True
    return bool(re.fullmatch(_WEEKDAY, words) and re.search(r"\d|th\b", text[second.start : second.end]))
