"""Lists the local chat models of the running servers. No prompt is sent, and nothing is loaded."""

import re
from dataclasses import dataclass
from functools import partial

from core import deadline
from core.config.models import ModelConfig
from core.models.router import models_at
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
    # None for the model that the server was started with.
    name: str | None
    identity: str | None
    about: About

    @property
    def billions(self) -> float | None:
        """Its parameters, as the server counts them or as its name says."""
        if self.about.billions:
            return self.about.billions
        size = re.search(r"(?<![\d.])(\d{1,4}(?:\.\d{1,2})?)([bm])(?![a-z])", self.short_name.lower())
        return float(size[1]) / (1 if size[2] == "b" else 1000) if size else None

    @property
    def entry(self) -> dict[str, str]:
        """Its settings in a config."""
        entry = {"url": self.url, "name": self.name, "identity": self.identity}
        return {key: value for key, value in entry.items() if value}

    @property
    def short_name(self) -> str:
        name = self.name or self.identity or "mlx"
        return name.rsplit("/", 1)[-1].removesuffix(".gguf").removesuffix(":latest")


def find_models(urls: list[str]) -> tuple[list[Found], list[str]]:
    """Return the usable models, and a line on each model or server that is not."""
    listings = {url: deadline.start(partial(models_at, url, SECONDS)) for url in urls}
    listed: dict[str, ModelConfig] = {}
    passed_over = []
    for url, listing in listings.items():
        try:
            models = [model for model in listing.result() if not NOT_FOR_CHAT.search(model.name or "")]
        except NoServer:
            continue
        except ModelUnavailable as error:
            passed_over.append(str(error))
            continue
        listed |= {f"{model.name or 'the model'} at {url}": model for model in models[:MOST_MODELS]}
    found = []
    for label, about in look_at_models(listed, 3 * SECONDS).items():
        if isinstance(about, About):
            found.append(Found(listed[label].url or "", listed[label].name, listed[label].identity, about))
        else:
            passed_over.append(f"{label}: {about}")
    return found, passed_over
