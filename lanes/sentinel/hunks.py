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
from facts.words import overlap, words
from lanes.job import Job
from lanes.reading import may_have_capable_worker
from lanes.sentinel.sighting import cite_code

if TYPE_CHECKING:
    from core.models.model import Model

CONTEXT_LINES = 5
# How many lines a small worker gets in a night, and how many findings one hunk may give.
FEW, MOST = 8, 3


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
        from lanes.pointing import point

        job = self._job
        work = {hunk: source for hunk in hunks if (source := self._open(hunk))}
        asked = {hunk: _passages(source, hunk, worker) for hunk, source in work.items()}
        answers = iter(point(worker, job.lane, [each for passages in asked.values() for each in passages]))
        with job.storing():
            for hunk, passages in asked.items():
                answered = [(passage, next(answers)) for passage in passages]
                if errors := [str(claims) for _, claims in answered if isinstance(claims, ModelError)]:
                    self._last_error = "" if worker.down else errors[0]
                    continue
                job.report.worker = worker.name
                for passage, claims in answered:
                    assert not isinstance(claims, ModelError)
                    for index, claim in claims:
                        if index in passage.new:
                            self._add(worker, hunk, work[hunk], index, claim)
                self._memory.finish(hunk, READ if worker.capable else SKIPPED)
                read = sum(len(work[hunk].lines[i].text.split()) for each in passages for i in each.new)
                self._coverage.words_read += read
                self._coverage.words_skipped += hunk.words - read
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

    def _add(self, worker: "Model", hunk: Hunk, source: Source, index: int, claim: str) -> None:
        hazard = hazard_at(source, index)
        if hazard and not worker.capable:
            claim = _true_to(hazard.claim, source.lines[index].text, claim)
        checkout = self._checkouts[hunk.checkout]
        evidence = cite_code(self._job, checkout, hunk.commit_id, source, _span(source, index))
        where = f"{checkout.name} at {hunk.commit_id[:8]}"
        finding = Finding(
            id=digest(checkout.common, hunk.name, evidence.quote)[:8],
            claim=claim,
            evidence=[evidence],
            group="Risks in changed code",
            detail=f"{hazard.why}; {where}" if hazard else where,
            made_by=sorted(worker.about.marks),
        )
        self._job.add(finding)


def _passages(source: Source, hunk: Hunk, worker: "Model") -> list[Passage]:
    numbers = set(json.loads(hunk.numbers))
    new = [index for index, line in enumerate(source.lines) if line.number in numbers]
    if not worker.capable:
        hazards = [(-hazard.weight, index) for index in new if (hazard := hazard_at(source, index))]
        return [Passage(source, range(i, i + 1), (i,), picked=True) for _, i in sorted(hazards)[:MOST]]
    marked = tuple(
        replace(line, text=f"{'+' if line.number in numbers else ' '} {line.text[:400]}")
        for line in source.lines
    )
    span = range(max(new[0] - CONTEXT_LINES, 0), min(new[-1] + 1 + CONTEXT_LINES, len(marked)))
    return [Passage(replace(source, lines=marked), span, tuple(new), most=MOST)]


def _true_to(hint: str, line: str, claim: str) -> str:
    """Return a small worker's wording, unless it has added words of its own or lost the hint's point."""
    point = hint.replace("variable", "")
    return claim if overlap(claim, f"{hint} {line}") == overlap(point, claim) == 1 else hint


def _span(source: Source, index: int) -> range:
    """Return the lines to cite: enough of them for the filter, which takes no quote of a word or two."""
    span = range(index, index + 1)
    while len(span) < min(4, len(source.lines)):
        if sum(len(words(source.lines[at].text)) for at in span) >= 3:
            break
        after = span.stop < len(source.lines)
        span = range(span.start - (not after), span.stop + after)
    return span
