"""Keeps what the source backs of a model's answer."""

import re

from pydantic import BaseModel
from rapidfuzz import fuzz

from core.secrets import mask
from core.wording import one_line
from facts.words import content_words, overlap
from review.backing import unbacked
from vault_ingest.ingest.asking import CHOOSING, Answer, Pointer, Question
from vault_ingest.ingest.ranking import best_first
from vault_ingest.ingest.sentences import Part, cut

# The share of a statement's content words that its evidence must have.
LEAST_OVERLAP = 0.6
FEWEST_WORDS = 3
MOST_SENTENCES = 3
MOST_POINTS = 5

_PREAMBLE = re.compile(
    r"(?i)^(?:the (?:main|key) (?:point|idea)s?(?: of (?:this|the) \w+)? (?:is|are)"
    r"|(?:this|the) (?:text|article|author) (?:says|states|explains|argues)) (?:that,? |to )"
)
# Words about a text, which the text itself has no reason to hold.
_FRAMING = content_words(
    "text article author main point key explains describes discusses argues covers summary important because"
)
_DENIAL = re.compile(r"(?i)\b(?:not|no|never|cannot|without|nor|neither|nothing)\b|n['’]t\b")
_POINTS_BACK = re.compile(r"(?:It|This|They|He|She|That)\b")
_CLAUSE_END = re.compile(r"[,;:]| (?:and|but|because|while) ")
_ADDRESS = re.compile(r"://|\bwww\.|\w@\w")


class Point(BaseModel):
    # Which sentence of the part is quoted.
    index: int
    # The model's words for it, where they passed.
    label: str = ""


class Gist(BaseModel):
    """What has been checked, of one part."""

    summary: str
    points: list[Point]
    topics: list[str] = []
    model: str = ""


def check(question: Question, answer: Answer, model: str) -> Gist:
    """Raises ValueError if no sentence of the summary is backed."""
    part, title = question.part, question.title
    summary = one_line(answer.summary)[:2000]
    faults = {text: _summary_fault(text, question) for text in map(_tidy, cut(summary))}
    if question.prompt.instructions == CHOOSING and any(summary == each.said for each in part.sentences):
        faults = {f"“{summary}”": ""}
    kept = [text for text, fault in faults.items() if not fault]
    if not kept:
        raise ValueError(next(iter(faults.values()), "the summary is empty"))
    points = _pointed_at(answer, part, title) or chosen_by_code(part, title)
    topics = [one_line(topic)[:60] for topic in answer.topics[:5]]
    return Gist(summary=" ".join(kept[:MOST_SENTENCES]), points=points, topics=topics, model=model)


def chosen_by_code(part: Part, title: str) -> list[Point]:
    """The best first. A short text gets few, or the note would only repeat it."""
    wanted = min(MOST_POINTS, 1 + len(part.sentences) // 3)
    return [Point(index=index) for index in best_first(part.sentences, title, wanted)]


def _pointed_at(answer: Answer, part: Part, title: str) -> list[Point]:
    points: dict[int, Point] = {}
    for given in answer.points:
        pointer = Pointer(n=given) if isinstance(given, int) else given
        if not 1 <= pointer.n <= len(part.sentences):
            continue
        index, label = pointer.n - 1, _tidy(one_line(pointer.point)[:300]).rstrip(".")
        quote = part.sentences[index].said
        # The sentence before may say whom "it" means.
        known = f"{title}\n{part.sentences[max(index - 1, 0)].said}"
        is_turned = bool(_DENIAL.search(label)) != bool(_DENIAL.search(quote))
        says_no_less = fuzz.partial_ratio(label, quote) > 95 or len(label) > len(quote) * 0.8
        if not label or is_turned or says_no_less:
            label = ""
        elif _fault(label, f"{known}\n{quote}") or not overlap(label, quote):
            continue
        points.setdefault(index, Point(index=index, label=label))
    return list(points.values())[:MOST_POINTS]


def _tidy(text: str) -> str:
    text, had_preamble = _PREAMBLE.subn("", mask(text))
    if had_preamble:
        text = text.replace(", and that ", ", and ")
    is_plain_word = text.partition(" ")[0].islower()
    return text[:1].upper() + text[1:] if is_plain_word else text


def _summary_fault(text: str, question: Question) -> str:
    part, title = question.part, question.title
    claimed = content_words(text) - _FRAMING
    whole = content_words(part.text)
    if len(claimed) < min(FEWEST_WORDS, len(whole)):
        return "the summary is too short to say anything"
    # A longer title may be the very point of the text.
    if claimed <= content_words(title) and len(claimed) < min(2 * FEWEST_WORDS, len(whole)):
        return "the summary only repeats the title"
    closest = max(part.sentences, key=lambda sentence: fuzz.ratio(sentence.text, text))
    if fuzz.ratio(closest.text, text) > 75 and bool(_DENIAL.search(text)) != bool(
        _DENIAL.search(closest.text)
    ):
        return "the summary says the opposite of the text"
    # What is said in a meeting is spread over many lines, but prose makes a point in one sentence.
    if question.small and not closest.speaker and (_POINTS_BACK.match(text) or _is_stitched(text, part)):
        return "it joins things that the text does not join"
    return _fault(text, f"{title}\n{part.text}")


def _is_stitched(text: str, part: Part) -> bool:
    """Whether a clause has no one sentence behind it. A small model strings the text's words together."""
    clauses = (content_words(clause) - _FRAMING for clause in _CLAUSE_END.split(text))
    return any(
        all(len(clause & sentence.words) < LEAST_OVERLAP * len(clause) for sentence in part.sentences)
        for clause in clauses
        if len(clause) >= FEWEST_WORDS
    )


def _fault(text: str, evidence: str) -> str:
    if any(_ADDRESS.search(word) and word.strip(".,;()") not in evidence for word in text.split()):
        return "it gives an address that is not in the text"
    claimed = content_words(text) - _FRAMING
    if len(claimed & content_words(evidence)) < LEAST_OVERLAP * len(claimed):
        return "too much of it is not in the text: use the text's own words"
    return unbacked(text, evidence) or ""
