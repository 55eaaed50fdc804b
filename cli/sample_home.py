"""Builds the demo's home: a small firm that makes bicycle lights, as of today."""

import datetime as dt
import email.utils
import hashlib
import os
import re
from pathlib import Path
from typing import Any

import yaml

from core import clock
from core.files import write_file
from core.git import git

SAMPLE = Path(__file__).with_name("sample")
BACKUP_AGE = dt.timedelta(hours=5)


def build(folder: Path, settings: dict[str, Any] | None = None) -> Path:
    """Fill the folder, and return the path of its config, to which `settings` are added."""
    now = clock.now()
    _copy(SAMPLE, folder, now, leave_out=SAMPLE / "history")
    backup = folder / "backups/nas.tar"
    backup.parent.mkdir()
    write_file(backup, bytes(10240))
    os.utime(backup, ((now - BACKUP_AGE).timestamp(),) * 2)
    _commit(folder / "vault", "Start the vault")
    for step, subject in (("1", "Look up orders"), ("2", "Fetch orders from the shop")):
        _copy(SAMPLE / "history" / step, folder / "shop", now)
        _commit(folder / "shop", subject)
    config = folder / "nightlanes.yaml"
    if settings:
        write_file(config, config.read_bytes() + yaml.safe_dump(settings, sort_keys=False).encode())
    return config


def _copy(origin: Path, folder: Path, now: dt.datetime, leave_out: Path | None = None) -> None:
    # The key is made here, so that no scanner takes the sample for a real leak.
    fillings = {
        "MAIL-DATE": email.utils.format_datetime(now - dt.timedelta(days=1)),
        "MADE-UP-KEY": hashlib.sha256(b"sample").hexdigest()[:40],
    }
    for file in origin.rglob("*"):
        if file.is_dir() or (leave_out and file.is_relative_to(leave_out)):
            continue
        name = file.relative_to(origin).as_posix().replace(".py.txt", ".py")
        target = folder / re.sub(r"DAY-(\d+)", lambda ago: str(now.date() - dt.timedelta(int(ago[1]))), name)
        target.parent.mkdir(parents=True, exist_ok=True)
        text = re.sub("|".join(fillings), lambda mark: fillings[mark[0]], file.read_text("utf-8"))
        write_file(target, text.encode())


def _commit(repository: Path, subject: str) -> None:
    git(repository, "init", "--quiet", "--initial-branch=main")
    git(repository, "add", "--all")
    identity = ("-c", "user.name=Omar", "-c", "user.email=omar@example.org")
    git(repository, *identity, "commit", "--quiet", "--no-gpg-sign", "-m", subject)
