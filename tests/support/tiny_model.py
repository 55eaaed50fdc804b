"""A one-layer SmolLM3 with random weights, as the hub would hold it. The real engine loads it at once."""

import json

import gguf
import numpy as np

WIDTH, HEADS = 64, 2
# Every byte, written as GPT-2's tokenizer writes it, and one merged pair.
TOKENS = [*gguf.vocab.bytes_to_unicode().values(), "ab"]
SHAPES = {
    "model.embed_tokens.weight": (len(TOKENS) + 1, WIDTH),
    "model.norm.weight": (WIDTH,),
    **{f"model.layers.0.{name}_layernorm.weight": (WIDTH,) for name in ("input", "post_attention")},
    **{f"model.layers.0.self_attn.{name}_proj.weight": (WIDTH, WIDTH) for name in "qkvo"},
    **{f"model.layers.0.mlp.{name}_proj.weight": (WIDTH, WIDTH) for name in ("gate", "up", "down")},
}
_random = np.random.default_rng(0)
WEIGHTS = {name: _random.normal(size=shape).astype(np.float32) for name, shape in SHAPES.items()}
CONFIG = {
    "architectures": ["SmolLM3ForCausalLM"],
    "vocab_size": len(TOKENS) + 1,
    "max_position_embeddings": 2048,
    "num_hidden_layers": 1,
    "hidden_size": WIDTH,
    "intermediate_size": WIDTH,
    "rms_norm_eps": 1e-6,
    "num_attention_heads": HEADS,
    "num_key_value_heads": HEADS,
    "rope_theta": 10000.0,
    "bos_token_id": len(TOKENS),
    "eos_token_id": len(TOKENS),
}
TOKENIZER = {
    "model": {"vocab": {text: number for number, text in enumerate(TOKENS)}, "merges": [["a", "b"]]},
    "added_tokens": [{"id": len(TOKENS), "content": "<|im_end|>", "special": True}],
}


def _safetensors(names):
    header, data = {}, b""
    for name in names:
        halves = (WEIGHTS[name].view(np.uint32) >> 16).astype("<u2").tobytes()
        offsets = [len(data), len(data) + len(halves)]
        header[name] = {"dtype": "BF16", "shape": SHAPES[name], "data_offsets": offsets}
        data += halves
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


FILES = {
    "config.json": json.dumps(CONFIG).encode(),
    "tokenizer.json": json.dumps(TOKENIZER).encode(),
    "tokenizer_config.json": b"{}",
    "chat_template.jinja": b"{% for m in messages %}{{ m.role }}: {{ m.content }}<|im_end|>{% endfor %}",
    "model-00001-of-00002.safetensors": _safetensors(list(SHAPES)[:5]),
    "model-00002-of-00002.safetensors": _safetensors(list(SHAPES)[5:]),
}


def write(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in FILES.items():
        (folder / name).write_bytes(data)
    return {name: folder / name for name in FILES}
