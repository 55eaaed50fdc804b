"""Writes a page in the vault for each person who recurs in the queue."""

from pathlib import Path

from core.config import Config
from core.run import Run
from core.text.markdown import frontmatter, inline, link, note_name, source_link
from core.text.phrases import shorten
from core.vault import Edited
from review.people import People, Person
from review.queue import Item, checklist

RECURS_FROM, MEETINGS_SHOWN = 2, 5
# Under the bare name, a page would make every [[Dana]] in the vault ambiguous.
PREFIX = "Tasks with "


def write_pages(run: Run) -> None:
    config, people = run.config, People(run.db, run.config)
    pages = {
        _path(config, person): _page(config, person)
        for person in people.all()
        if len(person.meetings) >= RECURS_FROM or _path(config, person).exists()
    }
    # A name may have become a fuller one, or its tasks may all have been dismissed.
    for path in set((config.home / "People").glob(f"{PREFIX}*.md")) - pages.keys():
        person = people.named(path.stem.removeprefix(PREFIX))
        current = _path(config, person)
        moved = f"{frontmatter({'type': 'person'})}See {link(config.vault, current)}.\n"
        pages[path] = moved if current in pages else _page(config, person)
    for path, text in pages.items():
        try:
            run.vault.write(path, text)
        except Edited:
            run.note(
                f"edited {path.stem}", "INFO", f"You edited {path.stem}. Delete it to have it written again."
            )


def _path(config: Config, person: Person) -> Path:
    return config.home / "People" / f"{note_name(PREFIX + person.name)}.md"


def _page(config: Config, person: Person) -> str:
    latest = sorted(person.meetings, reverse=True)[:MEETINGS_SHOWN]
    parts = {
        "Owes": [_row(config, item) for item in person.owes],
        "Is owed": [_row(config, item) for item in person.is_owed],
        "Last meetings": [f"- {day}: {source_link(config.vault, path)}" for day, path in latest],
    }
    blocks = [f"# {inline(person.name)}", f"Tick these off in {link(config.vault, checklist.path(config))}."]
    for title, rows in parts.items():
        blocks += [f"## {title}", "\n".join(rows) or "Nothing."]
    return frontmatter({"type": "person", "person": person.name}) + "\n\n".join(blocks) + "\n"


def _row(config: Config, item: Item) -> str:
    """A plain bullet, as Tasks would count a checkbox twice."""
    parts = [inline(item.claim), f"since {item.source_date}"]
    if item.due:
        parts.append(f"due {item.due}")
    if item.looks_because:
        parts.append(f"looks {item.looks}: “{inline(shorten(item.looks_because.quote, 200))}”")
    if item.path:
        parts.append(source_link(config.vault, item.path))
    return f"- {' · '.join(parts)} · `{item.id}`"
