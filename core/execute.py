"""The one wrapper around every step: lock, time budget, run record, log file and outcome."""

import logging
import pkgutil
import sqlite3
import sys
import time
from contextlib import ExitStack, suppress
from logging.handlers import RotatingFileHandler
from typing import Any

from filelock import Timeout

from core import macos, state, state_loss
from core.config import Config
from core.errors import Failed, Held, UsageError
from core.run import Outcome, Run, log
from core.schedule import markers
from core.schedule.steps import Step
from core.state import runs
from core.text.secrets import mask

LOG_BYTES = 500_000
TROUBLES_SHOWN = 3


def execute(config: Config, step: Step, **arguments: Any) -> Outcome:
    """Run a step. Its work function takes the Run and `arguments`, and returns a one-line summary."""
    with macos.awake(), ExitStack() as stack:
        state_error = ""
        try:
            if not _take_lock(config, step, stack):
                markers.leave(config, step, "gave-way")
                return Outcome(step.name, "held", "Another run of this step is still going.")
            _open_log(config, step, stack)
            db = state.open_state(config.state, max_wait=5 if step.resilient else 60)
            stack.callback(db.close)
            run_id = runs.begin(db, step.name, one_off=step.one_off)
        except (OSError, sqlite3.Error, Failed) as error:
            state_error = state_trouble(config, error)
            markers.leave(config, step, "unrecorded")
            if not step.resilient:
                return Outcome(step.name, "failed", state_error)
            db = state.connect(":memory:")
            run_id = runs.begin(db, step.name, one_off=step.one_off)
        run = Run(config, step, db, run_id, Outcome(step.name), time.monotonic() + step.budget, state_error)
        stack.callback(run.close)
        _finish(run, _work(run, arguments))
        return run.outcome


def _take_lock(config: Config, step: Step, stack: ExitStack) -> bool:
    try:
        # Long enough to outlast a look by `is_running`.
        stack.enter_context(state.lock(config.state, step.slug).acquire(timeout=0.5))
    except Timeout:
        return False
    return True


class _MaskingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return mask(super().format(record))


def _open_log(config: Config, step: Step, stack: ExitStack) -> None:
    file = state.private_folder(config.state, "logs") / f"{step.slug}.log"
    handler = RotatingFileHandler(file, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8", errors="replace")
    file.chmod(0o600)
    handler.setFormatter(_MaskingFormatter("%(asctime)s %(levelname)s %(message)s"))
    # A full disk must not turn every log line into a traceback.
    logging.raiseExceptions = False
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    stack.callback(_close_log, handler)


def _close_log(handler: logging.Handler) -> None:
    log.removeHandler(handler)
    try:
        handler.close()
    except OSError as error:
        print(f"The log could not be written: {error}", file=sys.stderr)


def _work(run: Run, arguments: dict[str, Any]) -> str:
    try:
        # A database that cannot be used is the step's to report, and must not stop the brief.
        with suppress(sqlite3.Error):
            state_loss.recover(run)
        return str(pkgutil.resolve_name(run.step.work)(run, **arguments))
    except UsageError:
        # The run is not kept, or the brief would report a mistyped command as a failure.
        runs.forget(run.db, run.id)
        raise
    except Held as error:
        run.hold(str(error))
    except KeyboardInterrupt:
        # Recorded, so that the brief does not take it for a kill.
        run.hold("Interrupted")
        _finish(run, "")
        raise
    except (Failed, OSError) as error:
        run.fail(str(error))
    except sqlite3.Error as error:
        log.exception("the state could not be used")
        run.fail(state_trouble(run.config, error))
    except Exception as error:
        log.exception("the step crashed")
        run.fail(f"Crashed: {error!r}. The trace is in {run.config.state / 'logs' / run.step.slug}.log.")
    return ""


def _finish(run: Run, summary: str) -> None:
    outcome = run.outcome
    parts = [summary, *run.troubles[:TROUBLES_SHOWN]]
    if len(run.troubles) > TROUBLES_SHOWN:
        parts.append(f"{len(run.troubles) - TROUBLES_SHOWN} more in the log")
    outcome.summary = mask(" ".join(part if part[-1] in ".?" else f"{part}." for part in parts if part))
    log.info("%s: %s", outcome.status, outcome.summary)
    try:
        runs.finish(run.db, run.id, outcome.status, outcome.summary, run.facts)
    except sqlite3.Error as error:
        markers.leave(run.config, run.step, "unrecorded")
        if not run.step.resilient and outcome.status != "failed":
            outcome.status = "failed"
            outcome.summary += " " + state_trouble(run.config, error)


def state_trouble(config: Config, error: Exception) -> str:
    if isinstance(error, Failed):
        return str(error)
    return (
        f"The state in {config.state} cannot be used: {error}. Check free space and permissions; "
        f"if {state.DATABASE} is damaged, restore it or move it aside."
    )
