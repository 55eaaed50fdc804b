"""The one door into the vault. It never overwrites what a person wrote."""

import itertools
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path

from core import state
from core.config import Config
from core.errors import Failed
from core.files import sha256, staged, write_file
from core.text.secrets import mask_json


class Edited(Exception):
    """The file holds something that the pipeline did not write."""


class Vault:
    def __init__(self, config: Config, db: sqlite3.Connection, step: str) -> None:
        self.root = config.vault
        self.home = config.home
        self._db = db
        self._step = step
        self._config = config
        self._lock = state.lock(config.state, "vault")
        self._require_mounted()

    def _require_mounted(self) -> None:
        config = self._config
        try:
            with os.scandir(self.root) as entries:
                is_empty = next(entries, None) is None
        except OSError as error:
            raise Failed(f"The vault {self.root} cannot be read: {error.strerror}. Is it mounted?") from None
        # An empty mount point looks like a new vault, and what is written there vanishes under the mount.
        if is_empty and config.file and self._db.execute("SELECT 1 FROM written LIMIT 1").fetchone():
            raise Failed(
                f"The vault {self.root} is empty, though notes were written there. Is it mounted? "
                f"If you emptied it, create the folder {config.folder} in it."
            )

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def may_write(self, path: Path) -> bool:
        """Whether the file is absent, or exactly as the pipeline left it."""
        current = _hash_of(path)
        return current is None or current in self._recorded(path)

    def write(self, path: Path, text: str, *, read_back: bytes | None = None) -> bool:
        """Write a file and record it. Return whether it changed; raise Edited rather than lose an edit.

        A caller that has merged a person's edits passes the content it merged as `read_back`.
        """
        if not path.parent.resolve().is_relative_to(self.root.resolve()):
            raise Failed(f"{path.parent} leads out of the vault, so nothing is written there.")
        data = text.encode(errors="replace")
        with self._lock:
            current = _hash_of(path)
            allowed = self._recorded(path) if read_back is None else (sha256(read_back),)
            if path.is_symlink() or current not in (None, sha256(data), *allowed):
                raise Edited(path)
            if current == sha256(data):
                self._record(path, current, previous=None)
                return False
            # Again, as a disk may drop out while a step runs.
            self._require_mounted()
            path.parent.mkdir(parents=True, exist_ok=True)
            self._replace(path, data, current)
            self._record(path, sha256(data), previous=None)
        return True

    def write_report(self, note: Path, text: str, data: str) -> bool:
        """Write a note and the JSON file of the same name. Return whether either changed, or raise Edited."""
        # The note first: if it was edited, its JSON stays as it was too.
        note_changed = self.write(note, text)
        return self.write(note.with_suffix(".json"), mask_json(data)) or note_changed

    def _replace(self, path: Path, data: bytes, current: str | None) -> None:
        with path.open("rb") if current else nullcontext() as old:
            with staged(path, data, sole_writer=True):
                # Both hashes count as ours until the file has moved, so a kill cannot pass for an edit.
                self._record(path, sha256(data), previous=current)
                if _hash_of(path) != current:
                    raise Edited(path)
            # A save between that last look and the move went into the old file, which is still open here.
            if old and sha256(saved := old.read()) != current:
                write_file(path, saved)
                raise Edited(path)

    def _recorded(self, path: Path) -> tuple[str, ...]:
        row = self._db.execute(
            "SELECT sha256, previous FROM written WHERE path = ?", (self.relative(path),)
        ).fetchone()
        return tuple(row) if row else ()

    def _record(self, path: Path, digest: str, previous: str | None) -> None:
        self._db.execute(
            """INSERT INTO written (path, sha256, previous, step, at) VALUES (?, ?, ?, ?, ?)
               ON CONFLICT (path) DO UPDATE SET
                   sha256 = excluded.sha256,
                   previous = excluded.previous, step = excluded.step, at = excluded.at""",
            (self.relative(path), digest, previous, self._step, time.time()),
        )


def numbered(path: Path) -> Iterator[Path]:
    """Yield "Name.md", "Name 2.md", "Name 3.md" and so on, for when a name is taken."""
    yield path
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem} {number}")


def free_report_name(first: Path, is_reserved: Callable[[Path], bool] = lambda note: False) -> Path:
    """Return the first numbered name under which there is neither a note nor its JSON."""
    return next(
        note
        for note in numbered(first)
        if not (is_reserved(note) or note.exists() or note.with_suffix(".json").exists())
    )


def _hash_of(path: Path) -> str | None:
    try:
        return sha256(path.read_bytes())
    except FileNotFoundError:
        return None
