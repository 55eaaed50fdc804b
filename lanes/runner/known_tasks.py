"""The tasks that a lane has found so far, on the queue or on their way there, indexed by their words."""

import datetime as dt
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from core.report import Finding, Report
from facts.ranking import without_urls
from facts.words import content_words, stem, words
from lanes.runner.job import Job
from lanes.runner.series import series_of
from review import queue
from review.queue import history
from review.queue.admission import is_history
from review.queue.history import Citation
from review.reports import store

# Of the tasks that have a word, the latest so many are looked at. This keeps a long queue linear.
TASKS_A_WORD = 100
# A bullet, a number and a box before a line's words.
_ROW_START = re.compile(r"\W*(?:\d{1,3}[.)] )?\W*(?:\[.\] )?")
# All that "Dana will send the ids" has beyond "Dana: Send ids".
_LINKING = {"a", "an", "the", "to", "will"}


@dataclass(eq=False)
class Task:
    # Of the item, or of the finding that is none yet.
    id: str
    # The id that every mention of this task shares.
    first_id: str
    claim: str
    owner: str
    due: dt.date | None
    said: Citation
    # Still to be done, as far as is known, and more than a suggestion.
    is_open: bool
    item: queue.Item | None = None
    finding: Finding | None = None
    # The other sources that its finding cites.
    changed_in: frozenset[Path] = frozenset()

    @property
    def words(self) -> str:
        return self.claim.removeprefix(f"{self.owner}: ")

    @cached_property
    def subject(self) -> set[str]:
        return content_words(without_urls(self.words)) - content_words(self.owner) - {"link"}


def gist(row: str, owner: str) -> tuple[str, ...]:
    """Return a row's words in order, less its owner. Unlike content words, it tells "on" from "off"."""
    start = _ROW_START.match(row)
    left_out = _LINKING.union(words(owner))
    return tuple(stem(word) for word in words(row[start.end() if start else 0 :]) if word not in left_out)


class KnownTasks:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.tasks: list[Task] = []
        self._by_word: dict[str, list[Task]] = {}
        self._series: dict[Path, str] = {}
        self._seen = 0
        db, config = job.run.db, job.run.config
        earlier = list(self._items())
        for stored in store.pending(db, config):
            if stored.report.lane == job.lane.name and not (job.stored and job.stored.id == stored.id):
                earlier += self._findings(stored.report, stored.report.with_verdict("PENDING", "HELD"))
        self._add(sorted(earlier, key=lambda task: task.said.date))

    def catch_up(self) -> None:
        """Add what this run has found since the last call."""
        report = self._job.report
        known = {task.id for task in self.tasks} if not self._seen else set()
        self._add(
            task for task in self._findings(report, report.findings[self._seen :]) if task.id not in known
        )
        self._seen = len(report.findings)

    def weight(self, word: str) -> float:
        """A word that many tasks have says little about which is meant."""
        return 1 / (1 + math.log(len(self._by_word.get(word, ())) or 1))

    def sharing(self, said: Iterable[str]) -> list[Task]:
        """Return the tasks that have any of these words, those with most first."""
        counts = Counter(
            task for word in sorted(said) for task in self._by_word.get(word, [])[-TASKS_A_WORD:]
        )
        return [task for task, _ in counts.most_common()]

    def series(self, path: Path | None) -> str:
        if path is None:
            return ""
        if path not in self._series:
            self._series[path] = series_of(path)
        return self._series[path]

    def _add(self, tasks: Iterable[Task]) -> None:
        for task in tasks:
            self.tasks.append(task)
            for word in task.subject:
                self._by_word.setdefault(word, []).append(task)

    def _items(self) -> Iterator[Task]:
        job = self._job
        for item in queue.items(job.run.db, job.run.config):
            if item.lane == job.lane.name:
                said = Citation(
                    quote=item.quote,
                    date=item.source_date,
                    path=item.path,
                    lines=item.lines,
                    speaker=item.speaker,
                )
                is_open = item.state in ("open", "waiting")
                yield Task(item.id, item.id, item.claim, item.owner or "", item.due, said, is_open, item)

    def _findings(self, report: Report, findings: list[Finding]) -> Iterator[Task]:
        run = self._job.run
        for each in findings:
            said = history.citation_of(report, each)
            if (
                not said
                or each.update_of
                or each.verdict == "DROP"
                or is_history(run.db, run.config, report, each)
            ):
                continue
            first_id = each.item or each.carries_on or each.id
            cited = {Path(source.path) for evidence in each.evidence if (source := report.source(evidence))}
            task = Task(each.id, first_id, each.claim, each.owner or "", each.due, said, not each.tentative)
            task.finding, task.changed_in = each, frozenset(path for path in cited if path != said.path)
            yield task
