"""Finds out what later sources make of the open tasks. Each answer is a finding for the gate."""

from core.models.types import ModelUnavailable
from facts.ledger import Ledger
from lanes.runner.job import Job


def follow_up(job: Job, ledger: Ledger) -> None:
    """Compare new sources with the open tasks, and new tasks with the sources that came after them."""
    db, lane = job.run.db, job.lane.name
    done = {
        (kind, key)
        for kind, key in db.execute(
            "SELECT kind, key FROM followed WHERE lane = ? AND kind != 'line'", (lane,)
        )
    }
    entries = [entry for entry in ledger.files().values() if not entry.problem]
    items = db.execute("SELECT id FROM queue WHERE lane = ? AND state IN ('open', 'waiting')", (lane,))
    if not (
        job.report.findings
        or any(("source", entry.sha256) not in done for entry in entries)
        or any(("task", item) not in done for (item,) in items.fetchall())
    ):
        return
    from lanes.runner.comparing import Comparison

    comparison = Comparison(job)
    try:
        comparison.compare(entries, done)
    except ModelUnavailable as error:
        comparison.why_not = str(error)
    if comparison.why_not and not job.report.outage:
        job.outage(f"Open tasks wait to be compared with later sources ({comparison.why_not})")
