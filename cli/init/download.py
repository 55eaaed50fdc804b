"""Fetches the weights of the builtin models that a config names, after saying how large they are."""

from pathlib import Path

from cli.init.dialogue import Dialogue
from core import deadline
from core.config import Config
from core.errors import Failed
from core.models import builtin
from facts.probes.reading import size

SIZE_SECONDS = 15


def download_builtins(config: Config, talk: Dialogue, *, ask: bool = False) -> list[str]:
    """Return the config's builtin models, once they are all on disk. Raises Failed."""
    names = list(dict.fromkeys(model.builtin for model in config.models.values() if model.builtin))
    if names and not builtin.is_installed():
        raise Failed(f"No model can run yet: {builtin.NOT_INSTALLED}, or name a server under `models`")
    missing = [name for name in names if not builtin.folder_of(name)]
    for name in missing:
        if Path(name).expanduser().is_absolute():
            raise Failed(f"{name} holds no model (safetensors and a tokenizer). Correct `builtin`")
    if missing:
        listing = " and ".join(f"{name} ({_size(name)})" for name in missing)
        talk.say(f"To download from Hugging Face: {listing}.", always=True)
        if ask and not talk.confirm("Download now?", default=True):
            raise Failed("The builtin models are not downloaded: run `nightlanes init --download`")
    for name in missing:
        builtin.download(name)
    return names


def _size(name: str) -> str:
    from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url

    def add_up() -> int:
        files = [file.rfilename for file in HfApi().model_info(name).siblings or []]
        weights = [file for file in files if file.endswith(".safetensors") and "/" not in file]
        return sum(get_hf_file_metadata(hf_hub_url(name, file)).size or 0 for file in weights)

    try:
        return size(deadline.within(SIZE_SECONDS, add_up))
    except Exception:  # the hub's client raises many kinds, and the download will name the cause
        return "size unknown"
