"""One run of one lane: the report it is building, and the one way to store it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.fact import PROBLEMS, Fact, Level
from core.report import Evidence, Finding, Report, ReportSource
from core.run import Run
from core.state import transaction
from core.text.phrases import one_line
from core.text.secrets import mask
from facts.meetings import meeting_of
from facts.source import Source
from lanes.runner.spec import LaneSpec
from review.queue.admission import admit
from review.quotes import cut
from review.reports import store


class Job:
    def __init__(self, run: Run, lane: LaneSpec, paths: list[Path]) -> None:
        self.run = run
        self.lane = lane
        self.paths = paths
        self.report = Report(
            lane=lane.name,
            question=lane.question,
            canary_set=lane.canary_set,
            queued=lane.queued,
            examples=lane.example_claims(),
        )
        # None until there is something to store: a run without work leaves no report.
        self.stored: store.Stored | None = None
        self._source_ids: dict[tuple[str, str | None], int] = {}
        self._finding_ids: set[str] = set()

    def fact(self, name: str, level: Level, text: str) -> None:
        """Add a line to the fact sheet. One that needs attention goes to the brief too."""
        self.report.facts.append(Fact(mask(name), level, mask(text)))
        if level in PROBLEMS:
            self.run.note(f"{self.lane.name}: {mask(name)}", level, text)

    def failure(self, why: str) -> None:
        """Record that something could not be read, so that the run is never taken for "nothing new"."""
        self.run.fail(why)
        self.record_outage(why)

    def outage(self, why: str) -> None:
        self.run.hold(why)
        self.record_outage(why)

    def record_outage(self, why: str) -> None:
        with self.storing():
            self.report.outage = mask(f"{self.report.outage or ''} {why.rstrip('.')}.".strip())

    def list_source(self, source: Source, repository: Path | None = None, commit: str | None = None) -> int:
        key = (str(source.path), commit or source.sha256)
        if key not in self._source_ids:
            self._source_ids[key] = len(self.report.sources) + 1
            self.report.sources.append(
                ReportSource(
                    id=self._source_ids[key],
                    path=str(source.path),
                    sha256=source.sha256,
                    dated=source.dated,
                    me=source.me or None,
                    repository=repository and str(repository),
                    commit=commit,
                    meeting=meeting_of(source),
                )
            )
        return self._source_ids[key]

    def cite(self, source: Source, span: range, source_id: int | None = None) -> Evidence:
        """Cut the quote from the source's lines at these indexes. A model never types one."""
        lines = source.lines[span.start : span.stop]
        return Evidence(
            source=source_id or self.list_source(source),
            quote=cut(lines),
            lines=(lines[0].number, lines[-1].number),
            speaker=lines[0].speaker or None,
            date=source.date_of(lines[0]),
            place=lines[0].place or None,
        )

    def add(self, finding: Finding) -> None:
        """Add a finding, once. Its id comes from its content, unless the lane gave it 8 hex digits."""
        finding.claim = mask(one_line(finding.claim))
        finding.detail = finding.detail and mask(finding.detail)
        if finding.origin == "code":
            finding.verdict, finding.reason = "KEEP", "Found by code."
        quotes = [f"{evidence.date} {evidence.quote}" for evidence in finding.evidence]
        finding.id = finding.id or finding_id(
            self.lane.name, finding.claim, finding.owner, finding.due, *quotes
        )
        if finding.id not in self._finding_ids:
            self._finding_ids.add(finding.id)
            self.report.findings.append(finding)

    @contextmanager
    def storing(self) -> Iterator[None]:
        """Store what the block adds in one transaction with whatever it marks as read."""
        with transaction(self.run.db):
            self.stored = self.stored or store.create(self.run, self.report)
            yield
            admit(self.run.db, self.run.config, self.stored)
            store.save(self.run.db, self.stored, changed=())


def finding_id(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:8]
