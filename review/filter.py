"""The filter: drops what code can disprove, and hands the rest on with its surrounding lines."""

from dataclasses import dataclass
from pathlib import Path

from core.report import DropCause, Evidence, Finding, Report
from core.text.phrases import shorten
from core.text.secrets import mask
from facts.source import Line, UnreadableSource
from facts.words import content_words, overlap, words
from review.context import Citation
from review.fact_check import Shown, Unbacked, check_facts
from review.quotes import Quotable, fold, spoken_by
from review.sources import CitedSources, SourceAway

MIN_QUOTE_WORDS = 3
MAX_QUOTE_CHARACTERS = 10_000
MAX_CLAIM_CHARACTERS = 2_000
MAX_QUOTES = 20


class Dropped(Exception):
    """The message is the reason."""

    def __init__(self, reason: str, cause: DropCause | None = None) -> None:
        super().__init__(reason)
        self.cause = cause


@dataclass(frozen=True)
class Passed:
    """A finding that passed the filter. Review takes nothing else."""

    report: Report
    finding: Finding
    citations: list[Citation]
    shown: Shown


def filter_report(
    report: Report, folder: Path | None = None, *, titled: bool = False, me: str = ""
) -> list[Passed]:
    """Check each finding that has no final verdict. `folder` is given for another program's report.

    With `titled`, a note's title and properties are evidence too, as its lines seldom repeat them.
    """
    cited_sources = CitedSources(folder or Path("/"), with_properties=titled, me=me)
    passed = []
    for finding in report.with_verdict("PENDING", "HELD"):
        try:
            passed.append(_check(report, finding, cited_sources, titled))
        except Dropped as why:
            finding.verdict, finding.reason = "DROP", mask(str(why))
            finding.drop_cause = why.cause
        except SourceAway as why:
            # Our own finding waits for an unmounted disk; another program's source may never have been.
            finding.verdict = "DROP" if folder else "HELD"
            finding.reason = f"The source cannot be read: it {why}"
    report.settle()
    return passed


def _check(report: Report, finding: Finding, cited_sources: CitedSources, titled: bool) -> Passed:
    if not finding.evidence:
        raise Dropped("It cites no evidence.")
    if not content_words(finding.claim[:MAX_CLAIM_CHARACTERS]):
        raise Dropped("The claim says nothing.")
    if len(finding.claim) > MAX_CLAIM_CHARACTERS or len(finding.evidence) > MAX_QUOTES:
        raise Dropped(f"It is over the limit of {MAX_CLAIM_CHARACTERS} characters or {MAX_QUOTES} quotes.")
    citations = [_cite(report, evidence, cited_sources) for evidence in finding.evidence]
    if all(line.quoted for citation in citations for line in citation.lines):
        raise Dropped("It cites only what a reply quotes of an older mail.")
    cited = "\n".join(spoken_by(line) for citation in citations for line in citation.lines)
    # "Sure." may stand beside the request that it answers, but not alone.
    quoted = " ".join(citation.quote for citation in citations)
    if len(words(quoted)) < MIN_QUOTE_WORDS or not content_words(quoted):
        raise Dropped(f"The quote is too short to mean anything. {_shown(citations[0].lines[0])}")
    try:
        shown = check_facts(finding, citations, titled=titled)
    except Unbacked as why:
        raise Dropped(f"{why} The source says: “{shorten(cited, 240)}”") from None
    if _copies_an_example(report, finding, shown.evidence):
        raise Dropped(f"It copies an example from the prompt. The source says: “{shorten(cited, 240)}”")
    return Passed(report, finding, citations, shown)


def _copies_an_example(report: Report, finding: Finding, evidence: str) -> bool:
    return any(
        overlap(example, finding.claim) >= 0.7 and overlap(example, evidence) < 0.5
        for example in report.examples
    )


def _cite(report: Report, evidence: Evidence, cited_sources: CitedSources) -> Citation:
    cited = report.source(evidence)
    if cited is None:
        raise Dropped(f"It cites source {evidence.source}, which the report does not list.")
    try:
        source, quotable = cited_sources.open(cited)
    except UnreadableSource as error:
        raise Dropped(f"The source cannot be read: {cited.path} {error}", "source_gone") from None
    if len(evidence.quote) > MAX_QUOTE_CHARACTERS:
        raise Dropped(f"The quote is over the limit of {MAX_QUOTE_CHARACTERS:,} characters.")
    # Sources are masked as they are read, so a quote with a secret matches once it is masked too.
    quote = evidence.quote = mask(evidence.quote)
    span = quotable.locate(quote, evidence.lines)
    if span is None:
        changed = cited.sha256 not in (None, source.sha256)
        raise Dropped(_why_missing(quote, quotable, changed=changed))
    lines = source.lines[span[0] : span[1] + 1]
    evidence.lines = (lines[0].number, lines[-1].number)
    evidence.speaker, evidence.place = lines[0].speaker or None, lines[0].place or None
    appeared = None if source.dates(lines[0]) else evidence.date
    return Citation(source, range(span[0], span[1] + 1), quote, appeared)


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
