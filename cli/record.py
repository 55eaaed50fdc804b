"""`record`: runs another program's cron job, so that its failures and absences reach the brief."""

import contextlib
import sqlite3
import sys
import time
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from cli.running import STATE_ERRORS, opened
from core import process, state
from core.clock import DAY
from core.config.fields import Seconds
from core.config.load import load
from core.errors import UsageError
from core.run import Outcome
from core.schedule import recorded_jobs
from core.state import runs
from core.text.phrases import one_line

# As the shell reports them.
NOT_STARTED = 127
SIGNALLED = 128
# The brief looks back two weeks, and a job that runs every minute must not fill the disk.
KEPT_SECONDS = 35 * DAY
KEPT_RUNS = 10


def record(
    name: str, config_file: Path | None, job: str, every: str | None, forget: bool, words: list[str]
) -> Outcome:
    step = f"job {one_line(job)}"
    if forget and not words:
        return _forget(name, config_file, step)
    if forget or not words or not one_line(job):
        raise UsageError("Write it as `nightlanes record NAME [--every 24h] -- COMMAND`, or `NAME --forget`.")
    with contextlib.ExitStack() as stack:
        db = run_id = None
        try:
            config = load(config_file)
            db = stack.enter_context(opened(config))
            alone = not recorded_jobs.is_running(config.state, step)
            stack.enter_context(recorded_jobs.running(config.state, step))
            run_id = _begin(db, step, _interval(every), alone)
        except (UsageError, *STATE_ERRORS) as error:
            # The command runs even if it cannot be recorded.
            _warn(error)
        code, summary = _run(words)
        outcome = Outcome(name, "failed" if code else "ok", summary, extra={"exit_code": code})
        if db and run_id:
            try:
                runs.finish(db, run_id, outcome.status, summary)
            except sqlite3.Error as error:
                _warn(error)
    return outcome


def _run(words: list[str]) -> tuple[int, str]:
    # Only the program's name is kept, as its arguments may hold a password.
    program = one_line(Path(words[0]).name)
    try:
        code = process.run_attached(words)
    except process.ProcessError as error:
        print(f"nightlanes record: {error}", file=sys.stderr)
        return NOT_STARTED, f"{one_line(str(error))}."
    if code < 0:
        return SIGNALLED - code, f"{program} was stopped by signal {-code}."
    return code, f"{program} ended with code {code}."


def _interval(every: str | None) -> float | None:
    if every is None:
        return None
    try:
        # A bare number could be meant as hours.
        return float(TypeAdapter(Seconds).validate_python(every))
    except ValidationError:
        print(
            f"nightlanes record: --every {every} is ignored: write it like 20m, 24h or 7d.", file=sys.stderr
        )
        return None


def _begin(db: sqlite3.Connection, step: str, every: float | None, alone: bool) -> int:
    with state.transaction(db):
        runs.prune(db, time.time() - KEPT_SECONDS, KEPT_RUNS, step)
        # A run by hand, without --every, leaves the stated interval.
        db.execute(
            """INSERT INTO jobs (step, every)
               VALUES (?1, ?2) ON CONFLICT DO UPDATE SET every = coalesce(?2, every)""",
            (step, every),
        )
        return runs.begin(db, step, alone=alone)


def _forget(name: str, config_file: Path | None, step: str) -> Outcome:
    with opened(load(config_file)) as db, state.transaction(db):
        if not db.execute("DELETE FROM jobs WHERE step = ?", (step,)).rowcount:
            raise UsageError(f"There is no recorded {step}. `nightlanes status` lists them.")
        runs.forget_step(db, step)
    return Outcome(name, summary=f"The {step} is no longer watched.")


def _warn(error: Exception) -> None:
    print(f"nightlanes record: this run is not recorded: {error}", file=sys.stderr)
