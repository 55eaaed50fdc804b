"""Whether the state is sound, private, and has room."""

import shutil
import sqlite3

from brief.doctor.check import Check
from core.run import Run
from core.state import DATABASE
from facts.probes.shared import size

LEAST_FREE = 200e6


def checks(run: Run) -> list[Check]:
    folder = run.config.state
    if run.state_error:
        return [Check.of("state", "FAIL", run.state_error)]
    try:
        (verdict,) = run.db.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        text = f"{folder / DATABASE} is damaged ({verdict}). Restore it, or move it aside to have it rebuilt."
        return [Check.of("state", "FAIL", text)]
    free = shutil.disk_usage(folder).free
    if free < LEAST_FREE:
        return [Check.of("state", "WARN", f"Only {size(free)} is free for {folder}. Make room on that disk.")]
    if folder.resolve().is_relative_to(run.config.vault.resolve()):
        text = f"{folder} is inside the vault, where syncing can damage it. Move it, and correct `state`."
        return [Check.of("state", "WARN", text)]
    length = (folder / DATABASE).stat().st_size
    return [Check.of("state", "OK", f"{folder} is sound: {size(length)}, with {size(free)} free.")]
