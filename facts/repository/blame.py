"""Which of a branch's new commits added or removed a row."""

from collections.abc import Sequence
from functools import lru_cache

from facts.repository.changes import Change, Reader
from facts.repository.checkout import Checkout
from facts.repository.history import Commit


class Blame:
    def __init__(self, checkout: Checkout, changes: Sequence[Change]) -> None:
        """`changes` come oldest first."""
        self._checkout = checkout
        self._by_name: dict[str, list[Change]] = {}
        for change in changes:
            self._by_name.setdefault(change.name, []).append(change)
        self._commits = lru_cache(maxsize=4)(self._read)

    def of(self, name: str, sign: str, row: str) -> Commit:
        """Return the last commit that added (+) or removed (-) such a row, else the file's last."""
        return self._commits(name).get(sign + row.strip(), self._by_name[name][-1].commit)

    def _read(self, name: str) -> dict[str, Commit]:
        changes = self._by_name[name]
        if len(changes) == 1:
            return {}
        commits = {}
        for edit in Reader(self._checkout, changes).edits(changes):
            rows = [f"+{edit.rows[index].strip()}" for index in edit.added]
            # What a merge lacks of its first parent was removed on the other side.
            if len(edit.change.commit.parents) < 2:
                rows += [f"-{row}" for row in edit.removed]
            commits.update(dict.fromkeys(rows, edit.change.commit))
        return commits
