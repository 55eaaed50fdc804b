"""Greedy decoding for builtin chat models: batched, under a JSON schema, with the shared prefix read once."""

import copy
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import llguidance
import llguidance.hf
import torch

from core.models.types import Reply, Request


@dataclass
class _Row:
    request: Request
    prompt: list[int]
    matcher: Any
    output: list[int] = field(default_factory=list)
    odds: dict[str, float] = field(default_factory=dict)
    ended: bool = False


def generate(model: Any, tokenizer: Any, requests: Sequence[Request], end: float) -> list[Reply]:
    start = time.monotonic()
    rows = [_begin(tokenizer, model.config.vocab_size, request) for request in requests]
    with torch.inference_mode():
        _decode(model, tokenizer, rows, end)
    seconds = (time.monotonic() - start) / len(rows)
    return [
        Reply(
            text=tokenizer.decode(row.output, skip_special_tokens=True),
            seconds=seconds,
            prompt_tokens=len(row.prompt),
            output_tokens=len(row.output),
            cut_off=not row.ended,
            odds=row.odds,
        )
        for row in rows
    ]


def _tokens(tokenizer: Any, messages: list[dict[str, str]], *, to_answer: bool) -> list[int]:
    text = tokenizer.apply_chat_template(
        messages, add_generation_prompt=to_answer, tokenize=False, enable_thinking=False
    )
    return list(tokenizer.encode(text, add_special_tokens=False))


def _begin(tokenizer: Any, vocabulary: int, request: Request) -> _Row:
    row = _Row(request, _tokens(tokenizer, request.messages, to_answer=True), matcher=None)
    if request.schema:
        compact = {"whitespace_flexible": False}
        grammar = llguidance.LLMatcher.grammar_from_json_schema(request.schema, defaults=compact)
        row.matcher = llguidance.LLMatcher(_guide(tokenizer, vocabulary), grammar, log_level=0)
        # The opening that the schema forces is read with the prompt, not generated token by token.
        row.output = row.matcher.compute_ff_tokens()
        row.matcher.consume_tokens(row.output)
    return row


@lru_cache(maxsize=1)
def _guide(tokenizer: Any, vocabulary: int) -> Any:
    return llguidance.hf.from_tokenizer(tokenizer, n_vocab=vocabulary)


@lru_cache(maxsize=2)
def _read_prefix(model: Any, prefix: tuple[int, ...]) -> Any:
    return model(torch.tensor([prefix]), use_cache=True, logits_to_keep=1).cache


def _decode(model: Any, tokenizer: Any, rows: list[_Row], end: float) -> None:
    fixed = _tokens(tokenizer, rows[0].request.messages[:-1], to_answer=False)
    prefix = tuple(os.path.commonprefix([fixed, *(row.prompt for row in rows)]))  # noqa: RUF071 - tokens
    cache = copy.deepcopy(_read_prefix(model, prefix))
    cache.batch_repeat_interleave(len(rows))
    rests = [(row.prompt + row.output)[len(prefix) :] for row in rows]
    width = max(map(len, rests))
    # Padding sits between the prefix and the rest, so that every row ends at the same column.
    tokens = torch.tensor([[0] * (width - len(rest)) + rest for rest in rests])
    mask = torch.tensor([[1] * len(prefix) + [0] * (width - len(rest)) + [1] * len(rest) for rest in rests])
    while rows:
        if time.monotonic() > end:
            raise TimeoutError
        positions = (mask.cumsum(1) - 1)[:, -tokens.shape[1] :]
        logits = model(
            tokens, attention_mask=mask, position_ids=positions, cache=cache, logits_to_keep=1
        ).logits[:, -1]
        going = [index for index, row in enumerate(rows) if _advance(tokenizer, row, logits[index].float())]
        if len(going) < len(rows):
            cache.batch_select_indices(torch.tensor(going, dtype=torch.long))
        rows = [rows[index] for index in going]
        tokens = torch.tensor([row.output[-1:] for row in rows])
        mask = torch.nn.functional.pad(mask[going], (0, 1), value=1)


def _advance(tokenizer: Any, row: _Row, logits: Any) -> bool:
    """Add the likeliest allowed token to the row, and return whether it goes on."""
    if row.request.wants_odds and not row.output:
        best = logits.softmax(0).topk(10)
        row.odds = dict(zip(tokenizer.batch_decode(best.indices[:, None]), best.values.tolist(), strict=True))
    if row.matcher:
        allowed = torch.frombuffer(bytearray(row.matcher.compute_logit_bias()), dtype=torch.uint8)
        logits = logits.masked_fill(allowed[: len(logits)] == 0, -torch.inf)
    token = int(logits.argmax())
    row.output.append(token)
    if row.matcher:
        row.matcher.consume_token(token)
    row.ended = token == tokenizer.eos_token_id or bool(row.matcher and row.matcher.is_stopped())
    return not row.ended and len(row.output) < row.request.max_tokens
