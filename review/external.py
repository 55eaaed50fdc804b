"""Reports that other programs wrote: checked in place, with their verdicts ignored, and never queued."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from core.errors import UsageError
from core.files import write_file
from core.report import DEFAULT_QUESTION, TASK_QUESTION, TASKS, Finding, Report
from core.run import Run
from core.text.decoding import decode
from core.text.secrets import mask
from facts.readers import load
from facts.source import UnreadableSource

MAX_BYTES = 50_000_000
# Fields that only this pipeline may set. Another program's values are ignored.
OUR_FIELDS = {"status", "reviewer", "canaries", "canary_set", "self_review", "outage", "judged"}
OUR_FINDING_FIELDS = {
    "verdict",
    "reason",
    "origin",
    "made_by",
    "item",
    "disputes",
    "probability",
    "drop_cause",
}


def read_external(path: Path) -> Report:
    try:
        document = json.loads(decode(load(path, MAX_BYTES)[0]) or "")
        if not isinstance(document, dict) or not isinstance(document.get("findings"), list):
            raise UsageError(f"{path}: a report is a JSON object with `lane`, `sources` and `findings`.")
        head = {key: value for key, value in document.items() if key not in OUR_FIELDS and value is not None}
        report = Report.model_validate(head | {"findings": []})
    except UnreadableSource as error:
        raise UsageError(f"{path} {error}") from None
    except ValidationError as error:
        raise UsageError(f"{path}: {_first_fault(error)}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid JSON: {error}") from None
    if report.lane == "action-items" and report.question in (DEFAULT_QUESTION, TASK_QUESTION):
        # Evidence can support "Dana was there" without giving Dana anything to do.
        report.question, report.canary_set = TASK_QUESTION, TASKS
    report.findings = [_finding(entry) for entry in document["findings"]]
    return report


def _finding(entry: Any) -> Finding:
    if isinstance(entry, dict):
        entry = {
            key: value for key, value in entry.items() if key not in OUR_FINDING_FIELDS and value is not None
        }
        entry = entry.get("malformed", entry)
    try:
        finding = Finding.model_validate(entry)
    except ValidationError as error:
        claim = entry.get("claim") if isinstance(entry, dict) else ""
        # It costs only itself, and stays in the file for its author to mend.
        kept = {"claim": str(claim or ""), "malformed": entry}
        return Finding.model_validate(
            kept | {"verdict": "DROP", "reason": f"Malformed: {_first_fault(error)}."}
        )
    for evidence in finding.evidence:
        # The filter counts a deadline from this day, where the file gives none.
        if evidence.date:
            evidence.date = None
    return finding


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc'])) or 'finding'}: {fault['msg']}"


def write_external(run: Run, path: Path, report: Report) -> None:
    for finding in report.findings:
        finding.claim = mask(finding.claim)
        # Assigned, so that it is written even where it is still the default.
        finding.verdict = finding.verdict
        for evidence in finding.evidence:
            evidence.quote = mask(evidence.quote)
    report.format = 1
    write_file(path.resolve(), (report.model_dump_json(indent=1, exclude_unset=True) + "\n").encode())
    run.wrote(path)
