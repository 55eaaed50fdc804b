"""Queue items and findings as entries of the sheet, and the words that go with one."""

import datetime as dt
from pathlib import Path

from brief.sheet import Entry
from brief.watch import day_name
from core.config import Config
from core.report import Evidence, Finding, Report
from core.text.phrases import count, shorten
from facts.meetings import without_date
from facts.words import content_words
from review.queue import Item
from review.reports import describe

SENTINEL = "codebase-sentinel"
# How many words of meaning a quote must have beyond its claim's to be worth reading.
FEWEST_NEW_WORDS = 4


def is_fault(lane: str, origin: str) -> bool:
    """Whether it says that something is wrong. A task that code read from a checkbox does not."""
    return lane == SENTINEL or (lane == "report-qa" and origin == "code")


def of_item(item: Item, config: Config) -> Entry:
    later = item.looks_because if item.looks else None
    said = later or item
    return Entry(
        id=item.id,
        lane=item.lane,
        claim=item.claim,
        detail=item.detail,
        owner=item.owner,
        due=item.due,
        flag=item.flag if item.state == "waiting" else None,
        quote=said.quote,
        speaker=said.speaker,
        source=str(said.path) if said.path else None,
        place=describe.where(
            Evidence(source=0, quote="", lines=said.lines, place=None if later else item.place)
        ),
        report=str(item.report),
        mine=item.is_mine(config),
        theirs=item.is_theirs(config),
        unsure=item.state == "suggested",
        looks=item.looks,
    )


def of_finding(report: Report, finding: Finding, note: Path) -> Entry:
    evidence = finding.evidence[0] if finding.evidence else None
    source = report.source(evidence) if evidence else None
    return Entry(
        id=finding.id,
        lane=report.lane,
        claim=finding.claim,
        detail=finding.detail,
        owner=finding.owner,
        due=finding.due,
        quote=evidence.quote if evidence else None,
        speaker=evidence.speaker if evidence else None,
        source=source.path if source else None,
        place=describe.where(evidence) if evidence else None,
        report=str(note),
        unsure=finding.tentative,
    )


def telling_quote(entry: Entry) -> str:
    """Return its quote where that adds to the claim, as a line of code or a later word always does."""
    quote = entry.quote or ""
    if entry.looks or entry.lane == SENTINEL:
        return quote
    return quote if len(content_words(quote) - content_words(entry.claim)) >= FEWEST_NEW_WORDS else ""


def cited(entry: Entry) -> str:
    """Return where it was said, in few words: "Launch sync, line 8"."""
    path = Path(entry.source or "")
    name = path.name if is_fault(entry.lane, "code") else without_date(path.stem) or path.stem
    return ", ".join(filter(None, [shorten(name, 50), entry.place]))


def deadline(entry: Entry, today: dt.date) -> str:
    if entry.due is None:
        return ""
    days = (entry.due - today).days
    if days < 0:
        return f"{count(-days, 'day')} overdue"
    return "due " + {0: "today", 1: "tomorrow"}.get(days, day_name(entry.due))
