"""List the source files under some folders."""

import errno
import fnmatch
import os
import re
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from facts.formats import DOCUMENTS, MEDIA, NOT_PROSE, is_part_of_a_store, reader_for

MACOS_DENIAL, DENIAL = "macOS denies access", "permission denied"

# Hidden files and folders, and the lock files of Office.
_IGNORED_PREFIXES = (".", "~$")
_NOT_READ = "in a format that is not read (save it as .docx, .eml or text)"
# What stands for a file that iCloud has taken off the disk, before macOS 14.
_PLACEHOLDER = re.compile(r"\.(.+)\.icloud")
_IGNORED_FOLDERS = ("node_modules", "__MACOSX", "__pycache__")


class File(NamedTuple):
    path: str
    size: int
    mtime_ns: int

    @classmethod
    def at(cls, path: Path) -> "File":
        status = path.stat()
        return cls(str(path), status.st_size, status.st_mtime_ns)

    @property
    def signature(self) -> str:
        """Differs once the file has changed. It is stored, so its form must stay."""
        return f"{self.size}:{self.mtime_ns}"

    def is_unchanged(self, size: int, mtime_ns: int) -> bool:
        return (self.size, self.mtime_ns) == (size, mtime_ns)

    def after(self, failure: Exception) -> "File":
        """Return what to remember of this file when it could not be read.

        Mending a permission does not change a file. So after an error of the system no size is kept,
        and the next run tries again.
        """
        return self._replace(size=-1) if isinstance(failure.__cause__, OSError) else self


class Listing(NamedTuple):
    files: list[File]
    # Each names a place that could not be listed, and the fix. With any, "nothing new" is not known.
    failures: list[str]
    # Path and reason: documents in a format that is not read, and links that are not followed.
    passed_over: list[tuple[str, str]]
    # Every other file that is not read.
    rest: list[str]


class Unread(NamedTuple):
    # Path and reason, for whatever may hold text.
    documents: list[tuple[str, str]]
    media: list[str]
    # Code, data, settings, and a file that is read in another format.
    others: list[str]


def list_files(roots: Iterable[Path], skip: Iterable[Path] = ()) -> Listing:
    """List each readable file once, by its real path, in order. A root is a folder, a file or a glob.

    A file that is itself a root is listed whatever its suffix, and a root is entered even if it
    lies in a `skip` folder.
    """
    walk = _Walk({os.path.realpath(folder) for folder in skip})
    for root in roots:
        if os.path.lexists(root) or not _is_pattern(str(root)):
            walk.add_root(str(root))
        else:
            walk.add_matches(root)
    # Whisper writes each transcript in five formats.
    captions = {_stem(path) for path in walk.files if path.endswith((".vtt", ".srt"))}
    copies = {
        path for path in walk.files if path.endswith((".json", ".tsv")) and _stem(path) in captions
    } - walk.named
    return Listing(
        sorted(file for path, file in walk.files.items() if path not in copies),
        list(dict.fromkeys(walk.failures)),
        sorted(each for each in set(walk.passed_over) if each[0] not in walk.files),
        sorted((walk.rest - walk.files.keys()) | copies),
    )


def unread_in(listing: Listing) -> Unread:
    read = {_stem(file.path) for file in listing.files}
    unread = Unread([], [], [])
    for path, why in [*listing.passed_over, *((path, _NOT_READ) for path in listing.rest)]:
        suffix = Path(path).suffix.lower()
        if suffix in MEDIA:
            unread.media.append(path)
        elif suffix in NOT_PROSE or (why == _NOT_READ and (_stem(path) in read or is_part_of_a_store(path))):
            unread.others.append(path)
        else:
            unread.documents.append((path, why))
    return unread


def without_bad_names(listing: Listing) -> Listing:
    """Pass over the files whose names are not Unicode, which neither a report nor a note can hold."""
    bad = {file.path for file in listing.files if re.search("[\ud800-\udfff]", file.path)}
    return listing._replace(
        files=[file for file in listing.files if file.path not in bad],
        passed_over=listing.passed_over
        + [(path, "named in bytes that are not UTF-8 (rename it)") for path in sorted(bad)],
    )


def _stem(path: str) -> str:
    return os.path.splitext(path)[0]  # noqa: PTH122


def explain(error: OSError) -> str:
    """Why a file or folder cannot be read, and what to do."""
    if isinstance(error, FileNotFoundError):
        return "does not exist. Correct the path, or mount the disk that holds it."
    if error.errno == errno.EPERM and sys.platform == "darwin":
        return (
            f"{MACOS_DENIAL}. Give Full Disk Access to /usr/sbin/cron and to your terminal "
            "in System Settings > Privacy & Security."
        )
    if error.errno == errno.EDEADLK:
        return "is in the cloud and could not be fetched. In Finder, choose Keep Downloaded for its folder."
    if isinstance(error, PermissionError):
        return f"{DENIAL}. Give this user read access to it."
    return f"cannot be read ({error.strerror or error}). Check the path and its disk."


def _is_pattern(path: str) -> bool:
    return any(mark in path for mark in "*?[")


def _is_inside(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


class _Walk:
    # Paths are strings here, because making a Path costs more than the system calls do.

    def __init__(self, skipped: set[str]) -> None:
        self.skipped = skipped
        self.entered: set[str] = set()
        self.files: dict[str, File] = {}
        self.failures: list[str] = []
        self.passed_over: list[tuple[str, str]] = []
        self.rest: set[str] = set()
        # Files that were asked for by name or suffix.
        self.named: set[str] = set()

    def add_root(self, root: str) -> None:
        real = os.path.realpath(root)
        try:
            status = Path(real).stat()
        except OSError as error:
            self.failures.append(f"{root}: {explain(error)}")
            return
        if stat.S_ISDIR(status.st_mode):
            self._add_tree(real, real)
        else:
            self.named.add(real)
            self.files[real] = File(real, status.st_size, status.st_mtime_ns)

    def add_matches(self, pattern: Path) -> None:
        base = next(folder for folder in pattern.parents if not _is_pattern(str(folder)) or folder.is_dir())
        root = os.path.realpath(base)
        self._add_matches(root, pattern.relative_to(base).parts, root)

    def _add_matches(self, folder: str, parts: tuple[str, ...], root: str) -> None:
        # The standard glob hides unreadable folders, and follows links out of the root and round loops.
        part, rest = parts[0], parts[1:]
        if part == "**" and not rest:
            self._add_tree(folder, root)
            return
        if part == "**":
            self._add_matches(folder, rest, root)
        for entry in self._entries(folder):
            if not fnmatch.fnmatchcase(_PLACEHOLDER.sub(r"\1", entry.name).lower(), part.lower()):
                continue
            if entry.is_dir(follow_symlinks=False):
                if rest:
                    self._add_matches(entry.path, parts if part == "**" else rest, root)
                else:
                    self._add_tree(entry.path, root)
            elif not rest:
                # "*.log" asks for that suffix, and "*" for whatever can be read.
                self._add_file(entry, root, any_suffix="." in part and not part.endswith("*"))
            elif entry.is_symlink() and os.path.isdir(entry):  # noqa: PTH112
                self._target(entry.path, root)

    def _add_tree(self, top: str, root: str) -> None:
        folders = [top]
        while folders:
            folder = folders.pop()
            if folder in self.entered:
                continue
            self.entered.add(folder)
            for entry in self._entries(folder):
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                else:
                    self._add_file(entry, root)

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                return [
                    entry
                    for entry in entries
                    if (not entry.name.startswith(_IGNORED_PREFIXES) or _PLACEHOLDER.fullmatch(entry.name))
                    and entry.name not in _IGNORED_FOLDERS
                    and entry.path not in self.skipped
                ]
        except OSError as error:
            self.failures.append(f"{folder}: {explain(error)}")
            return []

    def _add_file(self, entry: os.DirEntry[str], root: str, any_suffix: bool = False) -> None:
        if away := _PLACEHOLDER.fullmatch(entry.name):
            self.passed_over.append(
                (str(Path(entry.path).with_name(away[1])), "only in iCloud (download it)")
            )
            return
        wanted = any_suffix or reader_for(entry.path) is not None
        if any_suffix:
            self.named.add(entry.path)
        elif not wanted and entry.name.lower().endswith(DOCUMENTS):
            self.passed_over.append((entry.path, _NOT_READ))
        elif not wanted and os.path.isfile(entry):  # noqa: PTH113
            self.rest.add(entry.path)
        path: str | None = entry.path
        if entry.is_symlink() and (wanted or not os.path.isfile(entry)):  # noqa: PTH113
            path = self._target(entry.path, root)
        if path is None or not wanted:
            return
        try:
            status = entry.stat()
        except FileNotFoundError:
            return  # Removed since the folder was listed.
        except OSError as error:
            self.failures.append(f"{path}: {explain(error)}")
            return
        # A folder that a link leads to is inside the root, and is entered under its own name.
        if not stat.S_ISDIR(status.st_mode):
            self.files[path] = File(path, status.st_size, status.st_mtime_ns)

    def _target(self, link: str, root: str) -> str | None:
        try:
            target = os.path.realpath(link, strict=True)
        except OSError:
            self.passed_over.append((link, "a link to nothing"))
            return None
        if not _is_inside(target, root):
            self.passed_over.append((link, "a link that leads out of the source folder"))
            return None
        is_skipped = any(_is_inside(target, folder) and _is_inside(folder, root) for folder in self.skipped)
        return None if is_skipped else target
