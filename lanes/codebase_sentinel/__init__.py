"""What changed in each git repository, and what in it needs a look."""

from lanes.codebase_sentinel.hunks import read_hunks
from lanes.codebase_sentinel.scan import watch_repositories
from lanes.runner.job import Job


def gather(job: Job) -> None:
    read_hunks(job, watch_repositories(job))
