"""Which date of a sentence is its deadline, judged by the words around it."""

import datetime as dt
import re

from facts.dates.english import Mention
from facts.dates.mentions import find_dates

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


def due_date(text: str, today: dt.date) -> dt.date | None:
    """Return the deadline of a commitment, or None if it has none or the words allow several."""
    by_strength: dict[int, set[dt.date | None]] = {}
    for mention in find_dates(text, today):
        strength = _strength(text, mention)
        if strength and (mention.dates[0] >= today or _is_numeric(text, mention)):
            by_strength.setdefault(strength, set()).add(_meant_day(text, mention, today))
    days = by_strength[max(by_strength)] if by_strength else set()
    return days.pop() if len(days) == 1 else None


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
