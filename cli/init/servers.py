"""Lists the local chat models of the running servers. No prompt is sent, and nothing is loaded."""

import re
from dataclasses import dataclass
from functools import partial

from core import deadline
from core.config.models import ModelConfig
from core.models import http, ollama
from core.models.types import About, ModelUnavailable, NoServer
from facts.probes.models import look_at_models

# Ollama; llama-server (new and old), mlx_lm.server and llama-swap; LM Studio; vLLM.
USUAL_SERVERS = [f"http://127.0.0.1:{port}" for port in (11434, 9931, 8080, 1234, 8000)]
SECONDS = 5
MOST_MODELS = 30
NOT_FOR_CHAT = re.compile(r"embed|rerank|whisper|minilm|bert|\bbge\b|\bclip\b|\btts\b", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    url: str
    name: str
    about: About

    @property
    def billions(self) -> float | None:
        """Its parameters, as the server counts them or as its name says."""
        if self.about.billions:
            return self.about.billions
        size = re.search(r"(?<![\d.])(\d{1,4}(?:\.\d{1,2})?)([bm])(?![a-z])", self.name.lower())
        return float(size[1]) / (1 if size[2] == "b" else 1000) if size else None

    @property
    def short_name(self) -> str:
        return self.name.rsplit("/", 1)[-1].removesuffix(".gguf").removesuffix(":latest")


def find_models(urls: list[str]) -> tuple[list[Found], list[str]]:
    """Return the usable models, and a line on each model or server that is not."""
    listings = {url: deadline.start(partial(_names, url)) for url in urls}
    listed: dict[str, ModelConfig] = {}
    passed_over = []
    for url, listing in listings.items():
        try:
            names = [name for name in listing.result() if not NOT_FOR_CHAT.search(name)]
        except NoServer:
            continue
        except ModelUnavailable as error:
            passed_over.append(str(error))
            continue
        listed |= {f"{name} at {url}": ModelConfig(url=url, name=name) for name in names[:MOST_MODELS]}
    found = []
    for label, about in look_at_models(listed, 3 * SECONDS).items():
        if isinstance(about, About):
            found.append(Found(listed[label].url or "", listed[label].name or "", about))
        else:
            passed_over.append(f"{label}: {about}")
    return found, passed_over


def _names(url: str) -> list[str]:
    server = http.Server(ModelConfig(url=url), SECONDS)
    try:
        if (installed := ollama.installed(server)) is not None:
            return [str(model["name"]) for model in installed]
        return [str(model["id"]) for model in server.look_up("/v1/models").get("data") or []]
    except (LookupError, TypeError, AttributeError):
        # Some other program has the port.
        return []
