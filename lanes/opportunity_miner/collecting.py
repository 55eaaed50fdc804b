"""Makes mentions of a worker's statements. One mention is no finding, so it is only remembered."""

import sqlite3
from collections import Counter
from typing import TYPE_CHECKING

from facts.outline import as_written
from facts.words import overlap
from lanes.opportunity_miner.mentions import Mention, part_of, remember
from lanes.runner.citing import said_at, spans_of
from lanes.runner.job import Job
from lanes.runner.statement import Statement

if TYPE_CHECKING:
    from core.models.model import Model

UNBACKED = "Claims that share no word with their lines"
QUOTED = "Quotations"
COPIED = "Copies of a known mention"
# The share of a claim's words from which a further line raises it too, and is not just its context.
RAISES = 0.5


class Collector:
    def __init__(self) -> None:
        self.not_counted: Counter[str] = Counter()

    def take(self, job: Job, statement: Statement, worker: "Model") -> None:
        lines = statement.source.lines
        cited = " ".join(as_written(lines[index]) for span in spans_of(statement) for index in span)
        # The gate sees only a theme's clearest claim, so an invented mention must not get to be counted.
        if not overlap(statement.words, cited):
            self.not_counted[UNBACKED] += 1
            return
        for index in _places(statement):
            self._remember(job.run.db, statement, index, sorted(worker.about.marks))

    def _remember(self, db: sqlite3.Connection, statement: Statement, index: int, marks: list[str]) -> None:
        if as_written(statement.source.lines[index]).lstrip().startswith(">"):
            self.not_counted[QUOTED] += 1
        elif not remember(db, Mention.at(statement, index, marks)):
            self.not_counted[COPIED] += 1


def _places(statement: Statement) -> list[int]:
    """Return a line for each message or day that raises it, as the repeats in a file are one statement."""
    source = statement.source
    places = {part_of(source, statement.index): statement.index}
    for index in statement.others:
        if overlap(statement.words, said_at(source, index)) >= RAISES:
            places.setdefault(part_of(source, index), index)
    return list(places.values())
