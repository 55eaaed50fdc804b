"""The `doctor` step: checks the set-up, and gives the fix for each problem. It sends no prompt."""

import sqlite3
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

from autocommit.repository import git_facts
from brief.delivery.channel import Channel, DeliveryError
from brief.delivery.channels import channels_of
from brief.doctor import folders, models, schedule, state
from brief.doctor.check import Check
from core import deadline, macos
from core.config import Config
from core.fact import PROBLEMS
from core.run import Run
from core.state import runs
from core.terminal import table
from core.text.phrases import count
from core.text.secrets import mask
from facts.probes.shared import explain

# For all checks together. They run at once, so that one that hangs hides no other.
SECONDS = 25


def doctor(run: Run, for_brief: bool = False) -> str:
    checks = _checks(run, for_brief)
    problems = [check for check in checks if check.fact.level in PROBLEMS]
    said = _said_by_steps(run.db)
    for check in checks:
        repeated = check.in_brief or (check.subject and any(check.subject in text for text in said))
        if check.fact.level in PROBLEMS and not repeated:
            run.note(check.fact.name, "INFO" if check.by_choice else check.fact.level, check.fact.text)
    run.outcome.extra["checks"] = [asdict(check.fact) | {"text": mask(check.fact.text)} for check in checks]
    summary = f"{count(len(checks), 'check')}, " + (
        count(len(problems), "problem") if problems else "no problems"
    )
    if for_brief:
        return summary
    if any(check.fact.level != "WARN" for check in problems):
        run.outcome.status = "failed"
    if sys.stdout.isatty():
        run.outcome.text = _listing(checks) + ("" if run.outcome.status == "failed" else f"\n\n{summary}.")
        return summary
    return " ".join([f"{summary}.", *(f"{each.fact.name}: {each.fact.text}" for each in problems)])


def _checks(run: Run, for_brief: bool) -> list[Check]:
    config = run.config
    missed = macos.is_mac() and not for_brief and schedule.has_missed(run.db, config)
    groups: dict[str, Callable[[], list[Check]]] = {
        "config": partial(_config, config),
        **folders.checks(config, {} if for_brief else folders.seen_unattended(run.db)),
        "models": partial(models.checks, config, models.grades(run.db)),
        "vault git": partial(_git, config),
        **{channel.name: partial(_channel, channel) for channel in channels_of(config)},
        "schedule": partial(schedule.checks, config, for_brief, missed),
    }
    end = time.monotonic() + min(SECONDS, run.seconds_left())
    tasks = {name: deadline.start(group) for name, group in groups.items()}
    last = state.checks(run)
    checks = []
    for name, task in tasks.items():
        try:
            checks += task.result(end - time.monotonic())
        except TimeoutError:
            checks.append(Check.of(name, "UNKNOWN", "No answer in time. Is a disk or a server hanging?"))
        except Exception as error:  # whatever went wrong costs this check alone
            checks.append(Check.of(name, "UNKNOWN", f"Could not be checked: {explain(error)}"))
    return checks + last


def _config(config: Config) -> list[Check]:
    checks = [Check.of("config", "OK", f"{config.file} is valid.")]
    has_key = any(model.api_key for model in config.models.values())
    if config.file and has_key and config.file.stat().st_mode & 0o044:
        text = f"Other users can read the API key in the config. Run `chmod 600 {config.file}`."
        checks.append(Check.of("config permissions", "WARN", text))
    if not config.lanes:
        text = "No lane is set up, so no meetings are read. Add `lanes: {action-items: {sources: [FOLDER]}}`."
        checks.append(Check.of("lanes", "INFO", text))
    if not channels_of(config):
        text = "Not set up, so the brief is only a vault note. Add a `mail` section."
        checks.append(Check.of("mail", "INFO", text))
    return checks


def _git(config: Config) -> list[Check]:
    # Autocommit tells of an obstacle itself, twenty minutes later, if it has anything to commit.
    return [
        Check(replace(fact, level="WARN"), by_choice=True)
        if fact.name == "obsidian-git"
        else Check(fact, in_brief=True)
        for fact in git_facts(config.vault)
    ]


def _channel(channel: Channel) -> list[Check]:
    try:
        return [Check.of(channel.name, "OK", channel.check())]
    except DeliveryError as error:
        # The brief finds this out when it is sent.
        return [Check.of(channel.name, "FAIL", str(error), subject=str(error).rstrip("."))]


def _said_by_steps(db: sqlite3.Connection) -> list[str]:
    """Return the problems that the latest runs of the other steps already bring to the brief."""
    said = []
    for last in runs.latest_of_each(db):
        if last.step == "doctor":
            continue
        if last.status in ("held", "failed"):
            said.append(last.summary)
        said += [fact.text for fact in runs.facts_of(db, last.id) if fact.level in PROBLEMS]
    return said


def _listing(checks: list[Check]) -> str:
    return table([(c.fact.level, c.fact.name, mask(c.fact.text)) for c in checks], sys.stdout)
