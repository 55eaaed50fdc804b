"""A lane that the user wrote as one block of YAML."""

from core.config.lanes import LaneConfig
from core.state import transaction
from facts.ledger import Ledger
from lanes.runner.job import Job
from lanes.runner.reading import read_sources
from lanes.runner.spec import LaneSpec


def spec_of(name: str, settings: LaneConfig) -> LaneSpec:
    """It has no kinds, as the ranker does not know what the user looks for. So every worker lists."""
    find = " ".join((settings.find or "").split())
    return LaneSpec(
        name=name,
        find=f"List each case of this in the text: {find}",
        question=settings.question or f"Is this a case of the following: {find.rstrip('.')}?",
        edition=find,
    )


def gather(job: Job) -> None:
    _reopen_files_if_changed(job)
    job.fact("Looks for", "OK", job.lane.edition)
    read_sources(job)


def _reopen_files_if_changed(job: Job) -> None:
    """A file that has not changed is not opened, so a new `find` needs the list of files cleared."""
    db, lane = job.run.db, job.lane
    with transaction(db):
        last = db.execute("SELECT find FROM own_lanes WHERE name = ?", (lane.name,)).fetchone()
        if not last or last["find"] != lane.edition:
            ledger = Ledger(db, lane.name)
            ledger.remove(ledger.files())
            db.execute("REPLACE INTO own_lanes (name, find) VALUES (?, ?)", (lane.name, lane.edition))
