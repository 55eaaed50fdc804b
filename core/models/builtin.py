"""Small hub models run in this process. Weights load at the first prompt, and only from disk."""

import gc
import importlib.util
import json
import os
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from core.errors import Failed
from core.models.builtin_judge import BuiltinJudge, _count_parameters
from core.models.types import About, Backend, ModelError, ModelUnavailable, Reply, Request, name_mark

BATCH = 16
NOT_INSTALLED = "the builtin runtime is not installed: install nightlanes with its `builtin` extra"


def is_installed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("torch", "transformers", "llguidance"))


def folder_of(name: str) -> Path | None:
    """Return where a model's files are, given its hub name or its folder; None if they are not on disk."""
    from huggingface_hub import try_to_load_from_cache

    folder = Path(name).expanduser()
    if not folder.is_absolute():
        cached = try_to_load_from_cache(name, "config.json")
        if not isinstance(cached, str):
            return None
        folder = Path(cached).parent
    return (
        folder if any(folder.glob("*.safetensors")) and (folder / "tokenizer_config.json").exists() else None
    )


def download(name: str) -> None:
    """Fetch a model's files unless they are there. For set-up commands; never for a night step."""
    if not is_installed():
        raise Failed(NOT_INSTALLED)
    if folder_of(name):
        return
    import transformers

    try:
        transformers.logging.set_verbosity_error()
        transformers.AutoTokenizer.from_pretrained(name)
        transformers.AutoModel.from_pretrained(name, use_safetensors=True)
    except (OSError, ValueError) as error:
        raise Failed(f"{name} could not be downloaded: {error}") from None


def open_builtin(name: str) -> Backend:
    model = Builtin(name)
    return model if model.about.chats else BuiltinJudge(name, model._folder)


class Builtin:
    def __init__(self, name: str) -> None:
        if not is_installed():
            raise ModelUnavailable(NOT_INSTALLED)
        # Set before torch loads: spinning threads crawl once another program wants a core.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        folder = folder_of(name)
        if folder is None:
            raise ModelUnavailable(f"{name} is not downloaded: run `nightlanes init --download`")
        self._folder = folder
        settings = json.loads((folder / "config.json").read_bytes())
        self._architecture: str = settings["architectures"][0]
        self.about = About(
            identity=f"{name}@{folder.name[:12]}",
            marks=frozenset({name_mark(name), f"parameters:{_count_parameters(folder)}"}),
            server="builtin",
            context=min(settings.get("max_position_embeddings", 512), 8192),
            slots=BATCH,
            chats=self._architecture.endswith("ForCausalLM"),
        )

    def chat(self, requests: Sequence[Request], seconds: float) -> list[Reply | ModelError]:
        from core.models.builtin_chat import generate

        return self._in_batches(generate, requests, seconds)

    def _in_batches(
        self, work: Callable[[Any, Any, Any, float], list[Reply]], items: Sequence[Any], seconds: float
    ) -> list[Reply | ModelError]:
        end = time.monotonic() + seconds
        replies: list[Reply | ModelError] = []
        try:
            for start in range(0, len(items), BATCH):
                replies += work(*self._loaded, items[start : start + BATCH], end)
        except TimeoutError:
            failure = "the time budget ran out"
        except Exception as error:  # torch and the weight readers raise many kinds
            failure = f"the builtin runtime failed: {error!r}"
        else:
            return replies
        return replies + [ModelUnavailable(failure)] * (len(items) - len(replies))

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
