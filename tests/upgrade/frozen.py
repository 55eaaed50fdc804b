"""A home as release 0.1.0 left it, kept as text that can be unpacked anywhere."""

import hashlib
import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from core.state import SCHEMA
from tests.support.home import git

FOLDER = Path(__file__).with_name("state-1")
ROOT = "@HOME@"


def freeze(home):
    root = str(home.root)
    files = {
        path.relative_to(home.root).as_posix(): [path.stat().st_mtime_ns, path.read_text()]
        for path in sorted(home.root.rglob("*"))
        if path.is_file() and path.relative_to(home.root).parts[0] not in ("state", "app", home.file.name)
    }
    with closing(sqlite3.connect(home.state / "state.db")) as db:
        rows = "".join(_inserts(db))
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "rows.sql").write_text(_moved(rows, files, root, ROOT))
    listing = json.dumps(files, indent=1, ensure_ascii=False)
    (FOLDER / "files.json").write_text(listing.replace(root, ROOT) + "\n")
    (FOLDER / "app.fast-export").write_text(git(home.root / "app", "fast-export", "--all") + "\n")


def thaw(home):
    root = str(home.root)
    files = json.loads((FOLDER / "files.json").read_text())
    for name, (saved, text) in files.items():
        os.utime(home.write(name, text.replace(ROOT, root)), ns=(saved, saved))
    git(home.root, "init", "app")
    history = (FOLDER / "app.fast-export").read_bytes()
    subprocess.run(["git", "-C", home.root / "app", "fast-import", "--quiet"], input=history, check=True)
    git(home.root / "app", "reset", "--hard")
    home.state.mkdir(mode=0o700)
    with closing(sqlite3.connect(home.state / "state.db")) as db:
        db.executescript("".join(part.read_text() for part in sorted((SCHEMA / "1").glob("*.sql"))))
        rows = _moved((FOLDER / "rows.sql").read_text(), files, ROOT, root)
        db.executescript(f"BEGIN; {rows} PRAGMA user_version = 1; COMMIT;")


def tables(db):
    listed = db.execute("PRAGMA main.table_list").fetchall()
    return sorted(row[1] for row in listed if row[2] != "shadow" and not row[1].startswith("sqlite_"))


def _moved(rows, files, old, new):
    """A file that names its home has another hash in another home, and would pass for edited."""
    for _, text in files.values():
        rows = rows.replace(_sha256(text), _sha256(text.replace(old, new)))
    return rows.replace(old, new)


def _sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def _inserts(db):
    for table in tables(db):
        rows = db.execute(f"SELECT {'rowid, ' if table == 'index_stems' else ''}* FROM {table}")
        columns = ", ".join(column[0] for column in rows.description)
        values = ",\n".join(f"  ({', '.join(map(_literal, row))})" for row in rows)
        assert values, f"{table} is empty"
        yield f"INSERT INTO {table} ({columns}) VALUES\n{values};\n"


def _literal(value):
    if isinstance(value, bytes):
        return f"CAST({_literal(value.decode())} AS BLOB)"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else repr(value)
