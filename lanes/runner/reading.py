"""Has the workers read what is new in a lane's sources, the most recent first, and stores what they find."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from core.models.types import ModelUnavailable, Ranker
from core.report import Coverage
from core.text.phrases import count
from facts.ledger import READ, SKIPPED, UNREAD, Entry, Ledger
from facts.passages import word_count
from facts.source import Source, UnreadableSource
from lanes.runner.follow_up import follow_up
from lanes.runner.job import Job
from lanes.runner.series import is_mail, thread_of
from lanes.runner.unread import entry_for, examine_files, open_source
from lanes.runner.workers import depth_of, may_have_capable_worker, take_turns, why_left

if TYPE_CHECKING:
    from core.models.model import Model
    from lanes.runner.extract import Extraction
    from lanes.runner.known_tasks import KnownTasks
    from lanes.runner.statement import Statement

# What a lane does with one statement of a worker. It runs in the transaction that marks the lines as read.
Take = Callable[[Job, "Statement", "Model"], None]

# How many of a thread's later mails may change a mail's tasks.
REPLIES_READ = 5


class _Opened(NamedTuple):
    entry: Entry
    source: Source


def add_finding(job: Job, statement: "Statement", worker: "Model") -> None:
    from lanes.runner.citing import finding_of

    job.add(finding_of(job, statement, sorted(worker.about.marks)))


def read_sources(job: Job, take: Take = add_finding) -> None:
    ledger = Ledger(job.run.db, job.lane.name, job.lane.edition)
    entries = examine_files(job, ledger)
    if any(entry.depth == UNREAD for entry in entries) or (
        any(entry.depth == SKIPPED for entry in entries) and may_have_capable_worker(job)
    ):
        _Reading(job, ledger, entries, take).read()
    if job.lane.tasks and job.lane.queued:
        follow_up(job, ledger)


class _Reading:
    def __init__(self, job: Job, ledger: Ledger, entries: list[Entry], take: Take) -> None:
        self._job = job
        self._ledger = ledger
        self._entries = {entry.path: entry for entry in entries}
        self._take = take
        self._coverage = job.report.coverage = Coverage()
        self._last_error = ""

    @cached_property
    def _known(self) -> "KnownTasks":
        from lanes.runner.known_tasks import KnownTasks

        return KnownTasks(self._job)

    def read(self) -> None:
        depth = take_turns(self._job, self._read_with, lambda depth: self._words_below(depth) > 0)
        self._coverage.words_waiting = self._words_below(depth)
        if self._coverage.words_waiting:
            self._explain_backlog()

    def _words_below(self, depth: int) -> int:
        return sum(entry.words_left for entry in self._entries.values() if entry.depth < depth)

    def _read_with(self, worker: "Model") -> None:
        run, depth = self._job.run, depth_of(worker)
        self._coverage.words_waiting = self._words_below(depth)
        ranker = run.router.ranker if self._job.lane.kinds and not worker.capable else None
        # New text goes before what a small worker skipped.
        entries = sorted(
            (entry for entry in self._entries.values() if entry.depth < depth), key=lambda entry: entry.depth
        )
        with run.progress(f"Reading with {worker.name}", self._words_below(depth)) as advance:
            for thread in self._threads(entries):
                if worker.down or run.out_of_time():
                    return
                self._read_thread(worker, ranker, thread, depth)
                advance(sum(entry.words_left for entry, _ in thread))

    def _threads(self, entries: list[Entry]) -> Iterator[list[_Opened]]:
        """Yield each source alone, but the mails of one thread together, the oldest first."""
        threads: dict[str, list[_Opened]] = {}
        mails = [opened for entry in entries if is_mail(entry.path) and (opened := self._open(entry))]
        for mail in sorted(
            mails, key=lambda mail: (mail.source.date, len(mail.source.title), mail.entry.path)
        ):
            threads.setdefault(thread_of(mail.source), []).append(mail)
        by_last = {thread[-1].entry.path: thread for thread in threads.values()}
        for entry in entries:
            if entry.path in by_last:
                yield by_last[entry.path]
            elif not is_mail(entry.path) and (opened := self._open(entry)):
                yield [opened]

    def _open(self, entry: Entry) -> _Opened | None:
        try:
            source = open_source(entry.path, self._job.run.config.my_name, with_quoted=True)
        except UnreadableSource as error:
            self._last_error = f"{entry.path} {error}"
            return None
        return _Opened(entry, self._ledger.with_days(source))

    def _read_thread(self, worker: "Model", ranker: Ranker | None, thread: list[_Opened], depth: int) -> None:
        from lanes.runner.carry_over import mark_carried_over
        from lanes.runner.extract import extract
        from lanes.runner.reconcile import apply_changes

        job = self._job
        keys = [self._ledger.keys(source) for _, source in thread]
        depths = [self._ledger.depths(each) for each in keys]
        found = [
            extract(
                worker,
                ranker,
                job.lane,
                source,
                [at for at, each in enumerate(own) if each < depth],
                job.run.out_of_time,
            )
            for (_, source), own in zip(thread, depths, strict=True)
        ]
        try:
            for at, earlier in enumerate(found if job.lane.tasks else ()):
                replies = zip(thread[at + 1 : at + 1 + REPLIES_READ], found[at + 1 :], strict=False)
                for ((_, reply), later), statement in product(replies, earlier.statements):
                    apply_changes(worker, statement, reply, range(len(reply.lines)), later.ranks)
            for each in found if job.lane.tasks else ():
                if each.statements:
                    mark_carried_over(job, worker, self._known, each.statements)
        except ModelUnavailable:
            return
        with job.storing():
            for opened, own_keys, own_depths, extraction in zip(thread, keys, depths, found, strict=True):
                self._store(worker, opened, own_keys, own_depths, extraction)
            self._coverage.words_waiting = self._words_below(depth)

    def _store(
        self, worker: "Model", opened: _Opened, keys: list[int], depths: list[int], found: "Extraction"
    ) -> None:
        job, (entry, source) = self._job, opened
        if found.error and not worker.down:
            self._last_error = str(found.error)
        if found.read:
            job.report.worker = worker.name
        for statement in found.statements:
            self._take(job, statement, worker)
        for indexes, depth in ((found.read, READ), (found.passed_over, SKIPPED)):
            self._ledger.mark(source, [keys[index] for index in indexes], depth)
            for index in indexes:
                depths[index] = depth
        self._coverage.words_read += sum(word_count(source.lines[index]) for index in found.read)
        self._coverage.words_skipped += sum(word_count(source.lines[index]) for index in found.passed_over)
        job.list_source(source)
        self._coverage.sources = len(job.report.sources)
        self._entries[entry.path] = entry_for(entry, source, depths)
        self._ledger.save(self._entries[entry.path])

    def _explain_backlog(self) -> None:
        job, covered = self._job, self._coverage
        done = covered.words_read + covered.words_skipped
        waiting = f"{count(covered.words_waiting, 'word')} left for a later run"
        if job.run.out_of_time() and done:
            nights = count(math.ceil(covered.words_waiting / done), "night")
            with job.storing():
                job.fact("Backlog", "WARN", f"{waiting}: about {nights} at this pace")
            job.run.hold(f"The time budget ran out; {waiting}")
        else:
            job.outage(f"{waiting} ({why_left(job, self._last_error) or 'no worker could read them'})")
