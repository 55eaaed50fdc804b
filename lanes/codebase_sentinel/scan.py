"""Reads each repository's new commits and unfinished work, without a model."""

import time
from contextlib import AbstractContextManager

from core.git import GitError
from core.state import transaction
from core.text.phrases import count, shorten
from facts.repository import history
from facts.repository.blobs import sizes
from facts.repository.changes import Change, changes_in
from facts.repository.checkout import Checkout, find_repositories, printable
from facts.repository.history import Commit, Refs
from lanes.codebase_sentinel.activity import read_activity
from lanes.codebase_sentinel.ageing import ageing_work
from lanes.codebase_sentinel.branch import Branch
from lanes.codebase_sentinel.code_finding import CodeFinding, tell
from lanes.codebase_sentinel.leaks import search_commits
from lanes.codebase_sentinel.memory import Memory
from lanes.runner.job import Job

COMMITS_AT_ONCE = 200
REMEMBERED = 300


def scan_repositories(job: Job) -> dict[str, Checkout]:
    """Add what code finds to the job, and keep the changed hunks. Return the checkouts that could be read."""
    paths, failures = find_repositories(job.paths)
    for failure in failures:
        job.failure(failure)
    read = {}
    for path in paths:
        if job.run.out_of_time():
            job.outage(f"{printable(path)} was not read: the time budget ran out")
            continue
        try:
            checkout = Checkout(path)
            _Scan(job, checkout).read()
            read[printable(path)] = checkout
        except GitError as error:
            job.failure(f"{printable(path)}: git cannot read it: {shorten(str(error), 400)}")
    return read


class _Scan:
    def __init__(self, job: Job, checkout: Checkout) -> None:
        self._job = job
        self._checkout = checkout
        self._memory = Memory(job.run.db)
        self._checkpoint = self._memory.checkpoint(printable(checkout.path))

    def read(self) -> None:
        job, checkpoint = self._job, self._checkpoint
        refs = history.read_refs(self._checkout)
        new = self._new_commits(refs)
        branches = [
            Branch(job, self._checkout, name, refs.tips[name], self._changes(commits))
            for name, commits in history.by_branch(new, refs.tips).items()
        ]
        if activity := read_activity(self._checkout, refs, new, checkpoint):
            job.report.activity.append(activity)
        ageing = ageing_work(job, self._checkout, refs, checkpoint)
        checkpoint.tips, checkpoint.read_at = sorted(set(refs.tips.values())), time.time()
        parents = [parent for commit in new for parent in commit.parents]
        checkpoint.behind = list(dict.fromkeys([*parents, *checkpoint.behind]))[:REMEMBERED]
        checkpoint.owed = list(dict.fromkeys([*checkpoint.owed, *(commit.id for commit in reversed(new))]))
        seen = [
            *self._search_next(),
            *(each for branch in branches for each in branch.code_findings),
            *ageing,
        ]
        with self._storing(seen, bool(activity)):
            for branch in branches:
                for hunk in branch.hunks:
                    self._memory.add_hunk(hunk)
            self._save(seen)
        while checkpoint.owed and not job.run.out_of_time():
            seen = self._search_next()
            with job.storing():
                self._save(seen)
        if checkpoint.owed:
            left = count(len(checkpoint.owed), "commit")
            job.outage(f"{self._checkout.name}: {left} not searched for secrets yet: the time budget ran out")

    def _storing(self, seen: list[CodeFinding], had_work: bool) -> AbstractContextManager[None]:
        if had_work or not all(self._memory.has_told(each.key) for each in seen):
            return self._job.storing()
        return transaction(self._job.run.db)

    def _save(self, seen: list[CodeFinding]) -> None:
        tell(self._job, self._checkout, seen)
        self._memory.save(printable(self._checkout.path), self._checkpoint)

    def _new_commits(self, refs: Refs) -> list[Commit]:
        checkout, checkpoint = self._checkout, self._checkpoint
        tips = set(refs.tips.values())
        if tips <= set(checkpoint.tips):
            self._job.fact(checkout.name, "OK", "no new commits" if tips else "no commits yet")
            return []
        known = sizes(checkout, checkpoint.tips)
        pruned = len(known) < len(checkpoint.tips)
        known |= sizes(checkout, checkpoint.behind if pruned else [])
        first = checkpoint.read_at is None
        new, more = history.new_commits(
            checkout, tips, known, checkpoint.read_at or time.time(), bounded=first
        )
        remarks = [count(len(new), "new commit")]
        if branches := list(history.by_branch(new, refs.tips)):
            others = f" and {count(len(branches) - 3, 'other')}" if len(branches) > 3 else ""
            remarks[0] += f" on {', '.join(branches[:3])}{others}"
        if more and first:
            window = f"{history.WINDOW_DAYS} days, up to {history.WINDOW_COMMITS} commits"
            remarks.append(f"a first run reads the last {window}")
        elif more:
            remarks.append(f"commits dated over {history.WINDOW_DAYS} days before the last run were left out")
        if pruned or (known and history.commits(checkout, known, tips, "-1")):
            remarks.append("history was rewritten, or a branch deleted, since the last run")
        if checkout.shallow:
            remarks.append("a shallow clone")
        self._job.fact(checkout.name, "INFO" if remarks[1:] else "OK", "; ".join(remarks))
        return new

    def _search_next(self) -> list[CodeFinding]:
        batch, self._checkpoint.owed = (
            self._checkpoint.owed[:COMMITS_AT_ONCE],
            self._checkpoint.owed[COMMITS_AT_ONCE:],
        )
        # A commit that was rewritten and pruned while it waited is gone, and its successor is owed instead.
        present = sizes(self._checkout, batch)
        if not present:
            return []
        commits = history.commits(self._checkout, present, [], "--no-walk=unsorted")
        return search_commits(self._job, self._checkout, commits, self._changes(commits))

    def _changes(self, commits: list[Commit]) -> list[Change]:
        # The vault may be watched too, and our own reports quote what they found.
        home, root = self._job.run.config.home.resolve(), self._checkout.path
        ours = f"{printable(home.relative_to(root))}/" if home.is_relative_to(root) else "/"
        return [change for change in changes_in(self._checkout, commits) if not change.name.startswith(ours)]
