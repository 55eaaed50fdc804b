"""Work that exists on this machine only: uncommitted files and unpushed commits."""

import os
from typing import NamedTuple

from facts.repository.checkout import Checkout, printable
from facts.repository.history import FLOOD, Refs, by_branch, commits


class Uncommitted(NamedTuple):
    name: str
    # The blob it differs from. A commit changes it, which restarts the file's age.
    base: str
    # None for a deleted file.
    saved: float | None


class Unpushed(NamedTuple):
    branch: str
    commits: int
    since: int


def uncommitted(checkout: Checkout) -> list[Uncommitted]:
    if checkout.bare:
        return []
    # A submodule has a config of its own, whose filters are not blanked.
    options = ("--porcelain=v2", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=all")
    bases, unstaged = {}, []
    for entry in os.fsdecode(checkout.git("status", *options)).split("\0"):
        if entry.startswith(("1 ", "u ")):
            *fields, name = entry.split(" ", 8 if entry[0] == "1" else 10)
            bases[name] = fields[-2]
            unstaged += [name] if fields[1] == ".M" else []
        elif entry.startswith("? ") and not os.path.basename(entry[2:].rstrip("/")).startswith("."):  # noqa: PTH119
            bases[entry[2:]] = ""
    for name in _only_filtered(checkout, unstaged):
        del bases[name]
    return [Uncommitted(printable(name), base, _saved(checkout, name)) for name, base in bases.items()]


def _only_filtered(checkout: Checkout, names: list[str]) -> list[str]:
    """Return the files that may differ only because their filter, such as LFS, was not run."""
    if not (names and checkout.filters):
        return []
    out = checkout.git("check-attr", "-z", "--stdin", "filter", lines=names, end="\0")
    filters = os.fsdecode(out).split("\0")[2::3]
    filtered = [name for name, used in zip(names, filters, strict=True) if used in checkout.filters]
    return [name for name in filtered if _has_its_indexed_size(checkout, name)]


def _has_its_indexed_size(checkout: Checkout, name: str) -> bool:
    size = (checkout.path / name).lstat().st_size % 2**32
    return b" size: %d\t" % size in checkout.git("ls-files", "--debug", "--", name)


def _saved(checkout: Checkout, name: str) -> float | None:
    try:
        return (checkout.path / name).lstat().st_mtime
    except OSError:
        return None


def can_push(checkout: Checkout, refs: Refs) -> bool:
    # A mirror, and a shallow clone of one tag, keep no record of what the remote has.
    return bool(refs.remote_tips) or (checkout.has_remote and not (checkout.bare or checkout.shallow))


def unpushed(checkout: Checkout, refs: Refs) -> list[Unpushed]:
    tips = {branch: tip for branch, tip in refs.tips.items() if branch not in refs.landed}
    if not (tips and can_push(checkout, refs)):
        return []
    found = commits(checkout, tips.values(), refs.remote_tips, f"-{FLOOD}")
    return [
        Unpushed(branch, len(own), min(commit.authored for commit in own))
        for branch, own in by_branch(found, tips).items()
    ]
