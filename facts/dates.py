"""The dates that a sentence mentions, and the one that is its deadline."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass

from facts.calendar_dates import calendar_dates
from facts.relative_dates import PHRASES

# A date without a year that is this recent has passed. An older one means next year's.
_RECENT = dt.timedelta(90)

_END_OF_DAY = r"(?i)eod|cob|end of (?:the )?day|close of \w+"
_WEEKDAY = r"(?i)(?:(?:this|next|last) )?(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_TIME = r"(?:the |about |around |at |(?:noon|midday|lunch|midnight|\d\d?(?::\d\d)? ?(?:[ap]m)?) (?:on )?)*"
_DEADLINE = (
    rf"(?i)(?:\b(?:by|before|due(?: date| on)?|until|till|later than|deadline(?: is)?)|📅):{{0,2}} ?{_TIME}$"
)
_SCHEDULED = rf"(?i)\b(?:on|for|to) {_TIME}$"
_NO_DEADLINE = (
    r"(?i)\b(?:from|since|after|about|of|every|each|dated|not(?: by| on)?|(?<!later )than"
    r"|(?:can['’]t|cannot|won['’]t) (?:do|make)(?: it)?(?: by| on)?"
    r"|(?:was|were)(?: due(?: on| by)?)?) (?:the )?$"
)
_PAST = (
    # After "the" it describes a thing: "the shared drive".
    r"(?i)(?<!\bthe )(?<!\bour )(?<!\ba )\b"
    r"(?:was|were|had|did|said|sent|met|discussed|agreed|talked|spoke|mentioned|promised|raised|asked"
    r"|got|saw|came|went|told|showed|shared|wrote|finished|happened|failed|broke|received|reported)\b"
    r"(?:(?!\b(?:will|to|would|shall|can|should|and|but|so|by)\b|['’](?:ll|d)\b)[^,.;:])*$"
)
_NAMES_AN_EVENT = (
    r"(?i)['’]s\b| (?:meeting|call|notes|minutes|sync|standup|stand-up|demo|review|session|incident|outage"
    r"|report|release|numbers|invoice)\b"
)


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


def due_date(text: str, today: dt.date) -> dt.date | None:
    """Return the deadline of a commitment, or None if it has none or the words allow several."""
    by_strength: dict[int, set[dt.date | None]] = {}
    for mention in find_dates(text, today):
        strength = _strength(text, mention)
        if strength and (mention.dates[0] >= today or _is_numeric(text, mention)):
            by_strength.setdefault(strength, set()).add(_meant_day(text, mention, today))
    days = by_strength[max(by_strength)] if by_strength else set()
    return days.pop() if len(days) == 1 else None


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


def _strength(text: str, mention: Mention) -> int:
    """How surely the mention is a deadline, from 0 (it is not) to 3."""
    before = text[max(0, mention.start - 80) : mention.start]
    if re.search(_NO_DEADLINE, before):
        return 0
    if re.search(_DEADLINE, before):
        return 3
    if re.match(_NAMES_AN_EVENT, text[mention.end : mention.end + 12]) or re.search(_PAST, before):
        return 0
    return 2 if re.search(_SCHEDULED, before) else 1


def _is_numeric(text: str, mention: Mention) -> bool:
    return bool(re.search(r"\d[-/]\d", text[mention.start : mention.end]))


def _meant_day(text: str, mention: Mention, today: dt.date) -> dt.date | None:
    if re.match(r"(?i),? or (?!so\b|earlier|sooner|before|i\b|we\b)", text[mention.end : mention.end + 14]):
        return None
    if not _is_numeric(text, mention):
        return mention.dates[0]
    # 1/8 is January or August, unless one of them has passed or a weekday tells.
    days = [day for day in mention.dates if day >= today]
    opening = text[mention.start : mention.start + 3].lower()
    days = [day for day in days if day.ctime()[:3].lower() == opening] or days
    return days[0] if len({(day.month, day.day) for day in days}) == 1 else None
