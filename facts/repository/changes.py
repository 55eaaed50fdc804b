"""What commits did to files. Git only names the blobs, so no attribute or diff driver can hide a change."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from core.git import GitError
from facts.repository.blobs import HUGE, contents, rows_in, sizes
from facts.repository.checkout import Checkout, printable
from facts.repository.history import Commit

BYTES_AT_ONCE = 16_000_000


@dataclass(frozen=True)
class Change:
    commit: Commit
    name: str
    # The blob in each parent that has the file, and the blob now; None if the file is gone.
    before: tuple[str, ...]
    after: str | None
    # False where a shallow or partial clone lacks what came before, so that every line looks added.
    known: bool = True


@dataclass(frozen=True)
class Edit:
    change: Change
    before: list[list[str]]
    rows: list[str]

    @cached_property
    def added(self) -> list[int]:
        """Return the indexes of the new rows. One that was only moved or indented is not new."""
        old: Counter[str] = Counter()
        for rows in self.before:
            old |= Counter(map(str.strip, rows))
        stripped = [row.strip() for row in self.rows]
        more = Counter(stripped) - old
        # Of several equal rows, the new ones are those among new neighbours.
        places = {place for rows in self.before for place in _places([row.strip() for row in rows])}
        return [i for i, place in enumerate(_places(stripped)) if place[1] in more and place not in places]

    @cached_property
    def removed(self) -> Counter[str]:
        old = Counter(map(str.strip, self.before[0] if self.before else ()))
        return old - Counter(map(str.strip, self.rows))

    @cached_property
    def removed_at(self) -> dict[int, int]:
        """Map the index of each old row that is gone to that of the new row which it stood before."""
        if not self.removed:
            return {}
        from rapidfuzz.distance import Levenshtein

        old, new = ([row.strip() for row in rows] for rows in (self.before[0], self.rows))
        return {
            index: block.dest_start
            for block in Levenshtein.opcodes(old, new)
            if block.tag in ("delete", "replace")
            for index in range(block.src_start, block.src_end)
            if old[index] in self.removed
        }


def _places(rows: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(["", *rows], rows, [*rows[1:], ""], strict=False)


def changes_in(checkout: Checkout, commits: Sequence[Commit]) -> list[Change]:
    """List each commit's changed files. Those of a merge are the ones that differ from every parent."""
    options = ("-r", "-c", "--root", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules")
    try:
        out = checkout.git("diff-tree", "--stdin", *options, lines=[commit.id for commit in commits])
    except GitError:
        if not checkout.partial:
            raise
        if len(commits) == 1:
            # A clone without trees. The change stands for all that is missing, and is counted as unread.
            return [Change(commits[0], f"commit {commits[0].id[:8]}", (), "0" * len(commits[0].id))]
        return [change for commit in commits for change in changes_in(checkout, [commit])]
    by_id = {commit.id: commit for commit in commits}
    fields = iter(os.fsdecode(out).split("\0")[:-1])
    found = []
    for field in fields:
        if not field.startswith(":"):
            commit = by_id[field]
            continue
        columns = field.lstrip(":").split()[:-1]
        modes, blobs = columns[: len(columns) // 2], columns[len(columns) // 2 :]
        # Links and submodules have no text.
        *before, after = (
            blob if mode[:3] == "100" else None for mode, blob in zip(modes, blobs, strict=True)
        )
        known = bool(commit.parents) or not checkout.shallow
        found.append(Change(commit, printable(next(fields)), tuple(filter(None, before)), after, known))
    return found


def net_changes(checkout: Checkout, changes: Sequence[Change], tip: str) -> list[Change]:
    """Fold a branch's changes, oldest first, into one a file: from before the first to the branch's tip."""
    first = {change.name: change for change in reversed(changes)}
    now = {}
    for entry in os.fsdecode(checkout.git("ls-tree", "-r", "-z", tip)).split("\0"):
        if entry.startswith("100"):
            head, name = entry.split("\t", 1)
            now[printable(name)] = head.split()[2]
    return [replace(first[name], after=now.get(name)) for name in sorted(first)]


class Reader:
    """Reads both sides of changes, a few megabytes at a time."""

    def __init__(self, checkout: Checkout, changes: Sequence[Change]) -> None:
        self._checkout = checkout
        blobs = {blob for change in changes for blob in (*change.before, change.after) if blob}
        self.sizes = sizes(checkout, blobs)
        if not checkout.partial and (missing := blobs - self.sizes.keys()):
            raise GitError(f"object {min(missing)} is missing. Run `git fsck`")

    def edits(self, changes: Sequence[Change]) -> Iterator[Edit]:
        """Yield the changes that can be read: not those to a huge file, nor those a partial clone lacks."""
        group: list[Change] = []
        size = 0
        for change in changes:
            if change.after in change.before or (change.after and not self._readable(change.after)):
                continue
            before = tuple(filter(self._readable, change.before))
            group.append(replace(change, before=before, known=change.known and before == change.before))
            size += sum(self.sizes[blob] for blob in (*before, change.after) if blob)
            if size > BYTES_AT_ONCE:
                yield from self._read(group)
                group, size = [], 0
        yield from self._read(group)

    def _readable(self, blob: str) -> bool:
        return self.sizes.get(blob, HUGE + 1) <= HUGE

    def _read(self, changes: list[Change]) -> Iterator[Edit]:
        data = contents(
            self._checkout, {b for change in changes for b in (*change.before, change.after) if b}
        )
        for change in changes:
            before = [rows_in(data[blob]) for blob in change.before]
            yield Edit(change, before, rows_in(data[change.after]) if change.after else [])
