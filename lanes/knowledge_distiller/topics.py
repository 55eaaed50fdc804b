"""Links findings to the notes that they name, and groups them by those notes or else by their source."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

from core import clock
from core.errors import Failed
from core.report import Finding
from core.text.phrases import count
from facts.meetings import without_date
from facts.names import same_person
from facts.source import Source
from facts.vault.notes import NoteIndex, title_of
from lanes.runner.job import Job

MOST_LINKS = 3
WEEK = dt.timedelta(days=7)
EARLIER = "Earlier: "


def source_topic(source: Source) -> str:
    """Return its title without the date, so that the meetings of a series share a topic."""
    return without_date(source.title) or source.title


def arrange(job: Job) -> None:
    """Link and sort the findings, which come grouped by source: the largest topic first, older weeks last."""
    findings = job.report.findings
    try:
        _link(job, NoteIndex(job.run.config))
    except Failed as error:
        job.fact("Links", "WARN", f"no notes were linked: {error}")
    _group_by_note(findings)
    start = clock.today() - WEEK
    for finding in findings:
        if job.report.date_of(finding) < start:
            finding.group = f"{EARLIER}{finding.group}"
    sizes = Counter(finding.group for finding in findings)
    findings.sort(key=lambda each: (job.report.date_of(each) < start, -sizes[each.group], each.group))
    linked = {note for finding in findings for note in finding.related}
    job.fact("Topics", "OK", f"{count(len(sizes), 'topic')}, linked to {count(len(linked), 'note')}")


def _link(job: Job, notes: NoteIndex) -> None:
    for finding in job.report.findings:
        cited = job.report.source(finding.evidence[0])
        named = [note.path for note in notes.related_notes(finding.claim)]
        others = [path for path in named if not (cited and str(path) == cited.path)]
        finding.related = [path.relative_to(job.run.config.vault).as_posix() for path in others[:MOST_LINKS]]


def _group_by_note(findings: Sequence[Finding]) -> None:
    speakers = {evidence.speaker for each in findings for evidence in each.evidence if evidence.speaker}
    shared = Counter(note for finding in findings for note in finding.related)
    # A note named after a speaker is no topic.
    subjects = {note for note in shared if not any(same_person(title_of(note), name) for name in speakers)}

    def merit(note: str) -> tuple[bool, int]:
        # A note that very many findings name, such as the product's, is too broad for a topic.
        return shared[note] <= max(len(findings) / 3, 5), shared[note]

    for finding in findings:
        if named := [note for note in finding.related if note in subjects]:
            finding.group = title_of(max(named, key=merit))
