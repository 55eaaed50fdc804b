"""Pairs a report's claims with its own evidence, and picks the pairs that look wrong."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from facts.reports.reading import Paper
from facts.words import content_words, overlap, words
from lanes.report_qa.citations import standing_findings
from lanes.report_qa.faults import SUMMARY, sections, tells_of_failure
from review.backing import unbacked

MOST_CLAIMS = 40
EVIDENCE_LINES = 10
LONGEST_LINE = 1000
_CONCLUDES = (
    rf"(?i)^[\s*-]*{SUMMARY}\**:|^\W*(?:so|therefore|thus|in short|this (?:means|shows|proves|confirms))\b"
    r"|^\W*(?:all|every|none of|everything)\b"
)
_ADVICE = r"(?i)\b(?:should|recommend|consider|suggest|next step|please|let me know|may|might|could)\b|\?"
_NEGATED = r"(?i)\b(?:not|no|never|none|cannot|without)\b|n['’]t\b"
_OPPOSITES = (
    (r"rose|risen|grew|increased?|higher|up|doubled", r"fell|fallen|dropped|decreased?|lower|down|halved"),
    (r"faster|improved|better", r"slower|regressed|worse|worsened"),
    (r"approved|accepted|agreed", r"rejected|declined|refused|postponed"),
    (r"valid|renewed", r"expired|invalid"),
    (r"complete|completed|finished|done|succeeded|passed", r"skipped|pending|incomplete|aborted|stopped"),
)
_GOES_WELL = (
    r"(?i)\b(?:all|every|everything|succe\w+|passed|complete\w*|works?|working|healthy|fine|safe|ready)\b"
)


class Claim(NamedTuple):
    # Indexes into the report's lines.
    line: int
    evidence: list[int]
    # The report itself gives this evidence for this claim; otherwise code chose the nearest lines.
    stated: bool


def claims_in(paper: Paper) -> list[Claim]:
    found = _in_findings(paper) if any(standing_findings(paper)) else _in_text(paper)
    return list(
        islice((each for each in found if each.evidence and _is_quotable(paper, each.line)), MOST_CLAIMS)
    )


def evidence_text(paper: Paper, claim: Claim) -> str:
    return "\n".join(paper.text(index) for index in claim.evidence)


def looks_wrong(paper: Paper, claim: Claim) -> bool:
    """Whether code sees a reason to doubt a claim, such as a name or a number from nowhere."""
    text, evidence = paper.source.lines[claim.line].text, evidence_text(paper, claim)
    differs = bool(re.search(_NEGATED, text)) != bool(re.search(_NEGATED, evidence))
    strays = claim.stated and (differs or overlap(text, evidence) < 0.5 or unbacked(text, evidence))
    return bool(strays) or is_opposed(paper, claim)


def is_opposed(paper: Paper, claim: Claim) -> bool:
    """Whether a line of the evidence tells of the opposite outcome."""
    text = paper.source.lines[claim.line].text
    subject = content_words(text)
    for index in claim.evidence:
        line = paper.text(index)
        # In a long passage, the opposite word may be about anything.
        if len(line) > 300 or not (claim.stated or subject & content_words(line)):
            continue
        cheerful = re.search(_GOES_WELL, text) and not (tells_of_failure(text) or re.search(_NEGATED, text))
        if cheerful and tells_of_failure(line):
            return True
        for one, other in _OPPOSITES:
            said, shown = (
                [bool(re.search(rf"(?i)\b(?:{side})\b", t)) for side in (one, other)] for t in (text, line)
            )
            if said[0] != said[1] and shown == said[::-1]:
                return True
    return False


def _is_quotable(paper: Paper, index: int) -> bool:
    text = paper.source.lines[index].text
    return len(text) <= LONGEST_LINE and len(words(text)) >= 3 and bool(content_words(text))


def _in_findings(paper: Paper) -> Iterator[Claim]:
    claims: dict[str, int] = {}
    evidence: dict[str, list[int]] = {}
    for index, line in enumerate(paper.source.lines):
        place, _, key = line.place.partition(".")
        if key in ("claim", "title", "summary"):
            claims.setdefault(place, index)
        elif re.fullmatch(r"(?:evidence(?:\[\d+\])?\.?)?(?:quote)?", key) and key:
            evidence.setdefault(place, []).append(index)
    for place, finding in standing_findings(paper):
        if place in claims and finding.get("origin") != "code" and not finding.get("tentative"):
            yield Claim(claims[place], evidence.get(place, [])[:EVIDENCE_LINES], stated=True)


def _in_text(paper: Paper) -> Iterator[Claim]:
    lines, section = paper.source.lines, sections(paper)
    body = [
        i for i, line in enumerate(lines) if line.place != "properties" and not re.match("#+ ", line.text)
    ]
    quoted = {
        i
        for i in body
        if i not in paper.fenced and re.match(r"(?i)\s*>|\W*(?:evidence|quote)\W", paper.text(i))
    }
    concluding = {
        index
        for index in body
        if re.search(_CONCLUDES, paper.text(index))
        or re.search(r"(?i)summary|conclusion|verdict|tl;?dr", section[index])
        if index not in paper.fenced and index not in quoted and not lines[index].text.startswith("|")
    }
    rest = {
        i: content_words(paper.text(i))
        for i in body
        if i not in concluding and re.search(r"\w", lines[i].text)
    }
    for index in body:
        text = lines[index].text
        if index in quoted or index in paper.fenced or text.endswith(":") or re.search(_ADVICE, text):
            continue
        if index + 1 in quoted:
            end = next(i for i in range(index + 1, len(lines) + 1) if i not in quoted)
            yield Claim(index, list(range(index + 1, end))[:EVIDENCE_LINES], stated=True)
        elif index in concluding and len(words(text)) >= 4:
            subject = content_words(text)
            nearest = sorted(rest, key=lambda other: -len(subject & rest[other]))[:EVIDENCE_LINES]
            yield Claim(index, sorted(nearest), stated=False)
