"""What passes between steps and models."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import pydantic.dataclasses

from core.errors import Held

# The mark of a model whose server does not say which it is.
HIDDEN = "hidden"


class ModelError(Held):
    """A request got no usable answer. Its work stays queued."""


class ModelUnavailable(ModelError):
    """The model is down, refused or out of time, so other requests would fail too."""


class NoServer(ModelUnavailable):
    """Nothing listens at the model's address."""


class TimedOut(ModelUnavailable):
    """The server may be up, but it did not answer in time."""


class BadReply(ModelError):
    """This one request failed; the model may still answer others."""


class UnusableReply(BadReply):
    """The model answered, twice, with something that cannot be used. The server is not at fault."""


@dataclass(frozen=True)
class Prompt:
    # Fixed text, sent first so that the server can cache it.
    instructions: str
    text: str
    # Pairs of input and compact JSON reply, sent as earlier turns.
    examples: tuple[tuple[str, str], ...] = ()
    max_tokens: int = 256
    # A narrower JSON schema than the reply type's own, for this one prompt.
    schema: dict[str, Any] | None = None


@dataclass(frozen=True)
class Case:
    """What a reviewer sees: nothing in it tells a canary from a finding."""

    evidence: str
    claim: str
    question: str
    # The claim is a task, which evidence can entail and yet not give to anyone.
    is_task: bool = False


@dataclass(frozen=True)
class Request:
    messages: list[dict[str, str]]
    max_tokens: int
    schema: dict[str, Any] | None = None
    wants_odds: bool = False

    @property
    def estimated_tokens(self) -> int:
        return sum(estimate_tokens(message["content"]) + 4 for message in self.messages)


# Validated, since a server fills it in.
@pydantic.dataclasses.dataclass(frozen=True)
class Reply:
    text: str
    seconds: float
    # None where the server does not count.
    prompt_tokens: int | None = None
    output_tokens: int | None = None
    cut_off: bool = False
    thinking: str = ""
    # The probabilities of the likeliest first tokens, where the server gives them.
    odds: dict[str, float] = field(default_factory=dict)
    # How many of the prompt tokens the server had already read, where it says.
    cached_tokens: int | None = None


@dataclass(frozen=True)
class About:
    """What is known of a live model."""

    # For people, and the key of its bench results.
    identity: str
    # Two models that share a mark are the same model.
    marks: frozenset[str]
    server: str
    context: int
    slots: int = 1
    chats: bool = True

    @property
    def billions(self) -> float | None:
        """Its parameters, where the server counts them."""
        counts = (mark.partition(":")[2] for mark in self.marks if mark.startswith("parameters:"))
        return next((float(count) / 1e9 for count in counts), None)

    def may_be(self, marks: Collection[str]) -> bool:
        """Whether this may be the model with those marks. A hidden one could be any chat model."""
        hidden = bool(marks) and HIDDEN in {*marks, *self.marks}
        return (hidden and self.chats) or not self.marks.isdisjoint(marks)


class Ranker(Protocol):
    """Says of each line how likely it holds each kind of finding. Both methods raise ModelUnavailable."""

    def tokenize(self, texts: list[str]) -> list[list[int]]: ...

    def rank(self, chunks: Sequence[Sequence[list[int]]]) -> list[list[dict[str, float]]]: ...


class Backend(Protocol):
    about: About

    def chat(self, requests: Sequence[Request], seconds: float) -> list[Reply | ModelError]: ...


def estimate_tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // 4 + 1


def name_mark(name: str) -> str:
    """Reduce a model's name or file name to what is left without publisher, format and quantisation."""
    name = name.lower().rsplit("/", 1)[-1]
    noise = r"i?q\d\w*|b?fp?\d\d|\dbit|gguf|mlx|awq|gptq|qat|ud|latest|instruct|it|chat"
    return "name:" + re.sub(r"[\W_]", "", re.sub(rf"(?<![a-z0-9])({noise})(?![a-z0-9])", "", name))
