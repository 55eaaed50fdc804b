"""What the commands that run several steps share."""

import contextlib
import sqlite3
import sys
import time
from collections.abc import Iterator

from filelock import Timeout

from core import state
from core.config import Config
from core.errors import Failed, Held, UsageError
from core.execute import execute
from core.run import Outcome
from core.schedule.steps import Step
from core.terminal import WIDEST_NAME, table

# The steps say so themselves when the state is broken, and the brief must still go out.
STATE_ERRORS = (OSError, sqlite3.Error, Failed)


def run_step(config: Config, step: Step) -> Outcome:
    options = {flag.removeprefix("--").replace("-", "_"): True for flag in step.flags}
    start = time.monotonic()
    try:
        outcome = execute(config, step, **options)
    except UsageError as error:
        outcome = Outcome(step.name, "failed", str(error))
    if sys.stderr.isatty():
        row = (outcome.status, step.name, f"{outcome.summary} ({time.monotonic() - start:.0f} s)")
        print(table([row], sys.stderr, WIDEST_NAME), file=sys.stderr)
    return outcome


@contextlib.contextmanager
def only_night(config: Config) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(*STATE_ERRORS):
            try:
                stack.enter_context(state.lock(config.state, "night").acquire(timeout=0))
            except Timeout:
                raise Held("Another night is still going.") from None
        yield


def opened(config: Config) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(state.open_state(config.state, max_wait=5))
