"""The day that a deadline's words mean. It is right or absent, never nearly right."""

import datetime as dt
import re
import unicodedata

from facts.dates.calendar import MONTH
from facts.dates.english import TIME_OF_DAY, Mention
from facts.dates.mentions import find_dates

# Longer words are a passage, and no deadline.
_LONGEST = 200
# Words that stand in a line more often than this point at no one place.
_MOST_PLACES = 20
# How far to each side of a date its phrase can reach.
_REACH = 60

# Words beside a date that leave its day as it is.
_HARMLESS = re.compile(
    rf"""(?ix)\b(?:
        {TIME_OF_DAY} | (?:no|not)\ later\ than | or\ (?:before|earlier|sooner) | if\ possible
      | by | on | at | in | before | until | till? | for | to | due | date | deadline | is | the | latest
      | end\ of(?=\ *$) | over
      | during | sometime | later(?=\ *$) | please | ideally | hopefully | eta | target
    )(?!\w) | ['’]s\ \w+ | ^t\d\d:[\d:.]+z?"""
)
_TIME_BEFORE = re.compile(rf"(?ix)\b{TIME_OF_DAY},?\ (?:on\ )?$")
_TIME_AFTER = re.compile(rf"(?ix),?\ (?:at\ |by\ |before\ |in\ the\ )?{TIME_OF_DAY}")

# Words before a date that make it no deadline, or a part of a phrase that is not understood.
_SPOILS_BEFORE = re.compile(
    r"""(?ix)(?:
        [➕🛫⏳⌛✅❌]\ufe0f?                                              # Obsidian Tasks' other fields
      | \b(?:created|start|scheduled|completion|cancelled)::             # the same in Dataview
      | \b(?:after|since|from|starting(?:\ on)?|every|each|between|(?<!later\ )than
           |not(?:\ by|\ on|\ before)?|following|previous|late|early|around|other)
      | \b(?:half|part|rest|week|weekend|days?|start|beginning|middle|eve|as)\ of        # the week of
      | \b(?:hours?|days?|nights?|weeks?|weekend|months?|sprints?)                       # some days before
        (?:\ or\ \w+)?\ (?:before|ahead\ of|prior\ to)
      | \b(?:the\ (?:first|last|next)|second|third|fourth|final|[1-5](?:st|nd|rd|th))    # the third Friday
      | (?<![\w:-])\d\d?(?:st|nd|rd|th)?(?:[-–/]|\ or)                                   # 8 or 9 January
      | \bhalf | \b(?:twen|thir|for|fif|six)ty-? | \d[.,]$                               # 1.5 weeks after
    )\ *(?:the\ )?$"""
)
_SPOILS_AFTER = re.compile(
    rf"""(?ix)
        ,?\ or\ (?:so\b|later|after|thereabouts|next\b|the\ (?:next|following|day|week)|two\b|(?:the\ )?\d)
      | [-–/]\d\d?\b(?!:)                                               # January 8-10
      | \ (?:at\ the\ earliest|onwards?|and\ a\ half|and\ \w+\ days?)\b
      | ,?\ (?:of\ |in\ )?(?:the\ |that\ )?(?:following|next|same)\ (?:week|month|year|sprint)\b
      | \ (?:(?:of|in)\ )?(?!(?-i:may)\b){MONTH}\b                    # a Friday in March
      | \ of\ (?:the\ |that\ )?(?:\w+\ )?(?:week|month|quarter|year|sprint)\b    # Friday of launch week
    """
)
# "The Friday before the launch" counts from a day that is not given.
_COUNTED = re.compile(r"(?i)\b(?:the|a) \w+day (?:before|after|following|prior|of)\b")
_ALTERNATIVES = re.compile(
    r"(?i)(?:,? (?:or|maybe|possibly|perhaps)(?: maybe| else)?(?: by| on)? (?:the )?| ?/ ?|, )"
)
_RANGE = re.compile(r"(?i) ?[-–] ?| (?:to|through|until|till) | \(?")
_PERIOD = re.compile(r"(?i)(?:this |next |the )?(?:weekend|week|month)")
_YEAR = re.compile(r"\d{4}|\d[-/.]\w+[-/.]\d\d")


def deadline(words: str, said_on: dt.date, context: str = "") -> dt.date | None:
    """Return the day that `words`, copied from the line `context`, mean. None unless all are understood.

    The words may be only a part of the line's date phrase. The whole phrase decides.
    """
    words = _plain(words).strip(" \"'“”,;")
    if not words or len(words) > _LONGEST:
        return None
    line = _plain(context) or words
    mentions = find_dates(line, said_on)
    places = _places(words, line) or _places(words.rstrip("."), line)
    if len(places) > _MOST_PLACES:
        return None
    if places:
        meant = [index for place in places for index in _mention_at(place, line, mentions)]
    else:
        meant = _reworded(words, said_on, line, mentions)
    if len({mentions[index].dates[0] for index in meant}) != 1:
        return None
    for index in meant:
        mention = mentions[index]
        is_ahead = mention.dates[0] >= said_on or _YEAR.search(line, mention.start, mention.end)
        if mention.is_exact and is_ahead and not _is_spoilt(line, mentions, index):
            return mention.dates[0]
    return None


def _plain(text: str) -> str:
    """Without emphasis marks, and with one kind of space and apostrophe."""
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    return " ".join(re.sub(r"[*`]", "", text).split())


def _places(words: str, line: str) -> list[tuple[int, int]]:
    # Chinese and Japanese have no spaces, so only Latin letters and digits go on a word.
    opening = r"(?<![a-z\d])" if re.match(r"(?ai)[a-z\d]", words) else ""
    closing = r"(?![a-z\d])" if re.search(r"(?ai)[a-z\d]$", words) else ""
    matches = re.finditer(f"{opening}{re.escape(words)}{closing}", line, re.IGNORECASE)
    return [match.span() for match in matches if match[0]]


def _mention_at(place: tuple[int, int], line: str, mentions: list[Mention]) -> list[int]:
    """Return the index of the mention at this place, unless the place holds more than that date."""
    start, end = place
    for index, mention in enumerate(mentions):
        if mention.end < start - _REACH or mention.start > end + _REACH:
            continue
        before = _TIME_BEFORE.search(line, max(0, mention.start - _REACH), mention.start)
        if start < _end_of(line, mention) and end > (before.start() if before else mention.start):
            rests = line[start : mention.start], line[mention.end : end]
            if not any(re.search(r"\w", _HARMLESS.sub("", rest)) for rest in rests):
                return [index]
    return []


def _reworded(words: str, said_on: dt.date, line: str, mentions: list[Mention]) -> list[int]:
    """Return the mentions meant by words that are not in the line as they stand: "by Friday", "on Friday"."""
    own = find_dates(words, said_on)
    if len(own) != 1 or not _mention_at((0, len(words)), words, own) or _is_spoilt(words, own, 0):
        return []
    phrase = words[own[0].start : own[0].end]
    # Outside English the preposition is a part of the mention.
    for core in (phrase, phrase.partition(" ")[2]):
        is_same = [found.dates for found in find_dates(core, said_on)] == [own[0].dates]
        if is_same and 0 < len(places := _places(core, line)) <= _MOST_PLACES:
            return [index for place in places for index in _mention_at(place, line, mentions)]
    return [index for index, mention in enumerate(mentions) if mention.dates[0] == own[0].dates[0]]


def _is_spoilt(line: str, mentions: list[Mention], index: int) -> bool:
    """Whether the words around the mention change its day in a way that is not understood."""
    mention = mentions[index]
    before = line[max(0, mention.start - _REACH) : mention.start]
    end = _end_of(line, mention)
    if _SPOILS_BEFORE.search(before) or _SPOILS_AFTER.match(line, end):
        return True
    counted = _COUNTED.search(line, max(0, mention.start - 4), mention.end + 11)
    if counted and counted.start() < mention.end < counted.end():
        return True
    # "Before next week" ends earlier than that week does.
    if before.lower().endswith(("before ", "before the ")) and _PERIOD.fullmatch(line, mention.start, end):
        return True
    if index and _ALTERNATIVES.fullmatch(line, _end_of(line, mentions[index - 1]), mention.start):
        return True
    if index and line[mentions[index - 1].end : mention.start] in (" ", " ("):
        return True
    if index + 1 == len(mentions):
        return False
    gap = line[end : mentions[index + 1].start]
    return bool(_ALTERNATIVES.fullmatch(gap) or _RANGE.fullmatch(gap))


def _end_of(line: str, mention: Mention) -> int:
    time = _TIME_AFTER.match(line, mention.end)
    return time.end() if time else mention.end
