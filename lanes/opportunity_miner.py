"""Pains, requests and manual chores that recur. A worker finds mentions; code matches and counts them."""

import datetime as dt
import json
import sqlite3
import sys
from collections import Counter
from typing import NamedTuple

from facts.cues import Kind, is_statement, kind_of, kinds_of
from facts.scout_language import foreign_lines

from core.report import Finding
from core.wording import count, shorten
from facts.ledger import Ledger
from facts.passages import Passage
from facts.source import Source
from facts.words import words
from lanes.job import Job
from lanes.mentions import Mention, Whereabouts, has_unsorted, one_a_source, recall, remember
from lanes.pointing import widen
from lanes.statements import StatementLane, is_long_talk, stands_alone, tidy
from lanes.themes import Themes, terms
from review.filter import MIN_QUOTE_WORDS, SOURCE_GONE

KINDS: tuple[Kind, ...] = ("chore", "request", "pain")
MOST_QUOTES = 4
# Further themes stay due, and are reported by the next run that has something to read.
MOST_REPORTED = 50
MOST_KNOWN_LISTED = 10


class Told(NamedTuple):
    """How many sources a theme had at its last finding, and at the last one that was not turned down."""

    tried: int = 0
    known: int = 0


class OpportunityMiner(StatementLane):
    name = "opportunity-miner"
    find = (
        "List the pains, the requests for something that does not exist yet, and the chores done by hand. "
        "A one-off task, a joke or a problem that is solved is none. "
        "Word each claim as a plain statement that names the thing concerned, not the speaker."
    )
    example = (
        "1 Ida: The hose is leaking again.\n2 Could you order the bulbs?\n"
        "3 Per: Sure. I still water each seedling by hand.\n4 Visitors keep asking for a bench.",
        {1: "The hose keeps leaking.", 3: "Seedlings are watered by hand.", 4: "Visitors ask for a bench."},
    )
    question = "Do the excerpts raise this same pain, request or manual chore, and is it still unsolved?"
    canary_set = "opportunities"
    queued = False

    def gather(self, job: Job) -> None:
        super().gather(job)
        if job.stored or has_unsorted(job.run.db):
            _report_themes(job)

    def rank(self, source: Source) -> list[float] | None:
        if 2 * sum(foreign_lines(source.lines)) > len(source.lines):
            return None
        kinds = kinds_of(source.lines, KINDS, hints=not is_long_talk(source))
        return [1 if kind else self.unranked() for kind in kinds]

    def picks(self, source: Source, scores: list[float]) -> list[int]:
        # "That is so annoying" names nothing that could recur.
        return [i for i, score in enumerate(scores) if score == 1 and len(terms(tidy(source.lines[i]))) > 1]

    def finding(self, job: Job, passage: Passage, index: int, claim: str) -> None:
        """One mention is no finding, so it is only remembered."""
        source, line, worker = passage.source, passage.source.lines[index], job.worker
        if not (worker and is_statement(line)):
            return
        claim = self.claim(passage, claim)
        kind = kind_of(claim, KINDS) or kind_of(line.text, KINDS, hints=True) or "pain"
        span = widen(source, index, "" if passage.picked else claim)
        marks, sure = sorted(worker.about.marks), worker.capable or passage.picked
        mention = Mention.at(source, index, span, kind, claim, marks, tentative=not sure)
        # The gate sees only a theme's clearest claim, so an invented mention must not get to be counted.
        if len(words(mention.quote)) >= MIN_QUOTE_WORDS and terms(claim) & terms(mention.quote):
            remember(job.run.db, mention)


def _report_themes(job: Job) -> None:
    db = job.run.db
    mentions = recall(db)
    new = [mention for mention in mentions if mention.theme is None]
    themes, told = Themes(mentions), _told(db)
    whereabouts = Whereabouts(Ledger(db, job.lane.name).files())
    recurring = {}
    for theme, members in themes.members.items():
        present = filter(None, map(whereabouts.current, members)) if len(members) > 1 else ()
        if len(sources := one_a_source(present)) > 1:
            recurring[theme] = sources
    raised = {mention.theme for mention in new}
    findings: dict[int, Finding] = {}
    due, known = 0, []
    for theme, sources in sorted(recurring.items(), key=lambda item: _counts(item[1]), reverse=True):
        before = told.get(theme, Told())
        # A known theme is news again only once it has doubled.
        if len(sources) > before.tried and len(sources) >= 2 * before.known:
            due += 1
            room = len(findings) < MOST_REPORTED
            if room and (finding := _finding(job, themes, whereabouts, sources, before.known)):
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
            row = (theme, len(recurring[theme]), *place, told.get(theme, Told()).known)
            db.execute(
                "REPLACE INTO themes (id, sources, report, position, known) VALUES (?, ?, ?, ?, ?)", row
            )
            job.add(finding)


def _told(db: sqlite3.Connection) -> dict[int, Told]:
    rows = db.execute(
        """SELECT id, sources, known, json_extract(json, '$.verdict'), json_extract(json, '$.reason')
           FROM themes LEFT JOIN report_parts AS part
           ON (part.report, kind, part.position) = (themes.report, 'findings', themes.position)"""
    )
    return {
        # A file that moved before the review is no verdict on the theme.
        theme: Told(0 if SOURCE_GONE in (reason or "") and verdict == "DROP" else sources, known)
        if verdict in ("DROP", "REJECT")
        else Told(sources, sources)
        for theme, sources, known, verdict, reason in rows
    }


def _finding(
    job: Job, themes: Themes, whereabouts: Whereabouts, sources: list[Mention], known: int
) -> Finding | None:
    latest = sorted(sources, key=lambda mention: mention.date, reverse=True)[:20]

    def clarity(one: Mention) -> tuple[bool, bool, bool, float]:
        typical = sum(themes.likeness(one, other) for other in latest if other is not one)
        return (
            not one.tentative,
            bool(kind_of(one.claim, KINDS)),
            stands_alone(one.claim),
            typical - len(one.claim) / 500,
        )

    clearest = max(latest, key=clarity)
    quoted = [clearest, *(mention for mention in latest if mention is not clearest)][:MOST_QUOTES]
    places = [place for mention in quoted if (place := whereabouts.locate(mention))]
    if len(places) < len(quoted):
        return None
    kind = Counter(mention.kind for mention in sources).most_common(1)[0][0]
    return Finding(
        claim=clearest.claim,
        evidence=[job.cite(*place) for place in places],
        group="Grown since last reported" if known else "New",
        detail=f"{kind}; {_counted(sources)}" + (f"; up from {known} sources" if known else ""),
        tentative=clearest.tentative,
        made_by=sorted({mark for mention in quoted for mark in json.loads(mention.made_by)}),
    )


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


LANE = OpportunityMiner

if __name__ == "__main__":
    from lanes.step import main

    sys.exit(main(LANE.name))
