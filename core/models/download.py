"""Fetches builtin weights from the hub. For set-up commands; never for a night step."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from core import deadline
from core.config.models import BUILTIN_WORKER
from core.errors import Failed
from core.models import builtin
from core.models.types import ModelUnavailable

SIZE_SECONDS = 15
WORKER_SOURCES = (
    "config.json",
    "tokenizer.json",
    "chat_template.jinja",
    "model-00001-of-00002.safetensors",
    "model-00002-of-00002.safetensors",
)
CONVERTING = (
    "The hub did not give the ready 1.9 GB file of SmolLM3-3B. "
    "Its 6.2 GB of original weights are fetched instead, converted to 1.9 GB and removed."
)


class Plan(NamedTuple):
    repository: str
    files: list[str]


def download(name: str, say: Callable[[str], None] = lambda line: print(line, file=sys.stderr)) -> None:
    """Fetch a model unless it is on disk. An interrupted call leaves no half model. Raises Failed."""
    if not builtin.is_installed():
        raise Failed(builtin.NOT_INSTALLED)
    try:
        if builtin.is_on_disk(name):
            if not builtin.gguf_of(name) and (folder := builtin.folder_of(name)):
                builtin.refuse_chat_safetensors(name, folder / "config.json")
        elif builtin.is_local(name):
            raise Failed(builtin.why_absent(name))
        elif (plan := _plan(name)).repository == BUILTIN_WORKER:
            _convert_worker(say)
        else:
            _fetch(name, plan)
    except Failed:
        raise
    except ModelUnavailable as error:
        raise Failed(str(error)) from None
    except Exception as error:  # the hub's client raises many kinds
        raise Failed(f"{name} could not be downloaded: {error}") from None


def bytes_to_fetch(name: str) -> int | None:
    """Return the size of the download, or None if the hub does not say."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    def add_up() -> int:
        repository, files = _plan(name)
        weights = [file for file in files if file.endswith((".safetensors", ".gguf"))]
        return sum(get_hf_file_metadata(hf_hub_url(repository, file)).size or 0 for file in weights)

    try:
        return deadline.within(SIZE_SECONDS, add_up)
    except Exception:  # the download will name the cause
        return None


def _plan(name: str) -> Plan:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, list_repo_files
    from huggingface_hub.errors import HfHubHTTPError

    if name == BUILTIN_WORKER:
        try:
            ready = _plan(builtin.READY_WORKER)
            get_hf_file_metadata(hf_hub_url(ready.repository, ready.files[0]))
        except (HfHubHTTPError, Failed):
            return Plan(BUILTIN_WORKER, list(WORKER_SOURCES))
        return ready
    repository, wanted = builtin.split_name(name)
    files = list_repo_files(repository)
    if not wanted and any(file.endswith(".safetensors") for file in files):
        kinds = (".json", ".txt", ".model", ".safetensors")
        return Plan(repository, [file for file in files if file.endswith(kinds) and "/" not in file])
    if chosen := builtin.choose_gguf(files, wanted):
        return Plan(repository, chosen)
    have = ", ".join(file for file in files if file.endswith(".gguf")) or "none"
    raise Failed(f"{name} names no one model. Write `builtin: {repository}/FILE` (its GGUF files: {have})")


def _fetch(name: str, plan: Plan) -> None:
    from huggingface_hub import hf_hub_download

    if "config.json" in plan.files:
        builtin.refuse_chat_safetensors(name, Path(hf_hub_download(plan.repository, "config.json")))
    # That file comes last, since a folder that has it counts as whole.
    for file in sorted(plan.files, key=lambda file: file == "tokenizer_config.json"):
        hf_hub_download(plan.repository, file)


def _convert_worker(say: Callable[[str], None]) -> None:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    from core.models.smollm3 import convert

    target = builtin.converted_worker()
    target.parent.mkdir(parents=True, exist_ok=True)
    # Outside the hub's cache, so that removing it takes nothing of the person's. A next try reuses it.
    incoming = target.with_name("incoming")
    draft = incoming / target.name
    with FileLock(target.with_suffix(".lock")):
        if target.is_file():
            return
        say(CONVERTING)
        incoming.mkdir(exist_ok=True)
        files = {}
        for file in WORKER_SOURCES:
            path = try_to_load_from_cache(BUILTIN_WORKER, file)
            if not isinstance(path, str):
                path = hf_hub_download(BUILTIN_WORKER, file, local_dir=incoming)
            files[file] = Path(path)
        try:
            convert(files, draft)
            with draft.open("rb+") as stream:
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        shutil.rmtree(incoming)
