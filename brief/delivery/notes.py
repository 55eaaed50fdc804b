"""The brief in the vault: the day's note and its JSON, a home note, and a base for browsing."""

from contextlib import suppress
from pathlib import Path

import yaml

from brief import render
from brief.sheet import Brief
from core.config import Config
from core.run import Run
from core.text import markdown
from core.vault import Edited, numbered
from review.queue import checklist

# Only the next brief needs these.
BOOKKEEPING: dict[str, bool | set[str]] = {"told_until": True, "findings": {"told"}}


def write_notes(run: Run, brief: Brief) -> Path:
    """Write the day's note, beside any that the person has edited, and return its path."""
    config, vault = run.config, run.vault
    for note in numbered(config.home / "Briefs" / f"{brief.date} brief.md"):
        report = note.with_suffix(".json")
        if vault.may_write(note) and vault.may_write(report):
            with suppress(Edited):
                data = brief.model_dump_json(indent=1, exclude=BOOKKEEPING) + "\n"
                vault.write_report(note, render.vault_note(brief, config), data)
                break
    base = config.home / "Reports.base"
    # Once edited, these two are the person's. They name no day, so they do not go stale.
    for path, text in ((base, _base(config)), (config.home / "Nightlanes home.md", _home(config, base))):
        with suppress(Edited):
            vault.write(path, text)
    return note


def _home(config: Config, base: Path) -> str:
    queue = checklist.path(config)
    return markdown.frontmatter({"type": "home"}) + render.template("home.md").render(
        queue=queue.exists() and markdown.link(config.vault, queue, "The queue"),
        base=base.relative_to(config.vault).as_posix(),
    )


def _base(config: Config) -> str:
    def view(name: str, folder: str, *columns: str) -> dict[str, object]:
        inside = f"{config.folder}/{folder}".replace("\\", "\\\\").replace('"', '\\"')
        return {
            "type": "table",
            "name": name,
            "filters": {"and": [f'file.inFolder("{inside}")']},
            "order": ["file.name", *columns],
            "sort": [{"property": "file.name", "direction": "DESC"}],
        }

    views = [
        view("Reports", "Reports", "lane", "status", "worker", "reviewer"),
        view("Meetings", "Meetings", "date", "people"),
        view("Briefs", "Briefs", "status", "issues") | {"limit": 14},
    ]
    base = {"filters": {"and": ['file.ext == "md"']}, "views": views}
    return yaml.safe_dump(base, sort_keys=False, allow_unicode=True)
