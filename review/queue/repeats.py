"""Finds the queue item that a finding repeats: by the lines it cites, or by its words. If unsure, none."""

import datetime as dt
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from core.report import Finding, Report
from core.state import rekeying
from facts.dates import deadline
from facts.names import same_people
from review import queue
from review.queue import following, history
from review.queue.approval import flag_of
from review.queue.rereading import pair_with_items
from review.quotes import fold

# Raise it when `wording` changes.
KEY_VERSION = 1
# A task that is given again this long after it was ticked off is a new one.
GIVEN_AGAIN = dt.timedelta(days=3)
# With no deadline to tie them together, promises further apart than this are two.
SAME_PROMISE = dt.timedelta(days=30)
LONGEST_DEADLINE = 5

_PUNCTUATION = set(".,;:!?\"'")


class Repeats:
    def __init__(self, db: sqlite3.Connection, report: Report, note: str, waiting: Sequence[Finding]) -> None:
        self._db = db
        self._report = report
        _fill_in_wordings(db)
        self._reread = pair_with_items(db, report, note, waiting)

    def item_for(self, finding: Finding) -> str | None:
        sources = [self._report.source(evidence) for evidence in finding.evidence]
        # The same words about another line of code are another finding.
        if not sources or any(source and source.repository for source in sources):
            return None
        repeated = self._reread.get(finding.id) or self._said_before(finding)
        return following.item_for(self._db, self._report, finding, repeated)

    def _said_before(self, finding: Finding) -> str | None:
        date = self._report.date_of(finding)
        first, last = (dt.date.min, dt.date.max) if finding.due else _around(date)
        rows = self._db.execute(
            """SELECT * FROM queue
               WHERE wording = ?1 AND (due IS ?2 OR said_due IS ?2)
                   AND coalesce(last_said, source_date) >= ?3 AND source_date <= ?4""",
            (
                wording(finding.claim, finding.owner, finding.due, date),
                finding.due and str(finding.due),
                str(first),
                str(last),
            ),
        )
        for row in rows:
            if row["state"] == "done" and date - dt.date.fromisoformat(row["closed"]) > GIVEN_AGAIN:
                continue
            # An approval is for that task exactly, so a riskier twin must wait for its own.
            owners = (row["owner"], row["said_owner"])
            if any(same_people(owner, finding.owner) for owner in owners) and row["flag"] == flag_of(finding):
                item, said = queue.item_of(row, Path()), history.citation_of(self._report, finding)
                if said and (said.date, said.quote) != (item.source_date, item.quote):
                    queue.said_again(self._db, item, said)
                return str(row["id"])
        return None


def wording(claim: str, owner: str | None, due: dt.date | None, said_on: dt.date) -> str:
    """Return a claim's words in order, less its owner and deadline, which are compared on their own."""
    for link in (": ", " will "):
        who, found, task = claim.partition(link)
        if found and same_people(who, owner) and _only_names(who, owner):
            claim = task
            break
    said = claim.rstrip(". ").split()
    if due:
        starts = range(max(len(said) - LONGEST_DEADLINE, 1), len(said))
        said = next((said[:at] for at in starts if deadline(" ".join(said[at:]), said_on) == due), said)
    return " ".join(word for word in fold(" ".join(said).casefold()).split() if word not in _PUNCTUATION)


def _only_names(who: str, owner: str | None) -> bool:
    """For the owner Dana, "Dana Reyes" is a name and "Dana asks if Omar" is not."""
    return all(word in (owner or "") or word[0].isupper() for word in who.split())


def _around(date: dt.date) -> tuple[dt.date, dt.date]:
    return date - min(SAME_PROMISE, date - dt.date.min), date + min(SAME_PROMISE, dt.date.max - date)


def _fill_in_wordings(db: sqlite3.Connection) -> None:
    with rekeying(db, "queue wordings", KEY_VERSION) as outdated:
        if outdated:
            db.execute("UPDATE queue SET wording = NULL")
        # What the person wrote themselves was said in no source.
        rows = db.execute(
            "SELECT id, claim, owner, due, source_date FROM queue WHERE wording IS NULL AND lane != ?",
            (queue.OWN,),
        )
        for item, claim, owner, due, date in rows.fetchall():
            words = wording(claim, owner, due and dt.date.fromisoformat(due), dt.date.fromisoformat(date))
            db.execute("UPDATE queue SET wording = ? WHERE id = ?", (words, item))
