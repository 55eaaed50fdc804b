"""What changed in each git repository, and what in it needs a look."""

from lanes.codebase_sentinel.hunks import read_hunks
from lanes.codebase_sentinel.scan import scan_repositories
from lanes.runner.job import Job


def gather(job: Job) -> None:
    read_hunks(job, scan_repositories(job))
