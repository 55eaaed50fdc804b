"""The SQLite database that is the truth.

`core/schema/N/*.sql` takes the database from version N-1 to N. A released folder never changes.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from core.errors import Failed

SCHEMA = Path(__file__).parents[1] / "schema"
DATABASE = "state.db"


def private_folder(state: Path, name: str) -> Path:
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    (state / name).mkdir(mode=0o700, exist_ok=True)
    return state / name


def lock(state: Path, name: str) -> FileLock:
    """Return a lock that the system frees when its holder dies."""
    return FileLock(private_folder(state, "locks") / f"{name}.lock", mode=0o600)


def open_state(state: Path, max_wait: float = 60) -> sqlite3.Connection:
    file = private_folder(state, ".") / DATABASE
    file.touch(mode=0o600)
    with lock(state, "schema").acquire(timeout=max_wait):
        return connect(file, max_wait)


def connect(file: Path | str, max_wait: float = 60) -> sqlite3.Connection:
    """Open a database at the current version. Statements commit at once unless inside `transaction`."""
    db = sqlite3.connect(file, timeout=max_wait, isolation_level=None)
    try:
        db.row_factory = sqlite3.Row
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
        _migrate(db, file)
    except BaseException:
        db.close()
        raise
    return db


def _migrate(db: sqlite3.Connection, file: Path | str) -> None:
    latest = max(int(folder.name) for folder in SCHEMA.glob("[0-9]*"))
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > latest:
        raise Failed(f"{file} was written by a newer nightlanes. Upgrade this one.")
    for number in range(version + 1, latest + 1):
        script = "\n".join(part.read_text("utf-8") for part in sorted((SCHEMA / str(number)).glob("*.sql")))
        db.executescript(f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {number};\nCOMMIT;")


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Commit everything in the block or nothing. An inner block joins the outer one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


@contextmanager
def rekeying(db: sqlite3.Connection, name: str, version: int) -> Iterator[bool]:
    """Yield whether other code made these stored keys. If so, the block must bring them up to date."""
    with transaction(db):
        row = db.execute("SELECT version FROM key_versions WHERE name = ?", (name,)).fetchone()
        outdated = version != (row["version"] if row else 1)
        yield outdated
        if outdated:
            db.execute("REPLACE INTO key_versions (name, version) VALUES (?, ?)", (name, version))
