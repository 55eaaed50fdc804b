"""Turns the `find` of a person's own lane into a score for each line, for a worker too small to search."""

import re
from collections.abc import Sequence

from facts.cues import Kind, is_statement, kinds_of
from facts.source import Line
from facts.words import STOP_WORDS, stem, words
from lanes.statements import GENERIC

# A line's score when it has the thing sought and what `find` says of it, and when the latter is only nearby.
WHOLE, NEARBY = 1.0, 0.6

# Words of a `find` that name a kind of line.
_KINDS: dict[Kind, str] = {
    "risk": "risk danger threat concern worry",
    "decision": "decision decided agreed agreement",
    "lesson": "lesson learned learnt insight takeaway",
    "open question": "question unanswered unresolved undecided",
    "pain": "pain problem complaint complain frustration issue bug trouble",
    "request": "request wish",
    "chore": "chore manual toil",
}
# Words of a `find`, and how people put them.
_PHRASES = {
    "problem issue bug trouble": r"(?<!no )(?<!not a )(?:problems?|issues?|bugs?|trouble|errors?)",
    "deadline schedule timeline delay late milestone": r"deadlines?|schedule|timeline|delay\w*|late|slip\w*"
    r"|overdue|due|(?:on|in) time|postpon\w+|push\w* back|launch|release|milestones?|behind|ready by",
    "cost money budget price pricing spending expense": r"costs?|costly|budgets?|pric\w+|expens\w+|cheap\w*"
    r"|euros?|dollars?|pounds|cents|fees?|invoices?|\w*[$€£]\s?\d\w*",
    "blocker blocked obstacle dependency": r"block\w+|stuck|waiting (?:on|for)|held up|depends on",
    "idea suggestion proposal suggest propose": r"ideas?|suggest\w*|propos\w+|what if|how about|we could",
    "praise compliment kudos thanks": r"well done|(?:great|good|nice|excellent) (?:job|work)|kudos|loved?s?"
    r"|impress\w+|delighted|prais\w+|thanks to",
    "customer client user buyer": r"customers?|clients?|users?|buyers?|shoppers?|subscribers?",
    "competitor competition rival": r"competit\w+|rivals?|other (?:companies|brands|vendors)",
    "supplier vendor": r"suppliers?|vendors?|factory|contractors?|manufacturers?",
    "hiring hire recruiting candidate": r"hir(?:e|es|ed|ing)|recruit\w*|candidates?|vacanc\w+|headcount",
    "security privacy": r"secur\w+|privacy|vulnerab\w+|breach\w*|phishing|passwords?|GDPR|personal data",
    "disagreement objection pushback conflict": r"disagree\w*|objections?|(?:don't|do not) agree"
    r"|not convinced",
    "promise commitment commit": r"promis\w+|commit(?:ted|ment)\w*|guarantee\w*|I(?:'ll| will)",
    "recommendation recommend": r"recommend\w*|worth (?:a look|reading|trying)|should (?:read|try|watch)",
    "absence holiday vacation": r"holidays?|vacation|on leave|out of (?:the )?office|days? off|away"
    r" (?:from|next)",
    "outage incident downtime": r"outages?|incidents?|downtime|(?:went|was|is) down|crash\w*",
}
# Words of a `find` that no line need contain.
_FRAMING = GENERIC | {
    stem(word)
    for word in words(
        "list extract note report mention raised discussed case instance item line sentence statement text "
        "potential project product company business related regarding concerning sign reference answered"
    )
}
_EXCLUSION = re.compile(
    r"(?i)\b(?:ignore|except|excluding|but not|do not|don't|skip|leave out)\b[^.;\n]*|, not .*"
)
_QUALIFIES = re.compile(
    r"(?i)\b(?:to|about|of|for|on|in|with|from|by|that|which|who|where|when|regarding)\b|[.:;(]"
)
_OR = re.compile(r"(?i)\b(?:or|and)\b|[,/]")
_KIND_OF = {stem(word): kind for kind, names in _KINDS.items() for word in names.split()}
_PHRASE_OF = {stem(word): pattern for names, pattern in _PHRASES.items() for word in names.split()}


class Sought:
    """In "Risks or blockers to a deadline", risks and blockers are things, and deadline qualifies them."""

    def __init__(self, find: str) -> None:
        parts = [
            choices
            for part in _QUALIFIES.split(_EXCLUSION.sub("", find))
            if (choices := [terms for choice in _OR.split(part) if (terms := _terms(choice))])
        ]
        things, *rest = parts or [[]]
        # In "customer complaints" the last word is the thing.
        self._things = [(terms[-1], terms[:-1]) for terms in things]
        self._qualifiers = [term for part in rest for terms in part for term in terms]
        self.words = list(dict.fromkeys(term for part in parts for terms in part for term in terms))

    def scores(self, lines: Sequence[Line]) -> list[float]:
        stems = [set(map(stem, words(line.text))) for line in lines]
        has = {word: _lines_with(stem(word), lines, stems) for word in self.words}
        scores = [0.0] * len(lines)
        for thing, before in self._things:
            needs = [set().union(*map(has.__getitem__, each)) for each in (before, self._qualifiers) if each]
            for index in has[thing]:
                if all(index in need for need in needs):
                    scores[index] = WHOLE
                elif all(need & {index - 1, index, index + 1} for need in needs):
                    scores[index] = max(scores[index], NEARBY)
        return scores


def _terms(text: str) -> list[str]:
    return [
        word
        for word in words(text)
        if word not in STOP_WORDS and (stem(word) not in _FRAMING or stem(word) in _KIND_OF | _PHRASE_OF)
    ]


def _lines_with(term: str, lines: Sequence[Line], stems: list[set[str]]) -> set[int]:
    if term in _KIND_OF:
        found = {index for index, kind in enumerate(kinds_of(lines, [_KIND_OF[term]])) if kind}
    else:
        found = {index for index, each in enumerate(stems) if term in each}
    if term in _PHRASE_OF:
        phrases = re.compile(rf"(?i)(?<!\w)(?:{_PHRASE_OF[term]})\b")
        matches = {index: phrases.search(line.text.replace("’", "'")) for index, line in enumerate(lines)}
        found |= {index for index, match in matches.items() if match}
    return {index for index in found if is_statement(lines[index])}
