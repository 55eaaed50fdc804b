"""The night as cron lines, and the one marked block of the user's crontab that holds them."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from core import macos, process
from core.config import Config
from core.config.probes import CommandProbe
from core.errors import Failed, UsageError
from core.git import GitError, git
from core.schedule.steps import MINUTE, Step, night

BEGIN = "# BEGIN nightlanes (`nightlanes schedule --install` rewrites this block)"
END = "# END nightlanes"
# At minutes on which no step starts.
CATCH_UP = Step("night", "", "12,42 * * * *", flags=("--catch-up",))
CRON_PATH = ["/usr/bin", "/bin"]
# Places, never secrets: a crontab's commands are written to the system log.
KEPT_VARIABLES = [
    "HF_HOME",
    "HF_HUB_CACHE",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "GNUPGHOME",
    "PASSWORD_STORE_DIR",
    "KUBECONFIG",
    "DOCKER_HOST",
]
# Vixie cron, on Debian and macOS, reads no more than 1,000 bytes of a command.
LONGEST_COMMAND = 990
# In minutes. A step earlier than this before the brief belongs to the day, and is not stayed awake for.
LONGEST_NIGHT = 12 * 60


def block(config: Config, launcher: Sequence[str], *, on_mac: bool) -> list[str]:
    """Return the marked lines. `launcher` is what stands before each step's own words."""
    lines = [BEGIN, *(_staying_awake(night(config)) if on_mac else [])]
    for step in [*night(config), CATCH_UP]:
        if step is CATCH_UP:
            lines.append("# Cron skips what falls due while the machine sleeps. This runs it afterwards.")
        command = " ".join(quote(word) for word in [*launcher, *step.command])
        if len(os.fsencode(command)) > LONGEST_COMMAND:
            raise UsageError(f"Cron takes 1,000 characters a command. Use shorter paths than in: {command}")
        lines.append(f"{step.schedule:<13} {command}")
    return [*lines, END]


def _staying_awake(steps: list[Step]) -> list[str]:
    """Return the lines that keep a Mac awake between the steps. Each step sees to that while it runs."""
    starts = {}
    for step in steps:
        minute, hour = step.schedule.split()[:2]
        if minute.isdigit() and hour.isdigit():
            starts[step.name] = int(hour) * 60 + int(minute)
    if "brief" not in starts:
        return []
    leads = [(starts["brief"] - start) % (24 * 60) for start in starts.values()]
    length = max(lead for lead in leads if lead <= LONGEST_NIGHT)
    hours, minutes = divmod((starts["brief"] - length) % (24 * 60), 60)
    schedule = f"{minutes} {hours} * * *"
    return [
        "# On mains power, this keeps the Mac awake until the brief has started.",
        f"{schedule:<13} {macos.CAFFEINATE} -s -t {(length + 2) * MINUTE}",
    ]


def launcher_for(config: Config) -> list[str]:
    script = Path(sys.executable).with_name("nightlanes")
    program = [str(script)] if script.exists() else [sys.executable, "-P", "-m", "cli.main"]
    settings = [f"{name}={os.environ[name]}" for name in KEPT_VARIABLES if os.environ.get(name)]
    if folders := program_folders(config):
        settings.append(f"PATH={os.pathsep.join(folders + CRON_PATH)}")
    # Set on each line, since a variable of the crontab would reach the person's own jobs below.
    environment = ["/usr/bin/env", *settings] if settings else []
    if settings and "=" in program[0]:
        # env would take the program for one more setting.
        environment += ["/bin/sh", "-c", 'exec "$0" "$@"']
    return [*environment, *program, "--config", str(config.file), "--quiet"]


def quote(word: str) -> str:
    """Quote a word for cron, which cuts a command at %, and then for the shell."""
    if re.search(r"[\x00-\x1f\x7f]", word):
        raise UsageError(f"Cron cannot take the line break or control character in {word!r}. Rename it.")
    # Crons disagree on backslashes, except before a quote; and outside quotes \% is right for all of them.
    return r"\%".join(shlex.quote(part).replace("\\", "\\''") if part else "" for part in word.split("%"))


def program_folders(config: Config) -> list[str]:
    """Return the folders outside cron's own PATH that hold a program the night may start."""
    commands = [" ".join(probe.run) for probe in config.probes if isinstance(probe, CommandProbe)]
    commands += config.brief.command or []
    commands += config.mail.password_command if config.mail else []
    commands += _git_filters(config)
    # Every word, so that the programs inside `sh -c "…"` are found too.
    words = ["git", "nvidia-smi", *(w for c in commands for w in re.findall(r"[\w./+-]+", c) if "/" not in w)]
    # `git lfs` starts `git-lfs`.
    words += [f"git-{word}" for word in words]
    folders = {str(Path(found).parent) for word in words if (found := shutil.which(word))}
    wanted = [folder for folder in map(os.path.normpath, os.get_exec_path()) if folder in folders]
    return [folder for folder in dict.fromkeys(wanted) if folder.startswith("/") and folder not in CRON_PATH]


def _git_filters(config: Config) -> list[str]:
    """Return the commands through which git passes files, such as git-crypt's and git-lfs's."""
    sentinel = config.lanes.get("codebase-sentinel")
    commands = []
    for folder in [config.vault, *(sentinel.sources if sentinel else [])]:
        with suppress(GitError):
            pattern = r"^(filter\..*\.(clean|smudge|process)|diff\..*\.textconv)$"
            settings = git(folder, "config", "--get-regexp", pattern, timeout=5).text
            commands += [line.partition(" ")[2] for line in settings.splitlines()]
    return commands


def read() -> list[str]:
    done = _crontab("-l")
    if done.code and not re.search("no crontab|No such file", done.err):
        # Taking this for an empty crontab would wipe the real one.
        raise Failed(f"The crontab cannot be read: {done.err or f'code {done.code}'}")
    return os.fsdecode(done.out).removesuffix("\n").split("\n") if done.out and not done.code else []


def write(lines: list[str]) -> None:
    # Never empty: some crontabs ask for confirmation then.
    done = _crontab("-", os.fsencode("\n".join(lines) + "\n"))
    if done.code:
        raise Failed(f"The crontab was not changed: {done.err or f'code {done.code}'}")


def split(lines: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Return the lines before the marked block, those of the block, and those after it."""
    begins = [index for index, line in enumerate(lines) if line.startswith("# BEGIN nightlanes")]
    ends = [index for index, line in enumerate(lines) if line.strip() == END]
    if not begins and not ends:
        return lines, [], []
    if len(begins) != 1 or len(ends) != 1 or ends < begins:
        raise Failed(
            f"The crontab needs one `# BEGIN nightlanes` line with one `{END}` below it, or neither. "
            "Mend it with `crontab -e`."
        )
    return lines[: begins[0]], lines[begins[0] : ends[0] + 1], lines[ends[0] + 1 :]


def is_for(lines: list[str], config: Config) -> bool:
    return any(f" --config {quote(str(config.file))} " in line for line in lines)


def has_line(lines: list[str], config: Config, step: Step) -> bool:
    """Whether one of the lines starts this step of this config at its time."""
    return any(
        line.split()[:5] == step.schedule.split()
        and is_for([line], config)
        and f" --quiet {' '.join(step.command)} " in f"{line} "
        for line in lines
    )


def own_lines(lines: list[str]) -> list[str]:
    """Return the lines, marked or not, that start a night or its brief."""
    starts = re.compile(r"\s*[\d*@].*nightlanes'? (.* )?(night|brief)( |$)")
    return [line for line in lines if starts.match(line) and " record " not in line]


def _crontab(option: str, stdin: bytes = b"") -> process.Finished:
    try:
        return process.run(["crontab", option], timeout=30, stdin=stdin, env={**os.environ, "LC_ALL": "C"})
    except process.ProcessError as error:
        raise Failed(f"{error}. Install cron, or start `nightlanes night` from another scheduler.") from None
