"""Whether a source is the record of a meeting, who was there, and which series it belongs to."""

import re

from core.report import Meeting
from facts.dates.calendar import calendar_dates
from facts.outline import LIST_ITEM, as_written
from facts.readers.speakers import ATTENDEES
from facts.source import Source
from facts.words import words

MOST_PEOPLE = 50
MOST_NAME_WORDS = 4
# A list of attendees stands at the top.
HEAD_LINES = 80

# A date as file names have it, perhaps with a time.
_STAMP = re.compile(r"\d{4}[-_./ ]?\d\d[-_./ ]?\d\d(?:[T _-]+\d\d[-_.:h]?\d\d(?:[-_.:]?\d\d)?)?(?!\d)")
_LIST_OF_PEOPLE = re.compile(rf"(?i)[\s#*_-]*(?:{'|'.join(ATTENDEES)})[*_]*\s*(?:[:：](.*))?")
# "[[People/Dana Reyes|Dana]]" names Dana Reyes.
_WIKILINK = re.compile(r"\[\[(?:[^\]|/]*/)*([^\]|/]*)(?:\|[^\]]*)?\]\]")


def meeting_of(source: Source) -> Meeting | None:
    """A transcript is one, and so is a note that names its people, or has both a date and a title."""
    if source.kind not in ("transcript", "note"):
        return None
    title = without_date(source.title)
    speakers = [line.speaker for line in source.lines if line.speaker]
    # In a note, a name before a colon is as often an owner.
    people = _attendees(source) or (speakers if source.kind == "transcript" else [])
    if not (source.kind == "transcript" or people or (source.dated and title)):
        return None
    is_log = len({source.date_of(line) for line in source.lines}) > 1
    return Meeting(
        title=title or "Meeting",
        date=None if is_log else source.date,
        people=[] if is_log else list(dict.fromkeys(people))[:MOST_PEOPLE],
    )


def without_date(title: str) -> str:
    title = _STAMP.sub(" ", title)
    for found in reversed(calendar_dates(title)):
        title = f"{title[: found.start]} {title[found.end :]}"
    title = " ".join(title.split()).strip(" -–_,.:")
    return title[:1].upper() + title[1:]


def series_of(title: str) -> str:
    """Return what the titles of a series share: their words, without a date or a running number."""
    said = words(without_date(title))
    return " ".join(said[:-1] if said[1:] and said[-1].isdigit() else said)


def _attendees(source: Source) -> list[str]:
    given = list(source.attendees)
    rows = [as_written(line) for line in source.lines[:HEAD_LINES]]
    for at, row in enumerate(rows):
        if given or not (match := _LIST_OF_PEOPLE.fullmatch(row.rstrip()[:2000])):
            continue
        if (match[1] or "").strip(" *_"):
            given.append(match[1])
            continue
        for below in rows[at + 1 :]:
            if not (item := LIST_ITEM.match(below)):
                break
            given.append(below[item.end() :].partition(",")[0])
    text = re.sub(r"\([^()]*\)", "", _WIKILINK.sub(r"\1", ",".join(given)))
    names = [name.strip(" *_@.") for name in re.split(r"[,;&]| and ", text)]
    return [name for name in names if 0 < len(name.split()) <= MOST_NAME_WORDS]
