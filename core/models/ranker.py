"""The line ranker: an adapter on the builtin judge's lower layers, trained by training/ranker.py."""

from collections.abc import Sequence
from typing import Any

import torch

from core.models.encoder import Encoder, Tensor, padded

# `task` is any work that is still to do, and `firm` is work that every note-taker would list.
# `change` is a line that calls work off, hands it on, moves it or reports it done.
KINDS = ("task", "firm", "decision", "question", "lesson", "pain", "change")
LAYERS = range(9)

# The tokens of each of some lines in a row.
Lines = Sequence[list[int]]


def batch_of(chunks: Sequence[Lines], tokenizer: Any) -> tuple[Tensor, Tensor]:
    opening, closing = tokenizer.cls_token_id, tokenizer.sep_token_id
    return padded([[opening, *(token for line in lines for token in line), closing] for lines in chunks])


def line_logits(encoder: Encoder, states: Tensor, lengths: Sequence[int]) -> Tensor:
    """Return a row of logits for each line of one chunk, from the mean and the peak of its tokens."""
    lines = states[1 : 1 + sum(lengths)].float().split(list(lengths))
    return encoder.head(torch.stack([torch.cat([line.mean(0), line.amax(0)]) for line in lines]))


def rank(encoder: Encoder, tokenizer: Any, chunks: Sequence[Lines]) -> list[list[dict[str, float]]]:
    """Return for each line of each chunk the probability of each kind."""
    with torch.inference_mode():
        tokens, mask = batch_of(chunks, tokenizer)
        states = encoder.run(encoder.embed(tokens, mask), mask, LAYERS)
        logits = [line_logits(encoder, states[at], list(map(len, lines))) for at, lines in enumerate(chunks)]
    return [[dict(zip(KINDS, row, strict=True)) for row in each.sigmoid().tolist()] for each in logits]
