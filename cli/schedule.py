"""`schedule`: prints, installs or removes the night's cron lines."""

import os
from pathlib import Path

from cli.running import opened
from core import macos
from core.config import Config
from core.config.lanes import BUILTIN_LANES
from core.config.load import load
from core.run import Outcome
from core.schedule import crontab, due, steps
from core.text.phrases import count

EXAMPLE_HEADING = [
    "# Every step of a night, with made-up paths. Made by `nightlanes schedule --example`.",
    "# `nightlanes schedule` prints these lines for your own config, and `--install` installs them.",
]
EXAMPLE_LAUNCHER = [
    "/home/me/.local/bin/nightlanes",
    "--config",
    "/home/me/.config/nightlanes/nightlanes.yaml",
    "--quiet",
]


def schedule(name: str, config_file: Path | None, install: bool, remove: bool, example: bool) -> Outcome:
    if remove:
        # Without the config, which may be gone by now.
        return Outcome(name, summary=_remove())
    if example:
        lines = EXAMPLE_HEADING + crontab.block(_example_config(), EXAMPLE_LAUNCHER, on_mac=False)
    else:
        config = load(config_file)
        lines = crontab.block(config, crontab.launcher_for(config), on_mac=macos.is_mac())
    text = "\n".join(lines)
    if install and not example:
        return Outcome(name, summary=_install(config, lines), extra={"crontab": text})
    return Outcome(name, summary="Nothing was installed.", extra={"crontab": text}, text=text)


def _install(config: Config, lines: list[str]) -> str:
    before, old, after = crontab.split(crontab.read())
    night = steps.night(config)
    with opened(config) as db:
        if old != lines:
            crontab.write(before + lines + after)
        # A step that cron already had keeps its history, so that installing again hides no missed run.
        new = [step for step in night if not crontab.has_line(old, config, step)]
        due.expect_from_now(db, config, new)
    minute, hour = night[-1].schedule.split()[:2]
    summary = f"Installed {count(len(night), 'step')} and the catch-up line."
    if minute.isdigit() and hour.isdigit():
        summary += f" The brief is at {hour:0>2}:{minute:0>2}."
    if old and not crontab.is_for(old, config):
        summary += " They replace the lines of another config."
    if crontab.own_lines(before + after):
        summary += " Lines outside the block also start nightlanes: remove them with `crontab -e`."
    if config.mail and config.mail.password_env:
        summary += f" Cron does not see ${config.mail.password_env} unless the crontab sets it."
    if macos.is_mac():
        summary += " To read Documents, Desktop or iCloud Drive, /usr/sbin/cron needs Full Disk Access."
    return summary


def _remove() -> str:
    before, old, after = crontab.split(crontab.read())
    if not old:
        return "The crontab has no nightlanes block."
    crontab.write(before + after)
    return "Removed the nightlanes block from the crontab."


def _example_config() -> Config:
    lanes = {name: {"sources": [os.curdir]} for name in BUILTIN_LANES}
    settings = {"vault": os.curdir, "lanes": lanes, "ingest": {"inbox": os.curdir}, "bookmarks": {}}
    return Config.model_validate(settings)
