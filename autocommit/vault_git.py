"""GitPython for the vault's repository, with the guards of `core.git`."""

import os
import re
import signal
import subprocess
from pathlib import Path
from typing import Any, BinaryIO

from git import Git, GitCommandNotFound

from core.git import SAFE, VARIABLES, GitError, GitLocked, NotARepository, Overtaken

SECONDS = 60
# Git has one exit code for every refusal, so its words are turned into types here.
_LOCKED = re.compile(r"Unable to create '(.*\.lock)': File exists")
# Another commit got in between.
_OVERTAKEN = re.compile(r"cannot lock ref '[^']*': (?:is at|reference already exists)")
_NO_REPOSITORY = "not a git repository"


class VaultGit(Git):
    """`git.status("--porcelain")` and the like return git's output, or raise GitError."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.update_environment(**VARIABLES)
        # GitPython would run in the current folder if it could not enter this one.
        self._options = ["-C", str(folder), *SAFE]

    def execute(  # type: ignore[override]
        self, command: list[str], istream: BinaryIO | None = None, env: dict[str, str] | None = None
    ) -> str:
        # GitPython can set a variable but not unset one, and a stray GIT_DIR names another repository.
        ours = {*VARIABLES, *(env or {})}
        unset = [f"-u{name}" for name in os.environ if name.startswith("GIT_") and name not in ours]
        guarded = ["env", *unset, command[0], *self._options, *command[1:]]
        try:
            process: Any = super().execute(
                guarded, istream=istream, env=env, as_process=True, start_new_session=True
            )
        except GitCommandNotFound as error:
            raise GitError(f"git could not be started: {error}") from None
        try:
            out, err = process.communicate(timeout=SECONDS)
        except subprocess.TimeoutExpired:
            # GitPython's own timeout kills, which would leave git's lock files in the vault.
            os.killpg(process.pid, signal.SIGTERM)
            raise GitError(f"git did not finish in {SECONDS} s") from None
        if process.returncode:
            raise _error(err.decode(errors="replace").strip() or f"git ended with code {process.returncode}")
        return os.fsdecode(out).removesuffix("\n")


def _error(said: str) -> GitError:
    if locked := _LOCKED.search(said):
        return GitLocked(said, Path(locked[1]))
    if _OVERTAKEN.search(said):
        return Overtaken(said)
    return NotARepository(said) if _NO_REPOSITORY in said else GitError(said)
