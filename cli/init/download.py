"""Fetches the weights of the builtin models that a config needs, after saying how large they are."""

from cli.init.dialogue import Dialogue
from core.config import Config
from core.config.models import BUILTIN_JUDGE
from core.errors import Failed
from core.models import builtin
from core.models.download import bytes_to_fetch, download
from facts.probes.shared import size


def download_builtins(config: Config, talk: Dialogue, *, ask: bool = False) -> list[str]:
    """Return the builtin models that the config needs, once they are all on disk. Raises Failed."""
    names = _needed(config)
    if names and not builtin.is_installed():
        raise Failed(f"No model can run yet: {builtin.NOT_INSTALLED}, or name a server under `models`")
    missing = [name for name in names if not builtin.is_local(name) and not builtin.is_on_disk(name)]
    if missing:
        listing = " and ".join(f"{name} ({_size(name)})" for name in missing)
        talk.say(f"To download from Hugging Face: {listing}.", always=True)
        if ask and not talk.confirm("Download now?", default=True):
            raise Failed("The builtin models are not downloaded: run `nightlanes init --download`")
    for name in names:
        download(name, lambda line: talk.say(line, always=True))
    return names


def _needed(config: Config) -> list[str]:
    names = [model.builtin for model in config.models.values() if model.builtin]
    workers = {name for lane in ("", *config.lanes) for name in config.models_for("worker", lane)}
    # Lines are ranked for a small worker on the judge's weights, and any worker may be graded small.
    if builtin.is_installed() and any(config.models[name].grade != "capable" for name in workers):
        names.append(BUILTIN_JUDGE)
    return list(dict.fromkeys(names))


def _size(name: str) -> str:
    total = bytes_to_fetch(name)
    return "size unknown" if total is None else size(total)
