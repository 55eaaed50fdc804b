"""Joins what a worker said of a source with what the source's structure says."""

from collections.abc import Collection

from facts.source import Source
from facts.structure import Marked, marked_lines
from lanes.runner.statement import Statement


def needs_no_worker(marked: Marked | None) -> bool:
    return marked is not None and marked.is_task and bool(marked.owner and marked.deadline)


def with_structure(source: Source, statements: list[Statement], read: Collection[int]) -> list[Statement]:
    """Return the statements as structure corrects them, and the tasks in the `read` lines that they lack."""
    marked = marked_lines(source)
    first_piece = {source.lines[index].number: index for index in marked}
    joined: list[Statement] = []
    stated: set[int] = set()
    for statement in statements:
        index = first_piece.get(source.lines[statement.index].number)
        if index is None:
            joined.append(statement)
            continue
        mark = marked[index]
        if mark.is_task and index in stated:
            # A box is one task, in its author's words, however many the worker saw in it.
            continue
        stated.add(index)
        if mark.closed:
            statement.dropped = "The source has it ticked off or struck out."
        elif mark.is_task:
            statement = _boxed(source, index, mark, statement)
        else:
            statement.owner = mark.owner or statement.owner
            statement.deadline = mark.deadline or statement.deadline
        joined.append(statement)
    for index, mark in marked.items():
        if mark.is_task and not mark.closed and index in read and index not in stated:
            joined.append(
                _boxed(source, index, mark, Statement(source, index, "", window=range(index, index + 1)))
            )
    return sorted(joined, key=lambda statement: statement.index)


def _boxed(source: Source, index: int, mark: Marked, stated: Statement) -> Statement:
    """Only an owner that the worker read out of the words needs a reviewer. Code checks a deadline itself."""
    owner = mark.owner or stated.owner
    return Statement(
        source,
        index,
        mark.text,
        stated.kind,
        owner,
        mark.deadline or stated.deadline,
        stated.window,
        by_code=owner == mark.owner,
    )
