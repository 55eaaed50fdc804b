"""Gives the roles to the models that were found."""

import re
from typing import Any

from cli.init import servers
from cli.init.dialogue import Dialogue
from cli.init.servers import Found
from core.config.models import BUILTIN_JUDGE
from core.errors import UsageError
from core.loopback import require_loopback
from core.models import builtin
from core.models.types import HIDDEN

# In billions of parameters. A larger worker reads too little in a night, so it is not the default.
LARGEST_WORKER = 40
# A smaller chat model seldom passes the canaries, so it gets the builtin judge behind it.
SMALLEST_REVIEWER = 3


def choose(
    urls: list[str], wanted: str | None, only_builtin: bool, self_review: bool, talk: Dialogue
) -> dict[str, Any]:
    found = [] if only_builtin else _search(urls, talk)
    if wanted and not any(is_called(model, wanted) for model in found):
        have = ", ".join(model.short_name for model in found) or "none"
        raise UsageError(f"--worker: no running server has a local model `{wanted}` (found: {have}).")
    if not found:
        talk.say("Models: the builtin pair, which is small. Add a server's model under `models` later.")
        return {}
    found = _without_swaps(found, wanted, talk)
    worker = next((model for model in found if wanted and is_called(model, wanted)), None)
    labels = [f"{model.short_name} ({model.about.server}, {model.url})" for model in found]
    worker = worker or found[talk.pick("Which model should read your sources", labels)]
    reviewer = next((model for model in found if not model.about.may_be(worker.about.marks)), None)

    chosen = {_key(worker): worker}
    if reviewer:
        chosen[_key(reviewer) if _key(reviewer) not in chosen else "reviewer"] = reviewer
    models = {key: model.entry for key, model in chosen.items()}
    if any(HIDDEN in model.about.marks for model in found):
        talk.say("mlx_lm.server does not name its model. Give its `identity` to pair it with another one.")
    workers, reviewers = list(models), list(models)[1:]
    is_weak = reviewer is None or (reviewer.billions or SMALLEST_REVIEWER) < SMALLEST_REVIEWER
    if is_weak and builtin.is_installed() and not (self_review and reviewer is None):
        models["builtin-judge"] = {"builtin": BUILTIN_JUDGE}
        reviewers.insert(0, "builtin-judge")
    if not reviewers and not self_review:
        talk.say("There is only one model. A second one, or the `builtin` extra, would check its findings.")
        self_review = talk.confirm("Let it review its own findings, labelled as such?", default=False)
    # The worker comes last: it checks the other's findings on a night when that one stands in for it.
    settings = {"models": models, "roles": {"worker": workers, "reviewer": [*reviewers, workers[0]]}}
    lone = "itself (self-review)" if self_review else "none yet"
    talk.say(f"Worker: {workers[0]}. Reviewer: {reviewers[0] if reviewers else lone}.")
    return settings | ({"review": {"allow_self": True}} if self_review else {})


def _search(urls: list[str], talk: Dialogue) -> list[Found]:
    try:
        urls = [require_loopback(url) for url in urls]
    except ValueError as error:
        raise UsageError(f"--server: {error}.") from None
    found, passed_over = servers.find_models(urls or servers.USUAL_SERVERS)
    for line in passed_over:
        talk.say(f"Passed over: {line}")
    if urls and not found:
        why = "; ".join(passed_over) or "is it running, and has it a chat model?"
        raise UsageError(f"--server: no usable model at {', '.join(urls)} ({why})")
    return sorted(found, key=preference)


def _without_swaps(found: list[Found], wanted: str | None, talk: Dialogue) -> list[Found]:
    """Leave out the models for which a server would unload the one that the person is using."""
    in_use = {model.url for model in found if model.about.loaded}
    kept = []
    for model in found:
        if model.url in in_use and not model.about.loaded and not (wanted and is_called(model, wanted)):
            talk.say(f"Passed over: {model.name} is not loaded. `--worker` can name it.")
        else:
            kept.append(model)
    return kept


def preference(model: Found) -> tuple[bool, float]:
    size = model.billions or SMALLEST_REVIEWER
    return (True, size) if size > LARGEST_WORKER else (False, -size)


def is_called(model: Found, name: str) -> bool:
    return name.lower() in ((model.name or "").lower(), model.short_name.lower())


def _key(model: Found) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", model.short_name.lower())[:32].strip("-.") or "worker"
