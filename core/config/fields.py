"""The base of every config section, and the value types they share."""

import difflib
import os
import re
import shlex
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)

UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


class Section(BaseModel):
    # Built on first use, so that a command pays only for the sections in the file.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _note_misspelt_keys(cls, data: Any, info: ValidationInfo) -> Any:
        if data is None:
            return {}
        if not isinstance(data, dict) or info.context is None:
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data.keys() - known:
            info.context["nearest"][str(key)] = nearest(str(key), known)
        # A key whose entries are all commented out has no value, and means its default.
        return {key: value for key, value in data.items() if value is not None or key not in known}


def nearest(word: str, known: list[str]) -> str:
    return next(iter(difflib.get_close_matches(word.lower(), known, n=1, cutoff=0)), "")


def locate(path: Path, info: ValidationInfo) -> Path:
    folder = info.context["folder"] if info.context else Path.cwd()
    return Path(os.path.normpath(folder / os.path.expanduser(path)))  # noqa: PTH111 - leaves "~name" alone


def _not_blank(value: Any) -> Any:
    if isinstance(value, str) and not value.strip():
        raise ValueError("the path is empty")
    return value


def _seconds(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *([smhdw])", value.strip().lower())
    if not match:
        raise ValueError(f"{value!r} is not a duration: write it like 90s, 20m, 26h or 7d")
    return float(match[1]) * UNITS[match[2]]


def _cron(value: str) -> str:
    from cronsim import CronSim, CronSimError

    from core import clock

    fields = value.split()
    try:
        if len(fields) != 5:
            raise CronSimError("five fields are needed")
        CronSim(" ".join(fields), clock.now())
        # cronsim also knows L, W, # and 5/10, which cron refuses or misreads.
        for part in ",".join(fields).lower().split(","):
            if not re.fullmatch(r"(\*|(\d+|[a-z]{3})-(\d+|[a-z]{3}))(/\d+)?|\d+|[a-z]{3}", part):
                raise CronSimError(f"not every cron understands {part.upper()}")
    except CronSimError as error:
        raise ValueError(f'{value!r} is not a cron schedule ({error}): write it like "0 6 * * 3"') from None
    return " ".join(fields)


def _command(command: Any, info: ValidationInfo) -> Any:
    words = shlex.split(command) if isinstance(command, str) else command
    # As mere arguments these would leave the second command unrun, and its failure unseen.
    if isinstance(command, str) and {"|", "||", "&&", ";", ">", "<"} & set(shlex.split(command, posix=False)):
        raise ValueError('no shell reads this line: write it as [sh, -c, "…"]')
    if isinstance(words, list) and words and "/" in str(words[0]) and info.context:
        return [str(info.context["folder"] / Path(words[0]).expanduser()), *words[1:]]
    return words


def listed(value: Any) -> Any:
    """Let a list of one be written without its brackets."""
    return [value] if isinstance(value, str) else value


Location = Annotated[Path, BeforeValidator(_not_blank), AfterValidator(locate)]
Locations = Annotated[list[Location], BeforeValidator(listed)]
Names = Annotated[list[str], BeforeValidator(listed)]
Seconds = Annotated[float, BeforeValidator(_seconds), Field(gt=0)]
CommandLine = Annotated[list[str], BeforeValidator(_command), Field(min_length=1)]
Cron = Annotated[str, AfterValidator(_cron)]


class Timing(Section):
    """Overrides for a row of the step table."""

    schedule: Cron | None = None
    budget: Seconds | None = None
