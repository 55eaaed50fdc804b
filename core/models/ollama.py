"""Ollama, through its native API: only that can set the context and refuse to truncate."""

import math
import re
from collections.abc import Sequence
from typing import Any

from core.config.models import ModelConfig
from core.models.context import default_context
from core.models.http import Server
from core.models.types import About, ModelError, ModelUnavailable, Reply, Request, is_gpt_oss, name_mark

# For a small model, or one whose size is not known.
CONTEXT = 8192


def installed(server: Server) -> list[dict[str, Any]] | None:
    """Return Ollama's models, or None for another server. Some imitate the page, without digests."""
    models = server.look_up("/api/tags").get("models")
    if isinstance(models, list) and all(model.get("digest") or is_remote(model) for model in models):
        return models
    return None


def is_remote(model: dict[str, Any]) -> bool:
    return bool(model.get("remote_host") or model.get("remote_model"))


class Ollama:
    def __init__(self, server: Server, config: ModelConfig, models: list[dict[str, Any]]) -> None:
        by_name = {model["name"].lower(): model for model in models}
        wanted = (config.name or "").lower()
        entry = by_name.get(wanted) or by_name.get(f"{wanted}:latest")
        if entry is None:
            have = ", ".join(by_name) or "none"
            raise ModelUnavailable(
                f"Ollama has no model `{wanted}` (it has: {have}). Pull it, or correct `name`"
                if wanted
                else f"Ollama needs the model's `name` (it has: {have})"
            )
        self._server = server
        self._name = entry["name"]
        shown = {} if is_remote(entry) else server.look_up("/api/show", {"model": self._name})
        if is_remote(entry) or is_remote(shown):
            raise ModelUnavailable(f"refused: Ollama runs `{self._name}` on another machine")
        info = shown.get("model_info") or {}
        marks = {name_mark(self._name), f"digest:{entry['digest']}"}
        # A model with another system prompt has another digest, but the same weights.
        marks.update(
            map(name_mark, re.findall(r"^FROM (.*sha256[-:]\w+)$", shown.get("modelfile", ""), re.M))
        )
        if size := info.get("general.parameter_count"):
            marks.add(f"parameters:{size}")
        trained = info.get(f"{info.get('general.architecture')}.context_length", CONTEXT)
        # Asking a model without this capability to think is an error.
        self._can_think = "thinking" in shown.get("capabilities", ["thinking"])
        self.about = About(
            identity=f"{self._name}@{entry['digest'][:12]}",
            marks=frozenset(marks),
            server=f"Ollama {server.look_up('/api/version').get('version', '')}".strip(),
            context=min(config.context or default_context(size or 0, CONTEXT), trained),
            slots=config.slots or 1,
            thinks=is_gpt_oss(info.get("general.architecture") or self._name),
        )

    def chat(self, requests: Sequence[Request], seconds: float) -> list[Reply | ModelError]:
        bodies = [self._body(request) for request in requests]
        return self._server.post_all("/api/chat", bodies, _read, self.about.slots, seconds)

    def _body(self, request: Request) -> dict[str, Any]:
        body = {
            "model": self._name,
            "messages": request.messages,
            "stream": False,
            "think": self._think(request),
            "truncate": False,
            "shift": False,
            "options": {"temperature": 0, "num_ctx": self.about.context, "num_predict": request.max_tokens},
        }
        if request.schema:
            body["format"] = request.schema
        if request.wants_odds:
            body |= {"logprobs": True, "top_logprobs": 10}
        return body

    def _think(self, request: Request) -> bool | str:
        # False does not stop a model that must think. It only stops Ollama from telling thought from answer.
        if self.about.thinks:
            return "low"
        return self._can_think and request.thinking_tokens > 0


def _read(answer: dict[str, Any], seconds: float) -> Reply:
    if is_remote(answer):
        raise ModelUnavailable("refused: Ollama says that another machine answered")
    return Reply(
        text=answer["message"].get("content") or "",
        seconds=seconds,
        prompt_tokens=answer.get("prompt_eval_count"),
        output_tokens=answer.get("eval_count"),
        cut_off=answer.get("done_reason") == "length",
        thinking=answer["message"].get("thinking") or "",
        odds=first_token_odds(answer.get("logprobs")),
    )


def first_token_odds(logprobs: list[dict[str, Any]] | None) -> dict[str, float]:
    likeliest = (logprobs[0].get("top_logprobs") or []) if logprobs else []
    return {entry["token"]: math.exp(entry["logprob"]) for entry in likeliest if "token" in entry}
