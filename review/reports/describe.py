"""The sentences about a report that its note, the terminal and the summaries share."""

from collections import Counter
from collections.abc import Iterable

from core.report import Coverage, Evidence, Finding, Verdict
from core.text.phrases import count

VERDICT_WORDS: dict[Verdict, str] = {
    "KEEP": "kept",
    "PENDING": "to review",
    "HELD": "held",
    "REJECT": "rejected",
    "DROP": "dropped",
}


def tally(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.verdict for finding in findings)
    parts = [f"{counts[verdict]:,} {word}" for verdict, word in VERDICT_WORDS.items() if verdict in counts]
    return f"{count(counts.total(), 'finding')}: {', '.join(parts)}" if parts else "no findings"


def coverage(covered: Coverage) -> str:
    total = covered.words_read + covered.words_skipped + covered.words_waiting
    text = f"Read {covered.words_read:,} of {count(total, 'new word')} in {count(covered.sources, 'source')}."
    if covered.words_skipped:
        text += f" The worker is small, so it was not asked about {covered.words_skipped:,} unlikely ones."
    if covered.words_waiting:
        text += f" {covered.words_waiting:,} wait for a later run."
    return text


def where(evidence: Evidence) -> str:
    if evidence.place or not evidence.lines:
        return evidence.place or ""
    first, last = evidence.lines
    return f"line {first}" if first == last else f"lines {first}–{last}"
