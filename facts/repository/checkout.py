"""Finds repositories, and opens one for reading."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from core.git import GitError, git
from facts.folders import explain

# How far below a source folder repositories are looked for, as in ~/src/github.com/owner/name.
DEPTH = 3
MAX_OUTPUT = 512 * 1024 * 1024


def printable(name: str | Path) -> str:
    """Return a file's name as valid Unicode. `on_disk` undoes it."""
    return os.fsencode(name).replace(b"\\x", b"\\x5cx").decode(errors="backslashreplace")


def on_disk(name: str) -> str:
    return os.fsdecode(re.sub(rb"\\x([0-9a-f]{2})", lambda code: bytes([int(code[1], 16)]), name.encode()))


class Checkout:
    """A working tree or a bare repository. Raises GitError."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = printable(path.name if path.name != ".git" else path.parent.name)
        # With the ceiling, a broken repository is not taken for the one around it.
        self._env = {"GIT_CEILING_DIRECTORIES": str(path.parent), "GIT_NO_REPLACE_OBJECTS": "1"}
        asked = ("--is-inside-work-tree", "--is-shallow-repository", "--git-common-dir")
        has_files, shallow, common = self.git("rev-parse", *asked).split(b"\n", 2)
        self.bare, self.shallow = has_files != b"true", shallow == b"true"
        # Worktrees of one repository share this folder.
        self.common = (path / os.fsdecode(common[:-1])).resolve()
        keys = os.fsdecode(self.git("config", "--list", "--name-only", "-z")).split("\0")
        self.has_remote = any(re.fullmatch(r"remote\..+\.url", key) for key in keys)
        self.partial = any(re.fullmatch(r"remote\..+\.promisor|extensions\.partialclone", k) for k in keys)
        self.filters = {key[7:].rpartition(".")[0] for key in keys if key.startswith("filter.")}
        # Git has no switch for filters, and even `status` runs them, so each is blanked by name.
        blanked = [
            f"filter.{name}.{key}" for name in self.filters for key in ("clean", "process", "required")
        ]
        self._env["GIT_CONFIG_COUNT"] = str(len(blanked))
        for index, key in enumerate(blanked):
            self._env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": ""}

    def git(self, *arguments: str, lines: Iterable[str] = (), end: str = "\n") -> bytes:
        """Run a command that only reads, with `lines` as its input."""
        stdin = os.fsencode("".join(line + end for line in lines))
        finished = git(self.path, *arguments, env=self._env, stdin=stdin, timeout=300, limit=MAX_OUTPUT)
        if finished.cut:
            raise GitError(f"git {arguments[0]} printed more than the limit of {MAX_OUTPUT >> 20} MB")
        return finished.out


def find_repositories(roots: Iterable[Path]) -> tuple[list[Path], list[str]]:
    """Return the repositories at or below these paths or globs, and a message for each path that failed."""
    found: list[Path] = []
    failures: list[str] = []
    for root in roots:
        matches = [] if os.path.lexists(root) else sorted(map(Path, glob.glob(f"{root}/")))  # noqa: PTH207
        matches = [match for match in matches if not match.is_symlink()]
        failed_before = len(failures)
        below = [path for top in matches or [root] for path in _below(top.resolve(), DEPTH, failures)]
        if not below and len(failures) == failed_before:
            around = next((folder for folder in root.parents if os.path.lexists(folder / ".git")), None)
            advice = f"Name the repository around it, {printable(around)}." if around else "Correct the path."
            failures.append(f"{printable(root)}: is not a git repository, and holds none. {advice}")
        found += below
    # A repository goes before its linked worktrees, so that its commits are reported under its own name.
    return sorted(dict.fromkeys(found), key=lambda path: os.path.isfile(path / ".git")), failures  # noqa: PTH113


def _below(folder: Path, depth: int, failures: list[str]) -> Iterator[Path]:
    try:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
    except NotADirectoryError:
        return
    except OSError as error:
        failures.append(f"{printable(folder)}: {explain(error)}")
        return
    if ".git" in entries or entries.keys() >= {"HEAD", "objects", "refs"}:
        yield folder
    elif depth:
        for name, is_folder in sorted(entries.items()):
            if is_folder and not name.startswith(".") and name != "node_modules":
                yield from _below(folder / name, depth - 1, failures)
