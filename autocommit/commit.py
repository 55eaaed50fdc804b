"""The one place that commits."""

import contextlib
import os

from autocommit.changes import Change
from autocommit.repository import Repository
from core.git import GitError, git

TRAILER = "Generated-by: nightlanes"
IDENTITY = {
    "GIT_AUTHOR_NAME": "nightlanes",
    "GIT_AUTHOR_EMAIL": "nightlanes@localhost",
    "GIT_COMMITTER_NAME": "nightlanes",
    "GIT_COMMITTER_EMAIL": "nightlanes@localhost",
}


def commit(repository: Repository, changes: list[Change], subject: str, body: str) -> str:
    """Commit these files and no others, and return the commit's short name. Raises GitError."""
    untracked = [change for change in changes if change.untracked]
    try:
        # Only the names go into the index: after a kill, the person's next commit takes nothing of ours.
        _on_files(repository, untracked, "add", "--intent-to-add")
        message = f"--message={subject}\n\n{body}\n\n{TRAILER}"
        options = ["--only", "--quiet", "--no-verify", "--no-gpg-sign", "--cleanup=whitespace", message]
        _on_files(repository, changes, "commit", *options)
    except GitError:
        with contextlib.suppress(GitError):
            _on_files(repository, untracked, "reset", "--quiet")
        raise
    return git(repository.top, "rev-parse", "--short", "HEAD").text.strip()


def _on_files(repository: Repository, changes: list[Change], *command: str) -> None:
    # With no paths, these commands would take in the whole repository.
    if changes:
        paths = b"\0".join(os.fsencode(change.path) for change in changes)
        git(
            repository.top,
            *command,
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
            stdin=paths,
            env=IDENTITY,
        )
