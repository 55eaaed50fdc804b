"""A hunk as its worker sees it: the file's name, the commit messages, and the lines of both sides."""

import json
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.text.phrases import shorten
from core.text.secrets import mask
from facts.passages import Passage
from facts.repository import history
from facts.repository.blobs import as_source, contents, rows_in, sizes
from facts.repository.checkout import Checkout
from facts.repository.history import Commit
from facts.source import Line, Source
from lanes.codebase_sentinel.cutting import LONGEST_LINE
from lanes.codebase_sentinel.memory import Hunk

CONTEXT_LINES = 5
MOST_MESSAGES = 3


class Row(NamedTuple):
    # "+", "-", or a space for a line that did not change.
    sign: str
    text: str
    # An index into the lines of the new file. For a removed line, the one that now stands in its place.
    line: int
    commit: Commit | None = None


@dataclass(frozen=True)
class Diff:
    # The file after the change.
    source: Source
    rows: list[Row]

    def passage(self) -> Passage:
        """Number the rows from 1, since the two sides' own numbers clash."""
        lines = tuple(
            Line(at, f"{row.sign} {row.text[:LONGEST_LINE]}") for at, row in enumerate(self.rows, 1)
        )
        changed = tuple(at for at, row in enumerate(self.rows) if row.sign != " ")
        return Passage(replace(self.source, lines=lines), range(len(lines)), changed)


def diff_of(checkout: Checkout, hunk: Hunk, source: Source) -> Diff:
    """Raises GitError."""
    blame: dict[str, str] = json.loads(hunk.blame)
    present = sizes(checkout, {*blame.values(), hunk.old_blob} - {""})
    ids = sorted(present.keys() - {hunk.old_blob})
    commits = {each.id: each for each in history.commits(checkout, ids, [], "--no-walk")} if ids else {}
    numbers = [line.number for line in source.lines]
    added = {bisect_left(numbers, number) for number in json.loads(hunk.numbers)}
    removed: dict[int, list[Row]] = {}
    if hunk.old_blob in present:
        old = as_source(checkout, hunk.name, rows_in(contents(checkout, [hunk.old_blob])[hunk.old_blob]))
        texts = {line.number: line.text for line in old.lines}
        for number, place in json.loads(hunk.removed):
            at = bisect_left(numbers, place)
            row = Row("-", texts.get(number, ""), min(at, len(numbers) - 1), commits.get(blame[f"-{number}"]))
            removed.setdefault(at, []).append(row)
    changed = [*added, *removed] or [0]
    start, stop = max(min(changed) - CONTEXT_LINES, 0), min(max(changed) + 1 + CONTEXT_LINES, len(numbers))
    messages = [shorten(mask(commit.message).partition("\n")[0], 200) for commit in commits.values()]
    heading = [f"File: {hunk.name}", *(f"Commit message: {each}" for each in messages[:MOST_MESSAGES])]
    rows = [Row(" ", text, start) for text in heading]
    for index in range(start, stop):
        rows += removed.pop(index, [])
        commit = commits.get(blame.get(f"+{numbers[index]}", ""))
        rows.append(Row("+" if index in added else " ", source.lines[index].text, index, commit))
    return Diff(source, rows + removed.get(stop, []))
