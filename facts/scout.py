"""The scout: a small linear ranker that says which lines deserve a model's attention.

Each sentence is scored from its own words, then adjusted by the sentences around it. A line
scores as its best sentence. The weights are data, made by training/train_scout.py.
"""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, repeat
from typing import Literal

from facts.scout_features import WEIGHTS, features, sentences
from facts.scout_language import foreign_lines
from facts.source import Line

Target = Literal["actions", "tasks", "decisions"]

# Lines at or above these are worth showing to a small model.
ACTION_THRESHOLD = 0.3
DECISION_THRESHOLD = 0.3
# A finding whose lines all score below this is tentative.
TASK_THRESHOLD = 0.6
# What a line in another language scores within an English text: enough to pass every threshold.
UNRANKED = max(ACTION_THRESHOLD, DECISION_THRESHOLD, TASK_THRESHOLD)

# In sentences. Surroundings count for nothing up to the first length, and in full from the second.
SHORT_TEXT, LONG_TEXT = 100, 300

# A list under one of these headings is read as if each item began with the cue.
_SECTIONS = {
    title: cue
    for cue, titles in {
        "Action: ": "action|actions|action items|action points|next steps|to do|to-do|to-dos|todo|todos|"
        "tasks|follow-up|follow-ups|follow up|follow ups",
        "Decision: ": "decision|decisions|decisions made|key decisions|decided|agreed|resolutions",
        "Done: ": "done|completed|finished|yesterday",
    }.items()
    for title in titles.split("|")
}
_HEADING = re.compile(r"[#*_ ]{0,9}(?P<title>[A-Za-z][A-Za-z -]{0,20}[A-Za-z])[*_: ]{0,6}")
_LIST_ITEM = re.compile(r"\s*(?:[-*+•] |\d+[.)] |\|)")
_TELLING_LABEL = re.compile(
    r"\[[ x]\]|^\s*[-*+] |\b(?:action|to-?do|next step|follow-up|decision|decided|agreed|resolved|done)", re.I
)


@dataclass(frozen=True)
class Weights:
    bias: float
    sentence: dict[str, float]
    # One weight for each value of `surroundings`.
    context: list[float]


def rank(lines: Sequence[Line], target: Target) -> list[float] | None:
    """A score from 0 to 1 for each line, or None when the text is not English."""
    foreign = foreign_lines(lines)
    if 2 * sum(foreign) > len(lines):
        return None
    scores = rank_with(_weights(target), lines)
    return [max(score, UNRANKED) if other else score for score, other in zip(scores, foreign, strict=True)]


def rank_with(weights: Weights, lines: Sequence[Line]) -> list[float]:
    places, texts = split(lines)
    odds = sentence_odds(weights, texts)
    share = min(max((len(odds) - SHORT_TEXT) / (LONG_TEXT - SHORT_TEXT), 0), 1)
    if share and weights.context:
        shifts = [sum(map(float.__mul__, weights.context, row)) for row in surroundings(odds)]
        odds = [own + share * shift for own, shift in zip(odds, shifts, strict=True)]
    scores = [0.0] * len(lines)
    for place, own in zip(places, odds, strict=True):
        scores[place] = max(scores[place], _chance(own))
    return scores


def split(lines: Sequence[Line]) -> tuple[list[int], list[str]]:
    """Every sentence, and the index of the line it is on."""
    places, texts = [], []
    section = ""
    for place, line in enumerate(lines):
        written = line.label + line.text
        cue = ""
        if _LIST_ITEM.match(written):
            cue = section
        elif heading := _HEADING.fullmatch(written):
            section = _SECTIONS.get(heading["title"].lower(), "")
        else:
            section = ""
        # A reader may have taken "- [x] Dana: " or "Decision: " for a speaker's label.
        for sentence in sentences(written if cue or _TELLING_LABEL.search(line.label) else line.text):
            places.append(place)
            texts.append(cue + sentence)
    return places, texts


def sentence_odds(weights: Weights, texts: Sequence[str]) -> list[float]:
    """The log-odds of each sentence on its own."""
    weight = weights.sentence.get
    odds = {text: weights.bias + math.fsum(map(weight, features(text), repeat(0.0))) for text in set(texts)}
    return [odds[text] for text in texts]


def surroundings(odds: Sequence[float]) -> list[tuple[float, ...]]:
    """For each sentence: its own odds, how promising its neighbours are, and how near the end it is."""
    count, far = len(odds), 15
    chances = [_chance(own) for own in odds]
    total = list(accumulate([0.0] * (far + 1) + chances + [0.0] * far))
    rows = []
    for index, own in enumerate(odds):
        at = index + far + 1
        rows.append(
            (
                1.0,
                own,
                math.sqrt(total[at - 1] - total[at - 4]),
                math.sqrt(total[at + 3] - total[at]),
                math.sqrt(total[at - 1] - total[index] + total[at + far] - total[at]),
                math.exp((index - count) / 80),
                index / count,
            )
        )
    return rows


def _chance(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)


@cache
def _weights(target: Target) -> Weights:
    return Weights(**json.loads((WEIGHTS / f"{target}.json").read_text(encoding="utf-8")))
