"""Has a worker read the changed hunks, the riskiest first. A hunk stays owed until one has."""

import json
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from core.git import GitError
from core.models.types import ModelError
from core.report import Coverage, Finding
from core.wording import count
from facts.ledger import READ, SKIPPED
from facts.passages import Passage
from facts.repository.blobs import source_at
from facts.repository.checkout import Checkout
from facts.repository.hazards import hazard_at
from facts.repository.memory import Hunk, Memory, digest
from facts.source import Source, UnreadableSource
from facts.words import words
from lanes.codebase_sentinel.sighting import cite_code
from lanes.job import Job
from lanes.runner.reading import may_have_capable_worker

if TYPE_CHECKING:
    from core.models.model import Model
    from lanes.runner.statement import Statement

CONTEXT_LINES = 5
# How many hunks a small worker gets in a night.
FEW = 8


def read_hunks(job: Job, checkouts: dict[str, Checkout]) -> None:
    memory = Memory(job.run.db)
    if memory.hunks(list(checkouts), READ if may_have_capable_worker(job) else SKIPPED):
        _Reading(job, memory, checkouts).read()


class _Reading:
    def __init__(self, job: Job, memory: Memory, checkouts: dict[str, Checkout]) -> None:
        self._job, self._memory, self._checkouts = job, memory, checkouts
        self._coverage = job.report.coverage = Coverage()
        self._source = lru_cache(maxsize=16)(source_at)
        self._files: set[tuple[str, str]] = set()
        self._last_error = ""

    def read(self) -> None:
        job, run = self._job, self._job.run
        depth = SKIPPED
        for worker in run.router.live("worker", job.lane.name):
            depth = READ if worker.capable else SKIPPED
            self._read_with(worker, self._waiting(depth))
            if run.out_of_time() or not self._waiting(depth):
                break
        if waiting := self._waiting(depth):
            self._coverage.words_waiting = sum(hunk.words for hunk in waiting)
            self._count(waiting)
            reasons = [self._last_error, *run.router.why_not("worker", job.lane.name)]
            why = "the time budget ran out" if run.out_of_time() else "; ".join(filter(None, reasons))
            job.outage(f"{count(len(waiting), 'hunk')} left for a later run ({why or 'no worker is listed'})")

    def _waiting(self, depth: int) -> list[Hunk]:
        return self._memory.hunks(list(self._checkouts), depth)

    def _count(self, hunks: list[Hunk]) -> None:
        self._files.update((hunk.checkout, hunk.name) for hunk in hunks)
        self._coverage.sources = len(self._files)

    def _read_with(self, worker: "Model", hunks: list[Hunk]) -> None:
        run = self._job.run
        if not worker.capable:
            picked = min(sum(hunk.risk >= 1 for hunk in hunks), FEW)
            hunks, skipped = hunks[:picked], hunks[picked:]
            self._count(skipped)
            for hunk in skipped:
                self._coverage.words_skipped += hunk.words
            with self._job.storing() if skipped else nullcontext():
                for hunk in skipped:
                    self._memory.finish(hunk, SKIPPED)
        with run.progress(f"Reading with {worker.name}", len(hunks)) as advance:
            for start in range(0, len(hunks), worker.batch):
                if not (worker.down or run.out_of_time()):
                    self._ask(worker, hunks[start : start + worker.batch])
                    advance(worker.batch)

    def _ask(self, worker: "Model", hunks: list[Hunk]) -> None:
        from lanes.runner.listing import list_findings

        job = self._job
        work = {hunk: source for hunk in hunks if (source := self._open(hunk))}
        passages = [_passage(source, hunk) for hunk, source in work.items()]
        answers = list_findings(worker, job.lane, passages)
        with job.storing():
            for hunk, passage, answer in zip(work, passages, answers, strict=True):
                if isinstance(answer, ModelError):
                    self._last_error = "" if worker.down else str(answer)
                    continue
                job.report.worker = worker.name
                for statement in answer:
                    self._add(worker, hunk, work[hunk], passage, statement)
                self._memory.finish(hunk, READ if worker.capable else SKIPPED)
                self._coverage.words_read += hunk.words
                self._count([hunk])

    def _open(self, hunk: Hunk) -> Source | None:
        try:
            return self._source(self._checkouts[hunk.checkout], hunk.commit_id, hunk.name)
        except UnreadableSource:
            # Its commit was rewritten and pruned. What is left of it is owed under the new commit.
            self._memory.forget(hunk)
        except GitError as error:
            self._last_error = f"{hunk.checkout}: {error}"
        return None

    def _add(
        self, worker: "Model", hunk: Hunk, source: Source, passage: Passage, statement: "Statement"
    ) -> None:
        cited = [statement.index, *statement.others]
        index = next((each for each in cited if each in passage.new), statement.index)
        hazard = hazard_at(source, index)
        checkout = self._checkouts[hunk.checkout]
        evidence = cite_code(self._job, checkout, hunk.commit_id, source, _span(source, index))
        where = f"{checkout.name} at {hunk.commit_id[:8]}"
        finding = Finding(
            id=digest(checkout.common, hunk.name, evidence.quote)[:8],
            claim=statement.words,
            evidence=[evidence],
            group="Risks in changed code",
            detail=f"{hazard.why}; {where}" if hazard else where,
            made_by=sorted(worker.about.marks),
        )
        if index not in passage.new:
            finding.verdict, finding.reason = "DROP", "It cites no line that changed."
        self._job.add(finding)


def _passage(source: Source, hunk: Hunk) -> Passage:
    numbers = set(json.loads(hunk.numbers))
    new = [index for index, line in enumerate(source.lines) if line.number in numbers]
    marked = tuple(
        replace(line, text=f"{'+' if line.number in numbers else ' '} {line.text[:400]}")
        for line in source.lines
    )
    span = range(max(new[0] - CONTEXT_LINES, 0), min(new[-1] + 1 + CONTEXT_LINES, len(marked)))
    return Passage(replace(source, lines=marked), span, tuple(new))


def _span(source: Source, index: int) -> range:
    """Return the lines to cite: enough of them for the filter, which takes no quote of a word or two."""
    span = range(index, index + 1)
    while len(span) < min(4, len(source.lines)):
        if sum(len(words(source.lines[at].text)) for at in span) >= 3:
            break
        after = span.stop < len(source.lines)
        span = range(span.start - (not after), span.stop + after)
    return span
