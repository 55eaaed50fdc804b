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
from operator import mul
from typing import Literal

from facts.scout_features import WEIGHTS, damping, features
from facts.scout_language import foreign_lines
from facts.scout_sentences import Sentence, read_sentences
from facts.source import Line

# "actions": where the action items are. "tasks": the line itself states a follow-up task.
Target = Literal["actions", "tasks", "decisions"]

# Lines at or above these are worth showing to a small model.
ACTION_THRESHOLD = 0.75
DECISION_THRESHOLD = 0.4
# A finding whose lines all score below this is tentative.
TASK_THRESHOLD = 0.9
# What a line in another language scores within an English text: enough to pass every threshold.
UNRANKED = max(ACTION_THRESHOLD, DECISION_THRESHOLD, TASK_THRESHOLD)

# In sentences. Surroundings count for nothing up to the first length, and in full from the second.
SHORT_TEXT, LONG_TEXT = 100, 300
# In log-odds. A promise in a list or a short text is meant more often than one in an hour of talk.
WRITTEN_SHIFT = 1.0
# Dull surroundings cannot bury a clear commitment.
LOWEST_SHIFT = -0.8
# The most that work scores once it is ticked off, refused or taken back.
CLOSED = 0.1


@dataclass(frozen=True)
class Weights:
    target: Target
    bias: float
    sentence: dict[str, float]
    # One weight for each value of `surroundings`.
    context: list[float]


def rank(lines: Sequence[Line], target: Target) -> list[float] | None:
    """A score from 0 to 1 for each line, or None when most of the text is not English."""
    foreign = foreign_lines(lines)
    if 2 * sum(foreign) > len(lines):
        return None
    scores = rank_with(_weights(target), lines)
    return [max(score, UNRANKED) if other else score for score, other in zip(scores, foreign, strict=True)]


def rank_with(weights: Weights, lines: Sequence[Line]) -> list[float]:
    sentences = read_sentences(lines)
    odds = sentence_odds(weights, sentences)
    share = min(max((len(odds) - SHORT_TEXT) / (LONG_TEXT - SHORT_TEXT), 0), 1)
    scores = [0.0] * len(lines)
    for sentence, own, around in zip(sentences, odds, surroundings(odds), strict=True):
        shift = WRITTEN_SHIFT
        if not sentence.listed:
            spoken = max(sum(map(mul, weights.context, around)), LOWEST_SHIFT)
            shift += share * (spoken - shift)
        score = _chance(own + shift)
        if sentence.closed and weights.target != "decisions":
            score = min(score, CLOSED)
        scores[sentence.place] = max(scores[sentence.place], score)
    return scores


def sentence_odds(weights: Weights, sentences: Sequence[Sentence]) -> list[float]:
    """The log-odds of each sentence on its own."""
    odds = {}
    for text in {sentence.text for sentence in sentences}:
        found = features(text)
        # An exact sum, so that the order of a set cannot change the score.
        odds[text] = weights.bias + damping(found) * math.fsum(map(weights.sentence.get, found, repeat(0.0)))
    return [odds[sentence.text] for sentence in sentences]


def surroundings(odds: Sequence[float]) -> list[tuple[float, ...]]:
    """For each sentence: its own odds, how promising its neighbours are, and where in the text it is."""
    count, near, far = len(odds), 3, 15
    total = list(accumulate([0.0] * (far + 1) + [_chance(own) for own in odds] + [0.0] * far))
    rows: list[tuple[float, ...]] = []
    for index, own in enumerate(odds):
        at = index + far + 1
        before = math.sqrt(total[at - 1] - total[at - 1 - near])
        after = math.sqrt(total[at + near] - total[at])
        around = math.sqrt((total[at - 1] - total[index]) + (total[at + far] - total[at]))
        opening, closing = math.exp(-index / 60), math.exp((index - count) / 80)
        rows.append((1.0, own, before, after, around, opening, closing, index / count))
    return rows


def _chance(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)


@cache
def _weights(target: Target) -> Weights:
    return Weights(**json.loads((WEIGHTS / f"{target}.json").read_text(encoding="utf-8")))
