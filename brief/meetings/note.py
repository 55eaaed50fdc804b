"""Writes the meetings' notes. They hold no checkboxes: the queue has those, and Tasks would count both."""

import datetime as dt
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from brief.entries import telling_quote
from brief.links import Links
from brief.meetings import store
from brief.sheet import Entry, Meeting
from brief.watch import day_name
from core import clock
from core.files import sha256
from core.run import Run
from core.text.markdown import frontmatter, inline, note_name
from core.text.phrases import count, shorten, some_of
from core.vault import Edited, numbered

# A first look at years of meetings takes some mornings.
SECONDS = 2.5
RECENT = dt.timedelta(days=14)
# By a finding's `detail`: its heading, and what it is counted as.
KINDS = {
    "decision": ("Decisions", "decision"),
    None: ("Tasks", "task"),
    "open question": ("Open questions", "open question"),
    "lesson": ("Lessons", "lesson"),
    store.UPDATE: ("Earlier tasks", "update"),
}
# A shorter note is its own summary.
LONG_NOTE = 6


def write_meeting_notes(run: Run) -> int:
    """Write the notes that are behind, and return how many still are."""
    until, links = time.monotonic() + SECONDS, Links(run.config.vault)
    # The recent ones first, and each after the one that it links to.
    for first in (str(clock.today() - RECENT), ""):
        query = "stale = 1 AND date >= ? ORDER BY date, id LIMIT 1"
        while time.monotonic() < until and (behind := store.select(run.db, run.config, query, first)):
            _write(run, behind[0], links)
    return int(run.db.execute("SELECT count(*) FROM meetings WHERE stale = 1").fetchone()[0])


def counted(meeting: Meeting) -> str:
    """Return "2 decisions, 3 tasks", and what is not known yet."""
    sure = Counter(point.detail for point in meeting.points if not point.unsure)
    parts = [count(sure[kind], noun) for kind, (_, noun) in KINDS.items() if sure[kind]]
    if unsure := len(meeting.points) - sure.total():
        parts.append(f"{unsure:,} unsure")
    if meeting.unreviewed:
        parts.append(f"{count(meeting.unreviewed, 'finding')} to review")
    return ", ".join(parts) or "no findings"


def _write(run: Run, meeting: Meeting, links: Links) -> None:
    text = _text(meeting, store.before(run.db, run.config, meeting), links)
    digest = sha256(text.encode(errors="replace"))
    query = "SELECT 1 FROM meetings WHERE id = ? AND digest = ?"
    # A note that the person edited, moved or deleted comes back only with news.
    if meeting.note and run.db.execute(query, (meeting.id, digest)).fetchone():
        note = Path(meeting.note)
    else:
        note = _place(run, meeting, text)
    store.note_written(run.db, meeting, run.vault.relative(note), digest)


def _place(run: Run, meeting: Meeting, text: str) -> Path:
    """Write the note where it was, or beside one that the person has edited."""
    if meeting.note:
        with suppress(Edited):
            run.vault.write(Path(meeting.note), text)
            return Path(meeting.note)
    # Under its source's own name, it would draw the links that mean the source.
    names = numbered(run.config.home / "Meetings" / f"{meeting.date} {note_name(meeting.title)} summary.md")
    # A Mac's disk does not tell names apart by case.
    query = "SELECT 1 FROM meetings WHERE date = ? AND note = ? COLLATE NOCASE"
    while True:
        note = next(names)
        if not run.db.execute(query, (str(meeting.date), run.vault.relative(note))).fetchone():
            with suppress(Edited):
                run.vault.write(note, text)
                return note


def _text(meeting: Meeting, previous: Meeting | None, links: Links) -> str:
    origin = f"Source: {links.markdown(meeting.source, Path(meeting.source).name.removesuffix('.md'))}"
    if previous and previous.note:
        origin += f" · Previous: {links.markdown(previous.note, day_name(previous.date))}"
    blocks = [f"# {inline(meeting.title)}", origin, "## Summary", _summary(meeting, links)]
    for kind, (heading, _) in KINDS.items():
        if points := sorted(meeting.of_kind(kind), key=lambda point: point.unsure):
            blocks += [f"## {heading}", "\n".join(_item(point, meeting, links) for point in points)]
    # Brackets in a property would make a link.
    people = [name.replace("[", "").replace("]", "") for name in meeting.people]
    properties = {"type": "meeting", "date": meeting.date, "people": people or None}
    return frontmatter(properties) + "\n\n".join(blocks) + "\n"


def _summary(meeting: Meeting, links: Links) -> str:
    day = f"{day_name(meeting.date)} {meeting.date.year}"
    met = f"{some_of(meeting.people, 5)} met on {day}" if meeting.people else day
    sentences = [inline(f"{met}: {counted(meeting)}.")]
    if len(meeting.points) >= LONG_NOTE:
        decisions = [point for point in meeting.of_kind("decision") if not point.unsure]
        dated = [point for point in meeting.of_kind(None) if point.due and not point.unsure]
        if decisions:
            sentences.append(f"Decided first: {_sentence(decisions[0], meeting, links)}.")
        if dated:
            soonest = min(dated, key=lambda point: point.due or dt.date.max)
            sentences.append(f"Due first: {_sentence(soonest, meeting, links)}.")
    return " ".join(sentences)


def _sentence(point: Entry, meeting: Meeting, links: Links) -> str:
    remarks = [f"due {day_name(point.due)}"] if point.due else []
    if point.unsure:
        remarks.append("unsure")
    remarks.append(links.markdown(meeting.source, point.place or "source"))
    return f"{inline(point.claim).removesuffix('.')} ({', '.join(remarks)})"


def _item(point: Entry, meeting: Meeting, links: Links) -> str:
    item = f"- {_sentence(point, meeting, links)}"
    if quote := telling_quote(point):
        item += f"\n  > {inline(shorten(quote, 300))}"
    return item
