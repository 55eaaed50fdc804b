"""Probes that ask another program: the service manager, or any Nagios plug-in."""

import os
import re
import sys
from collections.abc import Mapping
from fnmatch import fnmatchcase

from core import process
from core.config import Config
from core.config.probes import CommandProbe, ServicesProbe
from core.fact import Fact, Level
from core.text.phrases import count
from facts.probes.shared import Unknown, some

MAX_OUTPUT = 4 * 1024 * 1024
NAGIOS_LEVELS: dict[int, Level] = {0: "OK", 1: "WARN", 2: "FAIL"}


def command(probe: CommandProbe, config: Config) -> list[Fact]:
    folder = config.file.parent if config.file else None
    done = process.run(probe.run, timeout=probe.timeout, cwd=folder, limit=MAX_OUTPUT)
    if done.cut:
        raise Unknown(f"{probe.run[0]} printed over 4 MB, and was stopped")
    # By the convention, the first line is for people, and what follows a bar is for graphs.
    said = (done.text.strip() or done.err).partition("\n")[0].partition("|")[0].strip()
    level = NAGIOS_LEVELS.get(done.code, "UNKNOWN")
    if level == "OK" and not said:
        raise Unknown(f"{probe.run[0]} ended with code 0 but printed nothing: make it say what it checked")
    return [Fact(probe.name, level, said or f"{probe.run[0]} ended with code {done.code}")]


def services(probe: ServicesProbe, config: Config) -> list[Fact]:
    has_failed = _launchd(probe) if sys.platform == "darwin" else _systemd(probe)
    names = [name for name in has_failed if _fits(name, probe.match) and not _fits(name, probe.ignore)]
    failed = [name for name in names if has_failed[name]]
    if failed:
        return [Fact(probe.name, "FAIL", f"{len(failed)} of {len(names)} failed: {some(failed)}")]
    if absent := [pattern for pattern in probe.match if not any(_fits(name, [pattern]) for name in names)]:
        raise Unknown(f"no loaded service matches {some(absent)}")
    return [Fact(probe.name, "OK", f"{count(len(names), 'service')}, none failed")]


def output_of(words: list[str], timeout: float, env: Mapping[str, str] | None = None) -> str:
    done = process.run(words, timeout=timeout, env=env, limit=MAX_OUTPUT)
    if done.code:
        raise Unknown(f"{words[0]} ended with code {done.code}: {done.err or done.text}")
    return done.text


def _fits(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(form, p) for p in patterns for form in (name, name.removesuffix(".service")))


def _systemd(probe: ServicesProbe) -> dict[str, bool]:
    scope = "--user" if probe.user else "--system"
    # Cron does not set this, and without it the user's own manager cannot be found.
    env = {"XDG_RUNTIME_DIR": f"/run/user/{os.getuid()}", **os.environ, "LC_ALL": "C"}
    words = ["systemctl", scope, "list-units", "--all", "--plain", "--full", "--no-legend", "--no-pager"]
    rows = [line.lstrip("●* ").split() for line in output_of(words, probe.timeout, env).splitlines()]
    return {
        row[0]: row[2] == "failed"
        for row in rows
        if len(row) >= 4 and (row[2] == "failed" or (row[1] == "loaded" and not row[0].endswith(".device")))
    }


def _launchd(probe: ServicesProbe) -> dict[str, bool]:
    rows = [line.split("\t") for line in output_of(["launchctl", "list"], probe.timeout).splitlines()[1:]]
    # Under cron, that list is of another session than the one with the person's own agents.
    session = process.run(
        ["launchctl", "print", f"gui/{os.getuid()}"], timeout=probe.timeout, limit=MAX_OUTPUT
    )
    if table := re.search(r"(?ms)^\s*services = \{$(.*?)^\s*\}", session.text):
        rows += re.findall(r"(?m)^\s*(\S+)[ \t]+(-|-?\d+|\(\w+\))[ \t]+(\S.*)$", table[1])
    # A job that is running again has got over its last exit code. "(pe)" and the like are no failures.
    return {
        row[2]: row[0] in ("-", "0") and row[1].lstrip("-").isdecimal() and int(row[1]) != 0
        for row in rows
        if len(row) == 3
    }
