"""Has a worker check a report's claims against the report's own evidence."""

import re
from typing import TYPE_CHECKING, NamedTuple

from core.models.types import Case, ModelError, estimate_tokens
from core.text.phrases import count
from facts.passages import Passage
from facts.readers.report import ParsedReport
from lanes.report_qa.citations import standing_findings
from lanes.runner.showing import numbered
from lanes.runner.spec import LaneSpec

if TYPE_CHECKING:
    from core.models.model import Model

# Of one report, for a capable worker and for a small one.
MOST_CLAIMS, FEW_CLAIMS = 40, 10
SMALL_TOKENS = 1200
EVIDENCE_LINES = 10
LONGEST_LINE = 1000


class Claim(NamedTuple):
    # Indexes into the report's lines.
    line: int
    evidence: list[int]
    # The report itself gives this evidence for this claim; otherwise the worker chose it.
    stated: bool


class Check(NamedTuple):
    doubted: list[Claim]
    # False if a claim of the report may not have been checked.
    whole: bool
    remark: str


def stated_claims(parsed: ParsedReport) -> list[Claim]:
    """Return the findings that a model made in a JSON report, each with its quotes."""
    claims: dict[str, int] = {}
    evidence: dict[str, list[int]] = {}
    for index, line in enumerate(parsed.source.lines):
        place, _, key = line.place.partition(".")
        if key in ("claim", "title", "summary"):
            claims.setdefault(place, index)
        elif re.fullmatch(r"(?:evidence(?:\[\d+\])?\.?)?(?:quote)?", key) and key:
            evidence.setdefault(place, []).append(index)
    return [
        Claim(claims[place], evidence.get(place, [])[:EVIDENCE_LINES], stated=True)
        for place, finding in standing_findings(parsed)
        if place in claims and finding.get("origin") != "code" and not finding.get("tentative")
    ]


def check_stated(worker: "Model", spec: LaneSpec, parsed: ParsedReport, claims: list[Claim]) -> Check:
    """Ask about each claim and its quotes. Raises ModelError."""
    lines = parsed.source.lines
    askable = [each for each in claims if each.evidence and len(lines[each.line].text) <= LONGEST_LINE]
    asked = askable[: MOST_CLAIMS if worker.capable else FEW_CLAIMS]
    cases = [
        Case("\n".join(map(parsed.text, each.evidence)), lines[each.line].text, spec.question)
        for each in asked
    ]
    doubted = []
    for claim, score in zip(asked, worker.judge(cases), strict=True):
        if isinstance(score, ModelError):
            raise score
        if score < 0.5:
            doubted.append(claim)
    return Check(doubted, len(asked) == len(claims), f"{len(asked)} of {count(len(claims), 'claim')} checked")


def check_text(worker: "Model", spec: LaneSpec, parsed: ParsedReport) -> Check:
    """Have the worker list the doubtful claims itself. Raises ModelError."""
    from lanes.runner.extract import TEXT_SHARE
    from lanes.runner.listing import list_findings

    span = range(len(parsed.source.lines))
    fitting = worker.about.context * TEXT_SHARE
    # A claim and its evidence may be far apart, so a report is read whole or not at all.
    if estimate_tokens(numbered(parsed.source, span)) > (
        fitting if worker.capable else min(fitting, SMALL_TOKENS)
    ):
        return Check([], False, f"it is too long for {worker.name} to check its claims")
    (answer,) = list_findings(worker, spec, [Passage(parsed.source, span, tuple(span))])
    if isinstance(answer, ModelError):
        raise answer
    doubted = [Claim(each.index, sorted(each.others)[:EVIDENCE_LINES], stated=False) for each in answer]
    return Check(doubted, all(each.evidence for each in doubted), f"its claims were read by {worker.name}")
