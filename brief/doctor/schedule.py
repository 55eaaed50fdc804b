"""Whether cron will start this config's steps."""

import os
import shlex
import sqlite3
from contextlib import suppress
from pathlib import Path

import psutil

from brief.doctor.check import Check
from core import macos
from core.config import Config
from core.errors import Failed, UsageError
from core.fact import Level
from core.schedule import crontab, due, steps

INSTALL = "Run `nightlanes schedule --install`."
SWITCHED_OFF = (
    "Steps were due and have not run. If the Mac has been awake for half an hour, macOS has switched cron "
    "off: allow it in System Settings > General > Login Items."
)


def has_missed(db: sqlite3.Connection, config: Config) -> bool:
    with suppress(sqlite3.Error, OSError):
        return any(step.missed for step in due.step_statuses(db, config))
    return False


def checks(config: Config, unattended: bool, missed: bool) -> list[Check]:
    try:
        level, text = _schedule(config, unattended, missed)
    except (Failed, UsageError) as error:
        # Another scheduler may be starting the nights; the brief says so when none does.
        level, text = "INFO" if unattended else "WARN", str(error)
    return [Check.of("schedule", level, text)]


def _schedule(config: Config, unattended: bool, missed: bool) -> tuple[Level, str]:
    before, block, after = crontab.split(crontab.read())
    by_hand = crontab.own_lines(before + after)
    if not crontab.is_for(block, config):
        if by_hand:
            return "INFO", "The crontab starts nightlanes from lines of your own, which are not checked."
        return "INFO", f"Cron does not start this config's steps. {INSTALL}"
    night = steps.night(config)
    if stale := [step.name for step in night if not crontab.has_line(block, config, step)]:
        return "WARN", f"The crontab has no line, or another time, for {', '.join(stale)}. {INSTALL}"
    commands = [line for line in block if line.strip() and not line.startswith("#")]
    lanes = {line.partition(" --quiet lane ")[2].partition(" ")[0] for line in commands} - {""}
    if gone := sorted(lanes - config.lanes.keys()):
        return "WARN", f"The crontab still starts {', '.join(gone)}, which the config lacks. {INSTALL}"
    if not os.access(program := _program(commands[-1]), os.X_OK):
        return "FAIL", f"The crontab starts {program}, which is not there. {INSTALL}"
    if lacking := [
        each for each in crontab.program_folders(config) if crontab.quote(each) not in commands[-1]
    ]:
        return "WARN", f"The night needs programs in {', '.join(lacking)}, off cron's PATH. {INSTALL}"
    if macos.is_mac():
        # launchd starts cron by itself, and nothing short of root can ask whether it is allowed to.
        return ("WARN", SWITCHED_OFF) if missed else ("OK", f"The crontab has all {len(night)} steps.")
    if not unattended and not _cron_is_running():
        return "WARN", "No cron daemon is running. Start it, as with `sudo systemctl enable --now cron`."
    return "OK", f"Cron starts all {len(night)} steps."


def _program(line: str) -> Path:
    words = shlex.split(line.partition(" --config ")[0])
    return Path(next(word for word in reversed(words) if word.startswith("/") or word is words[0]))


def _cron_is_running() -> bool:
    names = (process.info["name"] for process in psutil.process_iter(["name"]))
    return any(name in ("cron", "crond", "fcron", "systemd-cron") for name in names)
