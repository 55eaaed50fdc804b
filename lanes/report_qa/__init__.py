"""A verdict on each finished report, this pipeline's and other agents'."""

from lanes.job import Job
from lanes.report_qa.judging import Judging


def gather(job: Job) -> None:
    Judging(job).judge_all()
