"""`night`: every step once, in order."""

import contextlib
import time
from pathlib import Path

from cli.catch_up import run_missed
from cli.running import STATE_ERRORS, only_night, opened, run_step
from core.config import Config
from core.config.load import load
from core.run import Outcome, Status
from core.schedule import due, steps
from core.text.phrases import count, one_line

BEST_FIRST: list[Status] = ["ok", "held", "failed"]


def night(name: str, config_file: Path | None, every_lane: bool, catch_up: bool) -> Outcome:
    if catch_up:
        return summed_up(name, run_missed(config_file))
    return summed_up(name, run_night(load(config_file), every_lane=every_lane))


def run_night(config: Config, *, every_lane: bool = False) -> list[Outcome]:
    """Run each step once. A step that is not nightly runs if it is due or has never run."""
    outcomes = []
    with only_night(config):
        resting = [] if every_lane else _resting(config)
        chosen = [step for step in steps.night(config) if step.name not in resting]
        for position, step in enumerate(chosen):
            if step.name == "brief":
                # A step whose usual time came while this night was going was not missed.
                with contextlib.suppress(*STATE_ERRORS), opened(config) as db:
                    due.expect_from_now(db, config, chosen[:position])
            outcomes.append(run_step(config, step))
    return outcomes


def summed_up(name: str, outcomes: list[Outcome]) -> Outcome:
    status = BEST_FIRST[max((BEST_FIRST.index(outcome.status) for outcome in outcomes), default=0)]
    summary = f"Ran {count(len(outcomes), 'step')}." if outcomes else "Nothing to run."
    for outcome in outcomes:
        if outcome.status != "ok":
            summary += f" {outcome.step} {outcome.status}: {one_line(outcome.summary)}"
    reports = dict.fromkeys(report for outcome in outcomes for report in outcome.reports)
    each = [{"step": o.step, "status": o.status, "summary": o.summary} for o in outcomes]
    return Outcome(name, status, summary, list(reports), {"steps": each})


def _resting(config: Config) -> list[str]:
    """Name the steps that are on a day off."""
    try:
        with opened(config) as db:
            last = {step_status.name: step_status.last for step_status in due.step_statuses(db, config)}
    except STATE_ERRORS:
        return []
    # Today's turn counts as come, so that a night run early on Monday includes Monday's lane.
    midnight = time.mktime((*time.localtime()[:3], 0, 0, 0, 0, 0, -1))
    resting = []
    for step in steps.night(config):
        ran = last[step.name]
        if ran and ran.status == "ok" and not due.is_nightly(step):
            turn = min(due.last_due(step.schedule, midnight + 86399), midnight)
            if due.has_run_since(ran, turn):
                resting.append(step.name)
    return resting
