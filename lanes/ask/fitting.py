"""Decides whether a worker's words answer the question, before the gate asks whether they are true."""

import re
from dataclasses import dataclass, replace

from facts.index import is_heading
from facts.passages import Passage, without_fillers
from facts.source import Line
from facts.words import content_words, overlap, words
from lanes.ask.question import Question
from lanes.ask.statement import statement
from lanes.pointing import widen
from review.quotes import spoken_by

# How much of an answer's wording has to be the passage's.
FROM_THE_PASSAGE = 0.75
LONGEST_NAME = 4
NOTHING = "none"

# A sentence that wonders settles nothing. A request does state what is wanted, and by when.
_WONDERS = re.compile(
    r"(?i)^(?!.*\b(?:can|could|would|will) you\b).*\?\s*$|\b(?:whether|wonder\w*|someday|what if|if I had"
    r"|(?:do not|don['’]t) know|dunno|no idea|not sure)\b"
)
_PLACING = r"(?:\b(?:in|at|on|to|from|under|near|by|behind|inside|into|outside|above|below)|:) "
_NO_ANSWER = re.compile(rf"(?i)(?:{NOTHING}|unknown|n/a|not (?:stated|given|mentioned|specified))\W*")


@dataclass(frozen=True)
class Fitted:
    # For the person, and for the reviewer.
    text: str
    claim: str
    # The lines to cite.
    passage: Passage


def fit(question: Question, passage: Passage, answer: str, me: str) -> Fitted | None:
    answer = plain(answer).strip(' .,"“”')
    if _NO_ANSWER.fullmatch(answer):
        return None
    if question.kind == "yes-no":
        answer = answer.lower().partition(",")[0]
        if answer not in ("yes", "no"):
            return None
        at = min(eligible(question, passage), key=lambda at: abs(at - passage.new[0]), default=-1)
    else:
        answer = answer if question.is_open else _without_the_question(question, answer)
        if (found := _sentence_with(question, passage, answer)) is None:
            return None
        at = found
    if at not in eligible(question, passage):
        return None
    line = passage.source.lines[at]
    if question.is_open:
        claim = f"{answer}."
        fits = question.is_about(f"{claim} {line.speaker} {passage.source.title}") and has_form(
            question, line.label + line.text
        )
    else:
        claim = statement(question, answer, me)
        fits = question.kind == "yes-no" or _fills_the_gap(question, answer, line)
    if not fits:
        return None
    text = f"because {answer}" if question.kind == "reason" and not has_form(question, answer) else answer
    cited = replace(passage, span=widen(passage.source, at, claim), new=(at,))
    return Fitted(f"{text[0].upper()}{text[1:]}.", claim, cited)


def plain(text: str) -> str:
    return without_fillers(re.sub(r"\[\[|\]\]|\*\*", "", text))


def eligible(question: Question, passage: Passage) -> list[int]:
    """Return the sentences that an answer may come from."""
    lines = passage.source.lines
    return [
        at
        for at in passage.span
        if not (_WONDERS.search(lines[at].text) or is_heading(lines[at]))
        and _speaks_to(question, passage, at)
    ]


def _new_words(question: Question, text: str) -> set[str]:
    return content_words(text) - content_words(question.text)


def _without_the_question(question: Question, answer: str) -> str:
    """A small worker often copies a whole sentence. Keep the stretch of it that the question lacks."""
    stretches: list[list[str]] = [[]]
    for word in answer.split():
        if content_words(word) and not _new_words(question, word):
            stretches.append([])
        else:
            stretches[-1].append(word)
    if len(stretches) <= 2 and len(answer.split()) <= 8:
        return answer
    best = max(
        map(" ".join, stretches),
        key=lambda text: (has_form(question, text), len(_new_words(question, text))),
    )
    return re.sub(r"^(?:is|are|was|were) |[ ,]+(?:the|an?|in|to|for|of|and|is|will)$", "", best).strip(" ,.")


def _sentence_with(question: Question, passage: Passage, answer: str) -> int | None:
    new = _new_words(question, answer)
    there = content_words(" ".join(map(spoken_by, passage.lines)))
    if not new or len(new & there) < FROM_THE_PASSAGE * len(new):
        return None

    def likeness(at: int) -> tuple[int, float]:
        said = spoken_by(passage.source.lines[at])
        return len(new & content_words(said)), overlap(question.text, said)

    return max(passage.span, key=likeness)


def _speaks_to(question: Question, passage: Passage, at: int) -> bool:
    """Whether the sentence takes up a word of the question, or goes on from one that does."""
    lines = passage.source.lines
    said = spoken_by(lines[at])
    if passage.source.kind == "note":
        said += f" {passage.source.title}"
    if at and _leads_on(question, lines[at - 1], lines[at]):
        said += f" {lines[at - 1].text}"
    stems = content_words(said)
    if question.kind == "reason" and not (has_form(question, lines[at].text) or ", so " in lines[at].text):
        # Unmarked, a reason is known only by following its effect, or the question, at once.
        follows = at > 0 and (
            lines[at - 1].speaker == lines[at].speaker or "why" in words(lines[at - 1].text)
        )
        if not follows or question.is_about(lines[at].text):
            return False
    return not question.terms or any(term.found_in(stems) for term in question.terms)


def _leads_on(question: Question, before: Line, line: Line) -> bool:
    if before.text.rstrip().endswith("?"):
        # The reply to "could you take the stand?" does not say when the stand is.
        return question.kind == "yes-no" or bool(
            re.search(r"(?i)\b(?:wh(?:at|ich|o|en|ere|y)|how)\b", before.text)
        )
    return before.speaker == line.speaker and not before.text.rstrip().endswith((".", "!"))


def has_form(question: Question, text: str) -> bool:
    return not question.form or bool(question.form.search(text.replace("’", "'")))


def _fills_the_gap(question: Question, answer: str, line: Line) -> bool:
    if not question.new_words(answer):
        return False
    if answer.lower() == "twice":
        return bool(re.search(r"(?i)\boften|\btimes\b", question.text))
    if question.kind == "place":
        # It is a place only if the source uses it as one.
        said = plain(line.text if line.speaker else line.label + line.text)
        opening = re.escape(re.sub(rf"(?i)^(?:{_PLACING})?(?:(?:the|an?) )?", "", answer).partition(" ")[0])
        return bool(re.search(rf"(?i){_PLACING}\W*(?:\w+ )?{opening}", said))
    if question.kind == "person":
        return len(content_words(answer)) <= LONGEST_NAME
    return question.kind not in ("time", "amount") or has_form(question, answer)
