"""A verdict on each finished report, this pipeline's and other agents'."""

from lanes.report_qa.judging import ReportJudge
from lanes.runner.job import Job


def gather(job: Job) -> None:
    ReportJudge(job).judge_all()
