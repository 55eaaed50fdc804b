"""What a branch's new commits left standing at its tip. What a later commit mended is not news."""

from collections import Counter
from collections.abc import Iterator

from core.text.phrases import count, shorten
from facts.repository import signs
from facts.repository.blame import Blame
from facts.repository.blobs import as_source
from facts.repository.changes import Change, Edit, Reader, net_changes
from facts.repository.checkout import Checkout
from facts.source import Source
from lanes.codebase_sentinel.code_finding import TODOS, CodeFinding, only_line
from lanes.codebase_sentinel.cutting import cut_hunks
from lanes.codebase_sentinel.memory import Hunk, digest
from lanes.runner.job import Job


class Branch:
    def __init__(self, job: Job, checkout: Checkout, name: str, tip: str, changes: list[Change]) -> None:
        self._checkout, self._tip = checkout, tip
        self._name = name
        self._blame = Blame(checkout, changes)
        self.code_findings: list[CodeFinding] = []
        self.hunks: list[Hunk] = []
        net = [change for change in net_changes(checkout, changes, tip) if signs.is_ours(change.name)]
        reader = Reader(checkout, net)
        # Rows that left one file and turn up in another were moved.
        self._left: Counter[str] = Counter()
        self._arrived: set[int] = set()
        self._new_tests: set[str] = set()
        lost: list[tuple[CodeFinding, signs.Test]] = []
        for edit in reader.edits([change for change in net if change.before]):
            self._left.update(edit.removed)
            lost += self._lost_tests(edit)
        added = sum(self._read(edit) for edit in reader.edits([change for change in net if change.after]))
        self.code_findings += [code_finding for code_finding, test in lost if not self._was_moved(test)]
        for edit in reader.edits([change for change in net if change.after]):
            if edit.change.known and signs.is_code(edit) and not signs.is_test(edit.change.name):
                self.hunks += self._hunks(edit)
        sizes = (
            f"{count(len(net), 'file')} changed, {count(added, 'line')} added, {self._left.total():,} removed"
        )
        job.fact(f"{checkout.name}: {name}", "OK", sizes)

    def _read(self, edit: Edit) -> int:
        name, rows = edit.change.name, edit.rows
        if not edit.added:
            return 0
        source = as_source(self._checkout, name, rows)
        for index in signs.conflict_markers(edit, edit.added):
            self._sight(source, index, "Conflict markers", f"{name} has merge conflict markers.")
        if not edit.change.known:
            return 0
        added = self._written(edit)
        self._arrived.update(hash(rows[index].strip()) for index in edit.added)
        for index in added:
            if word := signs.todo_in(rows[index]):
                self._sight(source, index, TODOS, f"{name} has a new {word}.", tentative=True)
        if signs.is_code(edit):
            fresh = set(edit.added)
            self._new_tests.update(test.name for test in signs.tests_in(rows) if test.row in fresh)
            for index, test in signs.skips(edit, edit.added):
                if index in added or self._is_newly_skipped(edit, test):
                    self._sight(source, index, "Skipped tests", _skipped(name, rows[index], test))
        return len(edit.added)

    def _written(self, edit: Edit) -> list[int]:
        return [index for index in edit.added if edit.rows[index].strip() not in self._left]

    def _where(self, name: str, sign: str, row: str) -> str:
        return f"on {self._name}, {self._blame.of(name, sign, row)}"

    def _is_newly_skipped(self, edit: Edit, test: str) -> bool:
        """The same decorator may have been taken off another test."""
        return any(old.name == test for rows in edit.before for old in signs.tests_in(rows))

    def _sight(self, source: Source, index: int, group: str, claim: str, *, tentative: bool = False) -> None:
        line = only_line(source, index + 1)
        key = digest(self._checkout.common, claim, line.lines[0].text.strip())
        if group == "Conflict markers":
            # Every conflict opens with the same words.
            after = [each.text for each in source.lines if index < each.number - 1 <= index + 3]
            key = digest(key, after)
        where = self._where(source.title, "+", line.lines[0].text)
        self.code_findings.append(CodeFinding(key, group, claim, where, tentative, line, self._tip))

    def _lost_tests(self, edit: Edit) -> Iterator[tuple[CodeFinding, signs.Test]]:
        change = edit.change
        if not (edit.before and edit.removed and change.known):
            return
        if not (signs.is_test(change.name) or change.name.endswith(".rs")):
            return
        kept = {test.name for test in signs.tests_in(edit.rows)}
        lost = [
            test
            for test in signs.tests_in(edit.before[0])
            # A test whose body stayed was renamed.
            if test.name not in kept and 2 * sum(row in edit.removed for row in test.body) >= len(test.body)
        ]
        source = as_source(self._checkout, change.name, edit.before[0]) if lost else None
        for test in lost:
            assert source
            key = digest(self._checkout.common, "removed", change.name, test.name)
            what = f"the test {shorten(test.name, 80)} was" if len(lost) == 1 else "tests were"
            claim, line = f"{what} removed from {change.name}.", only_line(source, test.row + 1)
            where = self._where(change.name, "-", edit.before[0][test.row])
            yield CodeFinding(key, "Removed tests", claim, where, False, line, change.commit.parents[0]), test

    def _was_moved(self, test: signs.Test) -> bool:
        return test.name in self._new_tests or 2 * sum(hash(row) in self._arrived for row in test.body) > len(
            test.body
        )

    def _hunks(self, edit: Edit) -> Iterator[Hunk]:
        removed = {
            index: at
            for index, at in edit.removed_at.items()
            if hash(edit.before[0][index].strip()) not in self._arrived
        }
        return cut_hunks(self._checkout, self._tip, edit, self._written(edit), removed, self._blame)


def _skipped(name: str, row: str, test: str) -> str:
    if ".only" in row:
        return f"a test in {name} is marked `only`, which skips the others."
    return f"{f'the test {shorten(test, 80)}' if test else 'a test'} in {name} is now skipped."
