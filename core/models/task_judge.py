"""Whether evidence gives this task to this owner: an adapter on the builtin judge, see training/judge.py."""

from typing import Any

import torch

from core.models.encoder import Encoder, Tensor, padded

LAYERS = range(12)
# Tokens. It learnt on shorter evidence, and the reviewer is seldom shown more.
LONGEST = 640
# Added to the logit, so that the usual threshold of 0.7 keeps nine in ten true tasks of the tuning sources.
LENIENCE = 2.1


def pair_of(tokenizer: Any, evidence: str, claim: str) -> list[int]:
    return list(tokenizer(evidence, claim, truncation="longest_first", max_length=LONGEST)["input_ids"])


def logits_of(encoder: Encoder, states: Tensor) -> Tensor:
    return encoder.head(states[:, 0])[:, 0]


def task_probability(encoder: Encoder, pair: list[int]) -> float:
    with torch.inference_mode():
        tokens, mask = padded([pair])
        logit = logits_of(encoder, encoder.run(encoder.embed(tokens, mask), mask, LAYERS))
        return float((logit + LENIENCE).sigmoid())
