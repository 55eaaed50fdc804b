"""Runs the builtin judge's DeBERTa with an adapter: a few small matrices that teach it one more job.

The layers are applied here, from the library's own modules, so that an adapter can be chosen for each
call, training can start at a middle layer, and relative positions cost a view instead of a gather.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch.nn.functional import gelu, linear
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

ADAPTERS = Path(__file__).with_name("adapters")
# The linear maps of a layer that an adapter changes.
MAPS = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}

Tensor = Any
# "7.query.down" and "7.query.up" are a low-rank change to one map. "head.*" reads the last layer.
Adapter = dict[str, Tensor]


def load_adapter(name: str) -> Adapter:
    return {key: value.float() for key, value in load_file(ADAPTERS / f"{name}.safetensors").items()}


class Encoder:
    def __init__(self, model: Any, adapter: Adapter) -> None:
        self.adapter = adapter
        self._base = model.deberta
        self._heads: int = model.config.num_attention_heads

    def embed(self, tokens: Tensor, mask: Tensor) -> Tensor:
        return self._base.embeddings(input_ids=tokens, mask=mask)

    def run(self, states: Tensor, mask: Tensor, layers: range) -> Tensor:
        """Apply these layers to a batch of states. `mask` is 0 for padding."""
        length, stack = states.shape[1], self._base.encoder
        # One row for each distance between two tokens, from length - 1 down.
        distances = torch.arange(length - 1, -length - 1, -1)
        buckets = make_log_bucket_position(distances, stack.position_buckets, stack.max_relative_positions)
        rows = (buckets.long() + stack.position_buckets).clamp(0, 2 * stack.position_buckets - 1)
        positions = stack.get_rel_embedding()[rows][None]
        padding = (1 - mask[:, None, None, :]).to(states.dtype) * -1e4
        for number in layers:
            layer = stack.layer[number]
            attended = self._map(number, "mix", self._attend(number, states, positions, padding))
            states = layer.attention.output.LayerNorm(states + attended)
            widened = gelu(self._map(number, "widen", states))
            states = layer.output.LayerNorm(states + self._map(number, "narrow", widened))
        return states

    def head(self, states: Tensor) -> Tensor:
        hidden = linear(states.float(), self.adapter["head.hidden"], self.adapter["head.hidden_bias"])
        return linear(gelu(hidden), self.adapter["head.out"], self.adapter["head.out_bias"])

    def _attend(self, number: int, states: Tensor, positions: Tensor, padding: Tensor) -> Tensor:
        def by_head(name: str, inputs: Tensor) -> Tensor:
            return self._map(number, name, inputs).unflatten(-1, (self._heads, -1)).transpose(1, 2)

        query, key, value = (by_head(name, states) for name in ("query", "key", "value"))
        scale = (3 * query.shape[-1]) ** -0.5
        query = query * scale
        reversed_positions = positions.flip(1).roll(-1, 1)
        to_position = _by_distance(query @ by_head("key", positions).mT)
        from_position = _by_distance(key @ (by_head("query", reversed_positions) * scale).mT).mT
        weights = (query @ key.mT + to_position + from_position + padding).softmax(-1)
        return (weights @ value).transpose(1, 2).flatten(2)

    def _map(self, number: int, name: str, inputs: Tensor) -> Tensor:
        outputs = self._base.encoder.layer[number].get_submodule(MAPS[name])(inputs)
        down = self.adapter.get(f"{number}.{name}.down")
        if down is None:
            return outputs
        up = self.adapter[f"{number}.{name}.up"]
        return outputs + linear(linear(inputs, down.to(inputs.dtype)), up.to(inputs.dtype))


def _by_distance(scores: Tensor) -> Tensor:
    """Turn each token's scores for every distance into its scores for every other token."""
    length = scores.shape[-2]
    shifted = scores.flatten(-2)[..., length - 1 : length - 1 + length * (2 * length - 1)]
    return shifted.unflatten(-1, (length, 2 * length - 1))[..., :length]


def padded(rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """Return the rows of tokens as one batch, and its mask."""
    # PyTorch compiles and keeps a kernel for every shape, so there are only a few.
    length = -(-max(map(len, rows)) // 32) * 32
    tokens = torch.tensor([[*row, *[0] * (length - len(row))] for row in rows])
    return tokens, (tokens != 0).long()
