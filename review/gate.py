"""The whole gate for a report that is not stored."""

from pathlib import Path

from core.report import Report
from core.run import Run
from review.filter import filter_report
from review.reviewer import Review


def judge_report(
    run: Run, report: Report, folder: Path | None = None, *, titled: bool = False, reuse_pass: bool = False
) -> None:
    """Filter and review a report, setting its verdicts. Nothing is stored or queued."""
    passed = filter_report(report, folder, titled=titled, me=run.config.my_name)
    Review(run, passed, judged=lambda *_: None, reuse_pass=reuse_pass).judge_all()
    report.settle()
