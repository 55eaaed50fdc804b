"""Where ingest's notes live in the vault. One that a person has edited is left, and a new one written."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from core.files import sha256
from core.run import Run
from core.vault import Edited
from facts.vault.notes import NoteIndex, fold, title_of
from vault_ingest.ingest.fingerprint import is_unedited, stamped
from vault_ingest.ingest.subjects import key_of
from vault_ingest.names import Survey, survey_vault


class Pages:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._vault = run.vault

    @cached_property
    def survey(self) -> Survey:
        survey = survey_vault(self._run)
        survey.names.reserve(row["path"] for row in self._run.db.execute("SELECT path FROM ingest_pages"))
        return survey

    @cached_property
    def notes(self) -> NoteIndex:
        """The person's own notes. The inbox holds sources, which are not theirs."""
        config = self._run.config
        inbox = config.ingest.inbox if config.ingest else config.vault
        inside = inbox != config.vault and inbox.is_relative_to(config.vault)
        prefix = (f"{self._vault.relative(inbox)}/",) if inside else ()
        return NoteIndex(config, [file for file in self.survey.files if not file.path.startswith(prefix)])

    def notes_on(self, keys: Iterable[str]) -> list[Path]:
        """Return the person's notes whose titles are these terms, even common words such as "Battery"."""
        return [paths[0] for key in keys if len(paths := self._by_term.get(key, [])) == 1]

    @cached_property
    def _by_term(self) -> dict[str, list[Path]]:
        notes = defaultdict(list)
        for path in self.notes.paths:
            notes[key_of(title_of(path))].append(self._vault.root / path)
        return notes

    @cached_property
    def _by_name(self) -> dict[str, Path]:
        return {
            fold(file.path.rpartition("/")[2]): self._vault.root / file.path for file in self.survey.files
        }

    def has(self, key: str) -> bool:
        return self._recorded(key)[0] is not None

    def find(self, key: str) -> Path | None:
        """Return where a note is now, even if the person has moved it; None if they deleted or renamed it."""
        path, _ = self._recorded(key)
        return path if path is None or path.exists() else self._by_name.get(fold(path.name))

    def put(self, key: str, folder: str, title: str, kind: str, text: str) -> None:
        path, written = self._recorded(key)
        digest = sha256(text.encode(errors="replace"))
        if written == digest:
            return
        # Writing a moved note at its old place would make its name ambiguous.
        if path is None or self.find(key) not in (path, None):
            path = self._place(key, folder, title, kind)
        try:
            self._vault.write(path, stamped(text), read_back=_if_unedited(path))
        except Edited:
            old, path = path, self._place(key, folder, title, kind)
            self._vault.write(path, stamped(text))
            self._run.note_edited(old, path)
        self._run.db.execute("UPDATE ingest_pages SET sha256 = ? WHERE key = ?", (digest, key))

    def _recorded(self, key: str) -> tuple[Path | None, str]:
        row = self._run.db.execute("SELECT path, sha256 FROM ingest_pages WHERE key = ?", (key,)).fetchone()
        return (self._vault.root / row["path"], row["sha256"]) if row else (None, "")

    def _place(self, key: str, folder: str, title: str, kind: str) -> Path:
        """Record the place before the write, so that a run after a kill writes no second note."""
        path = self._vault.home / folder / self.survey.names.claim(title, kind)
        self._run.db.execute(
            "INSERT OR REPLACE INTO ingest_pages (key, path) VALUES (?, ?)", (key, self._vault.relative(path))
        )
        return path


def _if_unedited(path: Path) -> bytes | None:
    data = path.read_bytes() if path.is_file() else b""
    return data if is_unedited(data.decode(errors="replace")) else None
