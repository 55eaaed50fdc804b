"""Addresses that open a note in Obsidian."""

import os
from functools import cache
from pathlib import Path
from urllib.parse import quote

from core import deadline

SECONDS = 1


def address(vault: Path, note: Path) -> str | None:
    """Return None for a file outside the vault. The note may be given by its real path."""
    real, root = _folders(vault)
    if note.is_relative_to(vault):
        note = real / note.relative_to(vault)
    if not note.is_relative_to(root):
        return None
    name, file = (quote(part, safe="", errors="replace") for part in (root.name, str(note.relative_to(root))))
    return f"obsidian://open?vault={name}&file={file}"


def real_path(vault: Path) -> Path:
    """Resolve the vault's path, without hanging on a dead disk."""
    return _folders(vault)[0]


@cache
def _folders(vault: Path) -> tuple[Path, Path]:
    """Return the configured folder's real path, and the vault as Obsidian knows it, which may lie above."""

    def look() -> tuple[Path, Path]:
        real = Path(os.path.realpath(vault))
        return real, next((each for each in (real, *real.parents) if (each / ".obsidian").is_dir()), real)

    try:
        return deadline.within(SECONDS, look)
    except OSError:
        # The brief must go out with the vault's disk dead.
        return vault, vault
