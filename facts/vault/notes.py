"""The files of a vault as Obsidian sees them, and which of its notes a text is about."""

import json
import os
import re
import stat
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from core.config import Config
from core.errors import Failed
from core.text import frontmatter
from facts.folders import File, explain
from facts.words import STOP_WORDS

_WORD = re.compile(r"\w+[+#]*")
_DATED = re.compile(r"\d{4}-(?:\d\d|W\d\d|Q\d)(?:-\d\d)?(?:\W+\w+day)?", re.IGNORECASE)
_TEMPLATE_FOLDER = re.compile(r"(?:^|/)[\W\d_]*templates?/", re.IGNORECASE)
_NO_SUBJECT = {"readme", "untitled", "todo", "inbox", "index", "license", "changelog"}
LONGEST_NAME = 12


def list_vault(root: Path) -> list[File]:
    """List every file that Obsidian indexes, in order, by its path from the root ("Notes/Plan.md").

    Raises Failed if a folder cannot be read, since its notes would otherwise pass for missing.
    """
    files = []
    entered = {os.path.realpath(root)}
    folders = [(str(root), "")]
    while folders:
        folder, prefix = folders.pop()
        for entry, status in _entries(folder):
            if stat.S_ISREG(status.st_mode):
                files.append(File(prefix + entry.name, status.st_size, status.st_mtime_ns))
            elif stat.S_ISDIR(status.st_mode) and (not entry.is_symlink() or _admit(entry.path, entered)):
                folders.append((entry.path, f"{prefix}{entry.name}/"))
    return sorted(files)


def _entries(folder: str) -> Iterator[tuple[os.DirEntry[str], os.stat_result]]:
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                try:
                    yield entry, entry.stat()
                except OSError as error:
                    # A link to nothing, or a file removed since the folder was listed, is no failure.
                    if not entry.is_symlink() and not isinstance(error, FileNotFoundError):
                        raise
    except OSError as error:
        raise Failed(f"{folder}: {explain(error)}") from None


def _admit(link: str, entered: set[str]) -> bool:
    """Obsidian follows a link to a folder only if it overlaps neither the vault nor another such folder."""
    target = os.path.realpath(link)
    if any(os.path.commonpath([target, other]) in (target, other) for other in entered):
        return False
    entered.add(target)
    return True


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"


def title_of(path: str) -> str:
    return path.rpartition("/")[2][:-3]


def fold(name: str) -> str:
    """Return a name as Obsidian compares it."""
    return unicodedata.normalize("NFC", name).lower()


def aliases_of(properties: dict[str, Any]) -> list[str]:
    value = next((value for key, value in properties.items() if key.lower() in ("aliases", "alias")), None)
    values = value if isinstance(value, list) else [value]
    return [alias.strip() for alias in values if isinstance(alias, str) and alias.strip()]


def obsidian_settings(root: Path, name: str) -> dict[str, Any]:
    """Return a JSON file under `.obsidian`; nothing if it is absent or damaged, as Obsidian treats it."""
    try:
        settings = json.loads((root / ".obsidian" / name).read_bytes())
    except (OSError, ValueError):
        return {}
    return settings if isinstance(settings, dict) else {}


class Layout:
    """Tells the notes that are not ordinary ones."""

    def __init__(self, config: Config) -> None:
        self._own = fold(config.folder) + "/"
        folders = [
            obsidian_settings(config.vault, "templates.json").get("folder"),
            obsidian_settings(config.vault, "plugins/templater-obsidian/data.json").get("templates_folder"),
        ]
        self._templates = tuple(fold(f.strip("/")) + "/" for f in folders if isinstance(f, str))
        daily = obsidian_settings(config.vault, "daily-notes.json").get("folder")
        self._daily = (fold(daily.strip("/")) + "/",) if isinstance(daily, str) else ()

    def is_own(self, path: str) -> bool:
        return fold(path).startswith(self._own)

    def is_template(self, path: str) -> bool:
        return fold(path).startswith(self._templates) or bool(_TEMPLATE_FOLDER.search(path))

    def is_daily(self, path: str) -> bool:
        return fold(path).startswith(self._daily) or bool(_DATED.fullmatch(title_of(path)))


class Related(NamedTuple):
    path: Path
    title: str
    mentions: int


def _names_nothing(words: tuple[str, ...]) -> bool:
    if all(word.isdigit() for word in words):
        return True
    word, *others = words
    is_short = word.isascii() and len(word) < 3
    return not others and (is_short or word in _NO_SUBJECT or word in STOP_WORDS)


class NoteIndex:
    """The titles and aliases of a person's notes. Build it once a run."""

    def __init__(self, config: Config, files: list[File] | None = None) -> None:
        self._root = config.vault
        self._notes: dict[tuple[str, ...], set[str]] = {}
        self.paths: list[str] = []
        layout = Layout(config)
        for path, _, _ in list_vault(config.vault) if files is None else files:
            if is_note(path) and not (
                layout.is_own(path) or layout.is_template(path) or layout.is_daily(path)
            ):
                self.paths.append(path)
                for name in (title_of(path), *self._aliases(path)):
                    self._add(name, path)
        self._openings = {words[:end] for words in self._notes for end in range(1, len(words) + 1)}

    def related_notes(self, text: str, limit: int = 8) -> list[Related]:
        """Return the notes that the text names, most mentioned first. The longest name at a place wins.

        One word is no name if the text also writes it in lower case: "the door" is not the note Door.
        """
        words = _WORD.findall(fold(text))
        written = _WORD.findall(unicodedata.normalize("NFC", text))
        everyday = {(word,) for word in written if word.isalpha() and word.islower()}
        mentions: Counter[str] = Counter()
        start = 0
        while start < len(words):
            name = self._name_at(words, start)
            # A name that several notes share says nothing about which is meant.
            if name and name not in everyday and len(self._notes[name]) == 1:
                mentions.update(self._notes[name])
            start += len(name) or 1
        return [Related(self._root / path, title_of(path), n) for path, n in mentions.most_common(limit)]

    def _name_at(self, words: list[str], start: int) -> tuple[str, ...]:
        longest: tuple[str, ...] = ()
        for end in range(start + 1, len(words) + 1):
            name = tuple(words[start:end])
            if name not in self._openings:
                break
            if name in self._notes:
                longest = name
        return longest

    def _add(self, name: str, path: str) -> None:
        words = tuple(_WORD.findall(fold(name)))
        if 0 < len(words) <= LONGEST_NAME and not _names_nothing(words):
            self._notes.setdefault(words, set()).add(path)

    def _aliases(self, path: str) -> list[str]:
        try:
            with (self._root / path).open("rb") as note:
                head = note.read(frontmatter.MAX_CHARACTERS)
        except OSError:
            return []  # It can still be found by its title.
        if b"alias" not in head.lower():
            return []
        return aliases_of(frontmatter.split(head.decode(errors="replace")).properties)
