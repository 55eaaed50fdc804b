"""Checks a finding's owner, deadline, names and numbers against its sources, for its reviewer to see."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.report import Finding
from core.text.secrets import mask
from facts.dates import find_dates
from facts.language import language_of
from facts.repository.hazards import TERMS
from facts.source import Source
from facts.words import words
from review.claim_details import Missing, missing, pattern_for
from review.context import Citation, context

# An owner may be these without the source using the word.
_ANY_GROUP = {"everyone", "everybody", "all", "the", "and", "team", "teams", "group"}
# Out of 100. One letter in five may differ, so "Dana" does not match "Dina".
SOUNDS_ALIKE = 78


class Unbacked(Exception):
    """The message is the reason."""


class Shown(NamedTuple):
    evidence: str
    # With the owner and the deadline's words.
    claim: str


def check_facts(finding: Finding, citations: Sequence[Citation], *, titled: bool) -> Shown:
    """Raises Unbacked. A name or number may stand anywhere in a source; its line is then shown too."""
    by_source: dict[int, list[Citation]] = {}
    for citation in citations:
        by_source.setdefault(id(citation.source), []).append(citation)
    first = citations[0]
    also: dict[int, list[tuple[int, str]]] = {key: [] for key in by_source}

    def evidence() -> str:
        parts = [context(cited, also[key]) for key, cited in by_source.items()]
        title = [first.source.title] if titled and first.source.kind == "note" else []
        return "\n".join([*title, "\n…\n".join(dict.fromkeys(parts))])

    def stands_somewhere(thing: Missing) -> bool:
        pattern = pattern_for(thing)
        for key, cited in by_source.items():
            source = cited[0].source
            if pattern.search(" ".join([source.title, *_people(source)])):
                return True
            found = [
                index for index, line in enumerate(source.lines) if pattern.search(line.label + line.text)
            ]
            if found:
                also[key].append(
                    (min(found, key=lambda index: abs(index - cited[0].span.start)), thing.words)
                )
                return True
        return False

    def is_misheard(thing: Missing) -> bool:
        """Captions spell a name as it sounds, and a good model puts that right."""
        from rapidfuzz import fuzz, process

        if first.source.kind != "transcript" or len(thing.words) < 4:
            return False
        heard = {word for line in first.source.lines for word in words(line.text)}
        match = process.extractOne(
            thing.words.casefold(), heard, scorer=fuzz.ratio, score_cutoff=SOUNDS_ALIKE
        )
        return match is not None and stands_somewhere(Missing("name", match[0]))

    nearby = evidence()
    for name in re.findall(r"[^\W_]+", finding.owner or ""):
        owner = Missing("name", name)
        if not (name.lower() in _ANY_GROUP or pattern_for(owner).search(nearby) or stands_somewhere(owner)):
            raise Unbacked(f"The owner “{finding.owner}” is not in the source.")
    # The reviewer is spared links, but a claim may repeat one that it quotes.
    nearby = "\n".join([nearby, *(citation.quote for citation in citations)])
    if first.source.kind == "code":
        nearby += f" {first.source.title} {TERMS}"
    for thing in missing(mask(finding.claim), nearby, first.date):
        if stands_somewhere(thing):
            continue
        # German gives every noun a capital, so there a capital makes no name.
        if thing.kind != "name" or not (is_misheard(thing) or language_of(first.source) == "de"):
            raise Unbacked(f"The {thing.kind} “{thing.words}” is not in the source.")
    return Shown(evidence(), _in_full(finding, citations))


def _people(source: Source) -> set[str]:
    return {name for line in source.lines for name in (line.speaker, line.addressee)}


def _in_full(finding: Finding, citations: Sequence[Citation]) -> str:
    claim = finding.claim
    if finding.owner and not set(words(finding.owner)) - _ANY_GROUP <= set(words(claim)[:8]):
        claim = f"{finding.owner}: {claim}"
    if not finding.due:
        return claim
    for citation in citations:
        text = " ".join(line.text.strip() for line in citation.lines)
        for mention in find_dates(text, citation.date):
            if finding.due in mention.dates:
                said = text[mention.start : mention.end]
                return claim if said in claim else f"{claim} (deadline: {said})"
    raise Unbacked(f"The due date {finding.due} is not in the evidence.")
