"""The shared runner: has a worker read what is new, recent sources and the best passages first."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from core.models.types import BadReply, ModelError
from core.report import Coverage, Finding
from core.wording import count
from facts.ledger import READ, SKIPPED, UNREAD, Entry, Ledger
from facts.passages import Passage, stretches, word_count
from facts.source import Source, UnreadableSource
from lanes.job import Job
from lanes.lane import Lane
from lanes.survey import entry_for, open_source, survey

if TYPE_CHECKING:
    from core.models.model import Model

CAPABLE_WORDS = 900
# For a small worker, over text that the scout cannot rank.
SMALL_WORDS = 120


@dataclass
class _Plan:
    entry: Entry
    source: Source
    keys: list[int]
    depths: list[int]
    passages: list[Passage]
    claimed: dict[int, Passage] = field(default_factory=dict)

    @cached_property
    def planned(self) -> set[int]:
        return {index for passage in self.passages for index in passage.new}


def _cites_new_text(finding: Finding, passage: Passage) -> bool:
    """Lines that an earlier run read are shown as context. What they say alone has been reported."""
    new = [passage.source.lines[index].number for index in passage.new]
    spans = [evidence.lines for evidence in finding.evidence if evidence.lines]
    return any(first <= number <= last for first, last in spans for number in new)


def read_sources(job: Job) -> None:
    ledger = Ledger(job.run.db, job.lane.name, job.lane.edition)
    entries = survey(job, ledger)
    if any(entry.depth == UNREAD for entry in entries) or (
        any(entry.depth == SKIPPED for entry in entries) and may_have_capable_worker(job)
    ):
        _Reading(job, ledger, entries).read()


def may_have_capable_worker(job: Job) -> bool:
    """Answered from the config and the state, so that a night with nothing new calls no server."""
    config = job.run.config
    stated = [config.models[name].grade for name in config.models_for("worker", job.lane.name)]
    measured = job.run.db.execute("SELECT 1 FROM grades WHERE worker = 'capable'").fetchone()
    return "capable" in stated or bool(measured)


def plan_passages(lane: Lane, source: Source, unread: list[int], worker: "Model") -> list[Passage]:
    """Return what a worker of this grade reads of the unread lines, best first."""
    capable, context = worker.capable, worker.about.context
    scores = lane.rank(source)
    # A word is up to three tokens, and half the context is for the instructions and the reply.
    words = min(CAPABLE_WORDS if capable else SMALL_WORDS, context // 6)
    if scores is None:
        return list(stretches(source, unread, words))
    if not capable:
        wanted = set(unread)
        return [
            Passage(source, range(i, i + 1), (i,), picked=True)
            for i in lane.picks(source, scores)
            if i in wanted
        ]
    passages = [
        replace(passage, most=2 + sum(scores[index] >= lane.cutoff / 3 for index in passage.span))
        for passage in stretches(source, unread, words)
    ]
    return sorted(passages, key=lambda passage: -max(scores[index] for index in passage.new))


class _Reading:
    def __init__(self, job: Job, ledger: Ledger, entries: list[Entry]) -> None:
        self._job = job
        self._ledger = ledger
        self._entries = {entry.path: entry for entry in entries}
        self._coverage = job.report.coverage = Coverage()
        self._last_error = ""

    def read(self) -> None:
        run, lane = self._job.run, self._job.lane
        depth = SKIPPED
        for worker in run.router.live("worker", lane.name):
            depth = READ if worker.capable else SKIPPED
            with run.progress(f"Reading with {worker.name}", self._words_below(depth)) as advance:
                self._read_with(worker, depth, advance)
            if run.out_of_time() or not self._words_below(depth):
                break
        self._coverage.words_waiting = self._words_below(depth)
        if self._coverage.words_waiting:
            self._explain_backlog()

    def _words_below(self, depth: int) -> int:
        return sum(entry.words_left for entry in self._entries.values() if entry.depth < depth)

    def _read_with(self, worker: "Model", depth: int, advance: Callable[[float], None]) -> None:
        self._coverage.words_waiting = self._words_below(depth)
        for plans in self._windows(worker, depth):
            work = [(plan, passage) for plan in plans for passage in plan.passages]
            for start in range(0, len(work), worker.batch):
                if not (worker.down or self._job.run.out_of_time()):
                    self._ask(worker, work[start : start + worker.batch])
            with self._job.storing():
                for plan in plans:
                    self._finish(plan, depth)
                self._coverage.words_waiting = self._words_below(depth)
            advance(sum(plan.entry.words_left for plan in plans))
            if worker.down or self._job.run.out_of_time():
                return

    def _windows(self, worker: "Model", depth: int) -> Iterator[list[_Plan]]:
        """Yield sources in groups that fill a batch. New text goes before what a small worker skipped."""
        plans: list[_Plan] = []
        for entry in sorted(self._entries.values(), key=lambda entry: entry.depth):
            if entry.depth >= depth:
                break
            try:
                source = open_source(entry.path)
            except UnreadableSource as error:
                self._last_error = f"{entry.path} {error}"
                continue
            keys = self._ledger.keys(source)
            depths = self._ledger.depths(keys)
            unread = [index for index, each in enumerate(depths) if each < depth]
            passages = plan_passages(self._job.lane, source, unread, worker)
            plans.append(_Plan(entry, source, keys, depths, passages))
            if sum(len(plan.passages) for plan in plans) >= worker.batch or len(plans) == 200:
                yield plans
                plans = []
        if plans:
            yield plans

    def _ask(self, worker: "Model", work: list[tuple[_Plan, Passage]]) -> None:
        from lanes.pointing import point

        job = self._job
        answers = point(worker, job.lane, [passage for _, passage in work])
        with job.storing():
            for (plan, passage), claims in zip(work, answers, strict=True):
                if isinstance(claims, ModelError):
                    self._last_error = str(claims) if isinstance(claims, BadReply) else self._last_error
                    continue
                job.worker, job.report.worker = worker, worker.name
                for index, claim in claims:
                    # Passages overlap, and the first to claim a line keeps it.
                    if plan.claimed.setdefault(index, passage) is not passage:
                        continue
                    finding = job.lane.finding(job, passage, index, claim)
                    if finding and (index in plan.planned or _cites_new_text(finding, passage)):
                        finding.made_by = sorted(worker.about.marks)
                        finding.tentative |= not (worker.capable or passage.picked)
                        job.add(finding)
                words = self._mark(plan, list(passage.new), READ)
                self._coverage.words_read += words
                self._coverage.words_waiting -= words

    def _finish(self, plan: _Plan, depth: int) -> None:
        passed_over = [
            index for index, each in enumerate(plan.depths) if each < depth and index not in plan.planned
        ]
        self._coverage.words_skipped += self._mark(plan, passed_over, SKIPPED)
        self._job.list_source(plan.source)
        self._coverage.sources = len(self._job.report.sources)
        entry = self._entries[plan.entry.path] = entry_for(plan.entry, plan.source, plan.depths)
        self._ledger.save(entry)

    def _mark(self, plan: _Plan, indexes: list[int], depth: int) -> int:
        self._ledger.mark(plan.source, [plan.keys[index] for index in indexes], depth)
        for index in indexes:
            plan.depths[index] = depth
        return sum(word_count(plan.source.lines[index]) for index in indexes)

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
            reasons = [self._last_error, *job.run.router.why_not("worker", job.lane.name)]
            job.outage(f"{waiting} ({'; '.join(filter(None, reasons)) or 'no worker could read them'})")
