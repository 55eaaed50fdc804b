"""`night --catch-up`: runs what cron skipped while the machine was asleep or off."""

import contextlib
import time
from dataclasses import replace

from filelock import Timeout

from cli.night import STATE_ERRORS, only_night, opened, run_step
from core import due, state, steps
from core.config import Config
from core.errors import Held
from core.run import Outcome
from core.steps import MINUTE, Step
from core.wrapper import is_running

# Shared among the steps, because by day the person wants the machine.
BUDGET = 60 * MINUTE
PATIENCE = 5 * MINUTE
# The later steps that take up a step's work. A lane's are under "lane".
FEEDS = {
    "lane": ["filter", "review", "lane report-qa"],
    "filter": ["review"],
    "bookmarks": ["ingest"],
}
ALWAYS_AFTER = ["autocommit", "brief"]


def run_missed(config: Config) -> list[Outcome]:
    try:
        with only_night(config):
            return _run_missed(config)
    except Held:
        return []


def _run_missed(config: Config) -> list[Outcome]:
    night = steps.night(config)
    missed = _missed(config)
    # A regular line is at work, or about to start. The next check finds the rest.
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
            hurried = replace(step, budget=budget, patience=min(step.patience, PATIENCE))
            outcomes.append(run_step(config, hurried))
            late[step.name] = turn
    return outcomes


def _is_fed_by(step: Step, late: dict[str, float]) -> bool:
    return any(step.name in ALWAYS_AFTER + FEEDS.get(name.split()[0], []) for name in late)


def _missed(config: Config) -> dict[str, float]:
    """Return when each missed step was due."""
    try:
        with opened(config) as db:
            return {each.name: each.due or 0 for each in due.step_standings(db, config) if each.missed}
    except STATE_ERRORS:
        # Only the brief can tell of this, and its log shows whether it has today.
        turn = due.last_due(steps.named_step(config, "brief").schedule, time.time() - due.GRACE)
        log = config.state / "logs" / "brief.log"
        return {"brief": turn} if log.exists() and log.stat().st_mtime < turn else {}


def _wait_for(config: Config, step: Step) -> None:
    """Let a regular run of the step end: it began too early to see the late work."""
    with contextlib.suppress(Timeout), state.lock(config.state, step.slug).acquire(timeout=step.budget):
        pass
