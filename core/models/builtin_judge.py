"""How likely a claim follows from its evidence, by an entailment model or a yes-or-no T5."""

import gc
import json
import math
import os
import re
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from core.models.types import About, BadReply, Case, ModelError, ModelUnavailable, Reply, Request, name_mark

BATCH = 16
# Tokens of evidence read at once. Longer evidence is read in overlapping windows.
WINDOW = 768
# These models learnt on short premises, so evidence of more characters is also read as its best sentences.
LONG, GIST = 500, 4


class Score(NamedTuple):
    follows: float
    # The probability of a contradiction, from a model that tells that from silence.
    against: float
    tokens: int


class BuiltinJudge:
    """Runs on PyTorch. The weights in `folder` load at the first case."""

    def __init__(self, name: str, folder: Path) -> None:
        # Set before torch loads: spinning threads crawl once another program wants a core.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        self._folder = folder
        settings = json.loads((folder / "config.json").read_bytes())
        self._architecture: str = settings["architectures"][0]
        self.about = About(
            identity=f"{name}@{folder.name[:12]}",
            marks=frozenset({name_mark(name), f"parameters:{_count_parameters(folder)}"}),
            server="builtin",
            context=min(settings.get("max_position_embeddings", 512), 8192),
            slots=BATCH,
            chats=False,
        )

    def chat(self, requests: Sequence[Request], seconds: float) -> list[Reply | ModelError]:
        return [BadReply("it can only judge") for _ in requests]

    def judge(self, cases: Sequence[Case], seconds: float) -> list[Reply | ModelError]:
        end = time.monotonic() + seconds
        replies: list[Reply | ModelError] = []
        try:
            for start in range(0, len(cases), BATCH):
                replies += entailment(*self._loaded, cases[start : start + BATCH], end)
        except TimeoutError:
            failure = "the time budget ran out"
        except Exception as error:  # torch and the weight readers raise many kinds
            failure = f"the builtin runtime failed: {error!r}"
        else:
            return replies
        return replies + [ModelUnavailable(failure)] * (len(cases) - len(replies))

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        # These imports make many lasting objects, which the collector would search again and again.
        gc.disable()
        try:
            import torch
            import transformers

            architecture = getattr(transformers, self._architecture)
        finally:
            gc.freeze()
            gc.enable()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        # bfloat16 is several times faster where the processor has it, and far slower where not.
        native = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
        model = architecture.from_pretrained(
            self._folder, dtype=torch.bfloat16 if native else torch.float32, local_files_only=True
        )
        return model.eval(), transformers.AutoTokenizer.from_pretrained(self._folder, local_files_only=True)


def _count_parameters(folder: Path) -> int:
    """Add up the tensor shapes in the file headers, which tells the same weights under another runtime."""
    total = 0
    for file in folder.glob("*.safetensors"):
        with file.open("rb") as stream:
            header = json.loads(stream.read(min(int.from_bytes(stream.read(8), "little"), 10**8)))
        total += sum(math.prod(tensor["shape"]) for name, tensor in header.items() if name != "__metadata__")
    return total


def entailment(model: Any, tokenizer: Any, cases: Sequence[Case], end: float) -> list[Reply]:
    replies = []
    for case in cases:
        start = time.monotonic()
        if start > end:
            raise TimeoutError
        windows = _windows(tokenizer, case.evidence)
        # One false sentence makes the claim false; any one window may back a sentence.
        probability, tokens = 1.0, 0
        for sentence in re.split(r"(?<=[a-z0-9]{3}[.!?])\s+(?=[A-Z])", case.claim):
            views = [windows, [gist]] if (gist := _gist(case.evidence, sentence)) else [windows]
            scored = [[_score(model, tokenizer, text, sentence) for text in view] for view in views]
            best = [max(view) for view in scored]
            # Either view may back the sentence, unless one of them contradicts it.
            agreed = min if any(score.against > 0.5 for score in best) else max
            probability = min(probability, agreed(best).follows)
            tokens += sum(score.tokens for view in scored for score in view)
        replies.append(Reply("", time.monotonic() - start, tokens, 0, odds={"yes": probability}))
    return replies


def _windows(tokenizer: Any, evidence: str) -> list[str]:
    spans = tokenizer(evidence, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
    if len(spans) <= WINDOW:
        return [evidence]
    starts = range(0, len(spans) - WINDOW // 4, WINDOW * 3 // 4)
    return [evidence[spans[start][0] : spans[start : start + WINDOW][-1][1]] for start in starts]


def _gist(evidence: str, claim: str) -> str:
    """Return the few sentences of long evidence that between them have most of the claim's words."""
    sentences = [sentence for sentence in re.split(r"(?<=[.!?])\s+|\n", evidence) if sentence.strip()]
    if len(evidence) < LONG or len(sentences) <= GIST:
        return ""
    claimed = _stems(claim)
    shared = {index: _stems(sentence) & claimed for index, sentence in enumerate(sentences)}
    chosen, covered = [], set[str]()
    for _ in range(GIST):
        best = max(shared, key=lambda index: len(shared[index] - covered) + 0.3 * len(shared[index]))
        covered |= shared.pop(best)
        chosen.append(best)
    return "\n".join(sentences[index] for index in sorted(chosen))


def _stems(text: str) -> set[str]:
    return {word[:5].lower() for word in re.findall(r"\w{4,}|[A-Z]\w\w|\d+", text)}


def _score(model: Any, tokenizer: Any, evidence: str, claim: str) -> Score:
    import torch

    with torch.inference_mode():
        if model.config.architectures[0].endswith("ForSequenceClassification"):
            inputs = tokenizer(evidence, claim, truncation=True, max_length=1024, return_tensors="pt")
            odds = model(**inputs).logits[0].float().softmax(0)
            by_label = {label.lower()[:6]: odds[index] for index, label in model.config.id2label.items()}
            probability, against = by_label["entail"], by_label.get("contra", 0)
        else:
            question = f'{evidence}\n\nBased on the text above, can we conclude that "{claim}"? Yes or no.'
            inputs = tokenizer(question, return_tensors="pt")
            first = torch.tensor([[model.config.decoder_start_token_id]])
            odds = model(**inputs, decoder_input_ids=first).logits[0, 0].float().softmax(0)
            yes, no = (
                sum(odds[tokenizer.encode(word, add_special_tokens=False)[0]] for word in words)
                for words in (("yes", "Yes"), ("no", "No"))
            )
            probability, against = yes / (yes + no), 0
    return Score(float(probability), float(against), inputs["input_ids"].shape[1])
