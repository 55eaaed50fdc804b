"""Branches, and the commits that are new on them."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from core.clock import DAY
from core.git import GitError
from core.text.phrases import shorten
from facts.repository.checkout import Checkout, printable

# What a first run reads.
WINDOW_DAYS, WINDOW_COMMITS = 14, 200
# More new commits than this are an import or a rewrite, of which only the recent ones are read.
FLOOD = 1000
DETACHED = "detached HEAD"


class Commit(NamedTuple):
    id: str
    parents: list[str]
    committed: int
    authored: int
    author: str
    message: str

    def __str__(self) -> str:
        return f"commit {self.id[:8]} by {shorten(self.author, 60)}"


@dataclass(frozen=True)
class Refs:
    # Local branches and their commits, the one that is checked out first.
    tips: dict[str, str]
    remote_tips: list[str]
    # Branches whose upstream was deleted, as it is once a pull request has been squashed.
    landed: set[str]


def read_refs(checkout: Checkout) -> Refs:
    shape = "--format=%(objectname) %(refname) %(upstream) %(HEAD)"
    listing = checkout.git("for-each-ref", shape, "refs/heads", "refs/remotes")
    rows = [printable(os.fsdecode(row)).split(" ", 3) for row in listing.splitlines()]
    names = {row[1] for row in rows}
    local = sorted((row for row in rows if row[1].startswith("refs/heads/")), key=lambda row: row[3] != "*")
    tips = {name.removeprefix("refs/heads/"): commit for commit, name, _, _ in local}
    if not any(row[3] == "*" for row in local):
        try:
            tips = {DETACHED: checkout.git("rev-parse", "--verify", "HEAD^{commit}").decode().strip()} | tips
        except GitError:
            # Raises in turn unless HEAD names a branch that has no commit yet.
            checkout.git("symbolic-ref", "HEAD")
    return Refs(
        tips,
        remote_tips=[commit for commit, name, _, _ in rows if name.startswith("refs/remotes/")],
        landed={name.removeprefix("refs/heads/") for _, name, up, _ in local if up and up not in names},
    )


def commits(checkout: Checkout, tips: Iterable[str], known: Iterable[str], *options: str) -> list[Commit]:
    """List the commits that lead to `tips` but not to `known`, the newest first."""
    shape = "--format=%x00%H %P%n%ct %at%n%an%n%B"
    wanted = [*tips, *(f"^{commit}" for commit in known)]
    out = checkout.git("rev-list", "--encoding=UTF-8", shape, *options, "--stdin", lines=wanted)
    found = []
    for record in out.decode(errors="replace").split("\0")[1:]:
        ids, times, author, message = record.split("\n", 3)
        commit, *parents = ids.split()
        committed, authored = (int(time or 0) for time in times.split(" "))
        found.append(Commit(commit, parents, committed, authored, author, message))
    return found


def new_commits(
    checkout: Checkout, tips: Collection[str], known: Collection[str], last_read: float, *, bounded: bool
) -> tuple[list[Commit], bool]:
    """Return the commits to read, children before parents, and whether older ones are left out."""
    if not bounded and len(found := commits(checkout, tips, known, "--date-order", f"-{FLOOD + 1}")) <= FLOOD:
        return found, False
    since = f"--max-age={int(last_read) - WINDOW_DAYS * DAY}"
    most = [f"-{WINDOW_COMMITS}"] if bounded else []
    # Sorting by ancestry would walk all of history, and the walk already shows a child before its parent.
    found = commits(checkout, tips, known, since, *(most or ["--date-order"]))
    return found, bool(commits(checkout, tips, known, f"--skip={len(found)}", "-1"))


def by_branch(found: list[Commit], tips: dict[str, str]) -> dict[str, list[Commit]]:
    """Give each commit to the first branch that leads to it, the oldest commit first."""
    left = {commit.id: commit for commit in found}
    owner = {}
    for branch, tip in tips.items():
        waiting = [tip]
        while waiting:
            if commit := left.pop(waiting.pop(), None):
                owner[commit.id] = branch
                waiting += commit.parents
    branches: dict[str, list[Commit]] = {branch: [] for branch in tips}
    for commit in reversed(found):
        branches[owner.get(commit.id, next(iter(tips)))].append(commit)
    return {branch: own for branch, own in branches.items() if own}
