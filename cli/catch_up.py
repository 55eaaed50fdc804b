"""`night --catch-up`: runs what cron skipped while the machine was asleep or off."""

import contextlib
import sqlite3
import time
from dataclasses import replace
from pathlib import Path

from filelock import Timeout

from cli.brief import brief, sound_sections
from cli.running import STATE_ERRORS, only_night, opened, run_step
from core import state
from core.config import Config
from core.config.load import config_path, load
from core.errors import Held, UsageError
from core.run import Outcome
from core.schedule import due, steps
from core.schedule.due import is_running
from core.schedule.steps import MINUTE, Step
from core.state import runs

# Shared among the steps, because by day the person wants the machine.
BUDGET = 60 * MINUTE
MAX_WAIT = 5 * MINUTE
# Tries a day. More, with a wrong password, could get the account locked.
DELIVERY_TRIES = 4
# The later steps that take up a step's work. A lane's are under "lane".
FEEDS = {
    "lane": ["filter", "review", "lane report-qa"],
    "filter": ["review"],
    "bookmarks": ["ingest"],
}
ALWAYS_AFTER = ["autocommit", "brief"]


def run_missed(config_file: Path | None) -> list[Outcome]:
    try:
        config = load(config_file)
    except UsageError:
        # A machine that always sleeps through the brief's time would otherwise never tell of this.
        rest = sound_sections(config_path(config_file))
        if rest and "brief" in _missed(rest):
            return [brief("brief", config_file)]
        raise
    try:
        with only_night(config):
            return _run_missed(config)
    except Held:
        return []


def _run_missed(config: Config) -> list[Outcome]:
    night = steps.night(config)
    missed = _missed(config)
    # While cron's own steps are running, leave what was missed to the next check.
    if not missed or any(is_running(config, step) for step in night):
        return []
    wanted = [step for step in night if step.name in missed or _is_fed_by(step, missed)]
    share = min(BUDGET / sum(step.budget for step in wanted), 1)
    outcomes = []
    late: dict[str, float] = {}
    for step in wanted:
        # Asked at each turn, as cron goes on starting steps meanwhile.
        turn = due.last_due(step.schedule, time.time())
        fed = _is_fed_by(step, {name: moment for name, moment in late.items() if moment <= turn})
        if fed or step.name in _missed(config):
            _wait_for(config, step)
            budget = max(step.budget * share, min(step.budget, 2 * MINUTE))
            hurried = replace(step, budget=budget, max_wait=min(step.max_wait, MAX_WAIT))
            outcomes.append(run_step(config, hurried))
            late[step.name] = max(turn, missed.get(step.name, 0))
    return outcomes


def _is_fed_by(step: Step, late: dict[str, float]) -> bool:
    return any(step.name in ALWAYS_AFTER + FEEDS.get(name.split()[0], []) for name in late)


def _missed(config: Config) -> dict[str, float]:
    """Return when each missed step was due."""
    try:
        with opened(config) as db:
            statuses = due.step_statuses(db, config)
            missed = {
                each.name: each.due or 0 for each in statuses if each.missed or _is_undelivered(db, each)
            }
            return _retries(config, statuses) | missed
    except STATE_ERRORS:
        # Only the brief can tell of this, and its log shows whether it has today.
        turn = due.last_due(steps.named_step(config, "brief").schedule, time.time() - due.GRACE)
        log = config.state / "logs" / "brief.log"
        return {"brief": turn} if log.exists() and log.stat().st_mtime < turn else {}


def _retries(config: Config, statuses: list[due.StepStatus]) -> dict[str, float]:
    """A weekly step that ended badly is due again each night, at its usual hour."""
    retries = {}
    for step, step_status in zip(steps.night(config), statuses, strict=True):
        if step_status.last and step_status.last.status != "ok" and not due.is_nightly(step):
            turn = due.last_due(" ".join([*step.schedule.split()[:2], "* * *"]), time.time() - due.GRACE)
            if not due.has_run_since(step_status.last, turn):
                retries[step.name] = turn
    return retries


def _is_undelivered(db: sqlite3.Connection, step_status: due.StepStatus) -> bool:
    """A machine that has just woken often has no network yet, and one that restarts kills what runs."""
    last = step_status.last
    if step_status.name != "brief" or not (step_status.due and last and last.status in ("held", "killed")):
        return False
    # The outbox knows which channels have the brief already, so a try goes only to the others.
    return (
        sum(run.status != "ok" for run in runs.of_step(db, "brief", since=step_status.due)) < DELIVERY_TRIES
    )


def _wait_for(config: Config, step: Step) -> None:
    """Let a regular run of the step end: it began too early to see the late work."""
    with contextlib.suppress(Timeout), state.lock(config.state, step.slug).acquire(timeout=step.budget):
        pass
