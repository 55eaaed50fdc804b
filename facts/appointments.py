"""A day's appointments, from local iCalendar files."""

import datetime as dt
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from core import deadline
from core.text.decoding import decode
from core.text.phrases import count, shorten
from facts.folders import list_files
from facts.names import same_person
from facts.readers import load
from facts.source import UnreadableSource

MAX_FILE_BYTES = 20_000_000
FILE_SECONDS = 6
# No time zone is further than this from another.
MARGIN = dt.timedelta(days=2)

_TIMES = re.compile(r'^DT(START|END)(?:;(?:"[^"\n]*"|[^":\n])*)?:(\d{8})', re.MULTILINE)
_NOT_BY_ITS_TIMES = re.compile(r"^(?:RRULE|RDATE|RECURRENCE-ID|DURATION)[;:]", re.MULTILINE)
_TOO_OFTEN = re.compile(r"^RRULE[;:].*FREQ=(?:SECONDLY|MINUTELY)", re.MULTILINE)


@dataclass(frozen=True)
class Appointment:
    title: str
    # In local time. None where it takes the whole day, or began on an earlier one.
    start: dt.time | None
    # Without the user.
    attendees: tuple[str, ...]


def read_day(
    sources: list[Path], day: dt.date, me: list[str], seconds: float
) -> tuple[list[Appointment], list[str]]:
    """Return the day's appointments in order, and a sentence on each place that could not be read."""
    until = time.monotonic() + seconds
    files, problems = _files_in(sources)
    found: list[Appointment] = []
    for done, file in enumerate(files):
        if (left := until - time.monotonic()) <= 0:
            problems.append(f"{count(len(files) - done, 'file')} not read in time. List fewer calendars.")
            break
        try:
            found += deadline.within(min(left, FILE_SECONDS), partial(_read_file, file, day, me))
        except UnreadableSource as error:
            problems.append(f"{file} {error}")
        except TimeoutError:
            problems.append(f"{file} was not read in time. Export fewer years of it.")
    # An invitation may be in two calendars.
    once = {(each.start, each.title): each for each in sorted(found, key=lambda each: len(each.attendees))}
    return sorted(once.values(), key=lambda each: (each.start or dt.time.min, each.title)), problems


def _files_in(sources: list[Path]) -> tuple[list[Path], list[str]]:
    files: dict[Path, None] = {}
    problems = []
    for source in sources:
        listing = list_files([source / "**" / "*.ics" if source.is_dir() else source])
        files |= dict.fromkeys(Path(file.path) for file in listing.files)
        problems += listing.failures
        if not (listing.files or listing.failures):
            problems.append(f"{source} holds no .ics file. Check `calendar.sources`.")
    return list(files), problems


def _read_file(file: Path, day: dt.date, me: list[str]) -> list[Appointment]:
    import icalendar
    import recurring_ical_events

    text = re.sub(r"\r?\n[ \t]", "", decode(load(file, MAX_FILE_BYTES)[0]) or "").strip()
    if not (text.upper().startswith("BEGIN:VCALENDAR") and text.upper().endswith("END:VCALENDAR")):
        raise UnreadableSource("is not a whole iCalendar file. Export it again.")
    if _TOO_OFTEN.search(text):
        raise UnreadableSource("has an event that repeats by the minute or the second. Remove that one.")
    try:
        calendars = icalendar.Calendar.from_ical(_near(text, day).encode(), multiple=True)
        return [
            appointment
            for calendar in calendars
            for event in recurring_ical_events.of(calendar).between(day - MARGIN, day + MARGIN)
            if (appointment := _appointment(event, day, me))
        ]
    except Exception as error:
        # The libraries raise errors of every type on a damaged file.
        raise UnreadableSource(f"is damaged ({shorten(str(error), 120)}). Export it again.") from error


def _near(text: str, day: dt.date) -> str:
    """Leave out the single events of other days. An export holds years of them, and parsing is slow."""
    first, last = f"{day - MARGIN:%Y%m%d}", f"{day + MARGIN:%Y%m%d}"
    head, *events = text.split("\nBEGIN:VEVENT")
    kept = [head]
    for event in events:
        body, closed, after = event.partition("\nEND:VEVENT")
        times = dict(_TIMES.findall(body))
        is_single = closed and "START" in times and not _NOT_BY_ITS_TIMES.search(body)
        if is_single and (times["START"] > last or times.get("END", times["START"]) < first):
            kept.append(after.removeprefix("\r"))
        else:
            kept.append(f"\nBEGIN:VEVENT{event}")
    return "".join(kept)


def _appointment(event: Any, day: dt.date, me: list[str]) -> Appointment | None:
    start, end = _local(event.start), _local(event.end)
    is_today = start.date() == day or start < _local(day) < end
    if not is_today or str(event.get("STATUS", "")).upper() == "CANCELLED":
        return None
    others = []
    for name, answer in _people(event):
        if not any(same_person(name, mine) for mine in me):
            others.append(name)
        elif answer == "DECLINED":
            return None
    has_time = isinstance(event.start, dt.datetime) and start.date() == day
    title = str(event.get("SUMMARY", "")).strip() or "Untitled"
    return Appointment(title, start.time() if has_time else None, tuple(dict.fromkeys(others)))


def _local(moment: dt.date) -> dt.datetime:
    """A date, and a time without a zone, mean the reader's own."""
    if not isinstance(moment, dt.datetime):
        moment = dt.datetime.combine(moment, dt.time.min)
    return moment.astimezone()


def _people(event: Any) -> Iterator[tuple[str, str]]:
    """Yield the name of each person who is invited, and their answer."""
    for key in ("ORGANIZER", "ATTENDEE"):
        given = event.get(key, [])
        for address in given if isinstance(given, list) else [given]:
            if str(address.params.get("CUTYPE", "")).upper() in ("ROOM", "RESOURCE"):
                continue
            name = str(address.params.get("CN") or address)
            if "@" in name:
                mailbox = name.rpartition(":")[2].partition("@")[0]
                name = re.sub(r"[._]", " ", mailbox).title()
            yield name, str(address.params.get("PARTSTAT", "")).upper()
