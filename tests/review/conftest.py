import json
import random

import pytest

from core.report import Report
from review.filter import filter_report

MEETING = """\
Date: 2027-01-04

Omar: Where are we with the money?
Dana: I'll send the revised budget to Omar by Friday.
Lukas: We can't ship more than forty units before the café opens.
Priya: The supplier wants 15,000 euros up front.
Omar: Fine.
"""


@pytest.fixture(autouse=True)
def seeded():
    random.seed(1)


@pytest.fixture
def external(home):
    """Write another program's report about MEETING, from (claim, quote) pairs or whole findings."""

    def write(*findings, text=MEETING, **head):
        home.write("sync.txt", text)
        report = {
            "lane": "theirs",
            "sources": [{"id": 1, "path": "sync.txt"}],
            "findings": [
                {"claim": each[0], "evidence": [{"source": 1, "quote": each[1]}]}
                if isinstance(each, tuple)
                else each
                for each in findings
            ],
        }
        return home.write("theirs.json", json.dumps(report | head))

    return write


@pytest.fixture
def filtered(home, external):
    """Return one finding as the filter leaves it."""

    def run(claim, quote, text=MEETING, **fields):
        finding = {"claim": claim, "evidence": [{"source": 1, "quote": quote}], **fields}
        report = Report.model_validate_json(external(finding, text=text).read_text())
        filter_report(report, home.root)
        return report.findings[0]

    return run
