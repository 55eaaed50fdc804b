"""Which kept findings join the queue."""

import datetime as dt
import sqlite3

from core import clock
from core.config import Config
from core.report import Finding, Report
from review.approval import flag_of
from review.queue import item_of
from review.repeats import same_owner, same_task, task_words
from review.store import Stored

RECENT = dt.timedelta(days=14)
# A task that is given again this long after it was ticked off is a new one.
GIVEN_AGAIN = dt.timedelta(days=3)
# From one report. Years of transcripts with no date in them all look like today's once they are copied.
MOST_UNDATED = 25


def admit(db: sqlite3.Connection, config: Config, stored: Stored) -> None:
    """Queue a report's firm, recent, kept findings. Call it in the transaction that stores their verdicts."""
    report = stored.report
    if not report.queued:
        return
    # Measured from when it was read, so that a review that comes late loses nothing.
    read_on = report.created.date() if report.created else clock.today()
    undated = sum(_is_undated(report, finding) for finding in report.findings if finding.item == finding.id)
    for finding in report.with_verdict("KEEP"):
        if finding.item or finding.tentative:
            continue
        evidence = finding.evidence[0] if finding.evidence else None
        date = (evidence and evidence.date) or read_on
        if finding.origin == "model" and read_on - date > RECENT:
            continue
        if undated >= MOST_UNDATED and _is_undated(report, finding):
            finding.detail = finding.detail or f"not queued: over {MOST_UNDATED} from sources with no date"
            continue
        # The same words about another line of code are another finding.
        in_code = any((cited := report.source(each)) and cited.commit for each in finding.evidence)
        finding.item = (not in_code and _earlier(db, config, finding, date)) or finding.id
        if finding.item != finding.id:
            continue
        undated += _is_undated(report, finding)
        flag, source = flag_of(finding), evidence and report.source(evidence)
        db.execute(
            """INSERT OR IGNORE INTO queue (id, lane, claim, detail, owner, due,
                   state, flag, added, source_date, origin, evidence, path, report)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (
                *(finding.id, report.lane, finding.claim, finding.detail),
                *(finding.owner, finding.due and str(finding.due)),
                *("waiting" if flag else "open", flag, str(clock.today()), str(date), finding.origin),
                evidence and evidence.model_dump_json(),
                source and source.path,
                stored.note.relative_to(config.vault).as_posix(),
            ),
        )


def _is_undated(report: Report, finding: Finding) -> bool:
    source = report.source(finding.evidence[0]) if finding.origin == "model" else None
    return source is not None and not source.dated and not source.commit


def _earlier(db: sqlite3.Connection, config: Config, finding: Finding, date: dt.date) -> str | None:
    if finding.origin == "code":
        return None
    words, flag = task_words(finding.claim, finding.owner), flag_of(finding)
    rows = db.execute(
        "SELECT * FROM queue WHERE due IS ? AND origin = 'model' AND NOT (state = 'done' AND closed < ?)",
        (finding.due and str(finding.due), str(date - GIVEN_AGAIN)),
    )
    for row in rows:
        if not same_owner(row["owner"], finding.owner):
            continue
        item = item_of(row, config.vault)
        earlier = task_words(item.claim, item.owner)
        if flag or item.flag:
            # An approval is for that task exactly, so a near twin must wait for its own.
            same = item.flag == flag and words == earlier
        else:
            same = same_task(words, earlier, same_quote=item.quote == finding.evidence[0].quote)
        if same:
            return item.id
    return None
