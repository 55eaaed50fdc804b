"""The week's decisions, lessons and open questions, by topic and linked to existing notes."""

import datetime as dt
import re
import sys
from collections import Counter

from facts.cues import Kind, is_statement, kind_of, kinds_of

from core import clock
from core.errors import Failed
from core.report import Finding
from core.wording import count
from facts import scout
from facts.passages import Passage
from facts.source import Line, Source, once_a_source
from lanes.job import Job
from lanes.pointing import widen
from lanes.statements import StatementLane, is_broken_off, is_long_talk, subject_words, tidy
from lanes.topics import Notes, topics
from review import store

KINDS: tuple[Kind, ...] = ("open question", "lesson", "decision")
WEEK = dt.timedelta(days=7)
# The score of a line that says what it is: "we decided", "we learned", "still open".
CUED = 0.95
# What the scout must give such a line in long talk, and any other line elsewhere. It has learnt its
# decisions from long talk, and overrates the rest.
CUED_IN_TALK, UNCUED_IN_WRITING = 0.3, 0.85
_CUE_WORDS = subject_words("decided decision agreed settled learned lesson open stick previous upon")
_FLOATED = re.compile(
    r"(?i)\b(?:maybe|perhaps|might|could|someday|one day|if|whether|suppose|wonder|or something"
    r"|for example)\b|\?"
)


class KnowledgeDistiller(StatementLane):
    name = "knowledge-distiller"
    find = (
        "List what was decided, what was learned, and which questions were left open. A suggestion, "
        "an opinion, a task or a question that got its answer is none of these. Name the subject, and start "
        'each claim with "The team decided", "The team learned" or "It is still open".'
    )
    example = (
        "1 Ida: Maybe a pond?\n2 Per: Too costly. Gravel for the path, then.\n3 Ida: Agreed.\n"
        "4 Turns out tulips rot in clay.\n5 Per: No idea yet who waters in August.",
        {
            2: "The team decided to use gravel for the path.",
            4: "The team learned that tulips rot in clay.",
            5: "It is still open who waters in August.",
        },
    )
    cutoff = scout.DECISION_THRESHOLD
    question = (
        "Was this decided, learned or left open as the claim says, and not just suggested or taken back?"
    )
    canary_set = "knowledge"
    queued = False

    def __init__(self) -> None:
        self._kinds = once_a_source(lambda source: kinds_of(source.lines, KINDS))
        self._titles: dict[int | str, str] = {}
        self._people: set[str] = set()

    def gather(self, job: Job) -> None:
        super().gather(job)
        if job.stored and job.report.findings:
            self._arrange(job)
            # Topics are known only once all is read, and change findings that are already stored.
            store.save(job.run.db, job.stored)

    def rank(self, source: Source) -> list[float] | None:
        scores = scout.rank(source.lines, "decisions")
        if scores is None:
            return None
        long_talk = is_long_talk(source)
        return [
            self._promise(line, kind, score, long_talk=long_talk) or self.unranked()
            for line, kind, score in zip(source.lines, self._kinds(source), scores, strict=True)
        ]

    def _promise(self, line: Line, kind: Kind | None, score: float, *, long_talk: bool) -> float:
        if kind and not long_talk:
            return CUED
        if score < self.cutoff and not kind:
            return 0
        said = tidy(line)
        if is_broken_off(said) or (kind != "open question" and _FLOATED.search(said)):
            return 0
        if kind:
            # In an hour of talk people also "go for" lunch.
            return CUED if kind != "decision" or score >= CUED_IN_TALK else 0
        return score if long_talk or score >= UNCUED_IN_WRITING else 0

    def picks(self, source: Source, scores: list[float]) -> list[int]:
        picks: dict[int, set[str]] = {}
        kinds = self._kinds(source)
        cued = [index for index, score in enumerate(scores) if kinds[index] and score == CUED]
        for index in dict.fromkeys(cued + super().picks(source, scores)):
            about = subject_words(tidy(source.lines[index])) - _CUE_WORDS
            again = not kinds[index] and any(
                abs(index - other) <= 2 or len(about & said) >= 0.6 * min(len(about), len(said))
                for other, said in picks.items()
            )
            # "We decided on that" tells nobody anything.
            says_what = len(about) >= (1 if kinds[index] and source.kind != "transcript" else 2)
            if says_what and not again and is_statement(source.lines[index]):
                picks[index] = about
        return list(picks)

    def finding(self, job: Job, passage: Passage, index: int, claim: str) -> Finding | None:
        source = passage.source
        claim = self.claim(passage, claim)
        cued = self._kinds(source)[index]
        evidence = job.cite(source, widen(source, index, "" if passage.picked else claim))
        title = re.sub(r"^[\d\W_]{8,}(?=[^\W\d])", "", source.title)
        self._titles[evidence.source] = title[:1].upper() + title[1:]
        self._people |= {line.speaker for line in passage.lines}
        kind = (cued or "decision") if passage.picked else kind_of(claim, KINDS) or cued
        return Finding(claim=claim, evidence=[evidence], detail=kind, tentative=passage.picked and not cued)

    def _arrange(self, job: Job) -> None:
        findings = job.report.findings
        try:
            notes = Notes(job.run.config)
        except Failed as error:
            job.fact("Links", "WARN", f"no notes were linked: {error}")
        else:
            for finding in findings:
                cited = job.report.sources[int(finding.evidence[0].source) - 1].path
                about = notes.about(finding.claim)
                finding.related = [note for note in about if str(job.run.config.vault / note) != cited]
        start = clock.today() - WEEK
        for finding, topic in zip(findings, topics(findings, self._people), strict=True):
            evidence = finding.evidence[0]
            finding.group = topic or self._titles[evidence.source]
            if evidence.date and evidence.date < start:
                finding.group = f"Earlier: {finding.group}"
        kinds = Counter(finding.detail for finding in findings)
        sizes = Counter(finding.group for finding in findings)
        findings.sort(key=lambda f: (str(f.group).startswith("Earlier: "), -sizes[f.group], f.group))
        job.fact("Before review", "OK", ", ".join(count(kinds[kind], kind) for kind in reversed(KINDS)))
        linked = {note for finding in findings for note in finding.related}
        job.fact("Topics", "OK", f"{count(len(sizes), 'topic')}, linked to {count(len(linked), 'note')}")


LANE = KnowledgeDistiller

if __name__ == "__main__":
    from lanes.step import main

    sys.exit(main(LANE.name))
