"""Whether the vault and the sources can be read, from here and as the scheduled runs found them."""

import errno
import os
import sqlite3
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from brief.doctor.check import Check
from core import clock
from core.config import Config
from core.state import runs
from facts.folders import DENIAL, MACOS_DENIAL, explain, list_files

# A run's record holds only its messages: ours, and the system's.
DENIALS = (DENIAL, MACOS_DENIAL, os.strerror(errno.EACCES), os.strerror(errno.EPERM))


def checks(config: Config, seen: dict[str, float]) -> dict[str, Callable[[], list[Check]]]:
    """Return a check for each place, so that one dead mount costs only its own."""
    sources = {source: None for lane in config.lanes.values() for source in lane.sources}
    sources |= dict.fromkeys(config.bookmarks.sources if config.bookmarks else [])
    namesakes = Counter(source.name for source in sources)
    places = {path: f"source {path.name if namesakes[path.name] == 1 else path}" for path in sources}
    if config.ingest:
        places[config.ingest.inbox] = "inbox"
    places = {config.vault: "vault"} | {path: name for path, name in places.items() if path != config.vault}
    return {name: partial(_place, config, name, path, seen) for path, name in places.items()}


def seen_unattended(db: sqlite3.Connection) -> dict[str, float]:
    """Return each refusal that a step met in its latest run away from a terminal, and when."""
    return {
        text: last.started
        for last in runs.latest_of_each(db, unattended=True)
        for text in (last.summary, *(fact.text for fact in runs.facts_of(db, last.id)))
        if any(denial in text for denial in DENIALS)
    }


def _place(config: Config, name: str, path: Path, seen: dict[str, float]) -> list[Check]:
    def problem(text: str) -> list[Check]:
        return [Check.of(name, "FAIL", text, subject=str(path))]

    if name == "inbox" and not os.path.lexists(path) and path.parent.is_dir():
        return [Check.of(name, "INFO", f"{path} does not exist yet. Create it, and drop files there.")]
    if trouble := _trouble(path):
        return problem(trouble)
    if name == "vault":
        target = config.home if config.home.exists() else path
        if not (target.is_dir() and os.access(target, os.W_OK | os.X_OK)):
            return problem(
                f"{target} is not a folder that this user can write to. Correct its owner or mode."
            )
    for text, moment in seen.items():
        if any(form in text for form in (f"{path}: ", f"{path} cannot be read", f"{path}'")):
            when = f"{clock.local(moment):%Y-%m-%d %H:%M}"
            text = (
                f"{path} can be read from here, but the scheduled run of {when} was refused. If that is not "
                "mended yet, give cron access; on macOS, Full Disk Access for /usr/sbin/cron."
            )
            return [Check.of(name, "WARN", text, in_brief=True)]
    return [Check.of(name, "OK", f"{path} can be read" + (" and written." if name == "vault" else "."))]


def _trouble(path: Path) -> str:
    try:
        if path.is_dir():
            next(path.iterdir(), None)
        elif path.is_file():
            path.open("rb").close()
        elif failures := list_files([path]).failures:
            return failures[0]
    except OSError as error:
        return f"{path}: {explain(error)}"
    return ""
