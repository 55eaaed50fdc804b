"""Makes a finding of each theme that is new or has doubled."""

import datetime as dt
import json
import sqlite3
from typing import NamedTuple

from core.report import Finding
from core.text.phrases import count, shorten
from facts.ledger import Ledger
from facts.source import Source
from lanes.opportunity_miner.mentions import Locator, Mention, one_a_source, recall
from lanes.opportunity_miner.themes import Themes
from lanes.runner.citing import spans_of
from lanes.runner.job import Job
from lanes.runner.showing import windows
from lanes.runner.statement import Statement

MOST_QUOTES = 4
# Further themes stay due, and are reported by the next run that has something to read.
MOST_REPORTED = 50
MOST_KNOWN_LISTED = 10


class ReportedCount(NamedTuple):
    """How many sources a theme had at its last finding, and at the last one that was not turned down."""

    tried: int = 0
    known: int = 0


def report_themes(job: Job) -> None:
    db = job.run.db
    mentions = recall(db)
    new = [mention for mention in mentions if mention.theme is None]
    themes, told = Themes(mentions), _told(db)
    locator = Locator(Ledger(db, job.lane.name).files())
    recurring = {}
    for theme, members in themes.members.items():
        present = filter(None, map(locator.current, members)) if len(members) > 1 else ()
        if len(sources := one_a_source(present)) > 1:
            recurring[theme] = sources
    raised = {mention.theme for mention in new}
    findings: dict[int, Finding] = {}
    due, known = 0, []
    for theme, sources in sorted(recurring.items(), key=lambda item: _counts(item[1]), reverse=True):
        before = told.get(theme, ReportedCount())
        # A known theme is news again only once it has doubled.
        if len(sources) > before.tried and len(sources) >= 2 * before.known:
            due += 1
            room = len(findings) < MOST_REPORTED
            if room and (finding := _finding(job, themes, locator, sources, before.known)):
                findings[theme] = finding
        elif before.known and theme in raised:
            known.append(f"{shorten(sources[0].claim, 160)} Now {_counted(sources)}.")
    job.fact("Mentions", "OK", f"{len(new):,} new, {len(mentions):,} in all")
    job.fact("Themes", "OK", f"{len(recurring):,} in two or more sources, {due:,} new or doubled")
    if due > len(findings):
        job.fact("Waiting", "INFO", f"{count(due - len(findings), 'theme')} left for a later report")
    for text in known[:MOST_KNOWN_LISTED]:
        job.fact("Known, and raised again", "INFO", text)
    with job.storing():
        db.executemany("UPDATE mentions SET theme = ? WHERE id = ?", [(m.theme, m.id) for m in new])
        for theme, finding in findings.items():
            place = (job.stored and job.stored.id, len(job.report.findings))
            row = (theme, len(recurring[theme]), *place, told.get(theme, ReportedCount()).known)
            db.execute(
                "REPLACE INTO themes (id, sources, report, position, known) VALUES (?, ?, ?, ?, ?)", row
            )
            job.add(finding)


def _told(db: sqlite3.Connection) -> dict[int, ReportedCount]:
    rows = db.execute(
        """SELECT id, sources, known, json_extract(json, '$.verdict'), json_extract(json, '$.drop_cause')
           FROM themes LEFT JOIN report_parts AS part
           ON (part.report, kind, part.position) = (themes.report, 'findings', themes.position)"""
    )
    return {
        # A file that moved before the review is no verdict on the theme.
        theme: ReportedCount(0 if cause == "source_gone" else sources, known)
        if verdict in ("DROP", "REJECT")
        else ReportedCount(sources, sources)
        for theme, sources, known, verdict, cause in rows
    }


def _finding(
    job: Job, themes: Themes, locator: Locator, sources: list[Mention], known: int
) -> Finding | None:
    latest = sorted(sources, key=lambda mention: mention.date, reverse=True)[:20]

    def clarity(one: Mention) -> tuple[bool, float]:
        typical = sum(themes.likeness(one, other) for other in latest if other is not one)
        return not one.tentative, typical - len(one.claim) / 500

    clearest = max(latest, key=clarity)
    quoted = [clearest, *(mention for mention in latest if mention is not clearest)][:MOST_QUOTES]
    places = [place for mention in quoted if (place := locator.locate(mention))]
    if len(places) < len(quoted):
        return None
    (source, span), *_ = places
    places += [(source, subject) for subject in _subject_of(clearest, source, span)]
    return Finding(
        claim=clearest.claim,
        evidence=[job.cite(*place) for place in places],
        group="Grown since last reported" if known else "New",
        detail=_counted(sources) + (f"; up from {known} sources" if known else ""),
        tentative=clearest.tentative,
        made_by=sorted({mark for mention in quoted for mark in json.loads(mention.made_by)}),
    )


def _subject_of(mention: Mention, source: Source, span: range) -> list[range]:
    """Return the lines nearby that name what the quote calls "it", for the reviewer to see."""
    (window,) = windows(source, [span.start])
    spans = spans_of(Statement(source, span.start, mention.claim, window=window))
    return [each for each in spans if each.start not in span]


def _counts(sources: list[Mention]) -> tuple[int, int, int, str]:
    """What themes are ranked by: sources, people, weeks, and the latest date."""
    people = {mention.speaker for mention in sources} - {""}
    weeks = {dt.date.fromisoformat(mention.date).isocalendar()[:2] for mention in sources}
    return len(sources), len(people), len(weeks), max(mention.date for mention in sources)


def _counted(sources: list[Mention]) -> str:
    number, people, weeks, last = _counts(sources)
    parts = [count(number, "source"), people and count(people, "person", "people")]
    return ", ".join(
        str(part) for part in (*parts, weeks > 1 and f"{weeks} weeks", f"last on {last}") if part
    )
