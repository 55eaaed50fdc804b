"""Which reports are due for a verdict: each once, and never report-qa's own."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from core.report import ReportVerdict
from core.schedule.due import is_running
from core.schedule.steps import lane_step
from core.state import runs
from core.text.phrases import count
from facts.folders import File, list_files
from facts.ledger import READ, SKIPPED
from facts.repository.checkout import printable
from lanes.codebase_sentinel.memory import SKIPPED_SECONDS
from lanes.runner.job import Job
from lanes.runner.workers import may_have_capable_worker


class Judgement(NamedTuple):
    """A row of `judged_reports`."""

    path: str
    size: int
    mtime_ns: int
    sha256: str
    gist: str
    # The verdict from code's checks alone.
    checked: ReportVerdict
    # How far a worker has read its claims, as in the ledger.
    depth: int


class Due(NamedTuple):
    file: File
    ours: bool
    earlier: Judgement | None


def due_reports(job: Job) -> list[Due]:
    """Return the reports that are new, changed or owed a worker, the oldest first."""
    run = job.run
    vault = run.config.vault.resolve()
    roots = [*job.paths, *(root / "**/*.json" for root in job.paths if root.is_dir() or not root.suffix)]
    listing = list_files(roots, skip=[run.config.home, run.config.state])
    for failure in listing.failures:
        job.failure(failure)
    for path, why in listing.passed_over:
        job.fact(printable(Path(path).name), "INFO", f"{printable(path)} was passed over: {why}")
    files = {file.path: file for file in listing.files}
    ours = {}
    for note, finished in _our_reports(job):
        data = os.path.splitext(f"{vault}/{note}")[0] + ".json"  # noqa: PTH122
        named = files.pop(f"{vault}/{note}", None), files.pop(data, None)
        # One that is missing was cleared away on purpose.
        if finished and (any(named) or not run.step.one_off) and os.path.isfile(data):  # noqa: PTH113
            ours[data] = File.at(Path(data))
    rows = run.db.execute(f"SELECT {', '.join(Judgement._fields)} FROM judged_reports")
    known = {row["path"]: Judgement(**row) for row in rows}
    capable = may_have_capable_worker(job)
    due = []
    for file in sorted([*files.values(), *ours.values()], key=lambda file: file.mtime_ns):
        earlier = known.get(printable(file.path))
        wanted = READ if capable and time.time() - file.mtime_ns / 1e9 < SKIPPED_SECONDS else SKIPPED
        if not earlier or earlier.depth < wanted or not file.is_unchanged(earlier.size, earlier.mtime_ns):
            due.append(Due(file, file.path in ours, earlier))
    where = f"{count(len(ours), 'finished report')} of this pipeline, {len(files):,} of other agents"
    job.fact("Reports", "OK", f"{where}; {len(due):,} new or changed")
    if job.paths and not (listing.files or listing.failures):
        folders = ", ".join(map(printable, job.paths))
        job.run.note(f"{job.lane.name}: sources", "WARN", f"there is nothing to read in {folders}")
    return due


def _our_reports(job: Job) -> Iterator[tuple[str, bool]]:
    config, unfinished = job.run.config, runs.unfinished(job.run.db)
    rows = job.run.db.execute("SELECT note, lane, owed OR stale, run FROM reports")
    for note, lane, unsettled, run in rows.fetchall():
        going = run in unfinished and lane != job.lane.name and is_running(config, lane_step(config, lane))
        yield note, not (lane == job.lane.name or unsettled or going)
