"""Which kept findings join the queue."""

import sqlite3
from dataclasses import replace

from core import clock
from core.config import Config
from core.report import Finding, Report
from facts.first_look import first_look_day
from review import queue
from review.queue import CLOSED, Item, boxes, following, history, suggesting
from review.queue.approval import flag_of
from review.queue.boxes import Box, CitedBoxes
from review.queue.repeats import Repeats, wording
from review.reports.store import Stored


def admit(db: sqlite3.Connection, config: Config, stored: Stored) -> None:
    """Queue or suggest a report's kept findings. Call it in the transaction that stores their verdicts."""
    _queue_tasks(db, config, stored)
    following.apply_updates(db, stored.report)


def _queue_tasks(db: sqlite3.Connection, config: Config, stored: Stored) -> None:
    report = stored.report
    if not report.queued:
        return
    note = stored.note.relative_to(config.vault).as_posix()
    suggested = {
        row["id"] for row in db.execute("SELECT id FROM queue WHERE report = ? AND doubt NOT NULL", (note,))
    }
    waiting = [
        finding
        for finding in report.with_verdict("KEEP")
        if not (finding.item or finding.not_queued or finding.update_of or finding.id in suggested)
    ]
    if waiting:
        admission = _Admission(db, config, report, note, waiting)
        for finding in sorted(waiting, key=lambda finding: finding.tentative):
            admission.place(finding)


class _Admission:
    def __init__(
        self, db: sqlite3.Connection, config: Config, report: Report, note: str, waiting: list[Finding]
    ) -> None:
        self._db, self._config, self._report, self._note = db, config, report, note
        self._repeats = Repeats(db, report, note, waiting)
        self._boxes = CitedBoxes(db, config, report)
        self._dismissals = suggesting.Dismissals(db, report.lane)

    def place(self, finding: Finding) -> None:
        box, tracked = self._boxes.find(finding)
        item = self._item(tracked) or self._repeated(finding, box) or self._item(finding.id)
        if item:
            self._join(finding, item)
        elif is_history(self._db, self._config, self._report, finding):
            days = f"{self._config.queue.first_look_days:g}"
            finding.not_queued = f"over {days} days old at the first look at its folder (queue.first_look)"
            return
        else:
            self._insert(finding)
        # Of a box that was carried over, the latest is tracked, whichever was read first.
        keeps_its_box = item and item.box and (item.id == tracked or self._is_earlier(finding, item))
        if box and not (keeps_its_box or (item and item.state in CLOSED)):
            boxes.begin_tracking(self._db, item.id if item else finding.id, box)

    def _item(self, item_id: str | None) -> Item | None:
        return next(iter(queue.with_ids(self._db, self._config, [item_id])), None) if item_id else None

    def _repeated(self, finding: Finding, box: Box | None) -> Item | None:
        item = self._item(self._repeats.item_for(finding))
        if not (item and item.box and box):
            return item
        # Two boxes are two tasks, unless an open one was carried over to a later day's note.
        source = self._report.source(finding.evidence[0])
        is_later = source and source.dated and self._report.date_of(finding) > item.source_date
        return item if (is_later and item.state not in CLOSED) or self._is_earlier(finding, item) else None

    def _is_earlier(self, finding: Finding, item: Item) -> bool:
        source = self._report.source(finding.evidence[0])
        return bool(source and source.dated and self._report.date_of(finding) < item.source_date)

    def _doubt(self, finding: Finding) -> str | None:
        if finding.tentative:
            return queue.UNSURE
        return suggesting.LIKE_DISMISSED if self._dismissals.speak_against(finding) else None

    def _join(self, finding: Finding, item: Item) -> None:
        if not item.doubt:
            finding.item = item.id
            return
        is_expired = item.closed_by == "expiry"
        if (is_expired or item.state == "suggested") and not self._doubt(finding):
            # The sure finding's words and quote replace the unsure one's.
            said = self._columns(finding) | {"due": finding.due or item.due}
            queue.accept(self._db, replace(item, flag=flag_of(finding)))
            queue.update(self._db, item.id, **said)
            finding.item = item.id
            return
        if is_expired and self._report.date_of(finding) > item.source_date:
            queue.restore(self._db, item)
        finding.not_queued = "suggested before"

    def _insert(self, finding: Finding) -> None:
        doubt = self._doubt(finding)
        queue.insert(
            self._db,
            id=finding.id,
            lane=self._report.lane,
            state="suggested" if doubt else "waiting" if flag_of(finding) else "open",
            doubt=doubt,
            score=suggesting.score(finding),
            added=clock.today(),
            **self._columns(finding),
        )
        history.record(self._db, finding.id, "said", history.citation_of(self._report, finding))
        if not doubt:
            finding.item = finding.id
        elif not finding.tentative:
            finding.not_queued = f"only suggested, being {doubt}"

    def _columns(self, finding: Finding) -> dict[str, object]:
        evidence = finding.evidence[0] if finding.evidence else None
        source = evidence and self._report.source(evidence)
        date = self._report.date_of(finding)
        return {
            "claim": finding.claim,
            "wording": wording(finding.claim, finding.owner, finding.due, date),
            "detail": finding.detail,
            "owner": finding.owner,
            "said_owner": finding.owner,
            "due": finding.due,
            "said_due": finding.due,
            "flag": flag_of(finding),
            "source_date": date,
            "origin": finding.origin,
            "evidence": evidence and evidence.model_dump_json(),
            "path": source and source.path,
            "sha256": source and source.sha256,
            "report": self._note,
        }


def is_history(db: sqlite3.Connection, config: Config, report: Report, finding: Finding) -> bool:
    """A first look may read years of notes. What was old by then, and is not due since, is no news."""
    source = report.source(finding.evidence[0]) if finding.evidence else None
    looked = source and first_look_day(db, report.lane, source.sha256)
    if source and source.is_report and finding.origin == "model":
        # report-qa reads each report once and whole, so its findings always count as a first look.
        looked = (report.created or clock.now()).date()
    dates = [evidence.date for evidence in finding.evidence if evidence.date]
    if not (looked and dates) or (finding.due and finding.due >= looked):
        return False
    return (looked - max(dates)).days > config.queue.first_look_days
