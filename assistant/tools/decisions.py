"""The tool that lists the decision log."""

from assistant.tools import arguments
from assistant.tools.corpus import Corpus
from assistant.tools.entries import Entry, Found, Quote, first_of
from core.text.phrases import one_line
from facts.words import overlap
from review.decisions import LANE, Decision


def list_decisions(corpus: Corpus, given: arguments.Decisions) -> Found:
    since, until = given.days
    chosen = [each for each in reversed(corpus.decisions) if since <= each.day <= until]
    if not (corpus.decisions or LANE in corpus.config.lanes):
        return Found([], gaps=[f"No decisions are logged, as the lane {LANE} is not set up. Use `search`."])
    entries = [_entry(each, overlap(given.words, each.claim)) for each in chosen]
    entries = [entry for entry in entries if entry.coverage or not given.words]
    return first_of(sorted(entries, key=lambda entry: -entry.coverage), given.limit)


def _entry(decision: Decision, coverage: float) -> Entry:
    shown, newer = f"Decided {decision.day}: {decision.claim}", None
    if decision.replaced_by:
        newer = quote_for(decision.in_force)
        shown += f" (Replaced. Decided {decision.in_force.day}: {decision.in_force.claim})"
    return Entry(one_line(shown), quote_for(decision), coverage, newer=newer)


def quote_for(decision: Decision) -> Quote:
    cited = decision.citations[0]
    parts = [cited.path, cited.lines and f"line {cited.lines[0]}", cited.date]
    since = ", since replaced" if decision.replaced_by else ""
    return Quote(
        kind="decision",
        text=cited.quote,
        location=", ".join(str(part) for part in parts if part),
        path=str(cited.path) if cited.path else None,
        lines=cited.lines,
        speaker=cited.speaker,
        date=cited.date,
        task=f"{decision.claim.rstrip('.')} (decided {decision.day}{since}).",
    )
