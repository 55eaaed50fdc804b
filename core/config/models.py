"""The `models`, `roles` and `review` sections."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from core.config.fields import Names, Seconds, Section, locate
from core.loopback import require_loopback

Role = Literal["worker", "reviewer", "summarizer", "narrator"]

BUILTIN_WORKER = "HuggingFaceTB/SmolLM3-3B"
BUILTIN_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
# The download for both.
BUILTIN_GIGABYTES = 2.3


class ModelConfig(Section):
    url: Annotated[str, AfterValidator(require_loopback)] | None = None
    name: str | None = None
    builtin: str | None = None
    # Which model this is, for a server that does not say.
    identity: str | None = None
    grade: Literal["small", "capable"] | None = None
    context: int | None = Field(default=None, ge=1024)
    slots: int | None = Field(default=None, ge=1, le=32)
    timeout: Seconds = 300
    api_key: str | None = Field(default=None, repr=False, pattern=r"^[!-~]+$")

    @field_validator("builtin")
    @classmethod
    def _path_starts_at_the_file(cls, name: str | None, info: ValidationInfo) -> str | None:
        # A file on the hub is `owner/repository/file.gguf`, so a shorter name is a path.
        if name and (name.startswith((".", "~")) or (name.endswith(".gguf") and name.count("/") < 2)):
            return str(locate(Path(name), info))
        return name

    @model_validator(mode="after")
    def _has_one_home(self) -> Self:
        if (self.url is None) == (self.builtin is None):
            raise ValueError("give either `url` (a model server) or `builtin` (a hub model or a GGUF file)")
        return self


class Roles(Section):
    worker: Names | None = None
    reviewer: Names | None = None
    summarizer: Names | None = None
    narrator: Names | None = None


class ReviewConfig(Section):
    allow_self: bool = False


def builtin_pair() -> dict[str, ModelConfig]:
    return {
        "builtin-worker": ModelConfig(builtin=BUILTIN_WORKER),
        "builtin-judge": ModelConfig(builtin=BUILTIN_JUDGE),
    }
