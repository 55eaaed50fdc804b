"""When each step and recorded job was last due, and whether it has run since."""

import contextlib
import datetime as dt
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass

from cronsim import CronSim
from filelock import Timeout

from core import clock, state
from core.config import Config
from core.schedule import recorded_jobs
from core.schedule.steps import MINUTE, Step, night
from core.state import runs
from core.state.runs import RunRecord

# How late a start may be before it counts as missed.
GRACE = 5 * MINUTE
# A job's allowance grows with its interval, up to a little over the hour of a clock change.
LONGEST_JOB_GRACE = 75 * MINUTE


@dataclass(frozen=True)
class StepStatus:
    # "review", "lane action-items", "job backup".
    name: str
    # When it was last due; None if it has not been since it was set up.
    due: float | None
    # A run whose process has died is never "running" here.
    last: RunRecord | None
    missed: bool
    # A job's interval in seconds, stated or learnt.
    every: float | None = None


def last_due(schedule: str, now: float) -> float:
    """Return the latest time that cron would have started this schedule; 0 if there is none."""
    # By the wall clock, as cron counts. A time that a clock change repeats is due the first time round.
    times = CronSim(schedule, dt.datetime.fromtimestamp(now + 1), reverse=True)
    return next((each.timestamp() for each in times if each.timestamp() <= now), 0)


def next_due(schedule: str, now: float) -> float | None:
    times = CronSim(schedule, dt.datetime.fromtimestamp(now))
    return next((each.timestamp() for each in times if each.timestamp() > now), None)


def is_nightly(step: Step) -> bool:
    return step.schedule.split()[2:] == ["*", "*", "*"]


def is_running(config: Config, step: Step) -> bool:
    try:
        with state.lock(config.state, step.slug).acquire(timeout=0):
            return False
    except Timeout:
        return True


def has_run_since(last: RunRecord | None, moment: float) -> bool:
    # A run that was going at that moment held the lock, so it stands for the one that cron started.
    return last is not None and (last.status == "running" or _ended(last) >= moment)


def _ended(run: RunRecord) -> float:
    # The clock may have jumped ahead while it ran.
    return run.finished if run.finished and run.finished <= time.time() + clock.SLACK else run.started


def statuses(db: sqlite3.Connection, config: Config) -> list[StepStatus]:
    """Return the steps of the night, in order, and then the recorded jobs."""
    return step_statuses(db, config) + job_statuses(db, config)


def step_statuses(db: sqlite3.Connection, config: Config) -> list[StepStatus]:
    now = time.time()
    since = expected_since(db, config)
    found = []
    for step in night(config):
        last = _last_run(db, step.name, is_running(config, step))
        due = last_due(step.schedule, now - GRACE)
        if due < since[step.name]:
            found.append(StepStatus(step.name, None, last, missed=False))
        else:
            found.append(StepStatus(step.name, due, last, missed=not has_run_since(last, due)))
    return found


def job_statuses(db: sqlite3.Connection, config: Config) -> list[StepStatus]:
    now = time.time()
    found = []
    for name, stated in db.execute("SELECT step, every FROM jobs ORDER BY step").fetchall():
        last = _last_run(db, name, recorded_jobs.is_running(config.state, name))
        every = stated or recorded_jobs.learnt_interval(db, name)
        if last and every and last.started + every <= now:
            due = last.started + every
            grace = min(max(every / 10, GRACE), LONGEST_JOB_GRACE)
            # A job that hangs past its next turn is as absent as one that never started.
            found.append(StepStatus(name, due, last, missed=now > due + grace, every=every))
        else:
            found.append(StepStatus(name, None, last, missed=False, every=every))
    return found


def expected_since(db: sqlite3.Connection, config: Config) -> dict[str, float]:
    """Return from when each step has been expected, and remember the steps that are new."""
    known = {row["step"]: tuple(row) for row in db.execute("SELECT step, schedule, since FROM expected")}
    rows = {}
    for step in night(config):
        row = known.get(step.name)
        # A start in the future, from a clock that was wrong, would excuse every missed night until then.
        if row is None or row[1] != step.schedule or row[2] > time.time() + clock.SLACK:
            row = (step.name, step.schedule, time.time() if known else _first_expected(db, config, step))
        rows[step.name] = row
    if rows != known:
        # If the rows cannot be saved, as on a full disk, the answer is still right.
        with contextlib.suppress(sqlite3.OperationalError), state.transaction(db):
            db.execute("DELETE FROM expected")
            db.executemany("INSERT INTO expected (step, schedule, since) VALUES (?, ?, ?)", rows.values())
    return {name: since for name, _, since in rows.values()}


def expect_from_now(db: sqlite3.Connection, config: Config, steps: Sequence[Step]) -> None:
    """Count no earlier due time of these steps as missed."""
    expected_since(db, config)
    db.executemany("UPDATE expected SET since = ? WHERE step = ?", [(time.time(), s.name) for s in steps])


def _first_expected(db: sqlite3.Connection, config: Config, step: Step) -> float:
    """Date a step of a night that was never installed or looked at, such as one in a hand-written crontab."""
    own, earliest = runs.first_starts(db, step.name)
    if own or not (earliest and config.file):
        return float(own or time.time())
    return max(float(earliest), config.file.stat().st_mtime)


def _last_run(db: sqlite3.Connection, name: str, alive: bool) -> RunRecord | None:
    last = next(iter(runs.of_step(db, name, most=1)), None)
    if last and last.status == "running" and not alive:
        return last._replace(status="killed")
    return last
