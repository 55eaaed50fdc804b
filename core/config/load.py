"""Finds the config file, and turns every fault in it into one clear error."""

import os
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from core.config import Config, default_state
from core.errors import UsageError
from core.text.decoding import decode

MAX_BYTES = 256 * 1024


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        # YAML lets the last of two equal keys win, which would silently drop a lane or a probe list.
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"`{key.value}` is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def config_path(given: Path | None) -> Path:
    path = given or os.environ.get("NIGHTLANES_CONFIG") or "~/.config/nightlanes/nightlanes.yaml"
    return Path(path).expanduser().absolute()


def load(given: Path | None, *, optional: bool = False) -> Config:
    """Load the config. With `optional`, someone who has none gets a vault and state kept for one-off runs."""
    file = config_path(given)
    if optional and not (given or os.environ.get("NIGHTLANES_CONFIG") or file.exists()):
        state = default_state() / "one-off"
        state.mkdir(mode=0o700, parents=True, exist_ok=True)
        (state / "vault").mkdir(exist_ok=True)
        return Config(vault=state / "vault", state=state)
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}. Run `nightlanes init`, or pass --config FILE.") from None
    text = decode(data) if len(data) <= MAX_BYTES else None
    if text is None:
        raise UsageError(f"{file}: this is not a text file of at most {MAX_BYTES // 1024} kB.")
    # Copied from a web page, its spaces may be no-break ones.
    return parse(text.replace("\xa0", " "), file)


def parse(text: str, file: Path) -> Config:
    context: dict[str, Any] = {"folder": file.parent, "nearest": {}}
    try:
        config = Config.model_validate(yaml.load(text, _Loader), context=context)
    except ValidationError as error:
        problems = [
            line for each in error.errors() for line in _explain(each, context["nearest"]).splitlines()
        ]
        raise UsageError("\n".join(f"{file}: {problem}" for problem in problems)) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = " Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else ""
        raise UsageError(f"{file}: line {line}: not valid YAML: {error.problem}.{hint}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UsageError(f"{file}: not valid YAML: {error}") from None
    config._file = file
    return config


def _explain(error: ErrorDetails, nearest: dict[str, str]) -> str:
    key = ".".join(str(part) for part in error["loc"])
    if error["type"] == "extra_forbidden":
        likely = nearest.get(str(error["loc"][-1]))
        return f"{key}: unknown key." + (f" Did you mean `{likely}`?" if likely else "")
    if error["type"] == "missing":
        return f"{key}: this key is required."
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] in ("model_type", "dict_type"):
        message = "expected `key: value` pairs"
    return f"{key}: {message}" if key else message
