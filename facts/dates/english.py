"""Whole date phrases in English, put together from their parts: "a week before" and "March 15"."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from facts.dates.calendar import RECENT, CalendarDate, calendar_dates, stands_alone
from facts.dates.relative import AMOUNT, PHRASES, WEEKDAY, moved, weekday_beside

TIME_OF_DAY = r"""(?:
    \d\d?(?:[:.]\d\d)?\ ?(?:[ap]\.?m\b\.?|o['’]clock) | \d\d?:\d\d(?::\d\d)?     # 5pm, 17:00
  | at\ \d\d?\b | noon | midday | midnight | lunch(?:time)? | first\ thing
  | morning | afternoon | evening | night
)(?:\ (?:utc|gmt|bst|ces?t|[ecmp][sd]?t|aoe)\b)?"""

_LONGEST_PHRASE = 100
_END_OF_DAY = re.compile(r"(?i)eod|cob|eob|end of (?:the )?(?:day|business)|close of \w+")
_ONE_WEEKDAY = re.compile(rf"(?i)(?:(?:this|next|last|coming) )*(?:{WEEKDAY})")
_A_WEEK = re.compile(r"(?i)(?:this|next) week")
_JOINT = re.compile(r"(?i)\.?,? (?:\(|on |the |by |at )?(?:the )?")
_VAGUE = re.compile(r"(?i)\b(?:early|mid|middle|start|beginning|couple|about|hours?)\b")
_OFFSET = re.compile(
    rf"""(?ix)\b(?:
        (?:in\ )?(?:(?-x:{AMOUNT})|the\ day)                      # two days, the day
      | (?:the\ )?(?:first\ |last\ )?(?P<weekday>{WEEKDAY})       # the Friday
    )\ (?:(?P<back>before|prior\ to|ahead\ of)|after|from|following)\ (?:the\ )?$""",
    re.ASCII,
)
# 15.1. and 1/15, which are as often a version or a fraction.
_SHORT = re.compile(r"(?<![\w./])(\d\d?)(?:\.(\d\d?)\.|/(\d\d?))(?![\w/])")
_LEADS_TO_SHORT = re.compile(rf"(?i)\b(?:by|due|until|{WEEKDAY})\.?,? \(?$")


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    # Every date that the words can fairly mean, likeliest first.
    dates: tuple[dt.date, ...]
    # False where the likeliest is only a guess: "mid-March", "1/8/2027".
    is_exact: bool = True


def english_mentions(text: str, today: dt.date) -> list[Mention]:
    joined: list[Mention] = []
    for part in without_overlaps(_parts(text, today)):
        if joined and (whole := _as_one(text, joined[-1], part)):
            joined[-1] = whole
        else:
            joined.append(part)
    mentions: list[Mention] = []
    for mention in joined:
        mention = _with_offset(text, mention)
        # The Friday of "the Friday before March 15" is no date of its own.
        while mentions and mentions[-1].end > mention.start:
            first = mentions.pop()
            if first.start < mention.start:
                mention = replace(mention, start=first.start, is_exact=False)
        mentions.append(mention)
    return mentions


def without_overlaps(mentions: Iterable[Mention]) -> list[Mention]:
    """Of two that overlap, keep the one that starts first, and then the longer."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
        elif mention.end > kept[-1].end and mention.dates[0] != kept[-1].dates[0]:
            kept[-1] = replace(kept[-1], is_exact=False)
    return kept


def _parts(text: str, today: dt.date) -> Iterator[Mention]:
    for found in [*calendar_dates(text), *_short_dates(text)]:
        if found.year:
            days = found.in_year(found.year)
        else:
            near = [day for shift in (-1, 0, 1) for day in found.in_year(today.year + shift)]
            near = [day for day in near if abs((day - today).days) <= 365]
            days = sorted(near, key=lambda day: (day < today - RECENT, abs(day - today)))
        if days:
            yield Mention(found.start, found.end, tuple(days), len(found.readings) == 1)
    for pattern, resolve in PHRASES:
        for match in re.finditer(pattern, text, re.IGNORECASE | re.ASCII):
            if days := resolve(match, today):
                yield Mention(*match.span(), tuple(dict.fromkeys(days)), not _VAGUE.search(match[0]))


def _short_dates(text: str) -> Iterator[CalendarDate]:
    for match in _SHORT.finditer(text):
        first, second = int(match[1]), int(match[2] or match[3])
        readings = {(second, first)} if match[2] else {(second, first), (first, second)}
        is_due = _LEADS_TO_SHORT.search(text, max(0, match.start() - 12), match.start())
        if is_due or stands_alone(text, *match.span()):
            yield CalendarDate(*match.span(), tuple(sorted(pair for pair in readings if pair[0] <= 12)), None)


def _as_one(text: str, first: Mention, second: Mention) -> Mention | None:
    """Join two ways to say one day: "EOD Friday", "Friday, 15 January", "tomorrow (Tuesday)"."""
    if second.end - first.start > _LONGEST_PHRASE or not _JOINT.fullmatch(text, first.end, second.start):
        return None
    whole = replace(first, end=second.end)
    for one, other in ((first, second), (second, first)):
        if _END_OF_DAY.fullmatch(text, one.start, one.end):
            return replace(whole, dates=other.dates, is_exact=other.is_exact)
    for one, other in ((first, second), (second, first)):
        is_numbered = re.search(r"(?i)\d|th\b(?<!month)", text[other.start : other.end])
        if _ONE_WEEKDAY.fullmatch(text, one.start, one.end) and is_numbered:
            fitting = [day for day in other.dates if day.weekday() == one.dates[0].weekday()]
            if other.is_exact:
                return replace(whole, dates=other.dates, is_exact=other.dates[0] in fitting)
            # The weekday can tell which of 1/8's numbers is the month.
            is_settled = len(fitting) == 1 and not _VAGUE.search(text, other.start, other.end)
            return replace(whole, dates=tuple(fitting) or other.dates, is_exact=is_settled)
        if _A_WEEK.fullmatch(text, one.start, one.end) and is_numbered and other.dates[0] in one.dates:
            return replace(whole, dates=other.dates, is_exact=other.is_exact)
    if first.dates[0] == second.dates[0]:
        return replace(whole, is_exact=first.is_exact and second.is_exact)
    return None


def _with_offset(text: str, mention: Mention) -> Mention:
    match = _OFFSET.search(text, max(0, mention.start - 50), mention.start)
    if not match:
        return mention
    sign = -1 if match["back"] else 1
    if match["weekday"]:
        # "From" makes no offset here: "moved to Friday from Monday".
        if " from " in match[0].lower():
            return mention
        days = [weekday_beside(day, match["weekday"], sign) for day in mention.dates]
    else:
        days = [moved(day, match["count"] or "1", match["unit"] or "day", sign) for day in mention.dates]
    # "Next week" stands for its Friday, but "the day before next week" is no Thursday.
    is_period = re.match(r"(?i)(?:this|next|the) (?:week|month)", text[mention.start : mention.end])
    is_exact = mention.is_exact and not is_period and not _VAGUE.search(match[0])
    return Mention(match.start(), mention.end, tuple(dict.fromkeys(days)), is_exact)
