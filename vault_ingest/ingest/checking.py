"""Keeps what the source backs of a model's answer, and records why the rest is left out."""

import re

from pydantic import BaseModel
from rapidfuzz import fuzz, utils

from core.text.phrases import one_line, shorten
from core.text.secrets import mask
from facts.words import content_words, words
from review.claim_details import unbacked
from vault_ingest.ingest.prompts import MOST_SENTENCES, MOST_TOPICS, Answer
from vault_ingest.ingest.sentences import LONGEST_SENTENCE, Part

# Out of 100. The model's words only find the sentence; the quote is cut from the source.
LEAST_LIKENESS = 80
LONGEST_TOPIC = 60

_DENIAL = re.compile(r"(?i)\b(?:not|no|never|cannot|without|nor|neither|none|nothing)\b|n['’]t\b")
_ADDRESS = re.compile(r"://|\bwww\.|\w@\w")


class Point(BaseModel):
    # Which sentence of the part is quoted.
    index: int


class PartSummary(BaseModel):
    """What has been checked, of one part."""

    summary: str
    points: list[Point]
    topics: list[str] = []
    model: str = ""
    # What the model said that is left out, each with the reason.
    dropped: list[str] = []


def check(title: str, part: Part, answer: Answer, model: str, *, is_last_try: bool) -> PartSummary:
    """Raises ValueError if no sentence is backed, unless on the last try a quote can stand for them."""
    evidence = f"{title}\n{part.text}"
    kept: dict[str, int] = {}
    found: list[int] = []
    dropped: list[str] = []
    for said in answer.summary[: 2 * MOST_SENTENCES]:
        text, index = one_line(mask(said.sentence)), _locate(said.quote, part)
        if index is None:
            fault = "its quote is not in the text: copy the text's words"
        else:
            found.append(index)
            fault = _fault(text, part, evidence)
        if fault:
            dropped.append(f"“{shorten(text, 100)}”: {fault}")
        else:
            kept.setdefault(text, found[-1])
    if not kept and found and is_last_try:
        kept[f"“{part.sentences[found[0]].said}”"] = found[0]
    if not kept:
        raise ValueError(dropped[0] if dropped else "the summary is empty")
    topics = []
    for topic in answer.topics[: 2 * MOST_TOPICS]:
        topic = one_line(mask(topic))
        if len(topic) > LONGEST_TOPIC or content_words(topic).isdisjoint(content_words(evidence)):
            dropped.append(f"the topic “{shorten(topic, LONGEST_TOPIC)}”: it is no term of the text")
        else:
            topics.append(topic)
    points = [Point(index=index) for index in dict.fromkeys(kept.values())]
    return PartSummary(
        summary=" ".join(map(_closed, kept)), points=points, topics=topics, model=model, dropped=dropped
    )


def _locate(quote: str, part: Part) -> int | None:
    """Return the index of the sentence that the words are from."""
    wanted = utils.default_process(quote[:LONGEST_SENTENCE])

    def likeness(index: int) -> float:
        # With what follows, since a quote may run on. A short sentence must not match for being inside it.
        own = utils.default_process(part.sentences[index].said)
        run_on = utils.default_process(" ".join(each.said for each in part.sentences[index : index + 3]))
        inside = fuzz.partial_ratio(wanted, own) if len(own) >= len(wanted) else 0
        return max(inside, fuzz.ratio(wanted, run_on[: len(wanted)]), fuzz.ratio(wanted, own))

    best = max(range(len(part.sentences)), key=likeness)
    return best if wanted and likeness(best) >= LEAST_LIKENESS else None


def _fault(text: str, part: Part, evidence: str) -> str:
    if not words(text):
        return "it is empty"
    if len(text) > LONGEST_SENTENCE:
        return f"it is over {LONGEST_SENTENCE} characters"
    if any(_ADDRESS.search(word) and word.strip(".,;()") not in evidence for word in text.split()):
        return "it gives an address that is not in the text"
    if _is_reversed(text, part):
        return "it says the opposite of the text"
    return unbacked(text, evidence) or ""


def _is_reversed(text: str, part: Part) -> bool:
    """Whether it is one of the text's sentences but for a denial."""
    claimed = content_words(_DENIAL.sub("", text))
    twins = [each.text for each in part.sentences if content_words(_DENIAL.sub("", each.text)) == claimed]
    return bool(twins) and all(bool(_DENIAL.search(twin)) != bool(_DENIAL.search(text)) for twin in twins)


def _closed(sentence: str) -> str:
    return f"{sentence}." if sentence[-1].isalnum() else sentence
