"""A verdict on each finished report, this pipeline's and other agents'."""

import sys

from lanes.job import Job
from lanes.lane import Lane
from lanes.qa.judging import Judging


class ReportQA(Lane):
    name = "report-qa"
    # A finding here disputes a report's claim, so it stands when the reviewer answers no.
    question = "Do these lines of the report show that its claim is true?"
    canary_set = "reports"
    queued = False

    def gather(self, job: Job) -> None:
        Judging(job).judge_all()


LANE = ReportQA

if __name__ == "__main__":
    from lanes.step import main

    sys.exit(main(LANE.name))
