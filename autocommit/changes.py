"""Which uncommitted files are the pipeline's to commit."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from autocommit.repository import Repository
from core.files import sha256
from core.run import Run
from core.text import secrets
from facts.vault.notes import fold

Action = Literal["add", "update", "remove"]
# Of an included file, so many bytes are searched for secrets.
BYTES_SEARCHED = 5_000_000


@dataclass(frozen=True)
class Change:
    # From the top of the repository.
    path: str
    action: Action
    untracked: bool
    # The `include` folder that it lies in; empty for the pipeline's own files.
    included: str = ""


@dataclass
class Selection:
    changes: list[Change] = field(default_factory=list)
    # Why a file was left, and how many were.
    left: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    # Entries of `include` that name no folder of the repository.
    missing: list[str] = field(default_factory=list)
    # The pipeline's files that git has left unmerged.
    conflicted: list[str] = field(default_factory=list)
    # Included files that are left for holding a secret.
    with_secrets: list[str] = field(default_factory=list)


def select(run: Run, repository: Repository) -> Selection:
    """Compare git's status with the vault writer's record.

    Git says what is uncommitted, so a run that was killed or held leaves nothing to repair.
    """
    selection = Selection()
    ours: dict[str, set[str]] = defaultdict(set)
    for path, *hashes in run.db.execute("SELECT path, sha256, previous FROM written"):
        # On macOS, git may spell a name in another case or Unicode form than it was written in.
        ours[fold(repository.path_of(path))].update(hashes)
    folders = _included(run, repository, selection)
    if not ours and not folders:
        return selection
    for code, path in _status(repository, [repository.prefix or ".", *folders]):
        hashes_written = ours.get(fold(path))
        included = next((name for folder, name in folders.items() if _lies_in(path, folder)), "")
        is_ours = hashes_written is not None and _hash(repository.top / path) in hashes_written
        if hashes_written and ("U" in code or code in ("AA", "DD")):
            selection.conflicted.append(path)
        elif not is_ours and not included:
            if hashes_written and code != "!!" and "D" not in code:
                selection.left["edited since"] += 1
        elif code == "!!":
            selection.left["ignored by git"] += is_ours
        elif _has_staged_work(code):
            selection.left["with staged changes"] += 1
        elif not is_ours and "D" not in code and _has_secret(repository.top, path):
            selection.with_secrets.append(path)
            selection.left["with a secret"] += 1
        else:
            selection.changes.append(Change(path, _action(code), code == "??", "" if is_ours else included))
    return selection


def _included(run: Run, repository: Repository, selection: Selection) -> dict[str, str]:
    """Map each `include` folder's path in the repository to its name."""
    folders = {}
    for entry in run.config.autocommit.include:
        folder = (run.config.vault / os.path.expanduser(entry)).resolve()  # noqa: PTH111 - leaves "~name" alone
        # A folder that is gone may only be unmounted, so its files are not committed as removed.
        if entry.strip() and folder.is_dir() and folder.is_relative_to(repository.top):
            folders[folder.relative_to(repository.top).as_posix()] = folder.name
        else:
            selection.missing.append(entry)
    return folders


def _status(repository: Repository, folders: list[str]) -> Iterator[tuple[str, str]]:
    options = [
        "--porcelain",
        "-z",
        "--untracked-files=all",
        "--ignored",
        "--no-renames",
        "--ignore-submodules",
    ]
    codes: dict[str, str] = {}
    for entry in repository.git.status(*options, "--", *folders).split("\0")[:-1]:
        code, path = entry[:2], entry[3:]
        # Listed twice, it was taken out of the index and left on disk.
        codes[path] = "D?" if path in codes else code
    # A trailing slash marks a repository inside this one.
    return ((code, path) for path, code in codes.items() if not path.endswith(("/", ".nightlanes.tmp")))


def _lies_in(path: str, folder: str) -> bool:
    return folder == "." or fold(path).startswith(fold(folder) + "/")


def _has_staged_work(code: str) -> bool:
    """Whether the index holds a version that is neither committed nor on disk, which a commit would lose."""
    return code != "??" and " " not in code


def _has_secret(top: Path, path: str) -> bool:
    data = b""
    if (top / path).is_file():
        with (top / path).open("rb") as stream:
            data = stream.read(BYTES_SEARCHED)
    # Any pattern turns up in enough binary data.
    text = "" if b"\0" in data else data.decode(errors="replace")
    return bool(secrets.find(path) or secrets.find(text))


def _action(code: str) -> Action:
    if "D" in code:
        return "remove"
    return "add" if code == "??" or "A" in code else "update"


def _hash(path: Path) -> str:
    try:
        return "" if path.is_symlink() else sha256(path.read_bytes())
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return ""
