"""What a new note must fit in with: the names that are taken, and the tags in use."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from core.run import Run
from core.text.markdown import note_name
from facts.folders import File
from facts.vault.notes import Layout, fold, list_vault
from vault_ingest.garden import cache


class Names:
    """File names that a new note may not have, compared as Obsidian and every file system do."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken: set[str] = set()
        self._numbers: Counter[str] = Counter()
        self.reserve(taken)

    def reserve(self, paths: Iterable[str]) -> None:
        self._taken.update(map(_key, paths))

    def claim(self, title: str, kind: str) -> str:
        """Return the first free one of "Title.md", "Title (kind).md", "Title (kind 2).md" and so on."""
        stem = note_name(title)
        name = f"{stem}.md"
        while _key(name) in self._taken:
            self._numbers[_key(stem)] += 1
            number = self._numbers[_key(stem)]
            name = f"{stem} ({kind}).md" if number == 1 else f"{stem} ({kind} {number}).md"
        self._taken.add(_key(name))
        return name


def _key(path: str) -> str:
    return fold(path.rpartition("/")[2].strip()).casefold().removesuffix(".md")


@dataclass(frozen=True)
class Survey:
    files: list[File]
    names: Names
    # How many of the person's notes carry each tag.
    tags: Counter[str]


def survey_vault(run: Run) -> Survey:
    files = list_vault(run.config.vault)
    # A note that cannot be read still has its name taken, and the gardener reports it.
    cache.refresh(run, files)
    survey = Survey(files, Names(file.path for file in files), Counter())
    layout = Layout(run.config)
    wanted: set[str] = set()
    for path, row in cache.scans(run.db):
        wanted.update(target.partition("#")[0] for _, _, target in json.loads(row["links"]))
        if not layout.is_own(path):
            survey.tags.update(json.loads(row["tags"]))
    # A link to a note that does not exist yet would start to lead to ours.
    survey.names.reserve(wanted)
    return survey
