"""Turns SmolLM3's bfloat16 safetensors into a 4-bit GGUF file, holding one tensor at a time."""

import json
import os
from collections.abc import Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np

Kind = gguf.GGMLQuantizationType
# Read and quantised at once by one thread.
ROWS = 256


class Tensor(NamedTuple):
    name: str
    shape: list[int]
    file: Path
    offset: int

    @property
    def kind(self) -> Any:
        if len(self.shape) == 1:
            return Kind.F32
        # The embeddings also score every output token, and suffer most from rounding.
        return Kind.Q8_0 if "embed_tokens" in self.name else Kind.Q4_0

    @property
    def byte_shape(self) -> tuple[int, ...]:
        return tuple(gguf.quant_shape_to_byte_shape(self.shape, self.kind))


def convert(files: Mapping[str, Path], target: Path) -> None:
    """Write `target` from the hub's files, given by their names there."""
    config = json.loads(files["config.json"].read_bytes())
    tensors = [t for name, file in files.items() if name.endswith(".safetensors") for t in _tensors(file)]
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    with closing(gguf.GGUFWriter(target, "smollm3")) as writer, ThreadPoolExecutor(os.cpu_count()) as pool:
        _describe_network(writer, config)
        _describe_tokens(writer, config, json.loads(files["tokenizer.json"].read_bytes()))
        writer.add_chat_template(files["chat_template.jinja"].read_text(encoding="utf-8"))
        for tensor in tensors:
            name = names.get_name(tensor.name, try_suffixes=[".weight"])
            if name is None:
                raise ValueError(f"{tensor.name} is not a tensor of SmolLM3")
            size = int(np.prod(tensor.byte_shape))
            writer.add_tensor_info(name, tensor.byte_shape, np.dtype(np.uint8), size, tensor.kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor in tensors:
            rows = _quantised(tensor, pool)
            if tensor.name.endswith(("q_proj.weight", "k_proj.weight")):
                rows = rows[_paired(len(rows), _head_size(config))]
            writer.write_tensor_data(rows)


def _tensors(file: Path) -> list[Tensor]:
    with file.open("rb") as stream:
        header = json.loads(stream.read(min(int.from_bytes(stream.read(8), "little"), 10**8)))
        start = stream.tell()
    header.pop("__metadata__", None)
    if any(entry["dtype"] != "BF16" for entry in header.values()):
        raise ValueError(f"{file.name} does not hold bfloat16 weights")
    return [Tensor(name, e["shape"], file, start + e["data_offsets"][0]) for name, e in header.items()]


def _quantised(tensor: Tensor, pool: Executor) -> Any:
    width = tensor.shape[-1]
    result = np.atleast_2d(np.empty(tensor.byte_shape, np.uint8))

    def fill(first: int) -> None:
        part = result[first : first + ROWS]
        halves = np.fromfile(tensor.file, "<u2", len(part) * width, offset=tensor.offset + first * width * 2)
        # A bfloat16 is the upper half of a float32.
        values = np.left_shift(halves, 16, dtype=np.uint32).view(np.float32).reshape(len(part), width)
        part[:] = gguf.quantize(values, tensor.kind).view(np.uint8)

    list(pool.map(fill, range(0, len(result), ROWS)))
    return result


def _paired(rows: int, head_size: int) -> Any:
    """Return the order that puts each row of a head beside the one it rotates with, as llama.cpp expects."""
    return np.arange(rows).reshape(-1, 2, head_size // 2).transpose(0, 2, 1).ravel()


def _head_size(config: dict[str, Any]) -> int:
    return int(config["hidden_size"] // config["num_attention_heads"])


def _describe_network(writer: Any, config: dict[str, Any]) -> None:
    writer.add_name("SmolLM3-3B")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokens(writer: Any, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    texts = [""] * config["vocab_size"]
    kinds = [gguf.TokenType.NORMAL] * len(texts)
    for text, number in tokenizer["model"]["vocab"].items():
        texts[number] = text
    for token in tokenizer["added_tokens"]:
        texts[token["id"]] = token["content"]
        kinds[token["id"]] = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    # llama.cpp's name for this way of splitting text.
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
