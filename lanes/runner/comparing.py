"""Compares the open tasks with later sources, and remembers how far it has come."""

import datetime as dt
from typing import TYPE_CHECKING

from core.models.types import ModelUnavailable
from core.report import Finding
from core.state import transaction
from facts.ledger import Entry, Ledger
from facts.source import Source, UnreadableSource
from lanes.runner.carry_over import is_same_work
from lanes.runner.concerning import Mention, mentions_in
from lanes.runner.job import Job, finding_id
from lanes.runner.known_tasks import KnownTasks, Task
from lanes.runner.unread import open_source
from lanes.runner.updates import lines_about, said_of, ticked
from lanes.runner.workers import why_left
from review.reports import store

if TYPE_CHECKING:
    from core.models.model import Model


class Comparison:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._known = KnownTasks(job)
        self._ledger = Ledger(job.run.db, job.lane.name, job.lane.edition)
        # Why some questions are left for a later run.
        self.why_not = ""

    def compare(self, entries: list[Entry], done: set[tuple[str, str]]) -> None:
        self._known.catch_up()
        tasks = self._open_tasks()
        new = {task for task in tasks if ("task", task.id) not in done}
        since_any, since_new = _first_day(tasks), _first_day(new)
        for entry in sorted(entries, key=lambda entry: entry.date):
            is_new = ("source", entry.sha256) not in done
            if entry.date >= (since_any if is_new else since_new):
                if self._job.run.out_of_time():
                    raise ModelUnavailable("the time budget ran out")
                if not self._compare_with(entry, tasks if is_new else new):
                    continue
            if is_new:
                self._mark("source", entry.sha256)
        if not self.why_not:
            self._mark("task", *(task.id for task in self._known.tasks if task.is_open))

    def _open_tasks(self) -> set[Task]:
        """Return each open task once, as it was first given."""
        closed = {task.id for task in self._known.tasks if task.item and task.item.closed}
        latest_first = sorted(self._known.tasks, key=lambda task: task.said.date, reverse=True)
        return set(
            {
                task.first_id: task for task in latest_first if task.is_open and task.first_id not in closed
            }.values()
        )

    def _compare_with(self, entry: Entry, tasks: set[Task]) -> bool:
        """Return whether every question was answered."""
        try:
            source = self._ledger.with_days(open_source(entry.path, self._job.run.config.my_name))
        except UnreadableSource:
            # The next run lists the files again, and says what is wrong with this one.
            return False
        answered = True
        for mention in [] if source.generated else mentions_in(source, self._known, tasks):
            span = lines_about(source, mention)
            said = " ".join(source.lines[index].text for index in span)
            key = mention.task.first_id + finding_id(source.date_of(source.lines[span.start]), said)
            if self._was_asked(key) or _is_settled(source, mention):
                continue
            if mention.closed:
                self._store(ticked(self._job, source, mention), key)
            elif not self._ask(source, mention, key):
                answered = False
        return answered

    def _ask(self, source: Source, mention: Mention, key: str) -> bool:
        """Have the first worker that is up answer. Return whether one did."""
        run = self._job.run
        error = ""
        for worker in run.router.live("worker", self._job.lane.name):
            try:
                finding = said_of(self._job, worker, source, mention)
                restated = self._restating(worker, source, mention, finding)
            except ModelUnavailable as failure:
                error = str(failure)
                continue
            self._store(finding, key, restated)
            return True
        self.why_not = why_left(self._job, error) or "no worker is up"
        return False

    def _restating(
        self, worker: "Model", source: Source, mention: Mention, update: Finding | None
    ) -> list[Finding]:
        """A line that moves a task or hands it on also gives it anew, which must not make a second item."""
        if not (update and (update.due or update.owner)):
            return []
        number = source.lines[mention.index].number
        for task in self._known.sharing(mention.task.subject):
            first, last = task.said.lines or (0, 0)
            if (
                task.finding
                and task.finding.verdict == "PENDING"
                and task.id == task.first_id
                and task.said.path == source.path
                and first <= number <= last
                and is_same_work(worker, self._known, mention.task, task)
            ):
                task.finding.carries_on = mention.task.first_id
                return [task.finding]
        return []

    def _store(self, finding: Finding | None, key: str, changed: list[Finding] | None = None) -> None:
        job = self._job
        if finding is None:
            self._mark("line", key)
            return
        with job.storing():
            job.add(finding)
            self._mark("line", key)
            if changed and job.stored:
                store.save(job.run.db, job.stored, changed)

    def _was_asked(self, key: str) -> bool:
        query = "SELECT 1 FROM followed WHERE lane = ? AND kind = 'line' AND key = ?"
        return self._job.run.db.execute(query, (self._job.lane.name, key)).fetchone() is not None

    def _mark(self, kind: str, *keys: str) -> None:
        db, rows = self._job.run.db, [(self._job.lane.name, kind, key) for key in keys]
        with transaction(db):
            db.executemany("INSERT OR IGNORE INTO followed (lane, kind, key) VALUES (?, ?, ?)", rows)


def _is_settled(source: Source, mention: Mention) -> bool:
    """Whether this reply has been applied to the task already, or a source as late says that it is over."""
    task = mention.task
    if source.path in task.changed_in:
        return True
    because = task.item and task.item.looks_because
    day = source.date_of(source.lines[mention.index])
    return bool(because and because.date >= day and not mention.closed)


def _first_day(tasks: set[Task]) -> str:
    return str(min((task.said.date for task in tasks), default=dt.date.max))
