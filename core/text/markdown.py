"""Pieces of Obsidian Markdown in which source and model text stays text."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from core.text.phrases import one_line
from core.text.secrets import MASK, find, mask

MARK = {"generated_by": "nightlanes"}

_ACTIVE = re.compile(
    r"""[\\`*\[\]|$^]              # code, emphasis, links, embeds, tables, maths, block ids
      | (?<![^\W_])_ | _(?![^\W_])  # emphasis, but not snake_case
      | (?<!\w)\#(?=\S) | ^[#>+=~-]  # tags, and whatever opens a block
      | (?<=%)% | (?<=:): | (?<==)= | (?<=~)~  # comments, Dataview fields, highlights, strike-through
      | &(?=\#?\w{1,30};)""",
    re.VERBOSE,
)
# The Tasks plug-in reads these as dates, priorities and ids.
_TASK_FIELDS = re.compile("[📅📆🗓⏳⌛🛫➕✅❌🔁🆔⛔🏁🔺⏫🔼🔽⏬]\ufe0f?")
_BREAKS_LINKS = re.compile(r"[#|^\[\]<>`]|%%")


def inline(text: str) -> str:
    """Return text as one line that renders as itself and can start nothing."""
    text = _ACTIVE.sub(r"\\\g<0>", one_line(mask(_TASK_FIELDS.sub("", text))))
    # An entity, because Templater runs "<%" even behind a backslash.
    return text.replace("<", "&lt;")


def frontmatter(properties: dict[str, Any], *, marked: bool = True) -> str:
    """Return a properties block, by default marked as generated so that no step reads it as a source."""
    properties = properties | MARK if marked else properties
    values = {key: _inert(value) for key, value in properties.items() if value is not None}
    return f"---\n{yaml.safe_dump(values, sort_keys=False, allow_unicode=True, width=10**6)}---\n"


def _inert(value: Any) -> Any:
    if isinstance(value, list):
        return [_inert(item) for item in value]
    if not isinstance(value, str):
        return value
    # Templater reads properties too, and Dataview renders them as Markdown.
    return one_line(mask(value)).replace("<", "‹").replace("`", "'").replace("![", "! [")


def link(vault: Path, path: Path, label: str = "") -> str:
    """Return a link that Obsidian opens, to a file inside or outside the vault."""
    if find(str(path).removeprefix(str(vault))) or MASK in str(path):
        # No link can lead there without repeating the secret.
        return inline(label or path.stem)
    label = mask(label or path.stem)
    if not path.is_relative_to(vault) or _BREAKS_LINKS.search(target := path.relative_to(vault).as_posix()):
        return f"[{inline(label)}]({path.as_uri()})"
    # A wikilink has no escapes, and plug-ins would read a field in the file's name as the line's own.
    if not target.isprintable() or _TASK_FIELDS.search(target) or "::" in target + label:
        return f"[{inline(label)}]({quote(target, errors='replace')})"
    alias = _BREAKS_LINKS.sub(" ", _TASK_FIELDS.sub("", label))
    return f"[[{target.removesuffix('.md')}|{one_line(alias)}]]"


def source_link(vault: Path, path: Path) -> str:
    """Link to a source, which is known by its real path."""
    return link(vault.resolve(), path, path.name.removesuffix(".md"))


def note_name(title: str) -> str:
    """Return a file name, without suffix, that is safe on every system and inside a link."""
    from pathvalidate import sanitize_filename

    name = sanitize_filename(_BREAKS_LINKS.sub(" ", one_line(mask(title))), " ", max_len=120)
    return one_line(name).strip(". ") or "Untitled"
