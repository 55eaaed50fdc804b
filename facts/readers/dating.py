"""The day a source is from, and the day of each entry in a running log."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from facts.dates.calendar import CalendarDate, calendar_dates, make_date
from facts.readers.chat_days import message_days
from facts.readers.document import Document
from facts.readers.stamps import in_local_time
from facts.source import Line

_TOP_LINES = 12
_DATE_PROPERTIES = (
    "date",
    "meeting_date",
    "meeting-date",
    "meeting date",
    "day",
    "when",
    "start",
    "recorded",
)
_CREATED_PROPERTIES = ("created", "created_at", "date created", "published")
_DATE_FIELD = re.compile(
    r"""
    [\s*_|>#-]*+                                               # bullets, emphasis, table bars
    (?: (?:meeting\ |call\ )? date (?:\ ?(?:and|&|/)\ ?time)?  # Meeting date and time:
      | when | held | recorded | sent | datum | fecha
    )
    (?:\ on)? [*_ ]*+ [:|,;\t ]                                # **Held on**:
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What may stand round a date on a line that is nothing else.
_ONLY_A_DATE = re.compile(
    r"""
    (?: [\W\d_]
      | \b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b
      | [ap]m\b
      | \b(?:at|the|utc|gmt|[a-z]{1,2}[sd]?t)\b  # time zones: CET, PST
      | (?<=\d)[tz]                              # 2027-01-04T09:00Z
    )*+
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What stands before a date that is still to come.
_LOOKS_AHEAD = re.compile(
    r"""
      \b(?: by|due|deadline|until|till|before|to|target|expires|eta|is|are|next\ \w+
          | (?:launch|ships?|release|go-live|renewal|starts|ends) (?=\ on|\ date|:)  # ships on
      )
      (?:\ on|\ date|\ the)? \W* (?:\w+day\W*)? $                           # due on Friday,
    | \b(?-i:will|must|should)\b | ['’]ll\b                                 # anywhere before it
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_A_MEETING = re.compile(
    r"(?i)\b(?:meeting|minutes|notes|sync|stand-?up|call|transcript|retro|review|interview|weekly|1:1)\b"
)
_ARTICLE = re.compile(r"(?i)\b(?:the|our|an?) $")
_PREPOSITION = re.compile(r"(?i)\b(?:on|for|of|from|about) (?:\w+day,? )?(?:the )?$")
# A sentence or an item of a list.
_PROSE = re.compile(r"^\s*[-*+] \[.\] |^\s*[-*+] (?:[^\W\d]+ ){3}|(?: [a-z]+){2}[^.]{0,80}[.!?]$")
# "Invoice 20260311 dispute".
_NUMBER_IN_WORDS = re.compile(r"(?<=[^\W\d] )\d{8}(?= [^\W\d])")
# Sync clients add the day of a conflict to the name of its copy.
_CONFLICT_MARK = re.compile(r"\.sync-conflict-\d{8}-\d{6}.*| \([^()]*conflict[^()]*\)", re.IGNORECASE)
_HEADING = re.compile(r"(#{1,6}) ")


class Dating(NamedTuple):
    date: dt.date | None
    lines: list[Line]
    warnings: tuple[str, ...]
    created: dt.date | None = None


class _Clue(NamedTuple):
    written: str
    days: list[dt.date]
    has_year: bool = True


def date_document(document: Document, path: Path, saved: dt.date) -> Dating:
    if document.date or document.kind == "mail":
        in_name = _settle(list(_path_clues(path, saved)))[0]
        return Dating(document.date or in_name, document.lines, ())
    stated = list(_clues(document, path, saved))
    begun = list(_property_clues(document, _CREATED_PROPERTIES, saved))
    date, warnings = _settle([*stated, *begun, *_folder_clues(path, saved)])
    created = date if begun and not stated and document.kind == "note" else None
    if document.kind == "transcript":
        days, unclear = message_days(document.lines, max(saved, date or saved))
        if len(set(days.values())) > 1:
            return Dating(max(days.values()), _with_days(document.lines, days, min(days.values())), ())
        if days:
            return Dating(max(days.values()), document.lines, ())
        if unclear and not date:
            warnings = (
                f"the date {unclear} can be read two ways, so it was not used. Put it in the file's name.",
            )
    entries, doubts = _entries(document.lines, saved)
    is_log = len(set(entries.values())) > 1
    if date and date not in entries.values():
        # In a note that has its own date, headings that are still to come are plans.
        entries = {number: day for number, day in entries.items() if day <= max(date, saved)}
        is_log = bool(entries) and (is_log or max(entries.values()) > date)
    if not is_log and (date or not entries):
        lines = [replace(line, appeared=created) for line in document.lines] if created else document.lines
        return Dating(date, lines, warnings or doubts, created)
    opens_with_entry = any(date and entries.get(line.number) == date for line in document.lines[:2])
    own = None if created or opens_with_entry else date
    first_look = created or _day_of_the_top(list(entries.values()), saved)
    lines = _in_a_log(document.lines, entries, own, first_look, saved)
    return Dating(max(*entries.values(), date or dt.date.min), lines, doubts, created)


def _day_of_the_top(days: list[dt.date], saved: dt.date) -> dt.date:
    """What stands above the first entry is the newest where entries are added at the top, else the oldest."""
    return saved if days[0] > days[-1] else days[0]


def _in_a_log(
    lines: list[Line], entries: dict[int, dt.date], own: dt.date | None, guess: dt.date, saved: dt.date
) -> list[Line]:
    """Date each line by its entry. Other lines have the note's `own` date, or else only a guess."""
    levels = {line.number: len(match[1]) for line in lines if (match := _HEADING.match(line.text))}
    level = min((levels[number] for number in entries if number in levels), default=0)
    first = min(entries)
    undated = {
        number for number in levels.keys() - entries.keys() if number > first and levels[number] == level
    }
    # Where such headings are many, they are the parts of each entry.
    are_entries = len(undated) < len(entries)
    dated = []
    day = own
    for line in lines:
        if line.number in undated and (are_entries or line.text.strip("#: ").lower() == "today"):
            day, guess = own, saved
        day = entries.get(line.number, day)
        dated.append(replace(line, date=day) if day else replace(line, appeared=guess))
    return dated


def _with_days(lines: list[Line], days: dict[int, dt.date], day: dt.date | None) -> list[Line]:
    dated = []
    for line in lines:
        day = days.get(line.number, day)
        dated.append(replace(line, date=day))
    return dated


def _settle(clues: list[_Clue]) -> tuple[dt.date | None, tuple[str, ...]]:
    """Take the first clue. One that lacks its year or can be read two ways needs a later one to decide."""
    if not clues:
        return None, ()
    first = clues[0]
    certain = next((clue.days[0] for clue in clues if clue.has_year and len(clue.days) == 1), None)
    if len(first.days) == 1:
        day = first.days[0]
        if certain and not first.has_year:
            return make_date(certain.year, day.month, day.day) or certain, ()
        return day, ()
    if certain in first.days:
        return certain, ()
    return certain, (_doubt(first),)


def _doubt(clue: _Clue) -> str:
    first, second = clue.days[:2]
    return (
        f"the date {clue.written} can be {first.day} {first:%B} or {second.day} {second:%B}, "
        f"so it was not used. Write it as {first} or {second}."
    )


def _clues(document: Document, path: Path, saved: dt.date) -> Iterator[_Clue]:
    yield from _property_clues(document, _DATE_PROPERTIES, saved)
    top = [line for line in document.lines[:_TOP_LINES] if not line.speaker and len(line.text) < 200]
    for line in top:
        if _DATE_FIELD.match(line.text):
            yield from _first_date(line.text, saved)
    yield from _name_clues(path.stem, saved)
    yield from _first_date(
        str(document.properties.get("title") or document.title)[:200], saved, is_title=True
    )
    for position, line in enumerate(top):
        if position and line.text.startswith("##"):
            break
        if _is_title(line.text, is_first=position == 0) or _is_only_a_date(line.text):
            yield from _first_date(line.text, saved, is_title=True)
        elif _LOOKS_AHEAD.search(line.text) or _PROSE.search(line.text):
            # A date below this heads only what follows it.
            break


def _is_title(text: str, is_first: bool) -> bool:
    if text.startswith("# "):
        return True
    if text.lstrip().startswith(("- ", "* ", "+ ")) or len(text.split()) > 14:
        return False
    if _NAMES_A_MEETING.search(text):
        return is_first or not text.endswith(".")
    return is_first and not text.endswith((".", "?", "!"))


def _is_only_a_date(text: str) -> bool:
    found = calendar_dates(text) if re.search(r"\d", text) else []
    if len(found) != 1 or text.lstrip().startswith(("- ", "* ", "|")):
        return False
    return bool(_ONLY_A_DATE.fullmatch(f"{text[: found[0].start]} 0{text[found[0].end :]}"))


def _property_clues(document: Document, names: tuple[str, ...], saved: dt.date) -> Iterator[_Clue]:
    for name in names:
        if value := document.properties.get(name):
            yield from _first_date(_spelt_out(str(value)[:200]), saved)


def _path_clues(path: Path, saved: dt.date) -> Iterator[_Clue]:
    yield from _name_clues(path.stem, saved)
    yield from _folder_clues(path, saved)


def _folder_clues(path: Path, saved: dt.date) -> Iterator[_Clue]:
    yield from _name_clues(path.parent.name, saved)
    if nested := re.search(r"/(20\d\d)/(\d\d)[/-](\d\d)(?!\d)[^/]*(?:/[^/]+)?$", path.as_posix()):
        yield from _first_date("-".join(nested.groups()), saved)


def _name_clues(name: str, saved: dt.date) -> Iterator[_Clue]:
    name = _NUMBER_IN_WORDS.sub("", name) if not _NAMES_A_MEETING.search(name) else name
    yield from _first_date(_spelt_out(_CONFLICT_MARK.sub("", name)), saved, is_title=True)


def _spelt_out(name: str) -> str:
    """Names have spellings that prose does not: GMT20270104-150000, 2027_01_04, sync-4-jan-2027."""
    if not re.search(r"\d", name):
        return name
    if zoom := re.search(r"GMT(20\d\d)(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)", name):
        name = "{}-{}-{}T{}:{}:{}Z".format(*zoom.groups())
    name = in_local_time(name)
    name = re.sub(r"(?<!\d)(20\d\d)[_ ]?(\d\d)[_ ]?(\d\d)(?=\d{4}(?:\d\d)?(?!\d)|\D|$)", r" \1-\2-\3 ", name)
    name = re.sub(r"(?<!\d)(\d\d?)_(\d\d?)_(20\d\d)", r"\1-\2-\3", name)
    return re.sub(r"_|(?<=[A-Za-z])[-.]|-(?=[A-Za-z])", " ", name)


def _first_date(text: str, saved: dt.date, *, is_title: bool = False) -> Iterator[_Clue]:
    if not re.search(r"\d", text):
        return
    text = in_local_time(" ".join(text.split()))
    for found in calendar_dates(text):
        if is_title and _dates_an_event(text, found, saved):
            continue
        if not _LOOKS_AHEAD.search(text[: found.start]) and (days := _days(found, saved)):
            yield _Clue(text[found.start : found.end], days, has_year=bool(found.year))
            return


def _dates_an_event(title: str, found: CalendarDate, saved: dt.date) -> bool:
    """Whether the date is of what the note is about, as in "Offsite on 12 February", and not of the note."""
    before, after = title[: found.start].lstrip("#* "), title[found.end :]
    if not re.search(r"[^\W\d]", before) or _is_only_a_date(title):
        return False
    if _ARTICLE.search(before) and re.match(r" [^\W\d]", after):
        return not _NAMES_A_MEETING.match(after.lstrip())
    ahead = [
        day - saved for year in (saved.year, saved.year + 1) for day in found.in_year(found.year or year)
    ]
    # Without a year it is the nearest such day. 2027-01-04 is how people file a note, whenever they write it.
    nearest = min(ahead, key=abs, default=dt.timedelta()).days
    is_ahead = (
        nearest > 1 and (bool(found.year) or nearest < 183) and not re.match(r"\d{4}", title[found.start :])
    )
    if _NAMES_A_MEETING.search(title):
        return is_ahead and nearest > 14 and bool(_PREPOSITION.search(before))
    # Months after it, a day without a year may as well be next year's.
    is_far = not found.year and abs(nearest) > 60
    return is_ahead or (is_far and bool(_PREPOSITION.search(before)))


def _days(found: CalendarDate, saved: dt.date) -> list[dt.date]:
    if found.year:
        return found.in_year(found.year)
    # An agenda is saved some days ahead; otherwise the day has passed.
    latest = saved + dt.timedelta(14)
    days = found.in_year(latest.year)
    return days if days and min(days) <= latest else found.in_year(latest.year - 1)


def _entries(lines: list[Line], saved: dt.date) -> tuple[dict[int, dt.date], tuple[str, ...]]:
    """The date of each dated heading, by line number, and a warning if some can be read two ways."""
    clues = {}
    for line in lines:
        text = line.text
        if line.speaker or len(text) > 100:
            continue
        is_heading = text.startswith("#") or (text.startswith("**") and text.rstrip(": ").endswith("**"))
        if is_heading or (len(text) < 45 and _is_only_a_date(text)):
            for clue in _first_date(text, saved, is_title=True):
                clues[line.number] = clue
    # One 13/01/2027 shows how its author writes 01/02/2027.
    day_first = {
        int(opening[1]) > 12
        for clue in clues.values()
        if (opening := re.match(r"(\d\d?)[-/](\d\d?)\b", clue.written))
        and max(map(int, opening.groups())) > 12
    }
    if len(day_first) == 1:
        return {number: clue.days[-1 if True in day_first else 0] for number, clue in clues.items()}, ()
    unclear = [clue for clue in clues.values() if len(clue.days) > 1]
    if unclear:
        return {}, (_doubt(unclear[0]),)
    return {number: clue.days[0] for number, clue in clues.items()}, ()
