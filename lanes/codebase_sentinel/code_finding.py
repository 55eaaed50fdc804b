"""Something that code found in a repository, and how it is told once."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.report import Evidence, Finding
from core.text.phrases import count
from core.text.secrets import MASK
from facts.repository.checkout import Checkout, printable
from facts.source import Source
from lanes.codebase_sentinel.memory import Memory
from lanes.runner.job import Job

TODOS = "New TODO and FIXME"
# Findings of one kind that one repository may queue. An import can bring hundreds.
MOST_QUEUED = 10
MOST_QUOTES = 20
QUOTE_CHARACTERS = 300


@dataclass(frozen=True)
class CodeFinding:
    key: str
    group: str
    # Those with the same claim become one finding.
    claim: str
    detail: str | None = None
    tentative: bool = False
    # The file, cut down to the line to quote, and the commit that holds it.
    line: Source | None = None
    commit: str | None = None


def only_line(source: Source, number: int) -> Source:
    """Return the source without its other lines. Of a long line, the words around a secret are kept."""
    line = source.lines[bisect_left(source.lines, number, key=lambda line: line.number)]
    if len(line.text) > QUOTE_CHARACTERS:
        start = max(line.text.find(MASK) - QUOTE_CHARACTERS // 3, 0)
        # Cut between words, so that the quote can be found again.
        words = re.split(r'(?<=[\s;(){}"=])', line.text[start : start + QUOTE_CHARACTERS])
        line = replace(line, text="".join(words[bool(start) : -1] or words))
    return replace(source, lines=(line,))


def cite_code(job: Job, checkout: Checkout, commit: str | None, source: Source, span: range) -> Evidence:
    evidence = job.cite(source, span, job.list_source(source, Path(printable(checkout.path)), commit))
    # As it stands: in code, what looks like a bullet is not one.
    evidence.quote = "\n".join(line.text.strip() for line in source.lines[span.start : span.stop])
    return evidence


def tell(job: Job, checkout: Checkout, code_findings: Sequence[CodeFinding]) -> None:
    """Add findings for the sightings that are news. Call it in the transaction that stores them."""
    memory = Memory(job.run.db)
    by_claim: dict[str, list[CodeFinding]] = {}
    for code_finding in code_findings:
        if not memory.has_told(code_finding.key):
            memory.tell(code_finding.key)
            by_claim.setdefault(code_finding.claim, []).append(code_finding)
    queued: Counter[str] = Counter()
    for claim, same in by_claim.items():
        first = same[0]
        # One line can hold several secrets.
        same = list(
            {
                (each.commit, each.line and each.line.title, each.line and each.line.lines): each
                for each in same
            }.values()
        )
        queued[first.group] += not first.tentative
        details = [count(len(same), "place") if len(same) > MOST_QUOTES else None, first.detail]
        finding = Finding(
            id=first.key[:8],
            claim=f"{checkout.name}: {claim}",
            evidence=[
                cite_code(job, checkout, s.commit, s.line, range(1)) for s in same[:MOST_QUOTES] if s.line
            ],
            origin="code",
            group=first.group,
            detail="; ".join(filter(None, details)) or None,
            tentative=first.tentative or queued[first.group] > MOST_QUEUED,
        )
        job.add(finding)
    for group, number in queued.items():
        if number > MOST_QUEUED:
            job.fact(
                f"{checkout.name}: {group}", "WARN", f"{number - MOST_QUEUED:,} more are in the report only"
            )
    if todos := sum(len(same) for same in by_claim.values() if same[0].group == TODOS):
        # They are no tasks for the queue, so the brief hears of them this way.
        job.run.note(f"{job.lane.name}: {checkout.name}", "INFO", count(todos, "new TODO or FIXME comment"))
