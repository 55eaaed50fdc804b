"""Has a worker read the changed hunks, the riskiest first. A hunk stays owed until one has."""

from contextlib import nullcontext
from functools import lru_cache
from typing import TYPE_CHECKING

from core.git import GitError
from core.models.types import ModelError
from core.report import Coverage, Finding
from core.text.phrases import count, shorten
from facts.ledger import READ, SKIPPED
from facts.repository.blobs import source_at
from facts.repository.checkout import Checkout
from facts.source import Source, UnreadableSource
from facts.words import words
from lanes.codebase_sentinel.code_finding import cite_code
from lanes.codebase_sentinel.diff import Diff, diff_of
from lanes.codebase_sentinel.memory import Hunk, Memory, digest
from lanes.runner.job import Job
from lanes.runner.workers import depth_of, may_have_capable_worker, take_turns, why_left

if TYPE_CHECKING:
    from core.models.model import Model
    from lanes.runner.statement import Statement

# How many hunks a small worker gets in a night.
FEW = 8
MOST_SPANS = 4


def read_hunks(job: Job, checkouts: dict[str, Checkout]) -> None:
    memory = Memory(job.run.db)
    if memory.hunks(list(checkouts), READ if may_have_capable_worker(job) else SKIPPED):
        _HunkReading(job, memory, checkouts).read()


class _HunkReading:
    def __init__(self, job: Job, memory: Memory, checkouts: dict[str, Checkout]) -> None:
        self._job, self._memory, self._checkouts = job, memory, checkouts
        self._coverage = job.report.coverage = Coverage()
        self._source = lru_cache(maxsize=16)(source_at)
        self._files: set[tuple[str, str]] = set()
        self._last_error = ""

    def read(self) -> None:
        job, run = self._job, self._job.run
        depth = take_turns(job, self._read_with, lambda depth: bool(self._waiting(depth)))
        if waiting := self._waiting(depth):
            self._coverage.words_waiting = sum(hunk.words for hunk in waiting)
            self._count(waiting)
            why = "the time budget ran out" if run.out_of_time() else why_left(job, self._last_error)
            job.outage(f"{count(len(waiting), 'hunk')} left for a later run ({why or 'no worker is listed'})")

    def _waiting(self, depth: int) -> list[Hunk]:
        return self._memory.hunks(list(self._checkouts), depth)

    def _count(self, hunks: list[Hunk]) -> None:
        self._files.update((hunk.checkout, hunk.name) for hunk in hunks)
        self._coverage.sources = len(self._files)

    def _read_with(self, worker: "Model") -> None:
        run, hunks = self._job.run, self._waiting(depth_of(worker))
        if not worker.capable:
            hunks, skipped = hunks[:FEW], hunks[FEW:]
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
        work = {hunk: diff for hunk in hunks if (diff := self._open(hunk))}
        answers = list_findings(worker, job.lane, [diff.passage() for diff in work.values()])
        with job.storing():
            for (hunk, diff), answer in zip(work.items(), answers, strict=True):
                if isinstance(answer, ModelError):
                    self._last_error = "" if worker.down else str(answer)
                    continue
                job.report.worker = worker.name
                for statement in answer:
                    self._add(worker, hunk, diff, statement)
                self._memory.finish(hunk, depth_of(worker))
                self._coverage.words_read += hunk.words
                self._count([hunk])

    def _open(self, hunk: Hunk) -> Diff | None:
        checkout = self._checkouts[hunk.checkout]
        try:
            return diff_of(checkout, hunk, self._source(checkout, hunk.commit_id, hunk.name))
        except UnreadableSource:
            # Its commit was rewritten and pruned. What is left of it is owed under the new commit.
            self._memory.forget(hunk)
        except GitError as error:
            self._last_error = f"{hunk.checkout}: {error}"
        return None

    def _add(self, worker: "Model", hunk: Hunk, diff: Diff, statement: "Statement") -> None:
        cited = [diff.rows[index] for index in (statement.index, *statement.others)]
        row = next((each for each in cited if each.sign != " "), cited[0])
        checkout, source = self._checkouts[hunk.checkout], diff.source
        # Only the new file is quoted: beside a removed check, a reviewer would take it to be still there.
        indexes = dict.fromkeys(each.line for each in (row, *cited))
        spans = [
            _span(source, row.line),
            *(range(index, index + 1) for index in list(indexes)[1:MOST_SPANS]),
        ]
        evidence = [cite_code(self._job, checkout, hunk.commit_id, source, span) for span in spans]
        detail = (
            f"{checkout.name}, {row.commit}" if row.commit else f"{checkout.name} at {hunk.commit_id[:8]}"
        )
        if row.sign == "-":
            detail += f", removed “{shorten(row.text.strip(), 120)}”"
        finding = Finding(
            id=digest(checkout.common, hunk.name, evidence[0].quote, statement.words)[:8],
            claim=statement.words,
            evidence=evidence,
            group="Risks in changed code",
            detail=detail,
            made_by=sorted(worker.about.marks),
        )
        if row.sign == " ":
            finding.verdict, finding.reason = "DROP", "It cites no line that changed."
        self._job.add(finding)


def _span(source: Source, index: int) -> range:
    """Return the lines to cite: enough of them for the filter, which takes no quote of a word or two."""
    span = range(index, index + 1)
    while len(span) < min(4, len(source.lines)):
        if sum(len(words(source.lines[at].text)) for at in span) >= 3:
            break
        if span.stop < len(source.lines):
            span = range(span.start, span.stop + 1)
        else:
            span = range(span.start - 1, span.stop)
    return span
