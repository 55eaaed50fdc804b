"""Today's meetings, each with what is open between the user and its attendees, and the last one like it."""

import datetime as dt
import sqlite3

from brief.entries import is_fault, of_item
from brief.meetings import store as meetings
from brief.sheet import Appointment
from core import clock
from core.config import Config
from core.fact import Fact
from core.text.phrases import count
from facts.appointments import read_day
from facts.names import same_person
from facts.words import words
from review import queue

CALENDAR = "Calendar"
PROBLEMS_NAMED = 3


def read_calendar(config: Config, seconds: float) -> tuple[list[Appointment], list[Fact]]:
    if not config.calendar.sources:
        return [], []
    found, problems = read_day(config.calendar.sources, clock.today(), config.me, seconds)
    fact = Fact(CALENDAR, "OK", f"{count(len(found), 'event')} today.")
    if problems:
        more = len(problems) - PROBLEMS_NAMED
        rest = f" {more:,} more cannot be read." if more > 0 else ""
        fact = Fact(
            CALENDAR, "WARN", f"Today's list may lack meetings. {' '.join(problems[:PROBLEMS_NAMED])}{rest}"
        )
    day = [Appointment(title=each.title, start=each.start, attendees=list(each.attendees)) for each in found]
    return day, [fact]


def prepare(db: sqlite3.Connection, config: Config, day: list[Appointment]) -> list[Appointment]:
    items = [
        item
        for item in queue.items(db, config, "open")
        if not (item.is_snoozed or item.looks or is_fault(item.lane, item.origin))
    ]
    items.sort(key=lambda item: (item.due or dt.date.max, -item.source_date.toordinal()))
    prepared = []
    for each in day:
        last = meetings.last_like(db, config, each.title, each.attendees)
        # A calendar without guests still names a series, whose people are known.
        people = each.attendees or [
            name
            for name in (last.people if last else [])
            if not any(same_person(name, me) for me in config.me)
        ]
        tasks = {point.id for point in last.points} if last else set()
        between = [item for item in items if _concerns(item, people, tasks, config)]
        prepared.append(
            each.model_copy(update={"open": [of_item(it, config) for it in between], "last": last})
        )
    return prepared


def _concerns(item: queue.Item, people: list[str], last_tasks: set[str], config: Config) -> bool:
    """Whether one of them owes it, or the user does: since last time, at their word, or by their name."""
    if any(same_person(name, item.owner) for name in people):
        return True
    if item.is_theirs(config):
        return False
    said = set(words(item.claim))
    return item.id in last_tasks or any(
        same_person(name, item.speaker) or _first_name(name) in said for name in people
    )


def _first_name(name: str) -> str:
    """Of "Dana Reyes", and of "Reyes, Dana"."""
    return next(iter(words(name.rpartition(",")[2])), "")
