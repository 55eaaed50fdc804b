"""OpenAI-compatible servers: llama-server, mlx_lm.server, LM Studio, vLLM and llama-swap."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from core.config.models import ModelConfig
from core.models.http import Server
from core.models.ollama import first_token_odds, is_remote
from core.models.types import HIDDEN, About, ModelError, ModelUnavailable, Reply, Request, name_mark

# For a server that does not say. Too low only means shorter passages.
ASSUMED_CONTEXT = 4096
MAX_SLOTS = 4
CHAT_PATH = "/v1/chat/completions"


class OpenAI:
    def __init__(self, server: Server, config: ModelConfig) -> None:
        self._server = server
        listing = server.look_up("/v1/models").get("data")
        if not isinstance(listing, list):
            raise ModelUnavailable(f"{server.url} is not a model server: it has no /v1/models")
        self._listed = {entry["id"]: entry for entry in listing}
        self._name = None if config.name == "default_model" else config.name
        props = server.look_up("/props")
        if props.get("model_path") not in (None, "", "none"):
            self.about = self._about_llama_server(props, config)
        elif self._name:
            self.about = self._about_listed(self._name, config)
        else:
            for name in self._listed:
                self._local_entry(name)
            self.about = About(
                f"unnamed model at {server.url}",
                frozenset({HIDDEN}),
                "OpenAI-compatible",
                config.context or ASSUMED_CONTEXT,
                config.slots or 1,
            )

    def _about_llama_server(self, props: dict[str, Any], config: ModelConfig) -> About:
        # It ignores the requested name, so only the file says which model this is.
        file = PurePath(props["model_path"])
        marks = {f"file:{file}"}
        if re.search(r"\d", file.name):
            marks.add(name_mark(file.name))
        entry: dict[str, Any] = next(iter(self._listed.values()), {})
        meta = entry.get("meta") or {}
        if meta.get("n_params"):
            marks.add(f"parameters:{meta['n_params']}")
        context = (props.get("default_generation_settings") or {}).get("n_ctx")
        self._listed = {}
        return About(
            identity=f"{file.name[:48]}@{meta.get('size') or file.parent.name}",
            marks=frozenset(marks),
            server=f"llama-server {props.get('build_info', '')}".strip(),
            context=context or config.context or ASSUMED_CONTEXT,
            slots=config.slots or min(props.get("total_slots") or 1, MAX_SLOTS),
        )

    def _about_listed(self, name: str, config: ModelConfig) -> About:
        entry = self._local_entry(name)
        # vLLM gives the real name of a renamed model as `root`.
        real = entry.get("root") or entry["id"]
        context = entry.get("max_model_len") or self._lm_studio_context(name) or config.context
        return About(
            identity=real,
            marks=frozenset({name_mark(real)}),
            server=entry.get("owned_by") or "OpenAI-compatible",
            context=context or ASSUMED_CONTEXT,
            slots=config.slots or (MAX_SLOTS if "max_model_len" in entry else 1),
        )

    def _local_entry(self, name: str, depth: int = 0) -> dict[str, Any]:
        entry: dict[str, Any] | None = self._listed.get(name)
        if entry is None or depth > len(self._listed):
            # Some servers would download an unlisted name, and others would answer with another model.
            have = ", ".join(self._listed) or "none"
            raise ModelUnavailable(
                f"{self._server.url} does not list `{name}` (it has: {have}). Correct `name`"
            )
        swap = (entry.get("meta") or {}).get("llamaswap") or {}
        if swap.get("type") == "alias":
            return self._local_entry(swap["modelID"], depth + 1)
        if is_remote(entry) or swap.get("type") in ("peer", "selector", "profile"):
            raise ModelUnavailable(f"refused: `{name}` may run on another machine. Name a local model")
        return entry

    def _lm_studio_context(self, name: str) -> int | None:
        for model in self._server.look_up("/api/v1/models").get("models") or []:
            for instance in model.get("loaded_instances") or []:
                if name in (instance.get("id"), model.get("key")):
                    return int(instance["config"]["context_length"])
        return None

    def chat(self, requests: Sequence[Request], seconds: float) -> list[Reply | ModelError]:
        named = {"model": self._name} if self._name else {}
        bodies = [chat_body(request) | named for request in requests]
        return self._server.post_all(CHAT_PATH, bodies, self._read, self.about.slots, seconds)

    def _read(self, answer: dict[str, Any], seconds: float) -> Reply:
        served = answer.get("model")
        swapped = self._name and served != self._name and served in self._listed
        if swapped and name_mark(str(served)) not in self.about.marks:
            raise ModelUnavailable(
                f"the server answered with `{served}`, not `{self._name}`: load that model"
            )
        return read_reply(answer, seconds)


def chat_body(request: Request) -> dict[str, Any]:
    body: dict[str, Any] = {
        "messages": request.messages,
        "temperature": 0,
        "max_tokens": request.max_tokens,
        "chat_template_kwargs": {"enable_thinking": False},
    }
    if request.schema:
        body["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "schema": request.schema},
        }
    if request.wants_odds:
        body |= {"logprobs": True, "top_logprobs": 10}
    return body


def read_reply(answer: dict[str, Any], seconds: float) -> Reply:
    choice = answer["choices"][0]
    message = choice["message"]
    usage = answer.get("usage") or {}
    return Reply(
        text=message.get("content") or "",
        seconds=seconds,
        prompt_tokens=usage.get("prompt_tokens"),
        output_tokens=usage.get("completion_tokens"),
        cached_tokens=(usage.get("prompt_tokens_details") or {}).get("cached_tokens"),
        cut_off=choice.get("finish_reason") == "length",
        thinking=message.get("reasoning_content") or message.get("reasoning") or "",
        odds=first_token_odds((choice.get("logprobs") or {}).get("content")),
    )
