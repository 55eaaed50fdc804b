"""Pains, wishes and manual chores that recur. A worker finds mentions; code matches and counts them."""

from lanes.opportunity_miner.collecting import Collector
from lanes.opportunity_miner.mentions import has_unsorted
from lanes.opportunity_miner.reporting import report_themes
from lanes.runner.job import Job
from lanes.runner.reading import read_sources


def gather(job: Job) -> None:
    collector = Collector()
    read_sources(job, collector.take)
    for why, number in collector.not_counted.items():
        job.fact("Not counted", "OK", f"{why}: {number:,}")
    if job.stored or has_unsorted(job.run.db):
        report_themes(job)
