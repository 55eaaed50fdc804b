"""Sources that moved or changed between their lane and the review. Their findings must not be lost."""

import datetime as dt
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from core import clock
from core.files import sha256
from core.report import Evidence, Finding, Report, ReportSource
from core.run import Run
from core.text.phrases import count
from facts.folders import Listing, list_files
from facts.ledger import Ledger
from facts.readers import load
from facts.source import UnreadableSource
from review.sources import CitedSources, SourceAway

# Files tried for a source that was renamed and changed too.
MOST_TRIED = 30
# After this, a source that is missing or empty in a folder that can be read counts as gone.
LONGEST_AWAY = dt.timedelta(days=7)


class MovedSources:
    def __init__(self, run: Run, report: Report) -> None:
        self._run = run
        self._report = report
        self._cited_sources = CitedSources(Path("/"))

    def follow(self, findings: list[Finding]) -> None:
        """Point the report at the new place of each missing file that can be found among its lane's."""
        for cited, quotes in self._cited_files(findings):
            if not os.path.lexists(cited.path):
                cited.path = self._new_place(cited, quotes) or cited.path

    def give_up_on(self, waiting: list[Finding]) -> None:
        """Drop findings whose source has stayed away. `read_again` has it read if it ever returns."""
        created = self._report.created
        if not created or clock.now() - created < LONGEST_AWAY:
            return
        for finding in waiting:
            if self._cited_files([finding]) and self._listing.files and not self._listing.failures:
                finding.verdict, finding.drop_cause = "DROP", "source_gone"
        self._report.settle()

    def read_again(self, dropped: list[Finding]) -> None:
        """Where the file is not what the lane read, its lines must not count as read, wherever they are."""
        lane = self._report.lane
        lost = [cited for cited, _ in self._cited_files(dropped) if content_of(cited.path) != cited.sha256]
        for cited in lost:
            Ledger(self._run.db, lane).forget(cited.sha256 or "")
        if lost:
            names = ", ".join(Path(cited.path).name for cited in lost[:5])
            text = (
                f"{count(len(lost), 'source')} changed or went before the review, so findings were dropped: "
                f"{names}. Whatever is there on the lane's next run is read again."
            )
            self._run.note(f"{lane}: changed before review", "WARN", text)

    def _cited_files(self, findings: list[Finding]) -> list[tuple[ReportSource, list[Evidence]]]:
        files: dict[int, tuple[ReportSource, list[Evidence]]] = {}
        for finding in findings:
            for evidence in finding.evidence:
                cited = self._report.source(evidence)
                if cited and cited.sha256 and not (cited.commit or cited.is_report):
                    files.setdefault(id(cited), (cited, []))[1].append(evidence)
        return list(files.values())

    def _new_place(self, cited: ReportSource, quotes: list[Evidence]) -> str | None:
        name = Path(cited.path).name
        namesakes = [path for path in self._latest_first if path.endswith(os.sep + name)]
        for path in [*namesakes[:MOST_TRIED], *self._latest_first[:MOST_TRIED]]:
            with suppress(UnreadableSource, SourceAway):
                source, quotable = self._cited_sources.open(cited.model_copy(update={"path": path}))
                spans = [quotable.locate(evidence.quote, evidence.lines) for evidence in quotes]
                # The same words on another day are another meeting's.
                is_same = source.dated == cited.dated and all(
                    span and (not cited.dated or source.date_of(source.lines[span[0]]) == evidence.date)
                    for span, evidence in zip(spans, quotes, strict=True)
                )
                if is_same or source.sha256 == cited.sha256:
                    return path
        return None

    @cached_property
    def _listing(self) -> Listing:
        config = self._run.config
        settings = config.lanes.get(self._report.lane)
        return list_files(settings.sources if settings else [], skip=[config.home, config.state])

    @cached_property
    def _latest_first(self) -> list[str]:
        """By the time of the last change of any kind, which a rename is."""
        changed = {}
        for file in self._listing.files:
            with suppress(OSError):
                changed[file.path] = Path(file.path).stat().st_ctime_ns
        return sorted(changed, key=lambda path: -changed[path])


def content_of(path: str) -> str | None:
    try:
        return sha256(load(Path(path))[0])
    except UnreadableSource:
        return None
