"""The builtin model that does not chat: it judges claims and tasks, and ranks lines."""

import gc
import json
import math
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.config.models import BUILTIN_JUDGE
from core.models.entailment import entailment
from core.models.types import About, BadReply, Case, ModelError, ModelUnavailable, Reply, Request, name_mark

if TYPE_CHECKING:
    from core.models.encoder import Encoder

BATCH = 16
CHUNKS_AT_ONCE = 4


class BuiltinJudge:
    """Runs on PyTorch. The weights in `folder` load at the first case."""

    def __init__(self, name: str, folder: Path) -> None:
        # Set before torch loads: spinning threads crawl once another program wants a core.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        self._folder = folder
        self._encoders: dict[str, Encoder] = {}
        # The adapters for ranking lines and judging tasks fit this one model.
        self.is_adapted = name_mark(name) == name_mark(BUILTIN_JUDGE)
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
            for case in cases:
                if time.monotonic() > end:
                    raise ModelUnavailable("the time budget ran out")
                with _failing_as_an_outage():
                    is_trained_for = case.is_task and self.is_adapted
                    replies.append(self._task(case) if is_trained_for else entailment(*self._loaded, case))
        except ModelUnavailable as error:
            replies += [error] * (len(cases) - len(replies))
        return replies

    def tokenize(self, texts: list[str]) -> list[list[int]]:
        """Raises ModelUnavailable."""
        with _failing_as_an_outage():
            return list(self._loaded[1](texts, add_special_tokens=False)["input_ids"])

    def rank(self, chunks: Sequence[Sequence[list[int]]]) -> list[list[dict[str, float]]]:
        """Return for each line of each chunk the probability of each kind. Raises ModelUnavailable."""
        with _failing_as_an_outage():
            from core.models.ranker import rank

            batches = (
                chunks[start : start + CHUNKS_AT_ONCE] for start in range(0, len(chunks), CHUNKS_AT_ONCE)
            )
            return [
                lines for batch in batches for lines in rank(self._encoder("ranker"), self._loaded[1], batch)
            ]

    def _task(self, case: Case) -> Reply:
        from core.models.task_judge import pair_of, task_probability

        encoder, start = self._encoder("judge"), time.monotonic()
        pair = pair_of(self._loaded[1], case.evidence, case.claim)
        probability = task_probability(encoder, pair)
        return Reply("", time.monotonic() - start, len(pair), 0, odds={"yes": probability})

    def _encoder(self, adapter: str) -> "Encoder":
        if adapter not in self._encoders:
            model, _ = self._loaded
            from core.models.encoder import Encoder, load_adapter

            self._encoders[adapter] = Encoder(model, load_adapter(adapter))
        return self._encoders[adapter]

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


@contextmanager
def _failing_as_an_outage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # torch and the weight readers raise many kinds
        raise ModelUnavailable(f"the builtin runtime failed: {error!r}") from error


def _count_parameters(folder: Path) -> int:
    """Add up the tensor shapes in the file headers, which tells the same weights under another runtime."""
    total = 0
    for file in folder.glob("*.safetensors"):
        with file.open("rb") as stream:
            header = json.loads(stream.read(min(int.from_bytes(stream.read(8), "little"), 10**8)))
        total += sum(math.prod(tensor["shape"]) for name, tensor in header.items() if name != "__metadata__")
    return total
