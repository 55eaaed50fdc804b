"""Puts an answer into the gap that its question leaves.

"Who is our supplier?" and "Lukas" make "our supplier is Lukas". A reviewer that judges this statement judges
whether the answer fits the question, which it would not see in a true sentence copied from the source.
The grammar is rough, as only a reviewer reads it.
"""

import re

from facts.scout_features import word_classes
from facts.words import content_words
from lanes.ask.question import AUXILIARY, Question

_ASKING = re.compile(
    r"(?i)(?:(?P<lead>\w+) )??(?P<wh>who[ms]?e?|what|which|when|where|why|how)\b ?"
    rf"(?:(?P<head>(?:\S+ ){{0,4}}?)(?P<aux>{AUXILIARY}(?: not)?) )?(?P<rest>.*)"
)
_BE = re.compile(r"(?i)(?:is|are|was|were|am)\b")
_PRONOUNS = {"i", "we", "you", "he", "she", "it", "they", "there"}
_STATES = (
    r"[a-z]{2,}(?:ing|ed)|due|made|kept|held|sold|built|ready|open|late|wrong|responsible|\w+ic|(?:un)?happy"
)
_VERBS = {"be", "have", "need", "cost", "last", "sell", "weigh", "live", "fall", "happen", "end", "choose"}
# Words after "what" or "how" that only say which sort of answer is wanted.
_SORTS = r"(?i)\b(?:much|many|long|far|often|(?:kind|type|sort)s? of|share|time|days?|date|price)\b"
JOINS = (
    r"(?i)(?:on|in|at|by|before|after|until|from|to|for|with|every|next|last|this|tomorrow|today|yesterday)\b"
)


def statement(question: Question, answer: str, me: str) -> str:
    asked = _in_third_person(question.text, me)
    if question.kind == "yes-no":
        aux, *rest = [word for word in asked.split() if word != "not"]
        text = _uninverted(aux.lower() + " not" * (answer == "no"), rest)
    elif match := _ASKING.fullmatch(asked):
        text = _filled(question, match, answer)
    else:
        text = f"{asked}: {answer}"
    return " ".join(text.split()) + "."


def _filled(question: Question, match: re.Match[str], answer: str) -> str:
    aux, rest = (match["aux"] or "").lower(), match["rest"].split()
    head = re.sub(_SORTS, "", match["head"] or "").strip()
    if not aux:
        after = re.sub(rf"^{_SORTS[4:]}", "", match["rest"]).split()
        return " ".join(
            [
                answer,
                *(after[1:] if after and question.kind != "person" and _has(answer, after[0]) else after),
            ]
        )
    phrase = answer if _has(answer, head) else f"{answer} {head}"
    if question.kind in ("person", "thing", "amount") and _lacks_a_subject(aux, rest):
        return f"{phrase} {aux} {' '.join(rest)}"
    clause = _uninverted(aux, rest)
    if head and clause.endswith(f" {aux}") and match["wh"].lower() != "how":
        return f"the {head} of {clause} {answer}"
    if question.kind == "reason":
        return f"{clause} because {re.sub(r'(?i)^because ', '', answer)}"
    if match["lead"] or word_classes().get(clause.split()[-1]) in ("i", "T"):
        return f"{clause} {match['lead'] or ''} {phrase}"
    joined = question.kind not in ("time", "place") or re.match(JOINS, answer)
    return f"{clause} {'' if joined else 'on' if question.kind == 'time' else 'in'} {phrase}"


def _has(answer: str, words: str) -> bool:
    return content_words(words) <= content_words(answer)


def _lacks_a_subject(aux: str, rest: list[str]) -> bool:
    return not rest or _opens_predicate(aux, rest[0]) or word_classes().get(rest[0]) == "i"


def _opens_predicate(aux: str, word: str) -> bool:
    if _BE.match(aux) or aux.startswith("ha"):
        return bool(re.fullmatch(f"{_STATES}|been|gone", word)) or word_classes().get(word) == "D"
    return word in _VERBS or word_classes().get(word) in ("V", "v", "s")


def _uninverted(aux: str, rest: list[str]) -> str:
    """Turn "will" and "the lab open" into "the lab will open"."""
    starts = [
        at
        for at in range(1, len(rest))
        if rest[at - 1].lower() in _PRONOUNS
        or (
            _opens_predicate(aux, rest[at])
            and word_classes().get(rest[at - 1].lower()) not in ("a", "i", "T")
        )
    ]
    if aux in ("do", "does") or (not starts and aux == "did"):
        return " ".join(rest)
    at = starts[0] if starts else len(rest) if _BE.match(aux) else max(len(rest) - 1, 0)
    return " ".join([*rest[:at], aux, *rest[at:]])


def _in_third_person(text: str, me: str) -> str:
    if not me:
        return text
    return re.sub(r"\b(?:([Ii]|me)|my)\b", lambda word: me if word[1] else f"{me}'s", text)
