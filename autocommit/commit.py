"""The one place that commits."""

import contextlib
import os
import tempfile
from collections.abc import Callable

from autocommit.changes import Change
from autocommit.repository import Repository
from core.git import GitError

TRAILER = "Generated-by: nightlanes"
IDENTITY = {
    "GIT_AUTHOR_NAME": "nightlanes",
    "GIT_AUTHOR_EMAIL": "nightlanes@localhost",
    "GIT_COMMITTER_NAME": "nightlanes",
    "GIT_COMMITTER_EMAIL": "nightlanes@localhost",
}


def commit(repository: Repository, changes: list[Change], subject: str, body: str) -> str:
    """Commit these files and no others, and return the commit's short name. Raises GitError."""
    git = repository.git
    untracked = [change for change in changes if change.untracked]
    try:
        # Only the names go into the index: after a kill, the person's next commit takes nothing of ours.
        _on_files(git.add, untracked, "--intent-to-add")
        message = f"--message={subject}\n\n{body}\n\n{TRAILER}"
        options = ["--only", "--quiet", "--no-verify", "--no-gpg-sign", "--cleanup=whitespace", message]
        _on_files(git.commit, changes, *options)
    except GitError:
        with contextlib.suppress(GitError):
            _on_files(git.reset, untracked, "--quiet")
        raise
    return str(git.rev_parse("--short", "HEAD"))


def _on_files(command: Callable[..., str], changes: list[Change], *options: str) -> None:
    # With no paths, these commands would take in the whole repository.
    if not changes:
        return
    with tempfile.TemporaryFile() as paths:
        paths.write(b"\0".join(os.fsencode(change.path) for change in changes))
        paths.seek(0)
        command(*options, "--pathspec-from-file=-", "--pathspec-file-nul", istream=paths, env=IDENTITY)
