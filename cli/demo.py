"""`demo`: a whole night over a sample home, with the builtin models."""

import shlex
import sys
from contextlib import closing
from pathlib import Path

from cli import sample_home
from cli.night import run_night, summed_up
from core.config import Config
from core.config.load import load
from core.config.models import BUILTIN_GIGABYTES, builtin_pair
from core.errors import UsageError
from core.models import builtin
from core.models.download import download
from core.run import Outcome
from core.state import open_state
from core.wording import one_line
from review import queue


def demo(name: str, _: Path | None, folder: Path) -> Outcome:
    folder = folder.expanduser().resolve()
    config_file = folder / "nightlanes.yaml"
    again = config_file.is_file() and config_file.read_bytes().startswith(b"# The demo's config.")
    if not again and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder. Name a new one for the demo.")
    _download_models()
    config = load(config_file if again else sample_home.build(folder))
    print(f"Running a night over the sample home in {folder}. It takes a few minutes.", file=sys.stderr)
    outcomes = run_night(config, every_lane=True)
    outcome = summed_up(name, outcomes)
    outcome.extra["html"] = outcomes[-1].extra.get("html")
    outcome.text = _where_to_look(config, outcomes[-1])
    return outcome


def _download_models() -> None:
    names = [model.builtin for model in builtin_pair().values() if model.builtin]
    if builtin.is_installed() and not all(map(builtin.is_on_disk, names)):
        print(f"Downloading two models, {BUILTIN_GIGABYTES} GB in all: {', '.join(names)}.", file=sys.stderr)
    for name in names:
        download(name)


def _where_to_look(config: Config, brief: Outcome) -> str:
    with closing(open_state(config.state)) as db:
        items = queue.items(db, config, "open", "waiting")
    program = shlex.quote(str(Path(sys.argv[0]).absolute()))
    lines = ["", brief.summary, "", "On the queue:"]
    for item in items:
        remarks = f" (due {item.due})" * bool(item.due) + " (waits for approval)" * (item.state == "waiting")
        lines.append(f"  {item.id}  {one_line(item.claim)}{remarks}")
    return "\n".join(
        [
            *lines,
            "",
            f"The vault, to open in Obsidian:  {config.vault}",
            f"The morning brief:               {brief.extra.get('html')}",
            "",
            "Try a transcript or a note of your own:",
            f"  {program} lane action-items PATH/TO/FILE",
        ]
    )
