"""Models that run in this process: what a `builtin` name means, and where its weights are on disk."""

import importlib.util
import json
import re
from collections.abc import Collection
from pathlib import Path

from core.config.models import BUILTIN_WORKER, ModelConfig
from core.models.builtin_judge import BuiltinJudge
from core.models.types import Backend, ModelUnavailable

NOT_INSTALLED = "the builtin runtime is not installed: install nightlanes with its `builtin` extra"
# The builtin worker as llama.cpp's makers publish it.
READY_WORKER = "ggml-org/SmolLM3-3B-GGUF:Q4_K_M"
# For a name that does not say which of a repository's files it means, best first.
QUANTISATIONS = ("Q4_K_M", "Q4_0", "Q8_0")
PART = re.compile(r"-(\d{5})-of-(\d{5})\.gguf$")


def is_installed() -> bool:
    return all(importlib.util.find_spec(name) for name in ("torch", "transformers", "xllamacpp", "gguf"))


def open_builtin(config: ModelConfig) -> Backend:
    """Weights load at the first prompt, and only from disk. Raises ModelUnavailable."""
    from core.models.builtin_chat import BuiltinChat

    name = config.builtin or ""
    if not is_installed():
        raise ModelUnavailable(NOT_INSTALLED)
    if files := gguf_of(name):
        return BuiltinChat(name, files, config)
    folder = folder_of(name)
    if folder is None or name == BUILTIN_WORKER:
        raise ModelUnavailable(why_absent(name))
    refuse_chat_safetensors(name, folder / "config.json")
    return BuiltinJudge(name, folder)


def is_local(name: str) -> bool:
    return Path(name).expanduser().is_absolute()


def is_on_disk(name: str) -> bool:
    return bool(gguf_of(name) or (name != BUILTIN_WORKER and folder_of(name)))


def why_absent(name: str) -> str:
    if is_local(name):
        return f"{name} is neither a GGUF model nor a folder of safetensors. Correct `builtin`"
    return f"{name} is not downloaded: run `nightlanes init --download`"


def refuse_chat_safetensors(name: str, config_file: Path) -> None:
    architectures = json.loads(config_file.read_bytes()).get("architectures") or []
    if any(architecture.endswith("ForCausalLM") for architecture in architectures):
        raise ModelUnavailable(
            f"{name} is a chat model in safetensors, and `builtin` runs chat models from GGUF files. "
            f"Write `builtin: {BUILTIN_WORKER}` or name a GGUF, then run `nightlanes init --download`"
        )


def folder_of(name: str) -> Path | None:
    """Return the folder of a model in safetensors, given that or its hub name; None if it is not on disk."""
    from huggingface_hub import try_to_load_from_cache

    folder = Path(name).expanduser()
    if not is_local(name):
        try:
            cached = try_to_load_from_cache(split_name(name)[0], "config.json")
        except ValueError:  # not a name that the hub allows
            return None
        if not isinstance(cached, str):
            return None
        folder = Path(cached).parent
    return (
        folder if any(folder.glob("*.safetensors")) and (folder / "tokenizer_config.json").exists() else None
    )


def gguf_of(name: str) -> list[Path]:
    """Return a model's GGUF file, or all its parts; none unless the whole model is on disk."""
    from huggingface_hub import constants

    if name == BUILTIN_WORKER:
        converted = converted_worker()
        return gguf_of(READY_WORKER) or ([converted] if converted.is_file() else [])
    if is_local(name):
        path = Path(name).expanduser()
        if not path.is_file():
            return _gguf_in(path, "")
        parts = [path.with_name(part) for part in _parts(path.name)]
        return parts if all(part.is_file() for part in parts) else []
    repository, wanted = split_name(name)
    snapshots = Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots")
    for snapshot in sorted(snapshots.glob("*"), key=lambda folder: -folder.stat().st_mtime):
        if files := _gguf_in(snapshot, wanted):
            return files
    return []


def converted_worker() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HOME, "nightlanes", "SmolLM3-3B-Q4_0.gguf")


def split_name(name: str) -> tuple[str, str]:
    """Return the repository in a hub name, and the file or quantisation after it."""
    repository, _, quantisation = name.partition(":")
    steps = repository.split("/")
    return "/".join(steps[:2]), "/".join(steps[2:]) or quantisation


def choose_gguf(files: Collection[str], wanted: str) -> list[str]:
    """Return the one model among `files` that a file name or quantisation means, in all its parts."""
    # An `mmproj` file is the part of a model that reads images.
    models = {_parts(file)[0] for file in files if file.endswith(".gguf") and "mmproj" not in file.lower()}
    if wanted in files:
        chosen = [wanted]
    elif not wanted and len(models) == 1:
        chosen = list(models)
    else:
        chosen = [
            model
            for tag in ([wanted] if wanted else QUANTISATIONS)
            for model in sorted(models)
            if re.search(rf"(^|[-._/]){re.escape(tag)}[-./]", model, re.IGNORECASE)
        ]
    return next((parts for parts in map(_parts, chosen) if all(part in files for part in parts)), [])


def _gguf_in(folder: Path, wanted: str) -> list[Path]:
    found = [*folder.glob("*.gguf"), *folder.glob("*/*.gguf")]
    files = {file.relative_to(folder).as_posix() for file in found if file.is_file()}
    return [folder / file for file in choose_gguf(files, wanted)]


def _parts(file: str) -> list[str]:
    match = PART.search(file)
    if not match:
        return [file]
    numbers = range(1, max(int(match[2]), 1) + 1)
    return [f"{file[: match.start()]}-{number:05}-of-{match[2]}.gguf" for number in numbers]
