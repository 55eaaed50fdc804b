"""`demo`: a night over a sample home, with the builtin pair, or with the person's own server as worker."""

import shlex
import sys
from pathlib import Path

from cli import sample_home
from cli.init import servers
from cli.init.dialogue import Dialogue
from cli.init.download import download_builtins
from cli.init.models import is_called, preference
from cli.night import summed_up
from cli.running import only_night, opened, run_step
from core.config import Config
from core.config.load import load
from core.config.models import BUILTIN_JUDGE
from core.errors import UsageError
from core.loopback import require_loopback
from core.run import Outcome
from core.schedule import due, steps
from core.text.phrases import one_line
from review import queue

# These come first, so that tasks are on the screen before the rest of the night begins.
TASKS_FIRST = {
    "lane action-items": "Reading a call, minutes and a mail for action items",
    "filter": "Checking each quote against its source",
    "review": "Having a second model judge each finding",
}
# The bench is left out: it takes minutes on a CPU, and a model with no grade works as a small one.
THE_REST = {
    "garden": "Looking for broken links in the vault",
    "lane codebase-sentinel": "Reading a repository's new commits",
    "lane knowledge-distiller": "Reading the meetings for decisions",
    "lane report-qa": "Checking the reports of other agents",
    "filter": TASKS_FIRST["filter"],
    "review": TASKS_FIRST["review"],
    "bookmarks": "Turning bookmarks into notes",
    "ingest": "Summarising the inbox into the vault",
    "doctor": "Checking the machine and the backup",
    "autocommit": "Committing the vault",
    "brief": "Writing the morning brief",
}


def demo(name: str, _: Path | None, folder: Path, url: str | None, model: str | None) -> Outcome:
    if model and not url:
        raise UsageError("--model names a model on a server, so give that server with --url.")
    config = _home(folder.expanduser().resolve(), _served(url, model) if url else None)
    download_builtins(config, Dialogue(asks=False))
    _say(f"A night over the sample home in {config.vault.parent}. On a CPU it takes some minutes.")
    with only_night(config):
        outcomes = _run(config, TASKS_FIRST)
        _say("\n".join(["", *_queued(config), "", "Now the rest of the night."]))
        with opened(config) as db:
            # Or the brief would count the bench as missed.
            due.expect_from_now(db, config, steps.night(config))
        outcomes += _run(config, THE_REST)
    outcome = summed_up(name, outcomes)
    outcome.extra["html"] = outcomes[-1].extra.get("html")
    outcome.text = _where_to_look(config, outcomes[-1])
    return outcome


def _served(url: str, wanted: str | None) -> dict[str, str]:
    """Return the config entry of the wanted model on that server, or of the one that `init` would choose."""
    try:
        found, passed_over = servers.find_models([require_loopback(url)])
    except ValueError as error:
        raise UsageError(f"--url: {error}.") from None
    if not found:
        why = "; ".join(passed_over) or "is it running, and has it a chat model?"
        raise UsageError(f"--url: no usable model at {url} ({why})")
    fitting = [model for model in found if not wanted or is_called(model, wanted)]
    if not fitting:
        raise UsageError(
            f"--model: {url} has no `{wanted}` (found: {', '.join(m.short_name for m in found)})."
        )
    chosen = min(fitting, key=preference)
    _say(f"The worker is {chosen.short_name} at {chosen.url}.")
    return chosen.entry


def _home(folder: Path, worker: dict[str, str] | None) -> Config:
    """Build the sample home. One that an earlier demo left is used as it is."""
    file = folder / "nightlanes.yaml"
    if file.is_file() and file.read_bytes().startswith(b"# The demo's config."):
        config = load(file)
        if worker and (worker["url"], worker.get("name")) not in [
            (m.url, m.name) for m in config.models.values()
        ]:
            raise UsageError(f"{folder} holds a demo with another worker. Name a new folder for this one.")
        return config
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder. Name a new one for the demo.")
    if not worker:
        return load(sample_home.build(folder))
    models = {"worker": worker, "builtin-judge": {"builtin": BUILTIN_JUDGE}}
    roles = {"worker": ["worker"], "reviewer": ["builtin-judge"]}
    return load(sample_home.build(folder, {"models": models, "roles": roles}))


def _run(config: Config, stages: dict[str, str]) -> list[Outcome]:
    known = {step.name: step for step in steps.night(config)}
    outcomes = []
    for name, doing in stages.items():
        # The person may have taken a step out of the config since the last run.
        if name in known:
            _say(f"{doing} ({name}).")
            outcomes.append(run_step(config, known[name]))
    return outcomes


def _say(text: str) -> None:
    # Standard output is left to --json.
    print(text, file=sys.stderr, flush=True)


def _queued(config: Config) -> list[str]:
    with opened(config) as db:
        items = queue.items(db, config, "open", "waiting")
    lines = ["On the queue:" if items else "Nothing is on the queue."]
    for item in items:
        due_on = f" (due {item.due})" if item.due else ""
        waits = " (waits for approval)" if item.state == "waiting" else ""
        lines.append(f"  {item.id}  {one_line(item.claim)}{due_on}{waits}")
    return lines


def _where_to_look(config: Config, brief: Outcome) -> str:
    program = shlex.quote(str(Path(sys.argv[0]).absolute()))
    return "\n".join(
        [
            "",
            brief.summary,
            "",
            *_queued(config),
            "",
            f"The vault, to open in Obsidian:  {config.vault}",
            f"The morning brief:               {brief.extra.get('html')}",
            "",
            "Try a transcript or a note of your own:",
            f"  {program} --config {shlex.quote(str(config.file))} lane action-items PATH/TO/FILE",
        ]
    )
