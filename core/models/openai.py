"""OpenAI-compatible servers: llama-server, mlx_lm.server, LM Studio, vLLM and llama-swap."""

import re
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from core.config.models import ModelConfig
from core.models.http import Server
from core.models.ollama import first_token_odds, is_remote
from core.models.replies import without_bounds
from core.models.types import (
    HIDDEN,
    About,
    BadReply,
    ModelError,
    ModelUnavailable,
    Reply,
    Request,
    is_gpt_oss,
    name_mark,
)

# For a server that does not say. Too low only means shorter passages.
ASSUMED_CONTEXT = 4096
MAX_SLOTS = 4
CHAT_PATH = "/v1/chat/completions"
LM_STUDIO = "LM Studio"
# Fields that a request can do without, by the words with which a server refuses them.
OPTIONAL = {"chat_template": "chat_template_kwargs", "reasoning": "reasoning_effort"}


def listed(server: Server) -> list[dict[str, Any]] | None:
    """Return the server's models, or None if it is no model server."""
    # mlx_lm.server sends a blank page when the machine has no Hugging Face cache.
    listing = server.look_up("/v1/models", if_blank={"data": []}).get("data")
    return listing if isinstance(listing, list) else None


def is_mlx(server: Server, listing: list[dict[str, Any]]) -> bool:
    """mlx_lm.server lists repositories in the cache and at most one folder, and gives them no owner."""
    if not listing:
        return server.look_up("/health").get("status") == "ok" and not server.look_up("/props")
    return all("/" in entry["id"] and entry.keys() <= {"id", "object", "created"} for entry in listing)


class OpenAI:
    def __init__(self, server: Server, config: ModelConfig) -> None:
        self._server = server
        self._refused: set[str] = set()
        # vLLM refuses a request whose prompt and `max_tokens` together pass its context.
        self._counts_room = False
        listing = listed(server)
        if listing is None:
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
                "mlx_lm.server" if is_mlx(server, listing) else "OpenAI-compatible",
                config.context or ASSUMED_CONTEXT,
                config.slots or 1,
                thinks=is_gpt_oss(config.identity),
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
        self._counts_room = "max_model_len" in entry
        state = (entry.get("status") or {}).get("value")
        declared = entry.get("context_length") or (entry.get("meta") or {}).get("n_ctx")
        about = About(
            identity=real,
            marks=frozenset({name_mark(real)}),
            server=entry.get("owned_by") or "OpenAI-compatible",
            context=entry.get("max_model_len") or config.context or declared or ASSUMED_CONTEXT,
            slots=config.slots or (MAX_SLOTS if "max_model_len" in entry else 1),
            thinks=is_gpt_oss(real, config.identity),
            loaded=state == "loaded" if state else None,
        )
        if entry.get("owned_by") == "llamacpp":
            return self._in_router_mode(about)
        return self._on_lm_studio(about, name)

    def _in_router_mode(self, about: About) -> About:
        # Without `autoload=false`, asking would load the model.
        page = f"/props?model={quote(about.identity, safe='')}&autoload=false"
        props = self._server.look_up(page) if about.loaded else {}
        context = (props.get("default_generation_settings") or {}).get("n_ctx")
        return replace(about, server="llama-server", context=context or about.context, thinks=False)

    def _on_lm_studio(self, about: About, name: str) -> About:
        """Add what LM Studio's own list says, if this is LM Studio."""
        models = self._server.look_up("/api/v1/models").get("models")
        if not isinstance(models, list):
            # Before 0.4 it has no such list.
            return replace(about, server=LM_STUDIO) if about.server == "organization_owner" else about
        for model in models:
            instances = model.get("loaded_instances") or []
            named = [instance for instance in instances if instance.get("id") == name]
            if named or name == model.get("key"):
                contexts = [int(instance["config"]["context_length"]) for instance in named or instances]
                return replace(
                    about,
                    server=LM_STUDIO,
                    marks=about.marks | {name_mark(model.get("key") or name)},
                    context=contexts[0] if contexts else about.context,
                    thinks=about.thinks or is_gpt_oss(model.get("architecture")),
                    loaded=bool(instances),
                )
        return replace(about, server=LM_STUDIO)

    def _local_entry(self, name: str, depth: int = 0) -> dict[str, Any]:
        aliased = (entry for entry in self._listed.values() if name in (_swap(entry).get("aliases") or []))
        entry: dict[str, Any] | None = self._listed.get(name) or next(aliased, None)
        if entry is None or depth > len(self._listed):
            # Some servers would download an unlisted name, and others would answer with another model.
            have = ", ".join(self._listed) or "none"
            raise ModelUnavailable(
                f"{self._server.url} does not list `{name}` (it has: {have}). Correct `name`"
            )
        swap = _swap(entry)
        if swap.get("type") == "alias":
            return self._local_entry(swap["modelID"], depth + 1)
        if is_remote(entry) or "peerID" in swap or swap.get("type") in ("peer", "selector", "profile"):
            raise ModelUnavailable(f"refused: `{name}` may run on another machine. Name a local model")
        return entry

    def chat(self, requests: Sequence[Request], seconds: float) -> list[Reply | ModelError]:
        end = time.monotonic() + seconds
        bodies = [self._body(request) for request in requests]
        replies = self._server.post_all(CHAT_PATH, bodies, self._read, self.about.slots, seconds)
        again = [at for at, reply in enumerate(replies) if self._note_refused_fields(bodies[at], reply)]
        if again:
            answers = self.chat([requests[at] for at in again], end - time.monotonic())
            for at, answer in zip(again, answers, strict=True):
                replies[at] = answer
        return replies

    def _note_refused_fields(self, body: dict[str, Any], reply: Reply | ModelError) -> bool:
        said = str(reply).lower() if isinstance(reply, BadReply) else ""
        refused = {field for words, field in OPTIONAL.items() if words in said and field in body}
        self._refused |= refused
        return bool(refused)

    def _body(self, request: Request) -> dict[str, Any]:
        about = self.about
        if about.server == LM_STUDIO:
            # Its MLX engine takes minutes to compile bounds, and it garbles gpt-oss under any schema.
            request = replace(request, schema=None if about.thinks else without_bounds(request.schema))
        body = chat_body(request)
        if self._name:
            body["model"] = self._name
        if about.thinks:
            body["reasoning_effort"] = body["chat_template_kwargs"]["reasoning_effort"] = "low"
        elif about.server == LM_STUDIO and not request.thinking_tokens:
            # It drops `chat_template_kwargs`.
            body["reasoning_effort"] = "none"
        if self._counts_room and request.estimated_tokens * 1.2 + request.max_tokens > about.context:
            # Then it allows what is left.
            del body["max_tokens"]
        return {field: value for field, value in body.items() if field not in self._refused}

    def _read(self, answer: dict[str, Any], seconds: float) -> Reply:
        served = answer.get("model")
        swapped = self._name and served != self._name and served in self._listed
        if swapped and name_mark(str(served)) not in self.about.marks:
            raise ModelUnavailable(
                f"the server answered with `{served}`, not `{self._name}`: load that model"
            )
        return read_reply(answer, seconds)


def _swap(entry: dict[str, Any]) -> dict[str, Any]:
    """Return what llama-swap says of a model."""
    return (entry.get("meta") or {}).get("llamaswap") or {}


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
