"""The scout: a small linear ranker that says which lines deserve a model's attention.

Each sentence is scored from its own words, then adjusted by the sentences around it. A line
scores as its best sentence. The weights are data, made by training/train_scout.py.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, repeat
from typing import Literal

from facts.scout_features import WEIGHTS, features, sentences
from facts.source import Line

Target = Literal["actions", "tasks", "decisions"]

# Lines at or above these are worth showing to a small model.
ACTION_THRESHOLD = 0.3
DECISION_THRESHOLD = 0.3
# A finding whose lines all score below this is tentative.
TASK_THRESHOLD = 0.6

# In sentences. Surroundings count for nothing up to the first length, and in full from the second.
SHORT_TEXT, LONG_TEXT = 100, 300


@dataclass(frozen=True)
class Weights:
    bias: float
    sentence: dict[str, float]
    # One weight for each value of `surroundings`.
    context: list[float]


def rank(lines: Sequence[Line], target: Target) -> list[float] | None:
    """A score from 0 to 1 for each line, or None when the text is not English."""
    return rank_with(_weights(target), lines)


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
    for place, line in enumerate(lines):
        for sentence in sentences(line.text):
            places.append(place)
            texts.append(sentence)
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
