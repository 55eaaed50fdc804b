"""The filter: drops what code can disprove, and hands the rest on with its surrounding lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.report import Evidence, Finding, Report
from core.secrets import mask
from core.wording import shorten
from facts.people import people
from facts.repository.hazards import TERMS
from facts.source import Line, Source, UnreadableSource
from facts.words import content_words, overlap, words
from review.backing import dates_in, unbacked
from review.pack import Pack, SourceAway
from review.quotes import Quotable, fold, spoken_by

MIN_QUOTE_WORDS = 3
MAX_QUOTE_CHARACTERS = 10_000
MAX_CLAIM_CHARACTERS = 2_000
MAX_QUOTES = 20
LINES_BEFORE, LINES_AFTER = 1, 2
# Of text on each side of a quote that a reviewer sees.
SURROUNDING_CHARACTERS = 300
SOURCE_GONE = "The source cannot be read"


class Dropped(Exception):
    """The message is the reason."""


@dataclass(frozen=True)
class Citation:
    source: Source
    lines: Sequence[Line]
    # What a reviewer reads.
    surroundings: str


@dataclass(frozen=True)
class Passed:
    """A finding that passed the filter. Review takes nothing else."""

    report: Report
    finding: Finding
    citations: list[Citation]


def filter_report(report: Report, folder: Path | None = None, *, titled: bool = False) -> list[Passed]:
    """Check each finding that has no final verdict. `folder` is given for another program's report.

    With `titled`, a note's title and properties are evidence too, as its lines seldom repeat them.
    """
    pack = Pack(folder or Path("/"), with_properties=titled)
    passed = []
    for finding in report.with_verdict("PENDING", "HELD"):
        try:
            passed.append(Passed(report, finding, _check(report, finding, pack, titled)))
        except Dropped as why:
            finding.verdict, finding.reason = "DROP", mask(str(why))
        except SourceAway as why:
            # Our own finding waits for an unmounted disk; another program's source may never have been.
            finding.verdict, finding.reason = "DROP" if folder else "HELD", f"{SOURCE_GONE}: it {why}"
    report.settle()
    return passed


def _check(report: Report, finding: Finding, pack: Pack, titled: bool) -> list[Citation]:
    if not finding.evidence:
        raise Dropped("It cites no evidence.")
    if not content_words(finding.claim[:MAX_CLAIM_CHARACTERS]):
        raise Dropped("The claim says nothing.")
    if len(finding.claim) > MAX_CLAIM_CHARACTERS or len(finding.evidence) > MAX_QUOTES:
        raise Dropped(f"It is over the limit of {MAX_CLAIM_CHARACTERS} characters or {MAX_QUOTES} quotes.")
    citations = [_cite(report, evidence, pack) for evidence in finding.evidence]
    cited = "\n".join(spoken_by(line) for citation in citations for line in citation.lines)
    if titled and (first := citations[0]).source.kind == "note":
        citations[0] = replace(first, surroundings=f"{first.source.title}\n{first.surroundings}")
        cited = f"{first.source.title}\n{cited}"
    if why := _copied_example(report, finding, cited) or _unbacked(finding, citations, cited):
        raise Dropped(f"{why} The source says: “{shorten(cited, 240)}”")
    return citations


def _copied_example(report: Report, finding: Finding, cited: str) -> str | None:
    for example in report.examples:
        if overlap(example, finding.claim) >= 0.7 and overlap(example, cited) < 0.5:
            return "It copies an example from the prompt."
    return None


def _unbacked(finding: Finding, citations: list[Citation], cited: str) -> str | None:
    first = citations[0]
    date = first.source.date_of(first.lines[0])
    known = " ".join(line.addressee for citation in citations for line in citation.lines)
    known += "".join(
        f" {citation.source.title} {TERMS}" for citation in citations if citation.source.kind == "code"
    )
    if why := unbacked(mask(finding.claim), cited, date=date, known=known):
        return f"{why[0].upper()}{why[1:]}."
    if finding.owner and not _is_named(finding.owner, f"{cited} {known}", first.source):
        return f"The owner “{finding.owner}” is not in the evidence."
    if finding.due and finding.due not in dates_in(cited, date):
        return f"The due date {finding.due} is not in the evidence."
    return None


def _is_named(owner: str, cited: str, source: Source) -> bool:
    """Whether the evidence names each owner. A speaker counts under a first name or initials too."""
    present = people(tuple(sorted({line.speaker for line in source.lines} - {""})))
    named = [person.name for said in re.findall(present.pattern, cited) if (person := present.resolve(said))]
    return set(words(owner)) - {"the", "and"} <= set(words(" ".join([cited, *named])))


def _cite(report: Report, evidence: Evidence, pack: Pack) -> Citation:
    cited = report.source(evidence)
    if cited is None:
        raise Dropped(f"It cites source {evidence.source}, which the report does not list.")
    try:
        source, quotable = pack.open(cited)
    except UnreadableSource as error:
        raise Dropped(f"{SOURCE_GONE}: {cited.path} {error}") from None
    if len(evidence.quote) > MAX_QUOTE_CHARACTERS:
        raise Dropped(f"The quote is over the limit of {MAX_QUOTE_CHARACTERS:,} characters.")
    # Sources are masked as they are read, so a quote with a secret matches once it is masked too.
    quote = evidence.quote = mask(evidence.quote)
    span = quotable.locate(quote, evidence.lines)
    if span is None:
        changed = cited.sha256 not in (None, source.sha256)
        raise Dropped(_why_missing(quote, quotable, changed=changed))
    lines = source.lines[span[0] : span[1] + 1]
    if len(words(quote)) < MIN_QUOTE_WORDS or not content_words(quote):
        raise Dropped(f"The quote is too short to mean anything. {_shown(lines[0])}")
    evidence.lines = (lines[0].number, lines[-1].number)
    evidence.speaker, evidence.place = lines[0].speaker or None, lines[0].place or None
    return Citation(source, lines, surroundings(source.lines, *span, quote))


def _why_missing(quote: str, quotable: Quotable, *, changed: bool) -> str:
    if fold(quote) and quotable.is_stitched(quote):
        why = "The quote joins the words of different speakers."
    else:
        why = (
            "The source has changed, and the quote is not in it."
            if changed
            else "The quote is not in the source."
        )
    nearest = quotable.nearest(quote)
    return f"{why} {_shown(nearest)}" if nearest else why


def _shown(line: Line) -> str:
    return f"Nearest text, line {line.number}: “{shorten(spoken_by(line), 240)}”"


def surroundings(lines: Sequence[Line], first: int, last: int, quote: str = "") -> str:
    """Return the cited lines with their neighbours, where a refusal or a correction would stand."""
    cited = "\n".join(map(spoken_by, lines[first : last + 1]))
    if quote and len(cited) > len(quote) + 4 * SURROUNDING_CHARACTERS:
        return _within_long_line(cited, quote, lines[first].speaker)
    before = [spoken_by(line) for line in lines[max(first - LINES_BEFORE, 0) : first]]
    after = [spoken_by(line) for line in lines[last + 1 : last + 1 + LINES_AFTER]]
    before = [text for text in before if len(text) <= SURROUNDING_CHARACTERS]
    if lines[first].addressee:
        before.insert(0, f"To: {lines[first].addressee}")
    return "\n".join([*before, cited, *(shorten(text, SURROUNDING_CHARACTERS) for text in after)])


def _within_long_line(cited: str, quote: str, speaker: str) -> str:
    from rapidfuzz import fuzz

    where = fuzz.partial_ratio_alignment(quote[:200], cited)
    at = where.dest_start if where else 0
    start = max(at - SURROUNDING_CHARACTERS, 0)
    opening = f"{speaker}: …" if start and speaker else ""
    return opening + cited[start : at + len(quote) + SURROUNDING_CHARACTERS]
