"""The queue as a checklist in Obsidian Tasks format.

The note is the person's: it is read back first, then changed line by line, never rewritten from the state.
"""

import codecs
import re
import sqlite3
from contextlib import suppress
from pathlib import Path

from core import state
from core.config import Config
from core.errors import Failed, Held
from core.git import under_way
from core.run import Run
from core.text.decoding import decode
from core.vault import Edited
from facts.vault.notes import list_vault
from review import queue
from review.queue import Item, boxes, suggesting
from review.queue.note import MINE, OPENING, TO_DO, Note
from review.queue.read_back import ReadBack
from review.queue.revisions import Revisions
from review.queue.task_line import settings_of
from review.queue.write_out import WriteOut


def path(config: Config) -> Path:
    return config.home / "Queue.md"


def sync(run: Run) -> None:
    """Read the person's edits back, then bring the note up to date."""
    with state.lock(run.config.state, "queue-note").acquire(timeout=10):
        for _ in range(3):
            try:
                return _sync_once(run)
            except Edited:
                run.note("edited Queue", "INFO", "You edited Queue while it was updated. Your edit was kept.")
    raise Held(f"{path(run.config)} kept changing while it was updated. The next run will update it.")


def _sync_once(run: Run) -> None:
    db, config, vault, file = run.db, run.config, run.vault, path(run.config)
    if file.is_symlink():
        raise Failed(f"{file} is a symbolic link, so it is not written. Put the note itself there.")
    data = file.read_bytes() if file.exists() else b""
    text = _text_of(file, data) if file.exists() else _text_left_elsewhere(run)
    if obstacle := _obstacle(config, text):
        run.note("Queue note", "WARN", f"The queue note is neither read nor updated: {obstacle}.")
        return

    settings, revisions = settings_of(config.vault), Revisions(db)
    note = Note(text if text.strip() else OPENING, settings)
    if not text.strip():
        note.open_part(MINE, MINE if config.me else TO_DO)
    reading = ReadBack(db, config, file, note, revisions)
    reading.apply()
    boxes.read_boxes(db, config, settings)
    suggesting.expire(db, config)

    changes = WriteOut(db, config, note, revisions, reading.places).apply()
    revision = revisions.recorded
    if changes or not reading.is_current or not revision:
        revision = max(revision, note.revision) + 1
        with state.transaction(db):
            revisions.record(revision, changes)
    vault.write(file, note.text(revision), read_back=data)
    revisions.confirm(revision)
    if text.strip() and revisions.written and not reading.is_current:
        why = "The queue note was an older or incomplete copy. Lines that it lacked were put back."
        run.note("stale Queue", "INFO", why)


def peek(db: sqlite3.Connection, config: Config) -> list[Item]:
    """Return every item as the person's edits leave it. Neither the note nor the state is changed."""
    file = path(config)
    with state.lock(config.state, "queue-note").acquire(timeout=10):
        text = _text_of(file, file.read_bytes()) if file.is_file() and not file.is_symlink() else ""
        if not text.strip() or _obstacle(config, text):
            return queue.items(db, config)
        settings = settings_of(config.vault)
        db.execute("BEGIN IMMEDIATE")
        try:
            ReadBack(db, config, file, Note(text, settings), Revisions(db)).apply()
            boxes.read_boxes(db, config, settings)
            return queue.items(db, config)
        finally:
            db.rollback()


def _text_of(file: Path, data: bytes) -> str:
    # A note that was cut inside a character is still UTF-8.
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return codecs.getincrementaldecoder("utf-8-sig")().decode(data)
    text = decode(data)
    if text is None:
        raise Failed(f"{file} is not text. Move it aside, and it will be rebuilt.")
    return text


def _text_left_elsewhere(run: Run) -> str:
    """When the folder or its setting has changed, the new note starts from the old one, with its ticks."""
    if not run.db.execute("SELECT 1 FROM queue_lines LIMIT 1").fetchone():
        return ""
    here = path(run.config)
    namesakes = [file for file in list_vault(run.config.vault) if Path(file.path).name == here.name]
    for file in sorted(namesakes, key=lambda file: -file.mtime_ns):
        text = decode((run.config.vault / file.path).read_bytes()) or ""
        if "\ntype: queue" in text and "\ngenerated_by: nightlanes" in text:
            run.note(
                "moved Queue",
                "WARN",
                f"The queue goes on in {run.vault.relative(here)}. {file.path} was copied there and is no "
                "longer read: delete it, or set `folder` in the config to its folder.",
            )
            return text
    return ""


def _obstacle(config: Config, text: str) -> str:
    if re.search(r"^<{7} ", text, re.MULTILINE) and re.search(r"^>{7} ", text, re.MULTILINE):
        return "it holds the markers of a merge conflict. Keep either side, or both"
    # Git would refuse to go on with a changed file.
    vault = config.vault.resolve()
    git_folder = next((each / ".git" for each in (vault, *vault.parents) if (each / ".git").exists()), None)
    if git_folder and (work := under_way(git_folder)):
        return f"{work} is under way in {git_folder.parent}. Finish or abort it"
    return ""
