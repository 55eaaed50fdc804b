"""Other programs' cron jobs, which `record` wraps: whether one is going, and how often it runs."""

import fcntl
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from core.clock import DAY
from core.files import sha256
from core.state import private_folder, runs

# Cron starts a job at most once a minute, so a shorter gap is a retry or a trial.
SHORTEST_GAP = 50
# Long enough to hold two weekends of a job that runs on weekdays.
LEARNING_SECONDS = 15 * DAY
FEWEST_GAPS = 2


@contextmanager
def running(state: Path, name: str) -> Iterator[None]:
    """Mark a job as going until this process ends. Shared, because a job may overlap itself."""
    with _lock_file(state, name).open("a") as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        yield


def is_running(state: Path, name: str) -> bool:
    with _lock_file(state, name).open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def learnt_interval(db: sqlite3.Connection, name: str) -> float | None:
    """Return the longest recent gap between unattended starts; None until there are enough."""
    gaps: list[float] = []
    covered = 0.0
    for later, earlier in pairwise(runs.unattended_starts(db, name)):
        if len(gaps) >= FEWEST_GAPS and covered > LEARNING_SECONDS:
            break
        covered += later - earlier
        if later - earlier >= SHORTEST_GAP:
            gaps.append(later - earlier)
    return max(gaps) if len(gaps) >= FEWEST_GAPS else None


def _lock_file(state: Path, name: str) -> Path:
    return private_folder(state, "locks") / f"job-{sha256(name.encode())[:16]}.lock"
