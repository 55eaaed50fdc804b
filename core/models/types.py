"""What passes between steps and models."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import pydantic.dataclasses

from core.errors import Held

# The mark of a model whose server does not say which it is.
HIDDEN = "hidden"
# In a model's name: 8b, 0.6b, 360m, e4b, 8x7b.
_SIZE = re.compile(r"(?<=[^a-z0-9.])(?:e|\d+x)?\d+(?:\.\d+)?[bm](?![a-z0-9])")
_PACKAGING = re.compile(
    r"(?<![a-z0-9])([it]?q\d\w*|(b|mx|nv)?fp?\d\d?|int\d|w\da\d+|\d+-?bits?|[\d.]+bpw|\d+-of-\d+"
    r"|gguf|mlx|awq|gptq|dwq|optiq|bnb|qat|ud|meta|latest|instruct|it|chat)(?![a-z0-9])"
)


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
    # The part of `max_tokens` that is for thinking. With none, thinking is switched off where it can be.
    thinking_tokens: int = 0

    @property
    def answer_tokens(self) -> int:
        return self.max_tokens - self.thinking_tokens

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
    # Known beforehand to think before every answer.
    thinks: bool = False
    # Whether it is in memory now, where a server that swaps models says so.
    loaded: bool | None = None

    @property
    def is_llama_cpp(self) -> bool:
        return self.server.startswith(("llama-server", "builtin"))

    @property
    def billions(self) -> float | None:
        """Its parameters, where the server counts them."""
        counts = (mark.partition(":")[2] for mark in self.marks if mark.startswith("parameters:"))
        return next((float(count) / 1e9 for count in counts), None)

    def may_be(self, marks: Collection[str]) -> bool:
        """Whether this may be the model with those marks. A hidden one could be any chat model."""
        hidden = bool(marks) and HIDDEN in {*marks, *self.marks}
        # A stored mark may go on after the size, where `name_mark` now ends.
        sized = tuple(mark for mark in self.marks if re.fullmatch(r"name:.+\d[bm]", mark))
        return (hidden and self.chats) or any(mark in self.marks or mark.startswith(sized) for mark in marks)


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
    """Reduce a model's name or file name to its family and size."""
    name = name.lower().rsplit("/", 1)[-1]
    # "publisher_model-8b", and LM Studio's "model@4bit" and "model:2".
    name = re.sub(r"^[a-z-]+_(?=[a-z][^_]*-)|@.*|:\d+$", "", name)
    # What follows the size names a quantisation or a tuning, and there are new ones every month.
    if size := _SIZE.search(name):
        name = name[: size.end()]
    return "name:" + re.sub(r"[\W_]", "", _PACKAGING.sub("", name))


def is_gpt_oss(*names: str | None) -> bool:
    """This family cannot stop thinking, and takes an effort instead."""
    return any(re.search(r"gpt[-_]?oss", name or "", re.IGNORECASE) for name in names)
