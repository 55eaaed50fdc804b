"""Runs real git with hooks, prompts and the caller's git variables switched off."""

import os
from collections.abc import Mapping
from pathlib import Path

from core import process

SAFE = ["--no-pager", "--literal-pathspecs", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"]
VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "LC_ALL": "C",
    # With no protocol allowed, nothing can be fetched or pushed.
    "GIT_ALLOW_PROTOCOL": "none",
}
# A file in the git folder, and what it shows to be under way.
UNFINISHED = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "MERGE_HEAD": "a merge",
    "SQUASH_MSG": "a squash merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "BISECT_LOG": "a bisect",
}


class GitError(Exception):
    """Git refused, or could not be run. The message is git's own."""


class NotARepository(GitError):
    """The folder is in no repository that git accepts."""


class Overtaken(GitError):
    """Another git moved the branch meanwhile."""


class GitLocked(GitError):
    """Another git is at work, or one that was killed left its lock."""

    def __init__(self, message: str, lock: Path) -> None:
        super().__init__(message)
        self.lock = lock


def git(
    repository: Path,
    *arguments: str,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    timeout: float = 60,
    limit: int = process.MAX_OUTPUT,
    check: bool = True,
) -> process.Finished:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    variables = {**inherited, **VARIABLES, **(env or {})}
    command = ["git", "-C", str(repository), *SAFE, *arguments]
    try:
        finished = process.run(command, timeout=timeout, env=variables, stdin=stdin, limit=limit)
    except process.ProcessError as error:
        raise GitError(str(error)) from None
    if check and finished.code and not finished.cut:
        raise GitError(finished.err or f"git ended with code {finished.code}")
    return finished


def under_way(git_folder: Path) -> str:
    """Name the work that git has stopped in the middle of, such as "a rebase"; empty if there is none."""
    return next((work for name, work in UNFINISHED.items() if (git_folder / name).exists()), "")
