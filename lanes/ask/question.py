"""Reads a question: what kind of answer it wants, and which words to search for."""

import datetime as dt
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from core import clock
from facts.retrieval import Query, Term
from facts.words import content_words

Kind = Literal["person", "time", "amount", "reason", "place", "thing", "yes-no", "decision", "tasks", "topic"]

AUXILIARY = "(?:is|are|was|were|am|do|does|did|has|have|had|will|would|can|could|shall|should|may|might|must)"
_POLITE = (
    r"(?i)^(?:(?:so|and|ok|hey|please|(?:can|could) you|do you know|tell me(?! about)|remind me)[,:]? )+"
    r"|,? (?:again|please)$"
)
_MEASURES = "much|many|long|old|big|large|small|far|often|high|low|heavy|fast|bright|accurate|expensive|wide"
_KINDS: dict[Kind, str] = {
    "tasks": r"^(?!how|when|why|where)(?:.*\bowe[sd]?\b|.*\bon \S+ plate$|.*\b(?:overdue|to-?dos?)$"
    r"|.*\b(?:open|my|'s) (?:tasks|action items)\b|what (?:tasks|action items)\b"
    r"|what (?:\w+ ){2,3}(?:(?:have|need|promise|agree) to do|promised?)\b"
    r"|what is (?:still )?(?:due\b|open$))",
    "decision": r"^what .*\b(?:decided?|decisions?|agreed?)(?: (?:about|on|for|regarding|with)\b|$)",
    "person": r"^who(?:m|se)?\b",
    "time": r"^(?:\w+ )?(?:when|(?:what|which) (?:time|day|date|month|year)s?)\b",
    "amount": rf"^(?:\w+ )?(?:how (?:{_MEASURES})|what (?:share|percent\w*|price|size|number))\b"
    r"|^what .*\b(?:costs?|price|weigh|weight)\b(?! list)",
    "reason": r"^why\b",
    "place": r"^where\b",
    "thing": r"^(?:\w+ )?(?:what|which|how)\b",
    "yes-no": rf"^{AUXILIARY}\b",
}
NUMBER = (
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six"
    r"|seven|eigh|nine)ty|hundred|thousand|[mb]illion|half|third|quarter|dozen|twice|daily|weekly|monthly"
    r"|(?:one|an?) (?:minute|hour|day|week|month|year|euro|dollar|pound))"
)
# What a sentence with the answer would hold.
_FORMS: dict[Kind, str] = {
    "time": r"\d|\b(?:\w+days?|tomorrow|tonight|week|month|year|morning|afternoon|evening|noon|o'clock|ago"
    r"|spring|summer|autumn|winter|(?-i:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*))\b",
    "amount": NUMBER,
    "person": r"(?-i:[\w,] \[*[A-Z][a-z]+|^[A-Z][a-z]+ (?:will|is|has|to)\b)|\bI(?:'ll|'m| will| am)\b",
    "reason": r"\b(?:because|cause|since|reason|due to|so that|otherwise)\b",
    "decision": r"(?<!to )(?<!not )(?<!n't )\b(?:decided|decision(?: is| was|:)|agreed|settled|chose|approved"
    r"|let's (?:go|stick|use)"
    r"|(?:we(?:'re| are) (?:not )?(?:gonna|going to)|we(?:'ll| will)) (?:use|go|stick))",
    "tasks": r"'ll\b|\b(?:will|going to|gonna|can you|could you)\b|\[ \]",
}
# Words that shape a question, and that its answer need not repeat.
_FRAME = (
    r"(?i)\bhow (?:much|many|long|far|often)\b|\b(?:why|how|not|get|gets|getting|type|tell|know|regarding"
    r"|(?<!the )last(?! (?:week|month|year|meeting|night))"
    r"|anything|anyone|something|still|yet|ever|end(?:ed)? up|t(?:ake|ook) part)\b"
)
_OWING = (
    r"(?i)\b(?:owe[sd]?|plate|overdue|to-?dos?|open|tasks?|action items?"
    r"|promised?|agreed?|due|left|list|show|needs?)\b"
)


@dataclass(frozen=True)
class Question:
    # Without courtesies, short forms or the question mark.
    text: str
    kind: Kind
    terms: list[Term]
    # For tasks: the last due date that is asked about.
    due_by: dt.date | None = None

    @property
    def form(self) -> re.Pattern[str] | None:
        return re.compile(_FORMS[self.kind], re.IGNORECASE) if self.kind in _FORMS else None

    @property
    def query(self) -> Query:
        hints = content_words("decided decision agreed settled chose") if self.kind == "decision" else set()
        # Whoever says "I'll do it" owes it, but a role's every line does not say who holds the role.
        return Query(self.terms, self.form, hints, {"tasks": 1, "person": 0.3}.get(self.kind, 0.7))

    @property
    def is_open(self) -> bool:
        """Whether it takes a sentence to answer, as against a few words that fill a gap."""
        return self.kind in ("decision", "tasks", "topic")

    def new_words(self, text: str) -> set[str]:
        """Return what the text adds. "The worry" is no answer to "what is the risk?"."""
        return content_words(text).difference(
            content_words(self.text), *(term.related for term in self.terms)
        )

    def is_about(self, text: str) -> bool:
        """Whether the text has every word of the question, or one that can mean the same."""
        stems = content_words(text)
        return all(term.found_in(stems) for term in self.terms)


def read_question(asked: str) -> Question:
    text = _spelt_out(re.sub(_POLITE, "", " ".join(asked.replace("’", "'").split()).rstrip("?!. ")))
    kind: Kind = next((kind for kind, cue in _KINDS.items() if re.search(cue, text, re.IGNORECASE)), "topic")
    subject = re.sub(_FRAME, " ", text)
    due_by = None
    if kind == "tasks":
        due_by, subject = _deadline(subject)
        subject = re.sub(_OWING, " ", subject)
    elif kind == "decision":
        subject = re.sub(r"(?i)\b(?:decided?|decisions?|agreed?|made?|make)\b", " ", subject)
    terms = [Term(stem, _related().get(stem, frozenset())) for stem in sorted(content_words(subject))]
    return Question(text, kind, terms, due_by)


def _deadline(text: str) -> tuple[dt.date | None, str]:
    """Return the day by which the tasks are due, and the text without it."""
    from facts.dates import find_dates

    today = clock.today()
    for day in find_dates(text, today):
        return day.dates[0], text[: day.start] + text[day.end :]
    if re.search(r"(?i)\boverdue\b", text):
        return today - dt.timedelta(days=1), text
    return dt.date.max if re.search(r"(?i)\bdue\b", text) else None, text


def _spelt_out(text: str) -> str:
    text = re.sub(r"(?i)\b(what|who|when|where|why|how)'?s\b", r"\1 is", text)
    text = re.sub(r"(?i)\b(what|who|when|where|why|how)'re\b", r"\1 are", text)
    text = re.sub(r"(?i)\bwon't", "will not", re.sub(r"(?i)\bcan(?:'t|not)", "can not", text))
    return text.replace("n't", " not")


@cache
def _related() -> dict[str, frozenset[str]]:
    related: dict[str, frozenset[str]] = {}
    for line in Path(__file__).with_name("related.txt").read_text("utf-8").splitlines()[1:]:
        group = frozenset(content_words(line))
        related |= {stem: related.get(stem, frozenset()) | group for stem in group}
    return related
