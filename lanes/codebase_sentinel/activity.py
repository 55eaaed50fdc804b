"""Counts what is new in a repository, for the brief."""

import os
import re
from collections import Counter

from core.report import Activity
from core.text.phrases import shorten
from core.text.secrets import mask
from facts.repository import history, manifests, signs
from facts.repository.blobs import sizes
from facts.repository.changes import Change, Reader, changes_in, net_changes
from facts.repository.checkout import Checkout, printable
from facts.repository.history import Commit, Refs
from lanes.codebase_sentinel.memory import Checkpoint

MOST_SUBJECTS = 3
TRUNKS = ("main", "master", "trunk")

_MIGRATION = re.compile(
    r"(?i)(?:^|/)(?:migrations?|migrate|alembic/versions)/(?!(?:.*/)?(?:__init__|readme)\.)"
)


def read_activity(
    checkout: Checkout, refs: Refs, new: list[Commit], checkpoint: Checkpoint
) -> Activity | None:
    """Count what is new since the checkpoint, and move that on. None if nothing is."""
    trunk = next((name for name in (*TRUNKS, *refs.tips) if name in refs.tips), "")
    if not trunk:
        return None
    arrived = _arrived(checkout, refs.tips[trunk], new, checkpoint)
    releases = _new_tags(checkout, new, checkpoint)
    if not (new or arrived or releases):
        return None
    changes = changes_in(checkout, arrived[::-1]) if arrived else []
    shipped = [commit for commit in arrived if len(commit.parents) < 2]
    files = Counter(change.commit.id for change in changes)
    largest = sorted(shipped, key=lambda commit: -files[commit.id])[:MOST_SUBJECTS]
    net = net_changes(checkout, changes, refs.tips[trunk])
    net = [change for change in net if change.known and signs.is_ours(change.name)]
    before, after = _dependencies(checkout, net)
    return Activity(
        repository=checkout.name,
        branch=trunk,
        authors=dict(Counter(shorten(commit.author, 60) for commit in shipped).most_common()),
        subjects=[shorten(mask(commit.message).strip().partition("\n")[0], 80) for commit in largest],
        elsewhere=len({commit.id for commit in new} - {commit.id for commit in arrived}),
        releases=releases,
        dependencies_added=sorted(after.keys() - before),
        dependencies_removed=sorted(before.keys() - after),
        dependencies_updated=sorted(name for name in before.keys() & after if before[name] != after[name]),
        migrations=sum(bool(each.after and not each.before and _MIGRATION.search(each.name)) for each in net),
    )


def _arrived(checkout: Checkout, tip: str, new: list[Commit], checkpoint: Checkpoint) -> list[Commit]:
    """Return what has reached the main branch, the newest first. A merge brings commits that are not new."""
    last, checkpoint.trunk = checkpoint.trunk, tip
    if last == tip:
        return []
    if last and sizes(checkout, [last]):
        return history.new_commits(checkout, [tip], [last], checkpoint.read_at or 0, bounded=False)[0]
    by_id = {commit.id: commit for commit in new}
    reached, waiting = set(), [tip]
    while waiting:
        if commit := by_id.pop(waiting.pop(), None):
            reached.add(commit.id)
            waiting += commit.parents
    return [commit for commit in new if commit.id in reached]


def _new_tags(checkout: Checkout, new: list[Commit], checkpoint: Checkpoint) -> list[str]:
    shape = "--format=%(refname:lstrip=2) %(objectname) %(*objectname)"
    listing = printable(os.fsdecode(checkout.git("for-each-ref", "--sort=-creatordate", shape, "refs/tags")))
    tags = {row.split(" ")[0]: row.split()[-1] for row in listing.split("\n") if row}
    known, checkpoint.tags = checkpoint.tags, list(tags)
    if known is None:
        ids = {commit.id for commit in new}
        return [name for name, commit in tags.items() if commit in ids]
    unseen = tags.keys() - known
    return [name for name in tags if name in unseen]


def _dependencies(checkout: Checkout, net: list[Change]) -> tuple[dict[str, str], dict[str, str]]:
    changed = [change for change in net if manifests.is_manifest(change.name)]
    before: dict[str, str] = {}
    after: dict[str, str] = {}
    for edit in Reader(checkout, changed).edits(changed):
        old = manifests.dependencies(edit.change.name, "\n".join(edit.before[0] if edit.before else ()))
        new = manifests.dependencies(edit.change.name, "\n".join(edit.rows))
        if edit.change.known and old is not None and new is not None:
            before |= old
            after |= new
    return before, after
