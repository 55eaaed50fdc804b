"""Cuts an edit into the hunks that a worker reads, and ranks them."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.text.secrets import mask
from facts.repository import signs
from facts.repository.blame import Blame
from facts.repository.blobs import as_source
from facts.repository.changes import Edit
from facts.repository.checkout import Checkout, printable
from facts.repository.hazards import delicacy, hazard_weight, lost_check_weight
from lanes.codebase_sentinel.memory import Hunk, digest

# Changed lines this close together are one hunk, up to so many.
GAP, HUNK_LINES = 6, 60
# A longer line is data, or was not written by hand.
LONGEST_LINE = 400


class _Row(NamedTuple):
    # The number in the new file; for a removed row, that of the line it stood before.
    place: int
    sign: str
    # The number in its own file.
    number: int
    text: str


def cut_hunks(
    checkout: Checkout, tip: str, edit: Edit, added: Sequence[int], removed: dict[int, int], blame: Blame
) -> Iterator[Hunk]:
    """`added` are indexes of the new rows, and `removed` is a part of `edit.removed_at`."""
    name = edit.change.name
    rows = [_Row(index + 1, "+", index + 1, edit.rows[index]) for index in added]
    rows += [_Row(at + 1, "-", index + 1, edit.before[0][index]) for index, at in removed.items()]
    runs = _runs(
        _without_comment_edits(name, [row for row in rows if 0 < len(row.text.strip()) <= LONGEST_LINE])
    )
    source = as_source(checkout, name, edit.rows)
    index_of = {line.number: index for index, line in enumerate(source.lines)}
    for run in runs if source.lines else ():
        new = [row for row in run if row.sign == "+" and row.number in index_of]
        old = [row for row in run if row.sign == "-"]
        # Masked, since a key made of a secret could be tested against guesses.
        text = "\n".join(source.lines[index_of[row.number]].text.strip() for row in new)
        gone = mask("\n".join(row.text.strip() for row in old))
        weights = [hazard_weight(source, index_of[row.number]) for row in new]
        yield Hunk(
            key=digest(checkout.common, name, f"{text}\0{gone}" if gone else text),
            checkout=printable(checkout.path),
            commit_id=tip,
            name=name,
            numbers=json.dumps([row.number for row in new]),
            words=len(text.split()) + len(gone.split()),
            risk=max([lost_check_weight(gone, text), *weights]) + delicacy(text + gone),
            old_blob=edit.change.before[0] if old else "",
            removed=json.dumps([[row.number, row.place] for row in old]),
            blame=json.dumps(
                {f"{row.sign}{row.number}": blame.of(name, row.sign, row.text).id for row in run}
            ),
        )


def _without_comment_edits(name: str, rows: list[_Row]) -> list[_Row]:
    """Leave out the lines whose code is the same on both sides."""
    code = [signs.without_comment(name, row.text) for row in rows]
    sides = {(row.sign, own) for row, own in zip(rows, code, strict=True)}
    return [row for row, own in zip(rows, code, strict=True) if not {("+", own), ("-", own)} <= sides]


def _runs(rows: list[_Row]) -> list[list[_Row]]:
    runs: list[list[_Row]] = []
    for row in sorted(rows, key=lambda row: (row.place, row.sign == "+", row.number)):
        last = runs[-1] if runs else []
        if (
            not last
            or row.place - last[-1].place > GAP
            or max(len(last), row.place - last[0].place) >= HUNK_LINES
        ):
            runs.append([])
        runs[-1].append(row)
    return runs
