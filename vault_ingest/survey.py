"""What a new note must fit in with: the names that are taken, and the tags in use."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from core import frontmatter
from core.config import Config
from core.markdown import note_name
from facts.folders import File
from facts.notes import Layout, fold, is_note, list_vault
from vault_ingest.garden.cache import MAX_BYTES, SUFFIXES

_TAG = re.compile(r"#(?<!\S#)([\w/-]++)")
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*+`", re.DOTALL)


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


def survey_vault(config: Config) -> Survey:
    from vault_ingest.garden.scan import scan

    files = list_vault(config.vault)
    survey = Survey(files, Names(file.path for file in files), Counter())
    layout = Layout(config)
    for file in files:
        if file.size > MAX_BYTES or not file.path.lower().endswith(SUFFIXES):
            continue
        try:
            data = (config.vault / file.path).read_bytes()
        except OSError:
            continue  # Its name is still taken, and the gardener reports it.
        # A link to a note that does not exist yet would start to lead to ours.
        survey.names.reserve(link.target.partition("#")[0] for link in scan(file.path, data).links)
        if is_note(file.path) and not layout.is_own(file.path):
            survey.tags.update(set(_tags_in(data.decode(errors="replace"))))
    return survey


def _tags_in(text: str) -> Iterator[str]:
    properties, body, _, _ = frontmatter.split(text)
    listed = " ".join(str(value) for name, value in properties.items() if name.lower() == "tags" and value)
    named = " ".join(f"#{tag}" for tag in re.findall(r"[\w/-]+", listed))
    for tag in _TAG.findall(f"{named} {_CODE.sub(' ', body)}"):
        if not tag.isdigit():
            yield tag
